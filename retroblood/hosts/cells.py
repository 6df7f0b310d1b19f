"""The stains round one camera, as a transparent tile for each stained cell of a square grid."""

from collections.abc import Callable, Iterable

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.changes import Changes, News
from retroblood.render.field import Field
from retroblood.render.shading import Shader

type Cell = tuple[int, int]
type Images = list[pygame.Surface]


def surface_on(pixels: Array) -> pygame.Surface:
    """A per-pixel-alpha surface that shares an array's memory, and so never needs locking."""
    return pygame.image.frombuffer(pixels.data, pixels.shape[::-1], "BGRA")


def flattened(images: Iterable[pygame.Surface], tile_size: tuple[int, int]) -> Array:
    """A cell's layers laid on each other, [y, x]."""
    pixels = np.zeros(tile_size[::-1], np.uint32)
    surface_on(pixels).fblits([(image, (0, 0)) for image in images])
    return pixels


class Cells:
    """Cells wrap round two stacks of tiles: their floors, flattened, and their blood.

    Cells off the map take no stain, because it is not safe to ask the game for their tiles.
    """

    def __init__(
        self,
        field: Field,
        map_size: tuple[int, int],
        tile_size: tuple[int, int],
        floor_of: Callable[[Cell], Images],
    ) -> None:
        self.field = field
        self.stains: dict[Cell, pygame.Surface] = {}
        self._changes, self._floor_of = Changes(field), floor_of
        self._width, self._height = tile_size
        self._map = Box(0, 0, map_size[0] * self._width, map_size[1] * self._height)
        self._columns = field.box.width // self._width + 2
        self._rows = field.box.height // self._height + 2
        shape = self._columns * self._rows, self._height, self._width
        self._floors, self._blood = np.empty(shape, np.uint32), np.empty(shape, np.uint32)
        width, area = self._width, self._width * self._height
        u, x = np.divmod(np.arange(self._columns * width), width)
        v, y = np.divmod(np.arange(self._rows * self._height), self._height)
        self._offsets = u * area + x, v * self._columns * area + y * width  # in a stack
        self._shader: Shader | None = None
        self._floor_hashes: list[int | None] = [None] * len(self._floors)
        # Cells share floors. These last one call, because a game may paint on its tiles.
        self._flat: dict[tuple[pygame.Surface, ...], tuple[Array, int]] = {}

    def follow(self, view: Box, shader: Shader, redrawn: set[Cell]) -> set[Cell]:
        """Catch up, and return the cells that changed. Those `redrawn` may have a new floor."""
        afresh, batches = self._changes.follow(view)
        changed: set[Cell] = set()
        if afresh:
            changed.update(self.stains)
            self.stains.clear()
        elif shader is not self._shader:
            batches += self._changes.all_stained()
        self._shader = shader
        for news in batches:
            changed |= self._paint(news, shader)
        for x, y in redrawn & self.stains.keys():
            if self._read_floor((x, y)):
                area = Box(0, 0, self._width, self._height).moved(x * self._width, y * self._height)
                changed |= self._paint(self._changes.stained(area), shader)
        self._flat.clear()
        return changed

    def _place(self, cell: Cell) -> int:
        return cell[1] % self._rows * self._columns + cell[0] % self._columns

    def _locate(self, x: Array, y: Array) -> tuple[Array, set[Cell]]:
        """Where some pixels lie in the stacks, and the cells that they are in."""
        columns, rows = self._columns, self._rows
        left, top = int(x.min()) // self._width, int(y.min()) // self._height
        across, down = self._offsets
        spots = across.take(x - left // columns * len(across), mode="wrap")
        spots += down.take(y - top // rows * len(down), mode="wrap")
        used = np.zeros(len(self._blood), bool)
        used[spots // (self._width * self._height)] = True
        v, u = np.divmod(used.nonzero()[0], columns)
        u, v = (u - left) % columns + left, (v - top) % rows + top
        return spots, set(zip(u.tolist(), v.tolist(), strict=True))

    def _paint(self, news: News, shader: Shader) -> set[Cell]:
        news = news.where(self._map.holds(news.x, news.y))
        gone = news.codes == 0
        if not len(gone):
            return set()
        if not gone.any():
            return self._stain(news, shader)
        changed = set() if gone.all() else self._stain(news.where(~gone), shader)
        spots, cells = self._locate(news.x.compress(gone), news.y.compress(gone))
        self._blood.ravel()[spots] = 0
        for cell in cells:
            if not np.count_nonzero(self._blood[self._place(cell)]):
                del self.stains[cell]
        return changed | cells

    def _stain(self, news: News, shader: Shader) -> set[Cell]:
        spots, cells = self._locate(news.x, news.y)
        for cell in cells - self.stains.keys():
            pixels = self._blood[self._place(cell)]
            pixels.fill(0)
            self.stains[cell] = surface_on(pixels)
            self._read_floor(cell)
        floor = self._floors.take(spots)
        shaded = shader.shade(floor, news.codes)
        # Where the floor pokes through, the pixel is transparent but not 0, which means clean.
        self._blood.ravel()[spots] = np.where(shaded == floor, 1, shaded)
        return cells

    def _read_floor(self, cell: Cell) -> bool:
        """Returns whether its pixels had changed."""
        images, place = tuple(self._floor_of(cell)), self._place(cell)
        if (flat := self._flat.get(images)) is None:
            pixels = flattened(images, (self._width, self._height))
            flat = self._flat[images] = pixels, hash(pixels.tobytes())
        if flat[1] == self._floor_hashes[place]:
            return False
        self._floors[place], self._floor_hashes[place] = flat
        return True
