"""The light on one tile's stains."""

import numpy as np

from retroblood.arrays import Array
from retroblood.render.frame import Frame
from retroblood.render.pieces import Tile


def tile_light(frame: Frame, tile: Tile) -> int | None:
    """A tile just off the level, which may borrow stains, has the light of the nearest on it."""
    light = frame.light
    if not isinstance(light, np.ndarray):
        return light
    (u, v), (rows, columns) = tile, light.shape
    if not (0 <= u < columns and 0 <= v < rows):
        u, v = min(max(u, 0), columns - 1), min(max(v, 0), rows - 1)
    row: int = light.item(v, u)
    return row


def light_on(frame: Frame, tile: Tile, x: Array, y: Array) -> Array | int | None:
    return tile_light(frame, tile) if frame.pixel_light is None else frame.light_at(None, x, y)
