"""The soft radial bump that each tile's splash adds to a pool."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.rays import cast
from retroblood.level.terrain import WALL
from retroblood.render.raster import Raster
from retroblood.store.clock import LONG_DRY
from retroblood.store.puddles import FULL, VISIBLE, Splash, radius_of, skirt_of

UNREACHED = 1 << 24  # as a lag: so old that any splash which does reach the pixel outranks it
_AT_RADIUS = 0.42  # the height of a lone bump at its visible radius
_WETS_FROM = 0.25  # lower down its skirt, a bump makes what lies there less and less fresh
# Forty sizes of bump, evenly spaced in radius.
_SIZES = np.rint(np.linspace(VISIBLE**0.5, FULL**0.5, 40) ** 2).astype(int)
_DRAWN_AMOUNTS = _SIZES[_SIZES.searchsorted(np.arange(FULL + 1), "right") - 1].tolist()
_SHADOW_RAYS = 64
_SECTORS = np.exp(1j * math.tau * np.arange(_SHADOW_RAYS) / _SHADOW_RAYS)


class Bump(NamedTuple):
    """`height` and `lag` cover `box`, in art pixels. A pixel is `lag` older than the splash."""

    splash: Splash
    box: Box
    height: Array
    lag: Array


@lru_cache(maxsize=160)
def _profile(across: float, down: float, amount: int) -> tuple[Array, Array]:
    radius, skirt = radius_of(amount), skirt_of(amount)
    across, down = across * skirt, down * skirt
    x, y = np.arange(-int(across), int(across) + 1), np.arange(-int(down), int(down) + 1)
    falloff = np.maximum(1 - (x / across) ** 2 - (y[:, None] / down) ** 2, 0)
    height = falloff * falloff * (_AT_RADIUS / (1 - (radius / skirt) ** 2) ** 2)
    lag = np.where(height > 0, LONG_DRY * np.maximum(1 - height / _WETS_FROM, 0) ** 3, UNREACHED)
    return height.astype(np.float32), lag.astype(np.int32)


def bumps_in(raster: Raster, art: Box) -> list[Bump]:
    """The bumps that reach a box. In a fixed order, because floats summed in another differ."""
    store, grain = raster.store, raster.grain
    across, down = (side / grain for side in store.puddles.unit)
    area = raster.map_under_art(art.padded(1, 1))
    near = store.puddles.near(area, shown_only=True)
    reach = area.padded(*store.mark_reach)
    fenced = store.level.view == "side" or store.level.terrain.has_thin_wall(reach)
    left, top, right, bottom = art
    bumps = []
    for splash in sorted(puddle.splash for puddle in near if puddle.splash):
        height, lag = _profile(across, down, _DRAWN_AMOUNTS[splash.amount])
        rows, columns = height.shape
        x, y = splash.x // grain - columns // 2, splash.y // grain - rows // 2
        if x < right and y < bottom and x + columns > left and y + rows > top:
            box = Box(x, y, x + columns, y + rows)
            if fenced and (seen := _in_sight(raster, splash, box)) is not None:
                height, lag = height * seen, np.where(seen, lag, UNREACHED)
            bumps.append(Bump(splash, box, height, lag))
    return bumps


def _in_sight(raster: Raster, splash: Splash, box: Box) -> Array | None:
    """The pixels of a box that no wall hides from a splash's centre, or None for all."""
    level = raster.store.level
    terrain = level.terrain
    if level.view != "side" and not terrain.has_thin_wall(raster.map_under_art(box)):
        return None
    x = raster.map_of_art(np.arange(box.left, box.right)) - splash.x
    y = raster.map_of_art(np.arange(box.top, box.bottom))[:, None] - splash.y
    seen: Array
    if level.view == "side":  # it soaks down from the ledge, as far along as the air is open
        blocked = terrain.at(np.arange(x[0], x[-1] + 1) + splash.x, np.array([splash.y])) & WALL
        walls = blocked.nonzero()[0] + x[0]
        first, end = walls[walls < 0].max(initial=x[0] - 1), walls[walls > 0].min(initial=x[-1] + 1)
        seen = (x > first) & (x < end) & (y > 0)
        return seen
    length = math.hypot(x[-1], y[-1, 0]) + 2
    x0, y0 = np.full(_SHADOW_RAYS, splash.x + 0.5), np.full(_SHADOW_RAYS, splash.y + 0.5)
    hits = cast(terrain, x0, y0, x0 + length * _SECTORS.real, y0 + length * _SECTORS.imag)
    free = np.full(_SHADOW_RAYS, length)
    free[hits.ray] = np.hypot(hits.x - splash.x, hits.y - splash.y) + 0.4
    free = np.minimum(free, np.roll(free, -1))
    sector = np.floor(np.arctan2(y, x) * (_SHADOW_RAYS / math.tau)).astype(np.int64)
    seen = x * x + y * y <= (free * free)[sector]
    return seen
