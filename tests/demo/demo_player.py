"""Plays the demo through its event queue, as a person would."""

import numpy as np
import pygame
from pygame import Vector2

from retroblood.demo.app import App
from retroblood.demo.choices import Choices

SIZE = (1100, 700)


def rgb(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def red(pixels):
    """Blood, and not flame, lava or brick."""
    r, g, b = np.moveaxis(pixels, -1, 0)
    return (r > 40) & (r > 3.2 * g) & (r > 2.5 * b)


class Player:
    def __init__(self, viewer=None, choices=None):
        self.app = App(choices or Choices(), 1, viewer, SIZE)
        self.app.shows_help = self.app.divider.shown = False
        pygame.event.clear()

    @property
    def scene(self):
        return self.app.scene

    @property
    def blood(self):
        return self.app.scene.blood

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def press(self, *keys, mod=0):
        for key in keys:
            self.post(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=mod)
            self.post(pygame.KEYUP, key=pygame.key.key_code(key), mod=mod)
        self.app.frame(0)

    def point(self, spot, buttons=(0, 0, 0), rel=(0, 0)):
        self.post(pygame.MOUSEMOTION, pos=tuple(spot), rel=rel, buttons=buttons)

    def drag(self, start, end, button=1):
        self.post(pygame.MOUSEBUTTONDOWN, pos=tuple(start), button=button)
        self.point(end, [button == each for each in (1, 2, 3)], Vector2(end) - start)
        self.post(pygame.MOUSEBUTTONUP, pos=tuple(end), button=button)
        self.app.frame(0)

    def click(self, spot, button=1):
        self.drag(spot, spot, button)

    def spot_of(self, pos):
        return (Vector2(pos) - self.scene.camera) * self.scene.scale

    def click_on(self, monster, button=1):
        self.click(self.spot_of(monster.pos - (0, 24)), button)

    def wait(self, seconds):
        """Time passes undrawn, which keeps the tests quick."""
        for _ in range(round(seconds * 20)):
            self.scene.update(1 / 20)

    def view(self):
        self.app.frame(0)
        return rgb(self.app.window.subsurface((0, 0), self.scene.size))

    def alone_with(self, name, tile=(5, 2)):
        self.scene.clean()
        self.scene.monsters.clear()
        monster = self.scene.spawn(name, self.scene.at(*tile))
        monster.age, monster.rest = 1, 1000
        return monster
