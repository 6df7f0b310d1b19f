"""A mistake is refused by name at the call that made it, and changes nothing."""

import math
import sys
import warnings

import numpy as np
import pygame
import pytest
from playing import CRYPT, LIGHTS, TICK, balances, pixels, play, saved
from rooms import field, fight, floor, room

import retroblood as rb

HERE = 80, 80
SPRITE = floor((8, 8))
POINTS = [(math.nan, 0), (0, math.inf), "12", 5, (1, 2, 3), ("1", "2"), (10**400, 0), (None, 1)]
NUMBERS = [math.nan, math.inf, -1, "3", 1j, [], True, 10**400]
KINDS = ["purple", 7, (1, 2), (300, 0, 0), "#12"]
SPRAY = dict.fromkeys(("count", "speed", "spread", "height", "size", "volume"), NUMBERS)
SPRAY |= {"kind": KINDS, "direction": POINTS, "lift": [math.nan, (3, 1)]}
DRAW = {
    "surface": [None, np.zeros((4, 4))],
    "camera": POINTS,
    "scale": [*NUMBERS, 0, (1, 0), 1000],
    "light": [
        -1,
        16,
        0.5,
        "dim",
        np.zeros((12, 10), int),
        np.zeros((10, 12)),
        np.full((10, 12), 99),
    ],
    "pixel_light": [3, np.zeros((384, 192), int), [[1], [1, 2]]],
}
# For each method: arguments that would do, and wrong values to try in place of each.
CALLS = {
    "spray": (
        {"pos": HERE, "kind": "blue"},
        {"pos": POINTS, "preset": ["hti", 3, [], None]} | SPRAY,
    ),
    "kill": ({"pos": HERE, "kind": "blue"}, {"pos": POINTS, "death": ["burst"]} | SPRAY),
    "chips": (
        {"pos": HERE, "direction": None, "sprite": SPRITE},
        {"pos": POINTS, "sprite": [None], "count": NUMBERS},
    ),
    "pool": (
        {"pos": HERE, "kind": "blue"},
        {"pos": POINTS, "kind": KINDS, "volume": [*NUMBERS, 10**9], "seconds": NUMBERS},
    ),
    "splat": (
        {"pos": HERE, "kind": "blue"},
        {"pos": POINTS, "direction": POINTS, "kind": KINDS, "volume": NUMBERS, "dry": ["yes"]},
    ),
    "walk": ({"walker": "hero"}, {"pos": POINTS}),
    "drag": ({"thing": "corpse"}, {"pos": POINTS}),
    "emitter": (
        {"origin": HERE, "preset": "jet", "kind": "blue"},
        {"origin": [*POINTS, None], "rate": NUMBERS, "strength": NUMBERS, "update": [3]} | SPRAY,
    ),
    "body": (
        {"origin": HERE, "kind": "blue"},
        {"origin": POINTS, "volume": NUMBERS, "heart_rate": NUMBERS, "kind": KINDS}
        | {"limbs": [{}, ["arm"], {"arm": 1}]},
    ),
    "prop": (
        {"source": (60, 60, 9, 9)},
        {"source": [None, HERE, (0, 0, 0, 0), (0, 0, math.nan, 1), (0, 0, 10**5, 1)]}
        | {"angle": [math.nan], "height": NUMBERS, "base": NUMBERS, "name": [3]},
    ),
    "clean": ({}, {"rect": [HERE, 0, "all", (0, 0, math.inf, 1)]}),
    "fade": ({}, {"seconds": NUMBERS}),
    "update": ({}, {"dt": [*NUMBERS, None, -1e-9]}),
    "turn": ({}, {"turns": [*NUMBERS, 0.5], "seconds": NUMBERS}),
    "at": ({"pos": HERE}, {"pos": POINTS, "radius": NUMBERS}),
    "listen": ({}, {"listener": [None, "print"]}),
    "draw_stains": ({}, DRAW),
    "draw_drops": ({}, DRAW),
    "by_tile": ({}, DRAW),
    "backdrop": ({}, {"image": [None, "map.png"]}),
}


@pytest.mark.parametrize("gore", ["normal", "none"])
@pytest.mark.parametrize("method", CALLS)
def test_every_argument_is_checked(method, gore):
    blood, screen = fight(rb.Blood(room(), palette=CRYPT, lights=LIGHTS, seed=1)), floor()
    blood.config.gore = gore
    before = saved(blood), blood.stats()
    sound, wrong = CALLS[method]
    sound = {"surface": screen} if wrong is DRAW else sound
    for name, values in wrong.items():
        for value in values:
            with pytest.raises(rb.Error, match=name) as raised:
                getattr(blood, method)(**sound | {name: value})
            assert isinstance(raised.value, ValueError | TypeError)
        assert (saved(blood), blood.stats()) == before, name
    assert np.array_equal(pixels(screen), pixels(floor()))
    assert not screen.get_locked()


@pytest.mark.parametrize("name", ["visible", "config", "palette", "lights"])
def test_attributes_are_checked(name):
    blood, _ = field()
    before = getattr(blood, name)
    with pytest.raises(TypeError, match=f"{name} must be .*, not 'off'"):
        setattr(blood, name, "off")
    assert getattr(blood, name) is before


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda b: b.spray(HERE, count=-2), r"count must be a finite number from 0 to .*, not -2"),
        (lambda b: b.update(-0.5), "dt must be a finite number of 0 or more, not -0.5"),
        (lambda b: b.splat(HERE, kind="gren"), "unknown kind 'gren': did you mean 'green'"),
        (
            lambda b: b.draw_stains(floor(), light=np.zeros((12, 10), int)),
            r"light must be of shape \(10, 12\).*not \(12, 10\)",
        ),
        (lambda b: rb.Level((4097, 1), 32), "size must be .* to 4,096, not 4097"),
        (lambda b: rb.Level((10**9, 10**9), 32), "to 4,096"),
        (lambda b: rb.Level((4, 4), 513), "tile_size must be .* to 512, not 513"),
        (lambda b: rb.Blood((4, 4)), r"level must be a Level, not \(4, 4\)"),
        (lambda b: b.draw_stains(pygame.Surface((16385, 1))), "at most 16384 pixels a side"),
    ],
)
def test_a_message_gives_the_argument_the_value_and_what_would_do(mistake, message):
    with pytest.raises(rb.Error, match=message):
        mistake(rb.Blood(room(), palette=CRYPT, lights=LIGHTS))


def test_one_kind_too_many_is_refused():
    blood, middle = field()
    for red in range(64):
        blood.spray(middle, kind=(red, 0, 0))
    before = saved(blood)
    with pytest.raises(rb.Error, match="64"):
        blood.spray(middle, kind=(64, 0, 0))
    assert saved(blood) == before
    blood.spray(middle, kind=(63, 0, 0))


def test_the_stores_arrays_are_read_only():
    store = field()[0].store
    for array in (store.amount, store.color, store.age):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 1


def warnings_from(steps):
    blood, _ = field()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for dt in steps:
            blood.update(dt)
    return caught


@pytest.mark.parametrize("steps", [[0, 480] + [16, 17] * 30, [33.0] * 60, [1, 2, 2] * 20])
def test_milliseconds_get_one_warning_at_the_games_line(steps):
    (warning,) = warnings_from(steps)
    assert "milliseconds" in str(warning.message)
    assert warning.filename == __file__


@pytest.mark.parametrize("steps", [[1 / 60] * 60, [1] * 60, [3600] * 60, [5, 1 / 60] * 30])
def test_seconds_and_pauses_get_none(steps):
    assert not warnings_from(steps)


def failing(*arguments):
    raise KeyError("the game's own")


@pytest.mark.parametrize(
    "attach",
    [
        lambda blood: blood.listen(failing),
        lambda blood: blood.emitter(HERE, "jet", update=failing).stop,
        lambda blood: blood.emitter(failing, "jet").stop,
        lambda blood: blood.body(failing).stop,
    ],
    ids=["listener", "update function", "origin", "body"],
)
def test_the_games_own_exception_reaches_it_and_the_update_is_still_done(attach):
    troubled, calm = (fight(rb.Blood(room(), seed=1)) for _ in range(2))
    detach, heard = attach(troubled), []
    troubled.listen(heard.append)
    with pytest.raises(KeyError, match="the game's own"):
        troubled.update(0.5)
    assert heard
    detach()
    calm.update(0.5)
    for blood in (troubled, calm):
        play(blood, 0.5)
    assert saved(troubled) == saved(calm)


def test_quitting_from_an_update_function_leaves_the_state_sound():
    blood = fight(rb.Blood(room(), seed=1))
    emitter = blood.emitter(HERE, "jet", update=lambda emitter, time: sys.exit())
    with pytest.raises(SystemExit):
        blood.update(TICK)
    emitter.stop()
    play(blood, 1)
    assert balances(blood)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda blood: blood.clean(),
        lambda blood: blood.kill(HERE),
        lambda blood: blood.emitter(HERE, "drip"),
        lambda blood: blood.config.update(max_drops=3, block_marks=2),
        lambda blood: blood.level.add_walls([(60, 60, 40, 40)]),
        lambda blood: blood.draw_drops(floor()),
        saved,
    ],
)
def test_an_update_function_may_call_back_in(meddle):
    blood = fight(rb.Blood(room(), seed=1))
    emitter = blood.emitter(HERE, "jet", update=lambda emitter, time: meddle(blood))
    play(blood, 0.5)
    assert emitter.age == 0.5
    assert balances(blood)
