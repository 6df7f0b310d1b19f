"""When a shade counts as the blood's colour, and what to call it when it does not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
lazy from PIL import ImageColor

from retroblood.errors import BadValueError
from retroblood.palette import oklab
from retroblood.palette.oklab import Floats
from retroblood.palette.runs import BLACK_LIGHTNESS
from retroblood.palette.values import frozen_bytes

type Color = str | Sequence[int]

# The built-in kinds, which this room may not import. A test keeps the two alike.
BLOOD_COLORS = {
    "red": (112, 14, 24),
    "green": (72, 122, 18),
    "blue": (30, 62, 146),
    "black": (30, 26, 34),
    "yellow": (172, 142, 26),
}
DARK = 0.2  # the lightness below which a shade's hue cannot be seen
_HUES = {15: "crimson", 42: "red", 78: "orange", 115: "yellow", 172: "green", 222: "teal"}
_HUES |= {285: "blue", 325: "purple", 360: "magenta"}
_MUTED = {"crimson": "mauve", "red": "brown", "orange": "brown", "yellow": "khaki"}
_MUTED |= {"purple": "mauve", "magenta": "mauve"}


def parse_color(color: Color) -> Floats:
    """A kind of blood, a CSS colour or an RGB triple, in OKLab."""
    if isinstance(color, str):
        name = color.strip().lower()
        is_hex = len(name) == 6 and set(name) <= set("0123456789abcdef")
        try:
            color = BLOOD_COLORS.get(name) or ImageColor.getrgb("#" * is_hex + name)
        except ValueError as error:
            raise BadValueError(
                f"color must be {', '.join(BLOOD_COLORS)} or such as #701018, not {color!r:.60}"
            ) from error
    rgb = frozen_bytes("color", list(color) if hasattr(color, "__len__") else color)
    if rgb.shape not in ((3,), (4,)):
        raise BadValueError(f"color must be a name or three numbers, not {color!r:.60}")
    return oklab.to_oklab(rgb[:3])


def is_shade_of(lab: Floats, color: Floats) -> NDArray[np.bool_]:
    """Whether each of `lab` reads as a lighter or darker `color`."""
    lightness = lab[..., 0]
    if oklab.saturation(color) < oklab.GREY:
        return np.asarray((oklab.chroma(lab) < 0.04) & (np.abs(lightness - color[0]) < 0.3))
    # Artists wash out a ramp's highlights and turn the hue at both its ends.
    washed = np.interp(lightness, [max(color[0], 0.55), max(color[0], 0.9)], [1, 0.2])
    leeway = np.interp(lightness, [0.2, 0.35, 0.7, 0.9], [38, 25, 25, 38])
    return np.asarray(
        (oklab.saturation(lab) >= 0.55 * washed * np.minimum(oklab.saturation(color), 0.36))
        & (oklab.hue_gap(lab, color) <= leeway)
        & (lightness > BLACK_LIGHTNESS)
    )


def typical(lab: Floats) -> Floats:
    """The colour of a ramp `[..., shades, 3]` as a whole, led by its most colourful shades."""
    weight = oklab.chroma(lab)[..., None] + 0.01
    return np.asarray((lab * weight).sum(axis=-2) / weight.sum(axis=-2))


def infer_color(ramps: Floats) -> Floats:
    """What blood painted in `ramps`, `[palette, shade, 3]`, was meant to be.

    It is red if any palette shows it so. If not, it is the first vivid colour that most palettes
    agree on. Blood that is dull everywhere is taken to be red gone wrong.
    """
    red, colors = parse_color("red"), typical(ramps)
    vivid = colors[(oklab.saturation(colors) > 0.15) & (colors[:, 0] > BLACK_LIGHTNESS)]
    vivid = vivid[[color_name(color).split()[-1] not in _MUTED.values() for color in vivid]]
    if is_shade_of(colors, red).any() or not len(vivid):
        return red
    return np.asarray(max(vivid, key=lambda color: int(is_shade_of(colors, color).sum())))


def to_hex(lab: Floats) -> str:
    return "#" + oklab.from_oklab(lab).tobytes().hex()


def color_name(lab: Floats) -> str:
    """A plain name, such as "dark grey" or "pale blue"."""
    lightness, saturation, hue = lab[0], oklab.saturation(lab), oklab.hue(lab)
    is_grey = saturation < 0.05 or oklab.chroma(lab) < 0.02
    if lightness < (0.24 if is_grey else 0.14):
        return "black"
    if is_grey:
        name = "grey" if lightness < 0.93 else "white"
    else:
        name = next(name for end, name in _HUES.items() if hue <= end)
        dull = saturation < (0.16 if name == "yellow" else 0.2) or name == "orange"
        name = _MUTED.get(name, name) if dull and lightness < 0.68 else name
    tone = (
        "dark "
        if lightness < 0.3
        else "pale "
        if 0.65 < lightness < 0.93 and saturation < (0.1 if name == "yellow" else 0.17)
        else ""
    )
    return tone + name
