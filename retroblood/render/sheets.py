"""The part of a map image round a camera, enlarged once and kept as the camera moves."""

import numpy as np
import pygame

from retroblood.arrays import Array, shift_in_place
from retroblood.box import NOWHERE, Box
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, format_of
from retroblood.render.raster import Scale, sampled

_BAND = 64  # rows enlarged at once, since larger temporaries cost page faults


def blank_like(model: pygame.Surface, size: tuple[int, int]) -> pygame.Surface:
    surface = pygame.Surface(size, model.get_flags() & pygame.SRCALPHA, model)
    if model.get_bytesize() == 1:
        surface.set_palette(model.get_palette())
    return surface


def rows_of(surface: pygame.Surface) -> Array:
    """The stored pixels, [y, x]. The surface is locked for as long as the array lives."""
    with Pixels(surface) as pixels:
        return pixels.rows(*surface.get_size())


def copy_pixels(source: pygame.Surface, target: pygame.Surface, area: Box) -> None:
    """Copy a box between twin surfaces, with none of a blit's blending or palette matching."""
    whole = Box(0, 0, *source.get_size())
    if (area := area.overlap(whole)).area:
        rows_of(target)[area.within(whole)] = rows_of(source)[area.within(whole)]


class Sheet:
    """Has room for `box` of the enlarged image, and holds `filled`. This one is shown by a copy."""

    def __init__(self, image: pygame.Surface, scale: Scale, box: Box) -> None:
        self._image, self._scale = image, scale
        sides = (np.ceil(side * s - 0.5) for side, s in zip(image.get_size(), scale, strict=True))
        self._bounds = Box(0, 0, *map(int, sides))
        self.box, self.filled = box, NOWHERE
        self._allocate()

    def _allocate(self) -> None:
        self._rows = np.zeros((self.box.height, self.box.width), format_of(self._image).stored)

    @property
    def rows(self) -> Array:
        return self._rows

    def hold(self, box: Box, area: Box) -> None:
        """Go to another box of the same size, and fill in what is new of an area within it."""
        kept = self.filled.overlap(box)
        if box != self.box and kept.area:
            self._scroll(self.box.left - box.left, self.box.top - box.top)
        self.box, self.filled = box, area
        for part in area.without(kept):
            self.fill(part)

    def _scroll(self, right: int, down: int) -> None:
        shift_in_place(self._rows, right, down)

    def fill(self, area: Box) -> None:
        area = area.overlap(self.filled).overlap(self._bounds)
        if not area.area:
            return
        source, target = rows_of(self._image), self.rows[area.within(self.box)]
        if self._scale == (1, 1):
            target[:] = source[area.within(self._bounds)]
            return
        height, width = source.shape
        x = sampled(np.arange(area.left, area.right), self._scale[0]).clip(0, width - 1)
        y = sampled(np.arange(area.top, area.bottom), self._scale[1]).clip(0, height - 1)
        source, x = source[:, x[0] : x[-1] + 1], x - x[0]
        for first in range(0, len(y), _BAND):
            band = y[first : first + _BAND]
            if self._scale[1] > 1:
                part = (
                    source[band[0] : band[-1] + 1].take(x, 1, mode="wrap").take(band - band[0], 0)
                )
            else:
                part = source[band].take(x, 1, mode="wrap")
            target[first : first + _BAND] = part

    def show(self, frame: Frame) -> None:
        view, (left, top) = frame.view, frame.corner
        area = view if self._bounds.encloses(view) else view.overlap(self._bounds)
        x0, y0, x1, y1 = area
        if x0 < x1 and y0 < y1:
            self._put(frame.surface, (left + x0 - view.left, top + y0 - view.top), area)

    def _put(self, surface: pygame.Surface, corner: tuple[int, int], area: Box) -> None:
        source = self._rows[area.within(self.box)]
        with Pixels(surface, corner) as pixels:
            pixels.rows(*source.shape[::-1])[:] = source


class BlittedSheet(Sheet):
    """For an image that is see-through, or not in the format of what it is shown on."""

    def _allocate(self) -> None:
        # SDL copies aligned rows with streaming stores, which takes half as long again.
        self._surface = blank_like(self._image, (self.box.width + 1, self.box.height))
        self._surface.set_colorkey(self._image.get_colorkey())
        self._surface.set_alpha(self._image.get_alpha())

    @property
    def rows(self) -> Array:
        return rows_of(self._surface)

    def _scroll(self, right: int, down: int) -> None:
        self._surface.scroll(right, down)

    def _put(self, surface: pygame.Surface, corner: tuple[int, int], area: Box) -> None:
        left, top, right, bottom = area.moved(-self.box.left, -self.box.top)
        surface.blit(self._surface, corner, (left, top, right - left, bottom - top))
