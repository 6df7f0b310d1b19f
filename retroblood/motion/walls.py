"""Drops that hit walls, back walls and ceilings, and the runs and drips that follow."""

import numpy as np

from retroblood.arrays import Array
from retroblood.level.faces import BACK, GROUND, WALL_TOP
from retroblood.level.rays import in_sight, pixel
from retroblood.level.terrain import ABSORB, OUTSIDE, WALL
from retroblood.motion import drops as air
from retroblood.motion.blots import Growth, bulk_of, paint_blots, size_of_bulk
from retroblood.motion.floors import Floors, as_chips, stain_size
from retroblood.motion.runs import Runs
from retroblood.store import shapes
from retroblood.store.clock import TICKS_PER_SECOND, WET, birth_of, kind_of, tint_of
from retroblood.store.marks import BULK, SHAPE, TINT, UNITS, X, Y, Z, new_marks
from retroblood.store.shapes import BLOT, CRUST, FACING_DOWN, FACING_STEPS, FACING_UP
from retroblood.store.store import Store

RUN_SHARE = 0.18  # the most that runs take from a blot at one hit
_STREAK_BULK = int(bulk_of(13))  # anything smaller is mist
_RUNNER_BULK = int(bulk_of(20))
_DRIP_BULK = int(bulk_of(15))
_BULK_OF_A_DRIP = int(bulk_of(11))
_HELD_UNITS = 24  # a blot sheds what it holds beyond this


class Walls:
    def __init__(self, store: Store, dice: np.random.Generator, floors: Floors, runs: Runs) -> None:
        self._store, self._dice, self._floors, self._runs = store, dice, floors, runs
        self.dripping: dict[tuple[int, int], None] = {}  # ceiling pools, by where they stand

    def strike_upright(self, drops: Array) -> None:
        """Top-down and isometric. Blood that hits a face which is not shown falls to its foot."""
        level = self._store.level
        x, y = pixel(drops[: air.Z])
        height = np.minimum(np.maximum(pixel(drops[air.Z]), 1), level.wall_height)
        shown = (height > 0) & level.faces.can_hold(x, y, height) & ~self._solid(drops)
        shown &= level.terrain.at(x, y) & OUTSIDE == 0
        fallen = drops[:, ~shown]
        if fallen.size:
            fallen[air.VZ] = -1e4
            self._floors.land(fallen)
        if shown.any():
            self._paint(drops[:, shown], x[shown], y[shown], height[shown], BLOT, 0)

    def strike_back_wall(self, drops: Array) -> None:
        x, y = pixel(drops[: air.Z])
        self._paint(drops, x, y, np.full_like(x, BACK), BLOT, 0)

    def strike_solid(self, drops: Array, facing: int) -> Array:
        """Side view. Returns which of the drops met water instead."""
        store, terrain = self._store, self._store.level.terrain
        x, y = pixel(drops[: air.Z])
        solid_x, solid_y = x - FACING_STEPS[facing, 0], y - FACING_STEPS[facing, 1]
        held: Array = store.level.faces.at(solid_x, solid_y) == GROUND
        swallowed: Array = ~held & (terrain.at(solid_x, solid_y) & ABSORB > 0)
        store.ledger.absorbed += int(drops[air.UNITS, swallowed].sum(dtype=np.float64))
        store.ledger.removed += int(drops[air.UNITS, ~held & ~swallowed].sum(dtype=np.float64))
        drops, x, y, solid_x, solid_y = (a[..., held] for a in (drops, x, y, solid_x, solid_y))
        if facing == FACING_UP:
            self._lay_on_ledge(drops, x, y)
        elif held.any():
            self._paint(drops, solid_x, solid_y, np.full_like(x, GROUND), CRUST, facing)
        return swallowed

    def _lay_on_ledge(self, drops: Array, x: Array, y: Array) -> None:
        store = self._store
        records = self._hits(drops, x, y + 1, CRUST, FACING_UP)
        records[:, SHAPE] = as_chips(store, drops[air.KIND].astype(np.int32), records[:, SHAPE])
        covered = store.level.terrain.at(x, y) & (WALL | ABSORB | OUTSIDE) > 0
        records[covered, UNITS] = drops[air.UNITS, covered]
        drops[air.UNITS, covered] = 0
        self._floors.soak_all(drops, x, y, *store.level.projection.tile_of(x, y), records)
        store.marks.add(store.blocks.rows_at(x, y + 1), records)

    def _solid(self, drops: Array) -> Array:
        solid = [record.solid for record in self._store.kind_records]
        which: Array = np.take(solid, drops[air.KIND].astype(np.int32))
        return which

    def _hits(self, drops: Array, x: Array, y: Array, family: int, facing: int) -> Array:
        pose = self._dice.integers(64, size=len(x)) << 2 | facing
        shape = shapes.shape_of(family, stain_size(drops, shapes.LARGEST_STAR), pose)
        tint = tint_of(self._store.clock.now, drops[air.KIND].astype(np.int32))
        return new_marks(x, y, shape, tint)

    def _paint(self, drops: Array, x: Array, y: Array, z: Array, family: int, facing: int) -> None:
        store, config = self._store, self._store.config
        hits = self._hits(drops, x, y, family, facing)
        hits[:, Z], hits[:, UNITS] = z, drops[air.UNITS]
        sticks = store.level.faces.can_hold(x, y, z) & ~self._solid(drops)
        store.ledger.removed += int(hits[~sticks, UNITS].sum())
        if not sticks.any():
            return
        overhead = family == CRUST and facing == FACING_DOWN
        pooling = config.ceiling_pooling if overhead else config.wall_pooling
        rows = store.blocks.rows_at(x[sticks], y[sticks])
        growth = paint_blots(store, rows, hits[sticks], pooling)
        if overhead:
            blots = store.marks.records[growth.slots]
            for place in blots[blots[:, BULK] >= _DRIP_BULK, :2].tolist():
                self.dripping[tuple(place)] = None
        else:
            self._start_runs(growth, int(FACING_STEPS[facing, 0]) if family == CRUST else 0)

    def _start_runs(self, growth: Growth, side: int) -> None:
        """Streaks start only as a blot doubles, so a much-hit wall never gets a curtain."""
        marks = self._store.marks
        blots = marks.records[growth.slots]
        bulk, before = blots[:, BULK], growth.before
        doubled = np.frexp(bulk // _STREAK_BULK)[1] > np.frexp(before // _STREAK_BULK)[1]
        dense = (before < _RUNNER_BULK) & (bulk >= _RUNNER_BULK)
        plans = []
        for index in (doubled | dense | (blots[:, UNITS] > _HELD_UNITS)).nonzero()[0].tolist():
            streaks = int(self._dice.choice(3, p=(0.25, 0.55, 0.2))) if doubled[index] else 0
            lengths: list[int | None] = [None] * int(dense[index])
            lengths += self._dice.integers(3, 11, streaks).tolist()
            held = int(blots[index, UNITS])
            share = int(held * RUN_SHARE) // max(1, len(lengths))
            shed = max(0, held - _HELD_UNITS) * (not lengths)
            blots[index, UNITS] -= share * len(lengths) + shed
            plans.append((blots[index].tolist(), lengths, share, shed))
        marks.rewrite(growth.slots, blots)
        for blot, lengths, share, shed in plans:
            kind = kind_of(blot[TINT])
            for steps in lengths:
                outlet = self._outlet(blot, side)
                if not (outlet and self._runs.start(outlet, side, kind, share, steps)):
                    shed += share
            if shed:
                self._shed(blot, side, kind, shed)

    def _outlet(self, blot: list[int], side: int) -> tuple[int, int, int] | None:
        """A place in the lower edge of a blot, on the same wall."""
        level = self._store.level
        radius = shapes.RADII[shapes.size_of(blot[SHAPE])] * self._store.rise
        x = blot[X] + (0 if side else round(radius * self._dice.uniform(-0.6, 0.6)))
        lower = round(radius * 0.5)
        if level.view == "side":
            return x, blot[Y] + lower, blot[Z]
        row = blot[Y] - blot[Z] + lower
        height = int(level.faces.at(np.array([x]), np.array([row]))[0])
        same_wall = 0 < height < WALL_TOP and abs(row + height - blot[Y]) <= abs(x - blot[X]) + 1
        if not same_wall or level.terrain.at_pixel(x, row + height) & OUTSIDE:
            return None
        if not in_sight(level.terrain, blot[X] + 0.5, blot[Y] + 1.5, x + 0.5, row + height + 1.5):
            return None
        return x, row + height, height

    def _shed(self, blot: list[int], side: int, kind: int, units: int) -> None:
        """What a soaked blot cannot hold reaches the floor below it."""
        level = self._store.level
        x, y = blot[X] + side, blot[Y]
        if level.view == "side":
            self._runs.hang(x, y, kind, units)
        elif level.terrain.at_pixel(x, y) or not self._floors.soak(
            x, y, *level.projection.tile_of(x, y), kind, units
        ):
            self._store.ledger.absorbed += units

    def drip(self) -> None:
        """Ceiling pools let drops fall at random, and shrink, until they are spatters or dry."""
        store = self._store
        chance = store.config.drip_rate / TICKS_PER_SECOND
        rolls = self._dice.random(len(self.dripping)).tolist()
        for (x, y), roll in zip(list(self.dripping), rolls, strict=True):
            if roll >= chance:
                continue
            slots = store.marks.find(np.array([(x, y, GROUND)]), CRUST)
            blot = store.marks.records[slots]
            dry = store.clock.now - birth_of(blot[0, TINT]) >= WET
            if slots[0] < 0 or blot[0, BULK] < _DRIP_BULK or dry:
                del self.dripping[x, y]
                continue
            units = -(-int(blot[0, UNITS]) * _BULK_OF_A_DRIP // int(blot[0, BULK]))
            blot[:, UNITS] -= units
            blot[:, BULK] -= _BULK_OF_A_DRIP
            blot[:, SHAPE] = shapes.resized(blot[:, SHAPE], size_of_bulk(blot[:, BULK]))
            store.marks.rewrite(slots, blot)
            self._runs.hang(x, y + 1, kind_of(int(blot[0, TINT])), units)
