"""The isometric dungeon: a knight, some monsters, and what each does to the other."""

from collections.abc import Iterator

import numpy as np
import pygame
from pygame import Vector2

from retroblood.demo import dungeon_plan as plan
from retroblood.demo.choices import Choices
from retroblood.demo.figures import Figure, ground_length
from retroblood.demo.furniture import Furniture
from retroblood.demo.monsters import Monster
from retroblood.demo.room import Room
from retroblood.demo.routes import route
from retroblood.demo.stage import Sprite

_HERO_PACE = 135  # pixels of ground a second, like every length here
_REACH, _ELBOW_ROOM, _LOSES_INTEREST = 50, 11, 170
_CAMERA_SLACK = (50, 30)
_FOOTING = [Vector2(spot) for spot in ((-14, 0), (14, 0), (0, -7), (0, 7))]
_AXES = [Vector2(2, 1).normalize(), Vector2(2, -1).normalize()]
_MONSTERS = (
    ("zombie", (5, 2)),
    ("brute", (2, 5)),
    ("skeleton", (8, 3)),
    ("zombie", (2, 8)),
    ("zombie", (10, 6)),
    ("brute", (5, 11)),
)
_FURNITURE = (
    ("crate", (8.2, 1.1)),
    ("barrel", (9.1, 1)),
    ("barrel", (1, 3.1)),
    ("cart", (5.6, 7.6)),
    ("crate", (1.1, 9.6)),
)
_OLD_STAINS = (((2.8, 7.2), 150), ((9.8, 6), 90), ((7, 9.6), 120))


class Dungeon(Room):
    title = "Dungeon"
    mouse_help = (
        ("click", "walk there, or hit a monster"),
        ("right click", "kill at once"),
        ("W A S D", "walk, and push things about"),
    )

    def __init__(self, choices: Choices, seed: int) -> None:
        super().__init__(plan.new_level(), plan.scenery(), choices, seed)
        self._floor = {(x, y) for y, x in np.argwhere(plan.PLAN == ".").tolist()}
        self.hero = Figure("hero", self.at(4.6, 4.8), self.blood, choices)
        self.focus = self.hero.pos - (0, 24)
        self.follows_hero = True
        things = [*_FURNITURE, *(("pillar", tile) for tile in plan.PILLARS)]
        self.furniture = [Furniture(n, self.at(*tile), self.blood, choices) for n, tile in things]
        for name, tile in _MONSTERS:
            self.spawn(name, self.at(*tile)).age = 1
        for spot, volume in _OLD_STAINS:
            self.blood.splat(self.at(*spot), volume=volume, dry=True)
        self._torches = [self._wall_torch(*torch) for torch in plan.TORCHES]
        for pillar in self.furniture[len(_FURNITURE) :]:
            self._torches.append((pillar.pos - (16, 68), pillar.pos - (0, 0.1), plan.SOUTH_WEST))
        self._heading = Vector2()
        self._goal: Vector2 | None = None
        self._quarry: Monster | None = None  # whom the knight is going for
        self._target: Monster | None = None  # and whom he is swinging at

    def at(self, x: float, y: float) -> Vector2:
        return Vector2(self.blood.level.to_pixel((x, y)))

    def can_stand(self, pos: Vector2, room: float = 1) -> bool:
        return all(self.blood.level.to_tile(pos + room * spot) in self._floor for spot in _FOOTING)

    def stroll(self) -> Vector2:
        way = Vector2(self.dice.uniform(20, 90), 0).rotate(self.dice.uniform(0, 360))
        return Vector2(way.x, way.y / 2)

    def blow_on(self, monster: Monster, pos: Vector2) -> Vector2:
        return (monster.pos - self.hero.pos or Vector2(1, 0)).normalize()

    def click(self, pos: Vector2) -> None:
        self._quarry = self.monster_at(pos)
        self._goal = None if self._quarry else pos

    def steer(self, heading: Vector2, seconds: float) -> None:
        self._heading = heading
        if heading:
            self._goal = self._quarry = None

    def update(self, dt: float) -> None:
        hero = self.hero
        if hero.swing is None:
            self._move_hero(_HERO_PACE * dt)
        if hero.animate(dt) and self._target and self._target in self.monsters:
            self.strike(self._target, self.blow_on(self._target, hero.pos))
            if self._target.bleeds:
                hero.skin.stain(size=0.06)
        self._keep_apart()
        if self.follows_hero:
            lead = hero.pos - (0, 24) - self.focus
            for axis, slack in enumerate(_CAMERA_SLACK):
                self.focus[axis] += lead[axis] - pygame.math.clamp(lead[axis], -slack, slack)
            self.aim_camera()
        super().update(dt)

    def act(self, monster: Monster, dt: float) -> None:
        gap = ground_length(self.hero.pos - monster.pos)
        if not monster.angry or monster.body or gap > _LOSES_INTEREST:
            super().act(monster, dt)
            return
        monster.rest -= dt
        if monster.swing is None and monster.rest <= 0:
            if gap > _REACH:
                self.advance(monster, self.hero.pos, 1.6 * monster.pace * dt)
            else:
                monster.face(self.hero.pos)
                monster.swing, monster.rest = 0.0, self.dice.uniform(1.5, 2.5)
        if monster.animate(dt) and gap < 1.3 * _REACH:
            self.blood.spray(self.hero.pos, monster.facing, count=(4, 7))

    def slide(self, figure: Figure | Furniture, step: Vector2) -> None:
        """Move, or failing that, move along whichever wall is in the way."""
        for each in (step, *(step.project(axis) for axis in _AXES)):
            if not each or self.can_stand(figure.pos + each):
                figure.pos += each
                return

    def sprites(self) -> Iterator[Sprite]:
        yield from super().sprites()
        yield self.hero.sprite()
        yield from (thing.sprite() for thing in self.furniture)
        yield from self.torches(self._torches)

    def _move_hero(self, stride: float) -> None:
        hero = self.hero
        if self._quarry not in self.monsters:
            self._quarry = None
        if self._heading:
            self.advance(
                hero, hero.pos + 100 * Vector2(2 * self._heading.x, self._heading.y), stride
            )
        elif self._quarry and ground_length(self._quarry.pos - hero.pos) <= _REACH:
            hero.face(self._quarry.pos)
            hero.swing, self._target, self._quarry = 0.0, self._quarry, None
        elif self._quarry:
            self.advance(hero, self._waypoint(self._quarry.pos), stride)
        elif self._goal and not self.advance(hero, self._waypoint(self._goal), stride):
            self._goal = None

    def _waypoint(self, goal: Vector2) -> Vector2:
        """The furthest point on the way that the knight can walk straight to."""
        level, start = self.blood.level, self.hero.pos
        pillars = [thing for thing in self.furniture if thing.fixed]

        def is_clear(end: Vector2, room: float = 1.5) -> bool:
            steps = int(start.distance_to(end) / 6) + 1
            return all(
                self.can_stand(spot, room)
                and all(ground_length(spot - p.pos) > 30 for p in pillars)
                for spot in (start.lerp(end, (step + 1) / steps) for step in range(steps))
            )

        if is_clear(goal):
            return goal
        way = route(self._floor - set(plan.PILLARS), level.to_tile(start), level.to_tile(goal))
        if not way:
            return goal if is_clear(goal, 1) else start
        spots = (self.at(*tile) for tile in reversed(way[:3]))
        # From the middle of his own tile, the next is always clear.
        own = level.to_tile(start)
        return next(filter(is_clear, spots), self.at(*(way[0] if own in plan.PILLARS else own)))

    def _keep_apart(self) -> None:
        """Figures give way to each other and to furniture, but the knight shoves what is loose."""
        figures: list[Figure] = [self.hero, *self.monsters]
        for number, figure in enumerate(figures):
            for other in figures[:number]:
                self.slide(figure, _shove(other.pos, figure.pos, 2.6 * _ELBOW_ROOM))
            for thing in self.furniture:
                room = thing.radius + _ELBOW_ROOM
                if figure is self.hero and not thing.fixed:
                    self.slide(thing, _shove(figure.pos, thing.pos, room) / 2)
                    self.blood.drag(thing, thing.pos)
                self.slide(figure, _shove(thing.pos, figure.pos, room))

    def _wall_torch(self, x: int, y: int, face: int) -> tuple[Vector2, Vector2, int]:
        u, v = plan.torch_foot(x, y, face, out=0.02)
        foot = self.at(u - 0.5, v - 0.5)
        return foot - (21 if face == plan.SOUTH_WEST else 11, 27 + 34), foot, face


def _shove(source: Vector2, pos: Vector2, room: float) -> Vector2:
    gap = ground_length(pos - source)
    return (pos - source) * (room / gap - 1) if 0 < gap < room - 0.01 else Vector2()
