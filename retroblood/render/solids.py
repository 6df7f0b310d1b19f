"""In side view, the box to which a solid keeps each mark on it."""

import struct

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.spans import OPEN, SOLID, span
from retroblood.level.terrain import Terrain
from retroblood.render.raster import Raster
from retroblood.store import shapes
from retroblood.store.marks import SHAPE, X, Y, Z

_TRAIL, _FREE = 4, 5  # the rules for a mark, after one for each way that a crust can face
_RULES = np.full((8, 4), _FREE)  # [family, the first two bits of the pose]
_RULES[shapes.CRUST], _RULES[shapes.TRAIL] = range(4), _TRAIL
_OUT = np.array([*shapes.FACING_STEPS, (0, 0), (0, 0)]).T
_FAR = 1 << 30


def limits_on_solids(raster: Raster, marks: Array, within: Box) -> Array:
    """[left, top, width or height; mark] in map pixels, for marks given as [field, mark].

    A crust goes only as far along its surface as that is bare, and never across a gap. A trail
    is no wider than the solid that it starts on.
    """
    level, shape = raster.store.level, marks[SHAPE]
    terrain, projection = level.terrain, level.projection
    rules = _RULES[shapes.family_of(shape), shape & 3]
    rules[marks[Z].nonzero()[0]] = _FREE
    spots = marks[:Z] + _OUT.take(rules, 1)
    # Among whole tiles, the marks of one tile are all limited alike.
    if not terrain.has_detail:
        spots[X], spots[Y] = projection.tile_of(spots[X], spots[Y])
    spots *= rules != _FREE
    known = terrain.memos.plain((limits_on_solids, raster.grain))
    keys = zip(*spots.tolist(), rules.tolist(), strict=True)
    found = [known.get(key) or known.setdefault(key, _packed(raster, *key)) for key in keys]
    limits = np.frombuffer(b"".join(found), np.int64).reshape(-1, 4).T
    left, top, right, bottom = within
    low, high = np.array([left, top, left, top, right, bottom, right, bottom]).reshape(2, 4, 1)
    limits = np.minimum(np.maximum(limits, low), high, order="C")
    limits[2:] -= limits[:2]
    boxes: Array = limits
    return boxes


def _packed(raster: Raster, x: int, y: int, rule: int) -> bytes:
    level = raster.store.level
    cell = Box(x, y, x + 1, y + 1)
    if not level.terrain.has_detail:
        cell = level.projection.pixels_under(cell)
    reach = max(raster.store.mark_reach) + 2 * raster.grain + max(cell.width, cell.height)
    return struct.pack("4q", *_limits(level.terrain, cell, rule, reach, raster.grain))


def _limits(terrain: Terrain, cell: Box, rule: int, reach: int, grain: int) -> Box:
    """`cell` is the solid that holds a trail, or the air beside a crust."""
    if rule == _FREE:
        return Box(-_FAR, -_FAR, _FAR, _FAR)
    x, y = cell.left, cell.top
    if rule == _TRAIL:
        left, right = (span(terrain, x, y, (way, 0), SOLID, reach) for way in (-1, 1))
        return Box(x + 1 - left, -_FAR, x + right, _FAR) if left else Box(x, y, x, y)
    out_x, out_y = shapes.FACING_STEPS[rule].tolist()
    along = abs(out_y), abs(out_x)
    before = span(terrain, x, y, (-along[X], -along[Y]), OPEN, reach)
    after = span(terrain, x, y, along, OPEN, reach)
    if not before:
        return Box(x, y, x, y)
    x = cell.right if out_x < 0 else x - out_x
    y = cell.bottom if out_y < 0 else y - out_y
    depth = span(terrain, x, y, (-out_x, -out_y), SOLID, reach)
    back, on = (grain, depth) if out_x + out_y < 0 else (depth, grain)
    if out_x:
        return Box(x + 1 - back, y + 1 - before, x + on, y + after)
    return Box(x + 1 - before, y + 1 - back, x + after, y + on)
