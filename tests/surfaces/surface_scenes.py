"""Small levels on a flat colour, and ways to measure what is drawn on them."""

import numpy as np
import pygame
from playing import play, rgb

import retroblood as rb

STONE = (120, 120, 120)
FOOT = 128  # the first row of floor below the wall of `facade`
UP = (0, -1)


def grid(text):
    return np.array([[cell == "#" for cell in row] for row in text.split()])


def blood_on(level, seed=1, **settings):
    # Mid-range for the flat stone, so that it never pokes through and hides what is measured.
    return rb.Blood(level, seed=seed, config=rb.Config(floor_brightness=(60, 200), **settings))


def floor(seed=1, walls=None, absorb=None, **settings):
    return blood_on(rb.Level((16, 12), 32, walls=walls, absorb=absorb), seed, **settings)


def facade(seed=1, tile=64, **settings):
    """A wall along the top of the map."""
    level = rb.Level(
        (512 // tile, 384 // tile),
        tile,
        walls=[(0, 0, 512, FOOT)],
        wall_height=FOOT,
        overhang=False,
    )
    return blood_on(level, seed, **settings)


def cave(seed=1, back_wall=None, **settings):
    """Side view: a ceiling down to y 32, a ledge at (192, 160, 96, 32), and ground at y 352."""
    solids = [(0, 0, 512, 32), (192, 160, 96, 32), (0, 352, 512, 32)]
    level = rb.Level((16, 12), 32, view="side", walls=solids, back_wall=back_wall)
    return blood_on(level, seed, **settings)


def dart(blood, x, y=FOOT + 8, height=1.4, **overrides):
    """One drop, straight at the wall above it."""
    aimed = {"count": 1, "spread": 0, "speed": 30, "lift": 0, "size": 0.06, "volume": 0}
    blood.spray((x, y), UP, height=height, **aimed | overrides)
    play(blood, 0.1)


def picture(blood, drops=False):
    surface = pygame.Surface((512, 384))
    surface.fill(STONE)
    (blood.draw_drops if drops else blood.draw_stains)(surface)
    return rgb(surface)


def stained(blood, drops=False):
    """True where blood shows, [y, x]."""
    return (picture(blood, drops) != STONE).any(2)


def pieces(mask):
    """Connected groups of pixels as arrays of x + iy, largest first."""
    groups = pygame.mask.from_threshold(
        pygame.surfarray.make_surface(np.dstack([mask.T * 255] * 3)), (255, 255, 255), (9, 9, 9)
    ).connected_components()
    found = [points(pygame.surfarray.array_red(group.to_surface()).T) for group in groups]
    return sorted(found, key=len, reverse=True)


def body_of(mask):
    """The largest piece, less the spines and tail that are under three pixels wide."""
    shifts = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    inner = np.all([np.roll(mask, shift, (0, 1)) for shift in shifts], 0)
    return pieces(np.any([np.roll(inner, shift, (0, 1)) for shift in shifts], 0))[0]


def points(mask):
    y, x = mask.nonzero()
    return x + 1j * y


def width_over_length(spots):
    narrow, long = np.linalg.eigvalsh(np.cov(spots.real, spots.imag))
    return (narrow / long) ** 0.5
