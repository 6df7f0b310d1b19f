"""A sample of a level's floor art, from which its brightness can be judged."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from retroblood import checks
from retroblood.arrays import Array
from retroblood.locking import locked

_PATCH = 32  # pixels: wide enough to hold a stone and the crack beside it
_MAX_PATCHES = 144


def is_surface(value: Any) -> bool:
    return hasattr(value, "get_bitsize")


def _palette_of(image: Any) -> Array:
    rgba = np.full((256, 4), 255, np.uint8)
    if image.get_bitsize() == 8:
        colors = [tuple(color)[:3] for color in image.get_palette()]
        rgba[: len(colors), :3] = colors
    return rgba


def _colors(patch: Any, palette: Array) -> Array:
    """The opaque pixels of a small surface, as (n, 4): red, green, blue, and index or -1."""
    width, height = patch.get_size()
    indices = np.full(width * height, -1)
    if patch.get_bitsize() == 8:
        indices = np.asarray(patch.get_view("2")).ravel()
        rgba = palette[indices]
    elif patch.get_bitsize() == 16:
        rgba = np.array([patch.get_at((x, y)) for x in range(width) for y in range(height)])
    else:
        alpha = np.asarray(patch.get_view("a")) if patch.get_masks()[3] else np.full(1, 255)
        rgb = np.asarray(patch.get_view("3"))
        rgba = np.dstack([rgb, np.broadcast_to(alpha, (width, height))])
    rgba = rgba.reshape(-1, 4).astype(np.uint8)
    opaque = rgba[:, 3] > 127
    if (key := patch.get_colorkey()) is not None:
        opaque &= (rgba[:, :3] != key[:3]).any(1)
    colors: Array = np.column_stack([rgba[:, :3], indices])[opaque].astype(np.int16)
    return colors


def sample_art(art: Any) -> tuple[Array, ...]:
    """Patches spread evenly over one surface or several, each as its pixels."""
    if art is None:
        return ()
    images = list(art) if isinstance(art, Iterable) else [art]
    if not all(is_surface(image) for image in images):
        raise checks.wrong_type("art", art, "a pygame Surface, or a list of them")
    images = images[:: len(images) // _MAX_PATCHES + 1]
    across = max(1, int((_MAX_PATCHES / max(1, len(images))) ** 0.5))
    patches = []
    for image in images:
        size = [min(side, _PATCH) for side in image.get_size()]
        if min(size):
            xs, ys = (
                np.linspace(0, side - patch, min(across, side // patch)).astype(int).tolist()
                for side, patch in zip(image.get_size(), size, strict=True)
            )
            palette = _palette_of(image)
            with locked(image):
                parts = (image.subsurface(x, y, *size) for x in xs for y in ys)
                patches += [_colors(part, palette) for part in parts]
    return tuple(patch for patch in patches if len(patch))
