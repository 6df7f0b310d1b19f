"""Finding the few marks that lay under one that has gone."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.raster import Raster
from retroblood.render.spatter import screen_y
from retroblood.store.marks import SHAPE, TINT, X

_MOST_CELLS = 128  # to a side


def marks_under(raster: Raster, x: Array, y: Array, keys: Array) -> Array:
    """The records of all marks that may cover some surface pixels with a key no higher."""
    store, grain = raster.store, raster.grain
    x, y = raster.map_of_surface(x, y)
    area = Box(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
    slots = store.marks_near(area.padded(grain, grain))
    table = store.marks.records
    older = table.reshape(-1).take(slots * table.shape[1] + TINT) <= keys.max()
    records = table.take(slots.compress(older), 0)
    # Each cell holds the highest key bared in it or beside it, which settles all small marks.
    cell = grain * max(
        4, int(raster.unit[0] * 0.4), max(area.width, area.height) // grain // _MOST_CELLS
    )
    columns, rows = area.width // cell + 5, area.height // cell + 5
    highest = np.zeros(rows * columns, np.int32)
    bared = ((y - area.top) // cell + 2) * columns + (x - area.left) // cell + 2
    np.maximum.at(highest, bared, keys)
    for step in (1, columns):
        spread = np.maximum(highest[: -2 * step], highest[2 * step :])
        np.maximum(highest[step:-step], spread, out=highest[step:-step])
    column = np.minimum(np.maximum((records[:, X] - area.left) // cell + 2, 0), columns - 1)
    row = (screen_y(store.level, records) - area.top) // cell + 2
    near = highest.take(row * columns + column, mode="clip") >= records[:, TINT]
    near |= (raster.stamps.reach(records[:, SHAPE]) + 2) * grain > cell
    under: Array = records.compress(near, 0)
    return under
