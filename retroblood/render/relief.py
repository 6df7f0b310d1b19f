"""How high each floor brightness stands in its own art: below zero a crack, above it a top."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.palette import Palette
from retroblood.render.pixels import brightness_of

_LEVELS = np.arange(256)
_SHORTEST_RUN = 6


class Relief(NamedTuple):
    """`height` is indexed by floor brightness or palette index, in standard deviations."""

    height: Array
    gloom: Array  # shades by which blood is darker there, because the art around is dark
    color: Array | None  # the art's mean, where there is art


def _unknown() -> Array:
    """For art never seen: ratios of brightness, so that dark floors keep their texture too."""
    height: Array = (2.1 * np.log((_LEVELS + 14) / 104)).clip(-2.2, 0.95)
    return height


def _gloom_of(brightness: Array | float) -> Array:
    gloom: Array = np.clip(1.2 * np.log2(100 / (brightness + 10)), -0.7, 1.3)
    return gloom


def _of_art(patches: list[Array]) -> tuple[Array, Array]:
    """Each brightness is judged against the patches in which it occurs, so that a map of dark
    stone and pale sand has cracks and tops in both, and a flat colour has neither."""
    total, weight, around = np.zeros((3, 256))
    for patch in patches:
        brightness = brightness_of(patch)
        counts = np.bincount(brightness, minlength=256)
        mean = counts @ _LEVELS / len(patch)
        spread = max(np.sqrt(counts @ (_LEVELS - mean) ** 2 / len(patch)), 3 + 0.07 * mean)
        total += counts * (_LEVELS - mean) / spread
        weight += counts
        around += counts * mean
    seen = weight.nonzero()[0]
    total, weight, around = (
        np.convolve(s, [1, 2, 3, 2, 1], "same") for s in (total, weight, around)
    )
    heights = total[seen] / weight[seen]
    darkest = int(seen[0])
    levels = np.array([min(-1, darkest - 256), darkest * 0.4 - 1, *seen, seen[-1] + 40])
    extended = [-2.5, min(-2, heights[0]), *heights, max(0.5, heights[-1])]
    gloom = _gloom_of(np.interp(_LEVELS, seen, around[seen] / weight[seen]))
    return np.interp(_LEVELS, levels, extended).clip(-2.5, 2.5), gloom


def relief_of(
    art: tuple[Array, ...], stated: tuple[float, float] | None, indexed: Palette | None
) -> Relief:
    """From the setting if there is one, else the art, else the palette's runs."""
    colors = None if indexed is None else indexed.padded
    patches = [
        patch[:, :3] if colors is None or patch[0, 3] < 0 else colors[patch[:, 3]] for patch in art
    ]
    mean = np.concatenate(patches).mean(0).astype(np.uint8) if patches else None
    if stated:
        darkest, brightest = stated
        height = (_LEVELS - (darkest + brightest) / 2) * 4 / max(brightest - darkest, 16)
        height = height.clip(-2.5, 2.5)
        gloom = _gloom_of(np.full(256, (darkest + brightest) / 2))
    else:
        height, gloom = _of_art(patches) if patches else (_unknown(), np.zeros(256))
    if indexed is None or colors is None:
        return Relief(height, gloom, mean)
    height, gloom = height[brightness_of(colors)], gloom[brightness_of(colors)]
    if not (stated or patches):
        for run in indexed.runs:
            shades = [index for index in run if index < 256]
            if len(shades) >= _SHORTEST_RUN:
                height[shades] = np.linspace(3, -3.6, len(shades)).clip(-2.5, 2.5)
    return Relief(height, gloom, mean)
