"""The arguments of one draw, checked before any pixel is touched."""

import math
from typing import Any

import numpy as np
import pygame

from retroblood import checks
from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.errors import BadValueError
from retroblood.level import Level
from retroblood.palette import LightTable
from retroblood.palette.surfaces import key_index
from retroblood.render.raster import Scale

MAX_SIDE = 16384
SCALES = 1 / 256, 64
_MAX_SQUASH = 16


def checked_scale(scale: Any) -> Scale:
    across, down = (checks.number("scale", s, *SCALES) for s in checks.one_or_two("scale", scale))
    if max(across, down) > _MAX_SQUASH * min(across, down):
        raise checks.wrong_value("scale", scale, f"a pair within {_MAX_SQUASH} times of each other")
    return across, down


class Frame:
    """`view` is the surface's clip rectangle, in surface pixels counted from the map's origin."""

    __slots__ = ("corner", "is_empty", "is_lit", "light", "pixel_light", "scale", "surface", "view")

    def __init__(self, surface: pygame.Surface, camera: checks.PointLike, scale: Any) -> None:
        if not isinstance(surface, pygame.Surface):
            raise checks.wrong_type("surface", surface, "a pygame Surface")
        self.surface = surface
        x, y = checks.point("camera", camera, "topleft")
        self.scale: Scale = (1.0, 1.0)
        if type(scale) is not int or scale != 1:
            self.scale = across, down = checked_scale(scale)
            x, y = x * across, y * down
        try:
            left, top, width, height = surface.get_clip()
        except pygame.error:
            raise BadValueError("surface belongs to a display that was closed") from None
        if width > MAX_SIDE or height > MAX_SIDE:
            raise checks.wrong_value(
                "surface", (width, height), f"at most {MAX_SIDE} pixels a side"
            )
        self.is_empty = width <= 0 or height <= 0
        if self.is_empty:  # SDL gives a clip that is off the surface a negative size
            left = top = width = height = 0
        self.corner = left, top
        left, top = left + math.floor(x), top + math.floor(y)
        self.view = Box(left, top, left + width, top + height)
        self.light: Array | int | None = None
        self.pixel_light: Array | None = None
        self.is_lit = False

    def set_light(
        self, level: Level, lights: LightTable | None, light: Any, per_pixel: Any
    ) -> None:
        name = "light" if per_pixel is None else "pixel_light"
        if lights is None:
            raise BadValueError(f"{name} needs a light table: pass lights= to Blood")
        if light is not None and per_pixel is not None:
            raise BadValueError("light and pixel_light were both given: pass only one")
        self.is_lit = True
        if per_pixel is not None:
            self.pixel_light = _light_array(name, per_pixel, self.size, "surface pixel")
            _check_rows(name, self.pixel_light, lights)
        elif np.ndim(light) == 0:
            self.light = checks.whole(name, light, 0, len(lights) - 1)
        else:
            self.light = _light_array(name, light, level.size, "tile")
            # Only the tiles in view, or a large level would make every frame slow.
            seen = self.seen._replace(bottom=self.seen.bottom + level.wall_height + 1)
            tiles = level.projection.tiles_under(seen).overlap(level.terrain.tiles)
            if tiles.area:
                _check_rows(name, self.light[tiles.within(level.terrain.tiles)], lights)

    def light_at(self, tiles: Any, x: Array, y: Array) -> Array | int | None:
        """The light of some pixels. `tiles` returns their flat tile numbers, if they are needed."""
        if self.pixel_light is not None:
            width, height = self.size
            column = (x - (self.view.left - self.corner[0])).clip(0, width - 1)
            row = (y - (self.view.top - self.corner[1])).clip(0, height - 1)
            return _pick(self.pixel_light, row * width + column)
        if isinstance(self.light, np.ndarray):
            return _pick(self.light, tiles())
        return self.light

    @property
    def seen(self) -> Box:
        """The map pixels in view."""
        (across, down), (left, top, right, bottom) = self.scale, self.view
        return Box.around(left / across, top / down, right / across, bottom / down)

    @property
    def size(self) -> tuple[int, int]:
        return self.surface.get_size()

    @property
    def color_key(self) -> int | None:
        return color_key_of(self.surface)


def tile_numbers(level: Level, x: Array, y: Array) -> Array:
    """For `Frame.light_at`: the tile nearest to each map pixel, as a flat index."""
    (u, v), (width, height) = level.projection.tile_of(x, y), level.size
    flat: Array = v.clip(0, height - 1) * width + u.clip(0, width - 1)
    return flat


def color_key_of(surface: pygame.Surface) -> int | None:
    """The stored value of the surface's transparent colour."""
    key = surface.get_colorkey()
    if key is None:
        return None
    if surface.get_bytesize() > 1:
        return surface.map_rgb(key) & 0xFFFFFFFF
    return key_index(surface)


def _pick(array: Array, flat: Array) -> Array:
    if array.flags.c_contiguous:
        return array.take(flat).astype(np.int32)
    picked: Array = array[np.divmod(flat, array.shape[1])].astype(np.int32)
    return picked


def _light_array(name: str, value: Any, size: tuple[int, int], each: str) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        raise checks.wrong_value(name, value, "an array with rows of equal length") from None
    if array.dtype.kind not in "iu":
        raise checks.wrong_type(name, array.dtype, "an array of integers")
    if array.shape != size[::-1]:
        wanted = f"of shape {size[::-1]}, which is [y, x] with one value a {each}"
        raise checks.wrong_value(name, array.shape, wanted)
    return array


def _check_rows(name: str, array: Array, lights: LightTable) -> None:
    for row in (array.min(initial=0), array.max(initial=0)):
        checks.whole(name, int(row), 0, len(lights) - 1)
