"""The stains round one camera, as a transparent tile for each stained cell of a square grid."""

from collections.abc import Callable

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.canvas import SLACK, Canvas
from retroblood.render.changes import Changes
from retroblood.render.shading import Shader

Cell = tuple[int, int]
Images = list[pygame.Surface]


def surface_on(pixels: Array) -> pygame.Surface:
    """A per-pixel-alpha surface that shares an array's memory, and so never needs locking."""
    return pygame.image.frombuffer(pixels.data, pixels.shape[::-1], "BGRA")


class Cells:
    """Cells wrap round two stacks of tiles: their floors, flattened, and their blood."""

    def __init__(
        self, canvas: Canvas, tile_size: tuple[int, int], floor_of: Callable[[Cell], Images]
    ) -> None:
        self.canvas = canvas
        self.stains: dict[Cell, pygame.Surface] = {}
        self._changes, self._floor_of = Changes(canvas), floor_of
        self._width, self._height = tile_size
        self._columns, self._rows = (
            (side + SLACK) // tile + 2
            for side, tile in zip(canvas.view_size, tile_size, strict=True)
        )
        shape = self._columns * self._rows, self._height, self._width
        self._floors, self._blood = np.zeros(shape, np.uint32), np.zeros(shape, np.uint32)
        self._shaded_on: dict[Cell, Images] = {}

    def follow(self, view: Box, shader: Shader, redrawn: set[Cell]) -> set[Cell]:
        """Catch up, and return the cells that changed. Those `redrawn` may have a new floor."""
        news = self._changes.follow(view, shader)
        changed: set[Cell] = set()
        if news is not None:
            if news.afresh:
                changed.update(self.stains)
                for cell in changed:
                    self._blood[self._place(cell)] = 0
                    del self.stains[cell], self._shaded_on[cell]
            # What goes is first, since what comes may wrap round to the same place.
            changed |= self._wipe(news.slots.compress(news.after == 0))
            changed |= self._paint(news.slots.compress(news.after), shader)
        refloored = [cell for cell in redrawn & self.stains.keys() if self._flatten(cell)]
        if refloored:
            changed |= self._paint(self._slots_in(refloored), shader)
        return changed

    def _place(self, cell: Cell) -> int:
        return cell[1] % self._rows * self._columns + cell[0] % self._columns

    def _locate(self, slots: Array) -> tuple[Array, set[Cell]]:
        """Where some pixels lie in the stacks, and the cells that they are in."""
        width, height = self._width, self._height
        x, y = self.canvas.x.take(slots), self.canvas.y.take(slots)
        u, v = x // width, y // height
        left, top = int(u.min()), int(v.min())
        places = v - v // self._rows * self._rows
        places *= self._columns
        places += u - u // self._columns * self._columns
        used = np.zeros(len(self._blood), bool)
        used[places] = True
        rows, columns = np.divmod(used.nonzero()[0], self._columns)
        columns, rows = (columns - left) % self._columns + left, (rows - top) % self._rows + top
        spots = (places * height + y - v * height) * width + x - u * width
        return spots.astype(np.intp), set(zip(columns.tolist(), rows.tolist(), strict=True))

    def _wipe(self, slots: Array) -> set[Cell]:
        if not len(slots):
            return set()
        spots, cells = self._locate(slots)
        self._blood.ravel()[spots] = 0
        for cell in cells:
            if not self._blood[self._place(cell)].any():
                del self.stains[cell], self._shaded_on[cell]
        return cells

    def _paint(self, slots: Array, shader: Shader) -> set[Cell]:
        if not len(slots):
            return set()
        spots, cells = self._locate(slots)
        for cell in cells - self.stains.keys():
            self.stains[cell] = surface_on(self._blood[self._place(cell)])
            self._flatten(cell)
        floor = self._floors.take(spots)
        shaded = shader.shade(floor, self.canvas.code.take(slots))
        # Where the floor pokes through, the pixel is transparent but not 0, which means clean.
        self._blood.ravel()[spots] = np.where(shaded == floor, 1, shaded)
        return cells

    def _flatten(self, cell: Cell) -> bool:
        """Lay a cell's floor layers on each other. Returns whether they had changed."""
        images = self._floor_of(cell)
        if images == self._shaded_on.get(cell):
            return False
        self._shaded_on[cell] = images
        pixels = self._floors[self._place(cell)]
        pixels[:] = 0
        surface_on(pixels).fblits([(image, (0, 0)) for image in images])
        return True

    def _slots_in(self, cells: list[Cell]) -> Array:
        canvas = self.canvas
        wanted = np.zeros((self._rows, self._columns), bool)
        wanted.ravel()[[self._place(cell) for cell in cells]] = True
        u, v = canvas.x[: canvas.size] // self._width, canvas.y[: canvas.size] // self._height
        inside = wanted[v % self._rows, u % self._columns] & (canvas.code[: canvas.size] != 0)
        slots: Array = inside.nonzero()[0]
        return slots
