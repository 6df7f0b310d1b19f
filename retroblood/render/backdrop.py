"""A map image with its stains painted in, so that a bloody floor costs one blit."""

from typing import Any

import numpy as np
import pygame

from retroblood import checks
from retroblood.arrays import Array, batches, newest
from retroblood.box import NOWHERE, Box
from retroblood.locking import locked
from retroblood.render.field import Change, Field, box_round
from retroblood.render.frame import Frame, color_key_of
from retroblood.render.painter import Painter
from retroblood.render.pixels import Format, format_of
from retroblood.render.shading import Shader
from retroblood.render.sheets import BlittedSheet, CopiedSheet, blank_like, copy_pixels
from retroblood.render.strips import BATCH, STRIP, STRIP_BITS, as_items, widened
from retroblood.render.views import Views


class _Painted:
    """One camera's stained sheet.

    Each stained strip keeps the floor that it covers, and the shift from its cells to the sheet's.
    """

    def __init__(self, field: Field, image: pygame.Surface) -> None:
        self.field, self._image = field, image
        self.stale: Box | None = None  # map pixels in which the image has changed
        self._generation = self._numbering = 0
        self._shader: Shader | None = None

    def draw(self, frame: Frame, shader: Shader) -> None:
        field = self.field
        change, specks = field.follow_closely(frame.view)
        if field.generation != self._generation:
            self._start_again(shader)
        if field.window is not self._sheet.filled:
            self._follow_window()
        if change or specks:
            for slots, places in field.strips.claimed:
                self._place(slots, places)
                self._keep_floor(slots)
        if change:
            self._paint(change, shader)
        if specks:
            (slots, cells, codes), planes = specks, field.strips.planes
            spots = planes["shift"].take(slots, mode="wrap")
            spots += cells
            floor = planes["floor"].take(cells, mode="wrap")
            self._sheet.pixels[spots] = shader.shade_stored(floor, codes)
        if self.stale:
            area, self.stale = widened(field.lens.surface_under_map(self.stale)), None
            self._sheet.fill(area)
            covered = field.stained(area)
            self._keep_floor(covered.slots)
            self._paint(covered, shader)
        if shader is not self._shader:
            self._shader = shader
            self._paint(field.stained(field.window), shader)
        self._sheet.show(frame)

    def _start_again(self, shader: Shader) -> None:
        field, strips = self.field, self.field.strips
        if not self._generation:
            self._sheet = CopiedSheet(self._image, field.lens.scale, strips.box, field.view_size[0])
            self._runs = as_items(self._sheet.pixels)
        self._generation, self._shader, self.stale = field.generation, shader, None
        self._sheet.filled, self._numbering = NOWHERE, strips.numbering
        strips.add_plane("floor", shader.form.stored)
        strips.add_plane("shift", np.intp, lanes=False)

    def _follow_window(self) -> None:
        strips = self.field.strips
        self._sheet.hold(strips.box, self.field.window)
        if strips.numbering != self._numbering:
            self._numbering = strips.numbering
            self._place(*strips.renumbered)

    def _place(self, slots: Array, places: Array) -> None:
        self.field.strips.planes["shift"][slots] = self._sheet.starts_of(places) - slots * STRIP

    def _runs_of(self, slots: Array) -> Array:
        runs: Array = self.field.strips.planes["shift"].take(slots) >> STRIP_BITS
        runs += slots
        return runs

    def _keep_floor(self, slots: Array) -> None:
        floors = as_items(self.field.strips.planes["floor"])
        floors.put(slots, self._runs.take(self._runs_of(slots)))

    def _paint(self, change: Change, shader: Shader) -> None:
        floors, (slots, _, codes) = self.field.strips.planes["floor"], change
        for part in batches(len(slots), BATCH):
            shaded = shader.shade_stored(floors.take(slots[part], 0), codes[part])
            self._runs.put(self._runs_of(slots[part]), as_items(shaded))


class Backdrop:
    """Replaces `surface.blit(image, -camera)` and `draw_stains`. Make one with `Blood.backdrop`."""

    _opaque: bool
    _converted: pygame.Surface
    _views: Views[_Painted]

    def __init__(self, image: pygame.Surface, painter: Painter) -> None:
        self._original = checks.instance("image", image, pygame.Surface)
        self._painter = painter
        self.refresh()

    def refresh(self, rect: checks.RectLike = None) -> None:
        """Read the image again, or one rectangle of it, after the game has painted on it."""
        if rect is None:
            self._image = self._original.copy()
            self._blending: object = None
            self._palette: list[pygame.Color] | None = None
            self._plain: dict[object, BlittedSheet] = {}
            self._follow_image()
            return
        area = Box.around(*checks.rectangle("rect", rect)).overlap(
            Box(0, 0, *self._image.get_size())
        )
        if not area.area:
            return
        part = (area.left, area.top, area.width, area.height)
        copy_pixels(self._original, self._image, area)
        with locked(self._image):
            self._opaque = self._opaque and _is_opaque(self._image.subsurface(part))
        self._plain.clear()
        if self._target is not None:
            if self._converted is not self._image:
                self._converted.blit(self._image, part, part)
            for picture in self._views.cached:
                picture.stale = area.union(picture.stale or area)

    def _follow_image(self) -> None:
        """A game may fade its map or cycle its colours, and paint on no pixel."""
        original, image = self._original, self._image
        if (blending := (original.get_alpha(), original.get_colorkey())) != self._blending:
            self._blending = blending
            image.set_alpha(blending[0])
            image.set_colorkey(color_key_of(original))
            self._opaque = _is_opaque(image)
            self._target: object = None
            self._plain.clear()
        if image.get_bytesize() == 1 and (palette := original.get_palette()) != self._palette:
            self._palette = palette
            image.set_palette(palette)
            self._plain.clear()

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
        self._follow_image()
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
        palettes = self._palette, surface.get_palette() if form.indexed else None
        # Between equal palettes indices stay as they are, so colours can cycle at no cost.
        as_it_is = palettes[0] == palettes[1]
        target = form, as_it_is or palettes, store
        if target != self._target:
            self._target = target
            as_it_is &= format_of(self._image) is form
            converted = self._image if as_it_is else _converted(self._image, surface)
            self._converted = converted
            self._views = Views(store, lambda field: _Painted(field, converted))
            self._spans_level = Box(0, 0, *converted.get_size()).encloses(
                store.level.terrain.bounds
            )
            self._spans_level &= not store.level.wall_height
        if self._spans_level and store.config.pixel_size == 1 and frame.scale[0] > 0.5:
            return True
        return Box(0, 0, *self._image.get_size()).encloses(frame.seen)

    def _draw_plain(self, frame: Frame) -> None:
        image, view = self._image, frame.view
        if frame.scale == (1, 1):
            frame.surface.blit(image, (frame.corner[0] - view.left, frame.corner[1] - view.top))
            return
        key = frame.scale, view.width, view.height
        if key not in self._plain:
            self._plain = newest(self._plain, 1)  # this and one other, for a minimap
            self._plain[key] = BlittedSheet(image, frame.scale, box_round(view, key[1:]))
        sheet = self._plain[key]
        if not sheet.filled.encloses(view):
            box = box_round(view, key[1:])
            sheet.hold(box, box)
        sheet.show(frame)


def _converted(image: pygame.Surface, model: pygame.Surface) -> pygame.Surface:
    converted = blank_like(model, image.get_size())
    converted.blit(image, (0, 0))
    return converted


def _is_opaque(image: pygame.Surface) -> bool:
    if image.get_colorkey() is not None or image.get_alpha() not in (None, 255):
        return False
    if not image.get_masks()[3]:
        return True
    return pygame.mask.from_surface(image, 254).count() == image.get_width() * image.get_height()
