"""Drops that reach the floor or, in side view, the top of a solid."""

import math

import numpy as np

from retroblood.arrays import Array
from retroblood.level.rays import pixel
from retroblood.level.terrain import ABSORB, NO_FLOOR
from retroblood.motion.drops import KIND, UNITS, Z, volume_of
from retroblood.motion.pools import Pools
from retroblood.motion.stars import as_chips, star_shapes
from retroblood.store import marks
from retroblood.store.clock import DRY, kind_of, tint_of
from retroblood.store.puddles import JOIN_REACH, radius_of
from retroblood.store.store import Store

_DEEP = 150  # units in a tile


class Floors:
    def __init__(self, store: Store, pools: Pools) -> None:
        self._store, self._pools = store, pools

    def land(self, drops: Array) -> tuple[Array, Array]:
        """Stain the floor. Returns the drops that did, and those that water or a pit swallowed."""
        store = self._store
        terrain = store.level.terrain
        places = pixel(drops[:Z])
        x, y = places[0], places[1]
        u, v = store.level.projection.tile_of(x, y)
        flags = terrain.at(x, y) if terrain.has_detail else terrain.cells_at(u, v)
        swallowed = drops[:, :0]
        if np.count_nonzero(flags):
            held = flags & NO_FLOOR == 0
            swallowed = drops[:, flags & NO_FLOOR == ABSORB]
            absorbed = volume_of(swallowed)
            store.ledger.absorbed += absorbed
            store.ledger.removed += volume_of(drops[:, ~held]) - absorbed
            drops, x, y, u, v = drops[:, held], x[held], y[held], u[held], v[held]
        kinds = drops[KIND].astype(np.int32)
        shape = as_chips(store, kinds, star_shapes(store, drops))
        records = marks.new_marks(x, y, shape, tint_of(store.clock.now, kinds))
        self.soak_all(drops, x, y, u, v, records)
        rows = store.blocks.rows_of_marks(records, u, v)
        if sunk := self._sunk(records, u, v):
            rows[sunk] = 0
            kept = rows.nonzero()[0]
            rows, records = rows.take(kept), records.take(kept, 0)
        store.marks.add(rows, records)
        return drops, swallowed

    def _sunk(self, stars: Array, u: Array, v: Array) -> list[int]:
        """A drop that falls into a wet pool of its own kind leaves no star to use up the cap."""
        puddles, sunk = self._store.puddles, []
        deep = (puddles.amount[v, u] >= _DEEP).nonzero()[0]
        (across, down), wet_since = puddles.unit, self._store.clock.now - DRY // 8
        for i in deep.tolist():
            splash = puddles.tiles[u.item(i), v.item(i)].splash
            if splash and splash.birth >= wet_since:
                star = stars[i].tolist()
                east, south = star[marks.X] - splash.x, star[marks.Y] - splash.y
                own = not star[marks.UNITS] and splash.kind == kind_of(star[marks.TINT])
                if own and math.hypot(east / across, south / down) < radius_of(splash.amount):
                    sunk.append(i)
        return sunk

    def soak_all(self, drops: Array, x: Array, y: Array, u: Array, v: Array, stains: Array) -> None:
        """Soak each drop's units into the floor. What cannot go there stays in its mark."""
        for i in drops[UNITS].astype(bool).nonzero()[0].tolist():
            kind, units = int(drops.item(KIND, i)), int(drops.item(UNITS, i))
            if not self.soak(x.item(i), y.item(i), u.item(i), v.item(i), kind, units):
                stains[i, marks.UNITS] = units

    def soak(self, x: int, y: int, u: int, v: int, kind: int, units: int) -> bool:
        """Join a pool within reach, or else the tile. False if a thin wall is in the way."""
        puddles = self._store.puddles
        puddle = puddles.at(x, y, u, v, JOIN_REACH)
        if puddle is None or puddle.kind != kind:
            puddle = puddles.open(x, y, u, v, kind)
            if puddle is None:
                return False
        if surplus := units - puddles.feed(puddle, units, units):
            self._pools.pass_on(puddle, surplus)
        return True
