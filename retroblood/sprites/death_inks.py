"""The few shades that a death's blood is painted in, as pixels of the sprite's kind."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from retroblood.errors import BadValueError
from retroblood.palette import oklab
from retroblood.palette.fit import fit_ramp
from retroblood.palette.indices import Indices, as_indices
from retroblood.palette.palette import Palette
from retroblood.palette.ramps import shades_of
from retroblood.sprites.figure import Figure

type Color = tuple[int, int, int]
GLINT, LIGHT, BODY, DARK, CLOT = range(5)
RAMP_SLOTS = [2, 5, 7, 10, 13]
# Where each ink lies along a run of reserved indices, from palest (0) to darkest (1).
RUN_POSITIONS = np.array([0.05, 0.25, 0.45, 0.68, 0.95])
RESERVED = range(48, 60)


def blood_inks(figure: Figure, color: Color, indices: Indices | None) -> NDArray[np.uint32]:
    """The stored values of GLINT to CLOT. May add blood to unused entries of `figure.palette`."""
    run = None if indices is None else as_indices("indices", indices).tolist()
    if not figure.indexed:
        inks = [figure.value_of(shade) for shade in _shades(color)]
    elif run is None:
        inks = _found_in(tuple(figure.palette), color) or _added_to(figure, color)
    elif max(run) < len(figure.palette):
        inks = _along(run)
    else:
        raise BadValueError(
            f"indices reach {max(run)}, but the sprite's palette has {len(figure.palette)} "
            "colours: give it the game's whole palette, or leave indices out"
        )
    return np.array(inks, np.uint32)


@lru_cache(maxsize=32)
def _shades(color: Color) -> list[Color]:
    return [(r, g, b) for r, g, b in shades_of(color)[RAMP_SLOTS].tolist()]


def _along(run: list[int] | range) -> list[int]:
    return [run[round(position * (len(run) - 1))] for position in RUN_POSITIONS]


@lru_cache(maxsize=32)
def _found_in(colors: tuple[Color, ...], color: Color) -> list[int] | None:
    """The reserved indices if they look like this blood, or else any others that do."""
    palette = Palette(colors)
    if len(colors) >= RESERVED.stop and _looks_like(palette, _along(RESERVED), color):
        return _along(RESERVED)
    fitted: list[int] = fit_ramp(palette, shades_of(color))[RAMP_SLOTS].tolist()
    return fitted if _looks_like(palette, fitted, color) else None


def _looks_like(palette: Palette, inks: list[int], color: Color) -> bool:
    """Whether the three inks that most blood is drawn in have its hue and strength, and darken."""
    main = slice(LIGHT, DARK + 1)
    have, wanted = palette.lab[inks][main], oklab.to_oklab(_shades(color))[main]
    strength = oklab.saturation(wanted)
    return bool(
        ((oklab.hue_gap(have, wanted) < 25) | (strength < 0.06)).all()
        and (np.abs(oklab.saturation(have) - strength) < 0.05 + 0.3 * strength).all()
        and (np.abs(have[:, 0] - wanted[:, 0]) < 0.16).all()
        and have[0, 0] > have[-1, 0]
    )


def _added_to(figure: Figure, color: Color) -> list[int]:
    unused, shades = figure.unused_indices(), _shades(color)
    inks = _along(RESERVED) if set(RESERVED) <= set(unused) else unused[-len(shades) :]
    if len(inks) < len(shades):
        raise BadValueError(
            "sprite's palette has no shades of the blood's colour and no room for them: "
            "say which indices to use, or give a true-colour sprite"
        )
    figure.palette += [(0, 0, 0)] * (256 - len(figure.palette))
    for index, shade in zip(inks, shades, strict=True):
        figure.palette[index] = shade
    return inks
