"""Levels: their constructors, their conversions and what they refuse."""

from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import retroblood as rb
from retroblood.level.rays import cast


def wall_pixels(level, width, height):
    return np.array([[level.is_wall((x, y)) for x in range(width)] for y in range(height)])


@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
@pytest.mark.parametrize("tile", [16, (64, 32), (33, 17)])
def test_tiles_and_pixels_convert_both_ways(view, tile):
    level = rb.Level((7, 5), tile, view=view, origin=(-40, 13))
    for spot in np.ndindex(7, 5):
        assert level.to_tile(level.to_pixel(spot)) == spot


def test_an_isometric_level_lies_where_tiled_puts_it():
    level = rb.Level((7, 5), (64, 32), view="isometric")
    assert level.origin == (160, 0)
    assert level.to_pixel((0, 0)) == (160, 16)
    assert level.to_pixel((1, 0)) == (192, 32)


@pytest.mark.parametrize("view", ["top-down", "isometric"])
def test_rectangles_are_walls_to_the_pixel(view):
    level = rb.Level((12, 12), (16, 9), view=view, origin=(40, -30) if view != "top-down" else None)
    level.add_walls([pygame.Rect(21, 9, 37, 26), SimpleNamespace(rect=(30, 40, 0.2, 7))])
    level.remove_walls((30, 15, 5, 5))
    expected = np.zeros((50, 64), bool)
    expected[9:35, 21:58] = expected[40:47, 30] = True
    expected[15:20, 30:35] = False
    assert (wall_pixels(level, 64, 50) == expected).all()


def test_walls_are_copied_and_replacing_them_keeps_floor_stains():
    wall = pygame.Rect(0, 0, 20, 20)
    level = rb.Level.from_surface(pygame.Surface((200, 100)), 32, walls=[wall])
    wall.x = 100
    blood = rb.Blood(level)
    blood.splat((150, 60))
    amount = blood.store.amount.copy()
    assert level.size == (7, 4)
    assert level.is_wall((5, 5))
    level.set_walls([wall])
    assert (level.is_wall((5, 5)), level.is_wall((105, 5))) == (False, True)
    assert amount.any()
    assert (blood.store.amount == amount).all()


def test_masks_polygons_and_grids_all_serve():
    mask = pygame.Mask((9, 9))
    mask.set_at((3, 4))
    level = rb.Level((5, 5), 16, absorb=np.eye(5), walls=[(mask, (20, 30))])
    level.add_walls(rb.Polygon([(50, 0), (70, 0), (70, 20)]))
    assert level.is_absorbing((70, 70))
    assert [level.is_wall(p) for p in ((23, 34), (24, 34), (68, 5), (55, 15))] == [1, 0, 1, 0]


def test_a_wall_that_moves_all_day_leaks_nothing():
    level = rb.Level((8, 8), 32)
    for step in range(900):
        level.set_walls([(step % 29, step % 31, 40, 40)])
    assert len(level.terrain._patterns) < 1024
    assert level.is_wall((899 % 29, 899 % 31))
    assert not level.is_wall((899 % 29 + 40, 899 % 31))


@pytest.mark.parametrize("view", ["top-down", "isometric"])
def test_a_cast_stops_where_a_slow_walk_does(view):
    dice = np.random.default_rng(3)
    level = rb.Level.from_grid(dice.random((12, 12)) < 0.1, (16, 10), view=view)
    level.add_walls([(60, 20, 1, 70)])
    rays = dice.uniform(20, 110, (4, 300))
    stopped = set(cast(level.terrain, *rays).ray.tolist())
    for index, (x0, y0, x1, y1) in enumerate(rays.T):
        walk = np.linspace((x0, y0), (x1, y1), 400)
        deep = sum(level.is_wall(point) for point in walk) / 400 * np.hypot(x1 - x0, y1 - y0)
        near = (level.is_wall(p + d) for p in walk[::2] for d in ((1, 0), (-1, 0), (0, 0)))
        if deep > 1.5:
            assert index in stopped
        elif not any(near):
            assert index not in stopped
    assert 50 < len(stopped) < 290


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: rb.Level.from_grid(["#.", ".#"], 16), "c == '#'"),
        (lambda: rb.Level.from_grid([[0, -1]], 16), "-1"),
        (lambda: rb.Level.from_grid([[0, 1], [1]], 16), "equal length"),
        (lambda: rb.Level((5000, 4), 16), "4,096"),
        (lambda: rb.Level((4, 4), 0), "tile_size"),
        (lambda: rb.Level((4, 4), 16, view="iso"), "isometric"),
        (lambda: rb.Level((5, 6), 16, absorb=np.ones((5, 6))), r"\(6, 5\)"),
        (lambda: rb.Level.from_surface("map.png", 16), "Surface"),
    ],
)
def test_a_level_that_cannot_be_is_refused(build, words):
    with pytest.raises(rb.Error, match=words):
        build()


@pytest.mark.parametrize("size", [(640, 640), (640, 480), (300, 900)])
def test_an_isometric_level_covers_an_image_that_is_not_a_diamonds_box(size):
    level = rb.Level.from_surface(pygame.Surface(size), (64, 32), view="isometric")
    for x, y in ((0, 0), (size[0] - 1, 0), (0, size[1] - 1), (size[0] - 1, size[1] - 1)):
        assert all(0 <= t < n for t, n in zip(level.to_tile((x, y)), level.size, strict=True))


def test_the_image_of_a_diamond_map_gets_tileds_numbering():
    level = rb.Level.from_surface(pygame.Surface((640, 320)), (64, 32), view="isometric")
    assert (level.size, level.origin) == ((10, 10), (320, 0))


def test_a_grid_four_wide_and_a_corner_with_a_size_are_each_read_as_meant():
    assert rb.Level((4, 3), 32, walls=[[0, 2, 2, 0], [0] * 4, [0, 0, 0, 5]]).is_wall((100, 70))
    assert rb.Level((4, 3), 32, walls=((40, 0), (32, 32))).is_wall((50, 9))


def test_replacing_the_water_takes_only_the_blood_that_now_lies_on_it():
    level = rb.Level((10, 4), 32, absorb=[(0, 0, 32, 128)])
    blood = rb.Blood(level)
    for x in (112, 272):
        blood.splat((x, 48))
    level.set_absorb([(224, 0, 96, 128)])
    assert not level.is_absorbing((5, 5))
    assert blood.store.amount.sum() == blood.store.amount[1, 3] == 90
