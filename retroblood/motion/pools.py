"""Pools: sources that pour onto ever more distant spots, so the blood spreads round and slowly."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.level import Level
from retroblood.level.rays import cast, clear, pixel
from retroblood.level.terrain import ABSORB, DETAILED, OUTSIDE, WALL
from retroblood.store.puddles import FULL, JOIN_REACH, VISIBLE, Puddle
from retroblood.store.removal import CHORE_TICKS
from retroblood.store.store import Store

SPOT = 8  # units that one spot takes
_SPOTS_PER_TILE = FULL / SPOT
_CHUNK = 128  # spots worked out at a time
_MAX_CHUNKS = 20  # about five tiles from the source
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_STOPPERS = WALL | ABSORB
Spot = tuple[int, int, int, int]  # map pixel and tile


class Spill(Protocol):
    def __call__(self, x: int, y: int, side: int, kind: int, units: int) -> None:
        """Blood leaves the ledge whose last open pixel is (x, y), to the left (-1) or right."""


@dataclass(slots=True)
class Pool:
    x: int
    y: int
    kind: int
    seed: int
    volume: int
    start: int
    ticks: int
    age: int = 0
    poured: int = 0
    cursor: int = 0
    spots: "_Spots | None" = field(default=None, repr=False)

    def due(self, tick: int) -> int:
        """Units that should have been poured by now: quickly at first, then ever slower."""
        done = min(1.0, (tick - self.start) / self.ticks) if self.ticks else 1.0
        first = min(self.volume, VISIBLE + SPOT)
        return first + int((self.volume - first) * (1 - (1 - done) ** 1.6))


class _Spots:
    """The spots that a source reaches, nearest first. A pure function of it and the level."""

    def __init__(self, level: Level, pool: Pool) -> None:
        self._level, self._x, self._y, self._seed = level, pool.x + 0.5, pool.y + 0.5, pool.seed
        self.revision = level.terrain.revision
        self.found: list[Spot] = []
        self.ledge_ends: list[tuple[int, int]] = []
        self._reached = np.zeros((2, 0))
        self._shadowed = np.zeros((2, 0))
        self._chunks = 0

    def get(self, index: int) -> Spot | None:
        while index >= len(self.found) and self._chunks < _MAX_CHUNKS:
            x, y = self._along_ledge() if self._level.view == "side" else self._outwards()
            self._chunks = self._chunks + 1 if len(x) else _MAX_CHUNKS
            u, v = self._level.projection.tile_of(x, y)
            self.found += zip(x.tolist(), y.tolist(), u.tolist(), v.tolist(), strict=True)
        return self.found[index] if index < len(self.found) else None

    def _outwards(self) -> Array:
        """A sunflower spiral fills a disc evenly at every size. Lobes keep it from being one."""
        number = np.arange(_CHUNK) + self._chunks * _CHUNK
        phases = scramble(np.arange(4), self._seed) * math.tau
        angle = number * _GOLDEN_ANGLE + phases[0]
        radius = np.sqrt(number / (math.pi * _SPOTS_PER_TILE))
        lobes = 0.2 * np.cos(2 * angle + phases[1]) + 0.14 * np.cos(3 * angle + phases[2])
        radius *= 1 + (lobes + 0.1 * np.cos(angle + phases[3])) / np.maximum(radius, 1) ** 0.5
        across, down = self._level.projection.unit
        x, y = self._x + np.cos(angle) * radius * across, self._y + np.sin(angle) * radius * down
        terrain = self._level.terrain
        spots = np.array([x, y])[:, terrain.at(pixel(x), pixel(y)) & (_STOPPERS | OUTSIDE) == 0]
        if terrain.used & _STOPPERS:
            spots = self._reachable(spots)
        return pixel(spots)

    def _reachable(self, spots: Array) -> Array:
        """Spots in sight of the source, then those that blood can creep to round a corner."""
        terrain, known = self._level.terrain, self._reached.shape[1]
        source = np.full_like(spots[0], self._x), np.full_like(spots[0], self._y)
        seen = clear(terrain, *source, spots[0], spots[1], _STOPPERS)
        reached = np.hstack([self._reached, spots[:, seen]])
        shadowed = np.hstack([self._shadowed, spots[:, ~seen]])
        unit = np.array(self._level.projection.unit)[:, None, None]
        for _ in range(3):
            if not (shadowed.size and reached.size):
                break
            gaps = (((shadowed[:, :, None] - reached[:, None, -4 * _CHUNK :]) / unit) ** 2).sum(0)
            crept = gaps.min(1) < 0.4**2
            nearest = reached[:, -4 * _CHUNK :][:, gaps.argmin(1)[crept]]
            crept[crept] = clear(terrain, *nearest, *shadowed[:, crept], flags=_STOPPERS)  # type: ignore[misc]
            if not crept.any():
                break
            reached, shadowed = np.hstack([reached, shadowed[:, crept]]), shadowed[:, ~crept]
        self._reached, self._shadowed = reached, shadowed[:, -4 * _CHUNK :]
        return reached[:, known:]

    def _along_ledge(self) -> Array:
        """Left and right in turn, as far as a wall, water or the ledge's end."""
        if self._chunks:
            return np.zeros((2, 0), np.int64)
        terrain, across = self._level.terrain, self._level.projection.unit[0]
        x, y, limit = int(self._x // 1), int(self._y // 1), int(5 * across)
        spans = []
        for side in (-1, 1):
            columns = x + side * np.arange(limit + 1)
            above, below = terrain.at(columns, np.array([[y], [y + 1]]))
            blocked, hollow = above & (_STOPPERS | OUTSIDE) > 0, below & WALL == 0
            span = int((blocked | hollow).argmax()) if (blocked | hollow).any() else limit
            if span and hollow[span] and not blocked[span]:
                self.ledge_ends.append((side, span))
            spans.append(span)
        number = np.arange(int(10 * _SPOTS_PER_TILE))
        offsets = (number // 2 * across / _SPOTS_PER_TILE).astype(np.int64)
        offsets = (offsets * (number % 2 * 2 - 1))[offsets < np.array(spans)[number % 2]]
        return np.array([x + offsets, np.full_like(offsets, y)])


class Pools:
    spill: Spill  # set afterwards, because runs also feed pools

    def __init__(self, store: Store, dice: np.random.Generator) -> None:
        self._store, self._dice = store, dice
        self.active: list[Pool] = []

    @property
    def volume(self) -> int:
        return sum(pool.volume - pool.poured for pool in self.active)

    def start(self, x: int, y: int, kind: int, volume: int, ticks: int, age: int = 0) -> None:
        """Begin a pool at an open pixel. Its blood counts as spilled as it is poured."""
        store = self._store
        old = store.puddles.at(x, y, *store.level.projection.tile_of(x, y), JOIN_REACH)
        seed = int(self._dice.integers(1 << 30))
        pool = Pool(x, y, old.kind if old else kind, seed, volume, store.clock.tick, ticks, age)
        if self._pour(pool):
            self.active.append(pool)

    def pass_on(self, puddle: Puddle, units: int) -> None:
        """Spread what a full tile cannot take."""
        store = self._store
        store.ledger.spilled -= units  # counted again as it is poured
        seed = puddle.u * 4099 + puddle.v
        self._pour(Pool(puddle.x, puddle.y, puddle.kind, seed, units, store.clock.tick, 0), False)

    def spread(self, *, everywhere: bool = False) -> None:
        tick = self._store.clock.tick
        self.active = [
            pool
            for pool in self.active
            if ((pool.seed - tick) % CHORE_TICKS and not everywhere) or self._pour(pool)
        ]

    def _pour(self, pool: Pool, fresh: bool = True) -> bool:
        """Pour what is due. Returns whether the pool has more to come."""
        store = self._store
        if pool.spots is None or pool.spots.revision != store.level.terrain.revision:
            pool.spots = _Spots(store.level, pool)
        due = pool.due(store.clock.tick)
        if due - pool.poured < SPOT and due < pool.volume:
            return True
        left = due - pool.poured
        if due < pool.volume:
            left -= left % SPOT
        pool.poured += left
        store.ledger.spilled += left
        touched: dict[Puddle, None] = {}
        while left and (spot := pool.spots.get(pool.cursor)):
            pool.cursor += 1
            left -= self._spill_over(pool, spot, left)
            puddle = store.puddles.open(*spot, pool.kind) if left else None
            if puddle and puddle.kind == pool.kind and (fresh or puddle.amount < FULL):
                left -= self._soak(pool, puddle, spot, min(left, SPOT), fresh)
                touched[puddle] = None
        left -= self._spill_over(pool, None, left)
        store.ledger.absorbed += left  # hemmed in on every side, it soaks away
        if fresh:
            for puddle in touched:
                store.puddles.show(puddle)
        return pool.poured < pool.volume

    def _soak(self, pool: Pool, puddle: Puddle, spot: Spot, units: int, fresh: bool) -> int:
        held = puddle.amount
        taken = self._store.puddles.feed(puddle, units, 2 * SPOT if fresh else units, pool.age)
        if taken and held >= VISIBLE:
            # The splash follows the middle of the tile's blood, so splashes add up to the disc.
            share, dither = taken / (held + taken), pool.cursor * 0.618 % 1
            x = math.floor(puddle.x + (spot[0] - puddle.x) * share + dither)
            y = math.floor(puddle.y + (spot[1] - puddle.y) * share + dither)
            if self._store.level.view == "side":
                y = puddle.y
            if self._is_plain_floor(puddle, x, y):
                puddle.x, puddle.y = x, y
        return taken

    def _is_plain_floor(self, puddle: Puddle, x: int, y: int) -> bool:
        level = self._store.level
        if level.projection.tile_of(x, y) != (puddle.u, puddle.v):
            return False
        if not level.terrain.has_detail or level.terrain.cells[puddle.v, puddle.u] < DETAILED:
            return True
        ends = np.array([[puddle.x], [puddle.y], [x], [y]]) + 0.5
        return not len(cast(level.terrain, *ends, flags=_STOPPERS | OUTSIDE).ray)  # type: ignore[misc]

    def _spill_over(self, pool: Pool, spot: Spot | None, left: int) -> int:
        """Once a pool has passed the end of its ledge, part of all that follows goes over it."""
        assert pool.spots is not None
        ends = pool.spots.ledge_ends
        if not (ends and left):
            return 0
        passed = [end for end in ends if spot is None or abs(spot[0] - pool.x) >= end[1]]
        if not passed or (spot and pool.cursor % 2):
            return 0
        side, span = passed[(pool.poured // SPOT + pool.cursor // 2) % len(passed)]
        units = min(left, 2 * SPOT) if spot else left
        self.spill(pool.x + side * (span - 1), pool.y, side, pool.kind, units)
        return units
