"""The level's own grid of tiles, laid over a map."""

from dataclasses import dataclass, replace

import numpy as np

from retroblood.errors import BadValueError
from retroblood.level.level import MAX_ORIGIN, MAX_TILES
from retroblood.level.tiled.layout import Pair, Points
from retroblood.level.tiled.model import TiledMap, TileLayer


@dataclass(frozen=True)
class Frame:
    size: tuple[int, int]
    tile_size: tuple[int, int]
    isometric: bool
    origin: Pair

    def to_tiles(self, pixels: Points) -> Points:
        scaled = (pixels - np.array(self.origin)) / np.array(self.tile_size)
        # Rounded so that a point on a tile's edge falls exactly on it.
        tiles = scaled @ np.array([[1, -1], [1, 1]]) if self.isometric else scaled
        return np.asarray(tiles.round(6))

    def to_pixels(self, tiles: Points) -> Points:
        scaled = tiles @ np.array([[0.5, 0.5], [-0.5, 0.5]]) if self.isometric else tiles
        return np.asarray(scaled * np.array(self.tile_size) + np.array(self.origin))


def frame_of(tiled_map: TiledMap) -> Frame:
    """The smallest grid that covers the map and has the map's cell (0, 0) for a tile."""
    layout = tiled_map.layout
    x, y = layout.boxes((0, 0)) + (layout.cell_outline[0] if layout.has_diamonds else 0)
    if layout.orientation == "hexagonal":
        x = y = 0
    frame = Frame((1, 1), layout.cell_size, layout.has_diamonds, (x, y))
    rim = frame.to_tiles(rim_of(tiled_map))
    low, high = np.floor(rim.min(axis=0)), np.ceil(rim.max(axis=0))
    width, height = (int(side) for side in high - low)
    if max(width, height) > MAX_TILES:
        raise BadValueError(
            f"{tiled_map.name}: needs a level of {width:,} x {height:,} tiles,"
            f" and the limit is {MAX_TILES:,} a side"
        )
    x, y = frame.to_pixels(low).tolist()
    if max(abs(x), abs(y)) > MAX_ORIGIN:
        raise BadValueError(
            f"{tiled_map.name}: starts at pixel ({x:,.0f}, {y:,.0f}),"
            f" and the limit is {MAX_ORIGIN:,} from zero"
        )
    return replace(frame, size=(width, height), origin=(x, y))


def rim_of(tiled_map: TiledMap) -> Points:
    """Pixels whose hull is the map. An infinite map reaches as far as its tiles do."""
    layout = tiled_map.layout
    spans = []
    for layer in tiled_map.layers if tiled_map.infinite else ():
        if isinstance(layer, TileLayer) and layer.used:
            xs, ys = (np.flatnonzero(layer.gids.any(axis=axis)) for axis in (0, 1))
            first, last = np.add([(xs[0], ys[0]), (xs[-1], ys[-1])], layer.start)
            spans.append((first, last, layer.own.offset))
    if not spans:
        spans = [(np.zeros(2, int), np.maximum(tiled_map.size, 1) - 1, (0, 0))]
    rim = []
    for first, last, offset in spans:
        # Two cells deep at each corner, since either of a staggered pair may stick out.
        edges = np.clip([first, first + 1, last - 1, last], first, last)
        cells = np.stack(np.meshgrid(edges[:, 0], edges[:, 1]), -1).reshape(-1, 1, 2)
        rim.append((layout.boxes(cells) + layout.cell_outline + offset).reshape(-1, 2))
    return np.concatenate(rim)
