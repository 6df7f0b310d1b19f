"""A sprite of any kind as indices of the palette being previewed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from retroblood.files import FilePath
from retroblood.palette import Palette, formats
from retroblood.palette.values import Bytes

_FRAME_GAP = 4  # clear pixels that part two frames, and not a figure from its shadow


@dataclass(frozen=True)
class Sprite:
    indices: Bytes  # [y, x]
    alpha: Bytes

    def painted(self, colors: Bytes) -> Bytes:
        return np.dstack([colors[self.indices], self.alpha])


def load_sprite(path: FilePath, palette: Palette, fit: tuple[int, int]) -> Sprite:
    """Match a picture to `palette` by colour, cut to one frame or shrunk if larger than `fit`."""
    image = formats.read_image(path)
    if image.width > fit[0] or image.height > fit[1]:
        image = _first_frame(image)
    shrink = max(-(-image.width // fit[0]), -(-image.height // fit[1]))
    size = max(image.width // shrink, 1), max(image.height // shrink, 1)
    image = image.resize(size, Image.Resampling.NEAREST)
    rgba = np.asarray(image.convert("RGBA"))
    indices = palette.nearest(rgba[..., :3])
    if image.mode == "P":
        # Its own index stands where it has the right colour, for two indices may share one.
        own = np.asarray(image)
        agrees = (palette.padded[own] == rgba[..., :3]).all(axis=2) & (own < len(palette))
        indices = np.where(agrees, own, indices)
    return Sprite(indices, rgba[..., 3])


def _first_frame(sheet: Image.Image) -> Image.Image:
    """The top left figure of a sheet, as far as clear rows and columns set it apart."""
    solid = np.asarray(sheet.convert("RGBA").getchannel("A")) > 0
    top, bottom = _first_band(solid.any(axis=1))
    left, right = _first_band(solid[top:bottom].any(axis=0))
    return sheet.crop((left, top, right, bottom))


def _first_band(filled: ArrayLike) -> tuple[int, int]:
    lines = np.flatnonzero(filled)
    if not len(lines):
        return 0, 1
    band = np.split(lines, np.flatnonzero(np.diff(lines) > _FRAME_GAP) + 1)[0]
    return int(band[0]), int(band[-1]) + 1
