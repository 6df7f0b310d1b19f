"""Marks on walls, ceilings and props."""

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.render.figures.strokes import Strokes, dot, roll, turn
from retroblood.render.grades import BLOB, CORE, DRIP, DROPLET, GLINT
from retroblood.store import shapes

_RINGS = np.arange(16)
_TRAIL_WIDTHS = np.array([0.012, 0.019, 0.023, 0.055])
_TRAIL_SWAYS = np.array([0.085, 0.085, 0.085, 0])  # the widest keeps to the side of a solid
_KNOTS = np.arange(7) / 6


def _sloped(points: Array, pose: Array) -> Array:
    """Points on a wall seen square on, as they show where it slopes across the screen."""
    slope = shapes.SLOPES[shapes.slope_of(pose)]
    seen: Array = points.real * (1 - 0.3 * abs(slope) + 0.85j * slope) + 1j * points.imag
    return seen


def blot(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """Each size adds two lobes, spikes and droplets to those of the smaller sizes, so it grows
    without any part of it moving."""
    variant, ring = pose >> 4, 2 * shapes.size_of(shape) + 1 - _RINGS
    seeds = variant * 128 + ring + len(_RINGS)
    twist, aim, spike, far, big = (scramble(seeds, salt) for salt in range(11, 16))
    stretch = np.minimum(np.sqrt(shapes.BLOT_STRETCHES[pose & 3]), 0.5 * shapes.REACH / radius)
    ahead = turn((2 * (variant & 7) + (variant >> 3)) / 16)
    span = radius / shapes.SIZE_RATIO ** (_RINGS // 2)
    thin = span / stretch
    fine = np.minimum(thin, 0.06 + 0.45 * thin)  # a large blot has no larger details, but more

    def placed(points: Array) -> Array:
        return _sloped(ahead * (points.real * stretch + 1j * points.imag / stretch), pose)

    way = turn(ring * 0.382 + 0.2 * twist + variant / 7)
    lobe, lobe_radius = placed(way * span * (0.5 + 0.55 * far)), fine * (0.42 - 0.27 * far)
    out = turn((aim - 0.5) / stretch**2) * span  # a smear throws its spikes and droplets ahead
    tip = placed(out * (0.85 + 0.75 * spike**2 / stretch))
    droplet = placed(np.where(stretch > 1.3, out, out * way) * (1.2 + 0.55 * twist))
    body, width = placed(0.62 * radius * (1 - stretch**-2)), 0.62 * thin[:, :1]
    # Blood sags: the lower lobes hang in tongues, and the thick part lies below the middle.
    hangs = (lobe.imag > 0.2 * span) & (big < 0.5) & (span > 0.1) & (pose & 3 < 2)
    tongue = lobe + 1j * span * (0.35 + 0.65 * spike)
    deep = 0.12j * thin
    glint = _sloped(width * (-0.5 - 0.25j + 0.5 * roll(variant, 1, 16)), pose)
    return [
        Strokes(-body, width, body, width, BLOB, 0),
        Strokes(0.3 * lobe, 0.3 * thin, lobe, lobe_radius, BLOB, 0.8),
        Strokes(lobe, 0.7 * lobe_radius * hangs, tongue, 0.08 * fine * hangs, BLOB, 0.5),
        Strokes(placed(0.5 * out), 0.17 * fine, tip, 0, BLOB, 0.55),
        dot(droplet, fine * (0.03 + 0.15 * big**2), DROPLET, 0.4),
        Strokes(deep, 0.26 * thin, 0.62 * lobe + deep, 0.5 * lobe_radius, CORE, 1.1),
        Strokes(glint, 0.04 * width, glint + fine[:, :1] * (0.16 - 0.12j), 0, GLINT, 0.14),
    ]


def crust(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """Blood seen along an edge: flat on one side, and lumpy on the other.

    On a side-view solid it soaks in, with fingers that point down. At a wall's foot it lies on
    the floor, and has none.
    """
    inward = -shapes.FACING_STEPS[pose & 3] @ np.array([1, 1j])
    along, on_solid = _sloped(inward * 1j, pose), shapes.slope_of(pose) == shapes.FLAT
    ring = 2 * shapes.size_of(shape) + 1 - _RINGS[:10]
    seeds = (pose >> 4) * 128 + ring + len(_RINGS)
    place, bulge, long = (scramble(seeds, salt) for salt in (21, 22, 23))
    span = radius / shapes.SIZE_RATIO ** (_RINGS[:10] // 2)
    depths = np.minimum(0.8 * span, 0.05 + 0.3 * span)
    depth = depths[:, :1]
    ends = along * radius * np.array([-1.5, 1.5])
    root = along * span * (ring % 2 * 2 - 1) * (0.15 + 0.95 * place)
    lump, lump_radius = root + inward * depths * (0.1 + 0.8 * bulge**2), depths * 0.55
    hangs = on_solid & (inward.imag >= 0) & (long > 0.55)
    finger = lump + (1j + 0.2 * inward.real) * depths * (0.6 + 1.6 * long**3)
    speck = 1.3 * root + along * span * (ring % 2 * 2 - 1) * 0.7 + inward * depths * long
    return [
        Strokes(0j, depth, ends, 0.2 * depth, BLOB, 0),
        Strokes(root, 1.2 * lump_radius, lump, lump_radius, BLOB, 0.6),
        Strokes(lump, 0.55 * lump_radius * hangs, finger, 0.12 * depths * hangs, BLOB, 0.45),
        dot(speck[:, :3], 0.16 * depths[:, :3], DROPLET, 0.4),
        Strokes(0j, 0.6 * depth, 0.7 * ends, 0.15 * depth, CORE, 1.2),
    ]


def trail(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A line that wavers, with a bulb at its head and, once it stops, a drop that broke off."""
    length = shapes.size_of(shape) / shapes.TRAIL_STEPS
    width, ending = _TRAIL_WIDTHS[pose >> 2 & 3], pose & 3
    style = pose >> 2 & 15
    turns = (roll(style, len(_KNOTS), 31) - 0.5) * _TRAIL_SWAYS[pose >> 2 & 3]
    sway = turns.cumsum(1) - turns[:, :1]
    sway -= sway[:, -1:] * _KNOTS  # back in line where the next mark of the run starts
    neck = (pose & shapes.ROOTED > 0) * 0.024 * np.maximum(1 - 3.5 * _KNOTS, 0)
    widths = width * (1 + (roll(style, len(_KNOTS), 32) - 0.5) * 0.7 * (_KNOTS % 1 > 0)) + neck
    share = ((length - _KNOTS[:-1]) / _KNOTS[1]).clip(0, 1)
    starts, strides = sway[:, :-1] + 1j * _KNOTS[:-1], (np.diff(sway) + 1j * _KNOTS[1]) * share
    thick, thin = (
        w * (share > 0) for w in (widths[:, :-1], widths[:, :-1] + np.diff(widths) * share)
    )
    head, bulb = strides.sum(1, keepdims=True), (0.012 + width) * (ending != shapes.JOINED)
    tear = head - 1j * np.minimum(0.07, length)
    return [
        Strokes(starts, thick, starts + strides, thin, DRIP, 1e-9),
        Strokes(tear, 0.5 * bulb, head, bulb, CORE, 0.3),
        dot(head + 0.15j, 0.9 * bulb * (ending == shapes.ENDED), DRIP, 0.1),
    ]
