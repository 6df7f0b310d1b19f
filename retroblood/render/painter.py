"""Everything that one `Blood` draws with: its palette, its shading tables and its cached views."""

from typing import Any

import pygame

from retroblood import checks
from retroblood.arrays import newest
from retroblood.errors import BadValueError
from retroblood.motion.world import World
from retroblood.palette import LightTable, Palette
from retroblood.render.airborne import Airborne, DropPixels
from retroblood.render.drop_stamps import make_usual_droplets
from retroblood.render.frame import Frame
from retroblood.render.overlay import Overlay
from retroblood.render.pixels import Format, format_of
from retroblood.render.raster import Raster
from retroblood.render.relief import Relief, relief_of
from retroblood.render.shading import Shader
from retroblood.render.views import Views
from retroblood.render.warming import common_shapes

_MAX_SHADERS = 8


class Painter:
    def __init__(self, world: World) -> None:
        self.visible = True
        self.palette: Palette | None = None
        self.lights: LightTable | None = None
        self._own_palettes: list[tuple[list[pygame.Color], Palette]] = []
        self._shaders: dict[tuple[object, ...], Shader] = {}
        self._reliefs: dict[tuple[object, ...], Relief] = {}
        self._policy: tuple[object, ...] = ()
        self.use(world)

    def use(self, world: World) -> None:
        self.world, self.store = world, world.store
        self._overlays = Views(world.store, Overlay)
        self._airborne = Airborne(world.store, world.drops)
        self._asked: tuple[object, ...] = ()
        self._answer: Shader

    def warm(self) -> None:
        """Make the textures and stamps now, while the game is loading its level anyway."""
        raster = Raster(self.store)
        _ = raster.noise
        make_usual_droplets(raster.unit[0] * raster.grain)
        for batch in common_shapes(self.store.level, raster.unit[0]):
            raster.stamps.make_exactly(batch)

    def frame(
        self, surface: pygame.Surface, camera: checks.PointLike, scale: Any, light: Any, pixels: Any
    ) -> Frame:
        frame = Frame(surface, camera, scale)
        if light is not None or pixels is not None:
            frame.set_light(self.store.level, self.lights, light, pixels)
            if self.palette is None and surface.get_bytesize() > 1:
                raise BadValueError(
                    f"light on a {surface.get_bitsize()}-bit surface needs the palette that the"
                    " light table indexes: pass palette= to Blood"
                )
        self.world.catch_up()
        return frame

    @property
    def is_on(self) -> bool:
        return self.visible and self.store.config.gore > 0

    def shows_stains(self) -> bool:
        return self.is_on and bool(self.store.marks.count or self.store.puddles.tiles)

    def draw_stains(self, frame: Frame) -> None:
        if self.shows_stains() and not frame.is_empty:
            self._overlays.of(frame).draw(frame, self.shader_for(frame.surface))

    def drop_strokes(self, frame: Frame, by_depth: bool = True) -> DropPixels | None:
        if not (len(self.world.drops.outcome) and self.is_on) or frame.is_empty:
            return None
        return self._airborne.strokes(
            frame, self.shader_for(frame.surface), self.world.between, by_depth
        )

    def draw_drops(self, frame: Frame) -> None:
        # Isometric games may draw drops in slices of depth, and must get the same picture.
        if strokes := self.drop_strokes(frame, self.store.level.projection.isometric):
            strokes.draw(frame)

    def shader_for(self, surface: pygame.Surface, *, on_floor: bool = True) -> Shader:
        """The tables for a surface. Off the floor, the level's art says nothing of brightness."""
        store, config = self.store, self.store.config
        form = format_of(surface)
        asked = form, on_floor, config, config.revision, len(store.kinds), self.palette, self.lights
        if asked == self._asked and (self.palette is not None or not form.indexed):
            return self._answer
        if asked[2:] != self._asked[2:]:
            self._review_policy()
        own = self._palette_of(surface) if form.indexed and self.palette is None else None
        key = form, own, on_floor
        if key not in self._shaders:
            self._shaders = newest(self._shaders, _MAX_SHADERS)
            self._shaders[key] = self._build(form, own or self.palette, on_floor)
        self._asked, self._answer = asked, self._shaders[key]
        return self._answer

    def _review_policy(self) -> None:
        """Most settings have nothing to do with colour, and must not cost a repaint."""
        store, config = self.store, self.store.config
        recolor = config.recolor and config.resolve(config.recolor)
        self._kinds = [k if k.solid else recolor or k for k in store.kind_records]
        policy = self._kinds, config.look, config.floor_brightness, self.palette, self.lights
        if policy != self._policy:
            self._policy = policy
            self._shaders.clear()

    def _palette_of(self, surface: pygame.Surface) -> Palette:
        colors = surface.get_palette()
        for known, palette in self._own_palettes:
            if known == colors:
                return palette
        self._own_palettes = [(colors, Palette.from_surface(surface)), *self._own_palettes[:7]]
        return self._own_palettes[0][1]

    def _build(self, form: Format, palette: Palette | None, on_floor: bool) -> Shader:
        config = self.store.config
        stated = config.floor_brightness if on_floor else None
        key = palette if form.indexed else None, stated, on_floor
        if key not in self._reliefs:
            self._reliefs = newest(self._reliefs, _MAX_SHADERS)
            self._reliefs[key] = relief_of(self.store.level.art * on_floor, stated, key[0])
        return Shader(form, self._kinds, config.look, self._reliefs[key], palette, self.lights)
