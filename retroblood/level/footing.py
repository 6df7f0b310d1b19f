"""The lines along which walls meet the floor. Two faces are one wall if such a line joins them."""

import math
from array import array
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, counting
from retroblood.box import Box
from retroblood.level.memos import PAGE_BITS, Pages
from retroblood.level.terrain import WALL, Terrain

NO_FOOT = -(1 << 30)
_MAX_CACHED = 1 << 21  # numbers
_STRIDE = 64  # columns traced with one look at the terrain
_NO_LINE = array("i", [NO_FOOT])


class _Stretch(NamedTuple):
    """The feet from column `first` to `last` share one line, whose `rows` start at `left`."""

    first: int
    last: int
    left: int
    rows: array[int]


def is_foot(terrain: Terrain, x: int, y: int) -> bool:
    """A foot is an open pixel with wall just above it."""
    return bool(terrain.at_pixel(x, y - 1) & WALL and not terrain.at_pixel(x, y) & WALL)


def steepest_foot(terrain: Terrain) -> int:
    """The most rows by which a foot may differ from the next."""
    return max(2, math.ceil(terrain.projection.tile_height / terrain.projection.tile_width))


def _lines(terrain: Terrain, reach: int) -> Pages:
    around = reach + 1, (reach + 1) * steepest_foot(terrain) + 1
    return terrain.memos.paged(foot_line, around, _MAX_CACHED // (reach + 32) >> PAGE_BITS)


def foot_line(terrain: Terrain, x: int, y: int, reach: int) -> array[int]:
    """The row of the foot through (x, y) in each column within `reach`, or NO_FOOT past its end.

    The line turns corners, and ends at a jog.
    """
    page = _lines(terrain, reach)[x >> PAGE_BITS, y >> PAGE_BITS]
    line: array[int] | None = page.get((x, y))
    if line is None:
        for first, last, left, rows in page.get(_Stretch, ()):
            if first <= x <= last and rows[x - left] == y:
                break
        else:
            _, _, left, rows = _stretch_through(terrain, x, y, reach)
        line = page[x, y] = rows[x - left - reach : x - left + reach + 1]
    return line


def _stretch_through(terrain: Terrain, x: int, y: int, reach: int) -> _Stretch:
    """The feet beside one are soon wanted too, and gentle steps lead back the way they came."""
    spare = reach * is_foot(terrain, x, y)
    before, after = (_trace(terrain, x, y, way, reach + spare) for way in (-1, 1))
    rows, left = array("i", [*before[::-1], y, *after]), x - reach - spare
    first, last = x - _gentle_steps(y, before[:spare]), x + _gentle_steps(y, after[:spare])
    stretch, lines = _Stretch(first, last, left, rows), _lines(terrain, reach)
    feet = enumerate(rows[first - left : last - left + 1], first)
    for page in {(column >> PAGE_BITS, row >> PAGE_BITS) for column, row in feet}:
        lines[page].setdefault(_Stretch, []).append(stretch)
    return stretch


def _gentle_steps(y: int, rows: list[int]) -> int:
    for steps, row in enumerate(rows):
        if not -1 <= row - y <= 1:
            return steps
        y = row
    return len(rows)


def foot_rows(
    terrain: Terrain, x: Array, y: Array, chosen: Array, reach: int
) -> tuple[Array, Array]:
    """The lines through the `chosen` points, end to end, and where column 0 lies for each point.

    Take from them with clipping, which gives NO_FOOT for the points that were not chosen.
    """
    x, known = x.take(chosen), _lines(terrain, reach)
    feet = zip(x.tolist(), y.take(chosen).tolist(), strict=True)
    lines = [
        known[x >> PAGE_BITS, y >> PAGE_BITS].get((x, y)) or foot_line(terrain, x, y, reach)
        for x, y in feet
    ]
    starts = np.full(len(y), NO_FOOT)
    starts[chosen] = counting(len(x)) * (2 * reach + 1) + (reach + 1) - x
    return np.frombuffer(b"".join([_NO_LINE, *lines]), np.intc), starts


def _trace(terrain: Terrain, x: int, y: int, way: int, reach: int) -> list[int]:
    steepest, rows = steepest_foot(terrain), list[int]()
    while columns := min(reach - len(rows), _STRIDE):
        top, bottom = y - columns // 2, y + columns // 2
        left, pitch = min(x, x + columns * way), columns + 1
        box = Box(left, top - steepest - 1, left + pitch, bottom + steepest + 1)
        walls = (terrain.within(box) & WALL).tobytes()
        spot = (y - box.top) * pitch + x - left
        for _ in range(columns):
            if (step := _step(walls, spot, pitch, way, steepest)) is None:
                return rows + [NO_FOOT] * (reach - len(rows))
            x, y, spot = x + way, y + step, spot + way + step * pitch
            rows.append(y)
            if not top <= y <= bottom:
                break
    return rows


def _step(walls: bytes, spot: int, pitch: int, way: int, steepest: int) -> int | None:
    """How far down the foot in the next column is, if open pixels alone lead to it."""
    beside = spot + way
    if not walls[beside]:
        for up in range(steepest + 1):
            if walls[beside - (up + 1) * pitch]:
                return -up
        return None
    for down in range(1, steepest + 1):
        if walls[spot + down * pitch]:
            break
        if not walls[beside + down * pitch]:
            return down
    return None
