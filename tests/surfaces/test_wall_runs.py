import numpy as np
from playing import play
from surface_scenes import FOOT, UP, blood_on, cave, dart, facade, pieces, stained

import retroblood as rb


def test_a_fresh_hit_starts_up_to_two_streaks_which_stay_on_the_wall():
    started = set()
    for seed in range(40):
        blood = facade(seed)
        dart(blood, 200, size=0.085, volume=50)
        started.add(blood.stats().runs)
        play(blood, 2)
        assert not stained(blood)[FOOT:].any()
        assert (blood.stats().on_surfaces, blood.store.amount.sum()) == (50, 0)
    assert started == {0, 1, 2}


def test_a_drip_runs_for_about_a_second_wavers_and_ends_in_a_detached_drop():
    sways = []
    for seed in range(12):
        blood = facade(seed)
        dart(blood, 200, size=0.06)
        if blood.stats().runs != 1:
            continue
        blot, tips = stained(blood), []
        while blood.stats().runs:
            play(blood, 0.05)
            tips.append(stained(blood).any(1).nonzero()[0].max())
        assert 14 <= len(tips) <= 26
        assert tips == sorted(tips)
        body, *others = pieces(stained(blood))
        assert any(piece.imag.min() > body.imag.max() + 1 for piece in others)
        drip = body[body.imag > blot.any(1).nonzero()[0].max()]
        middles = [drip.real[drip.imag == row].mean() for row in np.unique(drip.imag)]
        sways.append(np.ptp(middles))
    assert len(sways) >= 3
    assert max(sways) >= 1.5


def test_runs_take_at_most_18_percent_of_a_blot():
    taken = []
    for seed in range(12):
        blood = facade(seed)
        dart(blood, 200, size=0.14, volume=200)
        play(blood, 3)
        taken.append(blood.store.amount.sum())
        assert blood.stats().on_surfaces == 200
    assert min(taken) > 0
    assert max(taken) <= 36


def test_a_dense_region_sends_one_narrow_runner_to_the_foot_once():
    blood = facade()
    for _ in range(20):
        dart(blood, 200, height=1.7, size=0.1)
        play(blood, 0.4)
    shown = stained(blood)
    assert len(pieces(shown[FOOT - 16 : FOOT])) == 1
    assert 1 <= shown[FOOT - 8].sum() <= 5
    assert shown[FOOT].sum() > 4 * shown[FOOT - 8].sum()


def test_a_soaked_wall_passes_its_blood_to_the_foot():
    blood = facade()
    for _ in range(40):
        dart(blood, 200, size=0.1, volume=4)
    play(blood, 3)
    assert blood.store.amount[2].sum() > 120
    assert blood.stats().on_surfaces == 160


def test_mist_starts_no_run():
    blood = facade()
    for _ in range(40):
        blood.spray((200, FOOT + 10), UP, "mist")
        play(blood, 0.1)
        assert not blood.stats().runs
    assert stained(blood)[:FOOT].sum() > 50


def test_dry_blood_starts_no_run():
    def runs_after(dry, seed):
        blood = cave(seed, back_wall=True)
        blood.splat((100, 100), volume=9, dry=dry)
        play(blood, 3)
        blood.splat((100, 100), volume=2)
        blood.splat((100, 100), volume=2)
        return blood.stats().runs

    assert any(runs_after(False, seed) for seed in range(8))
    assert not any(runs_after(True, seed) for seed in range(8))


def test_at_an_edge_a_runner_swells_into_a_bead_and_stains_what_is_below():
    level = rb.Level(
        (4, 6), 64, view="side", walls=[(0, 320, 256, 64)], back_wall=[(0, 0, 256, 128)]
    )
    blood = blood_on(level)
    blood.splat((128, 60), volume=100)
    while not blood.stats().drops:
        assert blood.stats().runs
        play(blood, 0.05)
    assert stained(blood)[127].any()
    hanging = []
    while (bead := stained(blood, drops=True))[120:130].any() and len(hanging) < 7:
        hanging.append(bead.sum())
        play(blood, 0.05)
    assert len(hanging) == 7
    assert hanging == sorted(hanging)
    assert hanging[-1] > 1.4 * hanging[0]
    play(blood, 2)
    assert stained(blood)[320, 120:136].any()
    assert not stained(blood)[128:320].any()
    assert blood.stats().on_surfaces == 100


def test_a_ledge_built_under_a_runner_stops_it():
    blood = cave(back_wall=True)
    blood.splat((100, 60), volume=100)
    play(blood, 0.2)
    blood.level.add_walls([(40, 150, 120, 1)])
    play(blood, 5)
    assert stained(blood)[149:151].any(1).all()
    assert not stained(blood)[151:].any()
