"""How long a death of 12 frames takes to make: the median of 21 seeds, in milliseconds."""

from timing import median_of  # isort: skip (it quiets pygame, so goes first)

import pygame

from retroblood.assets import TILES
from retroblood.sprites.death import Death
from retroblood.sprites.death_styles import STYLES


def baking_time(sprite: pygame.Surface, style: str) -> float:
    seeds = iter(range(21))
    return median_of(21, lambda: Death(sprite, style, seed=next(seeds)))


def main() -> None:
    cell = pygame.image.load(TILES / "zombie.png").subsurface(0, 0, 96, 96)
    zombie = cell.subsurface(cell.get_bounding_rect())
    print(f"| sprite | {' | '.join(STYLES)} |\n|{' --- |' * (len(STYLES) + 1)}")
    for height, kind in ((16, "RGBA"), (64, "8-bit"), (64, "RGBA"), (128, "RGBA"), (512, "RGBA")):
        sprite = scaled = pygame.transform.scale(zombie, (height * 2 // 3, height))
        if kind == "RGBA":
            sprite = pygame.Surface(scaled.get_size(), pygame.SRCALPHA)
            sprite.blit(scaled, (0, 0))
        row = " | ".join(f"{baking_time(sprite, style):.1f}" for style in STYLES)
        print(f"| {height} pixels tall, {kind} | {row} |")


if __name__ == "__main__":
    main()
