"""One tile's stains, drawn on the frame just after the game has drawn the tile."""

import numpy as np
from numpy import ndarray

from retroblood import checks
from retroblood.arrays import Array
from retroblood.checks import PointLike
from retroblood.render.frame import Frame
from retroblood.render.memory import Memory
from retroblood.render.pieces import CLAIM, FROM_BEHIND, OWN, SPOT, Piece, Pieces, X, Y, run_starts
from retroblood.render.shading import Shader
from retroblood.render.strips import STRIP
from retroblood.render.tile_light import light_on, tile_light

_STRIPS = {size: np.dtype(f"V{STRIP * size}") for size in (1, 2, 3, 4)}
_ALL = slice(None)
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

    Once a piece has found the same floor for a while, it remembers the strips of the surface that
    it lies on, before and after. From then on a draw is one read, one comparison and one write.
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
        self._strip = _STRIPS[memory.size]

    def draw(self, piece: Piece, at: PointLike) -> None:
        if at is None:
            x, y = piece.x + self._shift[0], piece.y + self._shift[1]
        else:
            x, y = at if type(at) is tuple and len(at) == 2 else place(at)
            if type(x) is not int or type(y) is not int:
                x, y = place(at)
        if self._by_tile and (light := tile_light(self._frame, piece.tile)) != piece.light:
            piece.light, piece.floor, piece.settled = light, None, None
        whole = (
            self._left <= x + piece.left
            and x + piece.right <= self._right
            and self._top <= y + piece.top
            and y + piece.bottom <= self._bottom
        )
        if whole and piece.settled is self._setup:
            memory, index = self._memory, piece.strips
            start = y * memory.pitch + x * memory.size + memory.first + piece.first
            strips: Array = ndarray(piece.length, self._strip, memory.lock(), start, memory.strides)
            if strips[index].tobytes() == piece.before:
                strips[index] = piece.after
                return
            del strips
        self._draw_pixels(piece, x, y, whole)

    def _draw_pixels(self, piece: Piece, x: int, y: int, whole: bool) -> None:
        shown = _ALL if whole else self._shown(piece, x, y)
        if shown is None:
            return
        if whole and piece.setup is not self._setup:
            self._lay_out(piece)
        memory, offsets = self._memory, piece.offsets[shown]
        if not len(offsets):
            return
        pixels, offsets = memory.whole(), offsets + memory.offset(x, y)
        seen = pixels[offsets]
        if (floor := piece.floor) is None or seen.tobytes() != floor[shown].tobytes():
            # Pixels beyond the clip keep the floor last seen there, so scrolling seldom shades.
            if shown is not _ALL:
                floor = seen[:1].repeat(len(piece.offsets)) if floor is None else floor
                floor[shown], seen = seen, floor
            self._shade(piece, seen)
        elif whole:
            piece.wait -= 1
            if piece.wait < 0:
                self._settle(piece, x, y, pixels, offsets)
                return
        pixels[offsets] = piece.shaded[shown]

    def _shown(self, piece: Piece, x: int, y: int) -> Array | slice | None:
        """Which of a piece's pixels are within the clip, or None if it lies wholly beyond."""
        left, top, right, bottom = self._clip
        left, top, right, bottom = left - x, top - y, right - x, bottom - y
        if piece.right <= left or piece.left >= right or piece.bottom <= top or piece.top >= bottom:
            return None
        if piece.setup is not self._setup:
            self._lay_out(piece)
        inside = piece.inside(piece.drawn, left, top, right, bottom)
        return _ALL if inside is None else inside.nonzero()[0]

    def _lay_out(self, piece: Piece) -> None:
        # What lies ahead is not drawn yet, and at a whole scale no tile covers another.
        claim = FROM_BEHIND if self._inks else OWN
        piece.drawn = drawn = piece.pixels.compress(piece.pixels[CLAIM] >= claim, 1)
        piece.offsets = self._memory.offsets(drawn[X], drawn[Y], piece.x, piece.y)
        piece.setup, piece.settled, piece.floor, piece.length = self._setup, None, None, 0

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

    def _settle(self, piece: Piece, x: int, y: int, pixels: Array, offsets: Array) -> None:
        """Draw a piece, and note what that does to its strips."""
        memory = self._memory
        if not piece.length:
            span = STRIP * memory.steps[1]
            starts = piece.offsets // span
            starts.sort()
            first = starts.item(0)
            piece.strips = (starts[run_starts(starts)] - first) * span
            piece.first, piece.length = first * span * memory.strides[0], piece.strips.item(-1) + 1
        start = y * memory.pitch + x * memory.size + memory.first + piece.first
        strips: Array = ndarray(piece.length, self._strip, memory.lock(), start, memory.strides)
        piece.before = strips[piece.strips].tobytes()
        pixels[offsets] = piece.shaded
        piece.after, piece.settled, piece.wait = strips[piece.strips], self._setup, _CALM


def place(at: PointLike) -> tuple[int, int]:
    """Fractions are dropped, as `blit` drops them."""
    if type(at) is tuple and len(at) == 2 and type(at[0]) is type(at[1]) is int:
        return at
    x, y = checks.point("at", at, "topleft")
    return int(x), int(y)
