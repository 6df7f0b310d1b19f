"""A Tiled map to click blood onto."""

from pathlib import Path
from typing import Any

import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo.choices import Choices
from retroblood.demo.scene import Scene
from retroblood.demo.tiled_picture import draw_map

_VOID, _BARE = (22, 20, 26), (84, 82, 90)  # off the picture, and where it has no tiles
_ZOOMS = (1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 3 / 4, 1, 1.5, 2, 3, 4, 6, 8)
_TILE_ON_SCREEN = 64  # pixels: the least at which it opens, since smaller blood is hard to judge
_PAN_SPEED = 700  # pixels of the view a second


class MapViewer(Scene):
    mouse_help = (*Scene.mouse_help, ("middle drag", "pan"), ("wheel, + -", "zoom"))

    def __init__(self, path: Path, choices: Choices, seed: int, **options: Any) -> None:
        """`options` go to `Level.from_tiled`."""
        layers, corner = draw_map(path)
        picture = pygame.Surface(layers.size, depth=32)
        picture.fill(_BARE)
        picture.blit(layers)
        level = rb.Level.from_tiled(path, art=layers, **options)
        if any(corner):  # a backdrop starts at map pixel (0, 0), so the level moves to meet it
            origin = Vector2(level.origin) - corner
            level = rb.Level.from_tiled(path, art=layers, origin=origin, **options)
        super().__init__(rb.Blood(level, config=choices.config, seed=seed), choices)
        self.title = path.name
        self._backdrop = self.blood.backdrop(picture)
        self._extent = Vector2(picture.size)
        self._opened = False

    def fit(self, size: tuple[int, int]) -> None:
        middle = self.to_map(Vector2(self.size) / 2)
        super().fit(size)
        if not self._opened:
            whole = min(size[0] / self._extent.x, size[1] / self._extent.y)
            wanted = max(whole, _TILE_ON_SCREEN / self.blood.level.tile_size[0], _ZOOMS[0])
            self.scale = max(zoom for zoom in _ZOOMS if zoom <= wanted)
            middle, self._opened = self._extent / 2, True
        self._pin(middle, Vector2(size) / 2)

    def steer(self, heading: Vector2, seconds: float) -> None:
        self.pan(-heading * _PAN_SPEED * seconds)

    def pan(self, pixels: Vector2) -> None:
        self._pin(self.camera, pixels)

    def zoom(self, notches: float, spot: Vector2) -> None:
        under = self.to_map(spot)
        step = _ZOOMS.index(self.scale) + (notches > 0) - (notches < 0)
        self.scale = _ZOOMS[min(max(step, 0), len(_ZOOMS) - 1)]
        self._pin(under, spot)

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(_VOID)
        with self.meter.timing("blood draw"):
            self._backdrop.draw(surface, self.camera, scale=self.scale)
            self.blood.draw_drops(surface, self.camera, scale=self.scale)

    def notes(self) -> list[str]:
        if self.choices.overlay == "level":
            return self.blood.level.chosen.splitlines()
        return ["O shows the walls and water that were found"]

    def _pin(self, pos: Vector2, spot: Vector2) -> None:
        """Put a map position at a spot of the view, but never lose the map altogether."""
        half = Vector2(self.size) / self.scale / 2
        middle = pos - spot / self.scale + half
        kept = [pygame.math.clamp(middle[axis], 0, self._extent[axis]) for axis in (0, 1)]
        self.camera = Vector2(kept) - half
