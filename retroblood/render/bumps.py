"""The soft radial bump that each tile's splash adds to a pool."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.rays import cast
from retroblood.level.terrain import ABSORB, WALL
from retroblood.render.raster import Raster
from retroblood.store.clock import BIRTH_SHIFT, LONG_DRY, tint_of
from retroblood.store.puddles import FULL, VISIBLE, Splash, radius_of, skirt_of

_UNREACHED = 2**31 - 1  # as a lag: older than any splash which does reach the pixel
_AT_RADIUS = 0.42  # the height of a lone bump at its visible radius
_WETS_FROM = 0.12  # lower down its skirt, a bump makes what lies there less and less fresh
# Forty sizes of bump, evenly spaced in radius.
_SIZES = np.rint(np.linspace(VISIBLE**0.5, FULL**0.5, 40) ** 2).astype(int)
_DRAWN_AMOUNTS = _SIZES[_SIZES.searchsorted(np.arange(FULL + 1), "right") - 1].tolist()
_BARRIERS = WALL | ABSORB
_MAX_PIXELS = 1 << 21  # of remembered bumps
_SHADOW_RAYS = 64
_SECTORS = np.exp(1j * math.tau * np.arange(_SHADOW_RAYS) / _SHADOW_RAYS)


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


class _Sight(NamedTuple):
    box: Box  # the map pixels that the largest splash at some place would reach
    fenced: bool
    seen: Array | None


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
        self._profiles: dict[int, tuple[Array, Array]] = {}
        self._sights: dict[tuple[int, int], _Sight] = {}
        self._largest = _profile(*self._unit, FULL)[0].shape
        self._most = max(64, _MAX_PIXELS // (self._largest[0] * self._largest[1]))

    def within(self, art: Box) -> list[Bump]:
        """The bumps that reach a box. In a fixed order, because floats summed in another differ."""
        store, made = self._raster.store, self._made
        if len(made) > self._most:
            made.clear()
            self._sights.clear()
        self._fenced = store.level.terrain.used & _BARRIERS
        near = store.puddles.near(self._raster.map_under_art(art.padded(1, 1)), shown_only=True)
        grain, (rows, columns) = self._raster.grain, self._largest
        left, top, right, bottom = art
        x0, y0, x1, y1 = art.padded(columns // 2 + 1, rows // 2 + 1)
        x0, y0, x1, y1 = x0 * grain, y0 * grain, x1 * grain, y1 * grain
        close = [s for p in near if (s := p.splash) and x0 <= s[0] < x1 and y0 <= s[1] < y1]
        bumps = [made.get(splash) or self._make(splash) for splash in sorted(close)]
        return [b for b in bumps if b[0] < right and b[1] < bottom and b[2] > left and b[3] > top]

    def forget_near(self, changed: Box) -> list[Box]:
        """Walls have changed. Returns the map boxes of the splashes that may look different."""
        store, grain = self._raster.store, self._raster.grain
        around = changed.padded(*(4 * (reach + grain) for reach in store.mark_reach))
        left, top, right, bottom = around
        for (x, y), sight in list(self._sights.items()):
            if left <= x < right and top <= y < bottom and not self._holds(sight, changed):
                del self._sights[x, y]
        self._made = {s: bump for s, bump in self._made.items() if s[:2] in self._sights}
        near = (puddle.splash for puddle in store.puddles.near(around, shown_only=True))
        unsure = [s for s in near if s and s[:2] not in self._sights]
        return [
            store.puddles.box_of(splash)
            for splash in unsure
            if self._shares_tiles(
                self._raster.map_under_art(self._most_round(*splash[:2])), changed
            )
        ]

    def _shares_tiles(self, one: Box, other: Box) -> bool:
        tiles_under = self._raster.store.level.projection.tiles_under
        return bool(tiles_under(one).overlap(tiles_under(other)).area)

    def _holds(self, sight: _Sight, changed: Box) -> bool:
        """One thin wall among the tiles round a splash has it fenced by them all."""
        if not self._shares_tiles(sight.box, changed):
            return True
        grain = self._raster.grain
        untouched = not sight.box.padded(grain + 3, grain + 3).overlap(changed).area
        return untouched and sight.fenced == _is_fenced(self._raster.store.level, sight.box)

    def _most_round(self, x: int, y: int) -> Box:
        """The art pixels that the largest splash at a map pixel would reach."""
        grain, (rows, columns) = self._raster.grain, self._largest
        return Box(0, 0, columns, rows).moved(x // grain - columns // 2, y // grain - rows // 2)

    def _make(self, splash: Splash) -> Bump:
        (x, y, amount, kind, birth), grain = splash, self._raster.grain
        if (profile := self._profiles.get(amount)) is None:
            profile = self._profiles[amount] = _profile(*self._unit, _DRAWN_AMOUNTS[amount])
        height, lag = profile
        rows, columns = height.shape
        left, top = x // grain - columns // 2, y // grain - rows // 2
        if self._fenced and (seen := self._sight_of(splash)) is not None:
            most_rows, most_columns = self._largest
            seen = seen[most_rows - rows >> 1 :, most_columns - columns >> 1 :][:rows, :columns]
            height, lag = height * seen, np.where(seen, lag, _UNREACHED)
        bump = left, top, left + columns, top + rows, height, lag, birth << BIRTH_SHIFT, kind
        made = self._made[splash] = Bump._make(bump)
        return made

    def _sight_of(self, splash: Splash) -> Array | None:
        if (place := splash[:2]) not in self._sights:
            raster, art = self._raster, self._most_round(*place)
            fenced = _is_fenced(raster.store.level, box := raster.map_under_art(art))
            seen = _in_sight(raster, splash, art) if fenced else None
            self._sights[place] = _Sight(box, fenced, seen)
        return self._sights[place].seen


def _is_fenced(level: Level, box: Box) -> bool:
    return level.view == "side" or level.terrain.has_thin_barrier(box)


def _in_sight(raster: Raster, splash: Splash, box: Box) -> Array | None:
    """The pixels of a box that no wall or water cuts off from a splash, or None for all."""
    level = raster.store.level
    terrain = level.terrain
    x = raster.map_of_art(np.arange(box.left, box.right)) - splash.x
    y = raster.map_of_art(np.arange(box.top, box.bottom))[:, None] - splash.y
    if level.view == "side":  # it soaks down from the ledge, as far along as the air is open
        blocked = terrain.at(np.arange(x[0], x[-1] + 1) + splash.x, np.array([splash.y]))
        walls = (blocked & _BARRIERS).nonzero()[0] + x[0]
        first, end = walls[walls < 0].max(initial=x[0] - 1), walls[walls > 0].min(initial=x[-1] + 1)
        along: Array = (x > first) & (x < end) & (y > 0)
        return along
    across, down = abs(x).max() + 2, abs(y).max() + 2
    x0, y0 = np.full(_SHADOW_RAYS, splash.x + 0.5), np.full(_SHADOW_RAYS, splash.y + 0.5)
    length = 1 / np.hypot(_SECTORS.real / across, _SECTORS.imag / down)
    ends = x0 + length * _SECTORS.real, y0 + length * _SECTORS.imag
    hits = cast(terrain, x0, y0, *ends, _BARRIERS)
    if not len(hits.ray):
        return None
    free = np.full(_SHADOW_RAYS, math.inf)
    free[hits.ray] = np.hypot(hits.x - splash.x, hits.y - splash.y) + 0.4
    free = np.minimum(free, np.roll(free, -1))
    distance, sector = _polar(int(x[0]), int(y[0, 0]), len(x), len(y), raster.grain)
    seen: Array = distance <= free.take(sector)
    return seen


@lru_cache(maxsize=16)
def _polar(left: int, top: int, columns: int, rows: int, grain: int) -> tuple[Array, Array]:
    x, y = left + grain * np.arange(columns), top + grain * np.arange(rows)[:, None]
    sector = np.floor(np.arctan2(y, x) * (_SHADOW_RAYS / math.tau)).astype(np.intp)
    return np.hypot(x, y), sector % _SHADOW_RAYS
