"""sRGB to and from OKLab, the space in which every colour is judged.

The matrices are those that Björn Ottosson published with the space.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
GREY = 0.075  # the saturation below which a blood has no hue to match

_RGB_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
).T
_CONES_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
).T
_CONES_TO_RGB = np.linalg.inv(_RGB_TO_CONES)
_LAB_TO_CONES = np.linalg.inv(_CONES_TO_LAB)


def _linear(srgb: Floats) -> Floats:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_oklab(rgb: ArrayLike) -> Floats:
    """Turn sRGB `[..., 3]`, from 0 to 255, into lightness (0 to 1), a and b."""
    srgb = np.clip(np.asarray(rgb, np.float64), 0, 255) / 255
    lab: Floats = np.cbrt(_linear(srgb) @ _RGB_TO_CONES) @ _CONES_TO_LAB
    return lab


def from_oklab(lab: ArrayLike) -> NDArray[np.uint8]:
    """Turn OKLab `[..., 3]` into sRGB bytes, clipping what sRGB cannot show."""
    linear = np.clip((np.asarray(lab, np.float64) @ _LAB_TO_CONES) ** 3 @ _CONES_TO_RGB, 0, 1)
    srgb = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(srgb * 255), np.uint8)


def chroma(lab: Floats) -> Floats:
    """How far each colour is from grey."""
    return np.asarray(np.hypot(lab[..., 1], lab[..., 2]))


def saturation(lab: Floats) -> Floats:
    """Chroma over lightness, which shadow leaves alone. Pure red has 0.41."""
    return chroma(lab) / np.maximum(lab[..., 0], 0.05)


def hue(lab: Floats) -> Floats:
    """The hue in degrees, from 0 to 360. Pure red is at 29."""
    return np.asarray(np.degrees(np.arctan2(lab[..., 2], lab[..., 1])) % 360)


def hue_gap(one: Floats, other: Floats) -> Floats:
    """The angle between hues in degrees, from 0 to 180."""
    return np.abs((hue(one) - hue(other) + 180) % 360 - 180)
