"""Marks to art pixels, cut to the surfaces that they lie on."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.faces import GROUND, WALL_TOP
from retroblood.level.rays import clear, suspects
from retroblood.level.terrain import ABSORB, WALL
from retroblood.render.raster import Raster
from retroblood.store import shapes
from retroblood.store.marks import SHAPE, TINT, X, Y, Z

KEY = 2  # a pixel is a row of (x, y, key, 0)


def shows_only_floor(level: Level, box: Box) -> bool:
    """Whether clipping to the level's bounds is all that a box of map pixels needs."""
    if level.view == "top-down" and not level.terrain.used & (WALL | ABSORB):
        return True
    return level.faces.all_ground(box)


def screen_y(level: Level, records: Array) -> Array:
    on_faces = level.wall_height and level.view != "side"
    y: Array = records[:, Y] - records[:, Z] if on_faces else records[:, Y]
    return y


def stamp(raster: Raster, records: Array, y: Array) -> tuple[Array, Array]:
    """Every pixel of some marks, and how many each has."""
    places = np.zeros((len(records), 4), np.int32)
    places[:, X], places[:, Y], places[:, KEY] = records[:, X], y, records[:, TINT]
    if raster.grain > 1:
        places[:, :KEY] //= raster.grain
    return raster.stamps.lay(records[:, SHAPE], places)


def mark_pixels(raster: Raster, records: Array, art: Box) -> Array:
    """The pixels of the level's marks that show within a box of art pixels."""
    level = raster.store.level
    near = raster.map_under_art(art).padded(*(r + raster.grain for r in raster.store.mark_reach))
    y = screen_y(level, records)
    shown = near.holds(records[:, X], y) & (records[:, Z] >= 0)
    if not shown.all():
        records, y = records[shown], y[shown]
    pixels, counts = stamp(raster, records, y)
    shown = art.holds(pixels[:, X], pixels[:, Y])
    if len(pixels) and not shows_only_floor(level, near):
        which = shown.nonzero()[0]
        owner = np.arange(len(records)).repeat(counts).take(which)
        x, y = (
            raster.map_of_art(pixels[:, X].take(which)),
            raster.map_of_art(pixels[:, Y].take(which)),
        )
        shown[which] = _on_own_surface(raster, records, owner, x, y)
    return pixels if shown.all() else pixels.compress(shown, 0)


def _on_own_surface(raster: Raster, records: Array, owner: Array, x: Array, y: Array) -> Array:
    level = raster.store.level
    faces = level.faces.at(x, y)
    height = records[:, Z].take(owner)
    if level.view == "side":
        return _in_side_view(raster, records, owner, x, y, faces == height)
    shown: Array = (faces == GROUND) & (height == GROUND)
    if level.terrain.used & WALL:
        _cut_by_walls(raster, records, owner, x, y, shown)
        on_face = ((height > GROUND) & (faces > GROUND) & (faces < WALL_TOP)).nonzero()[0]
        if len(on_face):
            marks = records.take(owner[on_face], 0)
            shown[on_face] = _on_same_wall(raster, marks, x[on_face], y[on_face] + faces[on_face])
    return shown


def _cut_by_walls(
    raster: Raster, records: Array, owner: Array, x: Array, y: Array, shown: Array
) -> None:
    """Unset the pixels that a wall hides from their mark's centre."""
    terrain = raster.store.level.terrain
    across, down = raster.store.level.projection.unit
    reach = shapes.reach_of(records[:, SHAPE])
    across, down = reach * across + raster.grain + 1, reach * down + raster.grain + 1
    mark_x, mark_y = records[:, X] + 0.5, records[:, Y] + 0.5
    near = np.zeros(len(records), bool)
    corners = mark_x - across, mark_y - down, mark_x + across, mark_y + down
    near[suspects(terrain, *corners, WALL)] = True
    which = (shown & near.take(owner)).nonzero()[0]
    mark = owner[which]
    shown[which] = clear(terrain, mark_x[mark], mark_y[mark], x[which] + 0.5, y[which] + 0.5)


def _on_same_wall(raster: Raster, marks: Array, x: Array, foot: Array) -> Array:
    """A face continues from a mark's if their feet are joined, straight or round one corner."""
    level = raster.store.level
    width, height = level.tile_size
    slope = height / width if level.view == "isometric" else 0.0
    dx, dy = x - marks[:, X], foot - marks[:, Y]
    joined: Array = abs(dy) <= abs(dx) * max(slope, 0.5) + 1 + raster.grain
    if level.terrain.has_detail:  # a thin wall may stand out from the face between them
        x0, y0, x1, y1 = marks[:, X] + 0.5, marks[:, Y] + 2.5, x + 0.5, foot + 2.5
        corner_x = (x0 + x1) / 2 + (np.sign(dx) * dy / (2 * slope) if slope else 0)
        corner_y = y0 + abs(corner_x - x0) * slope
        round_corner = clear(level.terrain, x0, y0, corner_x, corner_y)
        round_corner &= clear(level.terrain, corner_x, corner_y, x1, y1)
        joined &= round_corner | clear(level.terrain, x0, y0, x1, y1)
    return joined


def _in_side_view(
    raster: Raster, records: Array, owner: Array, x: Array, y: Array, shown: Array
) -> Array:
    """Back-wall marks stop at solids. A crust stops where the open air beside its surface does."""
    shape = records[:, SHAPE].take(owner)
    on_back = shown & (records[:, Z].take(owner) > GROUND)
    crust = (shown & (shapes.family_of(shape) == shapes.CRUST)).nonzero()[0]
    shown &= ~on_back
    _cut_by_walls(raster, records, owner, x, y, on_back)
    shown |= on_back
    step_x, step_y = shapes.FACING_STEPS[shape[crust] & 3].T
    mark_x, mark_y = records[owner[crust], X], records[owner[crust], Y]
    air_x, air_y = mark_x + step_x + 0.5, mark_y + step_y + 0.5
    end_x, end_y = np.where(step_x, air_x, x[crust] + 0.5), np.where(step_y, air_y, y[crust] + 0.5)
    inside = (x[crust] - mark_x) * step_x + (y[crust] - mark_y) * step_y < raster.grain
    shown[crust] = inside & clear(raster.store.level.terrain, air_x, air_y, end_x, end_y)
    return shown
