"""Scenes for the frame benchmarks: a floor with an old fight on it, and a new one going on."""

import math
import random

import numpy as np
import timing  # noqa: F401  (before pygame, so that no window opens)

import pygame  # isort: skip

import retroblood as rb
from retroblood.assets import PALETTES

DT = 1 / 60
_BORDER = 100  # pixels of map round the screen, for the camera to sway over
SPRAYS_A_FRAME = 0.33  # of 25 drops each: about 300 in the air


def stone(size, depth=32):
    """Grey noise in the first run of the crypt's palette."""
    steps = np.random.default_rng(7).integers(3, 10, (size[0] // 3 + 1, size[1] // 3 + 1))
    image = pygame.Surface(size, depth=8)
    image.set_palette(rb.Palette.load(PALETTES / "crypt.pal").colors.tolist())
    pygame.surfarray.blit_array(image, steps.repeat(3, 0).repeat(3, 1)[: size[0], : size[1]])
    return image if depth == 8 else image.convert(depth)


def _map_round(size, depth=32):
    return stone((size[0] + 2 * _BORDER, size[1] + 2 * _BORDER), depth)


def _sway(frames):
    return int(70 * math.sin(frames / 45)), int(50 * math.sin(frames / 70))


class Circles:
    """What games do without the library: a list of particles, and an overlay where they land."""

    def __init__(self, size):
        self.screen, self.floor = pygame.Surface(size, depth=32), _map_round(size)
        self.overlay, self.frames = pygame.Surface(self.floor.size, pygame.SRCALPHA), 0
        self.dice, self.particles, self.owed = random.Random(1), [], 0.0

    def spray(self):
        roll = self.dice.uniform
        x, y = _BORDER + roll(0, self.screen.width), _BORDER + roll(0, self.screen.height)
        for _ in range(25):
            speed, angle = roll(40, 160), roll(-0.6, 0.6)
            lift = roll(40, 200)
            self.particles.append(
                [x, y, 16, speed * math.cos(angle), speed * math.sin(angle), lift]
            )

    def frame(self, sprays=SPRAYS_A_FRAME):
        self.owed += sprays
        while self.owed >= 1:
            self.owed -= 1
            self.spray()
        self.frames += 1
        left, top = (_BORDER + side for side in _sway(self.frames))
        self.screen.blit(self.floor, (-left, -top))
        self.screen.blit(self.overlay, (-left, -top))
        for p in self.particles:
            p[5] -= 500 * DT
            p[0], p[1], p[2] = p[0] + p[3] * DT, p[1] + p[4] * DT, p[2] + p[5] * DT
            if p[2] > 0:
                pygame.draw.circle(self.screen, (130, 9, 13), (p[0] - left, p[1] - p[2] - top), 2)
            else:
                pygame.draw.circle(self.overlay, (130, 9, 13), (p[0], p[1]), 2)
        self.particles = [p for p in self.particles if p[2] > 0]


class Stage:
    """`tile` is in surface pixels, so that every stage shows about the same blood."""

    def __init__(
        self,
        size,
        *,
        view="top-down",
        tile=32,
        scale=1,
        depth=32,
        walls=False,
        thin_walls=False,
        light=None,
        span=2,
    ):
        self.size, self.scale, self.dice = size, scale, random.Random(3)
        self.screen = stone(size, depth)
        self.floor = _map_round(size, depth)
        side = round(tile / scale)
        tile_size = (2 * side, side) if view == "isometric" else side
        count = math.ceil(span * max(size) / tile)
        grid = np.zeros((count, count), bool)
        if walls and view == "side":
            grid[::5] = np.arange(count) % 12 < 9
        elif walls:
            grid[::8] = grid[:, ::8] = True
            grid[4::8] = grid[:, 4::8] = False
        options = {"back_wall": True} if view == "side" else {"wall_height": 2 * side * walls}
        self.level = rb.Level.from_grid(grid, tile_size, view=view, **options)
        if thin_walls:
            corners = np.random.default_rng(1).integers(0, count * side, (count**2 // 100, 2, 2))
            for first, second in corners.tolist():
                self.level.add_walls([(*first, 200, 22), (*second, 22, 160)])
        palette = rb.Palette.load(PALETTES / "crypt.pal")
        lit = {"palette": palette, "lights": rb.LightTable.from_runs(palette)} if light else {}
        self.blood = rb.Blood(self.level, seed=1, config=rb.Config(max_drops=20_000), **lit)
        self.lights = self._torch(light, count)
        middle = self.level.to_pixel((count / 2, count / 2))
        self.home = middle[0] - size[0] / 2 / scale, middle[1] - size[1] / 2 / scale
        self.frames, self.owed = 0, 0.0

    def _torch(self, light, count):
        """Two states of a flickering light."""
        if light is None:
            return [{}, {}]
        height, width = (count, count) if light == "light" else self.size[::-1]
        y, x = np.ogrid[:height, :width]
        gloom = np.hypot(x - width / 2, y - height / 2) * 8 / width
        return [{light: (gloom + flicker).astype(np.uint8)} for flicker in (0, 0.3)]

    def spot(self):
        width, height = (side / self.scale for side in self.size)
        return self.home[0] + self.dice.random() * width, self.home[1] + self.dice.random() * height

    def aim(self):
        return self.dice.uniform(-1, 1), self.dice.uniform(-1, 1)

    def soak(self, share=0.07):
        """Kill until about this share of the screen is stained."""
        for _ in range(200):
            self.blood.kill(self.spot(), self.aim())
            self.blood.update(16.5)
            self.screen.blit(self.floor, (0, 0))
            before = pygame.surfarray.array2d(self.screen)
            self.blood.draw_stains(self.screen, self.home, scale=self.scale)
            if (pygame.surfarray.array2d(self.screen) != before).mean() >= share:
                break
        return self

    def camera(self):
        x, y = _sway(self.frames)
        return self.home[0] + x / self.scale, self.home[1] + y / self.scale

    def draw(self):
        options = {"scale": self.scale} | self.lights[self.frames // 6 % 2]
        camera = self.camera()
        left, top = (
            int((now - home) * self.scale) for now, home in zip(camera, self.home, strict=True)
        )
        self.screen.blit(self.floor, (-left - _BORDER, -top - _BORDER))
        self.blood.draw_stains(self.screen, camera, **options)
        self.blood.draw_drops(self.screen, camera, **options)

    def use_backdrop(self):
        backdrop = self.blood.backdrop(stone(self.level.terrain.bounds[2:]))

        def draw():
            backdrop.draw(self.screen, self.camera(), scale=self.scale)
            self.blood.draw_drops(self.screen, self.camera(), scale=self.scale)

        self.draw = draw
        return self

    def frame(self, sprays=SPRAYS_A_FRAME):
        self.frames += 1
        self.owed += sprays
        while self.owed >= 1:
            self.owed -= 1
            self.blood.spray(self.spot(), self.aim(), count=25)
        self.blood.update(DT)
        self.draw()
