"""Blood that runs down a wall: short streaks, and runners that reach its foot or its edge."""

import math
from dataclasses import dataclass

import numpy as np

from retroblood.arrays import Array
from retroblood.level.faces import BACK, GROUND
from retroblood.level.footing import NO_FOOT, foot_line
from retroblood.level.spans import CLEAR, OPEN, span
from retroblood.level.terrain import ABSORB, NO_FLOOR, WALL
from retroblood.motion.blots import AT_FOOT, HABIT, Growth, bulk_of
from retroblood.motion.drops import SHOWER, bead
from retroblood.motion.floors import Floors
from retroblood.motion.wet import Mark, Place, Trails, passes, rows_round
from retroblood.store import shapes
from retroblood.store.clock import TICKS_PER_SECOND, kind_of, tint_of
from retroblood.store.marks import BULK, FIELDS, SHAPE, TINT, UNITS, X, Y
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
_FOOT_SIZE = 18
_KEPT_ROUTES = 256
_SLOWING = 1.7  # a run starts this many times as fast as its average
_DOWN = 0, 1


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


def ticks_due(tick: int, drops: int) -> int:
    """How many ticks runs and drips move by. In a shower of drops, which land on even ticks,
    they keep to those too, so that the stains are redrawn half as often."""
    return 1 if drops <= SHOWER else 2 * (tick % 2 == 0)


def slope_at(store: Store, x: int, y: int) -> int:
    """Which way the foot of a wall goes as it passes a pixel from left to right."""
    reach = store.foot_reach
    line = foot_line(store.level.terrain, x, y, reach)
    left, right = line[reach - 2], line[reach + 2]
    fall = (y if right == NO_FOOT else right) - (y if left == NO_FOOT else left)
    return shapes.FALLING if fall > 0 else shapes.RISING if fall else shapes.LEVEL


def _new_mark(place: Place, shape: int, tint: int, units: int) -> Mark:
    mark = [*place, *[0] * (FIELDS - len(place))]
    mark[SHAPE], mark[TINT], mark[UNITS] = shape, tint, units
    return mark


class Runs:
    def __init__(self, store: Store, dice: np.random.Generator, floors: Floors) -> None:
        self._store, self._dice, self._floors = store, dice, floors
        self._side = store.level.view == "side"
        self._surfaces = [store.level.faces.flags_of(face) for face in (GROUND, BACK)]
        self._routes: dict[tuple[Place, int], int] = {}  # where a spill's wet trail was last seen
        self._slots: dict[Place, int] = {}  # and where each run's mark was
        self.active: list[Run] = []
        self.waiting: list[Array] = []  # drops that join the air on this tick
        self._feet: list[Mark] = []  # hits at the feet of walls, painted before the tick ends

    def plan(self, trails: Trails, place: Place, side: int, runner: bool) -> Run | None:
        """A run from a place, unless the wall is too short there or the way is taken."""
        if len(self.active) >= MAX_RUNS:
            return None
        if runner:
            taken = any(map(_is_runner, trails.near(place, _RUNNERS_LANE)))
            return None if taken else self._runner(place, side, self._steps_below(place, side))
        if trails.near(place, _LANE):
            return None
        room = int(self._steps_below(place, side)) - _TIP_STEPS
        length = min(int(self._dice.integers(*_STREAK_STEPS)), room)
        ticks = TICKS_PER_SECOND + int(self._dice.integers(-3, 6))
        return Run(*place, side, length, ticks, 0) if length >= 3 else None

    def _runner(self, place: Place, side: int, steps: float) -> Run | None:
        ticks = round(TICKS_PER_SECOND * math.sqrt(steps / TRAIL_STEPS))
        return Run(*place, side, math.ceil(steps), ticks, 1) if steps else None

    def begin(self, run: Run, kind: int, units: int) -> Mark:
        """Returns the run's first mark, for the caller to lay."""
        style = int(self._dice.integers(8))
        # On the side of a solid half of a trail is cut off by the edge, so it takes the widest.
        width = _RUNNER_WIDTH + abs(run.side) if run.to_the_end else style & 1
        pose = shapes.RUNNING | width << 2 | style >> 1 << 4 | shapes.ROOTED
        self.active.append(run)
        self._slots.pop(run.place, None)
        tint = tint_of(self._store.clock.now, kind)
        return _new_mark(run.place, shapes.shape_of(TRAIL, 0, pose), tint, units)

    def _slots_round(self, place: Place) -> Array:
        store = self._store
        return store.marks.slots(rows_round(store, np.array([place[X]]), np.array([place[Y]])))

    def trickle(self, x: int, y: int, kind: int) -> None:
        """A pool on a ledge sends a streak down the front of the solid under (x, y)."""
        store, place = self._store, (x, y + 1, GROUND)
        margin = int(_LANE * store.rise) + 1
        if span(store.level.terrain, x - margin, y, (1, 0), OPEN, 2 * margin + 1) > 2 * margin:
            trails = Trails(store, store.marks.records.take(self._slots_round(place), 0))
            if run := self.plan(trails, place, 0, False):
                self._lay([self.begin(run, kind, 0)])

    def spill(self, x: int, y: int, side: int, kind: int, units: int) -> None:
        """Send blood over the end of a ledge, by the way that it went before if that is wet.

        Call `settle` afterwards.
        """
        place = x, y + 1, GROUND
        run = self._runner(place, side, self._steps_below(place, side))
        if run and len(self.active) < MAX_RUNS and not self._has_route(place, kind):
            self._gather(x, y, kind, 0)  # the lip, which joins the pool to its runner
            self.settle()
            self._lay([self.begin(run, kind, units)])
        elif not self._join(place, units):
            self.arrive(place, side, kind, units)

    def _has_route(self, place: Place, kind: int) -> bool:
        """Whether a runner of a kind has left a wet trail from a place."""
        store = self._store

        def is_route(slot: int) -> bool:
            mark = store.marks.read(slot)
            if not (mark and _is_runner(mark) and kind_of(mark[TINT]) == kind):
                return False
            return passes(store, mark, place, 0)

        if (last := self._routes.get((place, kind))) is not None and is_route(last):
            return True
        if len(self._routes) > _KEPT_ROUTES:
            self._routes.clear()
        slots = self._slots_round(place)
        for slot in slots.compress(store.marks.records[slots, X] == place[X]).tolist():
            if is_route(slot):
                self._routes[place, kind] = slot
                return True
        return False

    def _join(self, place: Place, units: int) -> bool:
        """Add to a runner that is still on its way down from a place."""
        marks = self._store.marks
        for run in self.active:
            if run.to_the_end and run.side and run.x == place[X] and run.y >= place[Y]:
                near = run.y - place[Y] < self._room_below(place, run.side)
                if near and (mark := marks.read(slot := self._slot_of(run.place))):
                    mark[UNITS] += units
                    marks.rewrite(np.array([slot]), np.array([mark], np.int32))
                    return True
        return False

    def _slot_of(self, place: Place) -> int:
        """The newest trail at a place, or -1."""
        marks, slot = self._store.marks, self._slots.get(place, -1)
        mark = marks.read(slot)
        if not (mark and tuple(mark[:SHAPE]) == place and shapes.family_of(mark[SHAPE]) == TRAIL):
            slot = self._slots[place] = marks.find(np.array([place]), TRAIL).item()
        return slot

    def hang(self, x: int, y: int, kind: int, units: int) -> None:
        """Hang a bead at an open pixel. Much blood falls as a string of them."""
        count = min(8, 1 + units // 12)
        for number in range(count):
            share = units * (number + 1) // count - units * number // count
            ticks = 8 + 4 * number + int(self._dice.integers(4))
            self.waiting.append(bead(x + 0.5, y + 0.5, BEAD_SIZE, kind, share, ticks))

    def _steps_below(self, place: Place, side: int) -> float:
        return self._room_below(place, side) * TRAIL_STEPS / self._store.rise

    def _room_below(self, place: Place, side: int) -> int:
        """How many pixels of wall there are from a place downwards."""
        level, (x, y, z) = self._store.level, place
        if not self._side:
            return max(z, 0)
        known = level.terrain.memos.plain(Runs)
        room: int | None = known.get((place, side))
        if room is None:
            limit = int(_LONGEST * self._store.rise)
            room = span(level.terrain, x, y, _DOWN, self._surfaces[z != GROUND], limit)
            if side:
                room = span(level.terrain, x + side, y, _DOWN, CLEAR, room)
            known[place, side] = room
        return room

    def _lay(self, marks: list[Mark]) -> None:
        self._store.add_marks(np.array(marks, np.int32))

    def advance(self, ticks: int) -> None:
        """Move every run on. Call `settle` before the tick ends."""
        marks = self._store.marks
        moving = [(run, steps) for run in self.active if (steps := _stride(run, ticks))]
        if not moving:
            return
        places = [run.place for run, _ in moving]
        slots = marks.find(np.array(places), TRAIL)
        self._slots = dict(zip(places, slots.tolist(), strict=True))
        written: dict[int, list[int]] = {}
        passed = []
        for (run, steps), slot, mark in zip(
            moving, slots.tolist(), marks.records.take(slots, 0).tolist(), strict=True
        ):
            shape = mark[SHAPE]
            if slot < 0 or slot in written or shape & 3 != shapes.RUNNING:
                run.steps_left = 0  # its mark was cleaned away or evicted
                continue
            was = shapes.size_of(shape)
            length = min(was + steps, TRAIL_STEPS)
            run.steps_left -= length - was
            mark[SHAPE] = shapes.resized(shape, length)
            if run.steps_left <= 0 and not run.to_the_end:
                mark[SHAPE] |= shapes.ENDED
            elif run.steps_left <= 0 or length == TRAIL_STEPS:
                passed.append((run, mark[SHAPE], mark[TINT], mark[UNITS]))
                mark[SHAPE], mark[UNITS] = mark[SHAPE] | shapes.JOINED, 0
            written[slot] = mark
        # Not counted as feeding, or a cap would take a blot and leave its trails.
        marks.rewrite(np.array(list(written)), np.array(list(written.values()), np.int32))
        if further := [mark for end in passed if (mark := self._go_on(*end))]:
            self._lay(further)
        self.active = [run for run in self.active if run.steps_left > 0]

    def _go_on(self, run: Run, shape: int, tint: int, units: int) -> Mark | None:
        """A run has come to the end of its mark, and so to the next or to the end of its wall."""
        drop = max(1, int(self._store.rise))
        if run.steps_left > 0 and self._room_below(run.place, run.side) > drop:
            run.y, run.z = (run.y + drop, run.z) if self._side else (run.y, run.z - drop)
            self._slots.pop(run.place, None)
            variant = (shape + 16 & 48) | shape & ~(48 | shapes.ROOTED)
            return _new_mark(run.place, shapes.resized(variant, 0), tint, units)
        run.steps_left = 0
        run_so_far = math.ceil(shapes.size_of(shape) * self._store.rise / TRAIL_STEPS)
        self.arrive(run.place, run.side, kind_of(tint), units, run_so_far)
        return None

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
        if flags(x + side, y) & ABSORB:
            self._store.ledger.absorbed += units
        elif flags(x + side, y) & WALL:
            self._gather(x + side, y - 1, kind, units)
        else:
            self.hang(x + side * bool(flags(x, y) & WALL), y, kind, units)

    def _gather(self, x: int, y: int, kind: int, units: int) -> None:
        """Blood collects along the foot of a wall, from the open pixel (x, y)."""
        store, level = self._store, self._store.level
        if level.terrain.at_pixel(x, y) & NO_FLOOR:
            store.ledger.absorbed += units
            return
        slope = shapes.FLAT if self._side else slope_at(store, x, y)
        shape = shapes.shape_of(
            shapes.CRUST, _FOOT_SIZE, shapes.FACING_UP | slope << 2 | x % 4 << 4
        )
        if units and self._floors.soak(x, y, *level.projection.tile_of(x, y), kind, units):
            units = 0
        y += self._side
        if level.terrain.at_pixel(x, y) not in self._surfaces[GROUND]:
            store.ledger.removed += units
            return
        foot = _new_mark((x, y, GROUND), shape, tint_of(store.clock.now, kind), units)
        foot[BULK], foot[HABIT] = bulk_of(_FOOT_SIZE), AT_FOOT
        self._feet.append(foot)

    def settle(self) -> None:
        """Paint what has gathered at the feet of walls, in one batch."""
        if self._feet:
            Growth(self._store, np.array(self._feet, np.int32)).lay()
            self._feet.clear()


def _is_runner(trail: Mark) -> bool:
    return trail[SHAPE] >> 2 & 3 >= _RUNNER_WIDTH


def _stride(run: Run, ticks: int) -> int:
    """The steps that a run takes in some ticks. It slows as it goes."""
    left, first = run.steps_left, run.ticks_left
    run.ticks_left -= ticks
    for due in range(first, first - ticks, -1):
        time = due if due > 1 else 1
        left -= int(left * _SLOWING / time + time * 0.618 % 1)
        if left <= 0:
            return max(1, run.steps_left)
    return run.steps_left - left
