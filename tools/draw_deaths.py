"""Draw the picture in docs/deaths.md."""

import pygame
from pictures import IMAGES, art

from retroblood.sprites.death import Death

PICTURE = IMAGES / "deaths.png"
ROWS = [
    ("zombie", "burst"),
    ("zombie", "behead"),
    ("brute", "split"),
    ("brute", "strips"),
    ("skeleton", "burst"),
]
SHOWN = (0, 2, 4, 6, 7, 11)


def main() -> None:
    deaths = []
    for name, style in ROWS:
        sprite = art(name).subsurface(0, 0, 96, 96)
        deaths.append(Death(sprite, style, seed=2, bleeds=name != "skeleton"))
    width = 108
    sheet = pygame.Surface((width * len(SHOWN) + 16, sum(d.corpse.height for d in deaths)))
    sheet.fill((66, 64, 68))
    top = 0
    for death in deaths:
        for column, number in enumerate(SHOWN):
            sheet.blit(death.frames[number], (width * column + width // 2 - death.anchor[0], top))
        top += death.corpse.height
    pygame.image.save(pygame.transform.scale_by(sheet, 2), PICTURE)


if __name__ == "__main__":
    main()
