"""Moving a field's strips out of a surface and back into it."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import NOWHERE, Box
from retroblood.render.pixels import Pixels
from retroblood.render.strips import STRIP, STRIP_BITS, Strips, as_items

_ASIDE = -(1 << 40)  # as a start: not in the columns of whole strips
_Part = tuple[Array, slice]


class Transfer:
    """Strips wholly in view move as single elements, and those that its sides cut move in part.

    Every other slot is clipped to the first or the last element, which are put right afterwards.
    """

    def __init__(self, strips: Strips) -> None:
        self._strips = strips
        strips.add_plane("start", np.intp, lanes=False)
        self._layout: tuple[int, ...] = ()
        self._view = NOWHERE
        self._moved: list[Array | slice] = []
        self._cuts: list[tuple[_Part, _Part]] = []  # on the surface, and in a plane

    def moved(self, slots: Array) -> None:
        """These slots may have new places."""
        self._moved.append(slots)

    def _find_starts(self, slots: Array | slice) -> None:
        """Where strips lie among the surface's elements, but for the camera."""
        strips, (_, first, count, row_step, column_step) = self._strips, self._layout
        places = strips.planes["place"][slots]
        rows = places // strips.columns
        columns = places - rows * strips.columns - first
        aside = columns.view(np.uint64) >= count
        aside |= places < 0
        rows *= row_step
        rows += columns if column_step == 1 else columns * column_step
        rows[aside] = _ASIDE
        strips.planes["start"][slots] = rows

    def _locate(self, view: Box, row_step: int, column_step: int) -> None:
        strips, (left, top, right, bottom) = self._strips, view
        inner_left, inner_right = left + STRIP - 1 & -STRIP, right & -STRIP
        count = max(0, inner_right - inner_left >> STRIP_BITS)
        first = inner_left - strips.box.left >> STRIP_BITS
        layout = strips.numbering, first, count, row_step, column_step
        if layout != self._layout:
            self._layout, self._moved = layout, [slice(strips.size)]
        elif view == self._view and not self._moved:
            return
        for slots in self._moved:
            self._find_starts(slots)
        self._view, self._moved = view, []
        self._index = strips.planes["start"][: strips.size] - (top - strips.box.top) * row_step
        self._length = count and (bottom - top - 1) * row_step + (count - 1) * column_step + 1
        grid = strips.grid(view)
        whole = grid[:, left != inner_left :][:, :count]
        self._ends = (whole.item(0), whole.item(-1)) if count else ()
        self._cuts = []
        if left != inner_left:
            self._note_cut(grid[:, 0], left, min(inner_left, right))
        if inner_left <= inner_right != right:
            self._note_cut(grid[:, -1], inner_right, right)

    def _note_cut(self, slots: Array, left: int, right: int) -> None:
        rows = (slots > 0).nonzero()[0]
        if len(rows):
            columns = slice(left - self._view.left, right - self._view.left)
            lanes = slice(left % STRIP, left % STRIP + right - left)
            self._cuts.append(((rows, columns), (slots.take(rows).astype(np.intp), lanes)))

    def read(self, pixels: Pixels, view: Box, floor: Array) -> None:
        """Fill a plane with what the surface holds. Slots out of view get rubbish."""
        runs, row_step, column_step = pixels.runs(-view.left % STRIP, STRIP)
        self._locate(view, row_step, column_step)
        runs = runs[: self._length]
        if column_step == 1 and len(runs):
            runs.take(self._index, out=as_items(floor), mode="clip")
        elif len(runs):  # `take` would first copy every one of these overlapping elements
            as_items(floor)[:] = runs[self._index.clip(0, len(runs) - 1)]
        for on_surface, in_plane in self._cuts:
            floor[in_plane] = pixels.rows(view.width, view.height)[on_surface]

    def shown_among(self, chosen: Array) -> Array:
        """The slots of a mask that are at least partly in view."""
        shown = self._index.view(np.uint64) < self._length
        for _, (slots, _) in self._cuts:
            shown[slots] = True
        shown &= chosen
        return shown.nonzero()[0]

    def write(self, pixels: Pixels, shaded: Array) -> None:
        view, items = self._view, as_items(shaded)
        runs, _, column_step = pixels.runs(-view.left % STRIP, STRIP)
        if self._length:
            runs = runs[: self._length]
            ends = runs[:: max(1, len(runs) - 1)]
            clean = ends.copy()
            if column_step == 1:
                runs.put(self._index, items, mode="clip")
            else:
                runs[self._index.clip(0, len(runs) - 1)] = items
            ends[:] = clean
            for end, slot in zip((0, -1), self._ends, strict=True):
                if slot > 0:
                    runs[end] = items[slot]
        for on_surface, in_plane in self._cuts:
            pixels.rows(view.width, view.height)[on_surface] = shaded[in_plane]
