"""The scripted fights that are recorded. Each yields its frames, and is the same every time."""

import random
from collections.abc import Iterator

import numpy as np
import pygame
from pygame import Vector2

from retroblood.demo import art
from retroblood.demo.choices import Choices
from retroblood.demo.divider import Divider
from retroblood.demo.dungeon import Dungeon
from retroblood.demo.map_viewer import MapViewer

FPS = 20
_SIZE, _ZOOM = (800, 480), 2
_FOES = (
    ("zombie", (4.3, 1.9), "behead", 2),
    ("skeleton", (4.7, 5.2), "burst", 1),
    ("brute", (2.3, 3.7), "split", 2),
    ("zombie", (6.3, 2.6), "burst", 1),
)
_WAY_OUT = ((4.4, 1.8), (4.8, 3.4), (3.9, 6.4))  # through a pool, to leave prints
# Seconds, and how much of the view is vanilla then.
_SWEEP = ((0, 0.12), (8.2, 0.12), (9.2, 0.85), (9.6, 0.85), (10.6, 0.12), (11, 0.12))


def dungeon_fight(choices: Choices, seed: int) -> Iterator[pygame.Surface]:
    """The knight kills four monsters, and then the divider sweeps over what he did."""
    scene = Dungeon(choices, seed)
    scene.follows_hero = scene.respawns = False
    scene.stage.flickers = False  # it would double the size of a GIF
    scene.focus = scene.at(3.3, 2.8)
    scene.fit(_SIZE, _ZOOM)
    scene.hero.pos = scene.at(4.6, 3.8)
    scene.monsters.clear()
    foes = []
    for name, tile, death, health in _FOES:
        monster = scene.spawn(name, scene.at(*tile))
        monster.age, monster.health, monster.rest = 1, health, 60
        monster.face(scene.hero.pos)
        foes.append((monster, death))
    way_out = [scene.at(*tile) for tile in _WAY_OUT]
    view, divider = pygame.Surface(_SIZE, depth=8), Divider(0)
    view.set_palette(art.palette(choices.palette).colors.tolist())
    times, shares = zip(*_SWEEP, strict=True)
    for frame in range(round(times[-1] * FPS)):
        foes = [foe for foe in foes if foe[0] in scene.monsters]
        if scene.hero.swing is None and frame >= 6:
            if foes:
                choices.death = foes[0][1]
                scene.click(foes[0][0].pos - (0, 24))
            elif way_out:
                scene.click(way_out[0])
                way_out = way_out[scene.hero.pos.distance_to(way_out[0]) < 6 :]
        for _ in range(3):
            scene.update(1 / (3 * FPS))
        divider.share = float(np.interp(frame / FPS, times, shares))
        divider.draw(scene, view)
        yield view


def map_fight(viewer: MapViewer, seed: int) -> Iterator[pygame.Surface]:
    """Hits and kills on open ground about the middle of a map."""
    viewer.fit(_SIZE)
    view, divider, dice = pygame.Surface(_SIZE, depth=32), Divider(0.12), random.Random(seed)
    level = viewer.blood.level
    spots = [
        viewer.to_map(
            Vector2(dice.uniform(0.25, 0.85) * _SIZE[0], dice.uniform(0.2, 0.8) * _SIZE[1])
        )
        for _ in range(64)
    ]
    spots.sort(key=lambda spot: level.is_wall(spot) or level.is_absorbing(spot))
    for frame in range(5 * FPS):
        number, beat = divmod(frame, FPS * 3 // 4)
        if number < 5 and beat in (0, 7):
            blow = viewer.blood.kill if beat else viewer.blood.spray
            blow(spots[number], Vector2(1, 0).rotate(dice.uniform(0, 360)))
        viewer.update(1 / FPS)
        divider.draw(viewer, view)
        yield view
