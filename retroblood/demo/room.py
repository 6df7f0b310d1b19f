"""A torch-lit 8-bit scene in which monsters wander, die and come back."""

import itertools
import random
from abc import abstractmethod
from collections.abc import Iterable, Iterator

import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.choices import DEATHS, IN_TURN, Choices
from retroblood.demo.figures import Figure, ground_length
from retroblood.demo.lighting import light_table
from retroblood.demo.monsters import Monster, nearest
from retroblood.demo.scene import Scene
from retroblood.demo.stage import Scenery, Sprite, Stage

_RESPAWN_SECONDS = 4.0
_MAX_CORPSES = 8
_ART_SIZE = 480, 400  # the view shows about this many of the art's pixels, whatever its size
_TORCH = (32, 40)
_FLAME_FRAMES_A_SECOND = 10


class Room(Scene):
    def __init__(self, level: rb.Level, scenery: Scenery, choices: Choices, seed: int) -> None:
        palette, lights = art.palette(choices.palette), light_table(choices.palette)
        blood = rb.Blood(level, palette=palette, lights=lights, config=choices.config, seed=seed)
        super().__init__(blood, choices)
        self.dice = random.Random(seed)
        self.monsters: list[Monster] = []
        self.corpses: list[Monster] = []
        self.focus = Vector2()  # the map pixel in the middle of the view
        self.respawns = True
        self._returning: list[tuple[float, str, Vector2]] = []
        self._styles = itertools.cycle(DEATHS)
        self.stage = Stage(scenery, blood, self.meter)

    @abstractmethod
    def can_stand(self, pos: Vector2) -> bool: ...

    @abstractmethod
    def stroll(self) -> Vector2:
        """A random way for a monster to go."""

    @abstractmethod
    def blow_on(self, monster: Monster, pos: Vector2) -> Vector2:
        """The direction of a blow from a click at `pos`."""

    def spawn(self, name: str, pos: Vector2) -> Monster:
        self.monsters.append(Monster(name, pos, self.blood, self.choices, self.dice))
        return self.monsters[-1]

    def fit(self, size: tuple[int, int], zoom: int | None = None) -> None:
        super().fit(size)
        self.scale = zoom or max(1, round(min(size[0] / _ART_SIZE[0], size[1] / _ART_SIZE[1])))
        self.aim_camera()

    def aim_camera(self) -> None:
        self.camera = round(self.focus - Vector2(self.size) / self.scale / 2)

    def update(self, dt: float) -> None:
        for monster in list(self.monsters):
            self.slide(monster, monster.recoil * dt)
            monster.recoil *= max(0, 1 - 9 * dt) if monster.recoil.length() > 5 else 0
            self.act(monster, dt)
            if monster.has_bled_out:
                monster.collapse()
                self._bury(monster)
        for corpse in self.corpses:
            corpse.dead_for = (corpse.dead_for or 0) + dt
        while self.respawns and self._returning and self._returning[0][0] <= self.time:
            self.spawn(*self._returning.pop(0)[1:])
        super().update(dt)

    def act(self, monster: Monster, dt: float) -> None:
        monster.rest -= dt
        if monster.rest <= 0:
            monster.goal = monster.goal or monster.home + self.stroll()
            if not self.advance(monster, monster.goal, monster.pace * dt):
                monster.goal, monster.rest = None, self.dice.uniform(0.4, 2.5)
        monster.animate(dt)

    def advance(self, figure: Figure, goal: Vector2, stride: float) -> bool:
        """Walk towards a spot. False once it is there, or can get no nearer."""
        way = goal - figure.pos
        if ground_length(way) <= stride:
            return False
        figure.face(goal)
        self.slide(figure, way * (stride / ground_length(way)))
        return ground_length(goal - figure.pos) <= ground_length(way) - stride / 5

    def slide(self, figure: Figure, step: Vector2) -> None:
        if self.can_stand(figure.pos + step):
            figure.pos += step

    def monster_at(self, pos: Vector2) -> Monster | None:
        return nearest([monster for monster in self.monsters if monster.covers(pos)], pos)

    def strike(self, monster: Monster, direction: Vector2) -> None:
        if monster.health > 1:
            monster.hit(direction)
            if monster.bleeds:
                self.splash(monster.source(), direction)
        else:
            self.slay(monster, direction)

    def slay(self, monster: Monster, direction: Vector2) -> None:
        style = self.choices.death
        monster.die(next(self._styles) if style == IN_TURN else style, direction)
        self._bury(monster)

    def kill(self, pos: Vector2) -> None:
        if monster := self.monster_at(pos):
            self.slay(monster, self.blow_on(monster, pos))
        else:
            super().kill(pos)

    def wound(self, pos: Vector2) -> None:
        if monster := nearest([monster for monster in self.monsters if monster.bleeds], pos):
            monster.wound()

    def clean(self) -> None:
        super().clean()
        self.corpses.clear()

    def notes(self) -> list[str]:
        return [
            f"{monster.name}: {monster.body.volume:,.0f} ml left"
            for monster in self.monsters
            if monster.body
        ]

    def sprites(self) -> Iterator[Sprite]:
        return (monster.sprite() for monster in self.corpses + self.monsters)

    def torches(self, places: Iterable[tuple[Vector2, Vector2, int]]) -> Iterator[Sprite]:
        """Each place is a torch's corner, the ground under it and its row of the sheet."""
        for number, (corner, feet, row) in enumerate(places):
            frame = (int(self.time * _FLAME_FRAMES_A_SECOND) + 2 * number) % 6
            yield Sprite(art.cell("torch", _TORCH, frame, row), corner, feet)

    def draw(self, surface: pygame.Surface) -> None:
        self.stage.prepare(self.size, int(self.scale), self.choices.palette)
        surface.blit(self.stage.compose(self.camera, self.time, self.sprites()))

    def _bury(self, monster: Monster) -> None:
        self.monsters.remove(monster)
        self.corpses = [*self.corpses, monster][-_MAX_CORPSES:]
        self._returning.append((self.time + _RESPAWN_SECONDS, monster.name, monster.home))
