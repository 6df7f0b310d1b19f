"""Drops that hit walls, back walls and ceilings, and the runs and drips that follow."""

import math
from collections.abc import Iterator

import numpy as np

from retroblood.arrays import Array
from retroblood.level.faces import BACK, GROUND
from retroblood.level.footing import NO_FOOT, foot_line, is_foot
from retroblood.level.rays import in_sight, pixel
from retroblood.level.terrain import ABSORB, DETAILED, NO_FLOOR, OUTSIDE, WALL
from retroblood.motion import drops as air
from retroblood.motion.blots import (
    HABIT,
    ON_CEILING,
    ON_LEDGE,
    ON_WALL,
    Grown,
    Growth,
    bulk_of,
    hits_of,
    new_blots,
    size_of_bulk,
    slanted,
)
from retroblood.motion.floors import Floors
from retroblood.motion.runs import MAX_RUNS, Runs, slope_at
from retroblood.motion.stars import as_chips
from retroblood.motion.wet import Mark, Place, Trails, first_wet_tint
from retroblood.store import shapes
from retroblood.store.clock import BIRTH_SHIFT, TICKS_PER_SECOND, kind_of
from retroblood.store.marks import BULK, SHAPE, TINT, UNITS, X, Y, Z
from retroblood.store.shapes import BLOT, CRUST, FACING_DOWN, FACING_STEPS, FACING_UP
from retroblood.store.store import Store

RUN_SHARE = 0.18  # the most that runs take from a blot at one hit
_STREAK_BULK = bulk_of(14)  # anything smaller stays as it fell
_RUNNER_BULK = bulk_of(20)
_DRIP_BULK = bulk_of(16)
_BULK_OF_A_DRIP = bulk_of(12)
_HELD_UNITS = 24  # a blot that holds this much passes on what more it gets
_BACK_WALL_SPEED = 5  # tiles a second at which a drop is taken to meet the back wall
_FALLEN = -1e4  # the upward speed of a drop that has slid down a wall
_TURNS = np.exp(-0.5j * math.pi * shapes.SLOPES)
_SIDES = FACING_STEPS[:, X].tolist()
_SURFACES = {air.LANDED: "wall"} | dict(enumerate(("floor", "wall", "wall", "ceiling"), air.STRUCK))
# What becomes of a drop in side view, by how its flight ended and what is there.
_STICKS, _SWALLOWED, _LOST, _CAUGHT = range(4)


def _side_table() -> Array:
    """[step out across, step out down, height, family, facing or habit; how a flight ended]."""
    table = np.zeros((6, air.STRUCK + len(FACING_STEPS)), np.int64)
    table[2:4, air.LANDED] = BACK, BLOT
    solids = table[:, air.STRUCK :]
    solids[:2], solids[3], solids[4], solids[5] = FACING_STEPS.T, CRUST, range(4), ON_WALL
    solids[5, [FACING_UP, FACING_DOWN]] = ON_LEDGE, ON_CEILING
    return table


_SIDE_TABLE = _side_table()


def flown(drops: Array) -> Array:
    """Those of some drops on the floor that did not get there down a wall."""
    return drops.compress(drops[air.VZ] != _FALLEN, 1)


class Walls:
    def __init__(self, store: Store, dice: np.random.Generator, floors: Floors, runs: Runs) -> None:
        self._store, self._dice, self._floors, self._runs = store, dice, floors, runs
        self.dripping: dict[tuple[int, int], None] = {}  # ceiling pools, by where they stand
        self._fates = fates = np.full((_SIDE_TABLE.shape[1], DETAILED), _LOST)
        fates[air.CAUGHT] = _CAUGHT
        fates[air.LANDED, list(store.level.faces.flags_of(BACK))] = _STICKS
        fates[air.STRUCK :, list(store.level.faces.flags_of(GROUND))] = _STICKS
        fates[air.STRUCK :, np.arange(DETAILED) & ABSORB > 0] = _SWALLOWED

    def strike_upright(self, drops: Array, struck: Array) -> Array:
        """Top-down and isometric. Of the `struck` drops, returns those that fall to the foot of
        their wall, because they are solid or its face is not shown."""
        store, level = self._store, self._store.level
        top, slopes = level.wall_height, level.terrain.memos.plain(Walls)
        shown, fallen, places = [], [], []
        for index, drop in zip(struck.tolist(), drops.take(struck, 1).T.tolist(), strict=True):
            foot = math.floor(drop[air.X]), math.floor(drop[air.Y])
            if (slope := slopes.get(foot)) is None:
                slope = slopes[foot] = self._slope_of_face(*foot)
            if slope != shapes.FLAT and not store.kind_records[int(drop[air.KIND])].solid:
                z = math.floor(drop[air.Z])
                # Drops above a low wall are spread over its upper half, not lined up on its edge.
                z = top - z * 7 % (top // 2 + 1) if z > top else max(z, 1)
                shown.append(index)
                places.append((*foot, z, slope))
            else:
                fallen.append(index)
        if shown:
            self._strike_faces(drops.take(shown, 1), np.array(places).T)
        falling = np.array(fallen, np.intp)
        drops[air.VZ, falling] = _FALLEN
        return falling

    def _slope_of_face(self, x: int, y: int) -> int:
        """FLAT if no face rises from a pixel."""
        level = self._store.level
        if level.wall_height and is_foot(level.terrain, x, y):
            outside = level.terrain.at_pixel(x, y) & OUTSIDE
            return shapes.FLAT if outside else slope_at(self._store, x, y)
        return shapes.FLAT

    def _strike_faces(self, drops: Array, places: Array) -> None:
        store, (x, y, z, slope) = self._store, places
        speed = drops[air.VX : air.VZ + 1] / store.unit
        flight = (speed[0] + 1j * speed[1]) * _TURNS.take(slope)  # as the wall lies
        pose = slanted(store, flight.real, -speed[2], flight.imag) | slope << 2
        self._paint(hits_of(store, drops, (x, y, z), BLOT, pose))

    def strike_side(self, drops: Array, outcome: Array) -> Iterator[tuple[str, Array]]:
        """Side view: solids and the back wall, in one batch. Returns what met which surface,
        worked out only if someone reads it."""
        store = self._store
        table = _SIDE_TABLE.take(outcome, 1)
        x, y = pixel(drops[: air.Z]) - table[:2]
        fates = self._fates[outcome, store.level.terrain.at(x, y)]
        _, _, height, family, facing, habit = table
        blots = slanted(store, drops[air.VX], drops[air.VY], _BACK_WALL_SPEED * store.rise)
        pose = np.where(height, blots, (x + y & 3) << 4 | facing)
        hits = hits_of(store, drops, (x, y, height), family, pose)
        hits[:, HABIT] = habit
        chips = None
        if any(record.solid for record in store.kind_records):
            chips = store.are_solid(drops[air.KIND]) & (fates == _STICKS)
            fates[chips] = _LOST
            chips &= habit == ON_LEDGE
        for index in hits[:, UNITS].nonzero()[0].tolist():
            hit, fate = hits[index].tolist(), fates.item(index)
            if fate == _SWALLOWED:
                store.ledger.absorbed += hit[UNITS]
            elif fate == _LOST:
                store.ledger.removed += hit[UNITS]
            elif fate == _STICKS and hit[HABIT] == ON_LEDGE and self._soak_ledge(hit):
                hits[index, UNITS] = 0
        if chips is not None and np.count_nonzero(chips):
            self._lay_chips(hits[chips])
        if len(hits := hits.compress(fates == _STICKS, 0)):
            self._paint(hits)
        return _by_surface(drops, outcome, fates)

    def _soak_ledge(self, hit: Mark) -> bool:
        level, x, y = self._store.level, hit[X], hit[Y] - 1
        if level.terrain.at_pixel(x, y) & NO_FLOOR:
            return False
        tile = level.projection.tile_of(x, y)
        return self._floors.soak(x, y, *tile, kind_of(hit[TINT]), hit[UNITS])

    def _lay_chips(self, hits: Array) -> None:
        store = self._store
        hits[:, SHAPE] = as_chips(store, kind_of(hits[:, TINT]), hits[:, SHAPE])
        hits[:, BULK] = hits[:, UNITS] = 0
        store.add_marks(hits)

    def splat_back_wall(self, x: int, y: int, kind: int, units: int, age: int) -> None:
        store = self._store
        radius = math.sqrt(units / 255 / math.pi)
        size = np.clip([round(shapes.size_for(radius))], 0, shapes.LARGEST_BLOT)
        shape = shapes.shape_of(BLOT, size, int(self._dice.integers(16)) << 4)
        hits = new_blots(store, (np.array([x]), np.array([y]), BACK), shape, kind)
        hits[:, UNITS] = units
        if age:
            hits[:, TINT] -= age << BIRTH_SHIFT
            store.add_marks(hits)
        else:
            self._paint(hits)
            self._runs.settle()

    def _paint(self, hits: Array) -> None:
        growth = Growth(self._store, hits)
        trails = Trails(self._store, growth.around)
        overflows = []
        for grown in growth.grown:
            blot = grown.blot
            if grown.habit == ON_CEILING and blot[BULK] >= _DRIP_BULK:
                self.dripping[blot[X], blot[Y]] = None
            elif grown.habit == ON_WALL and blot[BULK] >= _STREAK_BULK:
                side = _SIDES[blot[SHAPE] & 3] if shapes.family_of(blot[SHAPE]) == CRUST else 0
                if surplus := self._start_runs(grown, side, trails):
                    overflows.append((blot, side, surplus))
        growth.lay(trails.laid)
        for blot, side, surplus in overflows:
            self._runs.arrive((blot[X], blot[Y], blot[Z]), side, kind_of(blot[TINT]), surplus)

    def _start_runs(self, grown: Grown, side: int, trails: Trails) -> int:
        """Streaks start only as a blot doubles, so a much-hit wall never gets a curtain.

        Returns the units that a full blot has given up instead.
        """
        blot, before = grown.blot, grown.before
        runs = [True] if before < _RUNNER_BULK <= blot[BULK] else []
        doubled = (blot[BULK] // _STREAK_BULK).bit_length() > (before // _STREAK_BULK).bit_length()
        surplus = max(0, min(blot[UNITS] - _HELD_UNITS, grown.arrived)) * (before >= _RUNNER_BULK)
        if not (doubled or runs or surplus):
            return 0
        roll = self._dice.random() * doubled
        runs += [False] * ((roll > 0.15) + (roll > 0.65))
        if not runs:
            blot[UNITS] -= surplus
            return surplus
        share = int(blot[UNITS] * RUN_SHARE / len(runs))
        for runner in runs:
            outlet = len(self._runs.active) < MAX_RUNS and self._outlet(blot, side, runner)
            if outlet and (run := self._runs.plan(trails, outlet, side, runner)):
                blot[UNITS] -= share
                trails.laid.append(self._runs.begin(run, kind_of(blot[TINT]), share))
        return 0

    def _outlet(self, blot: Mark, side: int, runner: bool) -> Place | None:
        """A place just inside the lower edge of a blot, on the same wall."""
        store, level = self._store, self._store.level
        x, y, z = blot[:SHAPE]
        radius = shapes.RADII.item(shapes.size_of(blot[SHAPE]))
        aside = 0 if side else (2 * self._dice.random() - 1) * (0.2 if runner else 0.68)
        if not side:
            radius /= math.sqrt(shapes.BLOT_STRETCHES[blot[SHAPE] & 3])
        across = round(radius * aside * level.projection.unit[0])
        lower = round(radius * 0.7 * math.sqrt(1 - (aside / 0.7) ** 2) * store.rise)
        if level.view == "side":
            joined = side or in_sight(
                level.terrain, x + 0.5, y + 0.5, x + across + 0.5, y + lower + 0.5
            )
            return (x, y, z) if side or not joined else (x + across, y + lower, z)
        reach = store.foot_reach
        foot = foot_line(level.terrain, x, y, reach)[reach + across]
        if foot == NO_FOOT or level.terrain.at_pixel(x + across, foot) & OUTSIDE:
            return None
        return x + across, foot, max(1, z - lower)

    def drip(self, ticks: int) -> None:
        """Ceiling pools let drops fall at random, and shrink, until they are spatters or dry."""
        store = self._store
        chance = ticks * store.config.drip_rate / TICKS_PER_SECOND
        rolls = zip(self.dripping, self._dice.random(len(self.dripping)).tolist(), strict=True)
        places = [(x, y, GROUND) for (x, y), roll in rolls if roll < chance]
        if not places:
            return
        slots = store.marks.find(np.array(places), CRUST).tolist()
        shrunk = {}
        for (x, y, _), slot in zip(places, slots, strict=True):
            blot = store.marks.read(slot)
            wet = blot and blot[TINT] >= first_wet_tint(store) and blot[BULK] >= _DRIP_BULK
            if not (blot and wet and blot[SHAPE] & 3 == FACING_DOWN) or self._is_shut(x, y + 1):
                del self.dripping[x, y]
                continue
            units = -(-blot[UNITS] * _BULK_OF_A_DRIP // blot[BULK])
            blot[UNITS] -= units
            blot[BULK] -= _BULK_OF_A_DRIP
            size = min(size_of_bulk(blot[BULK]), shapes.size_of(blot[SHAPE]))
            blot[SHAPE] = shapes.resized(blot[SHAPE], size)
            shrunk[slot] = blot
            self._runs.hang(x, y + 1, kind_of(blot[TINT]), units)
        store.marks.rewrite(np.array(list(shrunk)), np.array(list(shrunk.values()), np.int32))

    def _is_shut(self, x: int, y: int) -> bool:
        return bool(self._store.level.terrain.at_pixel(x, y) & (WALL | ABSORB))


def _by_surface(drops: Array, outcome: Array, fates: Array) -> Iterator[tuple[str, Array]]:
    for end, surface in _SURFACES.items():
        ended = outcome == end
        yield surface, drops[:, ended & (fates != _SWALLOWED)]
        yield "absorb", drops[:, ended & (fates == _SWALLOWED)]
