"""The lines along which walls meet the floor. Two faces are one wall if such a line joins them."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from retroblood.arrays import Array
from retroblood.level.terrain import WALL, Terrain

NO_FOOT = -(1 << 30)
_MAX_CACHED = 1 << 21  # numbers


class _Lines:
    """What has been traced in one revision of a terrain."""

    def __init__(self, revision: int) -> None:
        self.revision = revision
        self.steps: dict[tuple[int, int, int], int] = {}
        self.traced: dict[tuple[int, int, int], Array] = {}


_LINES: WeakKeyDictionary[Terrain, _Lines] = WeakKeyDictionary()


def foot_line(terrain: Terrain, x: int, y: int, reach: int) -> Array:
    """The row of the foot through (x, y) in each column within `reach`, or NO_FOOT past its end.

    A foot is an open pixel with wall just above it. The line turns corners, and ends at a jog.
    """
    lines = _LINES.get(terrain)
    if not lines or lines.revision != terrain.revision or len(lines.traced) * reach > _MAX_CACHED:
        lines = _LINES[terrain] = _Lines(terrain.revision)
    line = lines.traced.get((x, y, reach))
    if line is None:
        left, right = (_trace(terrain, lines, x, y, way, reach) for way in (-1, 1))
        line = lines.traced[x, y, reach] = np.array([*left[::-1], y, *right], np.int32)
    return line


def on_foot_lines(
    terrain: Terrain, feet: Array, which: Array, x: Array, y: Array, reach: int
) -> Array:
    """Whether each (x, y) lies on the line through row `which` of `feet`, within `reach`."""
    lines = np.array([foot_line(terrain, left, top, reach) for left, top in feet[:, :2].tolist()])
    column = x - feet[:, 0].take(which)
    rows = lines.take(which * (2 * reach + 1) + column + reach, mode="clip")
    joined: Array = (rows == y) & (abs(column) <= reach)
    return joined


def _trace(terrain: Terrain, lines: _Lines, x: int, y: int, way: int, reach: int) -> list[int]:
    rows = [NO_FOOT] * reach
    for index in range(reach):
        spot = x + index * way, y, way
        known = lines.steps.get(spot)
        y = lines.steps[spot] = _step(terrain, *spot) if known is None else known
        if y == NO_FOOT:
            break
        rows[index] = y
    return rows


def _step(terrain: Terrain, x: int, y: int, way: int) -> int:
    """The foot in the next column, reached through open pixels only."""
    projection, flags = terrain.projection, terrain.at_pixel
    steepest = max(2, math.ceil(projection.tile_height / projection.tile_width))
    if not flags(x + way, y) & WALL:
        rows = range(y, y - steepest - 1, -1)
        return next((row for row in rows if flags(x + way, row - 1) & WALL), NO_FOOT)
    for row in range(y + 1, y + steepest + 1):
        if flags(x, row) & WALL:
            break
        if not flags(x + way, row) & WALL:
            return row
    return NO_FOOT
