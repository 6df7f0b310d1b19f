"""A small walled level in each view, a floor in each pixel format, and a random fight."""

import random
from functools import cache

import numpy as np
import pygame
from playing import CRYPT, loaded, play, rgb, saved

import retroblood as rb

FORMATS = ("8", "16", "24", "32", "alpha", "bgr", "subsurface")
SIZE = (256, 192)
TILES = 12


def level_of(view, walls=True, **options):
    """Walled all round, with a pillar, a one-pixel wall off the grid, and a pond."""
    grid = np.zeros((TILES, TILES), bool)
    pond = grid.copy()
    if walls:
        grid[[0, -1]] = grid[:, [0, -1]] = grid[7, 3:5] = True
        pond[9:11, 8:10] = True
    extra = {
        "top-down": {"wall_height": 10},
        "isometric": {"wall_height": 14, "origin": (128, 8)},
        "side": {"back_wall": [(0, 0, 150, 192)]},
    }[view]
    tile = (24, 14) if view == "isometric" else (20, 16)
    level = rb.Level.from_grid(grid, tile, view=view, absorb=pond, **extra | options)
    if walls:
        level.add_walls([(157, 50, 1, 47)])
    return level


def surface_of(form, size=SIZE):
    if form == "subsurface":
        return pygame.Surface((size[0] + 13, size[1] + 9), depth=32).subsurface((7, 5), size)
    if form == "bgr":
        return pygame.Surface(size, 0, 32, (0xFF00, 0xFF0000, 0xFF000000, 0))
    if form == "alpha":
        return pygame.Surface(size, pygame.SRCALPHA, 32)
    surface = pygame.Surface(size, depth=int(form))
    if form == "8":
        surface.set_palette(CRYPT.colors.tolist())
    return surface


@cache
def _stone(size):
    coarse = np.random.default_rng(1).integers(3, 10, (size[0] // 3 + 1, size[1] // 3 + 1))
    return coarse.repeat(3, 0).repeat(3, 1)[: size[0], : size[1]].astype(np.uint8)


def floor_of(form, size=SIZE):
    """Grey stone, from the first run of the palette."""
    floor = surface_of(form, size)
    if form == "8":
        pygame.surfarray.blit_array(floor, _stone(size))
    else:
        floor.blit(pygame.surfarray.make_surface(CRYPT.colors[_stone(size)]), (0, 0))
    return floor


def stored(surface):
    return pygame.image.tobytes(surface, "P" if surface.get_bitsize() == 8 else "RGBA")


def picture(blood, form="32", camera=(0, 0), *, drops=True, size=SIZE, **options):
    surface = floor_of(form, size)
    blood.draw_stains(surface, camera, **options)
    if drops:
        blood.draw_drops(surface, camera, **options)
    return surface


def stain_mask(blood, camera=(0, 0), size=SIZE, **options):
    """Which pixels the stains change on a flat floor, [y, x]."""
    surface = pygame.Surface(size, depth=32)
    surface.fill((90, 90, 90))
    blood.draw_stains(surface, camera, **options)
    return (rgb(surface) != 90).any(2)


def blow(blood, dice):
    """One random call of the sort that a fight makes."""
    pos = blood.level.to_pixel((dice.uniform(1, TILES - 2), dice.uniform(1, TILES - 2)))
    aim = dice.uniform(-1, 1), dice.uniform(-1, 1)
    kind = dice.choice(("red", "red", "green"))
    action = dice.randrange(8)
    if action == 0:
        blood.kill(pos, aim, kind=kind)
    elif action == 1:
        blood.splat(pos, aim, kind=kind, dry=dice.random() < 0.3)
    elif action == 2:
        for step in range(12):
            blood.walk("hero", (pos[0] + 9 * step * aim[0], pos[1] + 9 * step * aim[1]))
    else:
        blood.spray(pos, aim, dice.choice(("hit", "hit", "jet", "mist")), kind=kind, count=20)


def fight(view, seed=1, ticks=50, **options):
    """Ends with stains down and drops in the air."""
    blood, dice = rb.Blood(level_of(view), seed=seed, **options), random.Random(seed)
    for _ in range(ticks // 2):
        blow(blood, dice)
        play(blood, 0.1)
    blood.kill(blood.level.to_pixel((5, 5)))
    blood.update(0.17)
    return blood


def reloaded(blood):
    """The same blood in a `Blood` that has never drawn."""
    options = {"palette": blood.palette, "lights": blood.lights, "config": blood.config}
    return loaded(saved(blood), blood.level, **options)
