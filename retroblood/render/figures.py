"""The drawing of each family of marks, as tapered strokes measured in tiles."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.render.grades import BLOB, CORE, DRIP, DROPLET, FAINT, GLINT
from retroblood.store import shapes

Point = Any  # complex: x + iy, as a number or an array [shape, stroke]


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


def _dot(at: Point, radius: Any, grade: Any, shows_from: float = 0.3) -> Strokes:
    return Strokes(at, radius, at, radius, grade, shows_from)


def _rolls(seeds: Array, count: int, salt: int) -> Array:
    return scramble(seeds * 64 + np.arange(count), salt)


def _turn(share: Any) -> Point:
    return np.exp(1j * math.tau * share)


def _wet_middle(radius: Array) -> list[Strokes]:
    glint = radius * (-0.34 - 0.3j)
    return [
        _dot(radius * (0.1 + 0.12j), 0.58 * radius, CORE, 1.2),
        Strokes(glint, 0.07 * radius, glint + radius * (0.16 - 0.1j), 0.05 * radius, GLINT, 0.2),
    ]


def _star(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A body drawn out along its heading, spines that lean that way, and droplets beyond."""
    slant = pose >> 4 & 7
    stretch = np.sqrt(shapes.STRETCHES[slant])
    length, width = radius * stretch, radius / stretch
    ahead = _turn((pose & 15) / 16 + (_rolls(shape, 1, 1) - 0.5) / 16)
    lean = np.minimum(slant, 3) / 3  # 0 for a drop that fell straight down
    tip = width * (1 - 0.3 * lean)
    body = Strokes(ahead * (width - length), width, ahead * (length - tip), tip, BLOB, 0)
    around = (np.arange(7) + 0.8 * _rolls(shape, 7, 2) - 3.4) / 7
    around = around * (1 - 0.4 * lean)
    forward = np.cos(math.tau * around)
    rim = (length * forward + 1j * width * np.sin(math.tau * around)) * 0.72
    reach = (0.35 + 0.9 * _rolls(shape, 7, 3) ** 2) * (1 + 0.8 * lean * forward)
    ends = rim + _turn(around * (1 - 0.3 * lean)) * radius * (0.3 + reach)
    spines = Strokes(ahead * rim, 0.3 * width, ahead * ends, 0.04 * width, BLOB, 0.5)
    tail_end = ahead * (length + radius * lean * (0.7 + 1.1 * _rolls(shape, 1, 4)))
    tail = Strokes(ahead * length * 0.6, 0.42 * width * (lean > 0), tail_end, 0, BLOB, 0.34)
    scatter = (_rolls(shape, 3, 5) - 0.5) * (1 - 0.87 * np.sqrt(lean))
    beyond = ahead * _turn(scatter) * (length + radius * (1.2 + 2.4 * _rolls(shape, 3, 6)))
    droplets = _dot(beyond, radius * (0.06 + 0.2 * _rolls(shape, 3, 7)), DROPLET, 0.36)
    return [body, spines, tail, droplets, *_wet_middle(width)]


def _blot(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """Each size adds a lobe, a spike and a droplet to those of the smaller sizes, so it grows
    without any part of it moving."""
    ring = shapes.size_of(shape) - np.arange(9)
    span = radius / shapes.SIZE_RATIO ** np.arange(9)
    seeds = (pose >> 2) * 64 + ring + 16
    lobe_turn, spike_turn, spike, far, big = (scramble(seeds, salt) for salt in range(11, 16))
    way = _turn(ring * 0.382 + 0.3 * lobe_turn + (pose >> 2) / 7)
    out = _turn(spike_turn)
    return [
        _dot(0j, 0.72 * radius, BLOB, 0),
        _dot(way * span * 0.66, span * (0.3 + 0.2 * big), BLOB, 0.5),
        Strokes(out * span * 0.6, 0.2 * span, out * span * (1.05 + 0.6 * spike), 0, BLOB, 0.45),
        _dot(-way * out * span * (1.35 + 0.7 * far), span * (0.05 + 0.09 * big), DROPLET, 0.28),
        *_wet_middle(0.8 * radius),
    ]


def _crust(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A blot seen edge on: flat along its surface, with fingers that soak into the solid."""
    inward = -shapes.FACING_STEPS[pose & 3] @ np.array([1, 1j])
    along = inward * 1j
    rolls = [_rolls(pose >> 2, 4, salt) for salt in (21, 22, 23)]
    depth = np.minimum(0.55 * radius, 0.06 + 0.22 * radius)
    ends = along * radius * np.array([-1.3, 1.3])
    root = along * radius * (np.arange(4) + rolls[0] - 2) * 0.45
    sag = inward + 0.8j * (inward.imag == 0)  # on an upright side they also lean downwards
    finger = root + sag * depth * (0.8 + 1.3 * rolls[1] ** 2)
    specks = along * radius * (1.4 + 0.7 * rolls[2][:, :2]) * np.array([-1, 1])
    return [
        Strokes(0j, depth, ends, 0.3 * depth, BLOB, 0),
        Strokes(root, 0.45 * depth, finger, 0.2 * depth, BLOB, 0.45),
        _dot(specks + inward * 0.2 * depth, 0.25 * depth, DROPLET, 0.4),
        Strokes(-0.6 * radius * along, 0.4 * depth, 0.6 * radius * along, 0.4 * depth, CORE, 1),
    ]


def _trail(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A line that wavers, with a bulb at its head and, once it stops, a drop that broke off."""
    length = shapes.size_of(shape) / shapes.TRAIL_STEPS
    width = np.array([0.016, 0.024, 0.03, 0.038])[pose >> 2 & 3]
    knots = np.arange(5) / 4
    sway = (_rolls(pose >> 4, 5, 31) - 0.5) * 0.075 * (knots % 1 > 0)
    top, bottom = knots[:-1], np.minimum(knots[1:], length)
    share = np.maximum(bottom - top, 0) * 4
    starts = sway[:, :-1] + 1j * top
    ends = sway[:, :-1] + np.diff(sway) * share + 1j * bottom
    head = (np.diff(sway) * share).sum(1, keepdims=True) + 1j * length
    ending = pose & 3
    return [
        Strokes(starts, width * (share > 0), ends, width * (share > 0), DRIP, 1e-9),
        _dot(head, 1.55 * width * (ending != shapes.JOINED), DRIP, 0.4),
        _dot(head + 0.17j, 1.3 * width * (ending == shapes.ENDED), DRIP, 0.15),
    ]


def _print(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    fade, right = pose & 7, (pose >> 3 & 1) * 2 - 1
    ahead = _turn((pose >> 4) / 16 + 0.025 * right) * radius
    thick = radius * (1 - 0.04 * fade)
    grade, solidity = np.where(fade < 4, BLOB, FAINT), 1.08 - 0.1 * fade
    return [
        Strokes(0.25 * ahead, 0.46 * thick, 0.85 * ahead, 0.54 * thick, grade, 0, solidity),
        Strokes(
            -0.9 * ahead, 0.42 * thick, -ahead, 0.42 * thick, grade, 0.4, solidity - 0.04 * fade
        ),
    ]


def _smear(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """Parallel streaks, the same in every piece so that they join up, which run dry in turn."""
    fade, ahead = pose & 7, _turn((pose >> 3) / 32)
    lasts = np.array([2, 5, 3, 8, 6, 2, 4])
    lane = ahead * 1j * radius * np.linspace(-1, 1, 7)
    width = radius * 0.21 * np.sqrt(np.maximum(1 - fade / lasts, 0))
    grade = np.where(fade * 2 < lasts, BLOB, FAINT)
    half = ahead * 0.11
    return [Strokes(lane - half, width, lane + half, width, grade, 0.1, 1.25 - 0.07 * fade)]


def _chip(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    half = _turn((pose & 15) / 16) * radius
    under = 0.02j + 0.3j * radius
    return [
        Strokes(-half, 0.6 * radius, half, 0.25 * radius, CORE, 0),
        Strokes(under - half, 0.6 * radius, under + half, 0.25 * radius, DROPLET, 0.4),
        _dot(-half, 0.3 * radius, GLINT, 0.4),
    ]


_FAMILIES: dict[int, Callable[[Array, Array, Array], list[Strokes]]] = {
    shapes.STAR: _star,
    shapes.BLOT: _blot,
    shapes.CRUST: _crust,
    shapes.TRAIL: _trail,
    shapes.PRINT: _print,
    shapes.SMEAR: _smear,
    shapes.CHIP: _chip,
}
UPRIGHT = (shapes.BLOT, shapes.CRUST, shapes.TRAIL)  # these are not foreshortened like the floor


def strokes_of(family: int, shape: Array) -> list[Strokes]:
    shape = shape.astype(np.int64)[:, None]
    return _FAMILIES[family](shape, shapes.RADII[shapes.size_of(shape)], shapes.pose_of(shape))
