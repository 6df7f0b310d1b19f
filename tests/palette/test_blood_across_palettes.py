import numpy as np
import pygame
from palette_samples import CRYPT, LEVELS

from retroblood import Blood, Level
from retroblood.palette.survival.colors import is_shade_of, parse_color


def test_blood_on_the_floor_stays_red_when_the_level_changes():
    blood = Blood(Level((4, 4), 32), palette=CRYPT, seed=1)
    blood.splat((64, 64))
    for palette in (CRYPT, *LEVELS.values()):
        blood.palette = palette
        screen = pygame.Surface((128, 128), depth=8)
        screen.set_palette(palette.colors.tolist())
        screen.fill(22)
        blood.draw_stains(screen)
        drawn = np.setdiff1d(pygame.surfarray.array2d(screen), [22])
        assert len(drawn) and is_shade_of(palette.lab[drawn], parse_color("red")).all()
