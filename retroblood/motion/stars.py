"""The shape that a drop leaves on the floor."""

import math
from functools import lru_cache

import numpy as np

from retroblood.arrays import Array
from retroblood.motion.drops import SIZE, VX, VZ
from retroblood.store import shapes
from retroblood.store.store import Store

_SPLAY = 4.0  # a star is this many sizes larger than its drop
_STRETCH_CUTS = np.sqrt(shapes.STRETCHES[1:] * shapes.STRETCHES[:-1])


def _star_table() -> Array:
    """[size, stretch, heading], flat. Odd sizes are the second variant of the even ones, which
    halves the stamps to make."""
    size, stretch, heading = np.ogrid[:_SIZES, :8, :17]
    stars: Array = (size & 30) << 8 | (size & 1) << 7 | stretch << 4 | heading - 8 & 15
    return stars.astype(np.int32).ravel()


_SIZES = shapes.LARGEST_STAR + 2
_STARS = _star_table()
_SIZE_RANGE = np.float32(0), np.float32(_SIZES - 1)


@lru_cache(maxsize=8)
def _slant_cuts(slant: float) -> Array:
    """The squared cotangents of impact at which a star gets longer."""
    cuts: Array = ((_STRETCH_CUTS - 1) / max(slant, 1e-20) + 1) ** 2 - 1
    return cuts


def star_shapes(store: Store, drops: Array) -> Array:
    """A star points the way its drop flew. Width over length is the sine of the angle of impact."""
    speed = drops[VX : VZ + 1] / store.unit
    heading = np.arctan2(speed[1], speed[0])
    heading *= 8 / math.pi
    heading += 8.5
    speed *= speed
    flatness = speed[0] + speed[1]
    flatness /= speed[2] + 1e-9
    index = (drops[SIZE] + _SPLAY).clip(*_SIZE_RANGE).astype(np.intp)
    index *= 8
    index += _slant_cuts(store.config.slant).searchsorted(flatness)
    index *= 17
    index += heading.astype(np.intp)
    stars: Array = _STARS.take(index)
    return stars


def as_chips(store: Store, kinds: Array, shape: Array) -> Array:
    """Solid kinds lie where they fall, at their own size."""
    if not any(record.solid for record in store.kind_records):
        return shape
    size = np.maximum(shapes.size_of(shape) - int(_SPLAY), 0)
    chips = shapes.shape_of(shapes.CHIP, size, shapes.pose_of(shape) & 15)
    return np.where(store.are_solid(kinds), chips, shape)
