"""The soft radial bump that each tile's splash adds to a pool."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.raster import Raster
from retroblood.render.sights import Sights
from retroblood.store.clock import BIRTH_SHIFT, LONG_DRY, tint_of
from retroblood.store.puddles import FULL, VISIBLE, Splash, radius_of, skirt_of

_UNREACHED = 2**31 - 1  # as a lag: older than any splash which does reach the pixel
_AT_RADIUS = 0.42  # the height of a lone bump at its visible radius
_WETS_FROM = 0.12  # lower down its skirt, a bump makes what lies there less and less fresh
# Forty sizes of bump, evenly spaced in radius.
_SIZES = np.rint(np.linspace(VISIBLE**0.5, FULL**0.5, 40) ** 2).astype(int)
_DRAWN_AMOUNTS = _SIZES[_SIZES.searchsorted(np.arange(FULL + 1), "right") - 1].tolist()
_MAX_PIXELS = 1 << 21  # of remembered bumps


class Bump(NamedTuple):
    """`height` and `lag` cover a box of art pixels. A pixel's tint is `birth` less its `lag`."""

    left: int
    top: int
    right: int
    bottom: int
    height: Array
    lag: Array
    birth: int
    kind: int


@lru_cache(maxsize=160)
def _profile(across: float, down: float, amount: int) -> tuple[Array, Array]:
    radius, skirt = radius_of(amount), skirt_of(amount)
    across, down = across * skirt, down * skirt
    x, y = np.arange(-int(across), int(across) + 1), np.arange(-int(down), int(down) + 1)
    falloff = np.maximum(1 - (x / across) ** 2 - (y[:, None] / down) ** 2, 0)
    height = falloff * falloff * (_AT_RADIUS / (1 - (radius / skirt) ** 2) ** 2)
    lag = tint_of((LONG_DRY * np.maximum(1 - height / _WETS_FROM, 0) ** 3).astype(np.int32), 0)
    return height.astype(np.float32), np.where(height > 0, lag, _UNREACHED)


class Bumps:
    """Makes a raster's bumps, and remembers them: a pool is repainted with all its neighbours."""

    def __init__(self, raster: Raster) -> None:
        self._raster = raster
        self._unit = tuple(side / raster.grain for side in raster.store.puddles.unit)
        self._made: dict[Splash, Bump] = {}
        self._largest = _profile(*self._unit, FULL)[0].shape
        self._sights = Sights(raster, self._largest)
        self._most = max(64, _MAX_PIXELS // (self._largest[0] * self._largest[1]))

    def within(self, art: Box) -> list[Bump]:
        """The bumps that reach a box. In a fixed order, because floats summed in another differ."""
        store, made = self._raster.store, self._made
        if len(made) > self._most:
            made.clear()
            self._sights.known.clear()
        near = store.puddles.near(self._raster.map_under_art(art.padded(1, 1)), shown_only=True)
        (rows, columns), (left, top, right, bottom) = self._largest, art
        reach = self._raster.map_under_art(art.padded(columns // 2 + 1, rows // 2 + 1))
        x0, y0, x1, y1 = reach
        close = [s for p in near if (s := p.splash) and x0 <= s[0] < x1 and y0 <= s[1] < y1]
        close.sort()
        if new := [splash for splash in close if splash not in made]:
            self._make(new, self._sights.may_be_cut(reach))
        bumps = map(made.__getitem__, close)
        return [b for b in bumps if b[0] < right and b[1] < bottom and b[2] > left and b[3] > top]

    def forget_near(self, changed: Box) -> list[Box]:
        """Walls have changed. Returns the map boxes of the splashes that may look different."""
        upset, known = self._sights.forget_near(changed), self._sights.known
        self._made = {splash: bump for splash, bump in self._made.items() if splash[:2] in known}
        return [self._raster.store.puddles.box_of(splash) for splash in upset]

    def _make(self, splashes: list[Splash], fenced: bool) -> None:
        grain, (most_rows, most_columns) = self._raster.grain, self._largest
        for splash in splashes:
            x, y, amount, kind, birth = splash
            height, lag = _profile(*self._unit, _DRAWN_AMOUNTS[amount])
            rows, columns = height.shape
            left, top = x // grain - columns // 2, y // grain - rows // 2
            if fenced and (seen := self._sights.of(splash)) is not None:
                seen = seen[most_rows - rows >> 1 :, most_columns - columns >> 1 :][:rows, :columns]
                height, lag = height * seen, np.where(seen, lag, _UNREACHED)
            bump = left, top, left + columns, top + rows, height, lag, birth << BIRTH_SHIFT, kind
            self._made[splash] = Bump._make(bump)
