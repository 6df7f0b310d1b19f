"""The 32x32 top-down tile set."""

import numpy as np

from . import masonry, nature
from .palettes import EARTH, MOSS
from .raster import Picture, cut, paint, sheet

SIZE, COLUMNS = 32, 8

# The number of each group's first tile.
FLAGS, GRASS, PATH, VERGE, WALL_TOP, WALL_FRONT = 0, 64, 80, 96, 112, 120
WATER, RUBBLE, SHRUB, TRUNK, CANOPY, SHADOW, COUNT = 128, 144, 148, 150, 151, 160, 168


def _shadow(sides: int) -> Picture:
    """The shadow of walls: 1 to the left, 2 above, 4 above and to the left."""
    y, x = np.indices((SIZE, SIZE))
    away = np.full((SIZE, SIZE), SIZE)
    for bit, distance in enumerate([x, y, np.maximum(x, y)]):
        if sides >> bit & 1:
            away = np.minimum(away, distance)
    return paint(EARTH, 13) * (away < np.where((x + y) % 2, 7, 2))


def tiles() -> Picture:
    front = masonry.weathered(masonry.brickwork([8] * 4, SIZE * 8, 16, 4), 5)
    under_cap = np.maximum(3 - np.arange(SIZE)[:, None], 0) * 0.9
    ponds = [
        cut(nature.water(SIZE * 2, frame).picture(), SIZE) for frame in range(nature.WATER_FRAMES)
    ]
    return sheet(
        [
            *cut(masonry.paving(8, SIZE, 1.0, (1, 1), 8).darker(0.4).picture(), SIZE),
            *cut(paint(MOSS, nature.grass(SIZE * 4)), SIZE),
            *cut(nature.path(SIZE * 4), SIZE),
            *[nature.verge(SIZE, corners) for corners in range(16)],
            *[
                masonry.capstone(SIZE, seed, 1.0, (1, 1)).darker(-1.9).picture()
                for seed in range(8)
            ],
            *cut(front.darker(1.8 + under_cap).picture(), SIZE),
            *[tile for pond in ponds for tile in pond],
            *[nature.rubble(SIZE, count, count) for count in (2, 3, 5, 7)],
            *[nature.foliage(SIZE, seed) for seed in (1, 2)],
            nature.trunk(SIZE),
            *cut(nature.canopy(SIZE), SIZE),
            *[_shadow(sides) for sides in range(8)],
        ],
        COLUMNS,
    )
