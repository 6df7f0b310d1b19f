"""Finding a palette's runs: neighbouring indices that are shades of one colour."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from retroblood.errors import BadTypeError, BadValueError
from retroblood.palette import oklab
from retroblood.palette.indices import Indices, as_indices, format_indices, span

# The most that neighbours in a run may differ, in OKLab.
_LIGHTNESS_STEP = 0.2
_CHROMA_STEP = 0.1
_HUE_STEP = 0.075
_HUE_TURN = 50  # degrees, between colours that are clearly not grey
_FLAT = 0.003  # a smaller change of lightness has no direction
BLACK_LIGHTNESS = 0.07


def find_runs(lab: NDArray[np.float64], stated: Iterable[Indices] = ()) -> tuple[range, ...]:
    """Put every index in exactly one run, each ordered from brightest to darkest.

    The `stated` runs are kept as they are, and the others are found around them.
    """
    rise = np.diff(lab[:, 0])
    joined = _could_join(lab)
    _part_at_turns(joined, rise, np.linalg.norm(np.diff(lab, axis=0), axis=1))
    for run in stated_runs(stated, len(lab)):
        joined[max(run[0] - 1, 0) : run[-1] + 1] = False
        joined[run[0] : run[-1]] = True
    lasts = [*np.flatnonzero(~joined).tolist(), len(lab) - 1]
    firsts = [0, *(last + 1 for last in lasts[:-1])]
    lightness = lab[:, 0].tolist()
    return tuple(
        span(first, last) if lightness[first] >= lightness[last] else span(last, first)
        for first, last in zip(firsts, lasts, strict=True)
    )


def _could_join(lab: NDArray[np.float64]) -> NDArray[np.bool_]:
    chroma = oklab.chroma(lab)
    turn = oklab.hue_gap(lab[:-1], lab[1:])
    sideways = 2 * np.sqrt(chroma[:-1] * chroma[1:]) * np.sin(np.radians(turn) / 2)
    padding = np.maximum(lab[:-1, 0], lab[1:, 0]) == 0
    rise = np.abs(np.diff(lab[:, 0]))
    # A change of colour with none of lightness is a colour wheel, not shading.
    wheel = np.hypot(sideways, np.diff(chroma)) > 0.025 + 1.5 * rise
    joined: NDArray[np.bool_] = (
        (rise < _LIGHTNESS_STEP)
        & (np.abs(np.diff(chroma)) < _CHROMA_STEP)
        & (sideways < _HUE_STEP)
        & ((turn < _HUE_TURN) | (np.minimum(chroma[:-1], chroma[1:]) < 0.02))
        & ~padding
        & ~wheel
    )
    return joined


def _part_at_turns(
    joined: NDArray[np.bool_], rise: NDArray[np.float64], distance: NDArray[np.float64]
) -> None:
    """Where darkening turns to lightening, the colour at the turn stays with its nearer side."""
    heading, since = 0.0, 0
    for link, (join, step) in enumerate(zip(joined.tolist(), rise.tolist(), strict=True)):
        if not join:
            heading = 0.0
        elif abs(step) >= _FLAT:
            if heading * step < 0:
                cut = since + int(distance[since : link + 1].argmax())
                joined[cut] = False
                step = 0.0 if cut == link else step
            heading, since = step, link


def stated_runs(stated: Iterable[Indices], count: int) -> list[range]:
    """Check runs against a palette of `count` colours, and put each in rising order."""
    if isinstance(stated, str):
        stated = stated.split(",")
    if not isinstance(stated, Iterable):
        raise BadTypeError(f"runs must be a list such as ['0-15', '16-23'], not {stated!r:.60}")
    runs, taken = [], set[int]()
    for given in stated:
        # A found run may lie past 255, where indices cannot, and must survive pickling.
        indices = given if isinstance(given, range) and given else as_indices("runs", given)
        ends = int(indices[0]), int(indices[-1])
        if min(ends) < 0 or max(ends) >= count:
            raise BadValueError(f"runs: {given!r} is out of range: use 0 to {count - 1}")
        if list(indices) != list(span(*ends)):
            raise BadValueError(
                f"runs: {given!r:.60} skips indices: write a run as '48-59' or range(48, 60)"
            )
        if shared := taken.intersection(span(*ends)):
            raise BadValueError(f"runs: {format_indices(sorted(shared))} cannot be in two runs")
        taken.update(span(*ends))
        runs.append(span(min(ends), max(ends)))
    return runs
