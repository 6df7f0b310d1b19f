"""How far the terrain stays the same along a row or a column of a square grid."""

from collections.abc import Callable

from retroblood.level.terrain import DETAILED, NO_FLOOR, WALL, Terrain

type Flags = frozenset[int]


def flags_where(test: Callable[[int], object]) -> Flags:
    return frozenset(flags for flags in range(DETAILED) if test(flags))


SOLID = flags_where(lambda flags: flags & WALL)
OPEN = flags_where(lambda flags: not flags & WALL)
CLEAR = flags_where(lambda flags: not flags & NO_FLOOR)


def span(terrain: Terrain, x: int, y: int, step: tuple[int, int], same: Flags, limit: int) -> int:
    """How many pixels on end, from (x, y) and up to `limit`, have flags among `same`."""
    projection, (across, down) = terrain.projection, step
    u, column = divmod(x - projection.origin_x, projection.tile_width)
    v, row = divmod(y - projection.origin_y, projection.tile_height)
    size, start = (projection.tile_width, column) if across else (projection.tile_height, row)
    way = across + down
    if way < 0:
        start = size - 1 - start
    gone = 0
    while gone < limit:
        cell = terrain.cell(u, v)
        if cell >= DETAILED:
            pattern = terrain.pattern(cell)
            line = pattern[row] if across else pattern[:, column]
            for further, flags in enumerate(line[::way][start:].tolist()):
                if flags not in same:
                    return min(gone + further, limit)
        elif cell not in same:
            return gone
        gone += size - start
        u, v, start = u + across, v + down, 0
    return limit
