"""What the window asks of a scene, and what the mouse does to blood in any of them."""

from abc import ABC, abstractmethod
from typing import Any

import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo.choices import Choices
from retroblood.demo.meter import Meter

_MAX_EMITTERS = 8
_EMITTER_SECONDS, _STREAM_SECONDS = 8.0, 1.2
_STREAM_COUNT = 8  # a quick preset of fewer drops than this is meant to run, not fire once
_FULL_THROW = 2.5  # tiles of drag that give a preset its own speed


class Scene(ABC):
    """Positions are map pixels. `camera` and `scale` put them on the view."""

    title: str
    mouse_help: tuple[tuple[str, str], ...] = (
        ("click", "spray the preset"),
        ("right click", "a kill: burst and pool"),
        ("W A S D", "pan"),
    )

    def __init__(self, blood: rb.Blood, choices: Choices) -> None:
        self.blood, self.choices = blood, choices
        self.camera = Vector2()
        self.scale: float = 1
        self.size = (1, 1)
        self.time = 0.0
        self.meter = Meter()
        self._emitters: dict[rb.Emitter, float] = {}  # and how long each may run

    def fit(self, size: tuple[int, int]) -> None:
        """Take a new size of view."""
        self.size = size

    def to_map(self, spot: Vector2) -> Vector2:
        return self.camera + spot / self.scale

    def update(self, dt: float) -> None:
        self.time += dt
        for emitter, seconds in list(self._emitters.items()):
            if emitter.age > seconds or not emitter.running:
                self._end(emitter)
        with self.meter.timing("blood update"):
            self.blood.update(dt)

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None:
        """Fill the surface's clip area, with blood or without as `blood.visible` says."""

    def notes(self) -> list[str]:
        """Lines to show over the view."""
        return []

    def steer(self, heading: Vector2, seconds: float) -> None:  # noqa: B027
        """The walking keys are held. `seconds` is real time, whatever the game's speed."""

    def pan(self, pixels: Vector2) -> None:  # noqa: B027
        """The view is dragged."""

    def zoom(self, notches: float, spot: Vector2) -> None:  # noqa: B027
        """The wheel turns over a spot of the view."""

    def click(self, pos: Vector2) -> None:
        self.splash(pos, None)

    def kill(self, pos: Vector2) -> None:
        self.blood.kill(pos)

    def wound(self, pos: Vector2) -> None:
        self._keep(self.blood.emitter(pos, "bleed"))

    def splash(self, pos: Vector2, direction: Vector2 | None, **overrides: Any) -> None:
        """Use the chosen preset once."""
        preset = self.blood.config.presets[self.choices.preset]
        if preset["count"][1] < _STREAM_COUNT and preset["rate"] > 2:
            stream = self.blood.emitter(pos, preset, direction=direction, **overrides)
            self._keep(stream, _STREAM_SECONDS)
        else:
            self.blood.spray(pos, direction, preset, **overrides)

    def throw(self, start: Vector2, end: Vector2) -> None:
        """Spray the preset along a drag: the longer, the harder."""
        preset = self.blood.config.presets[self.choices.preset]
        tiles = start.distance_to(end) / min(self.blood.level.tile_size)
        force = pygame.math.clamp((tiles / _FULL_THROW) ** 0.5, 0.4, 2)
        speed = [min(500, limit * force) for limit in preset["speed"]]
        self.splash(start, end - start, speed=speed)

    def emit(self, pos: Vector2) -> None:
        """Leave the preset running at a spot for a few seconds."""
        self._keep(self.blood.emitter(pos, self.choices.preset))

    def clean(self) -> None:
        for emitter in self._emitters:
            emitter.stop()
        self.blood.clean()

    def _keep(self, emitter: rb.Emitter, seconds: float = _EMITTER_SECONDS) -> None:
        self._emitters[emitter] = seconds
        if len(self._emitters) > _MAX_EMITTERS:
            self._end(next(iter(self._emitters)))

    def _end(self, emitter: rb.Emitter) -> None:
        emitter.stop()
        del self._emitters[emitter]
