"""Which marks have to do with a box of the map, by the true size of their stamps."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.footing import steepest_foot
from retroblood.level.rays import tiles_round
from retroblood.render.raster import Raster
from retroblood.store.marks import SHAPE, X, screen_y


def extents_of(raster: Raster, records: Array) -> Array:
    """How many map pixels from its spot each mark may show."""
    extents: Array = (raster.stamps.reach(records[:, SHAPE]) + 1) * raster.grain
    return extents


def reaching(raster: Raster, records: Array, box: Box) -> Array:
    """Those of some marks that may show in a box of map pixels."""
    extents, y = extents_of(raster, records), screen_y(raster.store.level, records)
    return records.compress(box.reached_from(records[:, X], y, extents, extents), 0)


def cut_by(raster: Raster, removed: list[Array], terrain: Box) -> list[Box]:
    """A box round each mark that walls in some `terrain` might cut. The `removed` count too."""
    store, level = raster.store, raster.store.level
    steepest = steepest_foot(level.terrain)
    projection, tiles = level.projection, level.projection.tiles_under(terrain)
    across, down = (reach + 3 * raster.grain for reach in store.mark_reach)
    around = projection.pixels_under(tiles).padded(across, steepest * down)
    records = np.concatenate([store.marks.records.take(store.marks_near(around), 0), *removed])
    x, y, z = records[:, :SHAPE].T.astype(np.int64)
    extents = extents_of(raster, records) + raster.grain
    # A mark up a wall follows its foot, which may slope.
    near = terrain.reached_from(x, y, extents, extents * np.where(z > 0, steepest, 1) + 2)
    if projection.isometric:  # a ray can graze a diamond's edge, and the tiles say if one is cast
        u, v = tiles_round(level.terrain, x, y, extents)
        across_tiles = (u.max(0) >= tiles.left) & (u.min(0) < tiles.right)
        near |= across_tiles & (v.max(0) >= tiles.top) & (v.min(0) < tiles.bottom)
    marks = np.array([x, screen_y(level, records), extents]).compress(near & (z >= 0), 1)
    return [Box(x, y, x + 1, y + 1).padded(extent, extent) for x, y, extent in marks.T.tolist()]
