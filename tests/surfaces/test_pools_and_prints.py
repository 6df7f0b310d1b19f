import numpy as np
import pytest
from playing import balances, loaded, play, saved
from surface_scenes import blood_on, floor, picture, pieces, points, stained

import retroblood as rb
from retroblood.motion.floor_spots import FloorSpots


def roundness(spots):
    """The share within a disc of the same area, and how far it leans to a diamond or a square."""
    spots = spots - spots.mean()
    within = (abs(spots) < (len(spots) / np.pi) ** 0.5).mean()
    return within, (spots**4).sum().real / (abs(spots) ** 4).sum()


def test_the_measure_tells_squares_and_diamonds_from_discs():
    y, x = abs(np.mgrid[-40:41, -40:41])
    assert roundness(points(np.hypot(x, y) < 30))[1] == pytest.approx(0, abs=0.02)
    assert roundness(points(x + y < 30))[1] > 0.4
    assert roundness(points(np.maximum(x, y) < 30))[1] < -0.4


@pytest.mark.parametrize("volume", [300, 600, 1400])
@pytest.mark.parametrize("place", [(16, 16), (0, 0), (16, 0)], ids=["centre", "corner", "edge"])
def test_pools_are_round_wherever_they_start_in_a_tile(place, volume):
    measures = []
    for seed in range(8):
        blood = floor(seed)
        blood.pool(
            (place[0] + 32 * (3 + seed), place[1] + 32 * (3 + seed % 5)), volume=volume, seconds=0
        )
        measures.append(roundness(points(stained(blood))))
    within, corners = np.mean(measures, 0)
    assert within > 0.86
    assert abs(corners) < 0.18


def test_an_isometric_pool_is_round_on_the_ground():
    blood = blood_on(rb.Level((8, 8), (64, 32), view="isometric"))
    blood.pool(blood.level.to_pixel((4, 4)), seconds=0)
    spots = points(stained(blood))
    assert spots.real.std() / spots.imag.std() == pytest.approx(2, rel=0.2)


def test_a_corpse_bleeds_a_pool_that_spreads_for_fifteen_seconds():
    blood = floor()
    blood.kill((250, 200), count=0)
    areas = []
    for _ in range(6):
        play(blood, 3)
        areas.append(stained(blood).sum())
    assert areas[0] < 0.45 * areas[4]
    assert (np.diff(areas[:5]) > 0).all()
    assert areas[5] == pytest.approx(areas[4], rel=0.02)
    assert not blood.stats().pools


def test_a_kill_on_an_old_pool_makes_it_bigger_in_that_pool_s_colour():
    blood = floor()
    blood.pool((250, 200), kind="green", seconds=0)
    blood.update(200)
    old = stained(blood).sum()
    blood.kill((250, 200), count=0)
    play(blood, 16)
    red, green, _ = picture(blood)[stained(blood)].T
    assert len(red) > 1.6 * old
    assert (green > red).all()


def test_at_the_cap_a_pool_keeps_its_middle():
    blood = floor()
    for _ in range(12):
        blood.kill((190, 190), count=0)
        play(blood, 4)
        assert stained(blood)[186:194, 186:194].all()
    assert blood.stats().removed


def test_drops_within_reach_join_a_pool_and_areas_add():
    blood = floor()
    blood.pool((240, 176), volume=60, seconds=0)
    small, tiles = stained(blood).sum(), blood.stats().tiles
    blood.spray((246, 176), None, count=20, speed=0, lift=0, size=0.01, volume=6)
    play(blood, 3)
    assert blood.stats().tiles == tiles
    assert blood.store.amount.sum() == 180
    assert stained(blood).sum() / small == pytest.approx(3.5, rel=0.35)


def test_a_pool_flows_round_a_wall_and_not_through_it():
    wall = (250, 100, 1, 110)
    blood = floor(walls=[wall])
    blood.pool((240, 200), volume=1400, seconds=0)
    beyond = stained(blood)[:, 251:]
    assert beyond[190:208].sum() > 60
    assert stained(blood)[165:172, 240:250].any()
    assert not beyond[:172].any()


@pytest.mark.parametrize("width", [3, 32, 100])
def test_a_pool_stops_at_water(width):
    blood = floor(absorb=[(256, 0, width, 384)])
    blood.pool((245, 200), volume=1200, seconds=0)
    assert stained(blood)[:, 255].sum() > 20
    assert not stained(blood)[:, 256:].any()
    assert not blood.store.amount[:, 8:].any()


@pytest.mark.parametrize("seconds", [0.2, 6])
def test_a_pool_on_an_old_one_in_a_passage_passes_a_few_rings_at_a_time(monkeypatch, seconds):
    blood = floor(walls=[(0, 150, 512, 42), (0, 216, 512, 42)])
    blood.config.block_cap = None
    blood.pool((256, 204), volume=900, seconds=0)
    old, rings, outwards = int(blood.store.amount.sum()), [], FloorSpots._outwards
    blood.pool((256, 204), volume=300, seconds=seconds)
    play(blood, 0.1)
    twin = loaded(saved(blood), blood.level, config=blood.config)
    play(twin, 7)

    def noted(spots):
        rings.append(blood.store.clock.tick)
        return outwards(spots)

    monkeypatch.setattr(FloorSpots, "_outwards", noted)
    for _ in range(140):
        blood.update(0.05)
        assert balances(blood)
    assert len(rings) > 4
    assert max(map(rings.count, rings)) <= 2
    assert blood.store.amount.sum() == old + 300
    assert np.array_equal(stained(blood), stained(twin))


def test_a_pool_with_nowhere_to_go_soaks_away():
    blood = floor(walls=[(64, 64, 96, 96)])
    blood.level.remove_walls([(96, 96, 32, 32)])
    blood.pool((110, 110), volume=1000, seconds=0)
    assert blood.store.amount.sum() == blood.store.amount[3, 3] > 200
    assert blood.stats().absorbed == 1000 - int(blood.store.amount[3, 3])


def test_two_kinds_lie_side_by_side():
    blood = floor()
    blood.pool((220, 200), seconds=0)
    blood.pool((272, 200), kind="green", seconds=0)
    red, green, _ = picture(blood).transpose(2, 0, 1)
    assert min((red > green).sum(), (green > red).sum()) > 1200
    assert len(pieces(stained(blood))[0]) > 0.95 * stained(blood).sum()


def trail(blood, move, start=20, end=500):
    """What going along y 200 adds to the picture."""
    before = stained(blood)
    walker = object()
    for x in range(start, end, 4):
        move(walker, (x, 200))
        blood.update(0.05)
    return stained(blood) & ~before


def wet_floor(**settings):
    blood = floor(**settings)
    blood.pool((60, 200), volume=400, seconds=0)
    return blood, stained(blood)[200].nonzero()[0].max()


def test_wet_feet_leave_left_and_right_prints_that_fade_over_eight_tiles():
    blood, rim = wet_floor()
    prints = trail(blood, blood.walk)
    assert blood.stats().marks == 16
    assert (prints.any(0).nonzero()[0].max() - rim) / 32 == pytest.approx(8, abs=0.7)
    sides = [
        np.sign(points(prints[:, x - 5 : x + 5]).imag.mean() - 200) for x in range(116, 260, 16)
    ]
    assert (np.diff(sides) != 0).all()
    assert prints[:, rim : rim + 85].sum() > 2 * prints[:, rim + 170 :].sum()
    assert blood.stats().on_feet == 0
    assert balances(blood)


def test_dry_blood_specks_and_prints_do_not_load_the_feet():
    dry, _ = wet_floor()
    dry.update(100)
    specks = floor()
    specks.spray((60, 200), None, count=40, speed=0.5)
    play(specks, 2)
    printed, rim = wet_floor()
    trail(printed, printed.walk)
    for blood, start in ((dry, 20), (specks, 20), (printed, rim + 12)):
        marks = blood.stats().marks
        assert stained(blood)[195:205, start:].any()
        assert not trail(blood, blood.walk, start).any()
        assert blood.stats().marks == marks


def test_water_washes_the_feet():
    blood, _ = wet_floor(absorb=[(160, 0, 32, 384)])
    prints = trail(blood, blood.walk)
    assert prints[:, :160].any()
    assert not prints[:, 160:].any()
    assert balances(blood)


def test_a_teleport_leaves_no_prints_on_the_way():
    blood, _ = wet_floor()
    for x in (40, 60, 400):
        blood.walk("hero", (x, 200))
        blood.update(0.05)
    assert blood.stats().on_feet
    assert not blood.stats().marks


def test_dragging_leaves_an_unbroken_smear_that_runs_dry():
    blood, rim = wet_floor()
    smear = trail(blood, blood.drag).sum(0)
    assert (smear[rim + 6 : rim + 96] > 0).all()
    assert smear[rim + 12] > 2 * smear[rim + 90]
    assert not smear[rim + 150 :].any()
