"""What is new in a field, for pictures that pay by the tile and so want no false alarms."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, batches
from retroblood.box import Box
from retroblood.render.field import Change, Field
from retroblood.render.strips import STRIP, STRIP_BITS, as_items

_BATCH = 6144  # strips


class News(NamedTuple):
    """Pixels, each listed once, and their codes now. Clean is 0."""

    x: Array
    y: Array
    codes: Array

    def where(self, chosen: Array) -> News:
        return self if chosen.all() else News(*(column.compress(chosen) for column in self))


class Changes:
    """A pixel that the camera has left behind is reported as clean."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._generation = 0

    def follow(self, view: Box, forget: bool = False) -> tuple[bool, list[News]]:
        """Catch up. True says that all before is void, as it is if asked to `forget`."""
        field, news = self._field, []
        if self._generation and (box := field.box_for(view)) is not field.box:
            gone = map(self.stained, field.box.without(box))
            news = [part._replace(codes=np.zeros_like(part.codes)) for part in gone]
        change = field.follow(view)
        if afresh := forget or field.generation != self._generation:
            if field.generation == self._generation:
                change = field.stained(field.window)
            self._generation, news = field.generation, []
            field.strips.add_plane("codes", np.int32)
        if change is not None:
            parts = batches(len(change.slots), _BATCH)
            news += [self._take_in(Change(*(column[part] for column in change))) for part in parts]
        return afresh, [part for part in news if len(part.x)]

    def stained(self, area: Box) -> News:
        """The stained pixels of an area, as last reported."""
        news = self._stained_in(self._field.strips.slots_in(area))
        return news.where(area.holds(news.x, news.y))

    def all_stained(self) -> list[News]:
        slots = self._field.strips.slots_in(self._field.window)
        return [self._stained_in(slots[part]) for part in batches(len(slots), _BATCH)]

    def _stained_in(self, slots: Array) -> News:
        planes = self._field.strips.planes
        codes = planes["codes"].take(slots, 0)
        return self._pixels(planes["place"].take(slots), codes, codes.astype(bool))

    def _take_in(self, change: Change) -> News:
        (slots, places, codes), held = change, self._field.strips.planes["codes"]
        changed = held.take(slots, 0) != codes
        as_items(held).put(slots, as_items(codes))
        return self._pixels(places, codes, changed)

    def _pixels(self, places: Array, codes: Array, chosen: Array) -> News:
        x, y = self._field.strips.corners(places)
        lanes = chosen.ravel().nonzero()[0]
        strips = lanes >> STRIP_BITS
        return News(x.take(strips) + (lanes & STRIP - 1), y.take(strips), codes.take(lanes))
