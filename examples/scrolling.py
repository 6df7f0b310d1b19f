"""A pyscroll game on a Tiled map. WASD walks, a click swings, the wheel zooms, H hides blood."""

import random

import pygame
import pyscroll
import pytmx
from pygame import Vector2

import retroblood as rb  # blood
from retroblood.assets import TILES

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
tmx = pytmx.load_pygame(TILES / "courtyard.tmx")
renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(tmx), screen.get_size(), zoom=2)
group = pyscroll.PyscrollGroup(renderer, default_layer=3)  # over the walls, under the canopy
obstacles = [tmx.get_layer_by_name(name).data for name in ("walls", "water")]


class Fighter(pygame.sprite.Sprite):
    def __init__(self, name, pos, health):
        super().__init__(group)
        self.sheet = pygame.image.load(TILES / f"{name}.png").convert_alpha()
        self.pos, self.facing, self.health = Vector2(pos), Vector2(1, 1), health
        self.stride = self.swing = 0
        self.walk(Vector2())

    def walk(self, step):
        for part in ((step.x, 0), (0, step.y)):
            x, y = (self.pos + part) // 32
            if not any(layer[int(y)][int(x)] for layer in obstacles):
                self.pos += part
        if step:
            self.facing, self.stride = step, self.stride + step.length() / 7
        column = 2 + int(self.stride) % 6 if step else 0
        column = 11 - int(self.swing * 16) if self.swing > 0 else column
        cell = self.sheet.subsurface(96 * column, 96 * (self.facing.y < 0), 96, 96)
        self.image = pygame.transform.flip(cell, self.facing.x < 0, False)
        self.rect = self.image.get_rect(topleft=self.pos - (48, 72))


blood = rb.Blood(rb.Level.from_tiled(tmx, wall_height=32, overhang=False))  # blood
blood.attach(renderer)  # blood
hero, zombies = Fighter("hero", (800, 500), 1), pygame.sprite.Group()

while not pygame.event.peek(pygame.QUIT):
    dt, keys = min(clock.tick(60) / 1000, 0.05), pygame.key.get_pressed()
    hero.swing -= dt
    for event in pygame.event.get(exclude=pygame.QUIT):
        blood.visible ^= event.type == pygame.KEYDOWN and event.key == pygame.K_h  # blood
        if event.type == pygame.MOUSEWHEEL:
            renderer.zoom = pygame.math.clamp(renderer.zoom + event.y / 4, 1, 4)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
            hero.facing, hero.swing = Vector2(event.pos) - renderer.translate_point(hero.pos), 0.24
            for zombie in zombies:
                blow = zombie.pos - hero.pos
                if blow.length() < 56 and blow.dot(hero.facing) > 0:
                    zombie.health -= 1
                    (blood.spray if zombie.health else blood.kill)(zombie.pos, blow)  # blood
                    if not zombie.health:
                        zombie.kill()
    heading = Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    hero.walk(heading * 110 * dt)
    blood.walk(hero, hero.pos)  # blood
    if len(zombies) < 4:
        zombies.add(Fighter("zombie", (random.uniform(600, 1050), random.choice([400, 660])), 3))
    for zombie in zombies:
        chase = hero.pos - zombie.pos
        zombie.walk(chase.normalize() * 45 * dt if chase.length() > 40 else Vector2())
    blood.update(dt)  # blood

    group.center(hero.pos)
    group.draw(screen)
    pygame.display.flip()
