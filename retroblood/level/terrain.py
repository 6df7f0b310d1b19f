"""What lies at each map pixel, kept by the tile so that an empty level costs next to nothing."""

from collections import deque
from collections.abc import Callable
from itertools import islice

import numpy as np

from retroblood.arrays import Array, clamp, coordinates, grown
from retroblood.box import NOWHERE, Box, merged
from retroblood.level.memos import Memos
from retroblood.level.projection import Projection
from retroblood.level.regions import Polygon, Rectangle, Region, Repeated, Shape, Tiles

WALL, ABSORB, BACK_WALL, OUTSIDE = 1, 2, 4, 8
NO_FLOOR = WALL | ABSORB | OUTSIDE
DETAILED = 16  # a cell of this or more names a pattern with flags for each pixel of the tile
_BATCH_PIXELS = 1 << 20
_SMALL_SHAPE_TILES = 16
_FEW_TILES = 32  # which are quicker to copy one by one than to look up by the pixel
_SMALL_BOX = 384  # pixels a side
_MOST_CHANGES = 64  # that are told apart
type Covers = Callable[[Array, Array], Array]


class Terrain:
    def __init__(self, size: tuple[int, int], projection: Projection) -> None:
        self.projection = projection
        self.tiles = Box(0, 0, *size)
        self.bounds = projection.pixels_under(self.tiles)
        self._padded = np.zeros((size[1] + 2, size[0] + 2), np.uint32)
        self._padded[[0, -1]] = self._padded[:, [0, -1]] = OUTSIDE
        self._patterns = np.zeros((0, *projection.frame_size[::-1]), np.uint8)
        self._pattern_ids: dict[bytes, int] = {}
        self._sweep_at = 256
        self.used = 0  # every flag that any pixel may have
        self.revision = 0
        self._changes: deque[Box] = deque(maxlen=_MOST_CHANGES)
        self.memos = Memos()

    @property
    def cells(self) -> Array:
        return self._padded[1:-1, 1:-1]

    @property
    def has_detail(self) -> bool:
        return bool(self._pattern_ids)

    def cells_at(self, u: Array, v: Array) -> Array:
        # Past the top or bottom the index clips to a corner, which is outside too.
        width = self.tiles.right
        index = v * (width + 2) + (clamp(u, -1, width) + (width + 3))
        cells: Array = self._padded.take(index, mode="clip")
        return cells

    def cells_in(self, tiles: Box) -> Array:
        """The cells of a range of tiles, on the level or off it, [v, u]."""
        left, top, right, bottom = tiles
        if self.tiles.encloses(tiles):
            return self._padded[top + 1 : bottom + 1, left + 1 : right + 1]
        return self.cells_at(coordinates(left, right), coordinates(top, bottom)[:, None])

    def at(self, x: Array, y: Array) -> Array:
        """The flags of whole pixels, given as int64 arrays that broadcast together."""
        u, v = self.projection.tile_of(x, y)
        flags = self.cells_at(u, v)
        if self._pattern_ids and np.count_nonzero(detailed := flags >= DETAILED):
            left, top = self.projection.frame_of(u, v)
            width, height = self.projection.frame_size
            spots = ((flags - np.int64(DETAILED)) * height + (y - top)) * width + (x - left)
            np.copyto(flags, self._patterns.take(spots, mode="clip"), where=detailed)
        return flags

    def cell(self, u: int, v: int) -> int:
        _, _, width, height = self.tiles
        return self._padded.item(v + 1, u + 1) if 0 <= u < width and 0 <= v < height else OUTSIDE

    def pattern(self, cell: int) -> Array:
        """The flags of a detailed cell's frame, [y, x]."""
        pattern: Array = self._patterns[cell - DETAILED]
        return pattern

    def at_pixel(self, x: int, y: int) -> int:
        u, v = self.projection.tile_of(x, y)
        cell = self.cell(u, v)
        if cell < DETAILED:
            return cell
        left, top = self.projection.frame_of(u, v)
        flags: int = self._patterns.item(cell - DETAILED, y - top, x - left)
        return flags

    def within(self, box: Box) -> Array:
        """The flags of a box of pixels, uint8 [y, x]."""
        projection, (left, top, right, bottom) = self.projection, box
        width, height = projection.frame_size
        if projection.isometric and box.area > 0 and max(box.width, box.height) <= _SMALL_BOX:
            tiles = projection.tiles_under(box)
            if self.tiles.encloses(tiles) and self.cells_in(tiles).max() < DETAILED:
                pitch = self.tiles.right + 2
                cells = self._padded.ravel()[pitch + 1 :].take(projection.diamonds_in(box, pitch))
                return cells.astype(np.uint8)
        if projection.isometric or box.area > _FEW_TILES * width * height:
            x, y = coordinates(left, right), coordinates(top, bottom)[:, None]
            return self.at(x, y).astype(np.uint8)
        flags = np.zeros((bottom - top, right - left), np.uint8)
        columns = _shares(left - projection.origin_x, right - left, width)
        for v, rows, own_rows in _shares(top - projection.origin_y, bottom - top, height):
            for u, part, own in columns:
                if (cell := self.cell(u, v)) >= DETAILED:
                    flags[rows, part] = self._patterns[cell - DETAILED, own_rows, own]
                elif cell:
                    flags[rows, part] = cell
        return flags

    def may_have(self, box: Box, flags: int) -> bool:
        """False only if no pixel of the box has any of `flags`."""
        question = self.projection.tiles_under(box), flags
        known = self.memos.plain(Terrain.may_have)
        answer: bool | None = known.get(question)
        if answer is None:
            answer = known[question] = self._tiles_may_have(*question)
        return answer

    def _tiles_may_have(self, tiles: Box, flags: int) -> bool:
        if not self.tiles.encloses(tiles):
            if flags & OUTSIDE:
                return True
            tiles = tiles.overlap(self.tiles)
        if not (self.used & flags and tiles.area):
            return False
        return bool(np.count_nonzero(self.cells[tiles.within(self.tiles)] & self.mask_for(flags)))

    def has_thin_barrier(self, box: Box) -> bool:
        """Whether a box may hold wall or water under a tile thick, or corner to corner."""
        if not self.used & (WALL | ABSORB):
            return False
        tiles, known = self.projection.tiles_under(box), self.memos.plain(Terrain.has_thin_barrier)
        answer: bool | None = known.get(tiles)
        if answer is None:
            answer = known[tiles] = self._tiles_have_thin_barrier(tiles.overlap(self.tiles))
        return answer

    def _tiles_have_thin_barrier(self, tiles: Box) -> bool:
        if not tiles.area:
            return False
        cells = self.cells[tiles.within(self.tiles)]
        if cells.max() >= DETAILED:
            return True
        wall = cells & (WALL | ABSORB) > 0
        across = wall[:, 1:] != wall[:, :-1]
        return bool((across[1:] & across[:-1] & (wall[1:, 1:] != wall[:-1, 1:])).any())

    @staticmethod
    def mask_for(flags: int) -> int:
        """The bits of a cell that say it may have `flags` somewhere."""
        return flags | 2**32 - DETAILED

    def changed_since(self, revision: int) -> list[Box]:
        """A few boxes that hold every pixel that has changed."""
        missed = self.revision - revision
        if missed > len(self._changes):
            return [self.bounds]
        return merged(islice(reversed(self._changes), missed), max(self.projection.frame_size))

    def paint(self, regions: list[Region], flag: int, on: bool, *, replace: bool = False) -> None:
        """Set or clear a flag. With `replace`, it is first cleared everywhere."""
        if replace and self.used & flag:
            before = self.cells.copy()
            self._paint_tiles(Tiles(np.ones(before.shape, bool)), flag, False)
            self.used &= ~flag
            self._paint_regions(regions, flag, on)
            changed = self._differences(before)
        else:
            changed = self._paint_regions(regions, flag, on)
        for box in changed:
            self.revision += 1
            self.memos.forget(box)
            self._changes.append(box)
        if len(self._pattern_ids) > self._sweep_at:
            self._sweep()

    def _differences(self, before: Array) -> list[Box]:
        """A game that opens a door by setting all its walls again has changed only that."""
        v, u = np.divmod(np.flatnonzero(self.cells != before), self.tiles.right)
        if len(u) > _MOST_CHANGES // 2:
            tiles = [Box(int(u.min()), int(v.min()), int(u.max()) + 1, int(v.max()) + 1)]
        else:
            tiles = [Box(x, y, x + 1, y + 1) for x, y in zip(u.tolist(), v.tolist(), strict=True)]
        return [self.projection.pixels_under(box) for box in merged(tiles, 1)]

    def _paint_regions(self, regions: list[Region], flag: int, on: bool) -> list[Box]:
        """Returns boxes that hold what was painted, as the methods for each kind of region do."""
        painted = []
        for region in regions:
            if isinstance(region, Tiles):
                painted.append(self._paint_tiles(region, flag, on))
            elif isinstance(region, Repeated):
                painted.append(self._paint_repeated(region, flag, on))
            elif region.bounds.area:
                painted.append(self._paint_shape(region, flag, on))
        painted = [box for box in painted if box.area]
        self.used |= flag * (on and bool(painted))
        return painted

    def _paint_tiles(self, region: Tiles, flag: int, on: bool) -> Box:
        tiles = region.range.overlap(self.tiles)
        chosen = region.grid[tiles.within(region.range)]
        if not (tiles.area and chosen.any()):
            return NOWHERE
        cells = self.cells[tiles.within(self.tiles)]
        v, u = np.nonzero(chosen & (cells >= DETAILED))
        _switch(cells, chosen & (cells < DETAILED), flag, on)
        self._paint_pixels(u + tiles.left, v + tiles.top, np.array(True), flag, on)
        rows, columns = np.flatnonzero(chosen.any(1)), np.flatnonzero(chosen.any(0))
        touched = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
        return self.projection.pixels_under(touched.moved(*tiles[:2]))

    def _paint_shape(self, shape: Shape, flag: int, on: bool) -> Box:
        tiles = self.projection.tiles_under(shape.bounds).overlap(self.tiles)
        if not tiles.area:
            return NOWHERE
        v, u = np.ogrid[tiles.within(self.tiles)]
        left, top = self.projection.frame_of(u, v)
        width, height = self.projection.frame_size
        x0, y0, x1, y1 = shape.bounds
        touched = Box(x0 - width + 1, y0 - height + 1, x1, y1).holds(left, top)
        if isinstance(shape, Rectangle):
            cells = self.cells[tiles.within(self.tiles)]
            whole = Box(x0, y0, x1 - width + 1, y1 - height + 1).holds(left, top)
            whole &= cells < DETAILED
            _switch(cells, whole, flag, on)
            touched &= ~whole
        elif isinstance(shape, Polygon) and tiles.area > _SMALL_SHAPE_TILES:
            # A tile that no edge comes near is all inside or all outside.
            touched = self._near_edges(shape, tiles)
            inside = shape.covers(left + width // 2, top + height // 2) & ~touched
            self._paint_tiles(Tiles(inside, (tiles.left, tiles.top)), flag, on)
        v, u = touched.nonzero()
        self._paint_pixels(u + tiles.left, v + tiles.top, shape.covers, flag, on)
        return shape.bounds.overlap(self.projection.pixels_under(tiles))

    def _near_edges(self, polygon: Polygon, tiles: Box) -> Array:
        near = np.zeros((tiles.height, tiles.width), bool)
        stride = max(1, min(self.projection.frame_size) // 4)
        # Every tile that an edge touches lies under a sample of it, or beside one that does.
        reach = np.array([-1, 0, 1])
        for start, end in polygon.edges:
            count = int(max(abs(end[0] - start[0]), abs(end[1] - start[1])) // stride) + 2
            x, y = np.linspace(start, end, count).astype(np.int64).T
            u, v = self.projection.tile_of(x, y)
            kept = tiles.padded(1, 1).holds(u, v)
            rows = (v[kept, None, None] + reach[:, None] - tiles.top).clip(0, tiles.height - 1)
            near[rows, (u[kept, None, None] + reach - tiles.left).clip(0, tiles.width - 1)] = True
        return near

    def _paint_repeated(self, region: Repeated, flag: int, on: bool) -> Box:
        """Cells that were alike end alike, so one of each kind is painted and the rest copy it."""
        width, height = self.projection.frame_size
        first_u, first_v, end_u, end_v = self.projection.tiles_under(region.shape.bounds)
        for own_v, own_u in np.mgrid[first_v:end_v, first_u:end_u].reshape(2, -1).T.tolist():
            left, top = self.projection.frame_of(own_u, own_v)
            mask = region.shape.covers(left + np.arange(width), top + np.arange(height)[:, None])
            if not mask.any():
                continue
            u, v = region.steps[:, 0] + own_u, region.steps[:, 1] + own_v
            inside = self.tiles.holds(u, v)
            u, v = u[inside], v[inside]
            _, first, kind = np.unique(self.cells[v, u], return_index=True, return_inverse=True)
            self._paint_pixels(u[first], v[first], mask, flag, on)
            self.cells[v, u] = self.cells[v[first], u[first]][kind]
        return self.bounds

    def _paint_pixels(
        self, us: Array, vs: Array, area: Covers | Array, flag: int, on: bool
    ) -> None:
        """`area` tests map pixels, or is the same mask for each tile's frame."""
        width, height = self.projection.frame_size
        batch = max(1, _BATCH_PIXELS // (width * height))
        for start in range(0, len(us), batch):
            u, v = us[start : start + batch], vs[start : start + batch]
            left, top = self.projection.frame_of(u[:, None, None], v[:, None, None])
            x, y = left + coordinates(0, width), top + coordinates(0, height)[:, None]
            cells = self.cells[v, u]
            pixels = np.empty((len(u), height, width), np.uint8)
            pixels[:] = cells[:, None, None]
            pixels[cells >= DETAILED] = self._patterns[cells[cells >= DETAILED] - DETAILED]
            _switch(pixels, area(x, y) if callable(area) else area, flag, on)
            if self.projection.isometric:  # the corners of the frame belong to other tiles
                own_u, own_v = self.projection.tile_of(x, y)
                foreign = (own_u != u[:, None, None]) | (own_v != v[:, None, None])
                pixels = np.where(foreign, pixels[:, height // 2, width // 2, None, None], pixels)
            cells = pixels.max((1, 2)).astype(np.uint32)
            for index in (cells != pixels.min((1, 2))).nonzero()[0]:
                cells[index] = self._intern(pixels[index])
            self.cells[v, u] = cells

    def _intern(self, pattern: Array) -> int:
        count = len(self._pattern_ids)
        index = self._pattern_ids.setdefault(pattern.tobytes(), count)
        if index == count:
            self._patterns = grown(self._patterns, count + 1)
            self._patterns[index] = pattern
        return DETAILED + index

    def _sweep(self) -> None:
        """Forget patterns that no tile uses, or a wall that moves would leak them."""
        detailed = self.cells >= DETAILED
        kept, renumbered = np.unique(self.cells[detailed] - DETAILED, return_inverse=True)
        self.cells[detailed] = renumbered + DETAILED
        self._patterns = self._patterns[kept]
        self._pattern_ids = {pattern.tobytes(): i for i, pattern in enumerate(self._patterns)}
        self._sweep_at = 2 * len(kept) + 256


def _shares(first: int, count: int, side: int) -> list[tuple[int, slice, slice]]:
    """For a line of pixels: each tile that it crosses, its part of the line, and of the tile."""
    shares, done, (tile, start) = [], 0, divmod(first, side)
    while done < count:
        length = min(side - start, count - done)
        shares.append((tile, slice(done, done + length), slice(start, start + length)))
        done, tile, start = done + length, tile + 1, 0
    return shares


def _switch(flags: Array, where: Array | bool, flag: int, on: bool) -> None:
    if on:
        np.bitwise_or(flags, flag, out=flags, where=where)
    else:
        np.bitwise_and(flags, (DETAILED - 1) ^ flag, out=flags, where=where)
