"""Marks on walls, ceilings and props."""

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.render.figures.strokes import Strokes, dot, roll, turn, wet_middle
from retroblood.render.grades import BLOB, CORE, DRIP, DROPLET
from retroblood.store import shapes


def blot(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """Each size adds a lobe, a spike and a droplet to those of the smaller sizes, so it grows
    without any part of it moving."""
    ring = shapes.size_of(shape) - np.arange(9)
    span = radius / shapes.SIZE_RATIO ** np.arange(9)
    seeds = (pose >> 2) * 64 + ring + 16
    lobe_turn, spike_turn, spike, far, big = (scramble(seeds, salt) for salt in range(11, 16))
    way = turn(ring * 0.382 + 0.3 * lobe_turn + (pose >> 2) / 7)
    out = turn(spike_turn)
    return [
        dot(0j, 0.72 * radius, BLOB, 0),
        dot(way * span * 0.66, span * (0.3 + 0.2 * big), BLOB, 0.5),
        Strokes(out * span * 0.6, 0.2 * span, out * span * (1.05 + 0.6 * spike), 0, BLOB, 0.45),
        dot(-way * out * span * (1.35 + 0.7 * far), span * (0.05 + 0.09 * big), DROPLET, 0.28),
        *wet_middle(0.8 * radius),
    ]


def crust(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A blot seen edge on: flat along its surface, with fingers that soak into the solid."""
    inward = -shapes.FACING_STEPS[pose & 3] @ np.array([1, 1j])
    along = inward * 1j
    rolls = [roll(pose >> 2, 4, salt) for salt in (21, 22, 23)]
    depth = np.minimum(0.55 * radius, 0.06 + 0.22 * radius)
    ends = along * radius * np.array([-1.3, 1.3])
    root = along * radius * (np.arange(4) + rolls[0] - 2) * 0.45
    sag = inward + 0.8j * (inward.imag == 0)  # on an upright side they also lean downwards
    finger = root + sag * depth * (0.8 + 1.3 * rolls[1] ** 2)
    specks = along * radius * (1.4 + 0.7 * rolls[2][:, :2]) * np.array([-1, 1])
    return [
        Strokes(0j, depth, ends, 0.3 * depth, BLOB, 0),
        Strokes(root, 0.45 * depth, finger, 0.2 * depth, BLOB, 0.45),
        dot(specks + inward * 0.2 * depth, 0.25 * depth, DROPLET, 0.4),
        Strokes(-0.6 * radius * along, 0.4 * depth, 0.6 * radius * along, 0.4 * depth, CORE, 1),
    ]


def trail(shape: Array, radius: Array, pose: Array) -> list[Strokes]:
    """A line that wavers, with a bulb at its head and, once it stops, a drop that broke off."""
    length = shapes.size_of(shape) / shapes.TRAIL_STEPS
    width = np.array([0.016, 0.024, 0.03, 0.038])[pose >> 2 & 3]
    knots = np.arange(5) / 4
    sway = (roll(pose >> 4, 5, 31) - 0.5) * 0.075 * (knots % 1 > 0)
    top, bottom = knots[:-1], np.minimum(knots[1:], length)
    share = np.maximum(bottom - top, 0) * 4
    starts = sway[:, :-1] + 1j * top
    ends = sway[:, :-1] + np.diff(sway) * share + 1j * bottom
    head = (np.diff(sway) * share).sum(1, keepdims=True) + 1j * length
    ending = pose & 3
    return [
        Strokes(starts, width * (share > 0), ends, width * (share > 0), DRIP, 1e-9),
        dot(head, 1.55 * width * (ending != shapes.JOINED), DRIP, 0.4),
        dot(head + 0.17j, 1.3 * width * (ending == shapes.ENDED), DRIP, 0.15),
    ]
