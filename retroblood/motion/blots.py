"""Drops that hit an upright or overhanging surface. Those that land together grow one blot."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, ragged
from retroblood.box import Box
from retroblood.level.footing import foot_rows
from retroblood.level.rays import unblocked
from retroblood.motion import drops as air
from retroblood.store import shapes
from retroblood.store.clock import BIRTH_SHIFT, SHOWN_BIRTH, WET, birth_of, kind_of, tint_of
from retroblood.store.marks import BULK, ON_PROP, SHAPE, TINT, UNITS, X, Y, Z, new_marks, screen_y
from retroblood.store.shapes import BLOT, CRUST
from retroblood.store.store import Store

_BULK_RADIUS = 0.02  # tiles: the radius of a blot of bulk 1
_MIST = shapes.size_for(0.0225)  # finer drops have no bulk: they stay specks, and never run
_SPLAY = 5  # a blot is this many sizes larger than its drop
_LARGEST_HIT = 22
# At full pooling, a drop joins a blot within this many of its radii, and this many tiles more.
_REACH, _NEAR = 1.7, 0.3
_STRETCH_CUTS = np.sqrt(shapes.BLOT_STRETCHES[1:] * shapes.BLOT_STRETCHES[:-1])


class Growth(NamedTuple):
    """The blots that a batch of drops made or fed."""

    blots: Array
    before: Array  # the bulk that each had
    arrived: Array  # the units that each gained from drops heavier than mist


def bulk_of(size: Array | int) -> Array:
    return np.maximum(np.rint((shapes.RADII[size] / _BULK_RADIUS) ** 2), 1).astype(np.int32)


def size_of_bulk(bulk: Array) -> Array:
    size = np.rint(shapes.size_for(np.sqrt(np.maximum(bulk, 1)) * _BULK_RADIUS))
    clipped: Array = size.clip(0, shapes.LARGEST_BLOT).astype(np.int32)
    return clipped


def new_blots(
    store: Store, place: tuple[Array, Array, Array | int], shape: Array, kinds: Array | int
) -> Array:
    hits = new_marks(*place[:2], shape, tint_of(store.clock.now, kinds))
    hits[:, Z], hits[:, BULK] = place[2], bulk_of(shapes.size_of(shape))
    return hits


def hits_of(
    store: Store, drops: Array, place: tuple[Array, Array, Array | int], family: int, pose: Array
) -> Array:
    """The mark that each drop would make on a clean surface."""
    size = (drops[air.SIZE] + _SPLAY).clip(0, _LARGEST_HIT).astype(np.int32)
    kinds = drops[air.KIND].astype(np.int32)
    hits = new_blots(store, place, shapes.shape_of(family, size, pose), kinds)
    hits[:, UNITS] = drops[air.UNITS]
    hits[:, BULK] *= drops[air.SIZE] > _MIST
    return hits


def slanted(store: Store, along: Array, down: Array, into: Array | float) -> Array:
    """A blot's pose, from its drop's velocity. Width over length is the sine of the angle."""
    cosecant = np.sqrt((along * along + down * down) / (into * into + 1e-9) + 1)
    stretch = _STRETCH_CUTS.searchsorted((cosecant - 1) * store.config.slant + 1)
    # A round blot has no heading, so those bits vary its outline.
    any_way = (along * 997 + down * 331).astype(np.int64) & 15
    heading = np.where(stretch, shapes.heading_of(along, down, 16), any_way)
    pose: Array = stretch | heading >> 1 << 4 | (heading & 1) << 7
    return pose


def paint_blots(
    store: Store, rows: Array, hits: Array, pooling: float, largest: int = shapes.LARGEST_BLOT
) -> Growth:
    """Lay `hits`, of one family, on their surfaces. `pooling` scales reach and area."""
    marks = store.marks
    most = int(bulk_of(largest) * pooling)
    targets = _targets(store, rows, hits, pooling)
    joins = targets >= 0
    # Blots are fed in the order in which they were hit, which does not depend on their slots.
    _, firsts, blot = np.unique(targets[joins], return_index=True, return_inverse=True)
    slots, blot = targets[joins][np.sort(firsts)], firsts.argsort().argsort()[blot]
    fed, heavy = marks.records[slots], hits[:, UNITS] * (hits[:, BULK] > 0)
    before = fed[:, BULK].copy()
    if len(slots):
        _merge(fed, hits[joins], blot, most)
        age = store.clock.now - birth_of(fed[:, TINT])
        freshened = age * (fed[:, BULK] - before) // fed[:, BULK] & SHOWN_BIRTH
        fed[:, TINT] += freshened << BIRTH_SHIFT
        marks.rewrite(slots, fed, fed=True)
    arrived = np.bincount(blot, heavy[joins], len(slots)).astype(np.int32)
    rows, fresh = _clump(store, rows[~joins], hits[~joins], pooling, most)
    marks.add(rows, fresh)
    nothing = np.zeros(len(fresh), np.int32)
    return Growth(
        np.concatenate([fed, fresh]), np.append(before, nothing), np.append(arrived, nothing)
    )


def _merge(blots: Array, hits: Array, blot: Array, most: int) -> None:
    """Areas add, up to the largest blot that the surface holds."""
    gained = np.bincount(blot, hits[:, BULK], len(blots)).astype(np.int32)
    blots[:, BULK] = np.maximum(blots[:, BULK], np.minimum(blots[:, BULK] + gained, most))
    blots[:, UNITS] += np.bincount(blot, hits[:, UNITS], len(blots)).astype(np.int32)
    shape = blots[:, SHAPE]
    was = shapes.size_of(shape)
    size = np.where(gained > 0, np.maximum(size_of_bulk(blots[:, BULK]), was), was)
    # A smear fills out as it grows, no faster than covers what it was.
    rounded = np.minimum(size // 2 - was // 2, shape & 3) * (shapes.family_of(shape) == BLOT)
    blots[:, SHAPE] = shapes.resized(shape, size) - rounded


def _surface_of(records: Array) -> Array:
    """Equal for blots of one kind on surfaces that face the same way."""
    shape = records[:, SHAPE]
    family = shapes.family_of(shape)
    facing = (family == CRUST) * (shape & 3)
    surface: Array = kind_of(records[:, TINT]) << 5 | family << 2 | facing
    return surface


def _spots(store: Store, records: Array) -> Array:
    """Where marks show, in tiles, as x + iy."""
    y = screen_y(store.level, records)
    spots: Array = records[:, X] / store.level.projection.unit[0] + y * (1j / store.rise)
    return spots


def _connected(store: Store, blots: Array, hits: Array) -> Array:
    """Whether blood could creep from each hit to its blot along the surface."""
    level = store.level
    if not len(hits) or hits[0, Z] == ON_PROP:
        return np.ones(len(hits), bool)
    if level.view != "side":
        which, reach = np.arange(len(blots)), store.mark_reach[0]
        rows, starts = foot_rows(level.terrain, blots[:, X], blots[:, Y], which, reach)
        joined: Array = rows.take(starts + hits[:, X]) == hits[:, Y]
        return joined
    out = shapes.FACING_STEPS[hits[:, SHAPE] & 3] * (shapes.family_of(hits[0, SHAPE]) == CRUST)
    start, end = blots[:, :Z] + out + 0.5, hits[:, :Z] + out + 0.5
    flush: Array = ((end - start) * out == 0).all(1)
    return flush & unblocked(level.terrain, start[:, X], start[:, Y], end[:, X], end[:, Y])


def _clump(
    store: Store, rows: Array, hits: Array, pooling: float, most: int
) -> tuple[Array, Array]:
    """Merge the hits of one batch that fall in the same small cell into the largest of them."""
    heavy = (hits[:, BULK] > 0).nonzero()[0]
    if len(heavy) < 2 or not pooling:
        return rows, hits
    spots = _spots(store, hits[heavy]) / (1.5 * _NEAR * pooling)
    keys = np.array([np.floor(spots.real), np.floor(spots.imag), _surface_of(hits[heavy])])
    order = np.lexsort((-hits[heavy, BULK], *keys))
    leads = np.append(True, np.diff(keys[:, order]).any(0))
    if leads.all():
        return rows, hits
    order = heavy[order]
    led, leader = order[~leads], order[leads][leads.cumsum() - 1][~leads]
    joins = _connected(store, hits[leader], hits[led])
    _merge(hits, hits[led[joins]], leader[joins], most)
    return np.delete(rows, led[joins]), np.delete(hits, led[joins], 0)


def _wet_blots_near(store: Store, rows: Array, hits: Array) -> Array:
    """The slots of the blots that some hits might join, in their own blocks and the next."""
    if hits[0, Z] != ON_PROP:
        across, down = store.mark_reach
        cells = set(
            zip((hits[:, X] // across).tolist(), (hits[:, Y] // down).tolist(), strict=True)
        )
        around = Box(-across, -down, 2 * across, 2 * down)
        boxes = (around.moved(x * across, y * down) for x, y in cells)
        rows = np.concatenate([store.blocks.rows_under(box) for box in boxes])
    slots = store.marks.slots(np.unique(rows))
    slots = slots[store.marks.records[slots, BULK] > 0]
    wet: Array = slots[store.clock.now - birth_of(store.marks.records[slots, TINT]) < WET]
    return wet


def _targets(store: Store, rows: Array, hits: Array, pooling: float) -> Array:
    """The slot of the wet blot that each hit joins, or -1."""
    targets = np.full(len(hits), -1)
    slots = _wet_blots_near(store, rows, hits)
    if not (len(slots) and pooling):
        return targets
    blots = store.marks.records.take(slots, 0)
    order = np.lexsort(blots.T[::-1])  # from left to right, whatever their slots
    slots, blots = slots[order], blots[order]
    span = store.mark_reach[0]
    first, end = (blots[:, X].searchsorted(hits[:, X] + side) for side in (-span, span))
    hit = np.arange(len(hits)).repeat(end - first)
    blot = first[hit] + ragged(end - first)
    radius = shapes.RADII[shapes.size_of(blots[:, SHAPE])][blot]
    gap = abs(_spots(store, hits)[hit] - _spots(store, blots)[blot])
    reach = np.where(hits[hit, BULK] > 0, (radius * _REACH + _NEAR) * pooling, radius * pooling)
    near = ((gap < reach) & (_surface_of(hits)[hit] == _surface_of(blots)[blot])).nonzero()[0]
    near = near[_connected(store, blots[blot[near]], hits[hit[near]])]
    worst_first = near[(radius - gap)[near].argsort(kind="stable")]
    targets[hit[worst_first]] = slots[blot[worst_first]]
    return targets
