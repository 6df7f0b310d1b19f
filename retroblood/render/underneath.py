"""Finding the few marks that lay under one that has gone."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.raster import Raster
from retroblood.store.marks import SHAPE, TINT, X, screen_y

_MOST_PAIRS = 1 << 20  # of pixels and marks: with more, laying every mark again is quicker


def marks_under(raster: Raster, x: Array, y: Array, keys: Array) -> Array:
    """The records of all marks that may cover some surface pixels with a key no higher."""
    store, grain = raster.store, raster.grain
    x, y = (axis.astype(np.int32) for axis in raster.map_of_surface(x, y))
    xs, ys = x.tolist(), y.tolist()
    slots = store.marks_near(Box(min(xs), min(ys), max(xs) + 1, max(ys) + 1).padded(grain, grain))
    table = store.marks.records
    older = table.take(slots * table.shape[1] + TINT) <= keys[keys.argmax()]
    records = table.take(slots.compress(older), 0)
    if len(records) * len(x) > _MOST_PAIRS:
        return records
    gap = abs(np.ascontiguousarray(records[:, X]) - x[:, None])
    np.maximum(gap, abs(np.ascontiguousarray(screen_y(store.level, records)) - y[:, None]), out=gap)
    reach = raster.stamps.reach(records[:, SHAPE])
    under: Array = records.compress(gap.min(0) <= (reach + 1) * grain, 0)
    return under
