"""What pyscroll draws on one cell, including the parts of larger tiles that hang over it."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import pygame

from retroblood.hosts.cells import Cell, Images
from retroblood.hosts.layers import Layers

type Entry = tuple[int, int, int, pygame.Surface]  # x, y, layer, image


def part_of(image: pygame.Surface, left: int, top: int, width: int, height: int) -> pygame.Surface:
    """A copy, because a subsurface of a run-length tile, such as pytmx makes, is unsound."""
    part = pygame.Surface((width, height), pygame.SRCALPHA, 32)
    part.blit(image, (-left, -top))
    return part


class Columns:
    def __init__(self, renderer: Any, layers: Layers) -> None:
        self._renderer, self._data, self._layers = renderer, renderer.data, layers
        self.known: dict[Cell, list[Entry]] = {}  # of stained cells
        self.overhang = 0, 0  # cells, right and down, of the largest tile seen so far
        self._stained: dict[tuple[int, int, int], tuple[pygame.Surface, pygame.Surface]] = {}
        self.measure(self._data.get_tile_images_by_rect(renderer._tile_view))

    def measure(self, entries: Iterable[Entry]) -> None:
        (width, height), (across, down) = self._data.tile_size, self.overhang
        for x, y in {entry[3].size for entry in entries}:
            across, down = max(across, (x - 1) // width), max(down, (y - 1) // height)
        self.overhang = across, down

    def of(self, cell: Cell) -> list[Entry]:
        if (column := self.known.get(cell)) is None:
            column = self.known[cell] = self._read(cell)
        return column

    def floor_of(self, cell: Cell) -> Images:
        top = self._layers.top
        return [image for _, _, layer, image in self.of(cell) if layer <= top]

    def canopy_of(self, cell: Cell) -> Images:
        canopy = self._layers.canopy
        return [image for _, _, layer, image in self._read(cell) if layer in canopy]

    def _read(self, cell: Cell) -> list[Entry]:
        """No image is larger than the cell, so drawing them leaves its neighbours alone."""
        (x, y), (across, down) = cell, self.overhang
        if not (across or down):
            return list(self._data.get_tile_images_by_rect(pygame.Rect(cell, (1, 1))))
        view, (width, height) = self._renderer._tile_view, self._data.tile_size
        # pyscroll leaves out the tiles that start beyond its view.
        left, top = min(x, max(x - across, view.left)), min(y, max(y - down, view.top))
        near, column = pygame.Rect(left, top, x + 1 - left, y + 1 - top), []
        for u, v, layer, image in self._data.get_tile_images_by_rect(near):
            if part := image.get_rect().clip((x - u) * width, (y - v) * height, width, height):
                shown = image if part.size == image.size else part_of(image, *part)
                column.append((x, y, layer, shown))
        return column

    def stained(self, tile: Entry, stains: dict[Cell, pygame.Surface]) -> pygame.Surface:
        """A floor tile with the stains of the cells that it hangs over, which it would hide."""
        (x, y, layer, image), (width, height) = tile, self._data.tile_size
        corners = product(range(0, image.width, width), range(0, image.height, height))
        covered = [
            (stain, (left, top))
            for left, top in corners
            if (left or top) and (stain := stains.get((x + left // width, y + top // height)))
        ]
        if not covered:
            return image
        kept = self._stained.get((x, y, layer))
        if kept is None or kept[0] is not image:
            both = part_of(image, *image.get_rect())
            outline = pygame.surfarray.array_alpha(both)
            both.fblits(covered)
            pygame.surfarray.pixels_alpha(both)[...] = outline
            kept = self._stained[x, y, layer] = image, both
        return kept[1]

    def forget_stains(self) -> None:
        self._stained.clear()
