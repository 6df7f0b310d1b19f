"""The drops' stamps as one view needs them: at its scale, in its colours and in its memory."""

import numpy as np

from retroblood.arrays import Array, clamp
from retroblood.render import droplets
from retroblood.render.clipper import Clipper
from retroblood.render.raster import Scale
from retroblood.render.shading import Shader
from retroblood.store.shapes import RADII, SIZE_RATIO, size_for

BITS = 6  # of a pixel's fractions, and of a tick's: whole numbers move exactly with the camera
MOST_SPARE = 64  # pixels that the camera can move within a tick without its work being redone
ROUND = 64  # places count from a multiple of this, which a float holds exactly however far out
BEFORE = MOST_SPARE + droplets.LONGEST_REACH + 1  # a drop this far from a view cannot show in it
_BEYOND = 2 * BEFORE + ROUND
_SMALLEST = -24  # the size of the finest drop that a preset can make
_LARGEST_USUAL = 0.14  # tiles: the radius of a kill's largest gout
_STREAK_TICKS = 0.8  # a streak is as long as the drop flies in this much of a tick
_PLUMP = 0.03  # tiles: larger drops are drawn little larger, or they would read as fruit
_TAILS = np.array(-droplets.TAIL_STEPS, np.float32), np.array(droplets.TAIL_STEPS, np.float32)
_TAILS_ACROSS = np.array(2 * droplets.TAIL_STEPS + 1, np.intp)
_FIRST_SIZE = np.array(_SMALLEST, np.float32)


def _drawn_sizes(pixels: float) -> Array:
    """The droplet for each size of drop, on tiles so many surface pixels long."""
    radii = RADII[0] * SIZE_RATIO ** (np.arange(_SMALLEST, 32) + 0.5)
    radii = np.minimum(radii, _PLUMP + 0.27 * (radii - _PLUMP)) * pixels
    cuts = (droplets.DIAMETERS[1:] + droplets.DIAMETERS[:-1]) / 2
    drawn: Array = cuts.searchsorted(2 * radii + 0.3)
    return drawn


def _chunk_for(pixels: float) -> int:
    """Stamps are listed a chunk at a time, which is several times quicker than by the pixel."""
    return 4 if pixels < 48 else 8


def make_usual_droplets(pixels: float) -> None:
    drawn = _drawn_sizes(pixels).item(int(size_for(_LARGEST_USUAL)) - _SMALLEST)
    droplets.droplets_up_to(drawn, _chunk_for(pixels))


class DropStamps:
    def __init__(
        self,
        across: float,
        scale: Scale,
        steps: tuple[int, int],
        size: tuple[int, int],
        shader: Shader,
    ) -> None:
        pixels = across * (scale[0] * scale[1]) ** 0.5
        self.fractions: Array = np.array(scale, np.float32)[:, None] * (1 << BITS)
        if scale[0] == scale[1]:
            self.fractions = self.fractions[0].reshape(())
        self._drawn = drawn = _drawn_sizes(pixels)
        self._per_step = (-_STREAK_TICKS / droplets.STEP[drawn] / (1 << BITS)).astype(np.float32)
        self._tailless = drawn * droplets.TAILS + droplets.TAILS // 2
        self.chunk = np.array(_chunk_for(pixels), np.intp)
        self.clipper, self._shader = Clipper(size, steps, _BEYOND), shader
        self._largest = -1

    def choose(self, size: Array, step: Array) -> Array:
        """The stamp for each drop, from its size and how far it goes in a tick."""
        size = (size - _FIRST_SIZE).astype(np.intp)
        if (largest := size.item(size.argmax())) > self._largest or self._largest < 0:
            self._make_up_to(max(largest, 0))
        tail = step * self._per_step.take(size, mode="clip")
        tail = clamp(tail, *_TAILS).astype(np.intp)
        stamp: Array = self._tailless.take(size, mode="clip")
        stamp += tail[0]
        stamp += tail[1] * _TAILS_ACROSS
        return stamp

    def _make_up_to(self, size: int) -> None:
        self._largest, drawn = size, int(self._drawn.take(size, mode="clip"))
        self.ends, self.counts, x, y, self.parts = droplets.droplets_up_to(drawn, int(self.chunk))
        self.offsets = self.clipper.offsets_of(x, y)
        self.inks = self._shader.drops.take(self.parts)
        self.reach = int(max(abs(x).max(), abs(y).max()))
