import numpy as np
import pygame
import pytest
from arena import reloaded
from playing import balances, play
from surface_scenes import UP, blood_on, cave, stained

import retroblood as rb

LEDGE = np.s_[160:192, 192:288]


def splash(blood, pos, aim, **overrides):
    blood.spray(pos, aim, **{"count": 1, "spread": 0, "speed": 30, "lift": 0} | overrides)
    play(blood, 0.1)


@pytest.mark.parametrize(
    ("pos", "aim", "edge", "opposite"),
    [
        ((240, 150), (0, 1), np.s_[0], np.s_[-1]),
        ((240, 200), UP, np.s_[-1], np.s_[0]),
        ((180, 176), (1, 0), np.s_[:, 0], np.s_[:, -1]),
        ((300, 176), (-1, 0), np.s_[:, -1], np.s_[:, 0]),
    ],
)
def test_each_face_of_a_solid_is_stained_by_itself(pos, aim, edge, opposite):
    blood = cave()
    splash(blood, pos, aim, size=0.08)
    assert stained(blood)[LEDGE][edge].sum() > 6
    assert not stained(blood)[LEDGE][opposite].any()


def test_the_back_wall_is_stained_where_there_is_one_and_the_sky_never():
    blood = cave(back_wall=[(0, 0, 240, 384)])
    for x in (100, 220, 260, 400) * 3:
        blood.kill((x, 120))
        play(blood, 0.5)
    shown = stained(blood)
    shown[LEDGE] = False
    assert shown[32:352, :240].sum() > 300
    assert not shown[32:352, 240:].any()


def test_a_transparent_pixel_stays_transparent():
    blood = cave(back_wall=True)
    blood.splat((100, 100), volume=200)
    layer = pygame.Surface((512, 384), pygame.SRCALPHA)
    layer.fill((120, 120, 120, 255), (0, 0, 100, 384))
    before = pygame.surfarray.array3d(layer)
    blood.draw_stains(layer)
    assert (pygame.surfarray.array3d(layer) != before)[:100].any()
    assert not pygame.surfarray.array2d(layer)[100:].any()


def test_a_small_pool_stays_on_its_ledge():
    blood = cave()
    blood.pool((240, 100), volume=200)
    play(blood, 17)
    assert stained(blood)[LEDGE].sum() == stained(blood).sum() > 100
    assert blood.store.amount[4].sum() == 200


def test_a_large_pool_spills_over_both_ends_with_few_marks():
    blood = cave(block_cap=None)
    blood.pool((240, 100), volume=2000)
    play(blood, 20)
    shown = stained(blood)
    assert shown[161:192, 192:195].any(1).all()
    assert shown[161:192, 285:288].any(1).all()
    assert shown[353, [192, 287]].all()
    assert blood.store.amount[10].sum() > 1000
    assert blood.stats().on_surfaces == 2000
    assert blood.stats().marks < 30


def test_blood_on_a_thin_shelf_stays_off_the_one_under_it():
    shelves = [(0, 100, 512, 2), (0, 104, 512, 20)]
    blood = blood_on(rb.Level((16, 12), 32, view="side", walls=shelves))
    splash(blood, (200, 90), (0, 1), size=0.14, volume=0)
    assert stained(blood)[100:102].any()
    assert not stained(blood)[102:].any()


def drip_ticks(blood):
    ticks, areas = [], [stained(blood)[:32].sum()]
    for tick in range(400):
        before = blood.at((100, 31), 1).amount
        blood.update(0.05)
        if blood.at((100, 31), 1).amount < before:
            ticks.append(tick)
            areas.append(stained(blood)[:32].sum())
    return ticks, areas


def test_a_ceiling_pool_drips_at_random_and_shrinks_until_it_stops():
    blood = cave()
    splash(blood, (100, 40), UP, count=6, size=0.07, volume=10)
    ticks, areas = drip_ticks(blood)
    assert len(ticks) >= 6
    assert np.diff(ticks).std() > 5
    assert 0 < areas[-1] < 0.5 * areas[0]
    assert not drip_ticks(blood)[0]
    assert stained(blood)[352, 100]
    assert blood.stats().on_surfaces == 60


@pytest.mark.parametrize(("size", "settings"), [(0.04, {}), (0.14, {"drip_rate": 0})])
def test_a_small_spatter_never_drips_nor_any_at_a_rate_of_zero(size, settings):
    blood = cave(**settings)
    splash(blood, (100, 40), UP, size=size, volume=5)
    play(blood, 20)
    assert stained(blood)[:32].any()
    assert not stained(blood)[32:].any()


def test_walls_and_ceilings_pool_less_than_floors_by_a_setting_each():
    def length(pos, aim, edge, wait=0, **settings):
        level = rb.Level(
            (16, 12), 32, view="side", walls=[(0, 0, 512, 32), (0, 0, 32, 384), (0, 352, 512, 32)]
        )
        blood = blood_on(level, drip_rate=0, gravity=0, **settings)
        splash(blood, pos, aim, count=120, size=0.04, volume=4)
        play(blood, wait)
        return stained(blood)[edge].sum()

    wall, ceiling = ((40, 200), (-1, 0), np.s_[:, 31]), ((200, 40), UP, np.s_[31])
    assert length(*ceiling) < length(*wall) < length((200, 340), (0, 1), np.s_[353], 2)
    assert length(*wall, wall_pooling=0.1) < length(*wall) == length(*wall, ceiling_pooling=1)
    assert (
        length(*ceiling, ceiling_pooling=1) > length(*ceiling) == length(*ceiling, wall_pooling=1)
    )


def test_a_runner_that_meets_water_is_absorbed():
    blood = cave(back_wall=True)
    blood.level.add_absorb([(0, 128, 160, 32)])
    blood.splat((100, 80), volume=100)
    play(blood, 4)
    assert blood.stats().absorbed > 0 == blood.stats().removed


@pytest.mark.parametrize("back_wall", [None, True])
@pytest.mark.parametrize("source", [(280, 250), (320, 200), (320, 315), (360, 315)])
def test_no_blood_rests_on_a_solid_that_absorbs(source, back_wall):
    solids, grate = [(0, 320, 512, 64), (224, 256, 64, 64)], [(288, 320, 64, 64)]
    level = rb.Level((16, 12), 32, view="side", walls=solids, absorb=grate, back_wall=back_wall)
    blood = blood_on(level)
    blood.pool(source, volume=1000, seconds=1)
    blood.splat(source, volume=200)
    blood.kill(source, (-1, 0))
    play(blood, 6)
    assert blood.store.amount[9, 9:11].tolist() == [0, 0]
    assert blood.stats().absorbed
    assert reloaded(blood).stats().on_surfaces == blood.stats().on_surfaces
    assert balances(blood)


def test_water_swallows_what_spills_into_it():
    blood = cave()
    blood.level.add_absorb([(0, 320, 512, 32)])
    blood.kill((280, 150))
    play(blood, 20)
    assert blood.stats().absorbed > 50
    assert not stained(blood)[192:].any()
    assert balances(blood)


@pytest.mark.parametrize("rise", [1, 1.3])
def test_a_full_tile_on_a_slope_does_not_overflow_into_itself_for_ever(rise):
    slope = rb.Polygon([(260, 290 - 200 * rise), (60, 290), (260, 290)])
    level = rb.Level((10, 10), 32, view="side", walls=[slope, (0, 290, 320, 30)])
    blood = rb.Blood(level, seed=1)
    for step in range(40):
        blood.spray((80 + step, 160), (0, 1), count=4, volume=60, spread=5)
        play(blood, 0.2)
    assert blood.store.amount.max() == 255
    assert blood.stats().absorbed
    assert balances(blood)


def test_blood_soaks_away_on_a_long_flight_of_full_steps():
    level = rb.Level.from_grid(np.tri(30, k=-1, dtype=bool), 16, view="side")
    blood = rb.Blood(level, config=rb.Config(block_cap=None), seed=1)
    for step in range(29):
        blood.splat(level.to_pixel((step, step)), volume=600)
    play(blood, 2)
    assert (blood.store.amount == 255).sum() > 20
    absorbed = blood.stats().absorbed
    blood.splat(level.to_pixel((0, 0)), volume=200)
    assert blood.stats().absorbed > absorbed
    assert balances(blood)
