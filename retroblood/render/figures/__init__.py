"""The drawing of each family of marks."""

from collections.abc import Callable

import numpy as np

from retroblood.arrays import Array
from retroblood.render.figures import floor, wall
from retroblood.render.figures.strokes import Strokes
from retroblood.store import shapes

_FAMILIES: dict[int, Callable[[Array, Array, Array], list[Strokes]]] = {
    shapes.STAR: floor.star,
    shapes.BLOT: wall.blot,
    shapes.CRUST: wall.crust,
    shapes.TRAIL: wall.trail,
    shapes.PRINT: floor.footprint,
    shapes.SMEAR: floor.smear,
    shapes.CHIP: floor.chip,
}
UPRIGHT = (shapes.BLOT, shapes.CRUST, shapes.TRAIL)  # these are not foreshortened like the floor


def strokes_of(family: int, shape: Array) -> list[Strokes]:
    shape = shape.astype(np.int64)[:, None]
    return _FAMILIES[family](shape, shapes.RADII[shapes.size_of(shape)], shapes.pose_of(shape))
