"""Blood that runs down a wall: short streaks, and runners that reach its foot or its edge."""

from dataclasses import dataclass

import numpy as np

from retroblood.arrays import Array
from retroblood.level.faces import BACK, GROUND, WALL_TOP
from retroblood.level.terrain import ABSORB, OUTSIDE, WALL
from retroblood.motion.drops import bead
from retroblood.motion.floors import Floors
from retroblood.store import shapes
from retroblood.store.clock import kind_of, tint_of
from retroblood.store.marks import SHAPE, TINT, UNITS, X, Y, new_marks
from retroblood.store.marks import Z as HEIGHT
from retroblood.store.shapes import TRAIL, TRAIL_STEPS
from retroblood.store.store import Store

MAX_RUNS = 96
BEAD_SIZE = 11
_LONGEST = 8  # tiles
_FOOT_SIZE = 14


@dataclass(slots=True)
class Run:
    """The mark of a run stands at (x, y, z) and carries its units. Each covers one tile of it."""

    x: int
    y: int
    z: int
    steps_left: int
    pace: int  # ticks to a step
    to_the_end: int  # 1 for a runner, 0 for a streak
    end_x: int
    end_y: int
    hangs: int  # 1 if it ends at an edge, 0 at a foot


class Runs:
    def __init__(self, store: Store, dice: np.random.Generator, floors: Floors) -> None:
        self._store, self._dice, self._floors = store, dice, floors
        self._side = store.level.view == "side"
        self.active: list[Run] = []
        self.beads: list[Array] = []  # drops that join the air on this tick

    def start(
        self, place: tuple[int, int, int], side: int, kind: int, units: int, steps: int | None
    ) -> bool:
        """Start a streak of `steps`, or a runner if that is None. False if there is no room.

        `side` is the way that a side-view solid faces there (-1 or 1), and 0 on any other wall.
        """
        x, y, z = place
        if len(self.active) >= MAX_RUNS or any((r.x, r.y, r.z) == place for r in self.active):
            return False
        room, hangs = self._room_below(x, y, z, side)
        most = int(room * TRAIL_STEPS / self._store.rise)
        if not room or (steps is not None and most < 3):
            return False
        end_y = y + room - (not hangs) if self._side else y
        if steps is None:
            run = Run(x, y, z, most + 1, 1, 1, x + side * (not hangs), end_y, hangs)
        else:
            steps = min(steps, most - 1)
            run = Run(x, y, z, steps, max(1, round(20 / steps)), 0, x, end_y, hangs)
        width = 2 + int(self._dice.integers(2)) if steps is None else int(self._dice.integers(2))
        pose = shapes.RUNNING | width << 2 | int(self._dice.integers(16)) << 4
        self._lay(run, shapes.shape_of(TRAIL, 0, pose), kind, units)
        self.active.append(run)
        return True

    def spill(self, x: int, y: int, side: int, kind: int, units: int) -> None:
        """Send blood over the end of a ledge. It joins a run that has just gone that way."""
        place = x, y + 1, GROUND
        marks = self._store.marks
        if any((run.x, run.y, run.z) == place for run in self.active):
            slots = marks.find(np.array([place]), TRAIL)
            if slots[0] >= 0:
                records = marks.records[slots]
                records[:, UNITS] += units
                marks.rewrite(slots, records, fed=True)
                return
        if not self.start(place, side, kind, units, None):
            self.hang(x + side, y + 1, kind, units)

    def hang(self, x: int, y: int, kind: int, units: int) -> None:
        """Hang a bead at an open pixel. Much blood falls as a string of them."""
        count = min(8, 1 + units // 12)
        for number in range(count):
            share = units * (number + 1) // count - units * number // count
            ticks = 8 + 4 * number + int(self._dice.integers(4))
            self.beads.append(bead(x + 0.5, y + 0.5, BEAD_SIZE, kind, share, ticks))

    def _room_below(self, x: int, y: int, z: int, side: int) -> tuple[int, int]:
        """How many pixels a run can go, and whether it then meets an edge rather than a foot."""
        level = self._store.level
        if not self._side:
            return (z if 0 < z < WALL_TOP else 0), 0
        rows = np.arange(y, y + int(_LONGEST * self._store.rise))
        beside = level.terrain.at(np.array([x + side]), rows)
        on_wall = level.faces.at(np.array([x]), rows) == (GROUND if side else BACK)
        stopped = ~on_wall | (beside & (WALL | ABSORB | OUTSIDE) > 0)
        room = int(stopped.argmax()) if stopped.any() else len(rows) - 1
        return room, int(not beside[room] & WALL)

    def _lay(self, run: Run, shape: int, kind: int, units: int) -> None:
        store = self._store
        tint = tint_of(store.clock.now, kind)
        record = new_marks(np.array([run.x]), np.array([run.y]), shape, tint)
        record[0, HEIGHT], record[0, UNITS] = run.z, units
        store.marks.add(store.blocks.rows_at(record[:, X], record[:, Y]), record)

    def advance(self) -> None:
        store = self._store
        moving = [run for run in self.active if store.clock.tick % run.pace == 0]
        if not moving:
            return
        slots = store.marks.find(np.array([(run.x, run.y, run.z) for run in moving]), TRAIL)
        records = store.marks.records[slots]
        arrived, continued = [], []
        for index, (run, shape) in enumerate(zip(moving, records[:, SHAPE].tolist(), strict=True)):
            run.steps_left -= 1
            length, carried = shapes.size_of(shape) + 1, int(records[index, UNITS])
            if slots[index] < 0 or slots[index] in slots[:index] or shape & 3 != shapes.RUNNING:
                run.steps_left, slots[index] = 0, -1  # its mark was cleaned away or evicted
                continue
            ending = shapes.RUNNING
            if run.steps_left <= 0:
                ending = shapes.JOINED if run.to_the_end else shapes.ENDED
                if run.to_the_end:
                    arrived.append((run, kind_of(int(records[index, TINT])), carried))
            elif length >= TRAIL_STEPS:
                ending = shapes.JOINED
                continued.append((run, shape, kind_of(int(records[index, TINT])), carried))
            records[index, SHAPE] = shapes.resized(shape, min(length, TRAIL_STEPS)) | ending
            records[index, UNITS] *= ending != shapes.JOINED
        store.marks.rewrite(slots[slots >= 0], records[slots >= 0], fed=True)
        for run, shape, kind, carried in continued:
            self._continue(run, shape, kind, carried)
        for run, kind, carried in arrived:
            self._arrive(run, kind, carried)
        self.active = [run for run in self.active if run.steps_left > 0]

    def _continue(self, run: Run, shape: int, kind: int, units: int) -> None:
        drop = int(self._store.rise)
        run.y, run.z = (run.y + drop, run.z) if self._side else (run.y, run.z - drop)
        place = np.array([[run.x], [run.y], [run.z]])
        if (self._side or run.z > 0) and self._store.level.faces.can_hold(*place)[0]:
            self._lay(run, shapes.resized(shape, 0) ^ 0x50, kind, units)
        else:
            run.steps_left = 0
            self._arrive(run, kind, units)

    def _arrive(self, run: Run, kind: int, units: int) -> None:
        supported = self._store.level.terrain.at_pixel(run.end_x, run.end_y + 1) & WALL
        if run.hangs or (self._side and not supported):
            self.hang(run.end_x, run.end_y, kind, units)
        else:
            self._floors.gather(run.end_x, run.end_y, kind, units, _FOOT_SIZE)
