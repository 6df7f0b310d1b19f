"""Which surface the camera sees at each map pixel."""

from typing import Any

import numpy as np

from retroblood.arrays import Array, distinct, grown
from retroblood.box import Box
from retroblood.level.memos import pages_under
from retroblood.level.terrain import ABSORB, BACK_WALL, NO_FLOOR, OUTSIDE, WALL, Terrain

# A face is GROUND, a height in pixels up the front of a wall, or one of the two that take no stain.
GROUND = 0  # the floor or, in side view, any solid
BACK = 1  # in side view, the back wall
NOTHING = -1  # water, pits, sky, and what lies off the map
WALL_TOP = 30_000
_FACE = np.dtype(np.int16)
_PAGE_BITS = 6
_PAGE = 1 << _PAGE_BITS
_MAX_PAGES = 1024
_ENTRIES = 4096  # of the directory, which finds a page by the low bits of its key
_ROW = (1 << 32) + 67  # what a row of pages adds to a key: a screen's pages never share an entry
_NO_KEY = 1 << 62


class Faces:
    def __init__(self, terrain: Terrain, side: bool, wall_height: int, overhang: bool) -> None:
        self._terrain = terrain
        self._side = side
        self._height = 0 if side else wall_height
        self._overhang = overhang
        flags = np.arange(16)
        if side:
            flat = np.select([flags & WALL > 0, flags == BACK_WALL], [GROUND, BACK], NOTHING)
            flat[flags & (ABSORB | OUTSIDE) > 0] = NOTHING
        else:
            no_floor = flags & (ABSORB | OUTSIDE) > 0
            flat = np.select([flags & WALL > 0, no_floor], [WALL_TOP, NOTHING], GROUND)
        self._flat = flat.astype(_FACE)
        self._revision = -1  # of the terrain that the pages show

    def _forget(self) -> None:
        self._revision = self._terrain.revision
        self._page_numbers: dict[tuple[int, int], int] = {}
        self._spare: list[int] = []
        self._twins: dict[tuple[object, ...], int] = {}  # one page for each arrangement of tiles
        self._pages = np.full((1, _PAGE, _PAGE), GROUND, _FACE)  # all plain floor shares one
        self._page_count = 1
        self._keys, self._starts = np.full((2, _ENTRIES), _NO_KEY)

    def _forget_changed(self) -> None:
        for box in self._terrain.changed_since(self._revision):
            for column, row in pages_under(self.shown_by(box), _PAGE_BITS, self._page_numbers):
                del self._page_numbers[column, row]
                self._keys[(row * _ROW + column) % _ENTRIES] = _NO_KEY
        self._spare = list(set(range(1, self._page_count)).difference(self._page_numbers.values()))
        self._revision, self._twins = self._terrain.revision, {}

    def shown_by(self, terrain: Box) -> Box:
        """The pixels whose faces depend on a box of the terrain."""
        return terrain._replace(top=terrain.top - self._height)

    def __getstate__(self) -> dict[str, Any]:
        caches = ("_page_numbers", "_twins", "_pages", "_keys", "_starts")
        return self.__dict__ | dict.fromkeys(caches) | {"_revision": -1}

    @property
    def raised(self) -> bool:
        """Whether any wall shows a front face."""
        return bool(self._height and self._terrain.used & WALL)

    @property
    def hides(self) -> bool:
        """Whether walls stand in front of what is behind them."""
        return self._overhang and self.raised

    def all_ground(self, box: Box) -> bool:
        """True only if every pixel of the box shows plain floor."""
        reach = Box(box.left, box.top, box.right, box.bottom + self._height)
        return not (self._side or self._terrain.may_have(reach, NO_FLOOR))

    def at(self, x: Array, y: Array) -> Array:
        """The faces at whole pixels, given as int64 arrays that broadcast together."""
        if not self.raised:
            faces: Array = self._flat.take(self._terrain.at(x, y))
            return faces
        return self._read(x, y, _FACE)

    def runs_at(self, x: Array, y: Array, length: int) -> Array:
        """The faces of runs, [run, pixel]. `length` is a power of two that divides each x."""
        runs = self._read(x, y, np.dtype(f"V{length * _FACE.itemsize}"))
        return runs.view(_FACE).reshape(-1, length)

    def _read(self, x: Array, y: Array, item: np.dtype[Any]) -> Array:
        if self._revision < 0 or len(self._page_numbers) > _MAX_PAGES:
            self._forget()
        elif self._revision != self._terrain.revision:
            self._forget_changed()
        keys = (y >> _PAGE_BITS) * _ROW + (x >> _PAGE_BITS)
        entries = keys & _ENTRIES - 1
        spots = self._starts.take(entries)
        if np.count_nonzero(missing := self._keys.take(entries) != keys):
            wanted = keys[missing]
            needed = distinct(wanted)
            if len(needed) > _MAX_PAGES:
                return self._in_halves(x, y, item, keys < needed[len(needed) // 2])
            starts = np.array([self._start_of(key) for key in needed.tolist()])
            spots[missing] = starts.take(needed.searchsorted(wanted))
            for key, start in zip(needed.tolist(), starts.tolist(), strict=True):
                self._keys[key % _ENTRIES], self._starts[key % _ENTRIES] = key, start
        spots += y << _PAGE_BITS
        spots += x
        if item is not _FACE:
            spots //= item.itemsize // _FACE.itemsize
        found: Array = self._pages.view(item).take(spots)
        return found

    def _in_halves(self, x: Array, y: Array, item: np.dtype[Any], first: Array) -> Array:
        x, y = np.broadcast_arrays(x, y)
        faces = np.empty(x.shape, item)
        for half in first, ~first:
            faces[half] = self._read(x[half], y[half], item)
        return faces

    def _start_of(self, key: int) -> int:
        """Where map pixel (0, 0) would lie among the pages, if this page reached so far."""
        row = (key + _ROW // 2) // _ROW
        column = key - row * _ROW
        left, top = column * _PAGE, row * _PAGE
        if (number := self._page_numbers.get((column, row))) is None:
            box = Box(left, top, left + _PAGE, top + _PAGE)
            if (number := self._twins.get(arrangement := self._arrangement_of(box))) is None:
                number = self._twins[arrangement] = 0 if self.all_ground(box) else self._add(box)
            self._page_numbers[column, row] = number
        return (number * _PAGE - top) * _PAGE - left

    def _add(self, box: Box) -> int:
        number = self._spare.pop() if self._spare else self._page_count
        self._page_count = max(self._page_count, number + 1)
        self._pages = grown(self._pages, self._page_count)
        self._pages[number] = self._look(box)
        return number

    def _arrangement_of(self, box: Box) -> tuple[object, ...]:
        """All that a page's faces depend on, wherever it lies."""
        left, top, right, bottom = box
        projection = self._terrain.projection
        tiles = projection.tiles_under(Box(left, top, right, bottom + self._height))
        x, y = projection.pixel_of(tiles.left, tiles.top)
        return left - x, top - y, self._terrain.cells_in(tiles).tobytes()

    def _look(self, box: Box) -> Array:
        """A pixel shows the nearest wall that stands up to `wall_height` below it on the map."""
        height = self._height
        flags = self._terrain.within(Box(box.left, box.top, box.right, box.bottom + height))
        faces: Array = self._flat.take(flags[:_PAGE])
        if not height:
            return faces
        rows, wall = np.arange(1, len(flags) + 1, dtype=_FACE)[:, None], flags & WALL
        if self._overhang:
            rise = _greatest_so_far(wall * rows)[height:] - (rows[:_PAGE] - 1)
        else:  # the face is painted on the wall's own pixels, up from its foot
            height_of = WALL_TOP - rows
            foot = _greatest_so_far((wall[::-1] ^ WALL) * height_of[::-1])[::-1]
            rise = (height_of - foot)[:_PAGE]
        rise[rise > height] = WALL_TOP
        np.copyto(faces, rise, where=rise > 0)
        return faces

    def flags_of(self, face: int) -> frozenset[int]:
        """The terrain's flags that show a face, where no wall is raised."""
        return frozenset((self._flat == face).nonzero()[0].tolist())

    def heights_of(self, faces: Array) -> Array:
        """How far down the map is the ground of the floor or the wall that each face is part of."""
        # A stain of large pixels can lap onto a wall's top.
        heights: Array = np.where(faces == WALL_TOP, self._height * self._overhang, faces - 1)
        heights *= faces > GROUND
        return heights

    def can_hold(self, x: Array, y: Array, height: Array) -> Array:
        """Whether a surface exists for stains that stand at (x, y), `height` up a wall."""
        faces = self._flat.take(self._terrain.at(x, y))
        held: Array = faces == np.minimum(height, BACK)
        if not self._side:
            on_wall = (faces != WALL_TOP) & (self._terrain.at(x, y - 1) & WALL > 0)
            held = np.where(height > 0, on_wall & (height <= self._height), held)
        return held


def _greatest_so_far(rows: Array) -> Array:
    """`maximum.accumulate` down an array, which it uses up, in a few long steps."""
    step = 1
    while step < len(rows):
        rows[step:] = np.maximum(rows[step:], rows[:-step])
        step *= 2
    return rows
