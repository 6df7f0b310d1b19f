"""A night shooter on one big map image. WASD walks, a click shoots, N is day, H hides blood."""

import random

import pygame
from pygame import Vector2

import retroblood as rb  # blood

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
ground, walls = pygame.Surface((3200, 1920)), pygame.sprite.Group()
for x in range(0, 3200, 64):
    for y in range(0, 1920, 64):
        shade = random.randrange(8)
        paved = abs(x - 1600) < 400 or abs(y - 960) < 100
        ground.fill((176 + shade, 166 + shade, 146) if paved else (98, 140, 78), (x, y, 64, 64))
for number in range(58):
    wall = pygame.sprite.Sprite(walls)
    size = (190, 18) if number % 2 else (18, 150)
    wall.rect = pygame.Rect((number % 9 * 355 + 130, number // 9 * 283 + 25), size)
    pygame.draw.rect(ground, (70, 62, 66), wall.rect, border_radius=3)
night = pygame.Surface(screen.get_size())
night.fill((70, 74, 120))
for step in range(1, 41):
    glow = pygame.Color(70, 74, 120).lerp("white", step / 40)
    pygame.draw.circle(night, glow, night.get_rect().center, 480 - 7 * step)

blood = rb.Blood(rb.Level.from_surface(ground, 64, walls=walls))  # blood
player, zombies, bullets, dark = Vector2(1600, 960), [], [], True


def blocked(pos, radius):
    box = pygame.Rect(pos - (radius, radius), (2 * radius, 2 * radius))
    return not ground.get_rect().contains(box) or any(box.colliderect(w.rect) for w in walls)


def walk(pos, step):
    for part in ((step.x, 0), (0, step.y)):
        if not blocked(pos + part, 14):
            pos += part


def figure(pos, facing, color):
    hands = facing.normalize() * 17 if facing else facing
    for side in (-35, 35):
        pygame.draw.circle(screen, "gray15", pos + offset + hands.rotate(side), 6)
    pygame.draw.circle(screen, "gray15", pos + offset, 16)
    pygame.draw.circle(screen, color, pos + offset, 13)


while not pygame.event.peek(pygame.QUIT):
    dt, keys = min(clock.tick(60) / 1000, 0.05), pygame.key.get_pressed()
    aim = Vector2(pygame.mouse.get_pos()) - screen.get_rect().center
    for event in pygame.event.get(exclude=pygame.QUIT):
        if event.type == pygame.MOUSEBUTTONDOWN and aim:
            bullets.append((player.copy(), aim.normalize() * 900))
        dark ^= event.type == pygame.KEYDOWN and event.key == pygame.K_n
        blood.visible ^= event.type == pygame.KEYDOWN and event.key == pygame.K_h  # blood
    heading = Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    walk(player, heading * 220 * dt)
    blood.walk(player, player)  # blood
    spawn = player + Vector2(random.uniform(300, 600), 0).rotate(random.uniform(0, 360))
    if len(zombies) < 12 and not blocked(spawn, 14):
        zombies.append({"pos": spawn, "health": 3})
    for zombie in zombies:
        if zombie["pos"].distance_to(player) > 40:
            walk(zombie["pos"], (player - zombie["pos"]).normalize() * 70 * dt)
    for pos, velocity in bullets[:]:
        pos += velocity * dt
        hit = next((z for z in zombies if z["pos"].distance_to(pos) < 22), None)
        if hit:
            hit["health"] -= 1
            (blood.spray if hit["health"] else blood.kill)(hit["pos"], velocity)  # blood
        elif blocked(pos, 2):
            pygame.draw.circle(ground, "gray10", pos, 4)  # the game's own scorch mark
        if hit or blocked(pos, 2):
            bullets.remove((pos, velocity))
        zombies = [zombie for zombie in zombies if zombie["health"]]
    blood.update(dt)  # blood

    offset = Vector2(480 - int(player.x), 270 - int(player.y))  # added to positions, so negative
    screen.fill("black")
    screen.blit(ground, offset)
    blood.draw_stains(screen, -offset)  # blood
    for zombie in zombies:
        figure(zombie["pos"], player - zombie["pos"], "darkseagreen")
    figure(player, aim, "steelblue")
    for pos, velocity in bullets:
        pygame.draw.line(screen, "gold", pos + offset, pos + offset - velocity / 60, 2)
    blood.draw_drops(screen, -offset)  # blood
    if dark:
        screen.blit(night, (0, 0), special_flags=pygame.BLEND_MULT)
    pygame.display.flip()
