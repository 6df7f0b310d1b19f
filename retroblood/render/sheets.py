"""The part of a map image round a camera, enlarged once and kept as the camera moves."""

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import NOWHERE, Box
from retroblood.render.canvas import SLACK, Canvas
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels
from retroblood.render.raster import Scale, sampled
from retroblood.render.shading import Shader

_MARGIN = 32


def blank_like(model: pygame.Surface, size: tuple[int, int]) -> pygame.Surface:
    surface = pygame.Surface(size, model.get_flags() & pygame.SRCALPHA, model)
    if model.get_bytesize() == 1:
        surface.set_palette(model.get_palette())
    return surface


def _rows_of(surface: pygame.Surface) -> Array:
    view = surface.get_view("3") if surface.get_bytesize() == 3 else surface.get_view("2")
    return np.asarray(view).swapaxes(0, 1)


def copy_pixels(source: pygame.Surface, target: pygame.Surface, area: Box) -> None:
    """Copy a box between twin surfaces, with none of a blit's blending or palette matching."""
    whole = Box(0, 0, *source.get_size())
    if (area := area.overlap(whole)).area:
        _rows_of(target)[area.within(whole)] = _rows_of(source)[area.within(whole)]


def scaled_bounds(image: pygame.Surface, scale: Scale) -> Box:
    width, height = (
        np.ceil(side * s - 0.5) for side, s in zip(image.get_size(), scale, strict=True)
    )
    return Box(0, 0, int(width), int(height))


class Sheet:
    """Holds `box` of the enlarged image, with a canvas's stains painted in if it is given one."""

    def __init__(self, image: pygame.Surface, scale: Scale, view_size: tuple[int, int]) -> None:
        self._image, self._scale = image, scale
        self.bounds = scaled_bounds(image, scale)
        width, height = (side + SLACK + 2 * _MARGIN for side in view_size)
        self.surface = blank_like(image, (width, height))
        self.box = NOWHERE

    def cover(self, window: Box) -> None:
        """Scroll so as to hold a window, and fill in what that uncovers."""
        if self.box.encloses(window):
            return
        width, height = self.surface.get_size()
        left, top = (
            window.left - (width - window.width) // 2,
            window.top - (height - window.height) // 2,
        )
        box = Box(left, top, left + width, top + height)
        old, self.box = self.box, box
        if old.overlap(box).area:
            self.surface.scroll(old.left - left, old.top - top)
        for strip in box.without(old):
            self.fill(strip)

    def fill(self, area: Box) -> None:
        area = area.overlap(self.box).overlap(self.bounds)
        if not area.area:
            return
        source = _rows_of(self._image)
        if self._scale == (1, 1):
            part = source[area.within(self.bounds)]
        else:
            height, width = source.shape[:2]
            x = sampled(np.arange(area.left, area.right), self._scale[0]).clip(0, width - 1)
            y = sampled(np.arange(area.top, area.bottom), self._scale[1]).clip(0, height - 1)
            rows, repeats = np.unique(y, return_inverse=True)
            part = source[rows, x[0] : x[-1] + 1].take(x - x[0], 1).take(repeats, 0)
        _rows_of(self.surface)[area.within(self.box)] = part

    def paint(self, canvas: Canvas, slots: Array, shader: Shader) -> None:
        x, y = canvas.x.take(slots), canvas.y.take(slots)
        codes = canvas.code.take(slots)
        area = self.box.overlap(self.bounds)
        if not (area.encloses(canvas.window) and codes.all()):  # freed pixels may lie far behind
            held = area.holds(x, y) & (slots > 0)
            # A freed pixel may be stained anew under another slot, which must then come last.
            order = np.concatenate(
                [(held & (codes == 0)).nonzero()[0], (held & (codes > 0)).nonzero()[0]]
            )
            x, y, codes = x.take(order), y.take(order), codes.take(order)
        with Pixels(self._image) as image, Pixels(self.surface) as sheet:
            column, row = (x, y) if self._scale == (1, 1) else canvas.raster.map_of_surface(x, y)
            floor = image.read(row * image.row + column * image.column)
            spot = (y - self.box.top) * sheet.row + (x - self.box.left) * sheet.column
            sheet.write(spot, shader.shade(floor, codes))

    def show(self, frame: Frame) -> None:
        view, (left, top) = frame.view, frame.corner
        x0, y0, x1, y1 = view.overlap(self.bounds)
        if x0 < x1 and y0 < y1:
            area = x0 - self.box.left, y0 - self.box.top, x1 - x0, y1 - y0
            frame.surface.blit(self.surface, (left + x0 - view.left, top + y0 - view.top), area)
