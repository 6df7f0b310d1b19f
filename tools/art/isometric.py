"""Isometric floors, walls, water and pits on a 64x32 diamond."""

import numpy as np

from . import masonry, nature
from .masonry import Texture
from .palettes import EARTH
from .raster import Picture, over, paint, sheet

PERIOD = 8
# A tile is a 64x64 square of texture, so the centre of each screen pixel is that of a texel.
SIZE, GRAIN, TOWARD = 64, 1.9, (1, 2)

_Y, _X = np.indices((32, 64))
_U, _V = _X + 2 * _Y - 31, 2 * _Y - _X + 32
DIAMOND = (np.minimum(_U, _V) >= 0) & (np.maximum(_U, _V) < SIZE)
# The first row below the diamond, in each column.
_HEM = 16 + (np.minimum(_X[0], 63 - _X[0]) + 1) // 2
_SHADED_SIDE = 2.2


def diamond(texture: Texture, x: int = 0, y: int = 0) -> Picture:
    """Tile (x, y) of a texture, laid on the ground."""
    size = len(texture.steps)
    v, u = (_V + y * SIZE) % size, (_U + x * SIZE) % size
    # A screen pixel spans two texels, and taking both keeps thin cracks unbroken.
    steps = texture.steps[v, u] * 0.6 + texture.steps[(v + 1) % size, (u + 1) % size] * 0.4
    return Texture(texture.start[v, u], steps).picture() * DIAMOND


def floors() -> Picture:
    stone = masonry.paving(PERIOD, SIZE, GRAIN, TOWARD, 16)
    return sheet([diamond(stone, x, y) for y in range(PERIOD) for x in range(PERIOD)], PERIOD)


def walls(heights: list[int], top: float) -> Picture:
    """Blocks with courses of these heights, and a top `top` steps darker than the floor."""
    tall = sum(heights)
    bricks = masonry.weathered(masonry.brickwork(heights, PERIOD * 32, 18, 3), 8)
    y, x = np.indices((32 + tall, 64))
    down = y - _HEM
    side = np.where(x < 32, -0.2, _SHADED_SIDE) - (x == 31) - (down == 0) * 3.5
    blocks = []
    for variant in range(PERIOD):
        # The bricks run on round the near corner, so one sheet serves walls along both axes.
        spot = down % tall, (x + variant * 32) % (PERIOD * 32)
        block = Texture(bricks.start[spot], bricks.steps[spot] + side).picture()
        block *= (down >= 0) & (down < tall)
        block[:32] += diamond(masonry.capstone(SIZE, variant, GRAIN, TOWARD).darker(top))
        blocks.append(block)
    return sheet(blocks, PERIOD)


def sunken(bottom: Texture, shores: int, depth: int, fade: float) -> Picture:
    """A tile below the floor. `shores` has 1 for land at x - 1, 2 at y - 1 and 4 at both less 1."""
    bricks = masonry.brickwork([7, 8, 8, 9], 32, 16, 6)
    left = _X < 32
    beside = np.where(left, shores & 1, shores & 2) > 0
    down = np.where(beside, _Y - (32 - _HEM), _Y - (_HEM - 32) if shores & 4 else 99)
    spot = down % 32, _X % 32
    steps = bricks.steps[spot] + (left == beside) * _SHADED_SIDE + down * fade
    bank = Texture(bricks.start[spot], steps).picture() * (down < depth) * (steps < 15.5)
    surface = diamond(bottom)
    shaded = (down < depth + 4) & (surface % 16 < 14)
    return over(surface + shaded * np.uint8(2), bank) * DIAMOND


def water() -> Picture:
    frames = [nature.water(SIZE, frame, slanted=True) for frame in range(nature.WATER_FRAMES)]
    return sheet([sunken(frame, shores, 7, 0.4) for frame in frames for shores in range(8)], 8)


def shadow() -> Picture:
    """A figure's shadow, which is a chequer towards its rim."""
    y, x = np.indices((16, 40))
    out = np.hypot((y - 7.5) / 7.5, (x - 19.5) / 18)
    return paint(EARTH, 13) * (out < np.where((x + y) % 2, 1, 0.6))


def pits() -> Picture:
    dark = Texture(np.full((SIZE, SIZE), EARTH.start), np.full((SIZE, SIZE), 15.0))
    return sheet([sunken(dark, shores, 32, 0.3) for shores in range(8)], 8)
