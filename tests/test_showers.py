"""With many drops in the air, landings and evictions are put off a little. Little may tell."""

import math
import random

import numpy as np
import pytest
from arena import blow, level_of, picture, reloaded, stain_mask, stored
from playing import TICK, VIEWS, balances, loaded, play, saved

import retroblood as rb

FRAME = 1 / 60


def meddle(blood, skin, dice):
    """Something that changes marks between ticks."""
    x, y = blood.level.to_pixel((dice.uniform(3, 7), dice.uniform(3, 6)))
    dice.choice(
        [
            lambda: blow(blood, dice),
            lambda: blood.clean((x, y, 20, 20)),
            lambda: blood.pool((x, y), volume=900, seconds=0),
            lambda: blood.level.add_absorb([(x, y, 6, 6)]),
            lambda: blood.config.update(block_marks=dice.choice((20, 30))),
            lambda: blood.fade(0.1) if dice.random() < 0.3 else None,
            skin.stain,
        ]
    )()


@pytest.mark.parametrize("view", VIEWS)
def test_calls_give_the_same_blood_wherever_in_their_tick_they_fall(view):
    def outcome(fps):
        config = rb.Config(block_marks=20, block_cap=500)
        blood, dice = rb.Blood(level_of(view), seed=5, config=config), random.Random(5)
        skin, frames, history = blood.skin((0, 0, 90, 90)), 0, []
        for tick in range(1, 81):
            while frames * 20 < tick * fps:
                frames += 1
                blood.update(1 / fps)
            blood.spray(blood.level.to_pixel((5, 4)), None, "burst", volume=1)
            if tick % 4 == 0:
                meddle(blood, skin, dice)
            if tick % 4 == 1:
                history.append(blood.stats())
        return stored(picture(blood)), history

    expected = outcome(20)
    assert expected[1][-1].drops > 64
    for fps in (21, 24, 25, 60):
        assert outcome(fps) == expected


@pytest.mark.parametrize("view", VIEWS)
def test_a_save_from_any_frame_has_the_same_future(view):
    blood = rb.Blood(level_of(view), seed=6, config=rb.Config(block_marks=20))
    for _ in range(4):
        blood.spray(blood.level.to_pixel((5, 4)), None, "burst", count=300)
        twins = []
        for _ in range(15):
            twins.append(reloaded(blood))
            for each in [blood, *twins]:
                each.update(FRAME)
        assert balances(blood)
        assert {stored(picture(twin)) for twin in twins} == {stored(picture(blood))}


@pytest.mark.parametrize("delay", range(6))
def test_a_landing_shows_within_a_tick(delay):
    def frames_until_it_shows(company):
        blood = rb.Blood(rb.Level((40, 40), 16), seed=1)
        play(blood, delay * FRAME, 60)
        blood.spray((100, 100), count=1, speed=0, lift=0, size=0.1)
        blood.spray((500, 500), count=company, speed=0, height=90)
        for frame in range(60):
            blood.update(FRAME)
            if stain_mask(blood).any():
                return frame
        return math.inf

    alone = frames_until_it_shows(0)
    assert alone < 60
    assert frames_until_it_shows(200) - alone <= round(TICK / FRAME)


def most_in_a_block(blood):
    marks = blood.store.marks
    return np.bincount(marks.rows_of(marks.slots())).max()


def crowded(count, aloft=0):
    """Drops have just landed, all in one block."""
    blood = rb.Blood(rb.Level((4, 4), 64), seed=1, config=rb.Config(block_marks=20))
    blood.spray((128, 128), count=count, speed=0, lift=0, height=0.001, volume=0)
    blood.spray((128, 128), count=aloft, speed=0, height=90, volume=0)
    blood.update(2 * TICK)
    return blood


@pytest.mark.parametrize("aloft", [0, 3000])
@pytest.mark.parametrize(("count", "held"), [(25, 25), (500, 32)])
def test_a_block_runs_over_its_marks_only_so_far_and_for_a_moment(count, held, aloft):
    blood = crowded(count, aloft)
    twin = reloaded(blood)
    assert most_in_a_block(blood) == most_in_a_block(twin) == held
    for each in (blood, twin):
        play(each, 0.2)
        assert most_in_a_block(each) == 20
    assert saved(blood) == saved(twin)


@pytest.mark.parametrize(
    "call",
    [
        lambda blood, skin: blood.turn(1, 0),
        lambda blood, skin: blood.splat((128, 128)),
        lambda blood, skin: [skin.stain(spot * 18) for spot in np.argwhere(np.ones((10, 10)))],
    ],
)
def test_a_game_that_does_not_update_keeps_no_surplus(call):
    blood = crowded(25)
    call(blood, blood.skin((0, 0, 200, 200), name="kept"))
    assert most_in_a_block(blood) == 20


def test_a_save_made_under_another_limit_keeps_no_surplus():
    blood = crowded(25)
    assert (
        most_in_a_block(loaded(saved(blood), blood.level, config=rb.Config(block_marks=22))) == 22
    )
