"""One tile's stains, drawn on the frame just after the game has drawn the tile."""

import numpy as np
from numpy import ndarray

from retroblood import checks
from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.checks import PointLike
from retroblood.render.frame import Frame
from retroblood.render.pieces import Pieces
from retroblood.render.pixels import memory_of, offsets_of, steps_of
from retroblood.render.shading import Shader
from retroblood.render.shelves import FROM_BEHIND, OWN, Piece
from retroblood.render.tile_light import light_on, tile_light

type Sides = tuple[int, int, int, int]
_ALL = slice(None)
# A piece's last draw: its setup and its cut, a length of memory, and the pixels at some indices
# there, before and after. It is a plain tuple, which unpacks quickest.
_UNSETTLED = (None,) * 6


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
            # `distinct` cannot compare 24-bit pixels. Asking for counts avoids `numpy.ma`.
            self._inks = np.unique(np.concatenate([self._inks, drawn]), return_counts=True)[0]

    def _has(self, values: Array) -> Array:
        if not len(self._inks):
            return np.zeros(len(values), bool)
        found: Array = self._inks.take(self._inks.searchsorted(values), mode="clip") == values
        return found


class _Drawing:
    """A piece's pixels as one setup draws them, and the floor from which they were last shaded."""

    __slots__ = ("codes", "floor", "offsets", "setup", "shaded", "spots")
    shaded: Array

    def __init__(self, piece: Piece, setup: object, claim: Array, steps: tuple[int, int]) -> None:
        left, right = piece.left, piece.right
        self.spots, self.codes = piece.stains(left, piece.top, right, piece.bottom, claim)
        self.offsets = offsets_of(self.spots, right - left, steps)
        self.setup = setup
        self.floor: Array | None = None


class TileStains:
    """Draws one frame's pieces. `inks` are for a scale at which the game must round.

    A piece remembers what it found on the surface and what it left, so the usual draw is one read,
    one comparison and one write.
    """

    def __init__(self, frame: Frame, shader: Shader, pieces: Pieces, inks: Inks | None) -> None:
        self._frame, self._shader, self._inks = frame, shader, inks
        # What `pixels_from` works out each time, which hundreds of tiles cannot afford.
        surface, self._size, self._item = frame.surface, shader.form.size, shader.form.stored
        self._pitch, self._steps = surface.get_pitch(), steps_of(surface)
        self._lock, self._first = memory_of(surface, (0, 0), self._size)
        self._strides = (self._size // self._steps[1],)
        # What lies ahead is not drawn yet, and at a whole scale no tile covers another.
        self._claim, self._key = FROM_BEHIND if inks else OWN, frame.color_key
        self._by_tile = isinstance(frame.light, np.ndarray)
        light = "by tile" if self._by_tile else frame.light
        self._setup = pieces.token((self._steps, shader, self._key, frame.is_lit, light))
        (left, top), view = frame.corner, frame.view
        self._shift = left - view.left, top - view.top
        self._left, self._top, self._right, self._bottom = view.moved(*self._shift)
        self._masks: dict[tuple[object, ...], Array] = {}

    def draw(self, piece: Piece, at: PointLike) -> None:
        if at is None:
            x, y = piece.x + self._shift[0], piece.y + self._shift[1]
        else:
            x, y = at if type(at) is tuple and len(at) == 2 else place(at)
            if type(x) is not int or type(y) is not int:
                x, y = place(at)
        if self._by_tile and (light := tile_light(self._frame, piece.tile)) != piece.light:
            piece.light, piece.drawing, piece.settled = light, None, None
        left, top, cut = piece.left, piece.top, None
        if not (
            self._left <= x + left
            and x + piece.right <= self._right
            and self._top <= y + top
            and y + piece.bottom <= self._bottom
        ):
            left, top, right, bottom = cut = (  # max and min would take twice as long
                self._left - x if self._left - x > left else left,
                self._top - y if self._top - y > top else top,
                self._right - x if self._right - x < piece.right else piece.right,
                self._bottom - y if self._bottom - y < piece.bottom else piece.bottom,
            )
            if left >= right or top >= bottom:
                return
        first = (y + top) * self._pitch + (x + left) * self._size + self._first
        setup, last_cut, length, index, before, after = piece.settled or _UNSETTLED
        if setup is self._setup and last_cut == cut:
            if not length:
                return
            stored: Array = ndarray(length, self._item, self._lock(), first, self._strides)
            if stored[index].tobytes() == before:
                stored[index] = after
                return
        self._draw_afresh(piece, first, cut)

    def _draw_afresh(self, piece: Piece, first: int, cut: Sides | None) -> None:
        """`cut` is the part of the piece within the clip, and `first` the byte where it starts."""
        drawing = piece.drawing
        if drawing is None or drawing.setup is not self._setup:
            drawing = piece.drawing = _Drawing(piece, self._setup, self._claim, self._steps)
        index = drawing.offsets
        shown: Array | slice = _ALL
        if cut:
            shown = self._mask_of(piece, cut).take(drawing.spots).nonzero()[0]
            index = index.take(shown)
            row, column = self._steps
            if skipped := (cut[1] - piece.top) * row + (cut[0] - piece.left) * column:
                index -= skipped
        if not len(index):
            piece.settled = self._setup, cut, 0, None, None, None
            return
        length = index.item(-1) + 1
        stored: Array = ndarray(length, self._item, self._lock(), first, self._strides)
        seen = stored[index]
        before = seen.tobytes()
        if (floor := drawing.floor) is None or before != floor[shown].tobytes():
            # Pixels beyond the clip keep the floor last seen there, so scrolling seldom shades.
            if cut:
                floor = seen[:1].repeat(len(drawing.spots)) if floor is None else floor
                floor[shown], seen = seen, floor
            self._shade(piece, drawing, seen)
        stored[index] = after = drawing.shaded[shown] if cut else drawing.shaded
        if drawing.floor is not None:
            piece.settled = self._setup, cut, length, index, before, after

    def _mask_of(self, piece: Piece, cut: Sides) -> Array:
        """Which of a piece's pixels a cut leaves. Those along one side of the clip share it."""
        key = piece.left, piece.top, piece.right, piece.bottom, cut
        if (mask := self._masks.get(key)) is None:
            box = piece.box
            mask = self._masks[key] = np.zeros((box.height, box.width), bool)
            mask[Box(*cut).within(box)] = True
        return mask

    def _shade(self, piece: Piece, drawing: _Drawing, floor: Array) -> None:
        frame, light = self._frame, None
        if frame.is_lit:
            light = light_on(frame, piece, drawing.spots, piece.left, piece.top, piece.right)
        drawing.shaded = self._shader.shade_stored(floor, drawing.codes, light, self._key)
        if self._inks:
            self._inks.shade_once(self._shader, floor, drawing.shaded)
        # Light by the pixel may differ in every frame, so then nothing is remembered.
        drawing.floor, piece.settled = floor if frame.pixel_light is None else None, None


def place(at: PointLike) -> tuple[int, int]:
    """Fractions are dropped, as `blit` drops them."""
    if type(at) is tuple and len(at) == 2 and type(at[0]) is type(at[1]) is int:
        return at
    x, y = checks.point("at", at, "topleft")
    return int(x), int(y)
