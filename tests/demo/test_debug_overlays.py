import numpy as np
import pygame
import pytest
from demo_player import rgb

import retroblood as rb
from retroblood.render import debug_level, debug_store
from retroblood.render.debug_pen import label

WALL, WATER = pygame.Rect(37, 41, 50, 3), pygame.Rect(100, 90, 40, 30)


def new_blood(view="top-down", **options):
    level = rb.Level((8, 8), 32, view=view, walls=[WALL], absorb=[WATER], **options)
    return rb.Blood(level, seed=1)


def drawn(blood, camera=(0, 0), size=(300, 300), **options):
    surface = pygame.Surface(size, depth=32)
    blood.draw_debug(surface, camera, **options)
    return rgb(surface)


def box_of(pixels, color):
    x, y = (pixels == color).all(-1).nonzero()
    return pygame.Rect(x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1) if len(x) else None


def shows(pixels, image):
    wanted = rgb(image)
    windows = np.lib.stride_tricks.sliding_window_view(pixels[..., 1], wanted.shape[:2])
    return (windows == wanted[..., 1]).all((-1, -2)).any()


@pytest.mark.parametrize("view", ["top-down", "side"])
def test_walls_water_and_props_are_shown_where_they_are(view):
    blood = new_blood(view)
    blood.prop((20, 100, 30, 20))
    pixels = drawn(blood, (10, 5), scale=2)
    assert box_of(pixels, debug_level.WALL_COLOR) == (54, 72, 100, 6)
    assert box_of(pixels, debug_level.WATER_COLOR) == (180, 170, 80, 60)
    assert box_of(pixels, debug_level.PROP_COLOR) == (20, 190, 61, 41)


def test_the_back_wall_faces_and_edge_are_shown():
    pixels = drawn(new_blood("side", back_wall=[(0, 150, 64, 64)]))
    assert box_of(pixels, debug_level.BACK_COLOR) == (0, 150, 64, 64)
    edge = (pixels == debug_level.EDGE_COLOR).all(-1)
    assert edge[256, :256].all() and not edge[:256, :256].any()
    assert box_of(drawn(new_blood(wall_height=20)), debug_level.FACE_COLOR).top == WALL.bottom - 20


def test_it_follows_changes_to_the_level():
    blood = new_blood()
    assert box_of(drawn(blood), debug_level.WALL_COLOR) == WALL
    blood.level.remove_walls([WALL])
    assert box_of(drawn(blood), debug_level.WALL_COLOR) is None


def test_an_arrow_points_to_a_level_that_is_out_of_view():
    solid = (drawn(new_blood(), (-5000, -22)) == debug_level.EDGE_COLOR).all(-1)
    assert solid[150:185, 150].all() and not solid[115:135, 150].all()


def test_the_store_shows_a_tiles_bytes_and_its_blocks_cap():
    blood = new_blood()
    blood.pool((48, 176), volume=60, seconds=0)
    blood.update(1.0)
    pixels = drawn(blood, (0, 128), (128, 128), show="store")
    tile, store = pixels[32:64, 32:64], blood.store
    assert shows(tile, label(str(store.amount[5, 1]), debug_store.AMOUNT_COLOR, 1))
    assert shows(tile, label(str(store.age[5, 1]), debug_store.AGE_COLOR, 1))
    assert shows(pixels, label(f"60/{blood.config.block_cap}", debug_store.ROOMY_COLOR, 1))
    assert box_of(pixels, debug_store.FULL_COLOR) is None
    blood.config.block_cap = 62
    assert box_of(drawn(blood, show="store"), debug_store.FULL_COLOR) == (0, 128, 129, 129)


@pytest.mark.parametrize("show", ["level", "store"])
@pytest.mark.parametrize("depth", [8, 16, 24, 32])
@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
@pytest.mark.parametrize("scale", [0.2, (1.5, 1)])
def test_any_surface_is_drawn_inside_its_clip_and_left_unlocked(show, depth, view, scale):
    blood = new_blood(view)
    blood.level.add_walls([(0, 190, 256, 20)])
    blood.pool((128, 170), seconds=0)
    whole = pygame.Surface((260, 260), depth=depth)
    surface, clip = whole.subsurface(5, 5, 250, 250), pygame.Rect(10, 10, 220, 220)
    surface.set_clip(clip)
    blood.draw_debug(surface, scale=scale, show=show)
    x, y = rgb(whole).any(-1).nonzero()
    assert len(x) and min(x.min(), y.min()) >= 15 and max(x.max(), y.max()) < 235
    assert not whole.get_locked()


def test_an_unknown_overlay_is_refused():
    with pytest.raises(rb.Error, match="did you mean 'store'"):
        drawn(new_blood(), show="stor")
