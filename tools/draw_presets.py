"""Draw the pictures in docs/presets.md."""

import numpy as np
import pygame
from pictures import IMAGES, art, frame, to_pillow

import retroblood as rb
from retroblood.config import BUILT_IN_PRESETS

TILE = 32
ACROSS, DOWN = 6, 4
CELL = ACROSS * TILE, DOWN * TILE
ONE_SHOT = ("hit", "burst", "mist")


def scenery(view: str) -> pygame.Surface:
    image = pygame.Surface(CELL)
    sheet = art("side_view" if view == "side" else "top_down")
    for x, y in np.ndindex(ACROSS, DOWN):
        row = y if view != "side" else 0 if y == DOWN - 1 else 5 + y
        image.blit(sheet, (x * TILE, y * TILE), (x * TILE, row * TILE, TILE, TILE))
    return image


def stage(view: str) -> tuple[rb.Blood, pygame.Surface]:
    image = scenery(view)
    ground = [(0, CELL[1] - TILE, CELL[0], TILE)] if view == "side" else []
    level = rb.Level.from_surface(image, TILE, ground, view=view, back_wall=view == "side")
    return rb.Blood(level, seed=4), image


def picture(blood: rb.Blood, image: pygame.Surface, frames: int) -> pygame.Surface:
    for _ in range(frames):
        blood.update(1 / 60)
    return frame(blood, image)


def preset_pictures(name: str, view: str) -> list[pygame.Surface]:
    """In flight, and landed. The last five run as emitters, and the trail's moves."""
    blood, image = stage(view)
    start = 0.8 if name in ("hit", "mist", "jet", "trail") else 2.6
    walker = pygame.sprite.Sprite()
    walker.rect = pygame.FRect(start * TILE, (2.3 if view == "side" else 2.2) * TILE, 0, 0)
    if name in ONE_SHOT:
        blood.spray(walker.rect, (1, 0), name)
        return [picture(blood, image, 17), picture(blood, image, 180)]
    emitter = blood.emitter(walker, name, direction=(1, 0))
    for number in range(150):
        walker.rect.x += 0.9 * (name == "trail")
        blood.update(1 / 60)
        if number == 73:
            flying = picture(blood, image, 0)
    emitter.stop()
    return [flying, picture(blood, image, 180)]


def body_pictures(view: str) -> list[pygame.Surface]:
    """One wound, at the top of a beat, as the body empties."""
    blood, image = stage(view)
    body = blood.body((0.8 * TILE, 2.3 * TILE), heart_rate=60)
    body.wound("torso", (1, 0))
    return [picture(blood, image, frames) for frames in (88, 540, 900, 1200)]


def save(rows: list[tuple[str, list[pygame.Surface]]], name: str) -> None:
    font = pygame.font.Font(None, 18)
    width, height = CELL[0] + 2, CELL[1] + 2
    sheet = pygame.Surface((width * len(rows[0][1]) - 2, height * len(rows) - 2))
    for row, (label, cells) in enumerate(rows):
        sheet.blits((cell, (column * width, row * height)) for column, cell in enumerate(cells))
        sheet.blit(font.render(f" {label} ", True, "white", "black"), (0, row * height))
    to_pillow(sheet).quantize(256).save(IMAGES / name, optimize=True)


def main() -> None:
    pygame.font.init()
    views = ("top-down", "side")
    rows = [(n, [p for v in views for p in preset_pictures(n, v)]) for n in BUILT_IN_PRESETS]
    save(rows, "presets.png")
    save([(view, body_pictures(view)) for view in views], "bodies.png")


if __name__ == "__main__":
    main()
