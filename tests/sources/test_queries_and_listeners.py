import numpy as np
import pytest
from playing import TICK, VIEWS, Thing, balances, play, saved
from rooms import bloody, field, fight, room

import retroblood as rb


def test_a_query_says_how_much_of_what_kind_and_how_wet():
    blood, _ = field(dry_time=90)
    blood.splat((112, 112), kind="green", volume=60)
    blood.splat((400, 112), volume=200)
    here = blood.at((112, 112))
    assert (here.amount, here.kind, here.wet, here.age) == (60, "green", True, 0)
    both = blood.at((112, 112), radius=12)
    assert (both.amount, both.kind) == (260, "red")
    for nowhere in ((250, 300), (-1e9, 5)):
        assert not blood.at(nowhere)
        assert (blood.at(nowhere).amount, blood.at(nowhere).wet) == (0, False)
    for seconds, age, wet in ((45, 127, True), (14, 167, True), (2, 172, False), (999, 255, False)):
        blood.update(seconds)
        assert (blood.at((112, 112)).age, blood.at((112, 112)).wet) == (age, wet)


def test_a_query_agrees_with_the_picture():
    blood, _ = field()
    blood.pool((150, 100), volume=900, seconds=0)
    shown = bloody(blood)[::3, ::3]
    said = np.array([[bool(blood.at((x, y))) for x in range(0, 384, 3)] for y in range(0, 192, 3)])
    assert (said & shown).sum() > 0.7 * (said | shown).sum()


@pytest.mark.parametrize("add", [rb.Level.add_walls, rb.Level.add_absorb])
def test_a_query_finds_no_blood_beyond_a_thin_wall_or_on_water(add):
    blood, _ = field()
    add(blood.level, [(110, 0, 1 if add is rb.Level.add_walls else 50, 500)])
    blood.splat((108, 100), volume=400)
    assert blood.at((108, 100))
    assert not blood.at((112, 100))


@pytest.mark.parametrize("view", VIEWS)
def test_a_wide_query_finds_all_the_blood_and_changes_nothing(view):
    blood = fight(rb.Blood(room(view), seed=1))
    before = saved(blood)
    assert blood.at((0, 0), 100).amount == blood.stats().on_surfaces
    assert saved(blood) == before


def test_in_side_view_feet_on_a_ledge_feel_its_pool():
    blood = rb.Blood(room("side"), seed=1)
    blood.pool((100, 100), seconds=0)
    assert blood.at((100, 143)).wet
    assert blood.at((100, 144)).wet  # a sprite's `midbottom` is the ledge's first row
    assert not blood.at((100, 100))


def test_stats_count_what_is_live_and_follow_the_volume():
    blood, middle = field()
    blood.level.add_absorb([(0, 0, 200, 200)])
    crate = Thing((900, 900))
    blood.prop(crate)
    blood.emitter(middle, "drip", enabled=False)
    blood.walk("hero", (1000, 100))
    for place, count in ((middle, 10), ((100, 100), 20), ((-500, 0), 40)):
        blood.spray(place, count=count, volume=1, speed=0)
    stats = blood.stats()
    assert (stats.drops, stats.in_air, stats.emitters, stats.walkers, stats.props) == (
        70,
        70,
        1,
        1,
        1,
    )
    play(blood, 2)
    stats = blood.stats()
    assert (stats.spilled, stats.on_surfaces, stats.absorbed, stats.removed) == (70, 10, 20, 40)
    assert (stats.drops, stats.marks, stats.tiles) == (0, 10, 1)
    blood.pool(middle)
    assert blood.stats().pools == 1


@pytest.mark.parametrize(
    ("view", "tile", "aim", "surface"),
    [
        ("top-down", (5, 5), (0, 0), "floor"),
        ("top-down", (3, 1), (0, -1), "wall"),
        ("top-down", (1, 8), (0, 0), "absorb"),
        ("top-down", (4, 2), (1, 0), "prop"),
        ("isometric", (5, 5), (0, 0), "floor"),
        ("side", (5, 8), (0, 1), "floor"),
        ("side", (5, 1), (0, -1), "ceiling"),
        ("side", (10, 2), (1, 0), "wall"),
    ],
)
def test_listeners_hear_where_drops_land(view, tile, aim, surface):
    blood, heard = rb.Blood(room(view), config=rb.Config(drip_rate=0), seed=1), []
    crate = Thing(blood.level.to_pixel((5, 2)))
    if surface == "prop":
        blood.prop(crate)
    blood.listen(heard.append)
    start = blood.level.to_pixel(tile)
    blood.spray(start, aim, count=5, speed=20 * any(aim), spread=0, lift=0, size=0.02)
    play(blood, 1)
    assert (heard[0].surface, heard[0].count, heard[0].positions.shape) == (surface, 5, (5, 2))
    assert np.hypot(*np.subtract(heard[0].pos, start)) < 16


@pytest.mark.parametrize(
    "advance", [lambda blood: play(blood, 2), lambda blood: blood.turn(1, TICK)]
)
def test_listeners_hear_of_limits(advance):
    blood, middle = field(max_drops=50, block_marks=20)
    heard = []
    blood.listen(heard.append)
    blood.spray(middle, count=80, speed=0, volume=0)
    assert not heard
    advance(blood)
    limits = [event for event in heard if isinstance(event, rb.LimitHit)]
    totals = [
        sum(e.count for e in limits if e.limit == name) for name in ("max_drops", "block_cap")
    ]
    assert totals == [30, 30]


def test_a_listener_runs_after_the_update_and_may_call_back_in(capsys):
    blood, middle = field()
    seen = []

    def listener(event):
        seen.append(blood.stats().drops)
        stop()
        blood.clean()
        blood.splat(event.pos, volume=50)
        blood.update(TICK)

    stop = blood.listen(listener)
    blood.spray(middle, count=30)
    blood.update(1)
    assert seen == [0]
    assert blood.stats().on_surfaces == 50
    assert balances(blood)
    stop()
    assert capsys.readouterr() == ("", "")


def test_listening_changes_nothing():
    quiet, heard = (rb.Blood(room(), seed=1) for _ in range(2))
    heard.listen(lambda event: getattr(event, "positions", np.zeros(1)).fill(0))
    assert saved(fight(quiet)) == saved(fight(heard))
