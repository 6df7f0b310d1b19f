"""An 8-bit engine with torch light. WASD walks, a click swings, Tab descends, H hides blood."""

import random

import numpy as np
import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.assets import PALETTES, TILES

pygame.init()
screen, clock = pygame.display.set_mode((960, 576)), pygame.time.Clock()
frame = pygame.Surface((480, 288), depth=8)
palettes = [rb.Palette.load(PALETTES / f"{name}.pal") for name in ("crypt", "ossuary", "caves")]
lights = rb.LightTable.from_runs(palettes[0])  # the runs are the same in every palette
sheets = {name: pygame.image.load(TILES / f"{name}.png") for name in ("top_down", "hero", "zombie")}
grid = np.ones((14, 20), bool)
grid[2:-1, 1:-1] = False
grid[4:6, 4::5] = grid[9:11, 4::5] = True
rows, columns = np.indices((14, 20))


def enter(depth):
    """A level is the same art in another palette."""
    palette = palettes[depth % len(palettes)]
    for surface in (frame, *sheets.values()):
        surface.set_palette(palette.colors.tolist())


def lit(name, area, light):
    image = sheets[name].subsurface(area).copy()
    indices = pygame.surfarray.pixels2d(image)
    darker = lights.rows[light][indices]
    indices[:] = np.where((darker == 0) & (indices > 0), 255, darker)  # 0 would be transparent
    return image


class Fighter:
    def __init__(self, name, pos, health):
        self.name, self.pos, self.health = name, Vector2(pos), health
        self.facing, self.stride, self.swing = Vector2(1, 1), 0, 0

    def walk(self, move):
        for part in ((move.x, 0), (0, move.y)):
            x, y = (self.pos + part) // 32
            if not grid[int(y)][int(x)]:
                self.pos += part
        self.facing = move or self.facing
        self.stride = self.stride + move.length() / 7 if move else 0

    def draw(self):
        column = 2 + int(self.stride) % 6 if self.stride else 0
        column = 11 - int(self.swing * 16) if self.swing > 0 else column
        area = 96 * column, 96 * (self.facing.y < 0), 96, 96
        image = lit(self.name, area, light[int(self.pos.y // 32), int(self.pos.x // 32)] // 2)
        image = pygame.transform.flip(image, self.facing.x < 0, False)
        frame.blit(image, self.pos - (48, 72) - camera.topleft)


hero, zombies, depth = Fighter("hero", (360, 240), 1), [], 0
enter(depth)
level = rb.Level.from_grid(grid, 32, wall_height=32, overhang=False)  # blood
blood = rb.Blood(level, lights=lights)  # blood

while not pygame.event.peek(pygame.QUIT):
    dt, keys = min(clock.tick(60) / 1000, 0.05), pygame.key.get_pressed()
    camera = frame.get_rect(center=hero.pos).clamp(0, 0, 640, 448)
    hero.swing -= dt
    for event in pygame.event.get(exclude=pygame.QUIT):
        blood.visible ^= event.type == pygame.KEYDOWN and event.key == pygame.K_h  # blood
        if event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            depth, zombies = depth + 1, []
            enter(depth)
            blood.clean()  # blood
        elif event.type == pygame.MOUSEBUTTONDOWN:
            hero.facing, hero.swing = Vector2(event.pos) / 2 + camera.topleft - hero.pos, 0.24
            for zombie in zombies:
                blow = zombie.pos - hero.pos
                if blow.length() < 56 and blow.dot(hero.facing) > 0:
                    zombie.health -= 1
                    (blood.spray if zombie.health else blood.kill)(zombie.pos, blow)  # blood
    heading = Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    hero.walk(heading * 110 * dt)
    blood.walk(hero, hero.pos)  # blood
    zombies = [zombie for zombie in zombies if zombie.health]
    if len(zombies) < 4:
        zombies.append(Fighter("zombie", (random.uniform(120, 520), random.choice([100, 390])), 3))
    for zombie in zombies:
        chase = hero.pos - zombie.pos
        zombie.walk(chase.normalize() * 45 * dt if chase.length() > 40 else Vector2())
    blood.update(dt)  # blood

    distance = np.hypot(columns + 0.5 - hero.pos.x / 32, rows + 0.5 - hero.pos.y / 32)
    light = (distance - 2).clip(0, 8).astype(int)
    for y, x in np.ndindex(light.shape):
        front = y < 13 and not grid[y + 1][x]
        number = (112 + 8 * front if grid[y][x] else y % 8 * 8) + x % 8
        tile = lit("top_down", (number % 8 * 32, number // 8 * 32, 32, 32), light[y, x])
        frame.blit(tile, (32 * x - camera.x, 32 * y - camera.y))
    blood.draw_stains(frame, camera, light=light)  # blood
    for fighter in sorted([hero, *zombies], key=lambda fighter: fighter.pos.y):
        fighter.draw()
    blood.draw_drops(frame, camera, light=light)  # blood
    screen.blit(pygame.transform.scale_by(frame, 2), (0, 0))
    pygame.display.flip()
