"""Drops that hit walls, back walls and ceilings, and the runs and drips that follow."""

import math

import numpy as np

from retroblood.arrays import Array
from retroblood.level.faces import BACK, GROUND
from retroblood.level.footing import NO_FOOT, foot_line
from retroblood.level.rays import in_sight, pixel
from retroblood.level.terrain import ABSORB, NO_FLOOR, OUTSIDE, WALL
from retroblood.motion import drops as air
from retroblood.motion.blots import (
    Growth,
    bulk_of,
    hits_of,
    new_blots,
    paint_blots,
    size_of_bulk,
    slanted,
)
from retroblood.motion.floors import Floors
from retroblood.motion.runs import Place, Runs, slope_at
from retroblood.motion.stars import as_chips
from retroblood.store import shapes
from retroblood.store.clock import BIRTH_SHIFT, TICKS_PER_SECOND, WET, birth_of, kind_of
from retroblood.store.marks import BULK, SHAPE, TINT, UNITS, X, Y, Z
from retroblood.store.shapes import BLOT, CRUST, FACING_DOWN, FACING_STEPS, FACING_UP
from retroblood.store.store import Store

RUN_SHARE = 0.18  # the most that runs take from a blot at one hit
_STREAK_BULK = int(bulk_of(14))  # anything smaller stays as it fell
_RUNNER_BULK = int(bulk_of(20))
_DRIP_BULK = int(bulk_of(16))
_BULK_OF_A_DRIP = int(bulk_of(12))
_HELD_UNITS = 24  # a blot that holds this much passes on what more it gets
_LARGEST_ON_LEDGE = 23
_BACK_WALL_SPEED = 5  # tiles a second at which a drop is taken to meet the back wall


class Walls:
    def __init__(self, store: Store, dice: np.random.Generator, floors: Floors, runs: Runs) -> None:
        self._store, self._dice, self._floors, self._runs = store, dice, floors, runs
        self.dripping: dict[tuple[int, int], None] = {}  # ceiling pools, by where they stand

    def strike_upright(self, drops: Array) -> None:
        """Top-down and isometric. Blood that hits a face which is not shown falls to its foot."""
        store, level = self._store, self._store.level
        x, y, height = pixel(drops[: air.VX])
        top = level.wall_height
        # Drops above a low wall are spread over its upper half, and not lined up on its edge.
        height = np.where(height > top, top - height * 7 % (top // 2 + 1), np.maximum(height, 1))
        shown = (top > 0) & level.faces.can_hold(x, y, height) & ~store.are_solid(drops[air.KIND])
        shown &= level.terrain.at(x, y) & OUTSIDE == 0
        if not shown.all():
            fallen = drops[:, ~shown]
            fallen[air.VZ] = -1e4
            self._floors.land(fallen)
            drops, x, y, height = drops[:, shown], x[shown], y[shown], height[shown]
        if not len(x):
            return
        slope = np.array(
            [slope_at(level, *foot) for foot in zip(x.tolist(), y.tolist(), strict=True)]
        )
        across, down = level.projection.unit
        flight = drops[air.VX] / across + 1j * drops[air.VY] / down
        flight = flight * np.exp(-0.5j * math.pi * shapes.SLOPES[slope])  # as the wall lies
        pose = slanted(store, flight.real, -drops[air.VZ] / store.rise, flight.imag) | slope << 2
        self._paint(hits_of(store, drops, (x, y, height), BLOT, pose))

    def strike_back_wall(self, drops: Array) -> None:
        store = self._store
        x, y = pixel(drops[: air.Z])
        pose = slanted(store, drops[air.VX], drops[air.VY], _BACK_WALL_SPEED * store.rise)
        self._paint_or_lose(drops, hits_of(store, drops, (x, y, BACK), BLOT, pose))

    def splat_back_wall(self, x: int, y: int, kind: int, units: int, age: int) -> None:
        store = self._store
        radius = math.sqrt(units / 255 / math.pi)
        size = np.clip([round(shapes.size_for(radius))], 0, shapes.LARGEST_BLOT)
        shape = shapes.shape_of(BLOT, size, int(self._dice.integers(16)) << 4)
        hits = new_blots(store, (np.array([x]), np.array([y]), BACK), shape, kind)
        hits[:, UNITS] = units
        if age:
            hits[:, TINT] -= age << BIRTH_SHIFT
            store.marks.add(store.blocks.rows_at(hits[:, X], hits[:, Y]), hits)
        else:
            self._paint(hits)

    def strike_solid(self, drops: Array, facing: int) -> Array:
        """Side view. Returns which of the drops met water instead."""
        store, terrain = self._store, self._store.level.terrain
        x, y = pixel(drops[: air.Z]) - FACING_STEPS[facing, :, None]
        held: Array = store.level.faces.at(x, y) == GROUND
        swallowed: Array = ~held & (terrain.at(x, y) & ABSORB > 0)
        store.ledger.absorbed += air.volume_of(drops[:, swallowed])
        store.ledger.removed += air.volume_of(drops[:, ~held & ~swallowed])
        drops, x, y = drops[:, held], x[held], y[held]
        hits = hits_of(store, drops, (x, y, GROUND), CRUST, (x + y) % 4 << 4 | facing)
        if facing == FACING_UP:
            self._lay_on_ledge(drops, hits, x, y - 1)
        else:
            self._paint_or_lose(drops, hits)
        return swallowed

    def _lay_on_ledge(self, drops: Array, hits: Array, x: Array, y: Array) -> None:
        store = self._store
        hits[:, SHAPE] = as_chips(store, drops[air.KIND].astype(np.int32), hits[:, SHAPE])
        covered = store.level.terrain.at(x, y) & NO_FLOOR > 0
        hits[~covered, UNITS] = drops[air.UNITS, covered] = 0
        self._floors.soak_all(drops, x, y, *store.level.projection.tile_of(x, y), hits)
        rows, chips = store.blocks.rows_at(x, y + 1), store.are_solid(drops[air.KIND])
        hits[chips, BULK] = 0
        store.marks.add(rows[chips], hits[chips])
        if not chips.all():
            paint_blots(store, rows[~chips], hits[~chips], 0.5, _LARGEST_ON_LEDGE)

    def _paint_or_lose(self, drops: Array, hits: Array) -> None:
        store = self._store
        sticks = store.level.faces.can_hold(*hits[:, :SHAPE].T.astype(np.int64))
        sticks &= ~store.are_solid(drops[air.KIND])
        store.ledger.removed += int(hits[~sticks, UNITS].sum())
        if sticks.any():
            self._paint(hits[sticks])

    def _paint(self, hits: Array) -> None:
        store, config = self._store, self._store.config
        shape = int(hits[0, SHAPE])
        side, below = (
            FACING_STEPS[shape & 3].tolist() if shapes.family_of(shape) == CRUST else (0, 0)
        )
        pooling = config.ceiling_pooling if below else config.wall_pooling
        growth = paint_blots(store, store.blocks.rows_at(hits[:, X], hits[:, Y]), hits, pooling)
        if below:
            for x, y in growth.blots[growth.blots[:, BULK] >= _DRIP_BULK, :Z].tolist():
                self.dripping[x, y] = None
        else:
            self._start_runs(growth, side)

    def _start_runs(self, growth: Growth, side: int) -> None:
        """Streaks start only as a blot doubles, so a much-hit wall never gets a curtain."""
        blots, before, arrived = growth
        bulk = blots[:, BULK]
        doubled = np.frexp(bulk // _STREAK_BULK)[1] > np.frexp(before // _STREAK_BULK)[1]
        dense = (before < _RUNNER_BULK) & (bulk >= _RUNNER_BULK)
        surplus = np.minimum(blots[:, UNITS] - _HELD_UNITS, arrived) * (before >= _RUNNER_BULK)
        for index in (doubled | dense | (surplus > 0)).nonzero()[0].tolist():
            blot = blots[index].tolist()
            kind = kind_of(blot[TINT])
            roll = self._dice.random() * doubled[index]
            runs = [True] * int(dense[index]) + [False] * (int(roll > 0.15) + int(roll > 0.65))
            for runner in runs:
                outlet = self._outlet(blot, side, runner)
                if outlet and (run := self._runs.plan(outlet, side, runner)):
                    share = int(blot[UNITS] * RUN_SHARE / len(runs))
                    self._runs.begin(run, kind, self._take(blot, share))
            if not runs and (units := self._take(blot, int(surplus[index]))):
                self._runs.arrive((blot[X], blot[Y], blot[Z]), side, kind, units)

    def _take(self, blot: list[int], wanted: int) -> int:
        """Take units from a blot, if a cap has not just taken it."""
        marks = self._store.marks
        if wanted <= 0:
            return 0
        slots = marks.find(np.array([blot]), shapes.family_of(blot[SHAPE]))
        slots = slots[slots >= 0]
        records = marks.records[slots]
        taken = min(wanted, int(records[:, UNITS].sum()))
        records[:, UNITS] -= taken
        marks.rewrite(slots, records)
        return taken

    def _outlet(self, blot: list[int], side: int, runner: bool) -> Place | None:
        """A place just inside the lower edge of a blot, on the same wall."""
        store, level = self._store, self._store.level
        x, y, z = blot[:SHAPE]
        radius = shapes.RADII[shapes.size_of(blot[SHAPE])]
        aside = 0 if side else self._dice.uniform(-1, 1) * (0.2 if runner else 0.68)
        if not side:
            radius /= math.sqrt(shapes.BLOT_STRETCHES[blot[SHAPE] & 3])
        across = round(radius * aside * level.projection.unit[0])
        lower = round(radius * 0.7 * math.sqrt(1 - (aside / 0.7) ** 2) * store.rise)
        if level.view == "side":
            joined = side or in_sight(
                level.terrain, x + 0.5, y + 0.5, x + across + 0.5, y + lower + 0.5
            )
            return (x, y, z) if side or not joined else (x + across, y + lower, z)
        reach = store.mark_reach[0]
        foot = int(foot_line(level.terrain, x, y, reach)[reach + across])
        if foot == NO_FOOT or level.terrain.at_pixel(x + across, foot) & OUTSIDE:
            return None
        return x + across, foot, max(1, z - lower)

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
            overhead = slots[0] >= 0 and blot[0, SHAPE] & 3 == FACING_DOWN
            if not overhead or dry or blot[0, BULK] < _DRIP_BULK or self._is_shut(x, y + 1):
                del self.dripping[x, y]
                continue
            units = -(-int(blot[0, UNITS]) * _BULK_OF_A_DRIP // int(blot[0, BULK]))
            blot[:, UNITS] -= units
            blot[:, BULK] -= _BULK_OF_A_DRIP
            size = np.minimum(size_of_bulk(blot[:, BULK]), shapes.size_of(blot[:, SHAPE]))
            blot[:, SHAPE] = shapes.resized(blot[:, SHAPE], size)
            store.marks.rewrite(slots, blot)
            self._runs.hang(x, y + 1, kind_of(int(blot[0, TINT])), units)

    def _is_shut(self, x: int, y: int) -> bool:
        return bool(self._store.level.terrain.at_pixel(x, y) & (WALL | ABSORB))
