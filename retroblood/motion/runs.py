"""Blood that runs down a wall: short streaks, and runners that reach its foot or its edge."""

import math
from dataclasses import dataclass

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.faces import BACK, GROUND
from retroblood.level.footing import NO_FOOT, foot_line
from retroblood.level.spans import flags_where, span
from retroblood.level.terrain import ABSORB, NO_FLOOR, WALL
from retroblood.motion.blots import new_blots, paint_blots
from retroblood.motion.drops import bead
from retroblood.motion.floors import Floors
from retroblood.store import shapes
from retroblood.store.clock import TICKS_PER_SECOND, WET, birth_of, kind_of, tint_of
from retroblood.store.marks import SHAPE, TINT, UNITS, X, Y, Z, new_marks
from retroblood.store.shapes import TRAIL, TRAIL_STEPS
from retroblood.store.store import Store

MAX_RUNS = 96
BEAD_SIZE = 11
_LONGEST = 4  # tiles, after which a runner falls as a bead
_STREAK_STEPS = (6, 19)
_TIP_STEPS = 5  # the room that a streak's detached drop needs
# Tiles that a new run keeps from any wet trail, and a runner from any other runner.
_LANE, _RUNNERS_LANE = 0.11, 0.42
_RUNNER_WIDTH = 2  # of the four widths, the first that is a runner's
_FOOT_SIZE, _LARGEST_FOOT = 18, 24
_SLOWING = 1.7  # a run starts this many times as fast as its average
_DOWN = 0, 1
_AIR = flags_where(lambda flags: not flags & NO_FLOOR)
Place = tuple[int, int, int]


@dataclass(slots=True)
class Run:
    """The mark of a run stands at (x, y, z) and carries its units. Each covers one tile of it."""

    x: int
    y: int
    z: int
    side: int  # the way that a side-view solid faces here, -1 or 1, and 0 on any other wall
    steps_left: int
    ticks_left: int
    to_the_end: int  # 1 for a runner, 0 for a streak

    @property
    def place(self) -> Place:
        return self.x, self.y, self.z


def slope_at(level: Level, x: int, y: int) -> int:
    """Which way the foot of a wall goes as it passes a pixel from left to right."""
    left, _, _, _, right = (
        y if row == NO_FOOT else row for row in foot_line(level.terrain, x, y, 2)
    )
    return shapes.FALLING if right > left else shapes.RISING if right < left else shapes.LEVEL


class Runs:
    def __init__(self, store: Store, dice: np.random.Generator, floors: Floors) -> None:
        self._store, self._dice, self._floors = store, dice, floors
        self._side = store.level.view == "side"
        self._surfaces = [store.level.faces.flags_of(face) for face in (GROUND, BACK)]
        self.active: list[Run] = []
        self.waiting: list[Array] = []  # drops that join the air on this tick

    def plan(self, place: Place, side: int, runner: bool) -> Run | None:
        """A run from a place, unless the wall is too short there or the way is taken."""
        if len(self.active) >= MAX_RUNS:
            return None
        trails = self._trails_near(place, _RUNNERS_LANE if runner else _LANE)
        if (_are_runners(trails) | (not runner)).any():
            return None
        steps = self._steps_below(place, side)
        if runner:
            return self._runner(place, side, steps)
        length = min(int(self._dice.integers(*_STREAK_STEPS)), int(steps) - _TIP_STEPS)
        ticks = TICKS_PER_SECOND + int(self._dice.integers(-3, 6))
        return Run(*place, side, length, ticks, 0) if length >= 3 else None

    def _runner(self, place: Place, side: int, steps: float) -> Run | None:
        ticks = round(TICKS_PER_SECOND * math.sqrt(steps / TRAIL_STEPS))
        return Run(*place, side, math.ceil(steps), ticks, 1) if steps else None

    def begin(self, run: Run, kind: int, units: int) -> None:
        style = int(self._dice.integers(8))
        # On the side of a solid half of a trail is cut off by the edge, so it takes the widest.
        width = _RUNNER_WIDTH + abs(run.side) if run.to_the_end else style & 1
        pose = shapes.RUNNING | width << 2 | style >> 1 << 4 | shapes.ROOTED
        self._lay(run, shapes.shape_of(TRAIL, 0, pose), tint_of(self._store.clock.now, kind), units)
        self.active.append(run)

    def trickle(self, x: int, y: int, kind: int) -> None:
        """A pool on a ledge sends a streak down the front of the solid under (x, y)."""
        margin = int(_LANE * self._store.rise) + 1
        beside = self._store.level.terrain.within(Box(x - margin, y, x + margin + 1, y + 1))
        if not (beside & WALL).any() and (run := self.plan((x, y + 1, GROUND), 0, False)):
            self.begin(run, kind, 0)

    def spill(self, x: int, y: int, side: int, kind: int, units: int) -> None:
        """Send blood over the end of a ledge, by the way that it went before if that is wet."""
        place = x, y + 1, GROUND
        trails = self._trails_near(place, 0)
        trails = trails[_are_runners(trails) & (kind_of(trails[:, TINT]) == kind)]
        steps = self._steps_below(place, side)
        run = (
            None
            if len(trails) or len(self.active) >= MAX_RUNS
            else self._runner(place, side, steps)
        )
        if run:
            self._gather(x, y, kind, 0)  # the lip, which joins the pool to its runner
            self.begin(run, kind, units)
        elif not self._join(place, units):
            self.arrive(place, side, kind, units)

    def _join(self, place: Place, units: int) -> bool:
        """Add to a runner that is still on its way down from a place."""
        marks = self._store.marks
        for run in self.active:
            if run.to_the_end and run.side and run.x == place[X] and run.y >= place[Y]:
                slots = marks.find(np.array([run.place]), TRAIL)
                if slots[0] >= 0 and run.y - place[Y] < self._room_below(place, run.side):
                    records = marks.records[slots]
                    records[:, UNITS] += units
                    marks.rewrite(slots, records)
                    return True
        return False

    def hang(self, x: int, y: int, kind: int, units: int) -> None:
        """Hang a bead at an open pixel. Much blood falls as a string of them."""
        count = min(8, 1 + units // 12)
        for number in range(count):
            share = units * (number + 1) // count - units * number // count
            ticks = 8 + 4 * number + int(self._dice.integers(4))
            self.waiting.append(bead(x + 0.5, y + 0.5, BEAD_SIZE, kind, share, ticks))

    def _trails_near(self, place: Place, lane: float) -> Array:
        """The wet trails that pass within `lane` tiles of a place, or start a little below it."""
        store, (x, y, z) = self._store, place
        across = lane * store.level.projection.unit[0]
        slots = store.marks.slots(
            store.blocks.rows_under(Box(x, y, x, y).padded(*store.mark_reach))
        )
        marks = store.marks.records.take(slots, 0)
        trails = marks[
            (shapes.family_of(marks[:, SHAPE]) == TRAIL) & (abs(marks[:, X] - x) <= across)
        ]
        near = store.clock.now - birth_of(trails[:, TINT]) < WET
        if self._side:
            near &= trails[:, Z] == z
            below = trails[:, Y] - y
        else:
            near &= abs(trails[:, Y] - y) <= across + 1
            below = z - trails[:, Z]
        shape, tiles = trails[:, SHAPE], below / store.rise
        length = np.where(shape & 3 == shapes.ENDED, shapes.size_of(shape) / TRAIL_STEPS - 0.15, 1)
        found: Array = trails[near & (tiles + length >= 0) & (tiles < 0.6)]
        return found

    def _steps_below(self, place: Place, side: int) -> float:
        return self._room_below(place, side) * TRAIL_STEPS / self._store.rise

    def _room_below(self, place: Place, side: int) -> int:
        """How many pixels of wall there are from a place downwards."""
        level, (x, y, z) = self._store.level, place
        if not self._side:
            return max(z, 0)
        known = level.terrain.memo(Runs)
        room: int | None = known.get((place, side))
        if room is None:
            limit = int(_LONGEST * self._store.rise)
            room = span(level.terrain, x, y, _DOWN, self._surfaces[z != GROUND], limit)
            if side:
                room = span(level.terrain, x + side, y, _DOWN, _AIR, room)
            known[place, side] = room
        return room

    def _lay(self, run: Run, shape: int, tint: int, units: int) -> None:
        store = self._store
        record = new_marks(np.array([run.x]), np.array([run.y]), shape, tint)
        record[0, Z], record[0, UNITS] = run.z, units
        store.marks.add(store.blocks.rows_at(record[:, X], record[:, Y]), record)

    def advance(self) -> None:
        marks = self._store.marks
        moving = [(run, steps) for run in self.active if (steps := _stride(run))]
        if not moving:
            return
        slots = marks.find(np.array([run.place for run, _ in moving]), TRAIL)
        written: dict[int, list[int]] = {}
        passed = []
        for (run, steps), slot, mark in zip(
            moving, slots.tolist(), marks.records[slots].tolist(), strict=True
        ):
            shape = mark[SHAPE]
            if slot < 0 or slot in written or shape & 3 != shapes.RUNNING:
                run.steps_left = 0  # its mark was cleaned away or evicted
                continue
            length = min(shapes.size_of(shape) + steps, TRAIL_STEPS)
            run.steps_left -= length - shapes.size_of(shape)
            mark[SHAPE] = shapes.resized(shape, length)
            if run.steps_left <= 0 and not run.to_the_end:
                mark[SHAPE] |= shapes.ENDED
            elif run.steps_left <= 0 or length == TRAIL_STEPS:
                passed.append((run, mark[SHAPE], mark[TINT], mark[UNITS]))
                mark[SHAPE], mark[UNITS] = mark[SHAPE] | shapes.JOINED, 0
            written[slot] = mark
        # Not counted as feeding, or a cap would take a blot and leave its trails.
        marks.rewrite(np.array(list(written)), np.array(list(written.values()), np.int32))
        for run, shape, tint, units in passed:
            self._go_on(run, shape, tint, units)
        self.active = [run for run in self.active if run.steps_left > 0]

    def _go_on(self, run: Run, shape: int, tint: int, units: int) -> None:
        """A run has come to the end of its mark, and so to the next or to the end of its wall."""
        drop = max(1, int(self._store.rise))
        if run.steps_left > 0 and self._room_below(run.place, run.side) > drop:
            run.y, run.z = (run.y + drop, run.z) if self._side else (run.y, run.z - drop)
            variant = (shape + 16 & 48) | shape & ~(48 | shapes.ROOTED)
            self._lay(run, shapes.resized(variant, 0), tint, units)
        else:
            run.steps_left = 0
            run_so_far = math.ceil(shapes.size_of(shape) * self._store.rise / TRAIL_STEPS)
            self.arrive(run.place, run.side, kind_of(tint), units, run_so_far)

    def arrive(
        self, place: Place, side: int, kind: int, units: int, most: float = math.inf
    ) -> None:
        """Blood from a place on a wall reaches the floor below it, or hangs from the edge.

        In side view it goes at `most` so many pixels, and then hangs where it is.
        """
        x, y, _ = place
        if not self._side:
            self._gather(x, y, kind, units)
            return
        flags = self._store.level.terrain.at_pixel
        y += int(min(self._room_below(place, side), most))
        if flags(x + side, y) & WALL:
            self._gather(x + side, y - 1, kind, units)
        elif flags(x + side, y) & ABSORB:
            self._store.ledger.absorbed += units
        else:
            self.hang(x + side * bool(flags(x, y) & WALL), y, kind, units)

    def _gather(self, x: int, y: int, kind: int, units: int) -> None:
        """Blood collects along the foot of a wall, from the open pixel (x, y)."""
        store, level = self._store, self._store.level
        if level.terrain.at_pixel(x, y) & NO_FLOOR:
            store.ledger.absorbed += units
            return
        slope = shapes.FLAT if self._side else slope_at(level, x, y)
        shape = shapes.shape_of(
            shapes.CRUST, _FOOT_SIZE, shapes.FACING_UP | slope << 2 | x % 4 << 4
        )
        place = np.array([x]), np.array([y + self._side]), GROUND
        foot = new_blots(store, place, np.array([shape]), kind)
        if units and not self._floors.soak(x, y, *level.projection.tile_of(x, y), kind, units):
            foot[0, UNITS] = units
        if level.faces.can_hold(*place[:2], np.array([GROUND]))[0]:
            paint_blots(store, store.blocks.rows_at(*place[:2]), foot, 0.7, _LARGEST_FOOT)
        else:
            store.ledger.removed += int(foot[0, UNITS])


def _are_runners(trails: Array) -> Array:
    wide: Array = trails[:, SHAPE] >> 2 & 3 >= _RUNNER_WIDTH
    return wide


def _stride(run: Run) -> int:
    """The steps that a run takes on this tick. It slows as it goes."""
    ticks, run.ticks_left = max(run.ticks_left, 1), run.ticks_left - 1
    steps = int(run.steps_left * _SLOWING / ticks + ticks * 0.618 % 1)
    return max(1, min(steps, run.steps_left)) if steps or run.steps_left <= 0 else 0
