"""The part of a map image round a camera, enlarged once and kept as the camera moves."""

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import NOWHERE, Box
from retroblood.render.field import Change
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels
from retroblood.render.raster import Scale, sampled
from retroblood.render.shading import Shader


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
    """Holds `box` of the enlarged image, and any stains that are painted into it."""

    def __init__(self, image: pygame.Surface, scale: Scale, box: Box) -> None:
        self._image, self._scale = image, scale
        self.bounds = scaled_bounds(image, scale)
        # SDL copies aligned rows with streaming stores, which takes half as long again.
        self.surface = blank_like(image, (box.width + 1, box.height))
        self.box = NOWHERE

    def move_to(self, box: Box) -> None:
        """Scroll to another box of the same size, and fill in what that uncovers."""
        old, self.box = self.box, box
        if old.overlap(box).area:
            self.surface.scroll(old.left - box.left, old.top - box.top)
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

    def paint(self, change: Change, shader: Shader, on_image: bool) -> None:
        """Paint a change of the field that shares this box. `on_image` vouches for every pixel."""
        (spots, codes), (left, top, right, _) = change, self.box
        y = spots // (right - left)
        with Pixels(self._image) as image, Pixels(self.surface) as sheet:
            if self._scale == (1, 1) and on_image:
                source = _repitched(spots, y, right - left, image)
                source += top * image.row + left * image.column
            else:
                x, y = spots - y * (right - left) + left, y + top
                held = self.bounds.holds(x, y)
                x, y, spots, codes = x[held], y[held], spots[held], codes[held]
                source = (
                    sampled(y, self._scale[1]).clip(0, self._image.get_height() - 1) * image.row
                )
                source += (
                    sampled(x, self._scale[0]).clip(0, self._image.get_width() - 1) * image.column
                )
                y -= top
            spots = _repitched(spots, y, right - left, sheet)
            sheet.write(spots, shader.shade(image.read(source), codes))

    def show(self, frame: Frame) -> None:
        view, (left, top), box = frame.view, frame.corner, self.box
        x0, y0, x1, y1 = view if self.bounds.encloses(view) else view.overlap(self.bounds)
        if x0 < x1 and y0 < y1:
            area = x0 - box.left, y0 - box.top, x1 - x0, y1 - y0
            frame.surface.blit(self.surface, (left + x0 - view.left, top + y0 - view.top), area)


def _repitched(spots: Array, rows: Array, width: int, pixels: Pixels) -> Array:
    index: Array = rows * (pixels.row - width * pixels.column)
    index += spots if pixels.column == 1 else spots * pixels.column
    return index
