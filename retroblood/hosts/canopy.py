"""Where treetops and roofs hide the drops that fly under them."""

from collections.abc import Callable

import numpy as np

from retroblood.arrays import Array, clamp, grown
from retroblood.box import Box
from retroblood.hosts.cells import Cell, Images, flattened
from retroblood.render.airborne import DropPixels
from retroblood.render.frame import Frame
from retroblood.render.pixels import steps_of
from retroblood.render.raster import sampled

_UNKNOWN, _OPEN = -1, 0
_MAX_MASKS = 4096
_HALF_OPAQUE = 1 << 31


class Canopy:
    """Learns each cell's canopy when a drop first crosses it. Half-opaque pixels or more hide."""

    def __init__(
        self, size: tuple[int, int], tile_size: tuple[int, int], images_of: Callable[[Cell], Images]
    ) -> None:
        self._tile_size, self._images_of = tile_size, images_of
        self._grid = np.empty((size[1] + 2, size[0] + 2), np.int32)  # with an open border
        self._reset()

    def _reset(self) -> None:
        self._grid[:] = _OPEN
        self._grid[1:-1, 1:-1] = _UNKNOWN
        self._masks = np.zeros((1, *self._tile_size[::-1]), bool)
        self._numbers: dict[bytes, int] = {self._masks.tobytes(): _OPEN}

    def forget(self, cells: Box) -> None:
        left, top, right, bottom = (max(side, 0) for side in cells)
        self._grid[1:-1, 1:-1][top:bottom, left:right] = _UNKNOWN

    def cut(self, strokes: DropPixels, frame: Frame, camera: tuple[int, int]) -> DropPixels:
        """The strokes, less what the canopy covers in a map zoomed from `camera` onwards."""
        if len(self._numbers) > _MAX_MASKS:  # a map that makes new images as it goes
            self._reset()
        (pitch, step), (left, top) = steps_of(frame.surface), frame.corner
        (width, height), columns = self._tile_size, self._grid.shape[1]
        row = strokes.spots // pitch
        column = strokes.spots - row * pitch
        x = sampled((column if step == 1 else column // step) + left, frame.scale[0]) + camera[0]
        y = sampled(row + top, frame.scale[1]) + camera[1]
        u, v = x // width, y // height
        # Rows beyond the grid are clipped by `take`, to its open first cell or its last.
        cells = v * columns + clamp(u, -1, columns - 2)
        cells += columns + 1
        near = (self._grid.take(cells, mode="clip") != _OPEN).nonzero()[0]
        if not len(near):
            return strokes
        cells, u, v = cells[near], u[near], v[near]
        if len(unknown := cells[self._grid.take(cells) == _UNKNOWN]):
            self._learn(unknown)
        places = ((self._grid.take(cells) - v) * height + y[near] - u) * width + x[near]
        hidden = np.zeros(len(x), bool)
        hidden[near] = self._masks.take(places)
        corner = strokes.corner.compress(~hidden.take(strokes.corner))
        return strokes._replace(spots=np.where(hidden, strokes.last, strokes.spots), corner=corner)

    def _learn(self, cells: Array) -> None:
        for cell in set(cells.tolist()):
            v, u = divmod(cell, self._grid.shape[1])
            images = self._images_of((u - 1, v - 1))
            self._grid[v, u] = self._number_of(images) if images else _OPEN

    def _number_of(self, images: Images) -> int:
        """Masks are known by their pixels, because a game may fade a roof's own tiles."""
        mask = flattened(images, self._tile_size) >= _HALF_OPAQUE
        number = self._numbers.setdefault(mask.tobytes(), len(self._numbers))
        self._masks = grown(self._masks, number + 1)
        self._masks[number] = mask
        return number
