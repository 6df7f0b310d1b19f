"""The ideal shades of a blood colour, before any palette has a say."""

from functools import lru_cache

import numpy as np

from retroblood.arrays import Array
from retroblood.palette.oklab import from_oklab, to_oklab

SHADES = 16
BASE = 7  # the slot of the colour itself

# Lightness above the base colour's, and chroma as a share of its own. The first two slots are
# wet highlights, so they leap ahead of the even steps.
_LIGHTER = np.array([0.27, 0.19, 0.135, 0.105, 0.078, 0.052, 0.026])
_CHROMA = np.array([0.95, 1.2, 1.3, 1.26, 1.2, 1.14, 1.07, 1, 0.93, 0.86, 0.79, 0.71, 0.63, 0.55])
_DARK_CHROMA = np.array([0.47, 0.39])
_RED, _YELLOW = np.radians([23, 110])  # hues in OKLab
_TWIST = np.radians(1.6)  # to a shade
_DARKEST = 0.46  # share of the base lightness left in the last slot


@lru_cache(maxsize=256)
def _shades(color: tuple[int, ...]) -> Array:
    lightness, a, b = to_oklab(np.array(color, np.uint8))
    headroom = min(1.0, (1 - lightness) / 0.3)
    darker = lightness * np.linspace(1, _DARKEST, SHADES - BASE)
    chroma = np.concatenate([_CHROMA, _DARK_CHROMA])
    lightnesses = np.concatenate([lightness + _LIGHTER * headroom, darker])
    # As a painter would, cool the shadows and warm the lights. Red would turn to rust, so is left.
    hue = np.arctan2(b, a)
    twist = _TWIST * np.sign(np.sin(hue - _YELLOW)) * min(1, abs(np.sin((hue - _RED) / 2)) * 2)
    tint = complex(a, b) * chroma * np.exp(1j * twist * (np.arange(SHADES) - BASE))
    shades: Array = from_oklab(np.column_stack([lightnesses, tint.real, tint.imag]))
    shades[BASE] = color
    shades.flags.writeable = False
    return shades


def shades_of(color: tuple[int, int, int] | Array) -> Array:
    """Sixteen shades as uint8 (16, 3), palest first, with the colour itself in slot 7."""
    return _shades(tuple(int(channel) for channel in color))
