"""Composes a frame in 8 bits: scenery, stains, light, sprites, and then drops in fine pixels."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.art import Array
from retroblood.demo.lighting import GLOW, ROWS, Lighting, light_table
from retroblood.demo.meter import Meter

_WATER_FRAMES_A_SECOND = 4
_SHADOW_ROW = GLOW + 4
_FIGURE_LIFT = 1  # rows: figures stand out from the floor in gloom
_DARKEST_FIGURE = GLOW + 3


class Sprite(NamedTuple):
    image: pygame.Surface
    corner: Vector2
    feet: Vector2  # gives it its depth and its light
    shadow: bool = False
    flat: bool = False  # it lies on the floor, under all that stands
    gloom: int = 0  # extra rows of shadow


class Scenery(NamedTuple):
    frames: list[Array]  # indices [y, x], one for each frame of the water
    lighting: Lighting
    # The far ends, in tiles, of the wall that each pixel shows. It hides what is before both.
    wall_ends: tuple[Array, Array] | None = None


class Stage:
    def __init__(self, scenery: Scenery, blood: rb.Blood, meter: Meter) -> None:
        self.scenery, self._blood, self._meter = scenery, blood, meter
        self.flickers = True
        self._setup: tuple[object, ...] = ()
        self._shadow = art.indices(art.sheet("shadow")) > 0
        level = blood.level
        corner = Vector2(level.to_pixel((-0.5, -0.5)))
        axes = [Vector2(level.to_pixel(tile)) - corner for tile in ((0.5, -0.5), (-0.5, 0.5))]
        self._corner, self._to_tiles = corner, np.linalg.inv(np.array(axes).T)

    def prepare(self, size: tuple[int, int], zoom: int, level: str) -> None:
        if self._setup == (size, zoom, level):
            return
        self._setup, self._zoom = (size, zoom, level), zoom
        self._blood.palette, self._blood.lights = art.palette(level), light_table(level)
        self._rows = light_table(level).rows
        width, height = (math.ceil(side / zoom) for side in size)
        self._pixels = np.zeros((height, width), np.uint8)
        self._lookups = np.zeros((height, width), np.intp)
        self._canvas = pygame.image.frombuffer(self._pixels.data, (width, height), "P")
        self._enlarged = pygame.Surface((width * zoom, height * zoom), depth=8)
        for surface in (self._canvas, self._enlarged):
            surface.set_palette(art.palette(level).colors.tolist())

    def compose(self, camera: Vector2, time: float, sprites: Iterable[Sprite]) -> pygame.Surface:
        frames, lighting, _ = self.scenery
        picture = frames[int(time * _WATER_FRAMES_A_SECOND) % len(frames)]
        part, shown = art.overlap(picture.shape, -camera, self._pixels.shape)
        self._pixels.fill(0)
        self._pixels[shown] = picture[part]
        # The stains go on before the light, so they need no word of it.
        with self._meter.timing("blood draw"):
            self._blood.draw_stains(self._canvas, camera)
        self._lookups[:] = self._pixels
        self._lookups[shown] += lighting.plane(time * self.flickers)[part]
        self._rows.take(self._lookups, out=self._pixels, mode="clip")
        for sprite in sorted(sprites, key=lambda sprite: (not sprite.flat, sprite.feet.y)):
            self._draw(sprite, camera)
        pygame.transform.scale(self._canvas, self._enlarged.size, self._enlarged)
        with self._meter.timing("blood draw"):
            self._blood.draw_drops(self._enlarged, camera, scale=self._zoom, light=lighting.tiles)
        return self._enlarged

    def _draw(self, sprite: Sprite, camera: Vector2) -> None:
        u, v = (self._to_tiles @ np.array(sprite.feet - self._corner)).tolist()
        if sprite.shadow:
            corner = sprite.feet - Vector2(self._shadow.shape[::-1]) / 2
            under, mask, _ = self._place(self._shadow, corner, camera, u, v)
            under[mask] = self._rows[_SHADOW_ROW].take(under[mask])
        row = self.scenery.lighting.row_at(u, v) - _FIGURE_LIFT * (not sprite.flat)
        row = min(max(min(row, _DARKEST_FIGURE), GLOW) + sprite.gloom, ROWS - 1)
        under, mask, pixels = self._place(art.indices(sprite.image), sprite.corner, camera, u, v)
        under[mask] = self._rows[row].take(pixels[mask])

    def _place(
        self, image: Array, corner: Vector2, camera: Vector2, u: float, v: float
    ) -> tuple[Array, Array, Array]:
        """The canvas under an image, which of the image's pixels show there, and those pixels."""
        corner = round(corner)
        mask = image > 0
        if self.scenery.wall_ends:
            end_u, end_v = self.scenery.wall_ends
            own, walls = art.overlap(image.shape, corner, end_u.shape)
            mask[own] &= (end_u[walls] <= u) | (end_v[walls] <= v)
        own, shown = art.overlap(image.shape, corner - camera, self._pixels.shape)
        return self._pixels[shown], mask[own], image[own]
