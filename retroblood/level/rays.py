"""Straight lines through the terrain, exact to the pixel."""

import math
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.terrain import DETAILED, OUTSIDE, WALL, Terrain

_STRIDE = 48  # steps marched at once, before the rays that have ended are dropped


class Hits(NamedTuple):
    """The rays that were stopped: the last free pixel of each, and the blocked one after it."""

    ray: Array
    share: Array  # how much of its length the ray covered
    x: Array
    y: Array
    blocked_x: Array
    blocked_y: Array


_NO_HITS = Hits(*np.zeros((6, 0), np.int64))


def pixel(coordinate: Array) -> Array:
    whole: Array = np.floor(coordinate).astype(np.int64)
    return whole


def suspects(terrain: Terrain, x0: Array, y0: Array, x1: Array, y1: Array, flags: int) -> Array:
    """The rays whose box of pixels touches a tile that might stop them."""
    left, right = pixel(np.minimum(x0, x1)), pixel(np.maximum(x0, x1))
    top, bottom = pixel(np.minimum(y0, y1)), pixel(np.maximum(y0, y1))
    x, y = np.array([left, right, right, left]), np.array([top, bottom, top, bottom])
    u, v = terrain.projection.tile_of(x, y)
    u, v = u[:2], v[2:]
    corners = terrain.cells_at(u[:, None], v) & terrain.mask_for(flags)
    wide = (u[1] - u[0] > 1) | (v[1] - v[0] > 1)
    near: Array = (wide | corners.any((0, 1))).nonzero()[0]
    return near


def cast(terrain: Terrain, x0: Array, y0: Array, x1: Array, y1: Array, flags: int = WALL) -> Hits:
    """Walk each ray from pixel to pixel, never diagonally, so that no wall is too thin."""
    if not (terrain.used & flags and len(x0)):
        return _NO_HITS
    rays = suspects(terrain, x0, y0, x1, y1, flags)
    found = []
    done = 0
    while len(rays):
        x, y = x0[rays, None].astype(np.float64), y0[rays, None].astype(np.float64)
        dx, dy = x1[rays, None] - x, y1[rays, None] - y
        steps = np.floor(np.maximum(abs(dx), abs(dy))) + 1
        stride = min(_STRIDE, int(steps.max()) - done)
        shares = np.minimum(np.arange(done, done + stride + 1) / steps, 1)
        # Each step goes across and then down, so the path is x0 x1 x1 x2 x2 by y0 y0 y1 y1 y2.
        path_x = pixel(x + dx * shares).repeat(2, 1)[:, 1:]
        path_y = pixel(y + dy * shares).repeat(2, 1)[:, :-1]
        blocked = (terrain.at(path_x, path_y) & flags) != 0
        stopped = blocked.any(1)
        rows = stopped.nonzero()[0]
        first = blocked[rows].argmax(1)
        free = np.maximum(first - 1, 0)
        ends = path_x[rows, free], path_y[rows, free], path_x[rows, first], path_y[rows, first]
        found.append((rays[rows], shares[rows, free // 2], *ends))
        done += stride
        rays = rays[~stopped & (steps[:, 0] > done)]
    if not found:
        return _NO_HITS
    return Hits(*(np.concatenate(column) for column in zip(*found, strict=True)))


def unblocked(
    terrain: Terrain, x0: Array, y0: Array, x1: Array, y1: Array, flags: int = WALL
) -> Array:
    """True for each ray that nothing stops."""
    passes = np.ones(len(x0), bool)
    passes[cast(terrain, x0, y0, x1, y1, flags).ray] = False
    return passes


def in_sight(terrain: Terrain, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether no wall lies between two points."""
    if not terrain.used & WALL:
        return True
    box = Box.around(min(x0, x1), min(y0, y1), max(x0, x1) + 1, max(y0, y1) + 1)
    if not terrain.may_have(box, WALL):
        return True
    return bool(unblocked(terrain, *np.array([[x0], [y0], [x1], [y1]]))[0])


def reach_down(terrain: Terrain, x: float, y: float, limit: float, flags: int) -> int | None:
    """The last free row of pixels above whatever stops a fall of up to `limit` pixels."""
    bottom = min(y + limit, terrain.bounds.bottom)
    y = max(y, terrain.bounds.top - 1)
    column, start, end = np.array([[x], [y], [max(y, bottom)]])
    hits = cast(terrain, column, start, column, end, flags)
    return int(hits.y[0]) if len(hits.y) else None


def nearest_open(terrain: Terrain, x: float, y: float) -> tuple[float, float] | None:
    """The point itself or, inside a wall, the nearest open one. None if all is wall."""
    column, row = math.floor(x), math.floor(y)
    if not terrain.at_pixel(column, row) & WALL:
        return x, y
    projection = terrain.projection
    for reach in (4, max(projection.tile_width, projection.tile_height)):
        box = Box(column, row, column + 1, row + 1).padded(reach, reach)
        spot = _nearest_open_within(terrain, box, x, y)
        if spot and math.dist(spot, (x, y)) <= reach:
            return spot
    u, v = projection.tile_of(column, row)
    for reach in (4, 32, 256, max(terrain.tiles)):
        tiles = Box(u, v, u + 1, v + 1).padded(reach, reach).overlap(terrain.tiles)
        cells = terrain.cells[tiles.within(terrain.tiles)]
        vs, us = ((cells >= DETAILED) | (cells & WALL == 0)).nonzero()
        us, vs = us + tiles.left, vs + tiles.top
        xs, ys = projection.pixel_of(us + 0.5, vs + 0.5)
        closest = np.argsort(np.hypot(xs - x, ys - y), kind="stable")[:6]
        boxes = (Box(int(us[i]), int(vs[i]), int(us[i]) + 1, int(vs[i]) + 1) for i in closest)
        spots = (_nearest_open_within(terrain, projection.pixels_under(b), x, y) for b in boxes)
        if best := min(filter(None, spots), key=lambda s: math.dist(s, (x, y)), default=None):
            return best
    return None


def _nearest_open_within(
    terrain: Terrain, box: Box, x: float, y: float
) -> tuple[float, float] | None:
    rows, columns = (terrain.within(box) & (WALL | OUTSIDE) == 0).nonzero()
    if not len(rows):
        return None
    xs, ys = columns + (box.left + 0.5), rows + (box.top + 0.5)
    best = ((xs - x) ** 2 + (ys - y) ** 2).argmin()
    return float(xs[best]), float(ys[best])
