"""Drops that reach the floor or, in side view, the top of a solid."""

import math
from functools import lru_cache

import numpy as np

from retroblood.arrays import Array
from retroblood.level.rays import pixel
from retroblood.level.terrain import ABSORB, OUTSIDE, WALL
from retroblood.motion.drops import KIND, SIZE, UNITS, VX, VZ, Z
from retroblood.motion.pools import Pools
from retroblood.store import marks, shapes
from retroblood.store.clock import DRY, kind_of, tint_of
from retroblood.store.puddles import JOIN_REACH, radius_of
from retroblood.store.store import Store

_DEEP = 150  # units in a tile
_SPLAY = 4.0  # a star is this many sizes larger than its drop
_STRETCH_CUTS = np.sqrt(shapes.STRETCHES[1:] * shapes.STRETCHES[:-1])


def stain_size(drops: Array, largest: int) -> Array:
    size: Array = np.minimum(np.maximum(drops[SIZE] + _SPLAY, 0), largest).astype(np.int32)
    return size


def _star_table() -> Array:
    """[size, stretch, heading]. Odd sizes are the second variant of the even ones, which halves
    the stamps to make."""
    size, stretch, heading = np.ogrid[: shapes.LARGEST_STAR + 2, :8, :17]
    stars: Array = (size & 30) << 8 | (size & 1) << 7 | stretch << 4 | heading - 8 & 15
    return stars.astype(np.int32)


_STARS = _star_table()
_SIZE_CUTS = np.arange(1, len(_STARS), dtype=np.float32) - _SPLAY
_HEADING_CUTS = (np.arange(16) - 7.5) * np.pi / 8


@lru_cache(maxsize=8)
def _slant_cuts(slant: float) -> Array:
    """The squared cotangents of impact at which a star gets longer."""
    cuts: Array = ((_STRETCH_CUTS - 1) / max(slant, 1e-20) + 1) ** 2 - 1
    return cuts


def star_shapes(store: Store, drops: Array) -> Array:
    """A star points the way its drop flew. Width over length is the sine of the angle of impact."""
    speed = drops[VX : VZ + 1] / store.unit
    heading = _HEADING_CUTS.searchsorted(np.arctan2(speed[1], speed[0]))
    speed *= speed
    stretch = _slant_cuts(store.config.slant).searchsorted(
        (speed[0] + speed[1]) / (speed[2] + 1e-9)
    )
    stars: Array = _STARS[_SIZE_CUTS.searchsorted(drops[SIZE]), stretch, heading]
    return stars


def as_chips(store: Store, kinds: Array, shape: Array) -> Array:
    """Solid kinds lie where they fall, at their own size."""
    solid = [record.solid for record in store.kind_records]
    if not any(solid):
        return shape
    size = np.maximum(shapes.size_of(shape) - int(_SPLAY), 0)
    chips = shapes.shape_of(shapes.CHIP, size, shapes.pose_of(shape) & 15)
    return np.where(np.take(solid, kinds), chips, shape)


class Floors:
    def __init__(self, store: Store, pools: Pools) -> None:
        self._store, self._pools = store, pools

    def land(self, drops: Array) -> tuple[Array, Array]:
        """Stain the floor. Returns the drops that did, and those that water or a pit swallowed."""
        store = self._store
        terrain = store.level.terrain
        x, y = pixel(drops[:Z])
        u, v = store.level.projection.tile_of(x, y)
        flags = terrain.at(x, y) if terrain.has_detail else terrain.cells_at(u, v)
        swallowed = drops[:, :0]
        if len(flags.nonzero()[0]):
            held = flags & (WALL | ABSORB | OUTSIDE) == 0
            swallowed = drops[:, flags & (WALL | ABSORB | OUTSIDE) == ABSORB]
            absorbed = int(swallowed[UNITS].sum(dtype=np.float64))
            store.ledger.absorbed += absorbed
            store.ledger.removed += int(drops[UNITS, ~held].sum(dtype=np.float64)) - absorbed
            drops, x, y, u, v = drops[:, held], x[held], y[held], u[held], v[held]
        kinds = drops[KIND].astype(np.int32)
        shape = as_chips(store, kinds, star_shapes(store, drops))
        records = marks.new_marks(x, y, shape, tint_of(store.clock.now, kinds))
        self.soak_all(drops, x, y, u, v, records)
        rows = store.blocks.rows_of(u, v)
        if len(deep := (store.puddles.amount[v, u] >= _DEEP).nonzero()[0]):
            for i, mark in zip(deep.tolist(), records.take(deep, 0).tolist(), strict=True):
                if self._sinks(mark, u.item(i), v.item(i)):
                    rows[i] = 0
            kept = rows.nonzero()[0]
            rows, records = rows.take(kept), records.take(kept, 0)
        store.marks.add(rows, records)
        return drops, swallowed

    def _sinks(self, mark: list[int], u: int, v: int) -> bool:
        """A drop that falls into a wet pool of its own kind leaves no star to use up the cap."""
        store = self._store
        puddle = store.puddles.tiles[u, v]
        splash = puddle.splash
        if not splash or store.clock.now - splash.birth > DRY // 8:
            return False
        if mark[marks.UNITS] or splash.kind != kind_of(mark[marks.TINT]):
            return False
        across, down = store.puddles.unit
        gap = math.hypot((mark[marks.X] - splash.x) / across, (mark[marks.Y] - splash.y) / down)
        return gap < radius_of(splash.amount)

    def soak_all(self, drops: Array, x: Array, y: Array, u: Array, v: Array, stains: Array) -> None:
        """Soak each drop's units into the floor. What cannot go there stays in its mark."""
        for i in drops[UNITS].nonzero()[0].tolist():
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
