"""Pools: sources that pour onto ever more distant spots, so the blood spreads round and slowly."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from retroblood.level.rays import in_sight
from retroblood.level.terrain import DETAILED, NO_FLOOR, WALL
from retroblood.motion.floor_spots import FloorSpots
from retroblood.motion.ledge_spots import LedgeSpots
from retroblood.motion.spots import RIM_LEAD, RING, SPOT, Spot, Spots
from retroblood.store.puddles import JOIN_REACH, VISIBLE, Puddle
from retroblood.store.removal import CHORE_TICKS
from retroblood.store.store import Store

_TRICKLE_SHARE = 0.1  # of the spots along a ledge
_ONE_SPLASH = 200  # units
_KEPT_SOURCES = 128
_MOST_FALLS = 16
_RINGS_AT_ONCE = 2


class Edges(Protocol):
    """Where blood goes when it leaves a ledge."""

    def spill(self, x: int, y: int, side: int, kind: int, units: int) -> None:
        """Over the end whose last open pixel is (x, y), to the left (-1) or right."""

    def trickle(self, x: int, y: int, kind: int) -> None:
        """Down the front, for show."""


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
    spots: Spots | None = field(default=None, repr=False)

    def due(self, tick: int) -> int:
        """Units that should have been poured by now: quickly at first, then ever slower."""
        done = min(1.0, (tick - self.start) / self.ticks) if self.ticks else 1.0
        first = min(self.volume, VISIBLE + SPOT)
        return first + int((self.volume - first) * (1 - (1 - done) ** 1.6))


class Pools:
    edges: Edges  # set afterwards, because runs also feed pools

    def __init__(self, store: Store, dice: np.random.Generator) -> None:
        self._store, self._dice = store, dice
        self.active: list[Pool] = []
        self._overflows: dict[tuple[int, int], Spots] = {}
        self._overflowing: list[Puddle] = []  # each into the next

    @property
    def volume(self) -> int:
        return sum(pool.volume - pool.poured for pool in self.active)

    def start(self, x: int, y: int, kind: int, volume: int, ticks: int, age: int = 0) -> None:
        """Begin a pool at an open pixel. Its blood counts as spilled as it is poured."""
        store = self._store
        old = store.puddles.at(x, y, *store.level.projection.tile_of(x, y), JOIN_REACH)
        seed = int(self._dice.integers(1 << 30))
        pool = Pool(x, y, old.kind if old else kind, seed, volume, store.clock.tick, ticks, age)
        self._begin_in_one_tile(pool)
        if self._pour(pool, paced=ticks > 0):
            self.active.append(pool)

    def _begin_in_one_tile(self, pool: Pool) -> None:
        """Shared among four tiles, a pool's first blood would be too little to show."""
        store = self._store
        tile = store.level.projection.tile_of(pool.x, pool.y)
        there = store.puddles.tiles.get(tile)
        if store.level.view == "side" or (there and there.amount >= VISIBLE):
            return
        units = pool.due(store.clock.tick)
        if units <= _ONE_SPLASH and (
            puddle := store.puddles.open(pool.x, pool.y, *tile, pool.kind)
        ):
            pool.poured = store.puddles.feed(puddle, units, 4 * units, pool.age)
            store.ledger.spilled += pool.poured
            store.puddles.show(puddle)

    def pass_on(self, puddle: Puddle, units: int) -> None:
        """Spread what a full tile cannot take."""
        store = self._store
        if store.level.view != "side" and (next_door := store.puddles.beside(puddle, units)):
            store.puddles.feed(next_door, units, units)
            return
        # On a slope it may come back to the same tile, and on stairs fall from tile to full tile.
        if puddle in self._overflowing or len(self._overflowing) == _MOST_FALLS:
            store.ledger.absorbed += units
            return
        store.ledger.spilled -= units  # counted again as it is poured
        if store.level.view == "side":  # a full tile is covered from end to end
            middle = math.floor(store.level.projection.pixel_of(puddle.u + 0.5, puddle.v)[0])
            self._shift(puddle, (puddle.x + middle) // 2, puddle.y)
        place, seed = (puddle.x, puddle.y), puddle.u * 4099 + puddle.v
        pool = Pool(*place, puddle.kind, seed, units, store.clock.tick, 0)
        if len(self._overflows) > _KEPT_SOURCES:
            self._overflows.clear()
        pool.spots = self._overflows.get(place)
        self._overflowing.append(puddle)
        self._pour(pool, fresh=False)
        self._overflowing.pop()
        if pool.spots:
            self._overflows[place] = pool.spots

    def spread(self, *, everywhere: bool = False) -> None:
        tick = self._store.clock.tick
        self.active = [
            pool
            for pool in self.active
            if ((pool.seed - tick) % CHORE_TICKS and not everywhere)
            or self._pour(pool, paced=not everywhere)
        ]

    def _pour(self, pool: Pool, *, fresh: bool = True, paced: bool = False) -> bool:
        """Pour what is due. An overflow is not `fresh`. Returns whether there is more to come."""
        store = self._store
        if pool.spots is None or not pool.spots.still_hold():
            pool.spots = self._spots_of(pool)
            if pool.cursor:  # list the tiles that it has passed, even if it goes no further
                pool.spots.get(pool.cursor - 1)
        spots, due = pool.spots, pool.due(store.clock.tick)
        if due - pool.poured < SPOT and due < pool.volume:
            return True
        left = due - pool.poured
        if due < pool.volume:
            left -= left % SPOT
        pool.poured += left
        store.ledger.spilled += left
        # Where walls leave few spots in a ring, passing many rings at once would stutter.
        last_ring = spots.rings_passed(pool.cursor) + _RINGS_AT_ONCE if paced else math.inf
        if not fresh:  # it passes what is covered, to two rings beyond its reach on open floor
            pool.cursor = spots.first_uncovered(store.puddles.tiles, spots.first_at_an_end)
            last_ring = self._furthest_spot(pool) / RING + _RINGS_AT_ONCE
        touched: dict[Puddle, None] = {}
        left = self._cover(pool, left, last_ring, fresh, touched)
        if paced and spots.rings_passed(pool.cursor) >= last_ring:  # it goes on next time
            pool.poured -= left
            store.ledger.spilled -= left
        else:
            left -= self._spill_over(pool, None, left)
            store.ledger.absorbed += left  # hemmed in, or as wide as it may get, it soaks away
        if fresh:
            for puddle in touched:
                store.puddles.show(puddle)
            # Blood flows through the middle, so a cap trims the rim and opens no holes.
            for tile, indices in spots.tiles.items():
                if indices[0] < pool.cursor and (passed := store.puddles.tiles.get(tile)):
                    passed.fed = store.clock.tick
        return pool.poured < pool.volume

    def _cover(
        self, pool: Pool, left: int, last_ring: float, fresh: bool, touched: dict[Puddle, None]
    ) -> int:
        """Put units on a pool's next spots, and note which puddles. Returns those left."""
        assert pool.spots is not None
        puddles, spots, furthest = self._store.puddles, pool.spots, self._furthest_spot(pool)
        trickles = fresh and not pool.age and self._store.level.view == "side"
        while left and pool.cursor < furthest and spots.rings_passed(pool.cursor) < last_ring:
            if not (spot := spots.get(pool.cursor)):
                break
            pool.cursor += 1
            if pool.cursor > spots.first_at_an_end:
                left -= self._spill_over(pool, spot, left)
            there = puddles.tiles.get(spot[2:])
            # Spots under blood that is already there take none, so areas add.
            covered = bool(there and there.amount >= spots.levels[pool.cursor - 1])
            if not left or (covered and not fresh):
                continue
            puddle = there if covered and there in touched else puddles.open(*spot, pool.kind)
            if puddle and puddle.kind == pool.kind:
                left -= self._soak(pool, puddle, spot, 0 if covered else min(left, SPOT), fresh)
                touched[puddle] = None
                if trickles and (pool.cursor**2 + pool.seed) * 0.618 % 1 < _TRICKLE_SHARE:
                    self.edges.trickle(spot[0], spot[1], pool.kind)
        return left

    def _spots_of(self, pool: Pool) -> Spots:
        level = self._store.level
        if level.view == "side":
            return LedgeSpots(level, pool.x, pool.y)
        return FloorSpots(level, pool.x, pool.y, pool.seed)

    def _furthest_spot(self, pool: Pool) -> float:
        """Kills on one spot make a pool as large as the cap, wherever the blocks lie."""
        cap = self._store.config.block_cap
        if cap is None or self._store.level.view == "side":
            return math.inf
        return max(cap, 2 * pool.volume) / SPOT

    def _soak(self, pool: Pool, puddle: Puddle, spot: Spot, units: int, fresh: bool) -> int:
        held = puddle.amount
        taken = self._store.puddles.feed(puddle, units, 2 * SPOT if fresh else units, pool.age)
        if taken and held >= VISIBLE:
            # The splash follows the middle of the tile's blood, so splashes add up to the disc.
            share, dither = taken / (held + taken), pool.cursor * 0.618 % 1
            x = math.floor(puddle.x + (spot[0] - puddle.x) * share + dither)
            y = math.floor(puddle.y + (spot[1] - puddle.y) * share + dither)
            self._shift(puddle, x, puddle.y if self._store.level.view == "side" else y)
        return taken

    def _shift(self, puddle: Puddle, x: int, y: int) -> None:
        """Move a splash within its tile, if there is floor there and nothing in the way."""
        level = self._store.level
        terrain, tile = level.terrain, (puddle.u, puddle.v)
        if (x, y) == (puddle.x, puddle.y) or level.projection.tile_of(x, y) != tile:
            return
        if level.view == "side" and terrain.at_pixel(x, y + 1) & NO_FLOOR != WALL:
            return
        if (
            terrain.has_detail
            and terrain.cells[tile[::-1]] >= DETAILED
            and (
                terrain.at_pixel(x, y) & NO_FLOOR
                or not in_sight(terrain, puddle.x + 0.5, puddle.y + 0.5, x + 0.5, y + 0.5)
            )
        ):
            return
        puddle.x, puddle.y = x, y

    def _spill_over(self, pool: Pool, spot: Spot | None, left: int) -> int:
        """Once a pool has passed the end of its ledge, part of all that follows goes over it."""
        assert pool.spots is not None
        ends = pool.spots.ledge_ends
        if not (ends and left):
            return 0
        lead = RIM_LEAD * self._store.level.projection.unit[0]
        passed = [end for end in ends if spot is None or abs(spot[0] - pool.x) + lead >= end[1]]
        if not passed or (spot and pool.cursor % 2):
            return 0
        side, span = passed[(pool.poured // SPOT + pool.cursor // 2) % len(passed)]
        units = min(left, 2 * SPOT) if spot else left
        self.edges.spill(pool.x + side * (span - 1), pool.y, side, pool.kind, units)
        return units
