"""Where tiles lie among map pixels."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from retroblood.arrays import Array, coordinates
from retroblood.box import Box

_PATTERN_STEP = 128  # pixels


@dataclass(frozen=True)
class Projection:
    """A square grid or a diamond one. Methods take numbers or arrays alike."""

    tile_width: int
    tile_height: int
    origin_x: int
    origin_y: int
    isometric: bool

    @cached_property
    def unit(self) -> tuple[float, float]:
        """Map pixels in one tile's length of ground, across the screen and down it."""
        shrink = math.sqrt(0.5) if self.isometric else 1.0
        return self.tile_width * shrink, self.tile_height * shrink

    @cached_property
    def _diamond(self) -> tuple[int, int, int]:
        """A tile's area, and what the origin and the half pixel add to each of its axes."""
        width, height = self.tile_width, self.tile_height
        # Doubled, so that pixel centres are whole numbers and no rounding can split a tile edge.
        across, down = (1 - 2 * self.origin_x) * height, (1 - 2 * self.origin_y) * width
        return width * height, (down + across) // 2, (down - across) // 2

    def tile_of(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The tile that holds the centre of each whole pixel."""
        width, height = self.tile_width, self.tile_height
        if not self.isometric:
            if self.origin_x or self.origin_y:
                x, y = x - self.origin_x, y - self.origin_y
            return x // width, y // height
        area, to_u, to_v = self._diamond
        across, down = x * height, y * width
        return (down + to_u + across) // area, (down + to_v - across) // area

    def diamonds_in(self, pixels: Box, pitch: int) -> Array:
        """`v * pitch + u` for each isometric pixel of a box, cut from a pattern that repeats."""
        left, top, right, bottom = pixels
        across, x = divmod(left - self.origin_x, self.tile_width)
        down, y = divmod(top - self.origin_y, self.tile_height)
        u, v = down + across, down - across
        width, height = right - left, bottom - top
        pattern = _numbered(self, pitch, -(-max(width, height) // _PATTERN_STEP) * _PATTERN_STEP)
        numbers: Array = pattern[y : y + height, x : x + width] + (v * pitch + u)
        return numbers

    def tile_spans(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The outermost tiles of boxes. All are [2, box], for its two ends in either order."""
        if not self.isometric:
            return self.tile_of(x, y)
        # Along a diagonal that falls to the right u changes most, and along the other v does.
        falling = (x[0] < x[1]) == (y[0] < y[1])
        area, to_u, to_v = self._diamond
        across, down = x * self.tile_height, y * self.tile_width
        across = np.where(falling, across, across[::-1])
        return (down + to_u + across) // area, (down + to_v - across[::-1]) // area

    def pixel_of(self, u: Any, v: Any) -> tuple[Any, Any]:
        """The map position of a point in tiles. Whole numbers give a tile's first corner."""
        if self.isometric:
            u, v = (u - v) / 2, (u + v) / 2
        return self.origin_x + u * self.tile_width, self.origin_y + v * self.tile_height

    def frame_of(self, u: Any, v: Any) -> tuple[Any, Any]:
        """The top-left pixel of the `frame_size` rectangle round a tile."""
        if not self.isometric:
            return self.origin_x + u * self.tile_width, self.origin_y + v * self.tile_height
        left = self.origin_x + (u - v - 1) * self.tile_width // 2
        return left, self.origin_y + (u + v) * self.tile_height // 2

    @property
    def frame_size(self) -> tuple[int, int]:
        spare = int(self.isometric)  # a diamond of odd size starts half-way through a pixel
        return self.tile_width + spare, self.tile_height + spare

    def tiles_under(self, pixels: Box) -> Box:
        """The range of tiles that holds every pixel of a box."""
        left, top, right, bottom = pixels
        first_u, first_v = self.tile_of(left, top)
        last_u, last_v = self.tile_of(right - 1, bottom - 1)
        if self.isometric:
            first_v, last_v = self.tile_of(right - 1, top)[1], self.tile_of(left, bottom - 1)[1]
        return Box(first_u, first_v, last_u + 1, last_v + 1)

    def pixels_under(self, tiles: Box) -> Box:
        """The box that holds every pixel of a range of tiles."""
        first_u, first_v, end_u, end_v = tiles
        left, right = self.pixel_of(first_u, end_v)[0], self.pixel_of(end_u, first_v)[0]
        top, bottom = self.pixel_of(first_u, first_v)[1], self.pixel_of(end_u, end_v)[1]
        return Box.around(left, top, right, bottom)


@lru_cache(maxsize=4)
def _numbered(projection: Projection, pitch: int, side: int) -> Array:
    x = coordinates(0, side + projection.tile_width) + projection.origin_x
    y = coordinates(0, side + projection.tile_height) + projection.origin_y
    u, v = projection.tile_of(x, y[:, None])
    numbers: Array = v * pitch + u
    return numbers
