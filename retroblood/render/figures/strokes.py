"""The tapered strokes, measured in tiles, from which every mark is drawn."""

import math
from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.render.grades import CORE, GLINT

type Point = Any  # complex: x + iy, as a number or an array [shape, stroke]


class Strokes(NamedTuple):
    """Fields broadcast to [shape, stroke]. A stroke thinner than a pixel shows only if it is at
    least `shows_from` pixels in radius. `solidity` is the share of its pixels that are kept."""

    start: Point
    start_radius: Any
    end: Point
    end_radius: Any
    grade: Any
    shows_from: float = 0.3
    solidity: Any = 1.0


def dot(at: Point, radius: Any, grade: Any, shows_from: float = 0.3) -> Strokes:
    return Strokes(at, radius, at, radius, grade, shows_from)


def roll(seeds: Array, count: int, salt: int) -> Array:
    return scramble(seeds * 64 + np.arange(count), salt)


def turn(share: Any) -> Point:
    return np.exp(1j * math.tau * share)


def wet_middle(radius: Array) -> list[Strokes]:
    glint = radius * (-0.34 - 0.3j)
    return [
        dot(radius * (0.1 + 0.12j), 0.58 * radius, CORE, 1.2),
        Strokes(glint, 0.07 * radius, glint + radius * (0.16 - 0.1j), 0.05 * radius, GLINT, 0.2),
    ]
