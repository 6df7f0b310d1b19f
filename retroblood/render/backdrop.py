"""A map image with its stains painted in, so that a bloody floor costs one blit."""

from typing import Any

import pygame

from retroblood import checks
from retroblood.arrays import newest
from retroblood.box import NOWHERE, Box
from retroblood.render.field import Field, box_round
from retroblood.render.frame import Frame
from retroblood.render.painter import Painter
from retroblood.render.pixels import Format, format_of
from retroblood.render.shading import Shader
from retroblood.render.sheets import Sheet, blank_like, copy_pixels
from retroblood.render.views import Views


class _Painted:
    """One camera's stained sheet."""

    def __init__(self, field: Field, image: pygame.Surface) -> None:
        self.field = field
        self._sheet = Sheet(image, field.raster.scale, field.box)
        self._sheet.surface.set_alpha(None)
        self._on_image = (
            self._sheet.bounds.encloses(field.raster.art_bounds) and field.raster.grain == 1
        )
        self.stale: Box | None = None  # map pixels in which the image has changed
        self._generation = 0
        self._shader: Shader | None = None

    def draw(self, frame: Frame, shader: Shader) -> None:
        field, sheet = self.field, self._sheet
        change = field.follow(frame.view)
        if field.generation != self._generation:
            self._generation, self._shader, self.stale = field.generation, shader, None
            sheet.box = NOWHERE
        if field.box is not sheet.box:
            sheet.move_to(field.box)
        if change:
            sheet.paint(change, shader, self._on_image)
        if self.stale:
            area, self.stale = field.raster.surface_under_map(self.stale), None
            sheet.fill(area)
            sheet.paint(field.stained(area), shader, self._on_image)
        if shader is not self._shader:
            self._shader = shader
            sheet.paint(field.stained(field.window), shader, self._on_image)
        sheet.show(frame)


class Backdrop:
    """Replaces `surface.blit(image, -camera)` and `draw_stains`. Make one with `Blood.backdrop`."""

    def __init__(self, image: pygame.Surface, painter: Painter) -> None:
        self._original = checks.instance("image", image, pygame.Surface)
        self._painter = painter
        self.refresh()

    def refresh(self, rect: checks.RectLike = None) -> None:
        """Read the image again, or one rectangle of it, after the game has painted on it."""
        if rect is None:
            self._image = self._original.copy()
            self._opaque = _is_opaque(self._image)
            self._target: object = None
            self._plain: dict[object, Sheet] = {}
            return
        area = Box.around(*checks.rectangle("rect", rect)).overlap(
            Box(0, 0, *self._image.get_size())
        )
        if not area.area:
            return
        part = (area.left, area.top, area.width, area.height)
        copy_pixels(self._original, self._image, area)
        self._opaque = self._opaque and _is_opaque(self._image.subsurface(part))
        self._plain.clear()
        if self._target is not None:
            if self._converted is not self._image:
                self._converted.blit(self._image, part, part)
            for picture in self._views.cached:
                picture.stale = area.union(picture.stale or area)

    def draw(
        self,
        surface: pygame.Surface,
        camera: checks.PointLike = (0, 0),
        *,
        scale: Any = 1,
        light: Any = None,
        pixel_light: Any = None,
    ) -> None:
        """Draw the map and its stains. With `light`, the image is taken as already lit."""
        painter = self._painter
        frame = painter.frame(surface, camera, scale, light, pixel_light)
        if frame.is_empty:
            return
        if painter.shows_stains() and not frame.is_lit:
            shader = painter.shader_for(surface)
            if self._can_paint(frame, shader.form):
                self._views.of(frame).draw(frame, shader)
                return
        self._draw_plain(frame)
        painter.draw_stains(frame)

    def _can_paint(self, frame: Frame, form: Format) -> bool:
        """Whether stains depend on this image alone, and not on what lies behind or beside it."""
        surface, store = frame.surface, self._painter.store
        if not self._opaque or surface.get_colorkey() is not None:
            return False
        target = form, form.indexed and surface.get_palette(), store
        if target != self._target:
            self._target = target
            self._converted = converted = self._in_format_of(surface)
            self._views = Views(store, lambda field: _Painted(field, converted))
            self._spans_level = Box(0, 0, *converted.get_size()).encloses(
                store.level.terrain.bounds
            )
            self._spans_level &= not store.level.wall_height
        if self._spans_level and store.config.pixel_size == 1 and frame.scale[0] > 0.5:
            return True
        return Box(0, 0, *self._image.get_size()).encloses(frame.seen)

    def _in_format_of(self, surface: pygame.Surface) -> pygame.Surface:
        image = self._image
        if format_of(image) is format_of(surface) and surface.get_bytesize() > 1:
            return image
        converted = blank_like(surface, image.get_size())
        converted.blit(image, (0, 0))
        return converted

    def _draw_plain(self, frame: Frame) -> None:
        image, view = self._image, frame.view
        if frame.scale == (1, 1):
            frame.surface.blit(image, (frame.corner[0] - view.left, frame.corner[1] - view.top))
            return
        key = frame.scale, view.width, view.height
        if key not in self._plain:
            self._plain = newest(self._plain, 1)  # this and one other, for a minimap
            self._plain[key] = sheet = Sheet(image, frame.scale, box_round(view, key[1:]))
            sheet.surface.set_colorkey(image.get_colorkey())
            sheet.surface.set_alpha(image.get_alpha())
        sheet = self._plain[key]
        if not sheet.box.encloses(view):
            sheet.move_to(box_round(view, key[1:]))
        sheet.show(frame)


def _is_opaque(image: pygame.Surface) -> bool:
    if image.get_colorkey() is not None or image.get_alpha() not in (None, 255):
        return False
    if not image.get_masks()[3]:
        return True
    return pygame.mask.from_surface(image, 254).count() == image.get_width() * image.get_height()
