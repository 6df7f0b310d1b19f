"""Tiles sorted among the sprites. WASD walks, a click swings, the wheel zooms, H hides blood."""

import random
from functools import lru_cache
from itertools import product

import pygame
from pygame import Vector2

import retroblood as rb  # blood
from retroblood.assets import TILES

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
TOP = Vector2(64 * 24, 0)  # the map's top corner
grid = [[x % 23 * (y % 23) == 0 or x % 6 == y % 7 - 3 == 0 for x in range(24)] for y in range(24)]
CELLS = {"iso_floor": (64, 32), "iso_wall": (64, 96), "hero": (96, 96), "zombie": (96, 96)}
sheets = {name: pygame.image.load(TILES / f"{name}.png").convert_alpha() for name in CELLS}


@lru_cache(maxsize=256)
def cell(name, column, row, step, mirrored=False):
    """Art for 128 by 64 tiles, zoomed so that neighbours are `step` pixels apart on screen."""
    width, height = CELLS[name]
    image = sheets[name].subsurface(column * width, row * height, width, height)
    size = width * step[0] // 32, height * step[1] // 16
    return pygame.transform.flip(pygame.transform.scale(image, size), mirrored, False)


class Fighter:
    def __init__(self, name, pos, health):
        self.name, self.pos, self.health = name, Vector2(pos), health
        self.facing, self.stride, self.swing = Vector2(1, 1), 0, 0

    def walk(self, move):
        for part in ((move.x, 0), (0, move.y)):
            x, y = self.pos + part - TOP
            u, v = int((y + x / 2) // 64), int((y - x / 2) // 64)
            if not grid[v][u]:
                self.pos += part
        self.facing = move or self.facing
        self.stride = self.stride + move.length() / 12 if move else 0

    def placed(self):
        column = 2 + int(self.stride) % 6 if self.stride else 0
        column = 11 - int(self.swing * 16) if self.swing > 0 else column
        image = cell(self.name, column, self.facing.y < 0, step, self.facing.x < 0)
        return self.pos.y, image, (self.pos - (96, 144)).elementwise() * scale - scroll


blood = rb.Blood(rb.Level.from_grid(grid, (128, 64), view="isometric", wall_height=128))  # blood
hero, zombies, zoom = Fighter("hero", (TOP.x, 200), 1), [], 0.8

while not pygame.event.peek(pygame.QUIT):
    dt, keys = min(clock.tick(60) / 1000, 0.05), pygame.key.get_pressed()
    hero.swing -= dt
    for event in pygame.event.get(exclude=pygame.QUIT):
        blood.visible ^= event.type == pygame.KEYDOWN and event.key == pygame.K_h  # blood
        if event.type == pygame.MOUSEWHEEL:
            zoom = pygame.math.clamp(zoom * 1.15**event.y, 0.3, 3)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
            hero.facing, hero.swing = Vector2(event.pos) - screen.get_rect().center, 0.24
            for zombie in zombies:
                blow = zombie.pos - hero.pos
                if blow.length() < 110 and blow.dot(hero.facing) > 0:
                    zombie.health -= 1
                    (blood.spray if zombie.health else blood.kill)(zombie.pos, blow)  # blood
    heading = Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    hero.walk(heading.elementwise() * (240 * dt, 120 * dt))
    zombies = [zombie for zombie in zombies if zombie.health]
    if len(zombies) < 5:
        zombies.append(Fighter("zombie", (TOP.x + random.uniform(-280, 280), 440), 3))
    for zombie in zombies:
        chase = hero.pos - zombie.pos
        zombie.walk(chase.normalize() * 80 * dt if chase.length() > 70 else Vector2())
    blood.update(dt)  # blood

    step = round(64 * zoom), round(32 * zoom)
    scale = Vector2(step[0] / 64, step[1] / 32)  # the zoom, as the rounding has left it
    scroll = (hero.pos.elementwise() * scale - screen.get_rect().center) // 1
    pieces = blood.by_tile(screen, scroll.elementwise() / scale, scale=scale)  # blood
    things = [fighter.placed() for fighter in (hero, *zombies)]
    for x, y in product(range(24), repeat=2):
        left, top = (23 + x - y) * step[0] - scroll.x, (x + y) * step[1] - scroll.y
        if grid[y][x]:
            image = cell("iso_wall", (x - y) % 8, 0, step)
            image = pieces.wall_image((x, y), image)  # blood
            things.append((32 * (x + y + 1), image, (left, top - 4 * step[1])))
        else:
            image = cell("iso_floor", x % 8, y % 8, step)
            image = pieces.floor_image((x, y), image)  # blood
            things.append((32 * (x + y - 1), image, (left, top)))
    screen.fill("black")
    for depth, image, at in sorted(things, key=lambda thing: thing[0]):
        pieces.drops(depth)  # blood
        screen.blit(image, at)
    pygame.display.flip()
