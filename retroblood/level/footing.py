"""The lines along which walls meet the floor. Two faces are one wall if such a line joins them."""

import math
from array import array

import numpy as np

from retroblood.arrays import Array, counting
from retroblood.box import Box
from retroblood.level.memos import PAGE_BITS, Pages
from retroblood.level.terrain import WALL, Terrain

NO_FOOT = -(1 << 30)
_MAX_CACHED = 1 << 21  # numbers
_SIDE = 1 << PAGE_BITS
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


def foot_line(terrain: Terrain, x: int, y: int, reach: int) -> array[int]:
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
    margin, pitch = steepest + 1, _SIDE + 2
    pages = terrain.memos.paged(_step, (2, margin + 1), _MAX_CACHED >> 6 + PAGE_BITS)
    for index, column in enumerate(range(x, x + reach * way, way)):
        page = pages[column >> PAGE_BITS, y >> PAGE_BITS]
        if not page:
            box = Box(0, 0, _SIDE, _SIDE).moved(column & -_SIDE, y & -_SIDE).padded(1, margin)
            page["walls"] = (terrain.within(box) & WALL).tobytes()
        spot = (y % _SIDE + margin) * pitch + column % _SIDE + 1
        if (step := _step(page["walls"], spot, pitch, way, steepest)) is None:
            break
        rows[index] = y = y + step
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
