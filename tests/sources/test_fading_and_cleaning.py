import numpy as np
import pygame
import pytest
from playing import TICK, VIEWS, balances, pixels, play
from rooms import bloody, field, fight, frame, room

import retroblood as rb


def after_a_fight(view):
    blood = fight(rb.Blood(room(view), config=rb.Config(pool_time=1), seed=1))
    for u in np.linspace(5, 2, 20):
        blood.walk("hero", blood.level.to_pixel((u, 8.4 if view == "side" else 6)))
        blood.update(TICK)
    blood.update(60)
    blood.update(5)
    return blood


def is_spotless(blood):
    stats = blood.stats()
    return not (stats.marks or stats.tiles or stats.on_surfaces or bloody(blood).any())


@pytest.mark.parametrize("view", VIEWS)
def test_blood_stays_unless_a_game_asks(view):
    blood = after_a_fight(view)
    blood.update(100)
    before = blood.stats()
    blood.update(86_400)
    assert blood.stats() == before
    assert before.on_surfaces > 500


def test_a_stain_lasts_its_lifetime_and_then_shrinks_evenly():
    blood, _ = field(lifetime=3, fade_time=4)
    blood.splat((112, 112), volume=200)
    whole = bloody(blood).sum()
    play(blood, 2.95)
    assert (blood.stats().on_surfaces, bloody(blood).sum()) == (200, whole)
    for quarter in (1, 2, 3):
        play(blood, 1)
        assert blood.stats().on_surfaces == pytest.approx(200 - 50 * quarter, abs=18)
        assert 0 < bloody(blood).sum() < whole
        whole = bloody(blood).sum()
    play(blood, 1.05)
    assert is_spotless(blood)
    assert blood.stats().removed == 200


def test_a_stain_that_is_fed_does_not_fade():
    blood, middle = field(lifetime=1, fade_time=0.5)
    blood.emitter(middle, "drip", speed=0, jitter=0, rate=4)
    play(blood, 10)
    assert blood.store.amount.sum() == blood.stats().spilled - blood.stats().in_air > 30


def test_a_lifetime_runs_out_during_a_pause():
    blood = after_a_fight("top-down")
    blood.config.lifetime = 600
    blood.update(3600)
    assert is_spotless(blood)


@pytest.mark.parametrize("seconds", [0, 0.1, 0.35, 2, None])
@pytest.mark.parametrize("view", VIEWS)
def test_fade_takes_everything_in_the_time_given(view, seconds):
    blood = after_a_fight(view)
    blood.fade(seconds)
    half = (blood.config.fade_time if seconds is None else seconds) / 2
    if half >= 1:
        play(blood, half)
        assert not is_spotless(blood)
        play(blood, half)
    else:
        play(blood, 2 * half)
    assert is_spotless(blood)
    assert balances(blood)


def test_blood_spilt_straight_after_a_fade_stays():
    blood, _ = field()
    blood.splat((60, 60))
    blood.fade(1)
    blood.splat((300, 100))
    play(blood, 3)
    assert not blood.at((60, 60), 2)
    assert blood.at((300, 100), 2).amount == 90


@pytest.mark.parametrize("view", VIEWS)
def test_clean_takes_dry_blood_prints_wall_blood_and_drops(view):
    blood = fight(after_a_fight(view))
    blood.clean()
    assert is_spotless(blood)
    play(blood, 3)
    assert is_spotless(blood)
    assert balances(blood)
    assert bloody(fight(blood)).any()


@pytest.mark.parametrize("view", VIEWS)
def test_clean_wipes_a_rectangle_and_leaves_what_is_far_from_it(view):
    blood = after_a_fight(view)
    before = bloody(blood)
    middle = int(np.median(before.nonzero()[1]))
    blood.clean(pygame.Rect(-50, -50, middle + 50, 400))
    after = bloody(blood)
    assert before[:, :middle].any()
    assert not after[:, :middle].any()
    assert after[:, middle + 32 :].sum() > 0.9 * before[:, middle + 32 :].sum() > 0
    assert balances(blood)


def test_an_old_stain_is_laid_dry_and_leaves_no_prints():
    blood, _ = field()
    blood.splat((112, 112), volume=250, dry=True)
    sample, picture = blood.at((112, 112)), pixels(frame(blood))
    assert (sample.wet, sample.age, blood.store.age[3, 3]) == (False, 255, 255)
    for x in range(60, 300, 4):
        blood.walk("hero", (x, 112))
        blood.update(1)
    assert np.array_equal(pixels(frame(blood)), picture)


@pytest.mark.parametrize(("pause", "specks_left"), [(0, 20), (5, 0)])
def test_a_cap_takes_specks_with_stale_pools_but_not_with_live_ones(pause, specks_left):
    blood, _ = field(block_cap=300, gravity=500)
    blood.spray((16, 16), count=20, speed=0, volume=0)
    play(blood, 0.2)
    blood.pool((64, 64), volume=250, seconds=0)
    play(blood, pause)
    blood.pool((64, 90), volume=250, seconds=0)
    play(blood, 0.2)
    assert blood.stats().on_surfaces <= 300
    assert blood.stats().marks == specks_left
