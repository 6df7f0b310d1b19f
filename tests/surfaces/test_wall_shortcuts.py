"""What is cached or skipped near walls, each against a slow and obvious way."""

import io
import itertools
from collections import Counter

import numpy as np
import pytest
from playing import play
from surface_scenes import cave, picture

import retroblood as rb
from retroblood.box import Box
from retroblood.level import faces, footing
from retroblood.level.rays import cast, may_hide, paths_from_origin, unblocked
from retroblood.level.spans import OPEN, SOLID, span
from retroblood.level.terrain import WALL
from retroblood.motion import blots
from retroblood.motion.spots import Spots
from retroblood.motion.world import World
from retroblood.render.raster import Raster
from retroblood.render.solids import limits_on_solids
from retroblood.render.underneath import without_fleeting
from retroblood.store import marks, shapes

thin_or_not = pytest.mark.parametrize("thin", [False, True])
from_above = pytest.mark.parametrize("view", ["top-down", "isometric"])


def maze(view, thin, **options):
    dice = np.random.default_rng(5)
    level = rb.Level.from_grid(
        dice.random((12, 12)) < 0.25, (14, 9), view=view, origin=(31, -17), **options
    )
    if thin:
        level.add_walls([(60, 20, 1, 50), rb.Polygon([(40, 10), (70, 70), (120, 50)], False)])
    return level


def scattered(level, count):
    left, top, right, bottom = level.terrain.bounds.padded(20, 20)
    dice = np.random.default_rng(6)
    return dice.integers(left, right, count), dice.integers(top, bottom, count)


def walked(level, x, y, step, wall, limit):
    ahead = (level.terrain.at_pixel(x + i * step[0], y + i * step[1]) for i in range(limit))
    return len(list(itertools.takewhile(lambda flags: bool(flags & WALL) == wall, ahead)))


@from_above
def test_a_boxs_outermost_tiles_are_the_same_from_any_two_corners(view):
    level = maze(view, False)
    x, y = (axis.reshape(2, -1) for axis in scattered(level, 400))
    u, v = np.sort(level.projection.tile_spans(x, y), 1)
    for i in range(200):
        box = Box(x[:, i].min(), y[:, i].min(), x[:, i].max() + 1, y[:, i].max() + 1)
        assert level.projection.tiles_under(box) == (u[0, i], v[0, i], u[1, i] + 1, v[1, i] + 1)


@thin_or_not
def test_a_span_ends_where_a_walk_does(thin):
    level = maze("side", thin)
    for x, y in np.transpose(scattered(level, 300)).tolist():
        for step, same in itertools.product(shapes.FACING_STEPS.tolist(), (OPEN, SOLID)):
            expected = walked(level, x, y, step, same is SOLID, 30)
            assert span(level.terrain, x, y, step, same, 30) == expected


@thin_or_not
def test_a_crust_is_limited_to_its_bare_surface_and_the_solid_behind_it(thin):
    level = maze("side", thin)
    store = World(level, rb.Config(), np.random.default_rng(0)).store
    raster, reach, checked = Raster(store), max(store.mark_reach), 0
    for x, y in np.transpose(scattered(level, 4000)).tolist():
        for facing, (out_x, out_y) in enumerate(shapes.FACING_STEPS.tolist()):
            if not level.is_wall((x, y)) or level.is_wall((x + out_x, y + out_y)):
                continue
            mark = np.array([[x], [y], [0], [shapes.shape_of(shapes.CRUST, 9, facing)]])
            near = Box(x, y, x + 1, y + 1).padded(reach - 1, reach - 1)
            left, top, width, height = limits_on_solids(raster, mark, near)[:, 0]
            lengths = {(out_x, out_y): 1}
            lengths[-out_x, -out_y] = walked(level, x, y, (-out_x, -out_y), True, reach)
            for step in ((out_y, out_x), (-out_y, -out_x)):
                lengths[step] = walked(level, x + out_x, y + out_y, step, False, reach)
            assert (x + 1 - left, left + width - x) == (lengths[-1, 0], lengths[1, 0])
            assert (y + 1 - top, top + height - y) == (lengths[0, -1], lengths[0, 1])
            checked += 1
    assert checked > 50


@from_above
@thin_or_not
def test_a_box_of_terrain_is_that_of_its_pixels(view, thin):
    level = maze(view, thin)
    for i, (x, y) in enumerate(np.transpose(scattered(level, 100)).tolist()):
        box = Box(x, y, x + 1 + i % 41, y + 1 + i % 29)
        rows, columns = range(box.top, box.bottom), range(box.left, box.right)
        expected = [[level.terrain.at_pixel(column, row) for column in columns] for row in rows]
        assert level.terrain.within(box).tolist() == expected


@thin_or_not
@pytest.mark.parametrize(
    ("view", "height"), [("top-down", 0), ("top-down", 12), ("isometric", 20), ("side", 0)]
)
def test_a_run_of_faces_is_that_of_its_pixels(view, height, thin):
    level = maze(view, thin, wall_height=height)
    x, y = scattered(level, 500)
    x &= -8
    found = level.faces.runs_at(x, y, 8)
    assert len(np.unique(found)) > 1
    assert (found == level.faces.at(x[:, None] + np.arange(8), y[:, None])).all()


def test_paths_from_the_origin_stop_where_cast_rays_do():
    terrain, dice = maze("top-down", True).terrain, np.random.default_rng(3)
    x, y = scattered(maze("top-down", True), 400)
    way = dice.uniform(-70, 70, (2, 400))
    hits = cast(terrain, x + 0.5, y + 0.5, x + 0.5 + way[0], y + 0.5 + way[1])
    path = paths_from_origin(way) + np.array([x, y])[..., None]
    blocked = terrain.at(*path) & WALL > 0
    assert 100 < len(hits.ray) < 400
    assert sorted(hits.ray) == blocked.any(1).nonzero()[0].tolist()
    assert (path[:, hits.ray, blocked.argmax(1)[hits.ray]] == hits[4:]).all()


@from_above
@thin_or_not
def test_a_foot_line_holds_only_feet_and_goes_on_while_one_is_beside_it(view, thin):
    terrain, lengths = maze(view, thin).terrain, []
    wall = terrain.within(terrain.bounds) & WALL > 0
    feet = np.argwhere(wall[:-1] & ~wall[1:])[::3]
    feet += terrain.bounds.top + 1, terrain.bounds.left
    for (y, x), way in itertools.product(feet.tolist(), (-1, 1)):
        line = footing.foot_line(terrain, x, y, 20)[20::way]
        rows = list(itertools.takewhile(lambda row: row != footing.NO_FOOT, line))
        assert all(footing.is_foot(terrain, x + way * i, row) for i, row in enumerate(rows))
        assert len(rows) == 21 or not footing.is_foot(terrain, x + way * len(rows), rows[-1])
        lengths.append(len(rows))
    assert min(lengths) == 1 and max(lengths) == 21


@from_above
@thin_or_not
def test_a_foot_line_does_not_depend_on_which_were_traced_before(view, thin):
    level, fresh = maze(view, thin), maze(view, thin).terrain
    bounds = level.terrain.bounds
    wall = level.terrain.within(bounds) & WALL > 0
    rows, columns = (wall[:-1] & ~wall[1:]).nonzero()
    feet = np.transpose([columns + bounds.left, rows + bounds.top + 1])
    for x, y in np.random.default_rng(1).permutation(feet).tolist():
        left, right = (footing._trace(fresh, x, y, way, 9) for way in (-1, 1))
        assert list(footing.foot_line(level.terrain, x, y, 9)) == [*left[::-1], y, *right]


def test_a_foot_line_that_climbs_past_a_thin_wall_does_not_lead_back_under_it():
    level = rb.Level((4, 4), 32)
    level.add_walls([(20, 39, 20, 1), (40, 20, 20, 18)])
    assert list(footing.foot_line(level.terrain, 39, 40, 2)) == [40, 40, 40, 38, 38]
    assert list(footing.foot_line(level.terrain, 40, 38, 2)) == [footing.NO_FOOT] * 2 + [38] * 3


def test_a_wall_that_keeps_moving_needs_no_more_pages_of_faces():
    level = rb.Level((8, 8), 32, wall_height=20)
    x, y = scattered(level, 200)
    for step in range(100):
        level.add_walls([wall := (step, 70, 90, 20)])
        assert level.faces.at(x, y).max() > faces.GROUND
        level.remove_walls([wall])
    assert level.faces._page_count < 16


@thin_or_not
def test_no_wall_hides_anything_near_a_pixel_that_is_not_suspected(thin):
    level = maze("top-down", thin)
    terrain, (x, y) = level.terrain, scattered(level, 300)
    is_open = terrain.at(x, y) & WALL == 0
    x, y, reach = x[is_open], y[is_open], np.arange(is_open.sum()) % 12
    suspected = may_hide(terrain, x, y, reach)
    assert 10 < len(suspected) < len(x) - 100
    for i in set(range(len(x))) - set(suspected):
        box = Box(x[i], y[i], x[i] + 1, y[i] + 1).padded(reach[i], reach[i])
        rows, columns = (terrain.within(box) & WALL == 0).nonzero()
        starts = np.full(len(rows), x[i] + 0.5), np.full(len(rows), y[i] + 0.5)
        assert unblocked(terrain, *starts, columns + box.left + 0.5, rows + box.top + 0.5).all()


def test_faces_are_the_same_for_pixels_far_apart_as_for_each_alone():
    grid = np.random.default_rng(2).random((200, 200)) < 0.3
    together, alone = (rb.Level.from_grid(grid, 32, wall_height=20) for _ in range(2))
    x, y = scattered(together, 3 * faces._MAX_PAGES)
    found = together.faces.at(x, y)
    assert len(set(found.tolist())) > 20
    assert (together.faces.at(x[:900], y[:900]) == found[:900]).all()
    for i in range(0, len(x), 7):
        assert alone.faces.at(x[i : i + 1], y[i : i + 1]) == found[i]


@from_above
@pytest.mark.parametrize("tile", [(32, 32), (48, 24), (45, 27)])
def test_faces_among_repeated_tiles_are_those_of_each_place_alone(view, tile):
    v, u = np.indices((24, 24))
    level = rb.Level.from_grid((u + v // 2) % 3 == 0, tile, view=view, wall_height=20)
    for _ in range(2):
        x, y = scattered(level, 300)
        found = level.faces.at(x, y)
        assert len(set(found.tolist())) > 10
        for i in range(len(x)):
            alone = faces.Faces(level.terrain, False, 20, True)
            assert alone.at(x[i : i + 1], y[i : i + 1]) == found[i]
        level.remove_walls(rb.Tiles(np.ones((9, 24))))


def test_a_hit_joins_the_blot_that_covers_it_best():
    level = rb.Level((16, 12), 32, view="side", back_wall=True)
    store, dice = (
        World(level, rb.Config(), np.random.default_rng(0)).store,
        np.random.default_rng(1),
    )

    def hits(count):
        place = dice.integers(0, 512, count), dice.integers(0, 384, count), faces.BACK
        shape = shapes.shape_of(shapes.BLOT, dice.integers(5, 27, count), 0)
        return blots.new_blots(store, place, shape, 0)

    old = hits(150)
    store.marks.add(store.blocks.rows_at(old[:, marks.X], old[:, marks.Y]), old)
    radii, joined = shapes.RADII[shapes.size_of(old[:, marks.SHAPE])], 0
    for hit in hits(300):
        gaps = np.hypot(*(old - hit)[:, : marks.Z].T) / 32
        near = gaps < (1.7 * radii + 0.3) * store.config.wall_pooling
        expected = old[np.where(near, radii - gaps, -9).argmax()] if near.any() else hit
        (grown,) = blots.Growth(store, hit[None]).grown
        assert grown.blot[: marks.Z] == expected[: marks.Z].tolist()
        joined += near.any()
    assert 50 < joined < 250


def test_an_overflow_that_skips_covered_spots_ends_as_one_that_visits_them(monkeypatch):
    def soaked():
        blood = cave()
        for x in [200, 240, 280, 100] * 12:
            blood.spray((x, 150), (0, 1), count=20, volume=6)
            play(blood, 0.2)
        return blood.store.amount.tolist(), blood.stats()

    quick = soaked()
    monkeypatch.setattr(Spots, "first_uncovered", lambda *_: 0)
    assert soaked() == quick


@pytest.mark.parametrize("variety", [2, 3, 50])
def test_marks_that_came_and_went_cancel_one_for_one(variety):
    records = np.random.default_rng(4).integers(0, variety, (200, marks.FIELDS), np.int32)

    def counted(part):
        return Counter(map(tuple, part[:, : marks.TINT + 1].tolist()))

    kept, added = without_fleeting(records, 120)
    assert counted(kept[:added]) == counted(records[:120]) - counted(records[120:])
    assert counted(kept[added:]) == counted(records[120:]) - counted(records[:120])


def test_a_shower_on_ledges_goes_on_alike_without_what_was_remembered():
    def shower(blood, ticks):
        for tick in ticks:
            kind = "green" if tick % 5 == 0 else None
            blood.spray((200 + tick * 7 % 80, 90), count=30, volume=3, kind=kind)
            blood.update(0.05)

    played, loaded, file = cave(back_wall=True), cave(back_wall=True), io.BytesIO()
    shower(played, range(61))
    assert played.stats().runs > 5 and played.stats().drops > 64
    played.save(file)
    loaded.load(io.BytesIO(file.getvalue()))
    for blood in (played, loaded):
        shower(blood, range(61, 120))
    assert (picture(played) == picture(loaded)).all()
    assert (played.store.amount == loaded.store.amount).all()
