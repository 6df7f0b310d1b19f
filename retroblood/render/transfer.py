"""Moving a field's strips out of a surface and back into it."""

import numpy as np

from retroblood.arrays import NO_INDICES, Array, batches, counting
from retroblood.box import NOWHERE, Box
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, rows_of
from retroblood.render.strips import STRIP, STRIP_BITS, Strips, any_in_row, as_items

_ASIDE = -(1 << 40)  # as a start: not in the columns of whole strips
_BATCH = 8192  # strips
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

    def _find_starts(self, slots: Array | slice, row_step: int) -> None:
        """Where strips lie among the surface's elements, but for the camera."""
        strips = self._strips
        places = strips.planes["place"][slots]
        rows = places // strips.columns
        columns = places - rows * strips.columns
        rows *= row_step  # a freed slot's is before the first
        rows += self._column_starts.take(columns, mode="wrap")
        strips.planes["start"][slots] = rows

    def _locate(self, view: Box, row_step: int, column_step: int) -> None:
        strips, (left, top, right, bottom) = self._strips, view
        inner_left, inner_right = left + STRIP - 1 & -STRIP, right & -STRIP
        count = max(0, inner_right - inner_left >> STRIP_BITS)
        first = inner_left - strips.box.left >> STRIP_BITS
        layout = strips.numbering, first, count, row_step, column_step
        if layout != self._layout:
            self._layout, self._moved = layout, [slice(strips.size)]
            self._column_starts = np.full(strips.columns, _ASIDE, np.intp)
            self._column_starts[first : first + count] = counting(count) * column_step
        elif view == self._view and not self._moved:
            return
        for slots in self._moved:
            self._find_starts(slots, row_step)
        self._view, self._moved = view, []
        self._index = strips.planes["start"][: strips.size] - (top - strips.box.top) * row_step
        self._length = count and (bottom - top - 1) * row_step + (count - 1) * column_step + 1
        grid = strips.grid(view)
        if count:
            skipped = int(left != inner_left)
            self._ends = grid.item(0, skipped), grid.item(-1, skipped + count - 1)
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
            changed = index.view(np.uint64) < self._length
            if np.count_nonzero(wanted) < len(wanted):
                changed &= self._differing(held) | wanted
            found.append(slots := changed.nonzero()[0])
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
        runs = self._runs
        if self._overlap:  # `take` would first copy every element
            fetched: Array = runs[index.clip(0, len(runs) - 1)]
        else:
            fetched = runs.take(index, mode="clip")
        return fetched

    def write(self, shaded: Array) -> None:
        """Put a plane's strips where the last `read` found them."""
        items, runs = as_items(shaded), self._runs
        if len(runs):
            ends = runs[:: len(runs) - 1 or 1]
            clean = ends.copy()
            if self._overlap:
                runs[self._index.clip(0, len(runs) - 1)] = items
            else:
                runs.put(self._index, items, mode="clip")
            ends[:] = clean
            for end, slot in zip((0, -1), self._ends, strict=True):
                if slot > 0:
                    runs[end] = items[slot]
        for on_surface, in_plane in self._cuts:
            self._rows[on_surface] = shaded[in_plane]

    def let_go(self) -> None:
        """Unlock the surface."""
        self._runs = self._rows = NO_INDICES
