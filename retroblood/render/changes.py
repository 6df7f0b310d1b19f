"""What is new in a field, for pictures that pay by the tile and so want no false alarms."""

from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.field import Change, Field
from retroblood.render.strips import STRIP, STRIP_BITS, as_items


class News(NamedTuple):
    """Pixels, each listed once, and their codes before and after. Clean is 0."""

    x: Array
    y: Array
    spots: Array  # names for `Changes.codes_at`, which hold however the camera moves
    before: Array
    after: Array

    def where(self, chosen: Array) -> "News":
        return self if chosen.all() else News(*(column.compress(chosen) for column in self))


class Changes:
    """A pixel that the camera has left behind is reported as clean.

    Codes lie in a ring as large as the field's box, so nothing is copied when that moves.
    """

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
            self._codes = np.zeros(field.box.area, np.int32)
        elif field.box != self._box:
            news = self._scroll(field.box)
        if change is not None:
            news.append(self._take_in(change))
        return afresh, [part for part in news if len(part.x)]

    def codes_at(self, spots: Array) -> Array:
        codes: Array = self._codes[spots]
        return codes

    def stained(self, area: Box) -> News:
        """The stained pixels of an area, as if they had just appeared."""
        left, top, right, bottom = area = area.overlap(self._box)
        grid, parts = self._codes.reshape(-1, self._box.width), [np.zeros((2, 0), np.intp)]
        while area.area and left < right:  # twice if the area runs over the end of the ring's rows
            row, column = divmod(self._spots_of(left, top), self._box.width)
            rows = np.arange(row, row + bottom - top) % len(grid)
            codes = grid[rows, column : column + right - left]
            y, x = np.divmod(np.flatnonzero(codes != 0), codes.shape[1])
            parts.append(np.array([x + left, y + top]))
            left += codes.shape[1]
        x, y = np.concatenate(parts, 1)
        spots = self._spots_of(x, y)
        return News(x, y, spots, np.zeros(len(x), np.int32), self.codes_at(spots))

    def _spots_of(self, x: Any, y: Any) -> Any:
        return (y * self._box.width + x) % len(self._codes)

    def _scroll(self, box: Box) -> list[News]:
        gone = [self.stained(strip) for strip in self._box.without(box)]
        self._box = box
        for news in gone:
            self._codes[news.spots] = 0
        return [news._replace(before=news.after, after=news.before) for news in gone]

    def _take_in(self, change: Change) -> News:
        x, y = self._field.strips.corners(change.places)
        starts = self._spots_of(x, y.astype(np.intp))
        held, places = self._codes.reshape(-1, STRIP), starts >> STRIP_BITS
        before = held.take(places, 0)
        as_items(held).put(places, as_items(change.codes))
        which = (before != change.codes).ravel().nonzero()[0]
        strip, lane = which >> STRIP_BITS, which & STRIP - 1
        pixels = x[strip] + lane, y[strip], starts[strip] + lane
        return News(*pixels, before.take(which), change.codes.take(which))
