"""A pool's spots in side view: left and right in turn, to a wall, water or the ledge's end."""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from retroblood.level import Level
from retroblood.level.spans import CLEAR, flags_where, span
from retroblood.level.terrain import NO_FLOOR, WALL
from retroblood.motion.spots import RIM_LEAD, SPOTS_PER_TILE, Spot, Spots, level_of

_LONGEST = 5  # tiles each way
_LEDGE = flags_where(lambda flags: flags & NO_FLOOR == WALL)


class _Row(NamedTuple):
    """Pixels count from the source, and tiles from its tile."""

    offsets: list[int]
    tiles: list[int]
    levels: list[int]
    indices: dict[int, list[int]]  # of each tile's spots


@lru_cache(maxsize=256)
def _row(width: int, column: int, left: int, right: int) -> _Row:
    """For a source in a column of its tile. Full tiles overflow from their middles, and share."""
    row = _Row([], [], [], {})
    for number in range(int(2 * _LONGEST * SPOTS_PER_TILE)):
        gone = int(number // 2 * width / SPOTS_PER_TILE)
        offset, room = (gone, right) if number % 2 else (-gone, left)
        if gone < room:
            tile = (column + offset) // width
            indices = row.indices.setdefault(tile, [])
            indices.append(len(row.offsets))
            row.offsets.append(offset)
            row.tiles.append(tile)
            row.levels.append(level_of(len(indices)))
    return row


class LedgeSpots(Spots):
    def __init__(self, level: Level, x: int, y: int) -> None:
        super().__init__(level, x, y)
        terrain, projection = level.terrain, level.projection
        width, lengths = projection.tile_width, []
        for side in (-1, 1):
            free = span(terrain, x, y, (side, 0), CLEAR, _LONGEST * width + 1)
            length = span(terrain, x, y + 1, (side, 0), _LEDGE, min(free, _LONGEST * width))
            if 0 < length < free and not terrain.at_pixel(x + side * length, y + 1) & WALL:
                self.ledge_ends.append((side, length))
            lengths.append(length)
        self._row = row = _row(width, (x - projection.origin_x) % width, *lengths)
        self._u, self._v = u, v = projection.tile_of(x, y)
        self.levels = row.levels
        self.tiles = {(u + tile, v): indices for tile, indices in row.indices.items()}
        if self.ledge_ends:
            nearest = min(length for _, length in self.ledge_ends) - RIM_LEAD * width
            self.first_at_an_end = bisect_left(row.offsets, nearest, key=abs)

    def get(self, index: int) -> Spot | None:
        if index >= len(self.levels):
            return None
        return (
            self._x + self._row.offsets[index],
            self._y,
            self._u + self._row.tiles[index],
            self._v,
        )
