"""Drops that hit an upright or overhanging surface. Those that land together grow one blot."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.store import shapes
from retroblood.store.clock import BIRTH_SHIFT, WET, birth_of, kind_of
from retroblood.store.marks import BULK, ON_PROP, SHAPE, TINT, UNITS, X, Y, Z
from retroblood.store.store import Store

_BULK_RADIUS = 0.02  # tiles: the radius of a blot of bulk 1
_REACH = 1.35  # in radii of the blot
_NEAR = 0.16  # tiles: drops this close join however small they are
_BATCH = 256


class Growth(NamedTuple):
    """The blots that a batch of drops made or fed, and the bulk that each had before."""

    slots: Array
    before: Array


def bulk_of(size: Array | int) -> Array:
    return np.maximum(np.rint((shapes.RADII[size] / _BULK_RADIUS) ** 2), 1).astype(np.int32)


def size_of_bulk(bulk: Array) -> Array:
    size = np.rint(shapes.size_for(np.sqrt(np.maximum(bulk, 1)) * _BULK_RADIUS))
    clipped: Array = size.clip(0, shapes.LARGEST_BLOT).astype(np.int32)
    return clipped


def _surface_of(records: Array) -> Array:
    """Equal for blots of one kind on surfaces that face the same way."""
    shape = records[..., SHAPE]
    family = shapes.family_of(shape)
    facing = (family == shapes.CRUST) * (shape & 3)
    surface: Array = kind_of(records[..., TINT]) << 5 | family << 2 | facing
    return surface


def paint_blots(store: Store, rows: Array, hits: Array, pooling: float) -> Growth:
    """Lay `hits`, which are whole marks, on their surfaces. `pooling` scales reach and size."""
    marks = store.marks
    hits[:, BULK] = bulk_of(shapes.size_of(hits[:, SHAPE]))
    if pooling:
        rows, hits = _clump(store, rows, hits, pooling)
        targets = np.concatenate(
            [
                _targets(store, rows[i : i + _BATCH], hits[i : i + _BATCH], pooling)
                for i in range(0, len(rows), _BATCH)
            ]
        )
    else:
        targets = np.full(len(rows), -1)
    joins = targets >= 0
    # Blots are fed in the order in which they were hit, which does not depend on their slots.
    _, firsts, blot = np.unique(targets[joins], return_index=True, return_inverse=True)
    slots, blot = targets[joins][np.sort(firsts)], firsts.argsort().argsort()[blot]
    grown = marks.records[slots]
    before = grown[:, BULK].copy()
    _merge(grown, hits[joins], blot, pooling)
    age = store.clock.now - birth_of(grown[:, TINT])
    freshened = age * (grown[:, BULK] - before) // grown[:, BULK] & -64  # coarse: it costs a redraw
    grown[:, TINT] += freshened << BIRTH_SHIFT
    marks.rewrite(slots, grown, fed=True)
    fresh = hits[~joins]
    marks.add(rows[~joins], fresh.copy())
    blots = np.concatenate([grown, fresh])
    if blots[0, Z] == ON_PROP:
        return Growth(slots[:0], before[:0])
    # Adding may have evicted or moved blots, so they are looked up again.
    found = marks.find(blots, int(shapes.family_of(blots[0, SHAPE])))
    before = np.concatenate([before, np.zeros(len(fresh), np.int32)])
    kept = np.sort(np.unique(found, return_index=True)[1])
    kept = kept[found[kept] >= 0]
    return Growth(found[kept], before[kept])


def _merge(blots: Array, hits: Array, blot: Array, pooling: float) -> None:
    """Areas add, up to the largest blot that the surface holds."""
    largest = max(1, int(bulk_of(shapes.LARGEST_BLOT) * pooling**2))
    gained = np.bincount(blot, hits[:, BULK], len(blots)).astype(np.int32)
    blots[:, BULK] = np.maximum(blots[:, BULK], np.minimum(blots[:, BULK] + gained, largest))
    blots[:, UNITS] += np.bincount(blot, hits[:, UNITS], len(blots)).astype(np.int32)
    size = np.maximum(size_of_bulk(blots[:, BULK]), shapes.size_of(blots[:, SHAPE]))
    blots[:, SHAPE] = shapes.resized(blots[:, SHAPE], size)


def _clump(store: Store, rows: Array, hits: Array, pooling: float) -> tuple[Array, Array]:
    """Merge the hits of one batch that fall in the same small cell."""
    cell = max(1, int(2 * _NEAR * pooling * store.rise))
    places = hits[:, :3] // cell
    if shapes.family_of(hits[0, SHAPE]) == shapes.CRUST:  # never across to a parallel surface
        upright = np.isin(hits[:, SHAPE] & 3, (shapes.FACING_LEFT, shapes.FACING_RIGHT))
        places[upright, X], places[~upright, Y] = hits[upright, X], hits[~upright, Y]
    order = np.lexsort((*places.T, _surface_of(hits), rows))
    keys = np.column_stack([places, _surface_of(hits), rows])[order]
    leads = np.concatenate([[True], (keys[1:] != keys[:-1]).any(1)])
    if leads.all():
        return rows, hits
    clump = leads.cumsum() - 1
    blots = hits[order[leads]]
    _merge(blots, hits[order[~leads]], clump[~leads], pooling)
    as_hit = order[leads].argsort()
    return rows[order[leads]][as_hit], blots[as_hit]


def _targets(store: Store, rows: Array, hits: Array, pooling: float) -> Array:
    """The slot of the wet blot that each hit joins, or -1."""
    near, seniority = store.marks.neighbours(rows)
    hit, column = ((seniority > 0) & (near[..., BULK] > 0)).nonzero()
    blots, drops = near[hit, column], hits[hit]
    dx, dy, dz = (drops[:, :3] - blots[:, :3]).T
    radius = shapes.RADII[shapes.size_of(blots[:, SHAPE])]
    side = store.level.view == "side"
    gap = np.hypot(dx, dy if side else dy - dz) / store.rise
    joins = (_surface_of(blots) == _surface_of(drops)) & (gap < (radius * _REACH + _NEAR) * pooling)
    joins &= store.clock.now - birth_of(blots[:, TINT]) < WET
    if shapes.family_of(hits[0, SHAPE]) == shapes.CRUST:
        normal = shapes.FACING_STEPS[drops[:, SHAPE] & 3]
        joins &= abs(dx * normal[:, 0] + dy * normal[:, 1]) <= 1
    elif not side and hits[0, Z] != ON_PROP:
        joins &= abs(dy) <= abs(dx) + 2  # the same run of wall, and not one behind it
    hit, column = hit[joins], column[joins]
    worst_first = np.lexsort((seniority[hit, column], -(gap / radius)[joins]))
    targets = np.full(len(rows), -1)
    targets[hit[worst_first]] = (rows[hit] * store.marks.width + column)[worst_first]
    return targets
