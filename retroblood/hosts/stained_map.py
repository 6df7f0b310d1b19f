"""A stand-in for pyscroll's map data, which hands out the stains along with the tiles."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pygame

from retroblood.box import Box
from retroblood.hosts.canopy import Canopy
from retroblood.hosts.cells import Cell, Cells, Images, surface_on
from retroblood.hosts.layers import Layers
from retroblood.render.painter import Painter
from retroblood.render.views import Views

type Entry = tuple[int, int, int, pygame.Surface]  # x, y, layer, image
_MODEL = surface_on(np.zeros((1, 1), np.uint32))


class StainedMap:
    """pyscroll asks for tiles in three ways that bypass each other, and this answers all three."""

    def __init__(self, painter: Painter, renderer: Any, layers: Layers) -> None:
        self.data, self._painter, self._renderer = renderer.data, painter, renderer
        self._layers = layers
        self._setup: object = None
        self._stains: dict[Cell, pygame.Surface] = {}
        self._columns: dict[Cell, list[Entry]] = {}  # of stained cells
        self._merged: dict[Cell, tuple[pygame.Surface | None, pygame.Surface]] = {}
        self._redrawn: set[Cell] = set()
        self._review()

    def _review(self) -> None:
        data, layers, store = self.data, self._layers, self._painter.store
        setup = store, layers.top, data.tile_size, data.map_size
        if setup != self._setup:
            self._setup, self._top = setup, layers.top
            sizes = data.map_size, data.tile_size
            self._views = Views(store, lambda field: Cells(field, *sizes, self._floor_of))
            self.canopy = Canopy(*sizes, self._canopy_of)

    def get_tile_image(self, x: int, y: int, layer: int) -> Any:
        """pyscroll draws these round sprites, and has room for only one image a layer."""
        image = self.data.get_tile_image(x, y, layer)
        if layer != self._top or (stain := self._stains.get((x, y))) is None:
            return image
        if not image:
            return stain
        merged = self._merged.get((x, y))
        if merged is None or merged[0] is not image:
            size = [max(pair) for pair in zip(image.get_size(), stain.get_size(), strict=True)]
            both = pygame.Surface(size, pygame.SRCALPHA, 32)
            both.fblits([(image, (0, 0)), (stain, (0, 0))])
            merged = self._merged[x, y] = image, both
        return merged[1]

    def get_tile_images_by_rect(self, rect: Any) -> Iterable[Entry]:
        left, top, width, height = rect
        right, bottom = left + width, top + height
        self.canopy.forget(Box(left, top, right, bottom))
        entries: Iterable[Entry] = self.data.get_tile_images_by_rect(rect)
        cells = [(x, y) for x, y in self._stains if left <= x < right and top <= y < bottom]
        if not cells:
            return entries
        # A game that edits its map redraws it this way, so the floors must be looked at again.
        self._redrawn.update(cells)
        columns: dict[Cell, list[Entry]] = {cell: [] for cell in cells}
        entries = list(entries)
        for entry in entries:
            if (column := columns.get(entry[:2])) is not None:
                column.append(entry)
        self._columns.update(columns)
        return self._with_stains(entries, cells)

    def process_animation_queue(self, tile_view: pygame.Rect) -> list[Entry]:
        """Called at the start of every draw, and so the moment to queue what has changed."""
        self._review()
        animated: list[Entry] = self.data.process_animation_queue(tile_view)
        moving = {entry[:2] for entry in animated}
        for cell in moving:
            self._columns.pop(cell, None)
        if any(layer > self._top for _, _, layer, _ in animated):
            self.canopy.forget(Box(*tile_view.topleft, *tile_view.bottomright))
        changed = self._follow(tile_view, moving)
        if moving:
            changed |= moving & self._stains.keys()
            animated = [entry for entry in animated if entry[:2] not in changed]
        if not changed:
            return animated
        cells = [cell for cell in changed if tile_view.collidepoint(cell)]
        entries = [entry for cell in cells for entry in self._column(cell)]
        self._clear(cells, tile_view)
        for cell in changed:
            self._merged.pop(cell, None)
        for cell in changed.difference(self._stains):
            self._columns.pop(cell, None)
        return animated + self._with_stains(entries, cells)

    def _follow(self, tile_view: pygame.Rect, moving: set[Cell]) -> set[Cell]:
        painter, before, (width, height) = self._painter, self._stains, self.data.tile_size
        camera = tile_view.left * width, tile_view.top * height
        frame = painter.frame(self._renderer._buffer, camera, 1, None, None)
        redrawn, self._redrawn = self._redrawn | moving, set()
        if not painter.shows_stains():
            self._stains = {}
            return set(before)
        cells = self._views.of(frame)
        self._stains = cells.stains
        if cells.stains is before:
            return cells.follow(frame.view, painter.shader_for(_MODEL), redrawn)
        self._columns.clear()
        self._merged.clear()
        cells.follow(frame.view, painter.shader_for(_MODEL), set(cells.stains))
        return before.keys() | cells.stains.keys()

    def _clear(self, cells: list[Cell], tile_view: pygame.Rect) -> None:
        """Tiles with holes would not cover their old stains."""
        renderer, (width, height) = self._renderer, self.data.tile_size
        for x, y in cells:
            column = self._column((x, y))
            if not (column and _fills(column[0][3], width, height)):
                area = (x - tile_view.left) * width, (y - tile_view.top) * height, width, height
                renderer._clear_surface(renderer._buffer, area)

    def _with_stains(self, entries: list[Entry], cells: list[Cell]) -> list[Entry]:
        top, stains = self._top, self._stains
        return (
            [entry for entry in entries if entry[2] <= top]
            + [(*cell, top, stains[cell]) for cell in cells if cell in stains]
            + [entry for entry in entries if entry[2] > top]
        )

    def _read_column(self, cell: Cell) -> list[Entry]:
        return list(self.data.get_tile_images_by_rect(pygame.Rect(cell, (1, 1))))

    def _column(self, cell: Cell) -> list[Entry]:
        if (column := self._columns.get(cell)) is None:
            column = self._columns[cell] = self._read_column(cell)
        return column

    def _floor_of(self, cell: Cell) -> Images:
        return [image for _, _, layer, image in self._column(cell) if layer <= self._top]

    def _canopy_of(self, cell: Cell) -> Images:
        canopy = self._layers.canopy
        return [image for _, _, layer, image in self._read_column(cell) if layer in canopy]


def _fills(image: pygame.Surface, width: int, height: int) -> bool:
    opaque = not image.get_flags() & (pygame.SRCALPHA | pygame.SRCCOLORKEY)
    return opaque and image.get_size() == (width, height)


class Proxy:
    """Passes all but the three calls for tiles to the game's own data, assignments included."""

    def __init__(self, stained: StainedMap) -> None:
        calls = ("get_tile_image", "get_tile_images_by_rect", "process_animation_queue")
        self.__dict__.update({name: getattr(stained, name) for name in calls}, _data=stained.data)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_data"), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._data, name, value)
