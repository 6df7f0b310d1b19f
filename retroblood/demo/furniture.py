"""Crates, barrels, carts and pillars, which catch drops and carry the stains."""

import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.choices import Choices
from retroblood.demo.stage import Sprite

# Each one's column of the sheet, its radius in pixels of ground and its height in tiles.
_KINDS = {
    "crate": (0, 20, 0.6),
    "barrel": (1, 13, 0.6),
    "pillar": (2, 16, 1.1),
    "cart": (3, 24, 0.6),
}
_UNCHANGED = rb.Translation()


class Furniture:
    def __init__(self, name: str, pos: Vector2, blood: rb.Blood, choices: Choices) -> None:
        column, self.radius, height = _KINDS[name]
        self.pos, self.fixed = pos, name == "pillar"
        whole = art.cell("props", art.FIGURE, column)
        self._shown = whole.get_bounding_rect()
        self._image = whole.subsurface(self._shown).copy()
        self._choices = choices
        self._prop = blood.prop(self, height=height, base=self.radius)

    @property
    def rect(self) -> pygame.Rect:
        """The library follows this, so the stains move when it is pushed."""
        return self._shown.move(round(self.pos - art.FEET))

    def sprite(self) -> Sprite:
        image = self._prop.stained(art.dressed(self._image, _UNCHANGED, self._choices.palette))
        return Sprite(image, Vector2(self.rect.topleft), self.pos, shadow=True)
