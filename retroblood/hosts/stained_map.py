"""A stand-in for pyscroll's map data, which hands out the stains along with the tiles."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pygame

from retroblood.box import Box
from retroblood.hosts.canopy import Canopy
from retroblood.hosts.cells import Cell, Cells, surface_on
from retroblood.hosts.columns import Columns, Entry, part_of
from retroblood.hosts.layers import Layers
from retroblood.level.memos import pages_under
from retroblood.render.painter import Painter
from retroblood.render.views import Views

_MODEL = surface_on(np.zeros((1, 1), np.uint32))


class StainedMap:
    """pyscroll asks for tiles in three ways that bypass each other, and this answers all three."""

    def __init__(self, painter: Painter, renderer: Any, layers: Layers) -> None:
        self.data, self._painter, self._renderer = renderer.data, painter, renderer
        self._layers, self._tiles = layers, Columns(renderer, layers)
        self._setup: object = None
        self._stains: dict[Cell, pygame.Surface] = {}
        self._merged: dict[Cell, tuple[pygame.Surface, pygame.Surface]] = {}
        self._redrawn: set[Cell] = set()
        self._overdrawn: set[Cell] = set()  # by large tiles, from cells beside them
        self._review()

    def _review(self) -> None:
        data, layers, store = self.data, self._layers, self._painter.store
        layers.review()
        setup = store, layers.top, data.tile_size, data.map_size
        if setup != self._setup:
            self._setup, self._top = setup, layers.top
            sizes, tiles = (data.map_size, data.tile_size), self._tiles
            self._views = Views(store, lambda field: Cells(field, *sizes, tiles.floor_of))
            self.canopy = Canopy(*sizes, tiles.canopy_of)

    def get_tile_image(self, x: int, y: int, layer: int) -> Any:
        """pyscroll draws these round sprites, and has room for only one image a layer.

        A stain rides on its cell's highest floor tile. As a tile of its own, it would make pyscroll
        redraw cells that it otherwise leaves alone.
        """
        if not (image := self.data.get_tile_image(x, y, layer)) or layer > self._top:
            return image
        if any(self._tiles.overhang):
            image = self._tiles.stained((x, y, layer, image), self._stains)
        stain = self._stains.get((x, y))
        if stain is None or self._has_floor_above(x, y, layer):
            return image
        merged = self._merged.get((x, y))
        if merged is None or merged[0] is not image:
            size = [max(pair) for pair in zip(image.get_size(), stain.get_size(), strict=True)]
            both = part_of(image, 0, 0, *size)
            both.blit(stain)
            merged = self._merged[x, y] = image, both
        return merged[1]

    def _has_floor_above(self, x: int, y: int, layer: int) -> bool:
        return layer < self._top and any(
            self.data.get_tile_image(x, y, n) for n in self._layers.floor if n > layer
        )

    def get_tile_images_by_rect(self, rect: Any) -> Iterable[Entry]:
        entries: list[Entry] = list(self.data.get_tile_images_by_rect(rect))
        self._tiles.measure(entries)
        area = Box(0, 0, *rect[2:]).moved(*rect[:2])
        self._note_drawn(area)
        cells = self._stained_in(area)
        if not cells:
            return entries
        # A game that edits its map redraws it this way, so the floors must be looked at again.
        self._redrawn.update(cells)
        self._forget_merged(cells)
        if not any(self._tiles.overhang):
            columns: dict[Cell, list[Entry]] = {cell: [] for cell in cells}
            for entry in entries:
                if (column := columns.get(entry[:2])) is not None:
                    column.append(entry)
            self._tiles.known.update(columns)
        return self._with_stains(entries, cells)

    def _forget_merged(self, cells: Iterable[Cell]) -> None:
        self._tiles.forget_stains()
        for cell in cells:
            self._merged.pop(cell, None)

    def _stained_in(self, area: Box) -> list[Cell]:
        left, top, right, bottom = area
        return pages_under(Box(left, top, right - 1, bottom - 1), 0, self._stains)

    def _note_drawn(self, drawn: Box) -> None:
        """pyscroll is drawing some cells, whose tiles may cover those to the right and below."""
        across, down = self._tiles.overhang
        reached = drawn.union(drawn.moved(across, down))
        self.canopy.forget(reached)
        for cell in self._stained_in(reached) if across or down else ():
            self._tiles.known.pop(cell, None)
            self._overdrawn.add(cell)

    def process_animation_queue(self, tile_view: pygame.Rect) -> list[Entry]:
        """Called at the start of every draw, and so the moment to queue what has changed."""
        self._review()
        animated: list[Entry] = self.data.process_animation_queue(tile_view)
        moving = {entry[:2] for entry in animated}
        for cell in moving:
            self._tiles.known.pop(cell, None)
        self._tiles.measure(animated)
        if spills := any(self._tiles.overhang):
            for x, y in moving:
                self._note_drawn(Box(x, y, x + 1, y + 1))
        if any(layer > self._top for _, _, layer, _ in animated):
            self.canopy.forget(Box(*tile_view.topleft, *tile_view.bottomright))
        stale, self._overdrawn = moving | self._overdrawn, set()
        changed = self._follow(tile_view, stale)
        changed.update(cell for cell in stale if cell in self._stains)
        if moving and not spills:
            animated = [entry for entry in animated if entry[:2] not in changed]
        if not changed:
            return animated
        cells = [cell for cell in changed if tile_view.collidepoint(cell)]
        entries = [entry for cell in cells for entry in self._tiles.of(cell)]
        self._clear(cells, tile_view)
        self._forget_merged(changed)
        for cell in changed.difference(self._stains):
            self._tiles.known.pop(cell, None)
        return animated + self._with_stains(entries, cells)

    def _follow(self, tile_view: pygame.Rect, stale: set[Cell]) -> set[Cell]:
        painter, before, (width, height) = self._painter, self._stains, self.data.tile_size
        camera = tile_view.left * width, tile_view.top * height
        frame = painter.frame(self._renderer._buffer, camera, 1, None, None)
        redrawn, self._redrawn = self._redrawn | stale, set()
        if not painter.shows_stains():
            self._stains = {}
            return set(before)
        cells = self._views.of(frame)
        self._stains = cells.stains
        if cells.stains is before:
            return cells.follow(frame.view, painter.shader_for(_MODEL), redrawn)
        self._tiles.known.clear()
        self._merged.clear()
        cells.follow(frame.view, painter.shader_for(_MODEL), set(cells.stains))
        return before.keys() | cells.stains.keys()

    def _clear(self, cells: list[Cell], tile_view: pygame.Rect) -> None:
        """Tiles with holes would not cover their old stains."""
        renderer, (width, height) = self._renderer, self.data.tile_size
        for x, y in cells:
            column = self._tiles.of((x, y))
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
