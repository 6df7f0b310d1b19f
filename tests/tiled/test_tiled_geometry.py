import itertools

import numpy as np
import pytest
from tiled_samples import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    FULL,
    ROOM,
    Level,
    box,
    chunked,
    layer,
    level_of,
    objects,
    only,
    save,
    tag,
    tile,
    tileset,
)

from retroblood.level.regions import Tiles
from retroblood.level.terrain import OUTSIDE, WALL
from retroblood.level.tiled import read_tiled

DIAMONDS = {"orientation": "isometric", "tilewidth": 32, "tileheight": 16}


def check(test, inside, outside):
    assert [point for point in inside if not test(point)] == []
    assert [point for point in outside if test(point)] == []


def test_negative_chunks_keep_their_pixels(tmp_path):
    chunks = {(-16, -16): ROOM, (0, 0): ROOM, (900, 0): only()}
    level = level_of(tmp_path, chunked("walls", chunks), infinite=1)
    assert (level.size, tuple(level.origin)) == ((20, 19), (-256, -256))
    check(level.is_wall, [(-250, -250), (56, 40)], [(-230, -230), (-8, -8), (24, 24)])


def test_offsets_add_up_through_groups(tmp_path):
    inner = tag("group", layer("walls", only((0, 0)), offsetx=1.5), offsetx=4, offsety=3)
    assert read_tiled(save(tmp_path, tag("group", inner, offsety=2))).walls == [(5.5, 5, 16, 16)]


def test_whole_tiles_stay_tiles(tmp_path):
    art = tileset(tile(0, box(0, 0)))
    parts = [art, layer("solid", only((0, 0), (3, 0)), offsetx=16), objects("wall", box(0, 32, 32))]
    for shape in ({}, {"orientation": "isometric"}):
        (region,) = read_tiled(save(tmp_path, *parts[1:], **shape), walls="wall").walls
        assert region.grid.tolist() == only((0, 2), (1, 2))
    (region,) = read_tiled(save(tmp_path, *parts)).walls
    assert region.grid.tolist() == only((1, 0), (0, 2), (1, 2))


def test_object_shapes(tmp_path):
    def walls(thing):
        return level_of(tmp_path, tileset(), objects("walls", thing)).is_wall

    check(walls(box(8, 8, 48, 32, tag("ellipse"))), [(32, 24), (11, 24)], [(11, 11), (53, 37)])
    check(walls(box(0, 8, 64, 24, tag("capsule"))), [(14, 10), (3, 20)], [(1, 9), (62, 30)])
    check(walls(box(32, 8, 30, 10, rotation=90)), [(27, 12), (27, 35)], [(40, 12), (18, 20)])
    check(walls(box(32, 0, 20, 20, rotation=45)), [(32, 14), (32, 24)], [(46, 4), (18, 4)])
    notch = tag("polygon", points="0,0 40,0 40,30 20,10 0,30")
    check(walls(box(8, 8, 0, 0, notch)), [(12, 28), (44, 28)], [(28, 30)])
    check(walls(box(8, 40, 20, 30, gid=1)), [(12, 14), (25, 37)], [(12, 44), (32, 30)])
    line = box(8, 8, 0, 0, tag("polyline", points="0,0 40,0 40,30"))
    (region,) = read_tiled(save(tmp_path, objects("walls", line))).walls
    assert (np.asarray(region.points).tolist(), region.closed) == (
        [[8, 8], [48, 8], [48, 38]],
        False,
    )


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (0, (16, 16, 8, 4)),
        (FLIP_X, (24, 16, 8, 4)),
        (FLIP_Y, (16, 28, 8, 4)),
        (FLIP_DIAGONAL, (16, 16, 4, 8)),
        (FLIP_DIAGONAL | FLIP_X, (28, 16, 4, 8)),
        (FLIP_DIAGONAL | FLIP_Y, (16, 24, 4, 8)),
    ],
)
def test_collision_shapes_flip_with_their_tile(tmp_path, flags, expected):
    rows = np.array(only((1, 1)), np.uint32) * (1 | flags)
    path = save(tmp_path, tileset(tile(0, box(0, 0, 8, 4))), layer("a", rows))
    assert read_tiled(path).walls == [expected]


def test_collision_shapes_follow_tall_art_and_scaled_objects(tmp_path):
    art = tileset(tag("tileoffset", x=2, y=1), tile(0, box(4, 24, 8, 8)), tileheight=32)
    assert read_tiled(save(tmp_path, art, layer("a", only((1, 1))))).walls == [(22, 25, 8, 8)]
    tree = objects("a", box(8, 40, 32, 64, gid=1))
    assert read_tiled(save(tmp_path, art, tree)).walls == [(20, 26, 16, 16)]


@pytest.mark.parametrize(
    "shape",
    [
        {},
        DIAMONDS,
        DIAMONDS | {"tilewidth": 21, "tileheight": 11},
        {"orientation": "staggered", "staggeraxis": "x"},
        {"orientation": "hexagonal", "hexsidelength": 6},
    ],
)
def test_repeated_shapes_equal_the_same_shapes_laid_one_by_one(tmp_path, shape):
    wedge = box(-3.3, 2.1, 0, 0, tag("polygon", points="0,0 27.2,4.1 9.3,13.4"))
    art = tileset(
        tile(0, wedge), tile(1, box(2.2, 3.3, 5, 20), box(9, 1, 6.3, 6.3, tag("ellipse")))
    )
    rows = np.random.default_rng(3).integers(0, 3, (3, 4))
    alone = [layer("a", rows * only((x, y))) for x in range(4) for y in range(3)]
    together, apart = (
        level_of(tmp_path, art, *each, **shape) for each in ([layer("a", rows)], alone)
    )
    flags = together.terrain.within(together.terrain.bounds)
    assert np.count_nonzero(flags == WALL) > 200
    assert (flags == apart.terrain.within(apart.terrain.bounds)).all()
    moved = Level.from_tiled(save(tmp_path, art, layer("a", rows), **shape), origin=(-70, 9))
    assert (flags == moved.terrain.within(moved.terrain.bounds)).all()


@pytest.mark.parametrize("kind", ["polygon", "polyline"])
@pytest.mark.parametrize("shape", [{}, DIAMONDS])
def test_a_large_outline_is_exact_to_the_pixel(tmp_path, kind, shape):
    points = " ".join(f"{x},{y}" for x, y in np.random.default_rng(4).uniform(-40, 520, (7, 2)))
    path = save(
        tmp_path,
        objects("walls", box(0, 0, 0, 0, tag(kind, points=points))),
        width=30,
        height=30,
        **shape,
    )
    pieces, terrain = read_tiled(path).walls, Level.from_tiled(path).terrain
    left, top, right, bottom = terrain.bounds
    x, y = np.arange(left, right), np.arange(top, bottom)[:, None]
    expected = np.any([piece.covers(x, y) for piece in pieces], axis=0)
    assert len({point for piece in pieces for point in piece.points}) == 7
    flags = terrain.within(terrain.bounds)
    assert expected.sum() > 1000
    assert ((flags == WALL) == expected)[flags != OUTSIDE].all()


def test_isometric_cells_and_objects(tmp_path):
    level = level_of(tmp_path, layer("walls", only((2, 0))), **DIAMONDS)
    assert (level.view, tuple(level.origin)) == ("isometric", (48, 0))
    check(level.is_wall, [(80, 24), (68, 24)], [(68, 18), (16, 24)])
    level = level_of(tmp_path, objects("walls", box(4, 20, 40, 8)), **DIAMONDS)
    check(level.is_wall, [(32, 16), (64, 32)], [(64, 16), (32, 28)])
    tree = objects("walls", box(32, 32, 32, 90, gid=1))
    level = level_of(tmp_path, tileset(), tree, **DIAMONDS)
    check(level.is_wall, [(48, 24)], [(48, 8), (35, 18)])


def test_collision_shapes_of_an_isometric_tileset_lie_on_the_ground(tmp_path):
    grid = tag("grid", orientation="isometric", width=32, height=16)
    art = tileset(grid, tile(0, box(0, 0)), tilewidth=32, tileheight=48)
    (region,) = read_tiled(save(tmp_path, art, layer("a"), **DIAMONDS)).walls
    assert region.grid.tolist() == ROOM


@pytest.mark.parametrize(
    ("orientation", "axis", "index", "start"),
    list(itertools.product(["staggered", "hexagonal"], "xy", ["odd", "even"], [(0, 0), (-5, -3)])),
)
def test_staggered_and_hexagonal_cells(tmp_path, orientation, axis, index, start):
    shape = {"orientation": orientation, "staggeraxis": axis, "staggerindex": index}
    shape |= {"tilewidth": 32, "tileheight": 24, "hexsidelength": 8, "infinite": 1}
    path_parts = [chunked("ground", {start: FULL}), chunked("walls", {start: ROOM})]
    level = level_of(tmp_path, *path_parts, **shape)
    side = 8 if orientation == "hexagonal" else 0
    for row, column in itertools.product(range(3), range(4)):
        x, y = column + start[0], row + start[1]
        shift = ((x if axis == "x" else y) + (index == "even")) % 2 / 2
        if axis == "x":
            center = np.array([x * (32 + side) / 2 + 16, (y + shift) * 24 + 12])
        else:
            center = np.array([(x + shift) * 32 + 16, y * (24 + side) / 2 + 12])
        for point in center + np.array([(0, 0), (12, 0), (-12, 0), (0, 9), (0, -9)]):
            assert level.is_wall(point) == ROOM[row][column]
            assert all(
                0 <= at < end for at, end in zip(level.to_tile(point), level.size, strict=True)
            )
    if orientation == "staggered":
        (region,) = read_tiled(save(tmp_path, *path_parts, **shape)).walls
        assert isinstance(region, Tiles)


def terrain(wangid):
    colors = tag("wangcolor", name="Grass") + tag("wangcolor", name="Water")
    return tag("wangsets", tag("wangset", colors + tag("wangtile", tileid=0, wangid=wangid)))


def test_terrain_takes_the_corners_that_it_is_painted_on(tmp_path):
    one = layer("a", only((1, 1)))
    art = tileset(terrain("0,2,0,1,0,1,0,1"))
    assert read_tiled(save(tmp_path, art, one)).absorb == [(24, 16, 8, 8)]
    flipped = layer("a", np.array(only((1, 1)), np.uint32) * (1 | FLIP_X))
    assert read_tiled(save(tmp_path, art, flipped)).absorb == [(16, 16, 8, 8)]
    check(level_of(tmp_path, art, one, **DIAMONDS).is_absorbing, [(56, 24)], [(40, 24), (48, 19)])
    old = tileset(tag("terraintypes", tag("terrain", name="Water")), tile(0, terrain=",,0,0"))
    assert read_tiled(save(tmp_path, old, one)).absorb == [(24, 24, 8, 8), (16, 24, 8, 8)]
