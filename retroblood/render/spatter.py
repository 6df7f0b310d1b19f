"""Marks to art pixels, cut to the surfaces that they lie on."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.faces import GROUND, WALL_TOP
from retroblood.level.footing import on_foot_lines
from retroblood.level.rays import unblocked
from retroblood.level.terrain import ABSORB, DETAILED, WALL
from retroblood.render.raster import Raster
from retroblood.store import shapes
from retroblood.store.marks import SHAPE, TINT, X, Y, Z, screen_y

KEY = 2  # a pixel is a row of (x, y, key, 0)


def shows_only_floor(level: Level, box: Box) -> bool:
    """Whether clipping to the level's bounds is all that a box of map pixels needs."""
    if level.view == "top-down" and not level.terrain.used & (WALL | ABSORB):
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
    shown: Array = faces == height
    if level.view == "side":
        on_solid = shown & (height == GROUND)
        _cut_by_walls(raster, records, owner, x, y, shown, shown & ~on_solid)
        _cut_on_solids(raster, records, owner, x, y, shown, on_solid)
        return shown
    shown &= height == GROUND
    if level.terrain.used & WALL:
        _cut_by_walls(raster, records, owner, x, y, shown, shown)
        on_face = ((height > GROUND) & (faces > GROUND) & (faces < WALL_TOP)).nonzero()[0]
        if len(on_face):
            upright = records[:, Z] > GROUND
            mark = (upright.cumsum() - 1).take(owner.take(on_face))
            feet = x.take(on_face), y.take(on_face) + faces.take(on_face)
            reach = raster.store.mark_reach[0]
            shown[on_face] = on_foot_lines(level.terrain, records[upright], mark, *feet, reach)
    return shown


def _cut_by_walls(
    raster: Raster, records: Array, owner: Array, x: Array, y: Array, shown: Array, tested: Array
) -> None:
    """Of the pixels to be tested, unset those that a wall hides from their mark's centre."""
    level = raster.store.level
    terrain, which = level.terrain, tested.nonzero()[0]
    if not (len(which) and terrain.used & WALL):
        return
    mark, x, y = owner.take(which), x.take(which), y.take(which)
    mark_x, mark_y = records[:, :Z].T.astype(np.int64)
    mark_u, mark_v = level.projection.tile_of(mark_x, mark_y)
    u, v = level.projection.tile_of(x, y)
    # Within two plain tiles side by side there is nothing to hide a pixel, so few need a ray.
    doubtful = abs(u - mark_u.take(mark)) + abs(v - mark_v.take(mark)) > 1
    if terrain.has_detail:
        doubtful |= (terrain.cells_at(mark_u, mark_v) >= DETAILED).take(mark)
        doubtful |= terrain.cells_at(u, v) >= DETAILED
    rays = doubtful.nonzero()[0]
    mark = mark.take(rays)
    ends = np.array([mark_x.take(mark), mark_y.take(mark), x.take(rays), y.take(rays)]) + 0.5
    shown[which.take(rays)] = unblocked(terrain, ends[0], ends[1], ends[2], ends[3])


def _cut_on_solids(
    raster: Raster, records: Array, owner: Array, x: Array, y: Array, shown: Array, tested: Array
) -> None:
    """A crust goes only as far along its surface as that is bare, and never across a gap.
    A trail is no wider than the solid that it starts on."""
    terrain, family = raster.store.level.terrain, shapes.family_of(records[:, SHAPE])

    def within(marks: Array, mark: Array, gone: Array, step: Array, wall: bool) -> Array:
        """Whether it is all wall, or all open, for `gone` steps from each pixel's mark."""
        steps = np.arange(max(0, int(gone.max())) + 1)
        path = marks[:, :Z, None] + step[..., None] * steps
        same = (terrain.at(path[:, X], path[:, Y]) & WALL > 0) == wall
        kept: Array = gone < np.logical_and.accumulate(same, 1).sum(1).take(mark)
        return kept

    for wanted in (shapes.CRUST, shapes.TRAIL):
        which = (tested & (family == wanted).take(owner)).nonzero()[0]
        if not len(which):
            continue
        marks, mark = records[family == wanted], ((family == wanted).cumsum() - 1)[owner[which]]
        dx, dy = x.take(which) - marks[:, X].take(mark), y.take(which) - marks[:, Y].take(mark)
        if wanted == shapes.TRAIL:
            along, step, kept = dx, np.array([1, 0]), np.ones(len(which), bool)
        else:
            out = shapes.FACING_STEPS[marks[:, SHAPE] & 3]
            out_x, out_y = out[:, X].take(mark), out[:, Y].take(mark)
            depth = -dx * out_x - dy * out_y
            kept = (depth > -raster.grain) & within(marks, mark, depth, -out, True)
            along, step, marks = np.where(out_x, dy, dx), abs(out[:, ::-1]), marks[:, :Z] + out
        for way in (-1, 1):
            kept &= within(marks, mark, way * along, way * step, wanted == shapes.TRAIL)
        shown[which] = kept
