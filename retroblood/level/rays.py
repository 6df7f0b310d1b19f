"""Straight lines through the terrain, exact to the pixel."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, batches
from retroblood.box import Box
from retroblood.level.terrain import DETAILED, OUTSIDE, WALL, Terrain

_STRIDE = 48  # steps marched at once, before the rays that have ended are dropped
_BATCH = 768  # rays
_FIRST_LOOK = 17  # pixels round a point in a wall: searching fewer is no quicker
_EITHER_WAY = np.array([[-1], [1]])


def _legs(steps: int) -> Array:
    """Each step goes across and then down, so a path is x0 x1 x1 x2 x2 by y0 y0 y1 y1 y2."""
    legs: Array = (np.arange(2.0 * steps + 1) + np.array([1, 0])[:, None, None]) // 2
    return legs


_LEGS = _legs(_STRIDE)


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


def _suspects(terrain: Terrain, x: Array, y: Array, flags: int) -> Array:
    """The rays whose box of pixels touches a tile that might stop them. Both are [end, ray]."""
    u, v = terrain.projection.tile_spans(x, y)
    corners = terrain.cells_at(u, v[:, None])
    either = corners[0] | corners[1]
    near = (either[0] | either[1]) & terrain.mask_for(flags)
    wide = (abs(u[1] - u[0]) | abs(v[1] - v[0])) >> 1
    rays: Array = (wide | near).nonzero()[0]
    return rays


def _steps_along(way: Array) -> Array:
    lengths = abs(way)
    steps: Array = np.floor(np.maximum(lengths[0], lengths[1])) + 1
    return steps


def paths_from_origin(way: Array) -> Array:
    """The pixels that `cast` would walk from the middle of pixel (0, 0), [x or y, ray, leg]."""
    steps = _steps_along(way[..., None])
    return pixel(way[..., None] * (np.minimum(_legs(int(steps.max())), steps) / steps) + 0.5)


def cast(terrain: Terrain, x0: Array, y0: Array, x1: Array, y1: Array, flags: int = WALL) -> Hits:
    """Walk each ray from pixel to pixel, never diagonally, so that no wall is too thin."""
    if not (terrain.used & flags and len(x0)):
        return _NO_HITS
    ends = np.array([x0, x1, y0, y1], np.float64)
    whole = pixel(ends)
    rays = _suspects(terrain, whole[:2], whole[2:], flags)
    if len(rays) > _BATCH:  # rays march as far as the longest beside them
        rays = rays.take(_steps_along(ends[1::2] - ends[::2]).take(rays).argsort())
    parts = batches(len(rays), _BATCH)
    found = [hits for part in parts for hits in _march(terrain, ends, rays[part], flags)]
    if len(found) > 1:
        return Hits(*(np.concatenate(column) for column in zip(*found, strict=True)))
    return found[0] if found else _NO_HITS


def _march(terrain: Terrain, ends: Array, rays: Array, flags: int) -> Iterator[Hits]:
    done = 0
    while len(rays):
        own = ends.take(rays, 1)[..., None]
        start = own[::2]
        way = own[1::2] - start
        steps = _steps_along(way)
        longest = int(steps.item(steps.argmax()))
        stride = min(_STRIDE, longest - done)
        shares = np.minimum(_LEGS[..., : 2 * stride + 1] + done, steps) / steps
        path = pixel(way * shares + start)
        blocked = terrain.at(path[0], path[1]) & flags
        first = blocked.astype(bool).argmax(1)
        spots = first + np.arange(0, blocked.size, 2 * stride + 1)
        stopped = blocked.take(spots)
        rows = stopped.nonzero()[0]
        spots = spots.take(rows)
        free = spots - np.sign(first.take(rows))
        path = path.reshape(2, -1)
        before, after = path.take(free, 1), path.take(spots, 1)
        share = shares[1].take(free)
        yield Hits(rays.take(rows), share, before[0], before[1], after[0], after[1])
        done += stride
        if done == longest:
            break
        rays = rays[(stopped == 0) & (steps[:, 0] > done)]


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
    left, top, right, bottom = math.floor(x0), math.floor(y0), math.floor(x1), math.floor(y1)
    if left > right:
        left, right = right, left
    if top > bottom:
        top, bottom = bottom, top
    if not terrain.may_have(Box(left, top, right + 1, bottom + 1), WALL):
        return True
    return bool(unblocked(terrain, *np.array([[x0], [y0], [x1], [y1]]))[0])


def _not_side_by_side(terrain: Terrain, u: Array, v: Array) -> Array:
    """Which pairs of tiles, [2, pair], are not plain ones that touch. In those no wall can hide
    one open pixel from another, so few pixels need a ray."""
    doubtful = abs(u[1] - u[0]) + abs(v[1] - v[0]) > 1
    if terrain.has_detail:
        cells = terrain.cells_at(u, v)
        doubtful |= cells[0] | cells[1] >= DETAILED
    pairs: Array = doubtful.nonzero()[0]
    return pairs


def hidden(terrain: Terrain, ends: Array) -> Array:
    """Which pairs of open pixels, given as [x0, x1, y0 or y1; pair], have a wall between them."""
    rays = _not_side_by_side(terrain, *terrain.projection.tile_of(ends[:2], ends[2:]))
    if not len(rays):
        return rays
    x0, x1, y0, y1 = ends.take(rays, 1) + 0.5
    return rays.take(cast(terrain, x0, y0, x1, y1).ray)


def tiles_round(terrain: Terrain, x: Array, y: Array, reach: Array) -> tuple[Array, Array]:
    """The outermost tiles within `reach` of some pixels, across and down, as [2, pixel]."""
    reach = reach * _EITHER_WAY
    return terrain.projection.tile_spans(x + reach, y + reach)


def may_hide(terrain: Terrain, x: Array, y: Array, reach: Array) -> list[int]:
    """The open pixels from which a wall might hide another within `reach` across and down."""
    u, v = tiles_round(terrain, x, y, reach)
    which = _not_side_by_side(terrain, u, v)
    if not len(which):
        return []
    spans = zip(*u.take(which, 1).tolist(), *v.take(which, 1).tolist(), strict=True)
    known = terrain.memos.plain(may_hide)
    doubtful = []
    for index, span in zip(which.tolist(), spans, strict=True):
        if (convex := known.get(span)) is None:
            convex = known[span] = _is_convex(terrain, *span)
        if not convex:
            doubtful.append(index)
    return doubtful


def _is_convex(terrain: Terrain, u0: int, u1: int, v0: int, v1: int) -> bool:
    """Whether a range of tiles has none with detail, and its open ones make a rectangle."""
    cells = terrain.cells_in(Box(min(u0, u1), min(v0, v1), max(u0, u1) + 1, max(v0, v1) + 1))
    return _open_ones_make_a_rectangle(cells.tobytes(), cells.shape)


@lru_cache(maxsize=2048)  # a level repeats a few arrangements of tiles
def _open_ones_make_a_rectangle(data: bytes, shape: tuple[int, ...]) -> bool:
    cells = np.frombuffer(data, np.uint32).reshape(shape)
    is_open = cells & WALL == 0
    filled = is_open.any(0).nonzero()[0], is_open.any(1).nonzero()[0]
    area = math.prod(int(line[-1] - line[0]) + 1 if len(line) else 0 for line in filled)
    return bool(cells.max() < DETAILED and area == np.count_nonzero(is_open))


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
    sides = projection.tile_width, projection.tile_height
    for reach in (min(min(sides) // 2 + 1, _FIRST_LOOK), max(sides)):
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
