"""A field's stained pixels, sorted by the floor tile or the wall that shows them."""

import math
from functools import reduce
from operator import and_

import numpy as np
import pygame
from numpy.typing import DTypeLike

from retroblood.arrays import Array, clamp
from retroblood.box import Box
from retroblood.level.faces import GROUND, WALL_TOP
from retroblood.render.changes import Changes, News
from retroblood.render.field import Field

Tile = tuple[int, int]
Sides = tuple[int, int, int, int]
_OVERLAP = 1.5  # map pixels by which a tile's art may reach over the next
_ROUNDING = 2  # surface pixels that it may reach further, at a fractional zoom
_BITS = 13  # of a tile's coordinate, in a key
_MASK = (1 << _BITS) - 1
X, Y, CLAIM, SPOT = range(4)
FROM_AHEAD, FROM_BEHIND, OWN = range(3)  # claims


class Piece:
    """The stains of one tile, and whatever was last worked out from them.

    `pixels` is [X, Y, CLAIM, SPOT][pixel]. Those not its own lie just over the tile's edge:
    borrowing them lets a tile restore the stains that it covered when it overlapped its neighbour.
    """

    __slots__ = (  # what every frame reads lies together
        *("image", "staining", "stained", "left", "top", "right", "bottom", "settled", "cut"),
        *("index", "item", "first", "length", "before", "after", "x", "y", "tile", "light"),
        *("setup", "drawn", "offsets", "floor", "shaded", "pixels", "wait", "images", "_faces"),
    )
    # While `setup` is the frame's: the pixels drawn on it, where they lie from the top-left of the
    # piece's bounds, and the floor from which, under `light`, `shaded` was made.
    drawn: Array
    offsets: Array
    floor: Array | None
    shaded: Array
    wait: int  # draws until it goes by the strip
    # While `settled` is too, its last draw: in a `length` of memory that starts `first` bytes from
    # the origin, the items at `index`, before and after.
    cut: Sides | None
    index: Array
    item: DTypeLike
    first: int
    length: int
    before: bytes
    after: Array
    stained: pygame.Surface  # the last copy asked for, of `image`, made with `staining`

    def __init__(self, tile: Tile, x: int, y: int, pixels: Array, bounds: Sides) -> None:
        self.tile, self.pixels = tile, pixels
        self.x, self.y = x, y  # the origin: the top-left of the rectangle round its ground
        self.left, self.top, self.right, self.bottom = bounds  # round its pixels, from the origin
        self.light: int | None = None
        self.forget()

    def forget(self) -> None:
        self.setup: object = None
        self.settled: object = None
        self.image: pygame.Surface | None = None
        self.staining: object = False
        # For each of the game's images, what its stained copy was made with, and that copy.
        self.images: dict[pygame.Surface, tuple[object, pygame.Surface]] = {}
        self._faces: dict[str, Piece] = {}

    def add(self, pixels: Array, bounds: Sides) -> None:
        self.pixels = np.concatenate((self.pixels, pixels), 1)
        left, top, right, bottom = bounds
        self.left, self.top = min(self.left, left), min(self.top, top)
        self.right, self.bottom = max(self.right, right), max(self.bottom, bottom)
        self.forget()

    def inside(self, pixels: Array, left: int, top: int, right: int, bottom: int) -> Array | None:
        """Which of some of its pixels are in a box, from the origin. None says that all are."""
        inside = []
        if self.left < left:
            inside.append(pixels[X] >= left + self.x)
        if self.right > right:
            inside.append(pixels[X] < right + self.x)
        if self.top < top:
            inside.append(pixels[Y] >= top + self.y)
        if self.bottom > bottom:
            inside.append(pixels[Y] < bottom + self.y)
        return reduce(and_, inside) if inside else None

    def within(self, left: int, top: int, right: int, bottom: int) -> Array:
        """Its pixels in a box of the field."""
        x, y = self.x, self.y
        inside = self.inside(self.pixels, left - x, top - y, right - x, bottom - y)
        return self.pixels if inside is None else self.pixels.compress(inside, 1)

    def face(self, side: str, tile_width: float) -> "Piece":
        """The part to one side of an isometric wall's near corner."""
        if side not in self._faces:
            on_left = self.pixels[X] < self.x + tile_width / 2
            pixels = self.pixels.compress(on_left == (side == "left"), 1)
            bounds = self.left, self.top, self.right, self.bottom
            self._faces[side] = Piece(self.tile, self.x, self.y, pixels, bounds)
        return self._faces[side]


class Pieces:
    """One camera's pieces. A clean tile has none."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.floors: dict[Tile, Piece] = {}
        self.walls: dict[Tile, Piece] = {}
        self.changes = Changes(field)
        self._level = level = field.raster.store.level
        (width, height), (across, down) = level.tile_size, field.raster.scale
        self.tile_size = width * across, height * down
        seam = _OVERLAP * max(across, down) + _ROUNDING * bool(across % 1 or down % 1)
        self._seam = min(0.45, seam / min(self.tile_size))  # as a share of a tile
        self._setup: object = None

    def token(self, setup: object) -> object:
        """The same object for as long as setups are equal, which a piece can test at once."""
        if setup != self._setup:
            self._setup = setup
        return self._setup

    def follow(self, view: Box) -> None:
        afresh, batches = self.changes.follow(view, None)
        if afresh:
            self.floors, self.walls = {}, {}
        for news in batches:
            self._take_in(news)
        for area in self.field.rebuilt if self._level.wall_height and not afresh else ():
            self._deal_again(area)

    def _deal_again(self, area: Box) -> None:
        """When walls change, a pixel may pass from a wall to a floor and keep its stain."""
        left, top, right, bottom = area
        for pieces in self.floors, self.walls:
            for piece in list(pieces.values()):
                across = piece.x + piece.left < right and piece.x + piece.right > left
                if across and piece.y + piece.top < bottom and piece.y + piece.bottom > top:
                    kept = ~area.holds(piece.pixels[X], piece.pixels[Y])
                    self._keep(pieces, piece, piece.pixels.compress(kept, 1))
        if len((news := self.changes.stained(area)).x):
            self._take_in(news)

    @staticmethod
    def _keep(pieces: dict[Tile, Piece], piece: Piece, pixels: Array) -> None:
        piece.forget()
        piece.pixels = pixels
        if not pixels.size:
            del pieces[piece.tile]

    def _take_in(self, news: News) -> None:
        keys, which = self._keys_of(news)
        added = news.before.take(which) == 0
        if len(entries := added.nonzero()[0]):
            entries = entries.take(keys.take(entries).argsort(kind="stable"))
            source = which.take(entries)
            takers = keys.take(entries)
            claims = np.where(entries == source, OWN, takers > keys.take(source))
            x, y = news.x.take(source), news.y.take(source)
            self._share_out(takers, np.array([x, y, claims, news.spots.take(source)]))
        if len(entries) < len(keys):
            freed = _distinct(keys.compress(news.after.take(which) == 0))
            for key in _distinct(keys.compress(~added)):
                self._touch(key, key in freed)

    def _keys_of(self, news: News) -> tuple[Array, Array]:
        """Each piece that shows one of some pixels, and which pixel that is. Owners come first."""
        level, projection = self._level, self._level.projection
        x, y = self.field.raster.map_of_surface(news.x, news.y)
        keys = np.zeros(len(x), np.int64)
        if level.faces.raised:
            faces = level.faces.at(x, y)
            # A stain of large pixels can lap onto a wall's top.
            on_wall, top = faces > GROUND, level.wall_height * level.faces.hides
            y = y + np.where(faces == WALL_TOP, top, faces - 1) * on_wall
            keys += on_wall * (1 << 2 * _BITS)
        u, v = projection.tile_of(x, y)
        u, v = clamp(u, 0, level.size[0] - 1), clamp(v, 0, level.size[1] - 1)
        keys += (v + 1 << _BITS) + u + 1
        across = (x + (0.5 - projection.origin_x)) / projection.tile_width
        down = (y + (0.5 - projection.origin_y)) / projection.tile_height
        if projection.isometric:
            across, down = down + across, down - across
        step_u, step_v = self._step(across - u), self._step(down - v) << _BITS
        steps = [step_u, step_v, (step_u + step_v) * np.logical_and(step_u, step_v)]
        near = [step.nonzero()[0] for step in steps]
        neighbours = [keys.take(n) + step.take(n) for step, n in zip(steps, near, strict=True)]
        which = np.concatenate([np.arange(len(x)), *near])
        return np.concatenate([keys, *neighbours]), which

    def _step(self, fraction: Array) -> Array:
        step: Array = (fraction > 1 - self._seam).astype(np.int32) - (fraction < self._seam)
        return step

    def _home(self, key: int) -> tuple[dict[Tile, Piece], Tile]:
        tile = (key & _MASK) - 1, (key >> _BITS & _MASK) - 1
        return self.walls if key >> 2 * _BITS else self.floors, tile

    def _share_out(self, keys: Array, pixels: Array) -> None:
        """Give pixels to their pieces, whose keys are sorted."""
        starts = run_starts(keys)
        lows = np.minimum.reduceat(pixels[:CLAIM], starts, 1).tolist()
        highs = np.maximum.reduceat(pixels[:CLAIM], starts, 1).tolist()
        cuts, (across, down) = starts.tolist(), self.field.raster.scale
        runs = zip(keys[starts].tolist(), cuts, [*cuts[1:], None], *lows, *highs, strict=True)
        for key, start, end, left, top, right, bottom in runs:
            pieces, tile = self._home(key)
            if piece := pieces.get(tile):
                x, y = piece.x, piece.y
            else:
                x, y = self._level.projection.frame_of(*tile)
                x, y = math.ceil(x * across - 0.5), math.ceil(y * down - 0.5)
            bounds = left - x, top - y, right + 1 - x, bottom + 1 - y
            if piece:
                piece.add(pixels[:, start:end], bounds)
            else:
                pieces[tile] = Piece(tile, x, y, pixels[:, start:end].copy(), bounds)

    def _touch(self, key: int, freed: bool) -> None:
        pieces, tile = self._home(key)
        if (piece := pieces.get(tile)) is None:  # it went with an earlier strip of the same scroll
            return
        pixels = piece.pixels
        if freed:
            pixels = piece.within(*self.field.box)
            pixels = pixels.compress(self.changes.codes_at(pixels[SPOT]), 1)
        self._keep(pieces, piece, pixels)


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    starts = np.empty(len(values), bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts.nonzero()[0]


def _distinct(keys: Array) -> set[int]:
    """Neighbouring pixels mostly share a key, so few are left once repeats are dropped."""
    return set(keys[run_starts(keys)].tolist())
