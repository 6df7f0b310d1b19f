"""Footprints and drag marks."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from retroblood.level.faces import GROUND
from retroblood.level.rays import in_sight, reach_down
from retroblood.level.terrain import ABSORB, OUTSIDE, WALL
from retroblood.store import shapes
from retroblood.store.clock import TICKS_PER_SECOND, WET, tint_of
from retroblood.store.marks import UNITS, new_marks
from retroblood.store.puddles import VISIBLE
from retroblood.store.store import Store

STRIDE, DRAG_STRIDE = 0.5, 0.2  # tiles between marks
_FOOT_GAP = 0.11  # tiles from the line of walking
_JUMP = 4.0  # tiles in one call: further than this is a teleport
_LOAD = 4  # units that feet take from a pool
_DRAG_TILES = 0.5  # a smear's length, as a share of a trail of prints
_MAX_STEPS = 1 << 14  # that wait for a tick, should a game walk while time stands still
_IDLE_TICKS = 10 * TICKS_PER_SECOND
_PRINT_SIZE, _SMEAR_SIZE = 18, 20


@dataclass(slots=True)
class _Track:
    owner: Any  # held, so that its id cannot pass to another object
    dragged: bool
    x: float
    y: float
    seen: int
    foot: int = 0
    wetness: float = 0.0  # 1 on leaving a pool, and 0 when the trail is spent
    kind: int = 0
    units: int = 0


class Tracks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unit = store.level.projection.unit
        self._side = store.level.view == "side"
        self._tracks: dict[Any, _Track] = {}
        self._steps: deque[tuple[_Track, float, float, float, float]] = deque(maxlen=_MAX_STEPS)

    def __len__(self) -> int:
        return len(self._tracks)

    @property
    def volume(self) -> int:
        return sum(track.units for track in self._tracks.values())

    def move(self, owner: Any, x: float, y: float, dragged: bool) -> None:
        key = _key_of(owner)
        track = self._tracks.get(key)
        if track is None:
            self._tracks[key] = _Track(owner, dragged, x, y, self._store.clock.tick)
            return
        track.seen, track.dragged = self._store.clock.tick, dragged
        across, down = self._unit
        east, south = (x - track.x) / across, (y - track.y) / down
        distance, stride = math.hypot(east, south), DRAG_STRIDE if dragged else STRIDE
        if distance > _JUMP:
            track.x, track.y = x, y
        elif distance >= stride:
            east, south = east / distance, south / distance
            for _ in range(int(distance / stride)):
                track.x += east * stride * across
                track.y += south * stride * down
                self._steps.append((track, track.x, track.y, east, south))

    def clear(self) -> None:
        self._store.ledger.removed += self.volume
        self._tracks.clear()
        self._steps.clear()

    def forget_idle(self) -> None:
        since = self._store.clock.tick - _IDLE_TICKS
        for key in [key for key, track in self._tracks.items() if track.seen < since]:
            self._store.ledger.removed += self._tracks.pop(key).units

    def tread(self) -> None:
        """Lay the marks of every step taken since the last tick."""
        if not self._steps:
            return
        store = self._store
        prints = [mark for step in self._steps if (mark := self._step(*step))]
        self._steps.clear()
        if not prints:
            return
        x, y, shape, tint, units = np.array(prints).T
        records = new_marks(x, y, shape, tint)
        records[:, UNITS] = units
        held = store.level.faces.can_hold(x, y, np.full_like(x, GROUND))
        store.ledger.absorbed += int(units[~held].sum())
        store.add_marks(records[held])

    def _step(
        self, track: _Track, x: float, y: float, east: float, south: float
    ) -> tuple[int, ...] | None:
        store = self._store
        level = store.level
        if self._side:
            ground = reach_down(level.terrain, x, y - 2, store.rise + 2, WALL)
            if ground is None:
                return None
            y = ground
        column, row = math.floor(x), math.floor(y)
        track.foot ^= 1
        puddle = None
        flags = level.terrain.at_pixel(column, row)
        if flags & (WALL | ABSORB) == ABSORB:  # water washes the feet
            store.ledger.absorbed += track.units
            track.wetness, track.units = 0, 0
        elif not flags & (WALL | OUTSIDE):
            puddle = store.puddles.at(x, y, *level.projection.tile_of(column, row))
        if puddle and store.clock.now - puddle.birth < WET:
            wanted = min(_LOAD - track.units, puddle.amount - VISIBLE)
            track.units += store.puddles.drain(puddle, wanted) if wanted > 0 else 0
            track.wetness, track.kind = 1.0, puddle.kind
            return None
        tiles = store.config.print_tiles * (_DRAG_TILES if track.dragged else 1)
        if track.wetness <= 1e-9 or not tiles:
            return None
        fade = min(shapes.FADES - 1, int((1 - track.wetness) * shapes.FADES))
        track.wetness -= (DRAG_STRIDE if track.dragged else STRIDE) / tiles
        left = min(track.units, max(0, math.ceil(track.wetness * _LOAD - 1e-6)))
        units, track.units = track.units - left, left
        tint = tint_of(store.clock.now, track.kind)
        if self._side:
            pose = shapes.FACING_UP | (column & 3) << 4
            return column, row + 1, shapes.shape_of(shapes.CRUST, 18 - fade, pose), tint, units
        if track.dragged:
            pose = fade | round(math.atan2(south, east) / math.tau * 32) % 32 << 3
            return column, row, shapes.shape_of(shapes.SMEAR, _SMEAR_SIZE, pose), tint, units
        pose = fade | track.foot << 3 | round(math.atan2(south, east) / math.tau * 16) % 16 << 4
        gap = _FOOT_GAP * (2 * track.foot - 1)
        foot_x, foot_y = x - south * gap * self._unit[0], y + east * gap * self._unit[1]
        if in_sight(level.terrain, x, y, foot_x, foot_y):
            column, row = math.floor(foot_x), math.floor(foot_y)
        return column, row, shapes.shape_of(shapes.PRINT, _PRINT_SIZE, pose), tint, units


def _key_of(owner: Any) -> Any:
    """Equal names are one walker. What cannot be hashed counts by identity."""
    try:
        hash(owner)
    except TypeError:
        return id(owner)
    return (owner,)
