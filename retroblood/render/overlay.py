"""Stains drawn straight onto a frame, shaded from whatever the game has just drawn there."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.render.canvas import Canvas
from retroblood.render.field import Field
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import Raster
from retroblood.render.shading import Shader

_COLUMNS = {
    "_x": np.uint16,  # these wrap, which is harmless within one window and quick to compare
    "_y": np.uint16,
    "_offset": np.int32,
    "_inside": np.bool_,
    "_index": np.intp,
    "_tile": np.intp,
}


def tiles_shown(raster: Raster, x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The tile that each surface pixel shows, and its face. A wall's face belongs to the wall."""
    level = raster.store.level
    x, y = raster.map_of_surface(x, y)
    faces = np.zeros(len(x), np.int16)
    if level.faces.raised:
        faces = level.faces.at(x, y)
        y = y + np.where((faces > 0) & (faces < WALL_TOP), faces - 1, 0)
    u, v = level.projection.tile_of(x, y)
    return u.clip(0, level.size[0] - 1), v.clip(0, level.size[1] - 1), faces


class Overlay:
    """Remembers each pixel's floor and shade, and shades it again only if either changes."""

    _x: Array
    _y: Array
    _offset: Array
    _inside: Array
    _index: Array
    _tile: Array

    def __init__(self, field: Field) -> None:
        self.field, self._canvas = field, Canvas(field)
        for name, dtype in _COLUMNS.items():
            setattr(self, name, np.zeros(0, dtype))
        self._floor = self._under = self._shaded = np.zeros(0, np.uint8)
        self._setup: tuple[object, ...] = ()
        self._view = NOWHERE
        self._known = 0

    def draw(self, frame: Frame, shader: Shader) -> None:
        canvas, view = self._canvas, frame.view
        changed: Array | slice | None = canvas.follow(view)
        size = canvas.size
        if size == 1:
            return
        key, steps = frame.color_key, steps_of(frame.surface)
        # Which tile a pixel shows depends on the walls.
        by_tile = isinstance(frame.light, np.ndarray) and 1 + self.field.terrain_revision
        setup = canvas.generation, shader, steps, key, frame.is_lit, by_tile
        if setup != self._setup or size > len(self._x):
            self._setup, self._known, changed = setup, 0, slice(size)
            self._make_room(shader)
        new = slice(self._known, size)
        if size > self._known:
            self._take_in(new, steps, bool(by_tile))
        if view != self._view:
            self._locate(slice(size), view, steps)
        elif size > self._known:
            self._locate(new, view, steps)
        self._known = size
        with Pixels(frame.surface, frame.corner) as pixels:
            index, first = self._index[:size], pixels.first()
            floor = pixels.read(index, self._floor[:size])
            self._shade(frame, shader, floor, changed, key)
            # Slots out of view all point at the first pixel, which is then put right.
            pixels.write(index, self._shaded[:size])
            if slot := canvas.slot_of(view.left, view.top):
                pixels.write(index[:1], self._shaded[slot : slot + 1])
            else:
                pixels.restore_first(first)

    def _make_room(self, shader: Shader) -> None:
        room = len(self._canvas.x)
        if room > len(self._x) or self._floor.dtype != shader.form.dtype:
            for name, dtype in _COLUMNS.items():
                setattr(self, name, np.zeros(room, dtype))
            self._floor, self._under, self._shaded = np.zeros((3, room), shader.form.dtype)

    def _take_in(self, slots: slice, steps: tuple[int, int], by_tile: bool) -> None:
        canvas = self._canvas
        x, y = canvas.x[slots], canvas.y[slots]
        self._x[slots], self._y[slots] = x, y
        self._offset[slots] = y * steps[0] + x * steps[1]
        if by_tile:
            u, v, _ = tiles_shown(canvas.raster, x, y)
            self._tile[slots] = v * canvas.raster.store.level.size[0] + u

    def _locate(self, slots: slice, view: Box, steps: tuple[int, int]) -> None:
        self._view = view
        inside = self._inside[slots]
        np.less(self._x[slots] - np.uint16(view.left & 0xFFFF), view.width, out=inside)
        inside &= self._y[slots] - np.uint16(view.top & 0xFFFF) < view.height
        self._inside[0] = False
        start = (view.top * steps[0] + view.left * steps[1] + 2**31) % 2**32 - 2**31
        index = self._offset[slots] - np.int32(start)
        index *= inside
        self._index[slots] = index

    def _shade(
        self,
        frame: Frame,
        shader: Shader,
        floor: Array,
        changed: Array | slice | None,
        key: int | None,
    ) -> None:
        canvas, size = self._canvas, len(floor)
        stale: Array | slice = slice(size)
        if frame.is_lit:  # torches flicker, so there is little to remember
            light = frame.light_at(lambda: self._tile[stale], canvas.x[stale], canvas.y[stale])
            self._shaded[stale] = shader.shade(floor, canvas.code[stale], light, key)
            return
        if not isinstance(changed, slice):
            differs = floor != self._under[:size]
            differs &= self._inside[:size]
            if changed is not None:
                differs[changed] = True
            found = differs.nonzero()[0]
            if not len(found):
                return
            if 3 * len(found) < size:
                stale = found
        self._under[stale] = floor = floor[stale]
        self._shaded[stale] = shader.shade(floor, canvas.code[stale], None, key)
