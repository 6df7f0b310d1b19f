"""The three grids of a picture: map pixels, the art's pixels, and the surface's."""

import math
from typing import Any

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.noise import Noise, noise_for
from retroblood.render.stamps import Stamps, stamps_for
from retroblood.store.store import Store

type Scale = tuple[float, float]


class Raster:
    """An art pixel is `grain` map pixels a side."""

    def __init__(self, store: Store, scale: float = 1.0) -> None:
        self.store = store
        self.pixel_size = pixel_size = store.config.pixel_size
        # Zoomed out, stains are made at the size they are shown, so the work follows the screen.
        self.grain = grain = pixel_size * max(1, int(1 / (scale * pixel_size)))
        across, down = store.level.projection.unit
        self.unit = across / grain, down / grain
        level, half = store.level, grain // 2
        left, top, right, bottom = level.terrain.bounds
        sides = (left, top - level.wall_height, right, bottom)
        self.art_bounds = Box(*(-((half - side) // grain) for side in sides))

    @property
    def stamps(self) -> Stamps:
        return stamps_for(*self.unit, self.store.rise / self.grain, self.grain > self.pixel_size)

    @property
    def noise(self) -> Noise:
        return noise_for(*self.unit)

    def is_like(self, other: Raster) -> bool:
        return (self.grain, self.pixel_size) == (other.grain, other.pixel_size)

    def map_of_art(self, coordinate: Array) -> Array:
        whole = coordinate.astype(np.int64)
        return whole if self.grain == 1 else whole * self.grain + self.grain // 2

    def map_under_art(self, box: Box) -> Box:
        return box if self.grain == 1 else Box(*(side * self.grain for side in box))

    def art_under_map(self, box: Box) -> Box:
        return box if self.grain == 1 else Box.around(*(side / self.grain for side in box))


class Lens:
    """Shows a raster on a surface, whose pixels count from the map's origin."""

    def __init__(self, store: Store, scale: Scale) -> None:
        self.raster, self.scale = Raster(store, max(scale)), scale
        self.zoom = scale[0] * self.raster.grain, scale[1] * self.raster.grain
        self.is_direct = self.zoom == (1, 1)

    def map_of_surface(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The map pixels that surface pixels show."""
        if self.scale == (1, 1):
            return x.astype(np.int64), y.astype(np.int64)
        return sampled(x, self.scale[0]), sampled(y, self.scale[1])

    def art_sampled_by(self, box: Box) -> Box:
        """Exactly the art pixels that a box of the surface shows, on the level or off it."""
        left, right = sampled(np.array([box.left, box.right - 1]), self.zoom[0]).tolist()
        top, bottom = sampled(np.array([box.top, box.bottom - 1]), self.zoom[1]).tolist()
        return Box(left, top, right + 1, bottom + 1)

    def surface_under_map(self, box: Box) -> Box:
        """The surface pixels of every art pixel that touches a box of map pixels."""
        sides = zip(self.raster.art_under_map(box), self.zoom * 2, strict=True)
        return Box(*(math.ceil(side * zoom - 0.5) for side, zoom in sides))


def sampled(coordinate: Any, scale: float) -> Array:
    """The source pixel under the centre of each enlarged one, as `transform.scale` picks it."""
    source: Array = np.floor((coordinate + 0.5) / scale).astype(np.int64)
    return source
