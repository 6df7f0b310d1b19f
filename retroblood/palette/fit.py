"""Choosing a blood's shades from whatever palette a game has."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retroblood.palette import oklab
from retroblood.palette.lights import LightTable, safe_reach
from retroblood.palette.oklab import Floats
from retroblood.palette.palette import Palette
from retroblood.palette.runs import BLACK_LIGHTNESS
from retroblood.palette.values import INDICES, Bytes

_STONE = (84, 80, 76)  # the floor to stand out from when none is given
_BLACK_BLOOD = 0.25  # blood no lighter than this may use pure black
_OFF_COLOR = 0.13  # a tint error past which a colour no longer reads as the blood's
_RUN_BONUS = 0.035  # how much worse one run may fit than shades picked from all over
_SHORTEST_RUN = 4
_STAND_OUT = 0.14
_REPEAT = 0.015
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
    unfit = np.zeros(len(lab))
    if goal[middle, 0] > _BLACK_BLOOD:
        unfit[lab[:, 0] <= BLACK_LIGHTNESS] = _FORBIDDEN
    if lights is not None and len(lights.dimming) >= 16:
        # Quake's fire colours ignore the light, and blood made of them would glow.
        unfit += 0.3 * (lights.rows[lights.dimming[-1]] == np.arange(INDICES))[: len(lab)]
    if (tint + unfit).min() > _OFF_COLOR:
        ground = oklab.to_oklab(_STONE if floor is None else floor)
        unfit += 3 * np.maximum(_STAND_OUT - np.linalg.norm(lab - ground, axis=1), 0)

    miss = np.abs(goal[:, :1] - lab[:, 0])
    as_body = 0.6 * miss[middle] + tint + unfit
    in_slot = 0.6 * np.minimum(miss, 0.1) + _tint_error(goal[:, None], lab) + unfit
    # A run that wanders far from the hue is fire or rust, however good its dark end.
    stray = (oklab.hue_gap(lab, goal[middle]) > 40) & (oklab.chroma(lab) > 0.06)
    shades = _best_run(palette, in_slot, as_body, stray)
    if shades is None:
        body = int(as_body.argmin())
        shades = _kindred(lab, tint, body)
    else:
        in_run = as_body - 0.7 * tint  # within one run the shade matters more than the hue
        if lights is not None:
            in_run += _shadow_cost(palette, lights, floor)[: len(lab)]
        body = int(shades[in_run[shades].argmin()])
        tint = 0.3 * tint
        if not stray[body] and oklab.saturation(goal[middle]) >= oklab.GREY:
            shades = shades[~stray[shades]]
    shades = shades[(lab[shades, 0] != lab[body, 0]) | (shades == body)]
    shades = shades[np.unique(-lab[shades, 0], return_index=True)[1]]  # palest first, no twins

    # Bend the wanted lightness to pass through the body colour that the palette really has.
    nearness = np.interp(np.arange(len(goal)), [0, middle, len(goal) - 1], [0.5, 1, 0])
    lightness = goal[:, 0] + nearness * (lab[body, 0] - goal[middle, 0])
    cost = np.abs(lightness[:, None] - lab[shades, 0]) + unfit[shades]
    cost += tint[shades] * np.clip(3 * lab[shades, 0] - 0.7, 0.2, 1)  # dark hides a wrong hue
    cost[middle, shades != body] = np.inf
    return np.asarray(shades[_descend(cost, lab[shades], middle)], np.uint8)


def _tint_error(goal: Floats, lab: Floats) -> Floats:
    """How far each colour is from the goal's hue and saturation, whatever its lightness."""
    wanted, have = oklab.saturation(goal), oklab.saturation(lab)
    turn = np.radians(np.minimum(oklab.hue_gap(lab, goal), 120))
    error: Floats = (
        0.55 * np.maximum(wanted - have, 0)
        + 0.3 * np.maximum(have - wanted, 0)
        + 0.32 * turn * np.minimum(have / 0.08, 1)
        + 0.1 * np.maximum(1 - have / 0.08, 0)  # grey has no hue, which is also wrong
    )
    return np.where(wanted < oklab.GREY, 2.5 * oklab.chroma(lab), error)


def _shadow_cost(palette: Palette, lights: LightTable, floor: ArrayLike | None) -> Floats:
    reach, needed = lights.reach(palette), lights.floor_reach(palette)
    if floor is not None:
        ground = np.linalg.norm(palette.lab[:INDICES] - oklab.to_oklab(floor), axis=1).argmin()
        needed = min(needed, int(reach[ground]))
    # Bounded, because pink blood in full light is worse than blood that darkens early.
    short = np.maximum(safe_reach(needed) - reach, 0)
    return np.where(short > 0, 0.17 + 0.05 * short / max(needed, 1), 0)


def _best_run(
    palette: Palette, cost: Floats, as_body: Floats, stray: NDArray[np.bool_]
) -> NDArray[np.intp] | None:
    """The run that serves all the slots best, unless loose colours serve clearly better."""
    starts = np.array([min(run[0], run[-1]) for run in palette.runs])
    starts = starts[starts < len(as_body)]
    lengths = np.diff(starts, append=len(as_body))
    # The palest slots are only glints, so they count for little.
    weight = np.interp(np.linspace(0, 1, len(cost)), [0, 0.25, 0.45, 1], [0.2, 0.4, 1, 0.8])
    weight /= weight.sum()
    fit = weight @ np.minimum.reduceat(cost, starts, axis=1)
    fit += 0.6 * _RUN_BONUS * np.logical_or.reduceat(stray, starts)
    poor_body = np.minimum.reduceat(as_body, starts) > as_body.min() + 2 * _RUN_BONUS
    fit[(lengths < _SHORTEST_RUN) | poor_body] = np.inf
    best = fit.argmin()
    if fit[best] > weight @ cost.min(axis=1) + _RUN_BONUS:
        return None
    return np.arange(starts[best], starts[best] + lengths[best])


def _kindred(lab: Floats, tint: Floats, body: int) -> NDArray[np.intp]:
    """The loose colours that sit well beside the body colour."""
    akin = (_tint_error(lab[body], lab) < _OFF_COLOR) & (tint < tint[body] + _OFF_COLOR)
    # A rim needs something darker than the body, even if its hue is some way off.
    darker = lab[:, 0] < min(lab[body, 0] - 0.05, 0.45)
    akin |= darker & ((oklab.hue_gap(lab, lab[body]) < 65) | (lab[:, 0] < 0.3))
    akin[body] = True
    return np.flatnonzero(akin)


def _descend(cost: Floats, lab: Floats, middle: int) -> NDArray[np.intp]:
    """The cheapest shade for each slot, never going back, seldom staying, and holding its hue."""
    slots, shades = cost.shape
    hue = np.radians(oklab.hue(lab))
    pointer = np.exp(1j * hue) * np.minimum(oklab.chroma(lab), 0.08)
    swerve = 1.5 * np.abs(pointer[:, None] - pointer)
    step = np.where(np.tri(shades, k=-1, dtype=bool), swerve, np.inf)  # [to, from]
    total, trail = cost[0], []
    for slot in range(1, slots):
        # Fresh blood is one slot above the middle and dry blood two below: both should show.
        np.fill_diagonal(step, _REPEAT * (16 if slot in (middle, middle + 2) else 1))
        options = total + step
        trail.append(options.argmin(axis=1))
        total = options.min(axis=1) + cost[slot]
    path = [int(total.argmin())]
    for came_from in reversed(trail):
        path.append(int(came_from[path[-1]]))
    return np.array(path[::-1])
