"""Which pixels round a splash its blood can reach, past walls and water."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.rays import cast
from retroblood.level.terrain import ABSORB, WALL
from retroblood.render.raster import Raster
from retroblood.store.puddles import Splash

BARRIERS = WALL | ABSORB
_SHADOW_RAYS = 64
_SECTORS = np.exp(1j * math.tau * np.arange(_SHADOW_RAYS) / _SHADOW_RAYS)


class _Sight(NamedTuple):
    box: Box  # the map pixels that it covers
    fenced: bool
    seen: Array | None


class Sights:
    """Each has the `shape` of the largest bump, in art pixels, and so serves for any."""

    def __init__(self, raster: Raster, shape: tuple[int, ...]) -> None:
        self._raster, self._level, self._shape = raster, raster.store.level, shape
        self.known: dict[tuple[int, int], _Sight] = {}  # by where the splash is

    def of(self, splash: Splash) -> Array | None:
        """A mask, or None if nothing is cut off."""
        if (place := splash[:2]) not in self.known:
            art = self._round(splash)
            fenced = self._is_fenced(box := self._raster.map_under_art(art))
            seen = _in_sight(self._raster, splash, art) if fenced else None
            self.known[place] = _Sight(box, fenced, seen)
        return self.known[place].seen

    def forget_near(self, changed: Box) -> list[Splash]:
        """Walls have changed in a box. Returns the splashes whose sights may have too."""
        raster, store = self._raster, self._raster.store
        around = changed.padded(*(4 * (reach + raster.grain) for reach in store.mark_reach))
        left, top, right, bottom = around
        for (x, y), sight in list(self.known.items()):
            if left <= x < right and top <= y < bottom and not self._holds(sight, changed):
                del self.known[x, y]
        near = (puddle.splash for puddle in store.puddles.near(around, shown_only=True))
        unsure = (splash for splash in near if splash and splash[:2] not in self.known)
        return [
            s for s in unsure if self._share_tiles(raster.map_under_art(self._round(s)), changed)
        ]

    def _holds(self, sight: _Sight, changed: Box) -> bool:
        if not self._share_tiles(sight.box, changed):
            return True
        grain = self._raster.grain
        untouched = not sight.box.padded(grain + 3, grain + 3).overlap(changed).area
        return untouched and sight.fenced == self._is_fenced(sight.box)

    def _is_fenced(self, box: Box) -> bool:
        """One thin wall among the tiles round a splash has it fenced by them all."""
        return self._level.view == "side" or self._level.terrain.has_thin_barrier(box)

    def _share_tiles(self, one: Box, other: Box) -> bool:
        tiles_under = self._level.projection.tiles_under
        return bool(tiles_under(one).overlap(tiles_under(other)).area)

    def _round(self, splash: Splash) -> Box:
        grain, (rows, columns) = self._raster.grain, self._shape
        left, top = splash.x // grain - columns // 2, splash.y // grain - rows // 2
        return Box(left, top, left + columns, top + rows)


def _in_sight(raster: Raster, splash: Splash, box: Box) -> Array | None:
    """The pixels of a box that no wall or water cuts off from a splash, or None for all."""
    level = raster.store.level
    terrain = level.terrain
    x = raster.map_of_art(np.arange(box.left, box.right)) - splash.x
    y = raster.map_of_art(np.arange(box.top, box.bottom))[:, None] - splash.y
    if level.view == "side":  # it soaks down from the ledge, as far along as the air is open
        blocked = terrain.at(np.arange(x[0], x[-1] + 1) + splash.x, np.array([splash.y]))
        walls = (blocked & BARRIERS).nonzero()[0] + x[0]
        first, end = walls[walls < 0].max(initial=x[0] - 1), walls[walls > 0].min(initial=x[-1] + 1)
        along: Array = (x > first) & (x < end) & (y > 0)
        return along
    across, down = abs(x).max() + 2, abs(y).max() + 2
    x0, y0 = np.full(_SHADOW_RAYS, splash.x + 0.5), np.full(_SHADOW_RAYS, splash.y + 0.5)
    length = 1 / np.hypot(_SECTORS.real / across, _SECTORS.imag / down)
    ends = x0 + length * _SECTORS.real, y0 + length * _SECTORS.imag
    hits = cast(terrain, x0, y0, *ends, BARRIERS)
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
