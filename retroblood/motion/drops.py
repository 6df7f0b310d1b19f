"""Drops in the air: arrays, never objects, oldest first."""

import math
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.level.faces import BACK
from retroblood.level.rays import cast, pixel
from retroblood.level.terrain import ABSORB, WALL
from retroblood.store.clock import TICKS_PER_SECOND
from retroblood.store.shapes import FACING_STEPS
from retroblood.store.store import Store

# Map pixels and pixels a second. Z is height, AGE is in ticks and below zero for a hanging bead.
X, Y, Z, VX, VY, VZ, SIZE, KIND, UNITS, AGE = range(10)
FIELDS = 10
_MOTION = VZ + 1
# How a drop's next tick ends. A wall is STRUCK plus the way that it faces.
FLYING, LANDED, LOST, CAUGHT, STRUCK = range(5)
TICK = 1 / TICKS_PER_SECOND

SHOWER = 64  # with more drops in the air, work waits for the even ticks
# Arrays, because numpy takes twice as long over a plain number.
_ZERO, _ONE, _NEARLY_ZERO = (np.array(number, np.float32) for number in (0, 1, -1e-9))
LONGEST_FLIGHT = 12 * TICKS_PER_SECOND
_STOPPED = np.full((3, 3), LOST, np.uint8)  # by the step into the wall, [down, across]
_STOPPED[-FACING_STEPS[:, Y], -FACING_STEPS[:, X]] = STRUCK + np.arange(len(FACING_STEPS))


def volume_of(drops: Array) -> int:
    return int(drops[UNITS].sum(dtype=np.float64))


class Arrivals(NamedTuple):
    drops: Array
    outcome: Array


class Drops:
    """`state` is now and `ahead` is one tick on, stopped at whatever the drop will hit.

    Drawing between the two can never show a drop beyond a wall.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._side = store.level.view == "side"
        self.state = np.zeros((FIELDS, 0), np.float32)
        self.ahead = self.state[:_MOTION]
        self.outcome = np.zeros(0, np.uint8)
        self.revision = 0
        self.clipped = 0
        self.apply_settings()

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def volume(self) -> int:
        return volume_of(self.state)

    def apply_settings(self) -> None:
        """Solve one tick of gravity and drag exactly."""
        config = self._store.config
        gravity, drag = config.gravity * self._store.rise, config.drag
        coast = -math.expm1(-drag * TICK) / drag if drag > 1e-6 else TICK
        self._coast, self._kept = (np.array(f, np.float32) for f in (coast, math.exp(-drag * TICK)))
        fall = gravity * ((TICK - coast) / drag if drag > 1e-6 else TICK * TICK / 2)
        self._down, way = (Y, 1) if self._side else (Z, -1)
        self._fall, self._pull = (np.array(way * f, np.float32) for f in (fall, gravity * coast))

    def arrive(self, may_wait: bool) -> Arrivals | None:
        """Move on by a tick, and take out the drops whose flight has ended.

        Landing a few drops costs nearly as much as landing twice as many, so if they `may_wait`,
        they rest where they fell until the next tick's join them.
        """
        if not len(self):
            return None
        state, outcome = self.state, self.outcome
        over = outcome.astype(bool)
        ended = over.nonzero()[0]
        if waits := may_wait and len(self) > SHOWER:
            for field in range(Z if self._side else VX, _MOTION):
                self.ahead[field][ended] = state[field].take(ended)
        state[:_MOTION] = self.ahead
        state[AGE] += _ONE
        if waits or not len(ended):
            return None
        self.state = state.take((~over).nonzero()[0], 1)
        return Arrivals(state.take(ended, 1), outcome.take(ended))

    def keep(self, which: slice) -> None:
        """Remove all other drops. Call `aim` afterwards."""
        self._store.ledger.removed += self.volume
        self.state = self.state[:, which]
        self._store.ledger.removed -= self.volume

    def aim(self, *launched: Array) -> None:
        """Add new drops, hold max_drops, and work out where the next tick takes each."""
        if launched:
            self.state = np.concatenate((self.state, *launched), 1)
        excess = self.state.shape[1] - self._store.config.max_drops
        if excess > 0:
            self.keep(slice(excess, None))
            self.clipped += excess
        if not (self.state.shape[1] or len(self)):
            return
        self.revision += 1
        state = self.state
        ahead = self.ahead = np.empty((_MOTION, state.shape[1]), np.float32)
        np.multiply(state[VX:_MOTION], self._coast, out=ahead[:VX])
        np.multiply(state[VX:_MOTION], self._kept, out=ahead[VX:])
        ahead[:VX] += state[:VX]
        ahead[self._down] += self._fall
        ahead[self._down + VX] += self._pull
        self.outcome = self._meet_back_wall() if self._side else self._meet_floor()
        if state.shape[1] and state.item(AGE, 0) >= LONGEST_FLIGHT - TICKS_PER_SECOND:
            self.outcome[state[AGE] >= LONGEST_FLIGHT] = LOST
        if self._store.level.terrain.used & (WALL | ABSORB * self._side):
            self._meet_walls()

    def _meet_floor(self) -> Array:
        landing = self.ahead[Z] <= _ZERO
        which = landing.nonzero()[0]
        if len(which):
            start, step = self.state[:VX].take(which, 1), self.ahead[:VX].take(which, 1)
            step -= start
            step *= start[Z] / np.minimum(step[Z], _NEARLY_ZERO)
            start -= step
            self.ahead[X][which], self.ahead[Y][which], self.ahead[Z][which] = start
        outcome: Array = landing.view(np.uint8)
        return outcome

    def _meet_back_wall(self) -> Array:
        state, ahead, level = self.state, self.ahead, self._store.level
        hanging = (state[AGE] < 0).nonzero()[0]
        ahead[:, hanging] = state[:_MOTION].take(hanging, 1)
        outcome: Array = (ahead[Y] > level.terrain.bounds.bottom + 1) * np.uint8(LOST)
        which = ((state[Z] > 0) & (ahead[Z] <= 0)).nonzero()[0]
        if len(which):
            outcome[which[level.faces.at(*pixel(ahead[:Z].take(which, 1))) == BACK]] = LANDED
        return outcome

    def _meet_walls(self) -> None:
        state, ahead, terrain = self.state, self.ahead, self._store.level.terrain
        stoppers = WALL | ABSORB if self._side else WALL
        start_y, end_y = state[Y], ahead[Y]
        if self._side:  # a wall that reaches the top of the map cannot be flown over
            start_y, end_y = (np.maximum(y, terrain.bounds.top) for y in (start_y, end_y))
        hits = cast(terrain, state[X], start_y, ahead[X], end_y, stoppers)
        which = hits.ray
        if not len(which):
            return
        ahead[X][which], ahead[Y][which] = hits.x + 0.5, hits.y + 0.5
        height = state[Z].take(which)
        ahead[Z][which] = height + (ahead[Z].take(which) - height) * hits.share
        self.outcome[which] = _STOPPED[hits.blocked_y - hits.y, hits.blocked_x - hits.x]


def bead(x: float, y: float, size: float, kind: int, units: int, hang_ticks: int) -> Array:
    """A drop that swells where it hangs, and then falls."""
    return np.array((x, y, 0, 0, 0, 0, size, kind, units, -hang_ticks), np.float32)[:, None]
