"""Where Tiled draws each cell and object of a map, in each orientation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retroblood.arrays import Array

type Pair = tuple[float, float]
type Points = Array
"""Any array whose last axis is (x, y)."""

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


@dataclass(frozen=True)
class Layout:
    orientation: str
    tile_size: tuple[int, int]
    rows: int = 1  # an isometric map is pushed right by half a tile for each
    stagger_axis: int = 1  # 0 when columns are shifted, 1 when rows are
    stagger_even: bool = False
    hex_side: int = 0

    @property
    def has_diamonds(self) -> bool:
        return self.orientation in ("isometric", "staggered")

    @property
    def is_staggered(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @cached_property
    def cell_size(self) -> tuple[int, int]:
        """The box around one cell. Staggered cells lose a pixel where they would not halve."""
        if not self.is_staggered:
            return self.tile_size
        width, height = self.tile_size - (self.tile_size - self._sides) % 2
        return int(width), int(height)

    @cached_property
    def _sides(self) -> NDArray[np.int64]:
        sides = np.zeros(2, np.int64)
        sides[self.stagger_axis] = self.hex_side
        return sides

    @cached_property
    def cell_outline(self) -> Points:
        """A cell's corners, clockwise, from the top left of its box."""
        size = np.array(self.cell_size, float)
        if self.orientation == "orthogonal":
            return np.asarray(UNIT_SQUARE * size)
        (left, top), (right, bottom) = (size - self._sides) / 2, (size + self._sides) / 2
        width, height = size
        corners = [(left, 0), (right, 0), (width, top), (width, bottom)]
        corners += [(right, height), (left, height), (0, bottom), (0, top)]
        return np.array(list(dict.fromkeys(corners)), float)

    def boxes(self, cells: ArrayLike) -> Points:
        """The top left of the box around each of the cells."""
        cells = np.asarray(cells, np.int64)
        width, height = self.cell_size
        if self.orientation == "orthogonal":
            return np.asarray(cells * (width, height), float)
        if self.orientation == "isometric":
            return np.subtract(self.project(cells * height), (width / 2, 0))
        along, across = self.stagger_axis, 1 - self.stagger_axis
        shifted = (cells[..., along] & 1) ^ self.stagger_even
        boxes = np.empty(cells.shape)
        boxes[..., along] = cells[..., along] * ((self.cell_size[along] + self.hex_side) / 2)
        boxes[..., across] = (cells[..., across] + shifted / 2) * self.cell_size[across]
        return boxes

    def project(self, points: ArrayLike) -> Points:
        """Object coordinates as pixels. Isometric ones run along the cells, in tile heights."""
        points = np.asarray(points, float)
        if self.orientation != "isometric":
            return points
        width, height = self.tile_size
        x, y = points[..., 0], points[..., 1]
        return np.stack([(x - y) * width / (2 * height) + self.rows * width // 2, (x + y) / 2], -1)
