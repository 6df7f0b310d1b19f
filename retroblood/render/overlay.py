"""Stains drawn straight onto a frame, shaded from whatever the game has just drawn there."""

import numpy as np

from retroblood.arrays import NO_INDICES, Array, batches
from retroblood.render.field import Change, Field
from retroblood.render.frame import Frame, tile_numbers
from retroblood.render.raster import Lens
from retroblood.render.shading import Shader
from retroblood.render.strips import BATCH, LANES, STRIP, as_items
from retroblood.render.transfer import Transfer


def tiles_shown(lens: Lens, x: Array, y: Array) -> Array:
    """The flat number of the tile that each surface pixel shows. A face belongs to its wall."""
    level = lens.raster.store.level
    x, y = lens.map_of_surface(x, y)
    if level.faces.raised:
        y = y + level.faces.heights_of(level.faces.at(x, y))
    return tile_numbers(level, x, y)


class Overlay:
    """Remembers each strip's floor, light and shades, and shades it again only if one changes."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self._setup: tuple[object, ...] = ()
        self._generation = 0

    def draw(self, frame: Frame, shader: Shader) -> None:
        change = self.field.follow(frame.view)
        strips = self.field.strips
        planes, key = strips.planes, frame.color_key
        if self._generation != self.field.generation:
            self._generation, self._setup = self.field.generation, ()
            strips.add_plane("codes", np.int32)
            strips.add_plane("stale", bool, lanes=False)
            self._transfer = Transfer(strips)
        by_tile = isinstance(frame.light, np.ndarray)
        setup = shader, key, frame.is_lit, by_tile
        if setup != self._setup:
            self._setup = setup
            self._start_again(shader, frame.is_lit, by_tile)
        elif by_tile:
            for slots, _ in strips.claimed if change else ():
                self._find_tiles(slots)
            for area in self.field.rebuilt:
                self._find_tiles(strips.slots_in(area))
        if change:
            self._take_in(change)
        size, transfer = strips.size, self._transfer
        if size == 1:
            return
        waiting, light = planes["stale"][:size], None
        if frame.is_lit:
            light = self._light_of(frame, size)
            waiting |= (
                light.view(np.uint64).ravel() != planes["light"][:size].view(np.uint64).ravel()
            )
            planes["light"][:size] = light
        try:
            stale = transfer.read(frame, planes["floor"][:size], waiting)
            waiting[stale] = False
            for part in batches(len(stale), BATCH):
                self._shade(stale[part], shader, light, key)
            transfer.write(planes["shaded"][:size])
        finally:
            transfer.let_go()

    def _start_again(self, shader: Shader, lit: bool, by_tile: bool) -> None:
        strips = self.field.strips
        for name in ("floor", "shaded"):
            strips.add_plane(name, shader.form.stored)
        strips.planes["stale"][:] = True
        if lit:
            strips.add_plane("light", np.uint8)
        if by_tile:
            strips.add_plane("tiles", np.intp)
            self._find_tiles(np.arange(strips.size))

    def _take_in(self, change: Change) -> None:
        strips = self.field.strips
        as_items(strips.planes["codes"]).put(change.slots, as_items(change.codes))
        strips.planes["stale"][change.slots] = True
        self._transfer.moved([strips.freed, *(slots for slots, _ in strips.claimed)])
        if strips.is_wasteful:
            strips.pack()

    def _find_tiles(self, slots: Array) -> None:
        strips = self.field.strips
        x, y = strips.corners(strips.planes["place"].take(slots))
        tiles = tiles_shown(self.field.lens, (x[:, None] + LANES).ravel(), y.repeat(STRIP))
        strips.planes["tiles"][slots] = tiles.reshape(-1, STRIP)

    def _light_of(self, frame: Frame, size: int) -> Array:
        strips = self.field.strips
        if frame.pixel_light is None:
            light = frame.light_at(lambda: strips.planes["tiles"][:size], NO_INDICES, NO_INDICES)
            return np.broadcast_to(light, (size, STRIP)).astype(np.uint8, order="C")  # type: ignore[arg-type]
        (left, top), width = frame.corner, frame.size[0]
        x, y = strips.corners(strips.planes["place"][:size])
        starts = (y + (top - frame.view.top)) * width + x + (left - frame.view.left)
        levels: Array = frame.pixel_light.take(starts[:, None] + LANES, mode="clip")
        return levels.astype(np.uint8, copy=False)

    def _shade(self, slots: Array, shader: Shader, light: Array | None, key: int | None) -> None:
        planes = self.field.strips.planes
        floor, codes = planes["floor"].take(slots, 0), planes["codes"].take(slots, 0)
        if light is not None:
            light = light.take(slots, 0).astype(np.int32)
        shaded = shader.shade_stored(floor, codes, light, key)
        as_items(planes["shaded"]).put(slots, as_items(shaded))
