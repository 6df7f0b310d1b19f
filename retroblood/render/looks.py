"""The policy of shading: which of a ramp's shades each grade takes on each height of floor."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.palette.ramps import SHADES
from retroblood.render import grades as g

BARE = SHADES  # in place of a shade: the floor shows
_NEVER = 9.0


class Grade(NamedTuple):
    shade: float
    follows: float  # shades lighter for each unit of the floor's height
    pokes: float = _NEVER  # floor higher than this shows through
    dull: int | None = None  # the grade that it becomes as it dries


_PAINTED = {
    g.FAINT: Grade(7.8, 1.3, 1.25),
    g.DROPLET: Grade(7.5, 1.0),
    g.DRIP: Grade(8.0, 1.0),
    g.BLOB: Grade(7.8, 1.2),
    g.CORE: Grade(9.3, 0.8),
    g.GLINT: Grade(4.4, 0.4, dull=g.BLOB),
    g.FRINGE: Grade(7.8, 1.5, 0.3),
    g.THIN: Grade(7.5, 1.6, 1.05),
    g.BODY: Grade(8.2, 1.4),
    g.RIM: Grade(10.2, 1.0, 0.3),
    g.THICK: Grade(9.8, 0.5),
    g.SHEEN: Grade(7.4, 0.4, dull=g.THICK),
    g.CURL: Grade(3.4, 0.4, dull=g.THICK),
}
_WET = (g.GLINT, g.SHEEN, g.CURL)
_DARKER = np.array([[2], [1], [0], [-1]])  # shades, at each stage
_DULLS = (True, True, False, False)
_CRACK = -1.15  # floor lower than this stays dark under any blood

LOOKS = {
    "painted": _PAINTED,
    "glossy": {
        name: Grade(1.0 if name in _WET else grade.shade * 0.7, 0.15, dull=grade.dull)
        for name, grade in _PAINTED.items()
    },
    "grim": {
        name: Grade(
            10.6 if name in _WET else grade.shade * 0.55 + 5.5, grade.follows, grade.pokes - 0.6
        )
        for name, grade in _PAINTED.items()
    }
    | {g.BODY: Grade(9.6, 1.4, 1.3)},
    "thick": {
        name: Grade(grade.shade + 1.2 * (name == g.RIM), 0, dull=grade.dull)
        for name, grade in _PAINTED.items()
    },
}
# The "anatomy" look paints each part of a splat in a colour of its own.
PART_COLORS = {
    (g.BLOB, g.CORE, g.GLINT): (200, 40, 40),
    (g.DROPLET,): (240, 200, 40),
    (g.DRIP,): (60, 130, 240),
    (g.FAINT,): (200, 110, 220),
    (g.FRINGE, g.THIN, g.RIM): (130, 220, 130),
    (g.BODY,): (50, 160, 70),
    (g.THICK, g.SHEEN, g.CURL): (20, 95, 50),
}


def shades_for(look: str, height: Array, solid: bool, shift: Array) -> Array:
    """[grade, stage, floor] -> a slot of the ramp, or BARE. `shift` darkens, by the floor."""
    slots = np.full((g.GRADES, g.STAGES, len(height)), BARE, np.uint8)
    if solid:
        for name, slot in ((g.DROPLET, 15), (g.CORE, 7), (g.GLINT, 5)):
            slots[name] = slot
        return slots
    rules = LOOKS.get(look, _PAINTED)
    stages = [
        [rules[wet.dull][:3] if wet.dull and dulls else wet[:3] for dulls in _DULLS]
        for wet in rules.values()
    ]
    shade, follows, pokes = np.moveaxis(np.array(stages), 2, 0)[..., None]
    shade = shade + shift - follows * height.clip(-2.2, 1.7)
    shade += 1.2 * (height < _CRACK) * (follows > 0.2)
    slot = (np.floor(shade + 0.5) + _DARKER).clip(0, SHADES - 1)
    slots[list(rules)] = np.where(height > pokes, BARE, slot)
    return slots
