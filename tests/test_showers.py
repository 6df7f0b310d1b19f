"""With many drops in the air, the work of a tick is spread over frames. Little else may tell."""

import math
import random

import numpy as np
import pytest
from arena import blow, level_of, picture, reloaded, stain_mask, stored
from playing import TICK, VIEWS, Thing, balances, loaded, play, saved, unpacked

import retroblood as rb
from retroblood.store import archive

every_view = pytest.mark.parametrize("view", VIEWS)
FRAME = 1 / 60


def shower(blood, dice):
    for _ in range(3):
        blow(blood, dice)
    blood.spray(blood.level.to_pixel((5, 4)), None, "burst", volume=1)


@every_view
@pytest.mark.parametrize("with_prop", [False, True])
def test_things_that_move_every_frame_meet_the_same_blood_at_any_frame_rate(view, with_prop):
    def outcome(fps):
        blood, dice = rb.Blood(level_of(view), seed=5), random.Random(5)
        x, y = blood.level.to_pixel((5, 4))
        runner = Thing((x, y))
        blood.emitter(runner, "jet")
        if with_prop:
            blood.prop(runner)
        for frame in range(2 * fps):
            if frame % (fps // 10) == 0:
                shower(blood, dice)
            runner.rect.centerx = x + round(25 * math.sin(4 * (frame + 1) / fps), 2)
            blood.update(1 / fps)
        return stored(picture(blood)), blood.stats()

    expected = outcome(20)
    assert expected[1].drops > 64
    assert [outcome(fps) for fps in (60, 100, 120)] == [expected] * 3


@every_view
def test_a_save_from_any_frame_has_the_same_picture_counts_and_future(view):
    blood, dice = rb.Blood(level_of(view), seed=6), random.Random(6)
    blood.walk = lambda *_: None  # walkers are not saved
    twins, begun, beads = [], 0, 0
    for frame in range(150):
        if frame % 6 == 0:
            shower(blood, dice)
            twins.clear()
        for each in [blood, *twins]:
            each.update(FRAME)
        assert balances(blood)
        twins.append(reloaded(blood))
        header, tables = unpacked(saved(blood))
        begun, beads = begun + header["begun"], beads + len(tables["beads"]["x"])
        if frame % 6 in (1, 4, 5):
            expected = stored(picture(blood)), blood.stats().drops, blood.stats().in_air
            for twin in twins:
                assert (stored(picture(twin)), twin.stats().drops, twin.stats().in_air) == expected
    assert begun > 30
    assert beads or view != "side"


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
    assert abs(frames_until_it_shows(200) - alone) * FRAME < TICK


def mid_tick():
    """Half of its drops have just stained the floor, and are drawn for one frame more."""
    blood = rb.Blood(rb.Level((12, 12), 16), seed=1)
    blood.spray((100, 100), count=100, speed=0, lift=0, height=0.001, volume=1)
    blood.spray((100, 100), count=100, speed=0, height=90, volume=1)
    play(blood, 5 * FRAME, 60)
    return blood


def test_a_drop_that_has_stained_the_floor_is_no_longer_counted():
    stats = mid_tick().stats()
    assert (stats.drops, stats.in_air, stats.on_surfaces) == (100, 100, 100)


@pytest.mark.parametrize(
    ("meddle", "drops"),
    [
        (lambda blood: blood.clean(), 0),
        (lambda blood: blood.turn(1, 9), 0),
        (lambda blood: blood.config.update(max_drops=150), 100),
        (lambda blood: blood.config.update(max_drops=30), 30),
        (lambda blood: blood.level.add_walls([(0, 0, 20, 20)]), 100),
    ],
)
def test_no_drop_lands_twice_whatever_is_called_meanwhile(meddle, drops):
    blood, heard = mid_tick(), []
    blood.listen(heard.append)
    meddle(blood)
    assert blood.stats().drops == drops
    landed = sum(event.count for event in heard if isinstance(event, rb.Landing))
    play(blood, 10, 60)
    assert sum(event.count for event in heard if isinstance(event, rb.Landing)) == landed + drops
    assert balances(blood)


@pytest.mark.parametrize("damage", ["begun", "units"])
def test_a_save_with_impossible_spent_drops_is_refused(damage, tmp_path):
    blood = mid_tick()
    header, tables = unpacked(saved(blood))
    if damage == "begun":
        header["begun"] = False
    else:
        tables["drops"]["units"] += 1
    (tmp_path / "save").write_bytes(archive.pack(header, tables))
    with pytest.raises(rb.Error, match="impossible values in drops"):
        blood.load(tmp_path / "save")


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


@pytest.mark.parametrize("aloft", [0, 1000, 3000])
@pytest.mark.parametrize(("count", "held"), [(25, 25), (500, 32)])
def test_a_block_runs_over_its_marks_only_so_far_and_for_a_moment(count, held, aloft):
    blood = crowded(count, aloft)
    twin = reloaded(blood)
    assert most_in_a_block(blood) == most_in_a_block(twin) == held
    for each in (blood, twin):
        play(each, 0.2)
        assert most_in_a_block(each) == 20
    assert saved(blood) == saved(twin)


def test_a_turn_a_splat_or_another_limit_leaves_no_surplus():
    turned, splatted = crowded(25), crowded(25)
    turned.turn(1, 0)
    splatted.splat((128, 128))
    other = loaded(saved(crowded(25)), turned.level, config=rb.Config(block_marks=22))
    assert [most_in_a_block(blood) for blood in (turned, splatted, other)] == [20, 20, 22]
