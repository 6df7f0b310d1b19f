"""A figure that walks, swings and takes stains."""

import math

import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.choices import Choices
from retroblood.demo.stage import Sprite

_IDLE, _WALK, _ATTACK, CORPSE = 0, 2, 8, 12  # columns of a sheet
_STRIDE = 7.5  # pixels of ground for each frame of the walk
_SWING_SECONDS, _BLOW_LANDS = 0.44, 0.22
_CHEST = 28  # pixels above the feet


def ground_length(step: Vector2) -> float:
    """An isometric floor is squashed to half its height."""
    return math.hypot(step.x, 2 * step.y)


class Figure:
    def __init__(self, name: str, pos: Vector2, blood: rb.Blood, choices: Choices) -> None:
        self.name, self.pos = name, Vector2(pos)
        self.facing = Vector2(1, 0)
        self.blood, self.choices = blood, choices
        self.skin = blood.skin(pygame.Rect((0, 0), art.FIGURE))
        self.age = 0.0
        self.swing: float | None = None  # seconds into an attack
        self._walked = 0.0
        self._last_pos = Vector2(pos)
        self._moving = False

    def source(self) -> Vector2:
        """Where its blood comes from: the ground under it, or in side view the wound itself."""
        return self.pos - (0, _CHEST * (self.blood.level.view == "side"))

    def covers(self, pos: Vector2) -> bool:
        return abs(pos.x - self.pos.x) < 22 and -62 < pos.y - self.pos.y < 10

    def face(self, spot: Vector2) -> None:
        if spot != self.pos:
            self.facing = (spot - self.pos).normalize()

    def animate(self, dt: float) -> bool:
        """Call after it has moved. True on the frame in which its blow lands."""
        self.age += dt
        step = ground_length(self.pos - self._last_pos)
        self._walked, self._moving = self._walked + step, step > 0
        self._last_pos = Vector2(self.pos)
        self.blood.walk(self, self.pos)
        if self.swing is None:
            return False
        before, now = self.swing, self.swing + dt
        self.swing = now if now < _SWING_SECONDS else None
        return before < _BLOW_LANDS <= now

    @property
    def mirrored(self) -> bool:
        return self.facing.x < 0

    @property
    def table(self) -> rb.Translation:
        return self.table_called("none")

    def table_called(self, name: str) -> rb.Translation:
        config = self.blood.config
        return art.monster_table(name, config.resolve(config.recolor or config.kind))

    def pose(self, column: int | None = None) -> pygame.Surface:
        """One frame as it is on the sheet, by default the one for what it is doing."""
        if column is None and self.swing is not None:
            column = _ATTACK + int(4 * self.swing / _SWING_SECONDS)
        elif column is None and self._moving:
            column = _WALK + int(self._walked / _STRIDE) % 6
        elif column is None:
            column = _IDLE + int(self.age * 2) % 2
        return art.cell(self.name, art.FIGURE, column, int(self.facing.y < -0.1), self.mirrored)

    def dress(self, image: pygame.Surface) -> pygame.Surface:
        return art.dressed(image, self.table, self.choices.palette)

    def sprite(self) -> Sprite:
        # Stained after the table, which would otherwise recolour the stains too.
        image = self.skin.stained(self.dress(self.pose()), self.mirrored)
        on_floor = self.blood.level.view != "side"
        return Sprite(image, self.pos - art.FEET, self.pos, shadow=on_floor)
