"""The patches of a picture that hold pools, laid end to end so that they are worked on together."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.bumps import Bump, Bumps
from retroblood.render.strips import STRIP, STRIP_BITS, widened

_WIDEST, _TALLEST = 1344, 256  # art pixels in a patch. A bump on its edge is added twice.
_CANVAS = 100_000  # pixels, after which no more patches join one


class Patch(NamedTuple):
    art: Box  # of whole strips
    bumps: list[Bump]


def patches_of(source: Bumps, area: Box) -> Iterator[Patch]:
    # Rims look one pixel further down, so a patch needs the bumps that start just below it too.
    bumps = source.within(area.padded(1, 1))
    for top in range(area.top, area.bottom, _TALLEST) if bumps else ():
        bottom = min(top + _TALLEST, area.bottom)
        level = [bump for bump in bumps if bump.top <= bottom and bump.bottom > top]
        for left in range(area.left, area.right, _WIDEST) if level else ():
            right = min(left + _WIDEST, area.right)
            if held := [bump for bump in level if bump.left < right and bump.right > left]:
                art = widened(Box.round_all(held)).overlap(Box(left, top, right, bottom))
                if art.area:
                    yield Patch(art, held)


class Canvas:
    """Its planes are [strip, lane]. Each patch has a spare row below it."""

    def __init__(self, patches: list[Patch]) -> None:
        self.patches = patches
        self._widths = [patch.art.width >> STRIP_BITS for patch in patches]
        sizes = (width * (p.art.height + 1) for width, p in zip(self._widths, patches, strict=True))
        self._starts = list(accumulate(sizes, initial=0))
        self.size = self._starts[-1]

    def split(self, plane: Array) -> list[Array]:
        """Each patch's part of a plane, [y, x]."""
        spans = zip(self._starts, self._starts[1:], self._widths, strict=False)
        return [plane[start:end].reshape(-1, width * STRIP) for start, end, width in spans]

    def kinds(self) -> list[int]:
        """Those of its bumps, unless all are of the first."""
        kinds = {bump.kind for patch in self.patches for bump in patch.bumps}
        return sorted(kinds) if any(kinds) else []

    def summed(self, kind: int | None = None) -> tuple[Array, Array]:
        """The bumps' heights added up, and the latest birth that any gives a pixel, as a tint."""
        heights = np.zeros((self.size, STRIP), np.float32)
        births = np.zeros(heights.shape, np.int32)
        for patch, *planes in zip(
            self.patches, self.split(heights), self.split(births), strict=True
        ):
            bumps = [bump for bump in patch.bumps if kind is None or bump.kind == kind]
            _add_up(patch.art, bumps, *planes)
        return heights, births

    def locate(self, chosen: Array) -> tuple[Array, Array, Array, Array]:
        """Of the strips of a mask: their indices, those below, their columns and their rows."""
        for end, width in zip(self._starts[1:], self._widths, strict=True):
            chosen[end - width : end] = False
        index = chosen.nonzero()[0].astype(np.int64, copy=False)
        corners = [(patch.art.left >> STRIP_BITS, patch.art.top) for patch in self.patches]
        if len(corners) == 1:
            start, width, (left, top) = 0, self._widths[0], corners[0]
        else:
            ends = index.searchsorted(self._starts)
            table = np.array([self._starts[:-1], self._widths, *zip(*corners, strict=True)])
            start, width, left, top = table.repeat(ends[1:] - ends[:-1], 1)
        own = index - start
        rows = own // width
        own -= rows * width
        return index, index + width, own + left, rows + top


def canvases(patches: Iterable[Patch]) -> Iterator[Canvas]:
    batch: list[Patch] = []
    pixels = 0
    for patch in patches:
        batch.append(patch)
        pixels += patch.art.area
        if pixels > _CANVAS:
            yield Canvas(batch)
            batch, pixels = [], 0
    if batch:
        yield Canvas(batch)


def _add_up(art: Box, bumps: list[Bump], total: Array, births: Array) -> None:
    left, top, right, bottom = art
    bottom += 1
    for x0, y0, x1, y1, height, lag, birth, _ in bumps:
        if x0 < left or y0 < top or x1 > right or y1 > bottom:
            x, y = x0, y0
            x0, x1 = x0 if x0 > left else left, x1 if x1 < right else right
            y0, y1 = y0 if y0 > top else top, y1 if y1 < bottom else bottom
            if x0 >= x1 or y0 >= y1:
                continue
            own = slice(y0 - y, y1 - y), slice(x0 - x, x1 - x)
            height, lag = height[own], lag[own]
        here = slice(y0 - top, y1 - top), slice(x0 - left, x1 - left)
        sums, latest, own_births = total[here], births[here], birth - lag
        sums += height
        latest[...] = np.maximum(latest.copy(), own_births, out=own_births)  # quicker than in place
