"""The side-view room: ledges that spill, and a low ceiling that drips."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.choices import Choices
from retroblood.demo.lighting import Lamp, Lighting
from retroblood.demo.monsters import Monster
from retroblood.demo.room import Room
from retroblood.demo.stage import Scenery, Sprite

# Solid stone, and back wall.
_MAP = """
#################
#################
##.......########
##.............##
##.............##
#######........##
##.............##
##........#######
##.............##
##.............##
#################
#################
"""
_SOLID = np.pad([[cell == "#" for cell in row] for row in _MAP.split()], 2, constant_values=True)
_TILE = 32
_TORCHES = ((5.5, 5.4), (14.6, 6.6), (13.5, 10.9), (6.5, 10.0))
_MONSTERS = (
    ("zombie", (7.5, 7)),
    ("brute", (13.5, 9)),
    ("skeleton", (7, 12)),
    ("zombie", (14, 12)),
)


def _row_of_sheet(x: int, y: int) -> int:
    if not _SOLID[y, x]:
        return 5 + y % 4
    above, below = _SOLID[max(y - 1, 0), x], _SOLID[min(y + 1, len(_SOLID) - 1), x]
    return (1 + y % 2 if below else 3) if above else (0 if below else 4)


@cache
def _scenery() -> Scenery:
    def tile(x: int, y: int) -> art.Array:
        return art.indices(art.cell("side_view", (_TILE, _TILE), x % 8, _row_of_sheet(x, y)))

    height, width = _SOLID.shape
    picture = np.block([[tile(x, y) for x in range(width)] for y in range(height)])
    middles: art.Array = np.indices(picture.shape, np.float32) + 0.5
    v, u = middles / _TILE
    # The stone fades out before the picture ends.
    edge = np.minimum(np.minimum(u, width - u), np.minimum(v, height - v))
    dim = (3.4 - edge).clip(0) * 3 - np.where(_SOLID, 1, 1.5).repeat(_TILE, 0).repeat(_TILE, 1)
    return Scenery([picture], Lighting(_SOLID, [Lamp(*at, 4.2) for at in _TORCHES], u, v, dim))


class Ledges(Room):
    title = "Ledges"
    mouse_help = (("click", "hit a monster, or spray"), ("right click", "kill at once"))

    def __init__(self, choices: Choices, seed: int) -> None:
        sheet = art.sheet("side_view")
        level = rb.Level.from_grid(_SOLID, _TILE, view="side", back_wall=True, art=sheet)
        super().__init__(level, _scenery(), choices, seed)
        self.focus = Vector2(_SOLID.shape[::-1]) * _TILE / 2
        for name, tile in _MONSTERS:
            self.spawn(name, Vector2(tile) * _TILE).age = 1
        # Something has just happened here, so that there is a drip and a spill to watch.
        self.blood.spray(Vector2(11.6, 6) * _TILE, (0, -1), "jet", count=50, spread=16, volume=4)
        self.blood.pool(Vector2(8.6, 6.9) * _TILE, seconds=8)

    def can_stand(self, pos: Vector2) -> bool:
        is_wall = self.blood.level.is_wall
        return all(is_wall(pos + Vector2(x, 1)) and not is_wall(pos - (x, 8)) for x in (-12, 12))

    def stroll(self) -> Vector2:
        return Vector2(self.dice.uniform(-80, 80), 0)

    def blow_on(self, monster: Monster, pos: Vector2) -> Vector2:
        return Vector2(1 if pos.x <= monster.pos.x else -1, 0)

    def click(self, pos: Vector2) -> None:
        if monster := self.monster_at(pos):
            self.strike(monster, self.blow_on(monster, pos))
        else:
            super().click(pos)

    def sprites(self) -> Iterator[Sprite]:
        spots = [Vector2(spot) * _TILE for spot in _TORCHES]
        torches = self.torches((spot - (16, 16), spot, 0) for spot in spots)
        yield from (torch._replace(flat=True) for torch in torches)
        yield from super().sprites()
