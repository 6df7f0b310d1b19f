"""A field's stained pixels, sorted by the floor tile or the wall that shows them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.faces import GROUND, WALL_TOP
from retroblood.render.changes import Changes, News
from retroblood.render.field import Field

Tile = tuple[int, int]
_OVERLAP = 1.5  # map pixels by which a tile's art may reach over the next
_ROUNDING = 2  # surface pixels that it may reach further, at a fractional zoom
_BITS = 13  # of a tile's coordinate, in a key
_MASK = (1 << _BITS) - 1
X, Y, CLAIM = range(3)
FROM_AHEAD, FROM_BEHIND, OWN = range(3)  # claims


class Layout(NamedTuple):
    """The pixels of a piece that are drawn, and their offsets in a surface's memory."""

    setup: object
    pixels: Array
    spots: Array
    offsets: Array


class Piece:
    """The stains of one tile, and whatever was last worked out from them.

    `pixels` is [X, Y, CLAIM][pixel]. Those not its own lie just over the tile's edge: borrowing
    them lets a tile restore the stains that it covered when it overlapped its neighbour.
    """

    shaded: Array

    def __init__(self, tile: Tile, origin: tuple[int, int], pixels: Array) -> None:
        self.tile, self.pixels = tile, pixels
        self.origin = origin  # the top-left of the rectangle round its ground, in the field
        self.layout: Layout | None = None
        self.floor = b""
        self.forget()

    def forget(self) -> None:
        self.shading: object = None  # what `shaded` was made with, beside `floor`
        # For each of the game's images, what its stained copy was made with, and that copy.
        self.images: dict[pygame.Surface, tuple[object, pygame.Surface]] = {}
        self._faces: dict[str, Piece] = {}

    def face(self, side: str, tile_width: float) -> "Piece":
        """The part to one side of an isometric wall's near corner."""
        if side not in self._faces:
            on_left = self.pixels[X] < self.origin[0] + tile_width / 2
            pixels = self.pixels.compress(on_left == (side == "left"), 1)
            self._faces[side] = Piece(self.tile, self.origin, pixels)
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
        # What a piece can cover, from its origin. The widest seam is at a diamond's side corners.
        pad = math.ceil(self._seam * max(self.tile_size) + max(field.raster.zoom)) + 1
        self.floor_box = Box.around(0, 0, *self.tile_size).padded(pad, pad)
        self.wall_box = self.floor_box._replace(top=-pad - math.ceil(level.wall_height * down))

    def follow(self, view: Box) -> None:
        # When walls change, a pixel may pass from a wall to a floor and keep its stain.
        walls = self._level.terrain.revision if self._level.wall_height else 0
        afresh, batches = self.changes.follow(view, walls)
        if afresh:
            self.floors, self.walls = {}, {}
        for news in batches:
            self._take_in(news)

    def _take_in(self, news: News) -> None:
        keys, which = self._keys_of(news)
        added = news.before.take(which) == 0
        if len(entries := added.nonzero()[0]):
            entries = entries.take(keys.take(entries).argsort(kind="stable"))
            source = which.take(entries)
            takers = keys.take(entries)
            claims = np.where(entries == source, OWN, takers > keys.take(source))
            pixels = np.array([news.x.take(source), news.y.take(source), claims])
            for key, part in _runs(takers):
                self._add(key, pixels[:, part])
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
        u, v = _within(u, level.size[0]), _within(v, level.size[1])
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

    def _add(self, key: int, pixels: Array) -> None:
        pieces, tile = self._home(key)
        if piece := pieces.get(tile):
            piece.pixels = np.concatenate((piece.pixels, pixels), 1)
            piece.layout = None
            piece.forget()
        else:
            (x, y), scale = self._level.projection.frame_of(*tile), self.field.raster.scale
            origin = math.ceil(x * scale[0] - 0.5), math.ceil(y * scale[1] - 0.5)
            pieces[tile] = Piece(tile, origin, pixels.copy())

    def _touch(self, key: int, freed: bool) -> None:
        pieces, tile = self._home(key)
        if (piece := pieces.get(tile)) is None:  # it went with an earlier strip of the same scroll
            return
        piece.forget()
        if freed:
            codes = self.changes.codes_at(self.changes.spots_of(*piece.pixels[:CLAIM]))
            held = self.field.box.holds(*piece.pixels[:CLAIM])
            piece.pixels, piece.layout = piece.pixels.compress(held & (codes != 0), 1), None
            if not piece.pixels.size:
                del pieces[tile]


def _within(coordinate: Array, end: int) -> Array:
    held: Array = np.minimum(np.maximum(coordinate, 0), end - 1)
    return held


def _runs(keys: Array) -> Iterator[tuple[int, slice]]:
    cuts = [0, *((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist()]
    return zip(keys[cuts].tolist(), map(slice, cuts, [*cuts[1:], None]), strict=True)


def _distinct(keys: Array) -> set[int]:
    """Neighbouring pixels mostly share a key, so few are left once repeats are dropped."""
    return {*keys[1:].compress(keys[1:] != keys[:-1]).tolist(), *keys[:1].tolist()}
