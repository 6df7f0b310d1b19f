"""Marks that lie on the floor."""

import math

import numpy as np

from retroblood.arrays import Array
from retroblood.render.figures.strokes import Strokes, dot, roll, turn, wet_middle
from retroblood.render.grades import BLOB, CORE, DROPLET, FAINT, GLINT
from retroblood.store import shapes


def star(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A body drawn out along its heading, spines that lean that way, and droplets beyond."""
    slant = pose >> 4 & 7
    stretch = np.sqrt(shapes.STRETCHES[slant])
    length, width = radius * stretch, radius / stretch
    ahead = turn((pose & 15) / 16 + (roll(shape, 1, 1) - 0.5) / 16)
    lean = np.minimum(slant, 3) / 3  # 0 for a drop that fell straight down
    tip = width * (1 - 0.3 * lean)
    body = Strokes(ahead * (width - length), width, ahead * (length - tip), tip, BLOB, 0)
    around = (np.arange(6) + 0.9 * roll(shape, 6, 2) - 2.95) / 6 * (1 - 0.42 * lean)
    forward = np.cos(math.tau * around)
    rim = (length * forward + 1j * width * np.sin(math.tau * around)) * 0.6
    reach = (0.15 + 1.1 * roll(shape, 6, 3) ** 2) * (1 + 0.6 * lean * forward)
    outward = ahead * turn(around * (1 - 0.35 * lean)) * radius
    ends = ahead * rim + outward * (0.45 + reach)
    spines = Strokes(ahead * rim, 0.42 * width, ends, 0.03 * width, BLOB, 0.72)
    # The longest spines throw off a bead.
    beads = dot(ends + 0.55 * outward, 0.15 * radius * (reach > 0.8), DROPLET, 0.42)
    tail_end = ahead * (length + radius * lean * (0.7 + 1.1 * roll(shape, 1, 4)))
    tail = Strokes(ahead * length * 0.6, 0.42 * width * (lean > 0), tail_end, 0, BLOB, 0.42)
    scatter = (roll(shape, 3, 5) - 0.5) * (1 - 0.87 * np.sqrt(lean))
    beyond = ahead * turn(scatter) * (length + radius * (1.2 + 2.4 * roll(shape, 3, 6)))
    droplets = dot(beyond, radius * (0.06 + 0.2 * roll(shape, 3, 7)), DROPLET, 0.4)
    return [body, spines, beads, tail, droplets, *wet_middle(width)]


def footprint(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    fade, right = pose & 7, (pose >> 3 & 1) * 2 - 1
    ahead = turn((pose >> 4) / 16 + 0.025 * right) * radius
    thick = radius * (1 - 0.04 * fade)
    grade, solidity = np.where(fade < 4, BLOB, FAINT), 1.08 - 0.1 * fade
    return [
        Strokes(0.25 * ahead, 0.46 * thick, 0.85 * ahead, 0.54 * thick, grade, 0, solidity),
        Strokes(
            -0.9 * ahead, 0.42 * thick, -ahead, 0.42 * thick, grade, 0.4, solidity - 0.04 * fade
        ),
    ]


def smear(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """Parallel streaks, the same in every piece so that they join up, which run dry in turn."""
    fade, ahead = pose & 7, turn((pose >> 3) / 32)
    lasts = np.array([2, 5, 3, 8, 6, 2, 4])
    lane = ahead * 1j * radius * np.linspace(-1, 1, 7)
    width = radius * 0.21 * np.sqrt(np.maximum(1 - fade / lasts, 0))
    grade = np.where(fade * 2 < lasts, BLOB, FAINT)
    half = ahead * 0.11
    return [Strokes(lane - half, width, lane + half, width, grade, 0.1, 1.25 - 0.07 * fade)]


def chip(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    half = turn((pose & 15) / 16) * radius
    under = 0.02j + 0.3j * radius
    return [
        Strokes(-half, 0.6 * radius, half, 0.25 * radius, CORE, 0),
        Strokes(under - half, 0.6 * radius, under + half, 0.25 * radius, DROPLET, 0.4),
        dot(-half, 0.3 * radius, GLINT, 0.4),
    ]
