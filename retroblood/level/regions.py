"""The shapes in which a game can give its walls, water and pits."""

import copy
import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np

from retroblood import checks
from retroblood.arrays import Array
from retroblood.box import Box

_LINE_RADIUS = 0.75  # wide enough that a line at any slant leaves no gap


def as_grid(name: str, grid: Any) -> Array:
    """A bool copy of `grid[y][x]`. Strings and negative numbers are true, so they are refused."""
    wanted = "rows of equal length that hold True or False, or 0 and positive numbers"
    try:
        cells = np.asarray(grid)
    except ValueError:
        raise checks.wrong_value(name, grid, wanted) from None
    if cells.dtype.kind not in "biuf":
        hint = "; for text, pass [[c == '#' for c in row] for row in rows]"
        raise checks.wrong_type(name, grid, wanted + hint)
    if cells.ndim != 2 or not cells.size:
        raise checks.wrong_value(name, grid, wanted)
    if not cells.min() >= 0:
        raise checks.wrong_value(name, cells.min().item(), f"{wanted} (try grid >= 0)")
    return cells.astype(bool)


class Tiles:
    """Whole tiles: `grid[y][x]` is true for each, counted from the tile `at`."""

    def __init__(self, grid: Any, at: tuple[int, int] = (0, 0)) -> None:
        self.grid = as_grid("grid", grid)
        u, v = (checks.whole("at", side, -(2**24), 2**24) for side in checks.vector("at", at))
        self.range = Box(u, v, u + self.grid.shape[1], v + self.grid.shape[0])


class Rectangle:
    """Every pixel that a rectangle touches, so that the thinnest is still a wall."""

    def __init__(self, name: str, rect: checks.RectLike) -> None:
        left, top, right, bottom = checks.rectangle(name, rect)
        self.bounds = Box.around(left, top, right, bottom)
        if left == right or top == bottom:
            self.bounds = Box(*self.bounds[:2], *self.bounds[:2])

    def covers(self, x: Array, y: Array) -> Array:
        return self.bounds.holds(x, y)


class Polygon:
    """An outline in map pixels, filled if `closed` and a thin line if not."""

    def __init__(self, points: Iterable[checks.PointLike], closed: bool = True) -> None:
        if not isinstance(points, Iterable):
            raise checks.wrong_type("points", points, "a list of (x, y) points")
        self.points = [checks.point("points", point) for point in points]
        if len(self.points) < 2:
            raise checks.wrong_value("points", self.points, "at least two points")
        self.closed = checks.flag("closed", closed)
        xs, ys = zip(*self.points, strict=True)
        self.bounds = Box.around(min(xs), min(ys), max(xs), max(ys)).padded(1, 1)

    @property
    def edges(self) -> list[tuple[checks.Point, checks.Point]]:
        ends = self.points[1:] + self.points[: int(self.closed)]
        return list(zip(self.points, ends, strict=False))

    def covers(self, x: Array, y: Array) -> Array:
        x, y = x + 0.5, y + 0.5
        edges = [(*start, *end) for start, end in self.edges]
        inside = np.zeros(np.broadcast_shapes(x.shape, y.shape), bool)
        for x0, y0, x1, y1 in edges:
            if self.closed and y0 != y1:
                crossing = x0 + (y - y0) * ((x1 - x0) / (y1 - y0))
                inside ^= x < np.where((y0 > y) != (y1 > y), crossing, -np.inf)
        area = abs(sum(x0 * y1 - x1 * y0 for x0, y0, x1, y1 in edges)) / 2
        outline = sum(math.hypot(x1 - x0, y1 - y0) for x0, y0, x1, y1 in edges)
        if not self.closed or area < 0.75 * outline:  # a sliver can slip between pixel centres
            for x0, y0, x1, y1 in edges:
                dx, dy = x1 - x0, y1 - y0
                along = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1)).clip(0, 1)
                inside |= np.hypot(x - x0 - along * dx, y - y0 - along * dy) <= _LINE_RADIUS
        return inside


class Bitmap:
    """The set bits of a pygame Mask whose top-left lies at a map pixel."""

    def __init__(self, name: str, mask: Any, at: checks.PointLike = (0, 0)) -> None:
        left, top = (math.floor(side) for side in checks.point(name, at, "topleft"))
        width, height = mask.get_size()
        self.bounds = Box(left, top, left + width, top + height)
        self._bits = np.zeros((height + 2, width + 2), bool)
        if width and height:
            self._bits[1:-1, 1:-1] = np.asarray(mask.to_surface().get_view("r")).T

    def covers(self, x: Array, y: Array) -> Array:
        left, top = self.bounds[:2]
        rows = (y - top + 1).clip(0, self.bounds.height + 1)
        covered: Array = self._bits[rows, (x - left + 1).clip(0, self.bounds.width + 1)]
        return covered


Shape = Rectangle | Polygon | Bitmap


class Repeated:
    """Copies of one shape, each moved by the whole tiles (u, v) of one row of `steps`."""

    def __init__(self, shape: Shape, steps: Array) -> None:
        self.shape = shape
        self.steps = np.asarray(steps, np.int64).reshape(-1, 2)


Region = Tiles | Shape | Repeated


def moved(region: Region, x: int, y: int) -> Region:
    """The same region for a level whose origin has moved. Tiles move with the level."""
    if isinstance(region, Tiles) or not (x or y):
        return region
    if isinstance(region, Repeated):
        return Repeated(_moved_shape(region.shape, x, y), region.steps)
    return _moved_shape(region, x, y)


def _moved_shape(region: Shape, x: int, y: int) -> Shape:
    if isinstance(region, Polygon):
        return Polygon([(px + x, py + y) for px, py in region.points], region.closed)
    shifted = copy.copy(region)
    shifted.bounds = region.bounds.moved(x, y)
    return shifted


def _is_mask(value: Any) -> bool:
    return hasattr(value, "overlap_area")


def _is_point(value: Any) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and isinstance(value[0], Real)


def _one_region(name: str, value: Any) -> Region:
    if isinstance(value, Region):
        return value
    if _is_mask(value):
        return Bitmap(name, value)
    if isinstance(value, tuple) and len(value) == 2 and _is_mask(value[0]):
        return Bitmap(name, *value)
    return Rectangle(name, value)


def _is_grid(items: list[Any], size: tuple[int, int]) -> bool:
    if not all(isinstance(row, list | tuple | np.ndarray | str) for row in items):
        return False
    if any(len(row) != len(items[0]) for row in items) or isinstance(items[0], str):
        return isinstance(items[0], str)
    if len(items[0]) == 4:  # as long as a rectangle: a grid only if it cannot be one
        empty = len(items) == size[1] and any(not (row[2] and row[3]) for row in items)
        return size[0] == 4 and (empty or all(cell in (0, 1) for row in items for cell in row))
    return len(items[0]) > 0 and np.isscalar(items[0][0])


def regions_of(name: str, value: Any, size: tuple[int, int]) -> Iterator[Region]:
    """Read one region, a collection of them, or a grid of `size` tiles."""
    if value is None:
        return
    if isinstance(value, Region) or _is_mask(value) or hasattr(value, "rect"):
        yield _one_region(name, value)
        return
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise checks.wrong_type(name, value, "rectangles, a grid of tiles, a Polygon or a Mask")
    items = list(value)
    if not items:
        return
    corner_and_size = size != (2, 2) and len(items) == 2 and all(map(_is_point, items))
    if corner_and_size or (np.isscalar(items[0]) and not isinstance(items[0], str)):
        yield Rectangle(name, items)
    elif isinstance(value, tuple) and len(items) == 2 and _is_mask(items[0]):
        yield Bitmap(name, *items)
    elif _is_grid(items, size):
        grid = as_grid(name, value if isinstance(value, np.ndarray) else items)
        if grid.shape != size[::-1]:
            wanted = f"rectangles (x, y, width, height) or a grid [y][x] of shape {size[::-1]}"
            raise checks.wrong_value(name, grid.shape, wanted)
        yield Tiles(grid)
    else:
        yield from (_one_region(name, item) for item in items)
