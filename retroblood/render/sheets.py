"""The part of a map image round a camera, enlarged once and kept as the camera moves."""

from abc import ABC, abstractmethod

import numpy as np
import pygame

from retroblood.arrays import Array, batches, shift_in_place
from retroblood.box import NOWHERE, Box
from retroblood.render.frame import Frame
from retroblood.render.pixels import format_of, rows_of
from retroblood.render.raster import Scale, sampled
from retroblood.render.strips import STRIP

_BATCH = 1 << 16  # pixels enlarged at once
_LONGEST_COPY = 960_000  # bytes: past a core's own cache, `memmove` takes a slower way


def blank_like(model: pygame.Surface, size: tuple[int, int]) -> pygame.Surface:
    # Its flags say SRCALPHA after `set_alpha` too, though its pixels have no alpha.
    surface = pygame.Surface(size, pygame.SRCALPHA if model.get_masks()[3] else 0, model)
    if model.get_bytesize() == 1:
        surface.set_palette(model.get_palette())
    return surface


def _all_of(surface: pygame.Surface) -> Array:
    return rows_of(surface, (0, 0), surface.get_size()[::-1])


def copy_pixels(source: pygame.Surface, target: pygame.Surface, area: Box) -> None:
    """Copy a box between twin surfaces, with none of a blit's blending or palette matching."""
    whole = Box(0, 0, *source.get_size())
    if (area := area.overlap(whole)).area:
        _all_of(target)[area.within(whole)] = _all_of(source)[area.within(whole)]


class Sheet(ABC):
    """Has room for `box` of the enlarged image, and holds `filled`."""

    def __init__(self, image: pygame.Surface, scale: Scale, box: Box) -> None:
        self._image, self._scale = image, scale
        sides = (np.ceil(side * s - 0.5) for side, s in zip(image.get_size(), scale, strict=True))
        self._bounds = Box(0, 0, *map(int, sides))
        self.box, self.filled = box, NOWHERE

    @abstractmethod
    def _parts(self, area: Box) -> list[tuple[Box, Array]]:
        """Boxes that make up an area, and the pixels of each, [y, x]."""

    @abstractmethod
    def _move(self, box: Box, kept: Box) -> None: ...

    @abstractmethod
    def _put(self, surface: pygame.Surface, corner: tuple[int, int], area: Box) -> None: ...

    def hold(self, box: Box, area: Box) -> None:
        """Go to another box of the same size, and fill in what is new of an area within it."""
        kept = self.filled.overlap(area)
        if box != self.box and kept.area:
            self._move(box, kept)
        self.box, self.filled = box, area
        for part in area.without(kept):
            self.fill(part)

    def fill(self, area: Box) -> None:
        area = area.overlap(self.filled).overlap(self._bounds)
        for part, pixels in self._parts(area) if area.area else ():
            if self._scale == (1, 1):
                pixels[...] = _all_of(self._image)[part.within(self._bounds)]
            else:
                self._enlarge(part, pixels)

    def _enlarge(self, area: Box, target: Array) -> None:
        source, (width, height) = _all_of(self._image), self._image.get_size()
        x = sampled(np.arange(area.left, area.right), self._scale[0]).clip(0, width - 1)
        y = sampled(np.arange(area.top, area.bottom), self._scale[1]).clip(0, height - 1)
        source, x = source[:, x[0] : x[-1] + 1], x - x[0]
        for band in batches(len(y), _BATCH // len(x) + 1):
            rows = y[band]
            if self._scale[1] > 1:
                stretched = source[rows[0] : rows[-1] + 1].take(x, 1, mode="wrap")
                target[band] = stretched.take(rows - rows[0], 0)
            else:
                target[band] = source[rows].take(x, 1, mode="wrap")

    def show(self, frame: Frame) -> None:
        view, (left, top) = frame.view, frame.corner
        x0, y0, x1, y1 = area = view if self._bounds.encloses(view) else view.overlap(self._bounds)
        if x0 < x1 and y0 < y1:
            self._put(frame.surface, (left + x0 - view.left, top + y0 - view.top), area)


class BlittedSheet(Sheet):
    """For an image that may be see-through, or not in the format of what it is shown on."""

    def __init__(self, image: pygame.Surface, scale: Scale, box: Box) -> None:
        super().__init__(image, scale, box)
        # SDL copies aligned rows with streaming stores, which takes half as long again.
        self._surface = blank_like(image, (box.width + 1, box.height))
        self._surface.set_colorkey(image.get_colorkey())
        self._surface.set_alpha(image.get_alpha())

    def _parts(self, area: Box) -> list[tuple[Box, Array]]:
        return [(area, _all_of(self._surface)[area.within(self.box)])]

    def _move(self, box: Box, kept: Box) -> None:
        self._surface.scroll(self.box.left - box.left, self.box.top - box.top)

    def _put(self, surface: pygame.Surface, corner: tuple[int, int], area: Box) -> None:
        left, top, right, bottom = area.moved(-self.box.left, -self.box.top)
        surface.blit(self._surface, corner, (left, top, right - left, bottom - top))


class CopiedSheet(Sheet):
    """For an opaque image, which stains are painted into.

    A long copy takes two thirds of the time of a copy for each row, or less. So the columns in
    the middle, the core, lie in rows as long as the screen's. A view that is a little off them is
    still copied so, and the few columns that have wrapped round are put right from the
    wings: the columns on each side of the core, which lie together.
    """

    def __init__(self, image: pygame.Surface, scale: Scale, box: Box, width: int) -> None:
        super().__init__(image, scale, box)
        self._pitch = pitch = width + STRIP - 1 & -STRIP
        height, beside = box.height, box.width - pitch
        self._inset = inset = beside // 2 - STRIP & -STRIP
        self._first = first = STRIP + height * beside  # of the core. The first strip is a spare.
        self.pixels = np.empty(first + height * pitch + beside, format_of(image).stored)
        self._wings = self.pixels[STRIP:first].reshape(height, beside)
        self._core = self.pixels[first : first + height * pitch].reshape(height, pitch)
        columns = np.arange(0, box.width, STRIP)
        in_core = (columns >= inset) & (columns < inset + pitch)
        in_wings = STRIP + columns - pitch * (columns >= inset)
        self._tops = np.where(in_core, first + columns - inset, in_wings)
        self._pitches = np.where(in_core, pitch, beside)

    def starts_of(self, places: Array) -> Array:
        """Where in `pixels` some strips of the box start."""
        rows = places // len(self._tops)
        columns = places - rows * len(self._tops)
        rows *= self._pitches.take(columns)
        rows += self._tops.take(columns)
        return rows

    def _parts(self, area: Box) -> list[tuple[Box, Array]]:
        (left, top, right, bottom), (x, y, _, _) = area, self.box
        start, end, parts = x + self._inset, x + self._inset + self._pitch, []
        for x0, x1, pixels, first in (
            (left, min(right, start), self._wings, x),
            (max(left, start), min(right, end), self._core, start),
            (max(left, end), right, self._wings, x + self._pitch),
        ):
            if x0 < x1:
                held = pixels[top - y : bottom - y, x0 - first : x1 - first]
                parts.append((Box(x0, top, x1, bottom), held))
        return parts

    def _move(self, box: Box, kept: Box) -> None:
        old, left = self.box, self._inset
        core = Box(left, 0, left + self._pitch, box.height)
        staying = core.moved(old.left, old.top).overlap(core.moved(box.left, box.top))
        rest = [part for area in kept.without(staying) for part in self._parts(area)]
        rest = [(area, pixels.copy()) for area, pixels in rest]
        shift_in_place(self._core, old.left - box.left, old.top - box.top)
        self.box = box
        for area, pixels in rest:
            for part, target in self._parts(area):
                target[...] = pixels[part.within(area)]

    def _put(self, surface: pygame.Surface, corner: tuple[int, int], area: Box) -> None:
        (left, top, right, bottom), (x, y, _, _) = area, self.box
        pitch, inset, height = self._pitch, self._inset, bottom - top
        target, off = rows_of(surface, corner, (height, right - left)), left - x - inset
        if right - left != pitch or not -pitch < 4 * off < pitch:
            for part, pixels in self._parts(area):
                target[part.within(area)] = pixels
            return
        start = self._first + (top - y) * pitch + off
        rows = self.pixels[start : start + height * pitch].reshape(height, pitch)
        band = _LONGEST_COPY // rows.strides[0]
        for first in range(0, height, band):
            target[first : first + band] = rows[first : first + band]
        if off < 0:
            target[:, :-off] = self._wings[top - y : bottom - y, inset + off : inset]
        elif off:
            target[:, -off:] = self._wings[top - y : bottom - y, inset : inset + off]
