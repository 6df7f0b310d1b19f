"""Which surface the camera sees at each map pixel."""

from typing import Any

import numpy as np

from retroblood.arrays import Array, grown
from retroblood.box import Box
from retroblood.level.terrain import ABSORB, BACK_WALL, NO_FLOOR, OUTSIDE, WALL, Terrain

# A face is GROUND, a height in pixels up the front of a wall, or one of the two that take no stain.
GROUND = 0  # the floor or, in side view, any solid
BACK = 1  # in side view, the back wall
NOTHING = -1  # water, pits, sky, and what lies off the map
WALL_TOP = 30_000
_PAGE_BITS = 6
_PAGE = 1 << _PAGE_BITS
_MAX_PAGES = 1024


class Faces:
    def __init__(self, terrain: Terrain, side: bool, wall_height: int, overhang: bool) -> None:
        self._terrain = terrain
        self._side = side
        self._height = 0 if side else wall_height
        self._overhang = overhang
        flags = np.arange(16)
        if side:
            flat = np.select([flags & WALL > 0, flags == BACK_WALL], [GROUND, BACK], NOTHING)
            flat[flags & (ABSORB | OUTSIDE) > 0] = NOTHING
        else:
            no_floor = flags & (ABSORB | OUTSIDE) > 0
            flat = np.select([flags & WALL > 0, no_floor], [WALL_TOP, NOTHING], GROUND)
        self._flat = flat.astype(np.int16)
        self._forget()

    def _forget(self) -> None:
        self._revision = self._terrain.revision
        self._page_ids: dict[tuple[int, int], int] = {}
        self._pages = np.zeros((0, _PAGE, _PAGE), np.int16)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_page_ids": {}, "_pages": self._pages[:0]}

    @property
    def raised(self) -> bool:
        """Whether any wall shows a front face."""
        return bool(self._height and self._terrain.used & WALL)

    @property
    def hides(self) -> bool:
        """Whether walls stand in front of what is behind them."""
        return self._overhang and self.raised

    def all_ground(self, box: Box) -> bool:
        """True only if every pixel of the box shows plain floor."""
        reach = Box(box.left, box.top, box.right, box.bottom + self._height)
        return not (self._side or self._terrain.may_have(reach, NO_FLOOR))

    def at(self, x: Array, y: Array) -> Array:
        """The faces at whole pixels, given as int64 arrays that broadcast together."""
        if not (self.raised and x.size and y.size):
            faces: Array = self._flat.take(self._terrain.at(x, y))
            return faces
        column, row = x >> _PAGE_BITS, y >> _PAGE_BITS
        left, top = int(column.min()), int(row.min())
        across, down = int(column.max()) + 1 - left, int(row.max()) + 1 - top
        if across * down > _MAX_PAGES:
            x, y = np.broadcast_arrays(x, y)
            first = column < left + across // 2 if across > down else row < top + down // 2
            first = np.broadcast_to(first, x.shape)
            faces = np.empty(x.shape, np.int16)
            faces[first], faces[~first] = self.at(x[first], y[first]), self.at(x[~first], y[~first])
            return faces
        local = (row - top) * across + (column - left)
        pages = np.zeros(across * down, np.int64)
        pages[local] = 1
        needed = pages.nonzero()[0]
        if self._revision != self._terrain.revision or len(self._page_ids) > _MAX_PAGES:
            self._forget()
        pages[needed] = [self._page(left + i % across, top + i // across) for i in needed.tolist()]
        spot = (y & (_PAGE - 1)) << _PAGE_BITS | x & (_PAGE - 1)
        found: Array = self._pages.take((pages << 2 * _PAGE_BITS).take(local) + spot)
        return found

    def _page(self, column: int, row: int) -> int:
        index = self._page_ids.get((column, row))
        if index is None:
            index = self._page_ids[column, row] = len(self._page_ids)
            self._pages = grown(self._pages, index + 1)
            box = Box(0, 0, _PAGE, _PAGE).moved(column * _PAGE, row * _PAGE)
            self._pages[index] = GROUND if self.all_ground(box) else self._look(box)
        return index

    def _look(self, box: Box) -> Array:
        """A pixel shows the nearest wall that stands up to `wall_height` below it on the map."""
        height = self._height
        flags = self._terrain.within(Box(box.left, box.top, box.right, box.bottom + height))
        rows = np.arange(1, len(flags) + 1, dtype=np.int16)[:, None]
        wall = flags & WALL > 0
        if self._overhang:
            rise = np.maximum.accumulate(wall * rows)[height:] - rows[:_PAGE] + 1
        else:  # the face is painted on the wall's own pixels, up from its foot
            foot = np.minimum.accumulate(np.where(wall, WALL_TOP, rows)[::-1])[::-1]
            rise = (foot - rows)[:_PAGE]
        return np.select([rise > height, rise > 0], [WALL_TOP, rise], self._flat[flags[:_PAGE]])

    def can_hold(self, x: Array, y: Array, height: Array) -> Array:
        """Whether a surface exists for stains that stand at (x, y), `height` up a wall."""
        faces = self._flat.take(self._terrain.at(x, y))
        held: Array = faces == np.minimum(height, BACK)
        if not self._side:
            on_wall = (faces != WALL_TOP) & (self._terrain.at(x, y - 1) & WALL > 0)
            held = np.where(height > 0, on_wall & (height <= self._height), held)
        return held
