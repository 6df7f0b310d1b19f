"""A mark's shape as one small number: family, size and pose. `render` turns it into pixels."""

import math
from typing import Any

import numpy as np

STAR, BLOT, CRUST, TRAIL, PRINT, SMEAR, CHIP = range(7)
SHAPES = 8 << 13

# The radius in tiles of each size. A trail's size is its length instead.
SIZE_RATIO = 1.14
RADII = 0.014 * SIZE_RATIO ** np.arange(32)
LARGEST_STAR, LARGEST_BLOT = 20, 27
TRAIL_STEPS = 24  # to a tile, which is the longest that one trail mark gets
REACH = 1.25  # tiles: no mark has a pixel further than this from where it stands

# A star's pose: 16 headings, 8 stretches, 2 variants.
STRETCHES = np.array([1, 1.1, 1.25, 1.45, 1.7, 2, 2.45, 3])
# A blot's pose: 4 stretches, 4 slopes, 8 headings, 2 variants. The slope is that of its wall.
BLOT_STRETCHES = np.array([1, 1.45, 2.1, 3])
FLAT, LEVEL, FALLING, RISING = range(4)  # FLAT is on no wall that stands on a floor
SLOPES = np.array([0, 0, 0.5, -0.5])
# A crust lies along an edge: that of a side-view solid, or a wall's foot, which has a slope.
# Its pose: the way that the surface faces, 4 slopes, 16 variants.
FACING_UP, FACING_LEFT, FACING_RIGHT, FACING_DOWN = range(4)
FACING_STEPS = np.array([(0, -1), (-1, 0), (1, 0), (0, 1)])
# A trail's pose starts with how it ends, then 4 widths, 4 variants, and whether it leaves a blot.
RUNNING, JOINED, ENDED = range(3)
ROOTED = 64
FADES = 8  # of prints and smears, whose pose is a fade, then a foot and a heading


def shape_of(family: Any, size: Any, pose: Any) -> Any:
    return family << 13 | size << 8 | pose


def family_of(shape: Any) -> Any:
    return shape >> 13


def size_of(shape: Any) -> Any:
    return shape >> 8 & 31


def pose_of(shape: Any) -> Any:
    return shape & 255


def slope_of(shape: Any) -> Any:
    return shape >> 2 & 3


def resized(shape: Any, size: Any) -> Any:
    return shape & ~(31 << 8) | size << 8


def size_for(radius: Any) -> Any:
    """The fractional size whose radius is `radius` tiles."""
    return np.log(radius / RADII[0]) / math.log(SIZE_RATIO)


def heading_of(across: Any, down: Any, headings: int) -> Any:
    turns = np.arctan2(down, across, dtype=np.float64) * (headings / math.tau)
    return np.rint(turns).astype(np.int32) & headings - 1


def reach_of(shape: Any) -> Any:
    """How far a shape's pixels may lie from where it stands, in tiles."""
    family, size = family_of(shape), size_of(shape)
    radii = np.array([6, 3.2, 3, 0, 2.5, 2.5, 2.5, 0])[family] * RADII[size]
    return np.minimum(np.where(family == TRAIL, (size + 7) / TRAIL_STEPS, radii), REACH)
