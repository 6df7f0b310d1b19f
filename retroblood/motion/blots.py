"""Drops that hit an upright or overhanging surface. Those that land together grow one blot."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from retroblood.arrays import Array, clamp, counting
from retroblood.level.footing import foot_rows
from retroblood.level.rays import cast
from retroblood.motion import drops as air
from retroblood.motion.wet import Mark, first_wet_tint, rows_round
from retroblood.store import shapes
from retroblood.store.clock import BIRTH_SHIFT, SHOWN_BIRTH, birth_of, kind_of, tint_of
from retroblood.store.marks import (
    BULK,
    FED,
    FIELDS,
    ON_PROP,
    SHAPE,
    TINT,
    UNITS,
    X,
    Y,
    Z,
    new_marks,
    screen_y,
)
from retroblood.store.shapes import BLOT, CRUST, LARGEST_BLOT
from retroblood.store.store import Store

HABIT = FED  # until a hit is laid, this field says how blood gathers on its surface
ON_WALL, ON_CEILING, ON_LEDGE, AT_FOOT = range(4)
_BULK_RADIUS = 0.02  # tiles: the radius of a blot of bulk 1
_MIST = shapes.size_for(0.0225)  # finer drops have no bulk: they stay specks, and never run
_SPLAY = 5  # a blot is this many sizes larger than its drop
_LARGEST_HIT, _LARGEST_ON_LEDGE, _LARGEST_FOOT = 22, 23, 24
_LEDGE_POOLING, _FOOT_POOLING = 0.5, 0.7
# At full pooling, a drop joins a blot within this many of its radii, and this many tiles more.
_REACH, _NEAR = 1.7, 0.3
_STRETCH_CUTS = np.sqrt(shapes.BLOT_STRETCHES[1:] * shapes.BLOT_STRETCHES[:-1])
_BULKS = np.maximum(np.rint((shapes.RADII / _BULK_RADIUS) ** 2), 1).astype(np.int32)
_RADII = np.sqrt(np.arange(_BULKS[LARGEST_BLOT] + 1).clip(1)) * _BULK_RADIUS
_SIZES: list[int] = np.rint(shapes.size_for(_RADII)).astype(int).tolist()  # by bulk
_TIE_BREAKS = np.array([pow(1009, field, 1_000_003) for field in range(FIELDS)], np.int64)
_OUT = np.pad(shapes.FACING_STEPS.T, ((0, 0), (0, 4)))  # from a solid, then from the back wall


def bulk_of(size: int) -> int:
    return int(_BULKS[size])


def size_of_bulk(bulk: int) -> int:
    return _SIZES[bulk] if bulk < len(_SIZES) else LARGEST_BLOT


def new_blots(
    store: Store, place: tuple[Array, Array, Array | int], shape: Array, kinds: Array | int
) -> Array:
    hits = new_marks(*place[:2], shape, tint_of(store.clock.now, kinds))
    hits[:, Z], hits[:, BULK] = place[2], _BULKS.take(shapes.size_of(shape))
    return hits


def hits_of(
    store: Store,
    drops: Array,
    place: tuple[Array, Array, Array | int],
    family: Array | int,
    pose: Array,
) -> Array:
    """The mark that each drop would make on a clean surface."""
    size = clamp(drops[air.SIZE] + _SPLAY, 0, _LARGEST_HIT).astype(np.int32)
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


@dataclass(frozen=True)
class _Habits:
    poolings: tuple[float, ...]  # each scales reach and area
    most: list[int]  # the bulk of the largest blot
    reaches: Array  # [radii, tiles more, or tiles at most; 2 * habit + whether the drop has bulk]


@lru_cache(maxsize=32)
def _habits(wall_pooling: float, ceiling_pooling: float, largest: int) -> _Habits:
    poolings = wall_pooling, ceiling_pooling, _LEDGE_POOLING, _FOOT_POOLING
    most = _BULKS[[largest, largest, _LARGEST_ON_LEDGE, _LARGEST_FOOT]] * poolings
    radii, more = np.outer(poolings, [1, _REACH]).ravel(), np.outer(poolings, [0, _NEAR]).ravel()
    reaches = np.array([radii, more, radii * shapes.RADII[LARGEST_BLOT] + more])
    return _Habits(poolings, most.astype(int).tolist(), reaches)


@dataclass(slots=True)
class Grown:
    """A blot that a batch made or fed."""

    blot: Mark
    habit: int
    before: int  # the bulk that it had
    arrived: int = 0  # the units that it gained from drops heavier than mist


class Growth:
    """What a batch of hits makes of the blots round it. The store changes only on `lay`.

    Arrays find which hits join which blots. Plain Python does the rest, since that is mostly
    for a handful. `row` is a prop's, if the hits are on one.
    """

    def __init__(
        self, store: Store, hits: Array, row: int = 0, largest: int = LARGEST_BLOT
    ) -> None:
        self._store, self._row = store, row
        self._habits = _habits(store.config.wall_pooling, store.config.ceiling_pooling, largest)
        rows = np.array([row]) if row else rows_round(store, hits[:, X], hits[:, Y])
        slots = store.marks.slots(rows)
        self.around = around = store.marks.records.take(slots, 0)
        wet = np.logical_and(around[:, BULK], around[:, TINT] >= first_wet_tint(store)).nonzero()[0]
        blots = around.take(wet, 0)
        fed: dict[int, Grown] = {}
        heavy, mist = [], []
        targets = self._targets(blots, hits)
        for index, (target, hit) in enumerate(zip(targets, hits.tolist(), strict=True)):
            if target >= 0:
                if not (grown := fed.get(target)):
                    blot = blots[target].tolist()
                    grown = fed[target] = Grown(blot, hit[HABIT], blot[BULK])
                grown.blot[UNITS] += hit[UNITS]
                if hit[BULK]:
                    grown.blot[BULK] += hit[BULK]
                    grown.arrived += hit[UNITS]
            elif hit[BULK]:
                heavy.append(hit)
            else:
                mist.append(index)
        self._slots, self._mist = slots.take(wet.take(list(fed))), hits.take(mist, 0)
        for grown in fed.values():
            blot = grown.blot
            if blot[BULK] > grown.before:
                self._fill_out(blot, grown.before, grown.habit)
                age = store.clock.now - birth_of(blot[TINT])
                freshened = age * (blot[BULK] - grown.before) // blot[BULK] & SHOWN_BIRTH
                blot[TINT] += freshened << BIRTH_SHIFT
        self.grown = [*fed.values(), *(Grown(hit, hit[HABIT], 0) for hit in self._clumped(heavy))]

    def lay(self, more: list[Mark] | None = None) -> None:
        """Write the blots to the store, and some `more` new marks with them."""
        store, fed = self._store, len(self._slots)
        listed = [grown.blot for grown in self.grown] + (more or [])
        records = np.array(listed, np.int32).reshape(-1, FIELDS)
        store.marks.rewrite(self._slots, records[:fed], fed=True)
        new = np.concatenate((self._mist, records[fed:]))
        if self._row:
            store.marks.add(np.full(len(new), self._row), new)
        elif len(new):
            store.add_marks(new)

    def _fill_out(self, blot: Mark, before: int, habit: int) -> None:
        """Areas add, up to the largest blot that the surface holds."""
        blot[BULK] = max(before, min(blot[BULK], self._habits.most[habit]))
        shape = blot[SHAPE]
        was, size = shapes.size_of(shape), size_of_bulk(blot[BULK])
        if size > was:
            blot[SHAPE] = shapes.resized(shape, size)
            # A smear fills out as it grows, no faster than covers what it was.
            if shapes.family_of(shape) == BLOT:
                blot[SHAPE] -= min(size // 2 - was // 2, shape & 3)

    def _targets(self, blots: Array, hits: Array) -> list[int]:
        """The blot that each hit joins, or -1."""
        store, count = self._store, len(blots)
        if not count:
            return [-1] * len(hits)
        both = np.concatenate((blots, hits))
        across, x = store.level.projection.unit[0], both[:, X].astype(np.float64)
        # Surfaces lie far apart along one axis, so a search finds only a hit's own.
        keys = _surface_of(both[:, SHAPE], both[:, TINT]) * 2.0**26 + x
        spots = x / across + screen_y(store.level, both) * (1j / store.rise)
        order = keys[:count].argsort()
        radii, more, most = self._habits.reaches.take(2 * hits[:, HABIT] + (hits[:, BULK] > 0), 1)
        ranked, most = keys.take(order), most * across
        ends = ranked.searchsorted(keys[count:] + most)
        counts = ends - ranked.searchsorted(keys[count:] - most)
        hit = counting(len(hits)).repeat(counts)
        blot = order.take((ends - counts.cumsum()).take(hit) + counting(len(hit)))
        radius = shapes.RADII.take(shapes.size_of(blots[:, SHAPE])).take(blot)
        gap = abs(spots[count:].take(hit) - spots.take(blot))
        near = (gap < radius * radii.take(hit) + more.take(hit)).nonzero()[0]
        if not len(near):
            return [-1] * len(hits)
        hit, blot, depth = hit.take(near), blot.take(near), (radius - gap).take(near)
        reached = blots.take(blot, 0)
        # Ties go by the blots' own numbers, because their slots differ after a load.
        worst_first = np.lexsort((reached @ _TIE_BREAKS, depth))
        connected = _connected(store, reached, hits.take(hit, 0))
        worst_first = worst_first.compress(connected.take(worst_first))
        targets = np.full(len(hits), -1)
        targets.put(hit.take(worst_first), blot.take(worst_first))
        chosen: list[int] = targets.tolist()
        return chosen

    def _clumped(self, hits: list[Mark]) -> list[Mark]:
        """Merge the hits that fall in the same small cell into the largest of them."""
        store, poolings = self._store, self._habits.poolings
        across, upright = store.level.projection.unit[0], store.level.view != "side"
        leaders: dict[tuple[int, int, int], Mark] = {}
        kept, pairs = [], []
        for hit in sorted(hits, key=lambda hit: -hit[BULK]):
            leader = hit
            if cell := 1.5 * _NEAR * poolings[hit[HABIT]]:
                x, y = hit[X] / across, (hit[Y] - hit[Z] * upright) / store.rise
                surface = _surface_of(hit[SHAPE], hit[TINT])
                key = math.floor(x / cell), math.floor(y / cell), surface
                leader = leaders.setdefault(key, hit)
            if leader is hit:
                kept.append(hit)
            else:
                pairs.append((leader, hit))
        if pairs:
            both = np.array(pairs)
            connected = _connected(store, both[:, 0], both[:, 1]).tolist()
            for (leader, hit), joins in zip(pairs, connected, strict=True):
                if joins:
                    leader[UNITS] += hit[UNITS]
                    leader[BULK] += hit[BULK]
                    self._fill_out(leader, leader[BULK] - hit[BULK], leader[HABIT])
                else:
                    kept.append(hit)
        return kept


def _surface_of(shape: Any, tint: Any) -> Any:
    """Equal for blots of one kind on surfaces that face the same way."""
    family = shapes.family_of(shape)
    return kind_of(tint) << 5 | family << 2 | (family == CRUST) * (shape & 3)


def _connected(store: Store, blots: Array, hits: Array) -> Array:
    """Whether blood could creep from each hit to its blot along the surface."""
    level = store.level
    if hits.item(0, Z) == ON_PROP:
        return np.ones(len(hits), bool)
    if level.view != "side":
        every, reach = counting(len(blots)), store.foot_reach
        rows, starts = foot_rows(level.terrain, blots[:, X], blots[:, Y], every, reach)
        joined: Array = rows.take(starts + hits[:, X]) == hits[:, Y]
        return joined
    out = _OUT.take(hits[:, SHAPE] & 3 | hits[:, Z] << 2, 1)
    start, end = blots.T[:Z] + out, hits.T[:Z] + out
    gap = (end - start) * out
    flush: Array = gap[X] | gap[Y] == 0
    start, end = start + 0.5, end + 0.5
    flush[cast(level.terrain, start[X], start[Y], end[X], end[Y]).ray] = False
    return flush
