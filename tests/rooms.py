"""A walled room with a scripted fight, open ground, and frames of either."""

from functools import cache

import numpy as np
import pygame
from playing import CRYPT, pixels, play

import retroblood as rb

TILE = 16
ROOM = [
    "############",
    "#..........#",
    "#..........#",
    "#..........#",
    "#.......##.#",
    "#..........#",
    "#..........#",
    "#..........#",
    "#~~........#",
    "############",
]


def room(view="top-down", tile=TILE):
    """A walled room with a pillar, which is a ledge in side view, and water in one corner."""
    cells = np.array([list(row) for row in ROOM])
    return rb.Level.from_grid(
        cells == "#",
        (2 * tile, tile) if view == "isometric" else tile,
        view=view,
        wall_height=tile,
        absorb=rb.Tiles(cells == "~"),
        back_wall=view == "side",
    )


def field(seed=1, tiles=40, tile=32, view="top-down", **settings):
    """Blood on open ground, and the middle of it."""
    level = rb.Level((tiles, tiles), tile, view=view)
    middle = level.to_pixel((tiles // 2, tiles // 2))
    return rb.Blood(level, config=rb.Config(**settings), seed=seed), middle


def fight(blood):
    """Leave some of everything in a `room`: old stains, wall blood, runs, pools and drops."""
    at = blood.level.to_pixel
    blood.splat(at((4, 7)), volume=200, dry=True)
    at_the_wall = at((2, 1.5)), np.subtract(at((2, 0)), at((2, 2))), "jet"
    for _ in range(6):
        blood.spray(*at_the_wall, count=12, volume=2, height=0.5)
        blood.spray(at((6, 3)), (1, 0), kind="green")
        play(blood, 0.15)
    blood.kill(at((9, 3)), (1, -1))
    blood.kill(at((5, 6)), kind=(150, 40, 160))
    blood.spray(at((6, 1.5)), *at_the_wall[1:], count=30, size=0.1, spread=30, height=0.6)
    play(blood, 0.35)
    return blood


@cache
def _floor(size, depth):
    indices = np.random.default_rng(0).integers(19, 26, size, np.uint8)
    indexed = pygame.Surface(size, depth=8)
    indexed.set_palette(CRYPT.colors.tolist())
    pygame.surfarray.blit_array(indexed, indices)
    if depth == 8:
        return indexed
    shaped = (pygame.SRCALPHA, 32) if depth == "alpha" else (0, depth)
    surface = pygame.Surface(size, *shaped)
    surface.blit(indexed, (0, 0))
    return surface


def floor(size=(384, 192), depth=32):
    """Speckled stone, at a depth of 8, 16, 24, 32 or "alpha"."""
    return _floor(tuple(size), depth).copy()


def frame(blood, size=(384, 192), depth=32, camera=(0, 0), **options):
    surface = floor(size, depth)
    blood.draw_stains(surface, camera, **options)
    blood.draw_drops(surface, camera, **options)
    return surface


def bloody(blood, size=(384, 192), depth=32, **options):
    """Which pixels of a frame the blood changes, [y, x]."""
    return pixels(frame(blood, size, depth, **options)) != pixels(floor(size, depth))


def same_frames(one, other, **options):
    return np.array_equal(pixels(frame(one, **options)), pixels(frame(other, **options)))
