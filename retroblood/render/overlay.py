"""Stains drawn straight onto a frame, shaded from whatever the game has just drawn there."""

import numpy as np

from retroblood.arrays import Array, grown
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.render.canvas import Canvas
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import Raster
from retroblood.render.shading import Shader

_COLUMNS = {
    "_x": np.uint16,  # these wrap, which is harmless within one window and quick to compare
    "_y": np.uint16,
    "_offset": np.int32,
    "_live": np.bool_,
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
    _live: Array
    _inside: Array
    _index: Array
    _tile: Array

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        for name, dtype in _COLUMNS.items():
            setattr(self, name, np.zeros(0, dtype))
        self._floor = self._under = self._shaded = np.zeros(0, np.uint8)
        self._setup: tuple[object, ...] = ()
        self._view = NOWHERE

    def draw(self, frame: Frame, shader: Shader) -> None:
        canvas, view = self.canvas, frame.view
        changed: Array | slice | None = canvas.follow(view)
        size = canvas.size
        if size == 1:
            return
        key, steps = frame.color_key, steps_of(frame.surface)
        by_tile = isinstance(frame.light, np.ndarray)
        setup = canvas.generation, shader, steps, key, frame.is_lit, by_tile
        if setup != self._setup or size > len(self._x):
            self._setup, changed = setup, slice(size)
            self._make_room(shader)
        if changed is not None:
            self._take_in(changed, steps, by_tile)
        if view != self._view:
            self._locate(slice(size), view, steps)
        elif changed is not None:
            self._locate(changed, view, steps)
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
        room = len(self.canvas.x)
        for name in _COLUMNS:
            setattr(self, name, grown(getattr(self, name), room))
        self._floor, self._under, self._shaded = np.zeros((3, len(self._x)), shader.form.dtype)

    def _take_in(self, slots: Array | slice, steps: tuple[int, int], by_tile: bool) -> None:
        canvas = self.canvas
        x, y = canvas.x[slots], canvas.y[slots]
        self._x[slots], self._y[slots] = x, y
        self._offset[slots] = y * steps[0] + x * steps[1]
        self._live[slots] = canvas.code[slots] != 0
        if by_tile:
            u, v, _ = tiles_shown(canvas.raster, x, y)
            self._tile[slots] = v * canvas.raster.store.level.size[0] + u

    def _locate(self, slots: Array | slice, view: Box, steps: tuple[int, int]) -> None:
        self._view = view
        inside = self._x[slots] - np.uint16(view.left & 0xFFFF) < view.width
        inside &= self._y[slots] - np.uint16(view.top & 0xFFFF) < view.height
        inside &= self._live[slots]
        start = (view.top * steps[0] + view.left * steps[1] + 2**31) % 2**32 - 2**31
        index = self._offset[slots] - np.int32(start)
        index *= inside
        self._inside[slots], self._index[slots] = inside, index

    def _shade(
        self,
        frame: Frame,
        shader: Shader,
        floor: Array,
        changed: Array | slice | None,
        key: int | None,
    ) -> None:
        canvas, size = self.canvas, len(floor)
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
