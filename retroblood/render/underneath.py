"""Finding the few marks that lay under one that has gone."""

import numpy as np

from retroblood.arrays import Array, counting, scramble
from retroblood.box import Box
from retroblood.render.raster import Raster
from retroblood.render.reach import extents_of
from retroblood.store.marks import FIELDS, TINT, X, screen_y

_MOST_PAIRS = 1 << 20  # of pixels and marks: with more, laying every mark again is quicker
# Sums of what decides a mark's pixels times these tell marks apart, but for one pair in 2**64.
_WEIGHTS = np.zeros(FIELDS, np.int64)
_WEIGHTS[: TINT + 1] = (scramble(np.arange(TINT + 1), 7) * 2**53).astype(np.int64) * 1021 | 1


def without_fleeting(records: Array, added: int) -> tuple[Array, int]:
    """Of marks that came, the first `added`, and marks that went, drop each that did both."""
    names = records @ _WEIGHTS
    came, went = np.sort(names[:added]), names[added:]
    if not np.count_nonzero(came.take(came.searchsorted(went), mode="clip") == went):
        return records, added
    order = went.argsort()
    went = went.take(order)
    twin: Array = came.searchsorted(went) + (counting(len(went)) - went.searchsorted(went))
    paired = (twin < came.searchsorted(went, "right")).nonzero()[0]
    kept = np.ones(len(records), bool)
    kept[names[:added].argsort().take(twin.take(paired))] = kept[order.take(paired) + added] = False
    return records.compress(kept, 0), added - len(paired)


def marks_under(raster: Raster, x: Array, y: Array, keys: Array) -> Array:
    """The records of all marks that may cover some art pixels with a key no higher."""
    store, grain = raster.store, raster.grain
    x, y = (raster.map_of_art(axis).astype(np.int32) for axis in (x, y))
    slots = store.marks_near(Box.holding(x, y).padded(grain, grain))
    table = store.marks.records
    older = table.take(slots * table.shape[1] + TINT) <= keys[keys.argmax()]
    records = table.take(slots.compress(older), 0)
    if len(records) * len(x) > _MOST_PAIRS:
        return records
    gap = abs(np.ascontiguousarray(records[:, X]) - x[:, None])
    np.maximum(gap, abs(np.ascontiguousarray(screen_y(store.level, records)) - y[:, None]), out=gap)
    under: Array = records.compress(gap.min(0) <= extents_of(raster, records), 0)
    return under
