"""A canvas's stained pixels, sorted by the floor tile or the wall that shows them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.faces import GROUND, WALL_TOP
from retroblood.render.canvas import Canvas
from retroblood.render.changes import Changes

Tile = tuple[int, int]
_SEAM = 2  # pixels by which a game's tile may overlap the next, through its rounding or its art
_BITS = 13  # of a tile's coordinate, in a key
_MASK = (1 << _BITS) - 1


class Layout(NamedTuple):
    """The slots of a piece that are drawn, and their offsets in a surface's memory."""

    setup: object
    slots: Array
    offsets: Array


class Piece:
    """The stains of one tile, and whatever was last worked out from them.

    An entry is a slot, doubled, plus 1 if the pixel lies just over the tile's edge. Borrowing
    those lets a tile restore the stains that it covered when it overlapped its neighbour.
    """

    __slots__ = ("entries", "floor", "image", "layout", "origin", "shaded", "shading", "tile")

    shaded: Array

    def __init__(self, tile: Tile, origin: tuple[int, int], entries: Array) -> None:
        self.tile, self.entries = tile, entries
        self.origin = origin  # the top-left of the rectangle round its ground, in canvas pixels
        self.layout: Layout | None = None
        self.shading: object = None  # what `shaded` was made with, beside `floor`
        self.floor = b""
        self.image: tuple[object, pygame.Surface] | None = None


class Pieces:
    """One camera's pieces. A clean tile has none."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.floors: dict[Tile, Piece] = {}
        self.walls: dict[Tile, Piece] = {}
        self._changes = Changes(canvas)
        self._level = level = canvas.raster.store.level
        (width, height), (across, down) = level.tile_size, canvas.raster.scale
        self.tile_size = width * across, height * down
        self._seam = min(0.45, _SEAM / min(self.tile_size))
        # What a piece can cover, from its origin. The widest seam is at a diamond's side corners.
        pad = math.ceil(self._seam * max(self.tile_size) + max(across, down)) + 1
        self.floor_box = Box.around(0, 0, *self.tile_size).padded(pad, pad)
        self.wall_box = self.floor_box._replace(top=-pad - math.ceil(level.wall_height * down))

    def follow(self, view: Box) -> None:
        # When walls change, a pixel may pass from a wall to a floor and keep its stain.
        walls = self._level.terrain.revision if self._level.wall_height else 0
        news = self._changes.follow(view, walls)
        if news is None:
            return
        if news.afresh:
            self.floors, self.walls = {}, {}
        keys, which, borrowed = self._keys_of(news.slots)
        added = news.before.take(which) == 0
        entries = news.slots.take(which.compress(added)) * 2 + borrowed.compress(added)
        for key, fresh in _grouped(keys.compress(added), entries):
            self._add(key, fresh)
        freed = set(np.unique(keys.compress(news.after.take(which) == 0)).tolist())
        for key in np.unique(keys.compress(~added)).tolist():
            self._touch(key, key in freed)

    def _keys_of(self, slots: Array) -> tuple[Array, Array, Array]:
        """Each piece that shows one of some slots, which slot that is, and if it is borrowed."""
        canvas, level, projection = self.canvas, self._level, self._level.projection
        x, y = canvas.raster.map_of_surface(canvas.x.take(slots), canvas.y.take(slots))
        keys = np.zeros(len(slots), np.int64)
        if level.faces.raised:
            faces = level.faces.at(x, y)
            on_wall = (faces > GROUND) & (faces < WALL_TOP)
            y = y + (faces - 1) * on_wall
            keys += on_wall * (1 << 2 * _BITS)
        u, v = projection.tile_of(x, y)
        keys += ((v + 2 & _MASK) << _BITS) + (u + 2 & _MASK)
        across = (x + (0.5 - projection.origin_x)) / projection.tile_width
        down = (y + (0.5 - projection.origin_y)) / projection.tile_height
        if projection.isometric:
            across, down = down + across, down - across
        step_u, step_v = self._step(across - u), self._step(down - v) << _BITS
        steps = [step_u, step_v, (step_u + step_v) * np.logical_and(step_u, step_v)]
        near = [step.nonzero()[0] for step in steps]
        neighbours = [keys.take(n) + step.take(n) for step, n in zip(steps, near, strict=True)]
        which = np.concatenate([np.arange(len(slots)), *near])
        return np.concatenate([keys, *neighbours]), which, np.arange(len(which)) >= len(slots)

    def _step(self, fraction: Array) -> Array:
        step: Array = (fraction > 1 - self._seam).astype(np.int32) - (fraction < self._seam)
        return step

    def _home(self, key: int) -> tuple[dict[Tile, Piece], Tile]:
        tile = (key & _MASK) - 2, (key >> _BITS & _MASK) - 2
        return self.walls if key >> 2 * _BITS else self.floors, tile

    def _add(self, key: int, entries: Array) -> None:
        pieces, tile = self._home(key)
        if piece := pieces.get(tile):
            piece.entries = np.concatenate((piece.entries, entries))
            piece.layout = piece.shading = piece.image = None
        else:
            (x, y), scale = self._level.projection.frame_of(*tile), self.canvas.raster.scale
            origin = math.ceil(x * scale[0] - 0.5), math.ceil(y * scale[1] - 0.5)
            pieces[tile] = Piece(tile, origin, entries.copy())

    def _touch(self, key: int, freed: bool) -> None:
        pieces, tile = self._home(key)
        piece = pieces[tile]
        piece.shading = piece.image = None
        if freed:
            piece.entries = piece.entries.compress(self.canvas.code.take(piece.entries >> 1))
            piece.layout = None
            if not len(piece.entries):
                del pieces[tile]


def _grouped(keys: Array, values: Array) -> Iterator[tuple[int, Array]]:
    if len(keys):
        order = keys.argsort(kind="stable")
        keys, values = keys.take(order), values.take(order)
        cuts = [0, *((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist()]
        for key, start, end in zip(keys[cuts].tolist(), cuts, [*cuts[1:], None], strict=True):
            yield key, values[start:end]
