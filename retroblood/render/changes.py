"""What is new in a field, for pictures that pay by the tile and so want no false alarms."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, shift_in_place
from retroblood.box import Box
from retroblood.render.field import Change, Field
from retroblood.render.strips import STRIP, STRIP_BITS, as_items


class News(NamedTuple):
    """Pixels, each listed once, and their codes before and after. Clean is 0."""

    x: Array
    y: Array
    before: Array
    after: Array

    def where(self, chosen: Array) -> "News":
        return self if chosen.all() else News(*(column.compress(chosen) for column in self))


class Changes:
    """A pixel that the camera has left behind is reported as clean."""

    def __init__(self, field: Field) -> None:
        self._field, self._box = field, field.box
        self._epoch: object = None

    def follow(self, view: Box, setup: object) -> tuple[bool, list[News]]:
        """Catch up. True says to forget all that went before, as a different `setup` does."""
        field = self._field
        change = field.follow(view)
        news = []
        if afresh := (field.generation, setup) != self._epoch:
            if self._epoch is not None or field.generation > 1:
                change = field.stained(field.window)
            self._epoch, self._box = (field.generation, setup), field.box
            self._codes = np.zeros((field.box.height, field.box.width), np.int32)
        elif field.box != self._box:
            news = self._scroll(field.box)
        if change is not None:
            news.append(self._take_in(change))
        return afresh, [part for part in news if len(part.x)]

    def spots_of(self, x: Array, y: Array) -> Array:
        """Names for some pixels, for `codes_at`, which hold however the camera moves."""
        spots: Array = y.astype(np.intp) * self._box.width + x
        return spots

    def codes_at(self, spots: Array) -> Array:
        left, top, right, _ = self._box
        return self._codes.take(spots - (top * (right - left) + left), mode="clip")

    def stained(self, area: Box) -> News:
        """The stained pixels of an area, as if they had just appeared."""
        area = area.overlap(self._box)
        codes = self._codes[area.within(self._box)] if area.area else self._codes[:0]
        y, x = np.divmod(np.flatnonzero(codes != 0), codes.shape[1])
        return News(x + area.left, y + area.top, np.zeros(len(x), np.int32), codes[y, x])

    def _scroll(self, box: Box) -> list[News]:
        old = self._box
        gone = [self.stained(strip) for strip in old.without(box)]
        shift_in_place(self._codes, old.left - box.left, old.top - box.top)
        self._box = box
        for strip in box.without(old):
            self._codes[strip.within(box)] = 0
        return [News(x, y, codes, clean) for x, y, clean, codes in gone]

    def _take_in(self, change: Change) -> News:
        x, y = self._field.strips.corners(change.places)
        places = (y - self._box.top) * self._box.width + x - self._box.left >> STRIP_BITS
        held = self._codes.reshape(-1, STRIP)
        before = held.take(places, 0)
        as_items(held).put(places, as_items(change.codes))
        which = (before != change.codes).ravel().nonzero()[0]
        strip = which >> STRIP_BITS
        x = x.take(strip) + (which & STRIP - 1)
        return News(x, y.take(strip), before.take(which), change.codes.take(which))
