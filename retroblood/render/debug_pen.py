"""Lines and small numbers on a surface of any depth, placed by map pixels."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.render.frame import Frame

type Color = tuple[int, int, int]
LINE_HEIGHT = 6
_GLYPHS = "0123456789/"
# Three pixels by five, an octal digit a row. pygame's fonts would need the game to start them.
_ROWS = "75557 26227 71747 71317 55711 74717 74757 71122 75757 75717 11244"
_BITS = np.array([[int(row) for row in glyph] for glyph in _ROWS.split()])[..., None] >> [2, 1, 0]


def keyed(indices: Array, colors: Iterable[Color]) -> pygame.Surface:
    """A picture of `indices[y, x]`, in which 0 is clear and `colors` count from 1."""
    picture = pygame.image.frombytes(indices.astype(np.uint8).tobytes(), indices.shape[::-1], "P")
    picture.set_palette([(1, 2, 3), *colors])
    picture.set_colorkey(0)
    return picture


@lru_cache(maxsize=2048)
def label(text: str, color: Color, size: int) -> pygame.Surface:
    """Digits on black, each of their pixels `size` wide."""
    plate = np.ones((LINE_HEIGHT + 1, 4 * len(text) + 1), np.uint8)
    for place, glyph in enumerate(text):
        plate[1:-1, 4 * place + 1 : 4 * place + 4] += _BITS[_GLYPHS.index(glyph)] & 1 > 0
    return keyed(plate.repeat(size, 0).repeat(size, 1), [(0, 0, 0), color])


class Pen:
    def __init__(self, frame: Frame) -> None:
        self.surface, self.clip = frame.surface, frame.surface.get_clip()
        self._scale = frame.scale
        self.shift = frame.corner[0] - frame.view.left, frame.corner[1] - frame.view.top

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Map pixels to the surface's, as numbers or arrays."""
        return x * self._scale[0] + self.shift[0], y * self._scale[1] + self.shift[1]

    def outline(self, color: Color, corners: Iterable[Iterable[float]]) -> None:
        points = [self.place(x, y) for x, y in corners]
        for start, end in zip(points, points[1:] + points[:1], strict=True):
            if shown := self.clip.clipline(start, end):
                pygame.draw.line(self.surface, color, *shown)
