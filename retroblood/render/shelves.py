"""The stains of each tile, as small pictures of one size that are written to all at once."""

import math
from copy import copy
from typing import Any

import numpy as np
import pygame

from retroblood.arrays import Array, distinct, grown, run_starts
from retroblood.box import Box
from retroblood.level import Level
from retroblood.render.field import Field
from retroblood.render.grades import FLOOR_BITS, ROWS

type Tile = tuple[int, int]
type Stains = tuple[Array, Array]
TILE_BITS = 13  # of each coordinate, in a key
# A picture's pixel is its row in a shading table, plus a claim. A tile borrows the stains just
# over its edge, to restore those that it covered if it overlaps its neighbour.
FROM_AHEAD, FROM_BEHIND, OWN = (np.array(claim * ROWS, np.uint16) for claim in (1, 2, 3))
_CODES = np.arange(4 * ROWS, dtype=np.int32) % ROWS << FLOOR_BITS


def key_of(u: Array, v: Array) -> Array:
    """One number for each tile, with room for those just off the level."""
    keys: Array = (v << TILE_BITS) + u + ((1 << TILE_BITS) + 1)
    return keys


class Piece:
    """One tile's picture, and whatever was last worked out from it."""

    __slots__ = (  # what every frame reads lies together
        *("image", "staining", "alpha", "stained", "left", "top", "right", "bottom", "settled"),
        *("x", "y", "tile", "light", "drawing", "images", "faces", "picture", "number", "corner"),
    )
    stained: pygame.Surface  # the last copy asked for, of `image`, made with `staining`
    alpha: int | None  # of that image then: games fade the walls that hide the player
    picture: Array

    def __init__(self, number: int, tile: Tile, x: int, y: int, box: Box) -> None:
        self.number, self.tile = number, tile
        self.x, self.y = x, y  # the origin: the top-left of the rectangle round its ground
        self.left, self.top, self.right, self.bottom = box  # of its picture, from the origin
        self.corner = box[:2]
        self.light: int | None = None
        self.forget()

    def forget(self) -> None:
        self.drawing: Any = None
        self.settled: Any = None
        self.faces: dict[str, Piece] | None = None
        self.forget_images()

    def forget_images(self) -> None:
        self.image: pygame.Surface | None = None
        self.staining: object = False
        # For each of the game's images, what its stained copy was made with, and that copy.
        self.images: dict[pygame.Surface, tuple[object, int | None, pygame.Surface]] | None = None

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)

    def part(self, left: int, top: int, right: int, bottom: int) -> Array:
        """Some of its picture, [y, x]. The sides count from the origin."""
        x, y = self.corner
        part: Array = self.picture[top - y : bottom - y, left - x : right - x]
        return part

    def stains(self, left: int, top: int, right: int, bottom: int, claim: Array) -> Stains:
        """The pixels of a `part` with some claim or a better: their flat indices, and codes."""
        values = self.part(left, top, right, bottom).ravel()
        spots = (values >= claim).nonzero()[0]
        return spots, _CODES.take(values.take(spots))

    def face(self, side: str, tile_width: float) -> Piece:
        """The part to one side of an isometric wall's near corner."""
        if self.faces is None:
            middle = min(max(self.left, math.ceil(tile_width / 2)), self.right)
            self.faces = {name: copy(self) for name in ("left", "right")}
            for half in self.faces.values():
                half.forget()
            self.faces["left"].right = self.faces["right"].left = middle
        return self.faces[side]


class Shelf:
    """The floors' pieces, or the walls'. A clean tile has none.

    `reach` holds, from its origin, every pixel that a tile can show.
    """

    def __init__(self, field: Field, reach: Box) -> None:
        self._level: Level = field.lens.raster.store.level
        self._scale = field.lens.scale
        self.pieces: dict[Tile, Piece] = {}
        # A tile that is larger than the field keeps only what lies in it.
        self._width = width = min(reach.width, field.box.width)
        self._height = height = min(reach.height, field.box.height)
        self._within = field.box if width * height < reach.area else None
        self._box = Box(0, 0, width, height).moved(reach.left, reach.top)
        self._pictures = np.zeros((0, height, width), np.uint16)
        self._spare: list[int] = []

    def write(self, keys: Array, x: Array, y: Array, values: Array) -> None:
        """Set some surface pixels, each in the picture of one tile."""
        starts = run_starts(keys)
        runs = keys.take(starts)
        wanted = distinct(runs)
        pieces = [self._piece_for(key) for key in wanted.tolist()]
        self._give_pictures(pieces)
        width, height = self._width, self._height
        corners = [(p.number * height - p.y - p.top) * width - p.x - p.left for p in pieces]
        spots = np.array(corners).take(wanted.searchsorted(runs))
        spots = spots.repeat(np.diff(starts, append=len(keys)))
        spots += y * width
        spots += x
        self._pictures.ravel()[spots] = values
        if np.count_nonzero(values) < len(values):
            self._drop_clean(pieces)

    def wipe(self, area: Box) -> None:
        left, top, right, bottom = area
        pieces = [
            p
            for p in self.pieces.values()
            if p.x + p.left < right and p.x + p.right > left
            if p.y + p.top < bottom and p.y + p.bottom > top
        ]
        for piece in pieces:
            piece.part(*piece.box.overlap(area.moved(-piece.x, -piece.y)))[...] = 0
            piece.forget()
        self._drop_clean(pieces)

    def _piece_for(self, key: int) -> Piece:
        tile = (key & (1 << TILE_BITS) - 1) - 1, (key >> TILE_BITS) - 1
        if piece := self.pieces.get(tile):
            piece.forget()
            return piece
        (x, y), (across, down), box = self._level.projection.frame_of(*tile), self._scale, self._box
        x, y = math.ceil(x * across - 0.5), math.ceil(y * down - 0.5)
        if field := self._within:
            box = box.moved(max(0, field.left - x - box.left), max(0, field.top - y - box.top))
        number = self._spare.pop() if self._spare else len(self.pieces)
        piece = self.pieces[tile] = Piece(number, tile, x, y, box)
        return piece

    def _give_pictures(self, pieces: list[Piece]) -> None:
        needed = len(self.pieces) + len(self._spare)
        if needed > len(self._pictures):
            self._pictures, pieces = grown(self._pictures, needed), list(self.pieces.values())
        for piece in pieces:
            piece.picture, piece.faces = self._pictures[piece.number], None

    def _drop_clean(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            if not np.count_nonzero(piece.picture):
                del self.pieces[piece.tile]
                self._spare.append(piece.number)
