"""The way across a grid of tiles."""

from collections import deque
from collections.abc import Set

type Tile = tuple[int, int]
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1))


def route(floor: Set[Tile], start: Tile, goal: Tile) -> list[Tile]:
    """The tiles after `start` on a shortest way to `goal`, or as near to it as can be reached."""
    came_from = {start: start}
    queue = deque([start])
    while queue and goal not in came_from:
        x, y = here = queue.popleft()
        for across, down in _STEPS:
            there = x + across, y + down
            cuts_no_corner = not (across and down) or {(x + across, y), (x, y + down)} <= floor
            if there in floor and there not in came_from and cuts_no_corner:
                came_from[there] = here
                queue.append(there)
    way = [min(came_from, key=lambda tile: (tile[0] - goal[0]) ** 2 + (tile[1] - goal[1]) ** 2)]
    while way[-1] != start:
        way.append(came_from[way[-1]])
    return way[-2::-1]
