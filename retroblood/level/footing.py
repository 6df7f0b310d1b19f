"""The lines along which walls meet the floor. Two faces are one wall if such a line joins them."""

import math
from array import array

import numpy as np

from retroblood.arrays import Array, counting
from retroblood.level.memos import PAGE_BITS, Pages
from retroblood.level.terrain import WALL, Terrain

NO_FOOT = -(1 << 30)
_MAX_CACHED = 1 << 21  # numbers
_NO_LINE = array("i", [NO_FOOT])


def is_foot(terrain: Terrain, x: int, y: int) -> bool:
    """A foot is an open pixel with wall just above it."""
    return bool(terrain.at_pixel(x, y - 1) & WALL and not terrain.at_pixel(x, y) & WALL)


def steepest_foot(terrain: Terrain) -> int:
    """The most rows by which a foot may differ from the next."""
    return max(2, math.ceil(terrain.projection.tile_height / terrain.projection.tile_width))


def _lines(terrain: Terrain, reach: int) -> Pages:
    around = reach + 1, (reach + 1) * steepest_foot(terrain) + 1
    return terrain.memos.paged(foot_line, around, _MAX_CACHED // (reach + 32) >> PAGE_BITS)


def foot_line(terrain: Terrain, x: int, y: int, reach: int) -> "array[int]":
    """The row of the foot through (x, y) in each column within `reach`, or NO_FOOT past its end.

    The line turns corners, and ends at a jog.
    """
    lines = _lines(terrain, reach)
    line: array[int] | None = (page := lines[x >> PAGE_BITS, y >> PAGE_BITS]).get((x, y))
    if line is None:
        # The feet beside it are soon wanted too, and gentle steps lead back the way they came.
        spare = reach * is_foot(terrain, x, y)
        left, right = (_trace(terrain, x, y, way, reach + spare) for way in (-1, 1))
        rows = array("i", [*left[::-1], y, *right])
        line = page[x, y] = rows[spare : spare + 2 * reach + 1]
        for way, side in ((-1, left), (1, right)):
            last = y
            for gone, row in zip(range(way, way * (spare + 1), way), side, strict=False):
                if abs(row - last) > 1:
                    break
                page = lines[x + gone >> PAGE_BITS, row >> PAGE_BITS]
                page[x + gone, row] = rows[spare + gone : spare + gone + 2 * reach + 1]
                last = row
    return line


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
    rows, steepest = [NO_FOOT] * reach, steepest_foot(terrain)
    pages = terrain.memos.paged(_step, (2, steepest + 2), _MAX_CACHED >> 6 + PAGE_BITS)
    for index, column in enumerate(range(x, x + reach * way, way)):
        steps = pages[column >> PAGE_BITS, y >> PAGE_BITS]
        if (known := steps.get((column, y, way))) is None:
            known = steps[column, y, way] = _step(terrain, column, y, way, steepest)
        if known == NO_FOOT:
            break
        rows[index] = y = known
    return rows


def _step(terrain: Terrain, x: int, y: int, way: int, steepest: int) -> int:
    """The foot in the next column, reached through open pixels only."""
    flags = terrain.at_pixel
    if not flags(x + way, y) & WALL:
        for row in range(y, y - steepest - 1, -1):
            if flags(x + way, row - 1) & WALL:
                return row
        return NO_FOOT
    for row in range(y + 1, y + steepest + 1):
        if flags(x, row) & WALL:
            break
        if not flags(x + way, row) & WALL:
            return row
    return NO_FOOT
