"""The 32x32 side-view tile set."""

import numpy as np

from . import masonry
from .masonry import Layout, Texture
from .palettes import BRICK, MOSS, SLATE, STONE
from .raster import Picture, ease, noise, rough

SIZE, WIDTH = 32, 256
_DOWN = np.arange(SIZE)[:, None]


def _stone(layout: Layout, seed: int) -> Texture:
    return masonry.lay((SIZE, WIDTH), layout, seed, (SLATE, STONE))[0].darker(-0.6)


def _lit_on_top(stone: Texture) -> Texture:
    shape = stone.steps.shape
    mossy = rough(shape, 24, 7) * 7 + noise(shape, (6, 1.3), 8) * 2.5 - 1 > _DOWN
    steps = np.where(_DOWN < 2, stone.steps * 0.3 + 1, stone.steps - (1 - ease(_DOWN / 12)) * 1.5)
    return Texture(stone.start, steps + mossy * 2).coat(mossy, MOSS)


def _dark_below(stone: Texture) -> Texture:
    return stone.darker(ease((_DOWN - 22) / 10) * 3)


def tiles() -> Picture:
    top, fill, more_fill, underside = (
        _stone(masonry.courses([16, 16], WIDTH, 28, seed), seed) for seed in range(4)
    )
    # A joint at every tile's edge lets a ledge end anywhere.
    slabs = [(0, x, 13, SIZE) for x in range(0, WIDTH, SIZE)]
    ledge = _stone(slabs + [(13, x, 19, SIZE // 2) for x in range(0, WIDTH, SIZE // 2)], 9)
    back = masonry.brickwork([8] * 16, WIDTH, 16, 12)
    back = Texture(np.full_like(back.start, BRICK.start), back.steps * 0.6 + 5.3)
    rows = [_lit_on_top(top), fill, more_fill, _dark_below(underside)]
    return np.vstack([row.picture() for row in [*rows, _dark_below(_lit_on_top(ledge)), back]])
