"""A field's stains as a list of short strips, for drawing that visits them all every frame."""

import numpy as np

from retroblood.arrays import Array, counting, grown
from retroblood.box import NOWHERE, Box
from retroblood.render.field import STRIP, STRIP_BITS, Change, Field

_SPARE = 2048  # slots


class Strips:
    """Slot `i` is the STRIP surface pixels from (`x[i]`, `y[i]`) rightwards, with `codes[i]`.

    Slot 0 is no strip. A slot keeps its strip until `generation` goes up, and new ones are added
    at the end. Fetching a strip costs little more than fetching a pixel.
    """

    def __init__(self, field: Field) -> None:
        self._field = field
        self.x: Array = np.zeros(_SPARE, np.int32)
        self.y: Array = np.zeros(_SPARE, np.int32)
        self.codes: Array = np.zeros((_SPARE, STRIP), np.int32)
        self.size, self.generation = 1, 0
        self._slot_at = np.zeros(field.box.area // STRIP, np.int32)
        self._box, self._field_generation = NOWHERE, 0
        self._wiped = 0

    def follow(self, view: Box) -> Array | None:
        """Catch up with the store and the view. Returns the slots that changed, some twice."""
        field = self._field
        change = field.follow(view)
        restarted = field.generation != self._field_generation
        if restarted or field.box is not self._box or self._wiped > 2 * self.size + STRIP * _SPARE:
            self._field_generation = field.generation
            self._renumber(keep=not restarted)
        slots = None if change is None else self._take_in(change)
        if restarted:
            self._renumber(keep=True)
        return slots

    def _renumber(self, keep: bool) -> None:
        """Drop the strips that are clean again, and sort the rest, which is quickest to draw."""
        old, box = self._box, self._field.box
        places = np.flatnonzero(self._slot_at != 0) if keep else np.zeros(0, np.intp)
        slots = self._slot_at.take(places)
        stained = (self.codes.take(slots, 0) != 0).view(np.uint64).ravel() != 0
        x, y = self.x.take(slots), self.y.take(slots)
        kept = (stained if box is old else stained & box.holds(x, y)).nonzero()[0]
        self.size = len(kept) + 1
        self.x[1 : self.size], self.y[1 : self.size] = x.take(kept), y.take(kept)
        self.codes[1 : self.size] = self.codes.take(slots.take(kept), 0)
        moved = ((old.top - box.top) * box.width + old.left - box.left) // STRIP
        self._slot_at[:] = 0
        self._slot_at[places.take(kept) + moved] = counting(self.size)[1:]
        self._box, self._wiped = box, 0
        self.generation += 1

    def _take_in(self, change: Change) -> Array:
        spots, codes = change
        places = spots >> STRIP_BITS
        slots = self._slot_at.take(places)
        new = places.compress(slots == 0)
        if len(new):
            order = counting(len(new))
            self._slot_at[new] = order  # of a strip listed twice, one entry wins
            new = new.compress(self._slot_at.take(new) == order)
            first, self.size = self.size, self.size + len(new)
            if self.size > len(self.x):
                self.x, self.y, self.codes = (
                    grown(a, self.size) for a in (self.x, self.y, self.codes)
                )
            added = slice(first, self.size)
            self._slot_at[new] = order[: len(new)] + first
            self.x[added], self.y[added] = self._field.places(new << STRIP_BITS)
            self.codes[added] = 0
            slots = self._slot_at.take(places)
        changed = slots.astype(np.intp)
        self.codes.reshape(-1)[changed << STRIP_BITS | spots & STRIP - 1] = codes
        self._wiped += len(codes) - int(np.count_nonzero(codes))
        return changed
