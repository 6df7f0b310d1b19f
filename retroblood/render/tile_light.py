"""The light on one tile's stains."""

import numpy as np

from retroblood.arrays import Array
from retroblood.render.frame import Frame
from retroblood.render.shelves import Piece, Tile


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


def light_on(
    frame: Frame, piece: Piece, spots: Array, left: int, top: int, right: int
) -> Array | int | None:
    """The light on some of a piece's `stains`."""
    if frame.pixel_light is None:
        return tile_light(frame, piece.tile)
    rows, columns = np.divmod(spots, right - left)
    return frame.light_at(None, columns + (piece.x + left), rows + (piece.y + top))
