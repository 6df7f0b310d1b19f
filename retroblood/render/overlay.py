"""Stains drawn straight onto a frame, shaded from whatever the game has just drawn there."""

import numpy as np

from retroblood.arrays import Array, counting
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.render.field import STRIP, STRIP_BITS, Field
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import Raster
from retroblood.render.shading import Shader
from retroblood.render.strips import Strips

_LANES = np.arange(STRIP, dtype=np.int32)
_NONE = np.zeros(0, np.intp)
_WORDS = {1: np.uint8, 2: np.uint16, 4: np.uint32}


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


def _differing(one: Array, other: Array) -> Array:
    """Which strips of two [strip, pixel] arrays differ."""
    unequal = one.view(np.uint64) != other.view(np.uint64)
    differing: Array = unequal.view(_WORDS[one.itemsize]).ravel() != 0
    return differing


def _as_items(strips: Array) -> Array:
    """Each strip as one element, which numpy scatters several times quicker."""
    return strips.view(f"V{STRIP * strips.itemsize}").ravel()


def _gather(strips: Array, index: Array, out: Array) -> None:
    if strips.flags.c_contiguous:
        strips.take(index, out=out, mode="wrap")
    else:
        out[:] = strips[index]


def _scatter(strips: Array, index: Array, values: Array) -> None:
    first = strips[:1].copy()
    if strips.flags.c_contiguous:
        strips.put(index, values)
    else:
        strips[index] = values
    strips[:1] = first


class Overlay:
    """Remembers each strip's floor, light and shades, and shades it again only if one changes."""

    def __init__(self, field: Field) -> None:
        self.field, self._strips = field, Strips(field)
        nothing: Array = np.zeros(0, np.uint8)
        self._floor = self._under = self._shaded = self._light = self._tiles = nothing
        self._setup: tuple[object, ...] = ()
        self._placed = NOWHERE, 0
        self._known = 0

    def draw(self, frame: Frame, shader: Shader) -> None:
        strips = self._strips
        changed = strips.follow(frame.view)
        size = strips.size
        if size == 1:
            return
        key, steps = frame.color_key, steps_of(frame.surface)
        # Which tile a pixel shows depends on the walls.
        by_tile = isinstance(frame.light, np.ndarray) and 1 + self.field.terrain_revision
        setup = strips.generation, shader, steps, key, frame.is_lit, by_tile, len(strips.x)
        if setup != self._setup:
            self._setup, self._placed, self._known = setup, (NOWHERE, 0), 0
            self._make_room(shader.form.dtype, frame.is_lit, bool(by_tile))
        if size > self._known:
            self._take_in(slice(self._known, size), steps, bool(by_tile))
        if self._placed != (frame.view, size):
            self._locate(frame.view, size, steps)
        with Pixels(frame.surface, frame.corner) as pixels:
            floor = self._floor[:size]
            if self._any_whole:
                _gather(pixels.strips(self._phase, self._item), self._whole, _as_items(floor))
            floor.reshape(-1)[self._cut_lanes] = pixels.read(self._cut)
            self._shade(frame, shader, floor, changed, key)
            if self._any_whole:
                shaded = _as_items(self._shaded[:size])
                _scatter(pixels.strips(self._phase, self._item), self._whole, shaded)
            pixels.write(self._cut, self._shaded.take(self._cut_lanes))
        self._known = size

    def _make_room(self, dtype: type, lit: bool, by_tile: bool) -> None:
        shape = self._strips.codes.shape
        if self._floor.shape != shape or self._floor.dtype != dtype:
            self._floor, self._under, self._shaded = np.zeros((3, *shape), dtype)
            self._x, self._y = np.zeros((2, shape[0]), np.uint16)
            self._start = np.zeros(shape[0], np.int32)
            self._item = _as_items(self._floor).dtype
        if lit and self._light.shape != shape:
            self._light = np.zeros(shape, np.uint8)
        if by_tile and self._tiles.shape != shape:
            self._tiles = np.zeros(shape, np.intp)

    def _take_in(self, slots: slice, steps: tuple[int, int], by_tile: bool) -> None:
        raster, x, y = self.field.raster, self._strips.x[slots], self._strips.y[slots]
        self._x[slots], self._y[slots], self._start[slots] = x, y, y * steps[0] + x * steps[1]
        if by_tile:
            u, v, _ = tiles_shown(raster, (x[:, None] + _LANES).ravel(), y.repeat(STRIP))
            self._tiles[slots] = (v * raster.store.level.size[0] + u).reshape(-1, STRIP)

    def _locate(self, view: Box, size: int, steps: tuple[int, int]) -> None:
        """Strips wholly in view are moved whole. Those cut by its edge go pixel by pixel."""
        self._placed = view, size
        left, top, right, bottom = view
        width, height = right - left, bottom - top
        # These wrap, so that before the view is beyond it too.
        x = self._x[:size] - np.uint16(left - (STRIP - 1) & 0xFFFF)
        y = self._y[:size] - np.uint16(top & 0xFFFF)
        self._shown = shown = y < height
        shown &= x < width + STRIP - 1
        shown[0] = False
        self._any_whole = steps[1] == 1 and width >= 2 * STRIP
        whole = x - (STRIP - 1) < (width - STRIP + 1) * self._any_whole
        whole &= shown
        whole &= y > 0  # the first strip of the top row stands in for all that are not whole
        self._phase = -left % STRIP
        first = top * steps[0] + left * steps[1]
        start = self._start[:size] - np.int32((first + 2**31) % 2**32 - 2**31)
        index = start * whole
        self._whole = np.right_shift(index, 0 if steps[0] % STRIP else STRIP_BITS, dtype=np.intp)
        cut = (shown ^ whole).nonzero()[0]
        self._cut = self._cut_lanes = _NONE
        if len(cut):
            lanes = counting(len(cut) << STRIP_BITS) & STRIP - 1
            columns = (x.take(cut) - np.int64(STRIP - 1)).repeat(STRIP) + lanes
            inside = (columns.view(np.uint64) < width).nonzero()[0]
            strip, lane = cut.take(inside >> STRIP_BITS), inside & STRIP - 1
            self._cut = start.take(strip) + (lane if steps[1] == 1 else lane * steps[1])
            self._cut_lanes = strip << STRIP_BITS | lane

    def _light_of(self, frame: Frame, size: int) -> Array:
        if frame.pixel_light is None:
            light = frame.light_at(lambda: self._tiles[:size], _NONE, _NONE)
            return np.broadcast_to(light, (size, STRIP)).astype(np.uint8, order="C")  # type: ignore[arg-type]
        (left, top), width = frame.corner, frame.size[0]
        x, y = self._strips.x[:size], self._strips.y[:size]
        rows, columns = y + (top - frame.view.top), x + (left - frame.view.left)
        index = (rows * width + columns).astype(np.intp).repeat(STRIP)
        index += counting(len(index)) & STRIP - 1
        levels: Array = frame.pixel_light.take(index, mode="clip")
        return levels.astype(np.uint8, copy=False).reshape(size, STRIP)

    def _shade(
        self, frame: Frame, shader: Shader, floor: Array, changed: Array | None, key: int | None
    ) -> None:
        size = len(floor)
        differs = _differing(floor, self._under[:size])
        light = None
        if frame.is_lit:
            light = self._light_of(frame, size)
            differs |= _differing(light, self._light[:size])
        differs &= self._shown
        differs[self._known :] = True
        if changed is not None:
            differs[changed] = True
        stale = differs.nonzero()[0]
        if not len(stale):
            return
        floor, codes = floor.take(stale, 0), self._strips.codes.take(stale, 0)
        if light is not None:
            light = light.take(stale, 0)
            _as_items(self._light).put(stale, _as_items(light))
            light = light.astype(np.int32)
        _as_items(self._under).put(stale, _as_items(floor))
        _as_items(self._shaded).put(stale, _as_items(shader.shade(floor, codes, light, key)))
