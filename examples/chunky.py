"""Art enlarged 4x beforehand, and a loop with no dt. WASD walks, a click swings, H hides blood.

The sword cuts down hedges too, and only its colour says where the water is.
"""

import random

import pygame
from pygame import Vector2

import retroblood as rb  # blood

pygame.init()
screen, clock = pygame.display.set_mode((960, 576)), pygame.time.Clock()
WATER = 70, 150, 200
INKS = {"o": (30, 28, 40), "w": (240, 236, 220), "s": (236, 180, 140), "g": (96, 164, 76)}


def sprite(rows, body):
    image = pygame.Surface((10, 10), pygame.SRCALPHA)
    for y, row in enumerate(rows.split()):
        for x, ink in enumerate(row + row[::-1]):
            image.set_at((x, y), (INKS | {"b": body}).get(ink, (0, 0, 0, 0)))
    return pygame.transform.scale_by(image, 4)


HERO = sprite("..ooo .obbb .obbb .osos .osss oobbb osbbb .obbb .oboo .oo..", (60, 90, 190))
OGRE = sprite("o..oo owobb .obbb obwob obbbb obbww obbbb .obbb .oboo .oo..", (150, 110, 170))
LEAVES = "..ooo .oggb oggbg ogbbb obbgb obgbb obbbb obobb .obbo ..ooo"
HEDGE = pygame.Surface((64, 64), pygame.SRCALPHA)
HEDGE.fblits([(sprite(LEAVES, (50, 120, 60)), (x, y)) for y in (0, 24) for x in (0, 24)])
small = pygame.Surface((400, 240))
small.fill((168, 184, 96))
for _ in range(2500):
    tuft = random.choice([(150, 170, 84), (184, 196, 112)])
    small.fill(tuft, (random.randrange(400), random.randrange(240), 2, 1))
pygame.draw.ellipse(small, (214, 198, 140), (212, 56, 98, 58))
pygame.draw.ellipse(small, WATER, (216, 60, 90, 50))
ground = pygame.transform.scale_by(small, 4)
water = pygame.mask.from_threshold(ground, WATER, (1, 1, 1))
hedges = [pygame.Rect(64 * x, 64 * y, 64, 64) for x in range(9, 12) for y in (5, 9)]
hedges += [pygame.Rect(64 * 8, 64 * y, 64, 64) for y in range(5, 10)]

level = rb.Level.from_surface(ground, 64, walls=hedges, absorb=water)  # blood
blood = rb.Blood(level, config=rb.Config(pixel_size=4))  # blood
player, ogres, swing = Vector2(760, 480), [], 0


def walk(pos, step):
    for part in ((step.x, 0), (0, step.y)):
        box = HERO.get_rect(center=pos + part)
        free = ground.get_rect().contains(box) and box.collidelist(hedges) < 0
        if free and not water.get_at(box.center):
            pos += part


while not pygame.event.peek(pygame.QUIT):
    keys, swing = pygame.key.get_pressed(), swing - 1
    camera = screen.get_rect(center=player).clamp(ground.get_rect())
    aim = (Vector2(pygame.mouse.get_pos()) + camera.topleft - player) or Vector2(1, 0)
    for event in pygame.event.get(exclude=pygame.QUIT):
        blood.visible ^= event.type == pygame.KEYDOWN and event.key == pygame.K_h  # blood
        if event.type == pygame.MOUSEBUTTONDOWN:
            swing, blade = 8, HEDGE.get_rect(center=player + aim.normalize() * 60)
            for ogre in [ogre for ogre in ogres if blade.collidepoint(ogre["pos"])]:
                ogre["health"] -= 1
                (blood.spray if ogre["health"] else blood.kill)(ogre["pos"], aim)  # blood
            for hedge in blade.collideobjectsall(hedges):
                hedges.remove(hedge)
                level.remove_walls(hedge)  # blood
    heading = Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    walk(player, heading * 4)
    ogres = [ogre for ogre in ogres if ogre["health"]]
    if len(ogres) < 5:
        ogres.append({"pos": Vector2(1250, random.uniform(500, 800)), "health": 2})
    for ogre in ogres:
        if ogre["pos"].distance_to(player) > 70:
            walk(ogre["pos"], (player - ogre["pos"]).normalize() * 2)
    blood.update(1 / 60)  # blood

    screen.blit(ground, (0, 0), camera)
    blood.draw_stains(screen, camera)  # blood
    things = [(HEDGE, hedge.center) for hedge in hedges] + [(OGRE, o["pos"]) for o in ogres]
    for image, pos in sorted([*things, (HERO, player)], key=lambda thing: thing[1][1]):
        screen.blit(image, image.get_rect(center=Vector2(pos) - camera.topleft))
    if swing > 0:
        hand, reach = player - camera.topleft, aim.normalize().rotate(14 * swing - 60)
        pygame.draw.line(screen, INKS["w"], hand + reach * 24, hand + reach * 76, 8)
    blood.draw_drops(screen, camera)  # blood
    pygame.display.flip()
    clock.tick(60)
