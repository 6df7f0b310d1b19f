"""Blocks: the squares of tiles, and the props, that each hold their own stains and cap."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.projection import Projection
from retroblood.store.shapes import STAR, shape_of

BLOCK_BITS = 2  # a block is 4 by 4 tiles
_END_OF_STARS = shape_of(STAR + 1, 0, 0)
_STRAY = (np.array([np.arange(64), np.arange(64) // 3]) + 1) % 3 - 1  # the first is (0, 0)


class Blocks:
    """Numbers a block when it is first stained, so memory follows the blood. Row 0 is no block."""

    def __init__(self, size: tuple[int, int], projection: Projection) -> None:
        self._projection = projection
        across, down = (-(-side >> BLOCK_BITS) for side in size)
        self.range = Box(0, 0, across, down)
        self._rows = np.zeros((down, across), np.int32)
        self._last_tile = np.array(size)[:, None] - 1
        self.volume = [0]
        self.phase = [0]  # spreads the blocks' chores over the ticks
        self._spare: list[int] = []

    def __len__(self) -> int:
        return len(self.volume)

    def open(self, phase: int = 0) -> int:
        if self._spare:
            row = self._spare.pop()
            self.phase[row] = phase
            return row
        self.volume.append(0)
        self.phase.append(phase)
        return len(self.volume) - 1

    def close(self, row: int) -> None:
        """Give back the row of a prop, once it is empty."""
        self._spare.append(row)

    def row_of(self, u: int, v: int) -> int:
        across, down = u >> BLOCK_BITS, v >> BLOCK_BITS
        row: int = self._rows.item(down, across)
        if not row:
            row = self._rows[down, across] = self.open(across * 13 + down * 22)
        return row

    def rows_of(self, u: Array, v: Array) -> Array:
        """The row for each tile. Every tile must lie on the level."""
        places = (v >> BLOCK_BITS) * self.range.right + (u >> BLOCK_BITS)
        rows: Array = self._rows.take(places)
        for index in (rows == 0).nonzero()[0].tolist():
            rows[index] = self.row_of(int(u[index]), int(v[index]))
        return rows

    def rows_at(self, x: Array, y: Array) -> Array:
        return self.rows_of(*self._projection.tile_of(x.astype(np.int64), y.astype(np.int64)))

    def homes_of(self, records: Array, u: Array, v: Array) -> Array:
        """The tiles whose blocks hold some marks. A star may count against the next tile, or a
        busy block, which keeps only its latest stars, would show as a square among the rest."""
        luck = (records[:, 0] + 5 * records[:, 1] & 63) * (records[:, 3] < _END_OF_STARS)
        tiles: Array = _STRAY.take(luck, 1)
        tiles[0] += u
        tiles[1] += v
        np.minimum(abs(tiles), self._last_tile, out=tiles)
        return tiles

    def rows_of_marks(self, records: Array, u: Array, v: Array) -> Array:
        homes = self.homes_of(records, u, v)
        return self.rows_of(homes[0], homes[1])

    def rows_in(self, blocks: Box) -> Array:
        """The rows of a range of blocks that lies on the level, [down, across]."""
        return self._rows[blocks.within(self.range)]

    def rows_under(self, pixels: Box, stray: int = 0) -> Array:
        """The rows of the blocks under a box, or within `stray` tiles of it."""
        left, top, right, bottom = self._projection.tiles_under(pixels)
        if right + stray <= 0 or bottom + stray <= 0:
            return np.zeros(0, np.int32)
        rows = self._rows[
            max(0, top - stray >> BLOCK_BITS) : (bottom + stray - 1 >> BLOCK_BITS) + 1,
            max(0, left - stray >> BLOCK_BITS) : (right + stray - 1 >> BLOCK_BITS) + 1,
        ].ravel()
        stained: Array = rows[rows.astype(bool)]
        return stained
