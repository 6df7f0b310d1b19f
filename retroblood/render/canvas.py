"""A field's stained pixels as a list, for drawing that visits each of them every frame."""

import numpy as np

from retroblood.arrays import Array, grown
from retroblood.box import NOWHERE, Box
from retroblood.render.field import Change, Field

_SPARE = 8192  # slots


class Canvas:
    """Slot `i` below `size` is the surface pixel (`x[i]`, `y[i]`), stained as `code[i]` says.

    A code of 0 is a pixel that is clean again, and slot 0 is no pixel. A slot keeps its pixel
    until `generation` goes up, and new slots are added at the end.
    """

    def __init__(self, field: Field) -> None:
        self.field, self.raster = field, field.raster
        self.x: Array = np.zeros(_SPARE, np.int32)
        self.y: Array = self.x.copy()
        self.code: Array = self.x.copy()
        self.size, self.generation = 1, 0
        self._slot_at = np.zeros(field.box.area, np.int32)
        self._box, self._field_generation = NOWHERE, 0
        self._wiped = 0

    @property
    def window(self) -> Box:
        return self.field.window

    def slot_of(self, x: int, y: int) -> int:
        left, top, right, _ = self._box
        return int(self._slot_at[(y - top) * (right - left) + x - left])

    def follow(self, view: Box) -> Array | None:
        """Catch up with the store and the view. Returns the slots that changed, some twice."""
        field = self.field
        change = field.follow(view)
        restarted = field.generation != self._field_generation
        renumber = restarted or field.box is not self._box or self._wiped > self.size // 3 + _SPARE
        if renumber:
            self._field_generation = field.generation
            x, y, code = (column[: self.size] for column in (self.x, self.y, self.code))
            self._renumber((code > 0) & field.box.holds(x, y) & (not restarted))
        slots = None if change is None else self._take_in(change)
        if restarted:
            self._renumber(self.code[: self.size] > 0)
        return np.arange(1, self.size) if renumber else slots

    def _spots(self, box: Box) -> Array:
        rows = self.y[1 : self.size] - box.top
        spots: Array = (rows * box.width + (self.x[1 : self.size] - box.left)).astype(np.intp)
        return spots

    def _renumber(self, keep: Array) -> None:
        """Drop the other slots and put these in row order, which is quickest to draw."""
        self._slot_at[self._spots(self._box)] = 0
        self._box = box = self.field.box
        kept = keep.nonzero()[0]
        kept = kept.take((self.y.take(kept) - box.top).astype(np.int16).argsort(kind="stable"))
        self.size = len(kept) + 1
        for column in (self.x, self.y, self.code):
            column[1 : self.size] = column.take(kept)
        self._slot_at[self._spots(box)] = np.arange(1, self.size, dtype=np.int32)
        self._wiped = 0
        self.generation += 1

    def _take_in(self, change: Change) -> Array:
        spots, codes = change
        slots = self._slot_at.take(spots)
        new = (slots == 0).nonzero()[0]
        if len(new):
            fresh, order = spots.take(new), np.arange(len(new), dtype=np.int32)
            self._slot_at[fresh] = order  # of a pixel listed twice, one entry wins
            unique = fresh.compress(self._slot_at.take(fresh) == order)
            first, self.size = self.size, self.size + len(unique)
            if self.size > len(self.x):
                self.x, self.y, self.code = (
                    grown(a, self.size) for a in (self.x, self.y, self.code)
                )
            self._slot_at[unique] = order[: len(unique)] + first
            self.x[first : self.size], self.y[first : self.size] = self.field.places(unique)
            slots[new] = self._slot_at.take(fresh)
        changed = slots.astype(np.intp)
        self.code[changed] = codes
        self._wiped += len(codes) - int(np.count_nonzero(codes))
        return changed
