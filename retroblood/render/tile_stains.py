"""One tile's stains, drawn on the frame just after the game has drawn the tile."""

import numpy as np
from numpy import ndarray

from retroblood import checks
from retroblood.arrays import Array
from retroblood.checks import PointLike
from retroblood.render.frame import Frame
from retroblood.render.memory import Memory
from retroblood.render.pieces import (
    CLAIM,
    FROM_BEHIND,
    OWN,
    SPOT,
    Piece,
    Pieces,
    Sides,
    X,
    Y,
    run_starts,
)
from retroblood.render.shading import Shader
from retroblood.render.strips import ITEMS, STRIP
from retroblood.render.tile_light import light_on, tile_light

_ALL = slice(None)
_FEW = 64  # pixels, under which strips are no quicker
_CALM = 4  # draws without a change, after which finding a piece's strips is likely to pay


class Inks:
    """The colours of blood drawn so far, by which a piece knows what its neighbour has shaded."""

    def __init__(self) -> None:
        self._shader: Shader | None = None
        self._inks: Array = np.zeros(0, np.uint32)

    def shade_once(self, shader: Shader, floor: Array, shaded: Array) -> None:
        """Where pieces overlap, leave the blood that the first one drew."""
        if shader is not self._shader:
            self._shader, self._inks = shader, floor[:0]
        np.putmask(shaded, self._has(floor), floor)
        drawn = shaded[shaded != floor]
        if np.count_nonzero(self._has(drawn)) < len(drawn):
            self._inks = np.union1d(self._inks, drawn)

    def _has(self, values: Array) -> Array:
        if not len(self._inks):
            return np.zeros(len(values), bool)
        found: Array = self._inks.take(self._inks.searchsorted(values), mode="clip") == values
        return found


class TileStains:
    """Draws one frame's pieces. `inks` are for a scale at which the game must round.

    A piece remembers what it found on the surface and what it left, so the usual draw is one read,
    one comparison and one write. A large piece that stays calm comes to do this by the strip.
    """

    def __init__(
        self, frame: Frame, memory: Memory, shader: Shader, pieces: Pieces, inks: Inks | None
    ) -> None:
        self._frame, self._memory, self._shader, self._inks = frame, memory, shader, inks
        self._changes, self._key = pieces.changes, frame.color_key
        self._by_tile = isinstance(frame.light, np.ndarray)
        light = "by tile" if self._by_tile else frame.light
        self._setup = pieces.token((memory.steps, shader, self._key, frame.is_lit, light))
        (left, top), view = frame.corner, frame.view
        self._shift = left - view.left, top - view.top
        self._clip = _, self._top, right, self._bottom = view.moved(*self._shift)
        self._left, self._right = left + STRIP, right - STRIP  # strips may stick out so far

    def draw(self, piece: Piece, at: PointLike) -> None:
        if at is None:
            x, y = piece.x + self._shift[0], piece.y + self._shift[1]
        else:
            x, y = at if type(at) is tuple and len(at) == 2 else place(at)
            if type(x) is not int or type(y) is not int:
                x, y = place(at)
        if self._by_tile and (light := tile_light(self._frame, piece.tile)) != piece.light:
            piece.light, piece.floor, piece.settled = light, None, None
        cut = None
        if not (
            self._left <= x + piece.left
            and x + piece.right <= self._right
            and self._top <= y + piece.top
            and y + piece.bottom <= self._bottom
        ):
            left, top, right, bottom = self._clip
            left, top, right, bottom = cut = (  # max and min would take twice as long
                left - x if left - x > piece.left else piece.left,
                top - y if top - y > piece.top else piece.top,
                right - x if right - x < piece.right else piece.right,
                bottom - y if bottom - y < piece.bottom else piece.bottom,
            )
            if left >= right or top >= bottom:
                return
        memory = self._memory
        origin = y * memory.pitch + x * memory.size + memory.first
        if piece.settled is self._setup and piece.cut == cut:
            index, first = piece.index, origin + piece.first
            stored: Array = ndarray(piece.length, piece.item, memory.lock(), first, memory.strides)
            if stored[index].tobytes() == piece.before:
                stored[index] = piece.after
                return
        self._draw_afresh(piece, origin, cut)

    def _draw_afresh(self, piece: Piece, origin: int, cut: Sides | None) -> None:
        """`origin` is a byte of the surface, and `cut` the part of the piece within the clip."""
        if piece.setup is not self._setup:
            self._lay_out(piece)
        memory, index = self._memory, piece.offsets
        left, top, right, bottom = cut or (piece.left, piece.top, piece.right, piece.bottom)
        shown: Array | slice = _ALL
        if cut and (inside := piece.inside(piece.drawn, *cut)) is not None:
            shown = inside.nonzero()[0]
            index = index[shown]
            if left != piece.left or top != piece.top:
                index -= memory.offset(left - piece.left, top - piece.top)
        if not len(index):
            return
        first = top * memory.pitch + left * memory.size
        length = memory.offset(right - left - 1, bottom - top - 1) + 1
        stored: Array = ndarray(length, memory.item, memory.lock(), origin + first, memory.strides)
        seen = stored[index]
        before = seen.tobytes()
        if (floor := piece.floor) is None or before != floor[shown].tobytes():
            # Pixels beyond the clip keep the floor last seen there, so scrolling seldom shades.
            if shown is not _ALL:
                floor = seen[:1].repeat(len(piece.offsets)) if floor is None else floor
                floor[shown], seen = seen, floor
            self._shade(piece, seen)
        item, after = memory.item, piece.shaded[shown]
        if cut or len(index) < _FEW:
            stored[index] = after
        elif piece.wait:
            stored[index], piece.wait, piece.settled = after, piece.wait - 1, None
            return
        else:
            item, starts = ITEMS[memory.size], self._strips_over(index)
            length, piece.wait = starts.item(-1) + 1, _CALM
            strips: Array = ndarray(length, item, memory.lock(), origin + first, memory.strides)
            before = strips[starts].tobytes()
            stored[index] = after
            index, after = starts, strips[starts]
        if piece.floor is not None:
            piece.settled, piece.cut, piece.index, piece.item = self._setup, cut, index, item
            piece.first, piece.length, piece.before, piece.after = first, length, before, after

    def _strips_over(self, offsets: Array) -> Array:
        span = STRIP * self._memory.steps[1]
        numbers = offsets // span
        numbers.sort()
        starts: Array = numbers[run_starts(numbers)] * span
        return starts

    def _lay_out(self, piece: Piece) -> None:
        # What lies ahead is not drawn yet, and at a whole scale no tile covers another.
        claim = FROM_BEHIND if self._inks else OWN
        piece.drawn = drawn = piece.pixels.compress(piece.pixels[CLAIM] >= claim, 1)
        corner = piece.x + piece.left, piece.y + piece.top
        piece.offsets = self._memory.offsets(drawn[X], drawn[Y], *corner)
        piece.setup, piece.settled, piece.floor = self._setup, None, None

    def _shade(self, piece: Piece, floor: Array) -> None:
        frame, drawn = self._frame, piece.drawn
        codes = self._changes.codes_at(drawn[SPOT])
        light = light_on(frame, piece.tile, drawn[X], drawn[Y]) if frame.is_lit else None
        shaded = self._shader.shade_stored(floor, codes, light, self._key)
        if self._inks:
            self._inks.shade_once(self._shader, floor, shaded)
        # Light by the pixel may differ in every frame, so then nothing is remembered.
        piece.floor = floor if frame.pixel_light is None else None
        piece.shaded, piece.settled = shaded, None
        piece.wait = _CALM + piece.tile[0] % _CALM  # so that a new view's do not all settle at once


def place(at: PointLike) -> tuple[int, int]:
    """Fractions are dropped, as `blit` drops them."""
    if type(at) is tuple and len(at) == 2 and type(at[0]) is type(at[1]) is int:
        return at
    x, y = checks.point("at", at, "topleft")
    return int(x), int(y)
