"""What a skeleton throws in place of blood: its own brightest pixels."""

import numpy as np
import pygame
from numpy.typing import NDArray

from retroblood.config import Kind
from retroblood.sprites.figure import Figure

BRIGHTEST_SHARE = 0.2


def brightest_color(sprite: pygame.Surface) -> tuple[int, int, int]:
    """The commonest colour among the brightest fifth of a sprite's visible pixels.

    It is the colour of the bone, where the single brightest pixel might be a glint or an eye.
    """
    return chip_color(Figure(sprite))


def bone_of(sprite: pygame.Surface) -> Kind:
    return bone_kind(brightest_color(sprite))


def bone_kind(color: tuple[int, int, int]) -> Kind:
    """Rounded, so that the frames of one skeleton do not each use up one of a level's kinds."""
    return Kind([min(255, (channel + 8) // 16 * 16) for channel in color], solid=True)


def chip_color(figure: Figure) -> tuple[int, int, int]:
    colors = figure.colors[figure.mask][_brightest(figure)].astype(np.int32)
    packed = colors @ (1 << 16, 1 << 8, 1)
    _, first, counts = np.unique(packed, return_index=True, return_counts=True)
    red, green, blue = colors[first[counts.argmax()]].tolist()
    return red, green, blue


def chip_values(figure: Figure, count: int) -> NDArray[np.uint32]:
    """`count` stored pixels from across the brightest fifth, palest first."""
    values = figure.values[figure.mask][_brightest(figure)]
    return values[np.linspace(len(values) // 8, len(values) - 1, count).astype(np.intp)]


def _brightest(figure: Figure) -> NDArray[np.intp]:
    order = np.argsort(-figure.brightness[figure.mask], kind="stable")
    return order[: max(1, int(len(order) * BRIGHTEST_SHARE))]
