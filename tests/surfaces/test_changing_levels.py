import pickle
import random

import numpy as np
import pygame
import pytest
from arena import SIZE, TILES, blow, floor_of, level_of, picture, reloaded, stored
from playing import CRYPT, LIGHTS, VIEWS, balances, loaded, play, saved
from surface_scenes import FOOT, UP, cave, dart, facade, floor, stained

import retroblood as rb


def band(form):
    """The column of tiles from x 256 to 288."""
    if form == "rectangle":
        return [pygame.Rect(256, 0, 32, 384)]
    if form == "tiles":
        return np.tile(np.arange(16) == 8, (12, 1))
    mask = pygame.Mask((512, 384))
    mask.draw(pygame.Mask((32, 384), fill=True), (256, 0))
    return mask


@pytest.mark.parametrize("form", ["rectangle", "tiles", "mask"])
def test_a_wall_added_in_play_stops_drops_until_it_is_removed(form):
    blood = floor()
    blood.spray((200, 200), (1, 0), speed=8)
    play(blood, 0.1)
    blood.level.add_walls(band(form))
    play(blood, 2)
    assert stained(blood).any()
    assert not stained(blood)[:, 256:].any()
    blood.level.remove_walls(band(form))
    blood.spray((200, 200), (1, 0), speed=8)
    play(blood, 2)
    assert stained(blood)[:, 288:].any()


@pytest.mark.parametrize("form", ["rectangle", "tiles", "mask"])
def test_water_added_in_play_takes_the_blood_under_it(form):
    blood = floor()
    blood.pool((272, 200), volume=1200, seconds=0)
    assert stained(blood)[:, 256:288].any()
    blood.level.add_absorb(band(form))
    assert not stained(blood)[:, 256:288].any()
    assert not blood.store.amount[:, 8].any()
    blood.level.remove_absorb(band(form))
    blood.pool((272, 60), seconds=0)
    assert stained(blood)[60, 272]
    assert balances(blood)


def test_a_removed_wall_takes_its_blood_and_leaves_the_rest():
    blood = facade()
    for x in (100, 400):
        dart(blood, x, size=0.14, volume=20)
    blood.pool((100, 300), seconds=0)
    before = stained(blood)
    blood.level.remove_walls([(0, 0, 256, FOOT)])
    assert before[:FOOT, :256].any()
    assert not stained(blood)[:FOOT, :256].any()
    assert (stained(blood)[FOOT:] == before[FOOT:]).all()
    assert (stained(blood)[:, 256:] == before[:, 256:]).all()
    blood.level.add_walls([(0, 0, 256, FOOT)])
    play(blood, 2)
    assert not stained(blood)[:200, :256].any()
    assert blood.stats().removed == 20


def test_a_removed_ledge_takes_its_pool_and_stops_dripping():
    blood = cave()
    blood.pool((240, 150), volume=100, seconds=0)
    blood.pool((240, 150), volume=400)
    blood.spray((240, 200), UP, speed=20, size=0.1, spread=3)
    play(blood, 0.15)
    assert stained(blood)[[161, 191]].any(1).all()
    blood.level.remove_walls([(192, 160, 96, 32)])
    play(blood, 20)
    assert not blood.store.amount[:10].any()
    assert not stained(blood)[:352].any()
    assert balances(blood)


def rebuild(level, dice):
    x, y = dice.randrange(SIZE[0]), dice.randrange(SIZE[1])
    region = dice.choice(
        [
            [(x, y, dice.randrange(1, 50), dice.randrange(1, 50))],
            rb.Polygon([(x, y), (x + 40, y + dice.randrange(-50, 50)), (x - 9, y - 30)]),
            rb.Tiles([[1]], (dice.randrange(TILES), dice.randrange(TILES))),
        ]
    )
    changes = [level.add_walls, level.remove_walls] * 3 + [level.add_absorb, level.remove_absorb]
    dice.choice(changes)(region)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("scale", "pixel_size"), [(1, 1), (2, 2)])
def test_what_is_kept_through_a_change_of_walls_is_what_would_be_made_afresh(
    view, scale, pixel_size
):
    options = {"palette": CRYPT, "lights": LIGHTS, "config": rb.Config(pixel_size=pixel_size)}
    blood, dice = rb.Blood(level_of(view), seed=1, **options), random.Random(scale)
    size = SIZE[0] * scale, SIZE[1] * scale
    light = np.random.default_rng(0).integers(0, 4, (TILES, TILES))

    def pictures(blood):
        surface = floor_of("32", size)
        pieces = blood.by_tile(surface, scale=scale)
        for tile in np.ndindex(TILES, TILES):
            # Half of each, so that a pixel given to the wrong tile shows.
            (pieces.floor if sum(tile) % 2 else pieces.wall)(tile)
        whole = picture(blood, size=size, scale=scale, light=light, drops=False)
        return stored(surface), stored(whole)

    for step in range(30):
        for _ in range(4):
            blow(blood, dice)
        blood.update(0.3)
        pictures(blood)
        for _ in range(1 + step % 3):
            rebuild(blood.level, dice)
        drawn = pictures(blood)
        if step % 2:
            level = pickle.loads(pickle.dumps(blood.level))  # which remembers nothing
            assert drawn == pictures(loaded(saved(blood), level, **options))


@pytest.mark.parametrize("pixel_size", [1, 3])
@pytest.mark.parametrize("gap", [4, 12, 20])
def test_a_pool_reaches_past_a_thin_wall_that_has_gone(gap, pixel_size):
    fence, config = (207 + gap, 100, 1, 200), rb.Config(pixel_size=pixel_size)
    blood = rb.Blood(rb.Level((16, 12), 32, walls=[fence, (190, 222, 1, 1)]), config=config, seed=1)
    blood.splat((207, 207), volume=1500)
    fenced = stored(picture(blood))
    blood.level.remove_walls([fence])
    level = pickle.loads(pickle.dumps(blood.level))
    assert stored(picture(blood)) == stored(picture(loaded(saved(blood), level, config=config)))
    assert stored(picture(blood)) != fenced


def test_setting_all_the_walls_again_changes_only_those_that_differ():
    walls = [(0, 0, 512, 32), (100, 100, 8, 200), (256, 64, 32, 32), (448, 320, 32, 32)]
    level = rb.Level((16, 12), 32, walls=walls)
    terrain, revision = level.terrain, level.terrain.revision
    level.set_walls(walls)
    assert terrain.revision == revision
    level.set_walls(walls[:2])
    assert sorted(terrain.changed_since(revision)) == [(256, 64, 288, 96), (448, 320, 480, 352)]
    assert level.is_wall((104, 200))
    assert not level.is_wall((260, 70))


@pytest.mark.parametrize("gate", [(225, 100, 4, 200), (10, 10, 4, 4)])
def test_a_spreading_pool_meets_a_new_wall_as_a_loaded_one_would(gate):
    blood = floor()
    blood.pool((200, 200), volume=1200, seconds=4)
    play(blood, 0.5)
    blood.level.add_walls([gate])
    twin = loaded(saved(blood), blood.level, config=blood.config)
    for each in (blood, twin):
        play(each, 4)
    assert np.array_equal(stained(blood), stained(twin))


def test_a_wall_on_the_middle_of_a_star_takes_all_of_it():
    blood = floor()
    blood.spray((200, 200), count=1, size=0.3, speed=0, volume=0)
    blood.splat((40, 40))
    play(blood, 1)
    assert stained(blood)[150:, 150:].sum() > 50
    blood.level.add_walls([(199, 199, 3, 3)])
    assert not stained(blood)[150:, 150:].any()


@pytest.mark.parametrize("view", ["top-down", "isometric"])
def test_a_speck_of_wall_may_change_how_stains_across_its_tile_are_cut(view):
    pillars = np.indices((6, 6)).prod(0) % 2 == 1
    level = rb.Level.from_grid(pillars, (42, 22 if view == "isometric" else 32), view=view)
    blood = rb.Blood(level, seed=1, config=rb.Config(block_cap=None))
    dice = np.random.default_rng(1)
    for tile in np.argwhere(~pillars):
        blood.spray(level.to_pixel(tile), count=12, size=(0.1, 0.3), speed=(0, 3), volume=0)
        blood.pool(level.to_pixel(tile + dice.uniform(-0.4, 0.4, 2)), volume=120, seconds=0)
    play(blood, 2)
    for tile in np.argwhere(~pillars):
        picture(blood)
        level.add_walls([(*level.to_pixel(tile + dice.uniform(-0.4, 0.4, 2)), 1, 1)])
        assert stored(picture(blood)) == stored(picture(reloaded(blood)))


def test_a_speck_of_water_may_cut_the_stains_that_graze_a_diamond_across_its_tile():
    level = rb.Level.from_grid([[0] * 4, [1] * 4], (64, 32), view="isometric")
    blood = rb.Blood(level, seed=1, config=rb.Config(block_cap=None))
    for along in np.arange(0.1, 4, 0.1):
        at_the_foot = level.to_pixel((along, 0.98))
        blood.spray(at_the_foot, count=2, size=(0.03, 0.08), speed=0, height=0.1, volume=0)
    play(blood, 1)
    first = stored(picture(blood))
    for tile in range(4):
        level.add_absorb([(*level.to_pixel((tile + 0.5, 0.05)), 1, 1)])
        assert stored(picture(blood)) == stored(picture(reloaded(blood)))
    assert stored(picture(blood)) != first
