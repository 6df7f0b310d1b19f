"""A platformer on a small alpha surface. A and D run, W jumps, a click shoots, H hides blood."""

import random

import pygame
from pygame import FRect, Vector2

import retroblood as rb  # blood
from retroblood.assets import TILES

pygame.init()
screen, clock = pygame.display.set_mode((1280, 960)), pygame.time.Clock()
display = pygame.Surface((320, 240), pygame.SRCALPHA)
sheet = pygame.transform.scale_by(pygame.image.load(TILES / "side_view.png").convert(), 0.5)
MAP = """
#..............................#
#..........#########...........#
#..............................#
#....####..............####....#
#..............................#
#..............................#
#.......####........#..........#
#...................#..........#
################################
################################
################################
"""
rows = MAP.split()
spots = {(x - 16, y - 8) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "#"}
tiles = {(x, y): sheet.subsurface(x % 8 * 16, 16 * ((x, y - 1) in spots), 16, 16) for x, y in spots}


class Body:
    def __init__(self, x, color):
        self.rect, self.color = FRect(x, -40, 9, 16), color
        self.fall, self.grounded, self.facing, self.health = 0, False, 1, 3

    def move(self, run, dt):
        self.fall, self.grounded, self.facing = self.fall + 600 * dt, False, run or self.facing
        if not solid(self.rect.move(run * dt, 0)):
            self.rect.x += run * dt
        if solid(self.rect.move(0, self.fall * dt)):
            self.fall, self.grounded = 0, self.fall > 0
        self.rect.y += self.fall * dt

    def draw(self):
        box = self.rect.move(-scroll)
        pygame.draw.rect(display, self.color, box, border_radius=2)
        display.fill("white", (box.centerx + (1 if self.facing > 0 else -3), box.y + 3, 3, 2))


def solid(rect):
    corners = rect.topleft, rect.topright, rect.bottomleft, rect.bottomright
    return any((x // 16, y // 16) in tiles for x, y in corners)


blood = rb.Blood(rb.Level.from_tiles(tiles, 16, view="side", art=sheet))  # blood
player, enemies, bullets = Body(-30, "royalblue"), [], []

while not pygame.event.peek(pygame.QUIT):
    dt, keys = min(clock.tick(60) / 1000, 0.03), pygame.key.get_pressed()
    scroll = (Vector2(player.rect.center) - (160, 184)) // 1
    for event in pygame.event.get(exclude=pygame.QUIT):
        blood.visible ^= event.type == pygame.KEYDOWN and event.key == pygame.K_h  # blood
        if event.type == pygame.MOUSEBUTTONDOWN:
            aim = (Vector2(event.pos) / 4 + scroll - player.rect.center) or Vector2(1, 0)
            bullets.append((FRect(player.rect.center, (2, 2)), aim.normalize() * 300))
    if keys[pygame.K_w] and player.grounded:
        player.fall = -260
    player.move(90 * (keys[pygame.K_d] - keys[pygame.K_a]), dt)
    if len(enemies) < 3:
        enemies.append(Body(random.choice([-200, -150, 20, 45]), "olivedrab"))
    for enemy in enemies:
        gap = player.rect.x - enemy.rect.x
        enemy.move(0 if abs(gap) < 24 else 20 * gap / abs(gap), dt)
    for bullet, velocity in bullets[:]:
        bullet.move_ip(velocity * dt)
        enemy = bullet.collideobjects(enemies, key=lambda body: body.rect)
        if enemy:
            enemy.health -= 1
            (blood.spray if enemy.health else blood.kill)(enemy.rect, velocity)  # blood
        if enemy or solid(bullet) or bullet.y < -400:
            bullets.remove((bullet, velocity))
        enemies = [enemy for enemy in enemies if enemy.health]
    blood.update(dt)  # blood

    display.fill((0, 0, 0, 0))
    for (x, y), image in tiles.items():
        display.blit(image, (16 * x - scroll.x, 16 * y - scroll.y))
    blood.draw_stains(display, scroll)  # blood
    for body in (player, *enemies):
        body.draw()
    for bullet, _ in bullets:
        display.fill("gold", bullet.move(-scroll))
    outline = pygame.mask.from_surface(display).to_surface(setcolor="gray8", unsetcolor=(0,) * 4)
    picture = pygame.Surface(display.get_size())
    picture.fill((150, 190, 215))
    picture.fblits([(outline, at) for at in ((-1, 0), (1, 0), (0, -1), (0, 1))])
    picture.blit(display, (0, 0))
    pygame.transform.scale(picture, screen.get_size(), screen)
    blood.draw_drops(screen, scroll, scale=4)  # blood
    pygame.display.flip()
