"""The marks that a fight soon makes. Making their stamps late costs a stutter each."""

from collections.abc import Iterator

import numpy as np

from retroblood.arrays import Array
from retroblood.level import Level
from retroblood.store import shapes
from retroblood.store.shapes import BLOT, CRUST, STAR, TRAIL

# Pixels. Larger stamps would hold up the level's start for too long.
_LARGEST_RADIUS, _LARGEST_ROUND_RADIUS, _LARGEST_TILE = 10, 17, 128
_LONGEST_STREAK, _LARGEST_USUAL, _FEET = 18, 25, slice(18, 23)  # sizes
_STARS = (0, 15, 5), (16, 19, 4), (20, 21, 2)  # sizes, and how many stretches are usual
_POSES = np.arange(256)


def _all(family: int, sizes: Array, poses: Array) -> Array:
    every: Array = shapes.shape_of(family, sizes[:, None], _POSES[poses]).ravel()
    return every


def common_shapes(level: Level, across: float) -> Iterator[Array]:
    """Batches of shapes, for a tile `across` pixels long."""
    for first, end, stretches in _STARS if level.view != "side" else ():
        sizes = np.arange(first, end, 2)
        sizes = sizes[shapes.RADII[sizes] * across <= _LARGEST_ROUND_RADIUS]
        yield _all(STAR, sizes, stretches > _POSES >> 4 & 7)
    yield from _on_walls(level, across)


def _on_walls(level: Level, across: float) -> Iterator[Array]:
    side, low, slope = level.view == "side", _POSES & 3, shapes.slope_of(_POSES)
    if not (side or level.wall_height):
        return
    slopes = [shapes.FALLING, shapes.RISING] if level.view == "isometric" else [shapes.LEVEL]
    facing = np.isin(slope, [shapes.FLAT] if side else slopes)
    sizes = np.arange(_LARGEST_USUAL + 1)
    radii = shapes.RADII[sizes] * across
    small, large = sizes[radii <= _LARGEST_RADIUS], sizes[radii <= _LARGEST_ROUND_RADIUS]
    yield _all(BLOT, small, facing)
    yield _all(BLOT, large, facing & (low == 0))  # a blot rounds out as it grows
    crusts = facing & (_POSES < 64)
    yield _all(CRUST, large, crusts) if side else _all(CRUST, large[_FEET], crusts & (low == 0))
    if across <= _LARGEST_TILE:
        width, steps = slope, np.arange(shapes.TRAIL_STEPS + 1)
        streaks = (width < 2) & (_POSES >> 6 == 1) & np.isin(low, [shapes.RUNNING, shapes.ENDED])
        runners = (width >= 2) & (width <= 2 + side) & (_POSES < 128) & (low <= shapes.JOINED)
        yield _all(TRAIL, steps[: _LONGEST_STREAK + 1], streaks)
        yield _all(TRAIL, steps, runners)
