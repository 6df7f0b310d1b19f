"""Marks to art pixels, cut to the surfaces that they lie on."""

import numpy as np

from retroblood.arrays import Array, counting
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.faces import GROUND
from retroblood.level.footing import foot_rows
from retroblood.level.rays import hidden, may_hide
from retroblood.level.terrain import ABSORB, WALL
from retroblood.render.raster import Raster
from retroblood.render.solids import limits_on_solids
from retroblood.store.marks import SHAPE, TINT, X, Y, Z, screen_y

KEY = 2  # a pixel is a row of (x, y, key, 0)


def shows_only_floor(level: Level, box: Box) -> bool:
    """Whether clipping to the level's bounds is all that a box of map pixels needs."""
    above = level.wall_height and box.top < level.terrain.bounds.top  # where only walls can show
    if level.view == "top-down" and not (above or level.terrain.used & (WALL | ABSORB)):
        return True
    return level.faces.all_ground(box)


def stamp(raster: Raster, records: Array, y: Array) -> tuple[Array, Array]:
    """Every pixel of some marks, and how many each has."""
    places = np.zeros((len(records), 4), np.int32)
    places[:, X], places[:, Y], places[:, KEY] = records[:, X], y, records[:, TINT]
    if raster.grain > 1:
        places[:, :KEY] //= raster.grain
    return raster.stamps.lay(records[:, SHAPE], places)


def mark_pixels(raster: Raster, records: Array, art: Box) -> Array:
    """The pixels of the level's marks that show within a box of art pixels."""
    level, grain = raster.store.level, raster.grain
    across, down = raster.store.mark_reach
    near = raster.map_under_art(art).padded(across + grain, down + grain)
    y = screen_y(level, records)
    shown = near.holds(records[:, X], y) & (records[:, Z] >= 0)
    if np.count_nonzero(shown) < len(shown):
        records, y = records.compress(shown, 0), y.compress(shown)
    pixels, counts = stamp(raster, records, y)
    if not len(pixels) or shows_only_floor(level, near):
        shown = art.holds(pixels[:, X], pixels[:, Y])
    else:
        shown = _on_own_surface(raster, records, counts, pixels, art)
    return pixels if np.count_nonzero(shown) == len(shown) else pixels.compress(shown, 0)


def _on_own_surface(
    raster: Raster, records: Array, counts: Array, pixels: Array, art: Box
) -> Array:
    level, box = raster.store.level, raster.map_under_art(art)
    marks = records[:, :TINT].T.astype(np.int64, order="C")
    x, y = raster.map_of_art(pixels[:, X]), raster.map_of_art(pixels[:, Y])
    owner = counting(len(counts)).repeat(counts)
    faces, height = level.faces.at(x, y), marks[Z]
    shown: Array = faces == height.take(owner)
    if level.view == "side":
        flat = height.nonzero()[0]
        if len(flat) < len(counts):
            left, top, width, depth = limits_on_solids(raster, marks, box).take(owner, 1)
            shown &= (x - left).view(np.uint64) < width.view(np.uint64)
            shown &= (y - top).view(np.uint64) < depth.view(np.uint64)
        else:
            shown &= box.holds(x, y)
    else:
        if len(upright := height.nonzero()[0]):
            reach = max(raster.store.foot_reach, raster.store.mark_reach[0] + 2 * raster.grain)
            rows, starts = foot_rows(level.terrain, marks[X], marks[Y], upright, reach)
            on_own_wall = rows.take(starts.take(owner) + x, mode="clip") == y + faces
            np.copyto(shown, on_own_wall, where=faces > GROUND)
        shown &= box.holds(x, y)
        flat = (height == GROUND).nonzero()[0]
    if len(flat) and level.terrain.used & WALL:
        spots = marks.take(flat, 1)
        extent = raster.stamps.reach(spots[SHAPE])
        if raster.grain > 1:
            extent = (extent + 1) * raster.grain
        if doubtful := may_hide(level.terrain, spots[X], spots[Y], extent):
            tested = np.zeros(len(counts), bool)
            tested[flat[doubtful]] = True
            which = (tested.take(owner) & shown).nonzero()[0]
            start_x, start_y = marks[:Z].take(owner.take(which), 1)
            ends = np.array([start_x, x.take(which), start_y, y.take(which)])
            shown[which.take(hidden(level.terrain, ends))] = False
    return shown
