"""Choosing a blood's shades from whatever palette a game has."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retroblood.palette import oklab
from retroblood.palette.lights import LightTable
from retroblood.palette.palette import Palette
from retroblood.palette.runs import BLACK_LIGHTNESS
from retroblood.palette.values import INDICES, Bytes

Floats = NDArray[np.float64]

_STONE = (84, 80, 76)  # the floor to stand out from when none is given
_BLACK_BLOOD = 0.25  # blood no lighter than this may use pure black
_GREY = 0.06  # a saturation below which blood has no hue to match
_OFF_COLOR = 0.11  # a tint error past which a colour no longer reads as the blood's
_RUN_BONUS = 0.03  # how much worse one run may fit than shades picked from all over
_STAND_OUT = 0.14
_REPEAT = 0.035
_FORBIDDEN = 100.0


def fit_ramp(
    palette: Palette,
    wanted: ArrayLike,
    *,
    lights: LightTable | None = None,
    floor: ArrayLike | None = None,
) -> Bytes:
    """Pick an index below 256 for each RGB shade in `wanted`, which runs from pale to dark.

    The result never gets lighter, and keeps to one run where a run has the right hue. With
    `lights`, its middle lasts as far into shadow as a floor does. `floor` is the floor's mean
    RGB, which the blood stands out from when the palette has nothing of its hue.
    """
    goal, lab = oklab.to_oklab(wanted), palette.lab[:INDICES]
    middle = (len(goal) - 1) // 2
    tint = _tint_error(goal[middle], lab)
    cost = np.abs(goal[:, :1] - lab[:, 0]) + tint
    if goal[middle, 0] > _BLACK_BLOOD:
        cost[:, lab[:, 0] <= BLACK_LIGHTNESS] += _FORBIDDEN
    if tint[cost[middle].argmin()] > _OFF_COLOR:
        ground = oklab.to_oklab(_STONE if floor is None else floor)
        cost += 3 * np.maximum(_STAND_OUT - np.linalg.norm(lab - ground, axis=1), 0)
    if lights is not None:
        cost[middle] += _shadow_cost(palette, lights, floor)[: len(lab)]
    # The middle shades cover most of a stain, so they count for most.
    weight = 1 + 3 * np.exp(-(((np.arange(len(goal)) - middle) / (len(goal) / 6)) ** 2))
    cost *= (weight / weight.mean())[:, None]
    shades = _best_run(palette, cost, tint)
    if shades is None:
        shades = _kindred(lab, cost, tint, middle)
    shades = shades[np.argsort(-lab[shades, 0], kind="stable")]
    shades = shades[np.diff(lab[shades, 0], prepend=2) != 0]  # a duplicate is no new shade
    return np.asarray(shades[_descend(cost[:, shades], middle)], np.uint8)


def _tint_error(goal: Floats, lab: Floats) -> Floats:
    """How far each colour is from the goal's hue and saturation, whatever its lightness."""
    wanted, have = oklab.saturation(goal), oklab.saturation(lab)
    if wanted < _GREY:
        return have
    turn = np.radians(np.minimum(oklab.hue_gap(lab, goal), 90))
    error: Floats = (
        0.55 * np.maximum(wanted - have, 0)
        + 0.3 * np.maximum(have - wanted, 0)
        + 0.5 * turn**1.5 * np.minimum(np.sqrt(have * wanted) * 2, 0.45)
    )
    return error


def _shadow_cost(palette: Palette, lights: LightTable, floor: ArrayLike | None) -> Floats:
    reach, needed = lights.reach(palette), lights.floor_reach(palette)
    if floor is not None:
        ground = np.linalg.norm(palette.lab[:INDICES] - oklab.to_oklab(floor), axis=1).argmin()
        needed = min(needed, int(reach[ground]))
    # Bounded, because blood of the wrong colour is worse than blood that darkens early.
    short = np.maximum(needed - reach, 0) / max(needed, 1)
    cost: Floats = np.where(short > 0, 0.25 + 0.25 * short, 0)
    return cost


def _best_run(palette: Palette, cost: Floats, tint: Floats) -> NDArray[np.intp] | None:
    starts = np.array([min(run[0], run[-1]) for run in palette.runs])
    starts = starts[starts < len(tint)]
    lengths = np.diff(starts, append=len(tint))
    fit = np.minimum.reduceat(cost, starts, axis=1).mean(axis=0)
    fit[(lengths < 4) | (np.minimum.reduceat(tint, starts) > _OFF_COLOR)] = np.inf
    best = fit.argmin()
    if fit[best] > cost.min(axis=1).mean() + _RUN_BONUS:
        return None
    return np.arange(starts[best], starts[best] + lengths[best])


def _kindred(lab: Floats, cost: Floats, tint: Floats, middle: int) -> NDArray[np.intp]:
    """The colours that sit well beside the best one for the middle of the ramp."""
    anchor = int((cost[middle] + 2 * tint).argmin())
    akin = (_tint_error(lab[anchor], lab) < _OFF_COLOR) & (tint < tint[anchor] + _OFF_COLOR)
    # In the dark the eye forgives a hue, and a rim needs something darker than the body.
    akin |= (lab[:, 0] < min(lab[anchor, 0] - 0.05, 0.36)) & (tint < 0.26)
    akin[anchor] = True
    return np.flatnonzero(akin)


def _descend(cost: Floats, middle: int) -> NDArray[np.intp]:
    """The cheapest choice of a column for each row that never goes back, and seldom stays."""
    slots, shades = cost.shape
    step = np.where(np.tri(shades, k=-1, dtype=bool), 0, np.inf)  # [to, from]
    total, trail = cost[0], []
    for slot in range(1, slots):
        # Fresh blood is one slot above the middle and dry blood two below: both should show.
        np.fill_diagonal(step, _REPEAT * (3 if slot in (middle, middle + 2) else 1))
        options = total + step
        trail.append(options.argmin(axis=1))
        total = options.min(axis=1) + cost[slot]
    path = [int(total.argmin())]
    for came_from in reversed(trail):
        path.append(int(came_from[path[-1]]))
    return np.array(path[::-1])
