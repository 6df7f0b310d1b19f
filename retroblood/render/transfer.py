"""Moving a field's strips out of a surface and back into it."""

import numpy as np

from retroblood.arrays import NO_INDICES, Array, batches, counting
from retroblood.box import NOWHERE, Box
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, rows_of
from retroblood.render.strips import FREED, STRIP, STRIP_BITS, Strips, any_in_row, as_items

_ASIDE = 3 << 30  # as a start: free, or not in the columns of whole strips
_BATCH = 8192  # strips
_Part = tuple[Array, slice]


class Transfer:
    """Strips wholly in view move as single elements, and those that its sides cut move in part.

    Every other slot goes to the first element, which is put right afterwards.
    """

    def __init__(self, strips: Strips) -> None:
        self._strips = strips
        strips.add_plane("start", np.uint32, lanes=False)
        self._layout: tuple[int, ...] = ()
        self._columns = 0, 0  # of the strips wholly in view
        self._view = NOWHERE
        self._moved: list[Array] = []
        self._sides: dict[int, tuple[Array, Array]] = {}  # the stained rows and slots, by column
        self._cuts: list[tuple[_Part, _Part]] = []  # on the surface, and in a plane

    def moved(self, slots: list[Array]) -> None:
        """These slots have been claimed or freed."""
        self._moved += slots

    def _find_starts(self, slots: Array, row_step: int, column_step: int) -> None:
        """Where strips lie among the surface's elements, but for the camera."""
        strips, (first, end) = self._strips, self._columns
        places = strips.planes["place"].take(slots)
        rows = places // strips.columns
        columns = places - rows * strips.columns
        rows *= row_step
        rows += columns * column_step
        rows[(columns < first) | (columns >= end) | (places == FREED)] = _ASIDE
        strips.planes["start"][slots] = rows

    def _follow_columns(self, columns: tuple[int, int]) -> None:
        for old, new in zip(self._columns, columns, strict=True):
            if old != new:
                self._moved.append(self._strips.slots_in_columns(min(old, new), max(old, new)))
        self._columns = columns

    def _locate(self, view: Box, row_step: int, column_step: int) -> None:
        strips, (left, top, right, bottom) = self._strips, view
        box = strips.box
        first = left + STRIP - 1 - box.left >> STRIP_BITS
        columns = first, max(first, right - box.left >> STRIP_BITS)
        layout = strips.numbering, row_step, column_step
        if layout != self._layout:
            self._layout, self._columns, self._moved = layout, columns, [counting(strips.size)]
        elif columns != self._columns:
            self._follow_columns(columns)
        elif view == self._view and not self._moved:
            return
        if self._moved or (top, bottom) != (self._view.top, self._view.bottom):
            if self._moved:
                self._find_starts(np.concatenate(self._moved), row_step, column_step)
            self._moved, self._sides = [], {}
            self._find_index(top - box.top, bottom - top, row_step, column_step)
        self._view, self._cuts = view, []
        inner_left, inner_right = left + STRIP - 1 & -STRIP, right & -STRIP
        if left != inner_left:
            self._note_cut(left, min(inner_left, right))
        if inner_left <= inner_right != right:
            self._note_cut(inner_right, right)

    def _find_index(self, top: int, height: int, row_step: int, column_step: int) -> None:
        strips, (first, end) = self._strips, self._columns
        count = end - first
        self._length = count and (height - 1) * row_step + (count - 1) * column_step + 1
        index = strips.planes["start"][: strips.size] - (top * row_step + first * column_step)
        self._shown = index < self._length
        index *= self._shown  # clipping as it goes, numpy would guess wrong at each of these
        self._index, self._first_slot = index.astype(np.intp), count and strips.slot_at(first, top)

    def _note_cut(self, left: int, right: int) -> None:
        view = self._view
        if (side := self._sides.get(left >> STRIP_BITS)) is None:
            slots = self._strips.grid(Box(left, view.top, right, view.bottom)).flatten()
            rows = (slots > 0).nonzero()[0]
            side = self._sides[left >> STRIP_BITS] = rows, slots.take(rows).astype(np.intp)
        if len(side[0]):
            columns = slice(left - view.left, right - view.left)
            lanes = slice(left % STRIP, left % STRIP + right - left)
            self._cuts.append(((side[0], columns), (side[1], lanes)))

    def read(self, frame: Frame, held: Array, wanted: Array) -> Array:
        """Bring a plane up to date with what a frame holds, which stays locked until `let_go`.

        Returns the slots that may have changed, and those in view that a mask says are `wanted`.
        """
        view, pixels = frame.view, Pixels(frame.surface, frame.corner)
        runs, row_step, column_step = pixels.runs(-view.left % STRIP, STRIP)
        self._locate(view, row_step, column_step)
        self._runs, self._overlap, index = runs[: self._length], column_step > 1, self._index
        found = []
        if self._length:
            changed = self._shown
            if np.count_nonzero(wanted) < len(wanted):
                changed = changed & (self._differing(held) | wanted)
            if len(slots := changed.nonzero()[0]):
                found.append(slots)
                as_items(held).put(slots, self._fetch(index.take(slots)))
        if self._cuts:
            self._rows = rows_of(frame.surface, frame.corner, (view.height, view.width))
            for on_surface, in_plane in self._cuts:
                held[in_plane] = self._rows[on_surface]
                found.append(in_plane[0])
        return np.concatenate(found or [NO_INDICES])

    def _differing(self, held: Array) -> Array:
        words = held.view(np.uint64)
        unequal = np.empty(words.shape, bool)
        for part in batches(len(words), _BATCH):  # so that what is read stays in the cache
            seen = self._fetch(self._index[part]).view(np.uint64).reshape(-1, words.shape[1])
            np.not_equal(seen, words[part], out=unequal[part])
        return any_in_row(unequal)

    def _fetch(self, index: Array) -> Array:
        runs = self._runs  # if they overlap, `take` would first copy every element
        fetched: Array = runs[index] if self._overlap else runs.take(index, mode="wrap")
        return fetched

    def write(self, shaded: Array) -> None:
        """Put a plane's strips where the last `read` found them."""
        items, runs = as_items(shaded), self._runs
        if len(runs):
            first = items[self._first_slot] if self._first_slot > 0 else runs[0].copy()
            if self._overlap:
                runs[self._index] = items
            else:
                runs.put(self._index, items, mode="wrap")
            runs[0] = first
        for on_surface, in_plane in self._cuts:
            self._rows[on_surface] = shaded[in_plane]

    def let_go(self) -> None:
        """Unlock the surface."""
        self._runs = self._rows = NO_INDICES
