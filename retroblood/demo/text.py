"""The demo's lettering and its colours."""

from functools import lru_cache

import pygame

type Color = tuple[int, int, int]
PANEL, LINE = (22, 20, 26), (62, 58, 68)
BRIGHT, PLAIN, DIM = (246, 238, 210), (198, 194, 190), (136, 132, 138)
GOLD, WINE = (236, 208, 88), (148, 26, 30)


@lru_cache(maxsize=16)
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit
    return pygame.font.Font(None, size)


@lru_cache(maxsize=512)
def lettering(text: str, color: Color = PLAIN, size: int = 19, wrap: int = 0) -> pygame.Surface:
    return _font(size).render(text, True, color, wraplength=wrap)


@lru_cache(maxsize=64)
def tag(text: str, color: Color = BRIGHT, size: int = 20, wrap: int = 0) -> pygame.Surface:
    """Text on a dark plate, to lie over the picture."""
    words = lettering(text, color, size, wrap)
    words = words.subsurface(0, 0, words.get_bounding_rect().right, words.height)
    plate = pygame.Surface((words.width + 12, words.height + 8), depth=32)
    plate.fill(PANEL)
    plate.blit(words, (6, 5))
    return plate


def write(
    surface: pygame.Surface,
    text: str,
    color: Color = PLAIN,
    size: int = 19,
    **place: tuple[int, int],
) -> None:
    """`place` is one attribute of a Rect, such as `midleft`."""
    image = lettering(text, color, size)
    surface.blit(image, image.get_rect(**place))
