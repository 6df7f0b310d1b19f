"""Draw the pictures in docs/surfaces.md."""

import math

import numpy as np
import pygame
from pictures import IMAGES, art, frame, play, side_by_side

import retroblood as rb


def grid(text):
    return np.array([[cell == "#" for cell in row] for row in text.split()])


def walls():
    solid, floor, wall = grid("##### #.... #.... #.... #...."), art("iso_floor"), art("iso_wall")
    level = rb.Level.from_grid(
        solid, (64, 32), view="isometric", origin=(128, 50), wall_height=64, art=floor
    )
    image = pygame.Surface((256, 176), depth=32)
    for y, x in np.ndindex(solid.shape):
        left, top = np.subtract(level.to_pixel((x, y)), (32, 16))
        image.blit(floor, (left, top), (x * 64, y * 32, 64, 32))
        if solid[y, x]:
            image.blit(wall, (left, top - 64), ((x - y) % 8 * 64, 0, 64, 96))
    blood, frames = rb.Blood(level, seed=3), []
    for hits in (1, 4):
        for _ in range(hits):
            blood.spray(level.to_pixel((2.6, 1.5)), (2, -1), height=0.8)
            play(blood, 0.4)
        blood.spray(level.to_pixel((1.4, 2.4)), (-2, -1), "burst", spread=30, height=0.8)
        play(blood, 2)
        frames.append(frame(blood, image))
    return frames


def side_view():
    solid, tiles = grid("######## #....... #...###. #....... #....... ########"), art("side_view")
    image = pygame.Surface((256, 176), depth=32)
    for y, x in np.ndindex(solid.shape):
        row = {0: 3, 5: 0}.get(y, 4 if x else 1) if solid[y, x] else 5 + y % 4
        image.blit(tiles, (x * 32, y * 32), (x * 32, row * 32, 32, 32))
    blood = rb.Blood(rb.Level.from_grid(solid, 32, view="side", back_wall=True, art=tiles), seed=2)
    blood.kill((200, 52), (1, 0))
    blood.spray((84, 56), (0, -1), count=30, speed=7)
    blood.spray((70, 110), (-1, 0), "burst")
    frames = []
    for seconds in (1.5, 7):
        play(blood, seconds)
        frames.append(frame(blood, image))
    return frames


def paving():
    image = pygame.Surface((256, 176), depth=32)
    image.blit(art("top_down"), (0, 0))
    return image


def pools():
    image, fence = paving(), pygame.Rect(96, 20, 3, 76)
    blood = rb.Blood(rb.Level.from_surface(image, 32, [fence]), seed=1)
    image.fill((28, 24, 24), fence)
    blood.pool((84, 84), volume=1100)
    blood.pool((170, 110))
    blood.pool((208, 80), kind="green")
    play(blood, 16)
    tracks = rb.Blood(rb.Level.from_surface(paving(), 32), seed=1)
    tracks.pool((36, 46), seconds=0)
    tracks.pool((40, 130), seconds=0)
    for step in range(230):
        tracks.walk("hero", (20 + step, 46 + step * step / 1800))
        tracks.drag("corpse", (20 + step, 130 + 12 * math.sin(step / 30)))
        tracks.update(1 / 60)
    return [frame(blood, image), frame(tracks, paving())]


def carried():
    image = paving().subsurface(0, 0, 256, 80)
    blood = rb.Blood(rb.Level((8, 8), (64, 32), view="isometric"), seed=4)
    cells = [art("skeleton").subsurface(96 * column, 0, 96, 96) for column in (0, 4, 10)]
    skin = blood.skin(cells[0])
    for _ in range(4):
        skin.stain(size=0.08)
    figures = image.copy()
    for place, cell in enumerate([*cells, pygame.transform.flip(cells[0], True, False)]):
        figures.blit(skin.stained(cell, flip_x=place == 3), (place * 60 - 12, -4))
    crate, box = art("props").subsurface(0, 0, 96, 96), pygame.Rect(208, 60, 96, 96)
    box = crate.get_bounding_rect().move(box.topleft)
    crate, prop = crate.subsurface(crate.get_bounding_rect()), blood.prop(box, base=20)
    crates = image.copy()
    for place in range(4):
        crates.blit(prop.stained(crate), (10 + place * 62, 18))
        blood.spray((box.centerx, box.bottom + 14), (0, -1), height=0.3, lift=(0, 3))
        play(blood, 1)
    return [figures, crates]


def main():
    for scene in (walls, side_view, pools, carried):
        sheet = side_by_side(scene())
        name = f"surfaces-{scene.__name__.replace('_', '-')}.png"
        pygame.image.save(pygame.transform.scale_by(sheet, 2), IMAGES / name)


if __name__ == "__main__":
    main()
