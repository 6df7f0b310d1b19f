"""The three grids of a picture: map pixels, the art's pixels, and the surface's."""

import math
from typing import Any

import numpy as np

from retroblood.arrays import Array, clamp, counting
from retroblood.box import Box
from retroblood.render.noise import Noise, noise_for
from retroblood.render.stamps import Stamps, stamps_for
from retroblood.store.store import Store

Scale = tuple[float, float]


class Raster:
    """An art pixel is `grain` map pixels a side. Surface pixels count from the map's origin."""

    def __init__(self, store: Store, scale: Scale) -> None:
        self.store, self.scale = store, scale
        self.pixel_size = pixel_size = store.config.pixel_size
        # Zoomed out, stains are made at the size they are shown, so the work follows the screen.
        self.grain = grain = pixel_size * max(1, int(1 / (max(scale) * pixel_size)))
        self.zoom = scale[0] * grain, scale[1] * grain
        self.is_direct = self.zoom == (1, 1)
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

    def map_of_art(self, coordinate: Array) -> Array:
        whole = coordinate.astype(np.int64)
        return whole if self.grain == 1 else whole * self.grain + self.grain // 2

    def map_of_surface(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The map pixels that surface pixels show."""
        if self.scale == (1, 1):
            return x.astype(np.int64), y.astype(np.int64)
        return sampled(x, self.scale[0]), sampled(y, self.scale[1])

    def art_under_surface(self, box: Box) -> Box:
        if self.is_direct:
            return box.overlap(self.art_bounds)
        (across, down), (left, top, right, bottom) = self.zoom, box
        art = Box.around(left / across, top / down, right / across, bottom / down)
        return art.overlap(self.art_bounds)

    def art_sampled_by(self, box: Box) -> Box:
        """Exactly the art pixels that a box of the surface shows, on the level or off it."""
        if self.is_direct:
            return box
        left, right = sampled(np.array([box.left, box.right - 1]), self.zoom[0]).tolist()
        top, bottom = sampled(np.array([box.top, box.bottom - 1]), self.zoom[1]).tolist()
        return Box(left, top, right + 1, bottom + 1)

    def map_under_art(self, box: Box) -> Box:
        return box if self.grain == 1 else Box(*(side * self.grain for side in box))

    def surface_under_map(self, box: Box) -> Box:
        """The surface pixels of every art pixel that touches a box of map pixels."""
        if self.grain > 1:
            box = Box.around(*(side / self.grain for side in box))
        return self.surface_under_art(box)

    def surface_under_art(self, art: Box) -> Box:
        if self.is_direct:
            return art
        zooms = self.zoom * 2
        return Box(*(math.ceil(side * zoom - 0.5) for side, zoom in zip(art, zooms, strict=True)))

    def enlarge(self, pixels: Array, box: Box) -> Array:
        """Rows of (x, y, key, …) in art pixels, as the surface pixels that they fill in a box.

        It uses up its argument.
        """
        if self.is_direct or not len(pixels):
            return pixels
        for axis, zoom in enumerate(self.zoom):
            art = pixels[:, axis].astype(np.intp)
            lowest = art.item(art.argmin())
            edges = np.ceil(np.arange(lowest, art.item(art.argmax()) + 2) * zoom - 0.5)
            edges = clamp(edges, box[axis], box[axis + 2]).astype(np.intp)
            art -= lowest
            counts, starts = (edges[1:] - edges[:-1]).take(art), edges[1:].take(art)
            starts -= counts.cumsum()
            pixels[:, axis] = starts
            pixels = pixels.repeat(counts, 0)
            pixels[:, axis] += counting(len(pixels))
            if not len(pixels):
                break
        return pixels


def sampled(coordinate: Any, scale: float) -> Array:
    """The source pixel under the centre of each enlarged one, as `transform.scale` picks it."""
    source: Array = np.floor((coordinate + 0.5) / scale).astype(np.int64)
    return source
