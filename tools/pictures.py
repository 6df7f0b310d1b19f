"""What the scripts that draw pictures share. Importing it keeps pygame from opening a window."""

import os
from pathlib import Path

import pygame
from PIL import Image

import retroblood as rb
from retroblood.assets import TILES

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

IMAGES = Path(__file__).parents[1] / "docs" / "images"
_GAP = 4


def start_pygame() -> None:
    """Fonts, and the display that `convert` needs."""
    pygame.font.init()
    pygame.display.set_mode((1, 1))


def art(name: str) -> pygame.Surface:
    return pygame.image.load(TILES / f"{name}.png")


def play(blood: rb.Blood, seconds: float) -> None:
    for _ in range(round(seconds * 20)):
        blood.update(0.05)


def frame(blood: rb.Blood, image: pygame.Surface) -> pygame.Surface:
    """A copy of the image, with the stains and the drops on it."""
    picture = image.copy()
    blood.draw_stains(picture)
    blood.draw_drops(picture)
    return picture


def side_by_side(panels: list[pygame.Surface]) -> pygame.Surface:
    """Panels of one size, in a row."""
    width, height = panels[0].size
    row = pygame.Surface(((width + _GAP) * len(panels) - _GAP, height), depth=32)
    row.blits([(panel, ((width + _GAP) * place, 0)) for place, panel in enumerate(panels)])
    return row


def to_pillow(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
