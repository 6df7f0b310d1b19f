"""The stains of one prop or sprite, on a copy of its image or where it stands on a frame."""

import math

import numpy as np
import pygame

from retroblood.arrays import Array, newest
from retroblood.box import Box
from retroblood.checks import Point
from retroblood.level.rays import pixel
from retroblood.motion.props import Carrier
from retroblood.render.frame import Frame, color_key_of, tile_numbers
from retroblood.render.grades import codes_of, drawn_time, wetness
from retroblood.render.painter import Painter
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import Raster, Scale
from retroblood.render.spatter import KEY, stamp
from retroblood.store.marks import X, Y

_MAX_FRAMES = 16  # of an animation, whose shades are remembered


class Carried:
    def __init__(self, painter: Painter, carrier: Carrier) -> None:
        self._painter, self._carrier = painter, carrier
        self._seen: tuple[int, ...] = ()
        self._drawn = b""
        nothing: Array = np.zeros(0, np.int32)
        self._x = self._y = self._keys = self._codes = nothing
        self._stance: tuple[object, ...] = ()
        self._layouts: dict[object, tuple[Array, Array]] = {}
        self._shaded: dict[object, Array] = {}
        self._turned = nothing, nothing, nothing

    def _catch_up(self) -> bool:
        """List the stained map pixels, counted from the centre. False if there are none."""
        painter = self._painter
        painter.world.catch_up()
        store = painter.store
        if not painter.is_on or self._carrier.store is not store:
            return False
        now = store.journal.revision, store.config.pixel_size, drawn_time(store.clock.now)
        if now != self._seen:
            records = self._carrier.records
            drawn = records.tobytes() + bytes([now[1]])
            restamp = drawn != self._drawn
            if restamp:
                self._drawn = drawn
                self._stamp(records)
            if restamp or now[2] != self._seen[2]:
                codes = codes_of(self._keys, wetness(self._keys, now[2]))
                if restamp or not np.array_equal(codes, self._codes):
                    self._codes, self._stance, self._layouts, self._shaded = codes, (), {}, {}
            self._seen = now
        return bool(len(self._keys))

    def _stamp(self, records: Array) -> None:
        store = self._painter.store
        raster = Raster(store)
        # Blots may reach past the box, since frames of an animation can be larger than it.
        width, height = self._carrier.size
        self._box = Box(0, 0, width, height).moved(-(width // 2), -(height // 2))
        box = self._reach = self._box.padded(*store.mark_reach)
        # Counted from the corner, so that blood's pixels line up with those of upscaled art.
        records[:, X] -= self._box.left
        records[:, Y] -= self._box.top
        corner_box = box.moved(-self._box.left, -self._box.top)
        art, pixels = raster.art_under_map(corner_box), stamp(raster, records, records[:, Y])[0]
        pixels = pixels[art.holds(pixels[:, X], pixels[:, Y])]
        keys = np.zeros((art.height, art.width), np.int32)
        np.maximum.at(keys, (pixels[:, Y] - art.top, pixels[:, X] - art.left), pixels[:, KEY])
        if raster.grain > 1:
            keys = keys.repeat(raster.grain, 0).repeat(raster.grain, 1)
            keys = keys[corner_box.within(raster.map_under_art(art))]
        rows, columns = keys.nonzero()
        self._keys, self._x, self._y = keys[rows, columns], columns + box.left, rows + box.top

    def on_image(self, image: pygame.Surface, flip_x: bool, flip_y: bool) -> pygame.Surface:
        if not self._catch_up():
            return image
        stained = image.copy()
        index, codes = self._on(stained, flip_x, flip_y)
        if len(index):
            shader, key = self._painter.shader_for(image, on_floor=False), color_key_of(image)
            with Pixels(stained) as pixels:
                under = pixels.read(index)
                seen = under.tobytes(), image.get_size(), flip_x, flip_y, shader, key
                if (shaded := self._shaded.get(seen)) is None:
                    self._shaded = newest(self._shaded, _MAX_FRAMES)
                    shaded = self._shaded[seen] = shader.shade(under, codes, None, key)
                pixels.write(index, shaded)
        return stained

    def _on(self, image: pygame.Surface, flip_x: bool, flip_y: bool) -> tuple[Array, Array]:
        """Where the stains lie in an image's memory, and their codes."""
        form = (width, height), (row, column), *_ = (
            image.get_size(),
            steps_of(image),
            flip_x,
            flip_y,
        )
        if form not in self._layouts:
            x, y = self._x + width // 2, self._y + height // 2
            shown = Box(0, 0, width, height).holds(x, y)
            x, y = (width - 1 - x if flip_x else x), (height - 1 - y if flip_y else y)
            self._layouts = newest(self._layouts, _MAX_FRAMES)
            self._layouts[form] = (y * row + x * column)[shown], self._codes[shown]
        return self._layouts[form]

    def _turn(self, area: Box, middle: Point, scale: Scale) -> tuple[Array, Array, Array]:
        """The stained pixels of the prop's turned box within an area, and their codes."""
        x: Array = (np.arange(area.left, area.right) + (0.5 - middle[X])) / scale[X]
        y: Array = (np.arange(area.top, area.bottom) + (0.5 - middle[Y])) / scale[Y]
        x, y = (pixel(axis).ravel() for axis in self._carrier.unturned(x, y[:, None]))
        inside, box = self._box.holds(x, y).nonzero()[0], self._reach
        grid = np.zeros((box.height, box.width), np.int32)
        grid[self._y - box.top, self._x - box.left] = self._codes
        codes = grid[y.take(inside) - box.top, x.take(inside) - box.left]
        stained = codes.nonzero()[0]
        rows, columns = np.divmod(inside.take(stained), area.width)
        return columns + area.left, rows + area.top, codes.take(stained)

    def on_frame(self, frame: Frame) -> None:
        if not self._catch_up():
            return
        carrier, (across, down), view = self._carrier, frame.scale, frame.view
        # Places count from the pixel that holds its centre, so a prop that slides keeps them.
        x, y = carrier.center[X] * across, carrier.center[Y] * down
        left, top, reach = math.floor(x), math.floor(y), math.hypot(*carrier.size) / 2 + 1
        area = Box(0, 0, 1, 1).padded(math.ceil(reach * across), math.ceil(reach * down))
        area, middle = area.overlap(view.moved(-left, -top)), (x - left, y - top)
        if not area.area:
            return
        stance = area, middle, frame.scale, carrier.angle
        if stance != self._stance:
            self._stance, self._turned = stance, self._turn(area, middle, frame.scale)
        columns, rows, codes = self._turned
        light = self._light_on(frame, columns + left, rows + top) if frame.is_lit else None
        shader, key = self._painter.shader_for(frame.surface, on_floor=False), frame.color_key
        with Pixels(frame.surface, frame.corner) as pixels:
            index = rows * pixels.row + columns * pixels.column
            index += (top - view.top) * pixels.row + (left - view.left) * pixels.column
            pixels.write(index, shader.shade(pixels.read(index), codes, light, key))

    def _light_on(self, frame: Frame, x: Array, y: Array) -> Array | int | None:
        level, centre = self._painter.store.level, pixel(np.array(self._carrier.center)[:, None])
        return frame.light_at(lambda: tile_numbers(level, centre[X], centre[Y]), x, y)
