"""Which pixels round a splash its blood can reach, past walls and water."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.memos import PAGE_BITS
from retroblood.level.rays import paths_from_origin
from retroblood.level.spans import flags_where, span
from retroblood.level.terrain import ABSORB, WALL
from retroblood.render.raster import Raster
from retroblood.store.puddles import Splash

_BARRIERS = WALL | ABSORB
_UNBARRED = flags_where(lambda flags: not flags & _BARRIERS)
_MOST_PIXELS, _MOST_ON_A_PAGE = 1 << 24, 4  # of the sights that the terrain keeps
_SHADOW_RAYS = 64
_SECTORS = np.exp(1j * math.tau * np.arange(_SHADOW_RAYS) / _SHADOW_RAYS)
_NEXT_RAYS = np.roll(np.arange(_SHADOW_RAYS), -1)


class _Sight(NamedTuple):
    box: Box  # the map pixels that it covers
    fenced: bool
    seen: Array | None


class Sights:
    """Each has the `shape` of the largest bump, in art pixels, and so serves for any."""

    def __init__(self, raster: Raster, shape: tuple[int, ...]) -> None:
        self._raster, self._level, self._shape = raster, raster.store.level, shape
        self.known: dict[tuple[int, int], _Sight] = {}  # by where the splash is
        (rows, columns), grain = shape, raster.grain
        reach = (columns // 2 + 4) * grain, (rows // 2 + 4) * grain
        self._memo = (Sights, grain), reach, _MOST_PIXELS // (rows * columns * _MOST_ON_A_PAGE) + 1

    def may_be_cut(self, splashes: Box) -> bool:
        """False only if `of` has None for every splash in a box of map pixels."""
        rows, columns = (side * self._raster.grain for side in self._shape)
        barriers = bool(self._level.terrain.used & _BARRIERS)
        return barriers and self._is_fenced(splashes.padded(columns // 2 + 1, rows // 2 + 1))

    def of(self, splash: Splash) -> Array | None:
        """A mask, or None if nothing is cut off."""
        if (place := splash[:2]) not in self.known:
            art = self._round(splash)
            fenced = self._is_fenced(box := self._raster.map_under_art(art))
            self.known[place] = _Sight(box, fenced, self._look(splash, art) if fenced else None)
        return self.known[place].seen

    def _look(self, splash: Splash, art: Box) -> Array | None:
        """The terrain keeps the answers, so a camera that comes back finds them."""
        x, y = splash[:2]
        page = self._level.terrain.memos.paged(*self._memo)[x >> PAGE_BITS, y >> PAGE_BITS]
        if (x, y) not in page:
            if len(page) == _MOST_ON_A_PAGE:
                del page[next(iter(page))]
            look = _along_ledge if self._level.view == "side" else _in_sight
            page[x, y] = look(self._raster, splash, art)
        seen: Array | None = page[x, y]
        return seen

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


def _along_ledge(raster: Raster, splash: Splash, box: Box) -> Array:
    """In side view a splash soaks down from its ledge, as far along as the air is open."""
    terrain, grain, (x, y) = raster.store.level.terrain, raster.grain, splash[:2]
    reach, half = box.width * grain, grain // 2
    before, after = (span(terrain, x + way, y, (way, 0), _UNBARRED, reach) for way in (-1, 1))
    left, top, right = (-((half - side) // grain) for side in (x - before, y + 1, x + after + 1))
    seen = np.zeros((box.height, box.width), bool)
    seen[Box(left, top, right, box.bottom).overlap(box).within(box)] = True
    return seen


def _in_sight(raster: Raster, splash: Splash, box: Box) -> Array | None:
    """The pixels of a box that no wall or water cuts off from a splash, or None for all."""
    grain, (x, y) = raster.grain, splash[:2]
    first = box.left * grain + grain // 2 - x, box.top * grain + grain // 2 - y
    fan = _fan(*first, box.width, box.height, grain)
    flags = raster.store.level.terrain.within(fan.box.moved(x, y))
    blocked = (flags & _BARRIERS).astype(bool).take(fan.paths)
    legs = blocked.argmax(1)
    legs += fan.starts
    stopped = blocked.take(legs)
    if not np.count_nonzero(stopped):
        return None
    free = np.where(stopped, fan.free.take(legs), math.inf)
    seen: Array = fan.distance <= np.minimum(free, free.take(_NEXT_RAYS)).take(fan.sector)
    return seen


class _Fan(NamedTuple):
    """Rays out of a splash, and the art pixels between them. Places count from the splash."""

    box: Box
    paths: Array  # [ray, leg], as flat indices into the box
    starts: Array  # of each ray's legs
    free: Array  # how far a ray has got if this leg stops it
    distance: Array
    sector: Array  # the ray before each art pixel


@lru_cache(maxsize=16)
def _fan(left: int, top: int, columns: int, rows: int, grain: int) -> _Fan:
    x, y = left + grain * np.arange(columns), top + grain * np.arange(rows)[:, None]
    sector = np.floor(np.arctan2(y, x) * (_SHADOW_RAYS / math.tau)).astype(np.intp) % _SHADOW_RAYS
    across, down = int(abs(x).max()) + 2, int(abs(y).max()) + 2
    length = 1 / np.hypot(_SECTORS.real / across, _SECTORS.imag / down)
    xs, ys = paths_from_origin(length * np.array([_SECTORS.real, _SECTORS.imag]))
    box = Box(0, 0, 1, 1).padded(across, down)
    free = np.hypot(xs, ys).take(np.arange(xs.shape[1]) - 1, 1, mode="clip") + 0.4
    paths, starts = (ys + down) * box.width + xs + across, np.arange(0, xs.size, xs.shape[1])
    return _Fan(box, paths, starts, free, np.hypot(x, y), sector)
