"""Monsters: how they are hit, wounded and killed, and what is left of them."""

import random

from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.choices import Choices
from retroblood.demo.figures import CORPSE, Figure
from retroblood.demo.stage import Sprite

_HEALTH = {"zombie": 3, "brute": 4, "skeleton": 3}
_PACE = {"zombie": 26, "brute": 34, "skeleton": 42}  # pixels of ground a second
_FAINTS_AT = 0.45  # of its blood left
_WOUND_MM = 11
_APPEAR_SECONDS = 0.6


class Monster(Figure):
    def __init__(
        self, name: str, pos: Vector2, blood: rb.Blood, choices: Choices, dice: random.Random
    ) -> None:
        super().__init__(name, pos, blood, choices)
        self.home = Vector2(pos)
        self.health = _HEALTH[name]
        self.bleeds = name != "skeleton"
        self.goal: Vector2 | None = None
        self.rest = dice.uniform(0.5, 2.5)  # seconds until it does something else
        self.recoil = Vector2()
        self.angry = False
        self.body: rb.Body | None = None
        self.dead_for: float | None = None
        self._death: rb.Death | None = None
        self._dice = dice

    @property
    def table(self) -> rb.Translation:
        return self.table_called(self.choices.table)

    @property
    def blood_left(self) -> float:
        return self.body.volume / self.body.capacity if self.body else 1.0

    @property
    def pace(self) -> float:
        return _PACE[self.name] * self.blood_left

    @property
    def has_bled_out(self) -> bool:
        return self.blood_left < _FAINTS_AT

    def hit(self, direction: Vector2) -> None:
        self.health -= 1
        self.angry, self.swing, self.rest = True, None, 0.9
        self.recoil = direction * 70
        if self.bleeds:
            self._stain()
        else:
            self.blood.chips(self.source(), direction, self.dress(self.pose()))

    def wound(self) -> None:
        """Open an artery. Its heart does the rest."""
        self.body = self.body or self.blood.body(self.source, heart_rate=95)
        limb = self._dice.choice(["torso", "head"])
        self.body.wound(limb, self.facing.rotate(self._dice.uniform(-50, 50)), _WOUND_MM)
        self._stain()

    def die(self, style: str, direction: Vector2) -> None:
        image = self.pose(0)
        self._death = rb.Death(
            image if self.bleeds else self.dress(image),  # chips take the bones' present colour
            style,
            frames=20,
            seed=self._dice.getrandbits(32),
            direction=direction,
            bleeds=self.bleeds,
            indices=art.PAINTED_BLOOD,
            view=self.blood.level.view,
        )
        kind = self.blood.config.kind if self.bleeds else None
        self.blood.kill(self.pos - (0, 1), direction, death=self._death, kind=kind)
        self._stop()

    def collapse(self) -> None:
        self.blood.pool(self.pos - (0, 1))
        self._stop()

    def sprite(self) -> Sprite:
        if self.dead_for is None:
            gloom = round(10 * max(0, 1 - self.age / _APPEAR_SECONDS))
            return super().sprite()._replace(gloom=gloom)
        corner = self.pos - art.FEET
        if not (self._death and self.blood.visible and self.blood.config.gore):
            return Sprite(self.dress(self.pose(CORPSE)), corner, self.pos, flat=True)
        frame = self._death.frame_at(self.dead_for)
        fallen = self.dead_for >= self._death.duration
        image = self.dress(frame) if self.bleeds else frame
        return Sprite(image, corner + self._death.offset, self.pos, flat=fallen)

    def _stain(self) -> None:
        chest = art.FEET + Vector2(self._dice.uniform(-5, 5), self._dice.uniform(-40, -20))
        self.skin.stain(chest, size=0.09)

    def _stop(self) -> None:
        self.dead_for, self.swing = 0.0, None
        self.skin.remove()
        if self.body:
            self.body.stop()


def nearest(monsters: list[Monster], pos: Vector2) -> Monster | None:
    middle = Vector2(0, -24)
    return min(monsters, key=lambda monster: pos.distance_to(monster.pos + middle), default=None)
