import math

import numpy as np
import pytest
from playing import TICK, Thing, airborne, balances, landings, play
from rooms import field

import retroblood as rb


def jet(size=9, left=5000, limb="torso", others=0):
    """The speeds, in tiles a second, and angles of a wound's drops at a steady pressure."""
    blood, middle = field(gravity=0, drag=0)
    body = blood.body(middle, heart_rate=0)
    body.wound(limb, (1, 0), size)
    for _ in range(others):
        body.wound("torso", (-1, 0))
    for _ in range(100):
        body.volume = left
        blood.update(TICK)
    drops = airborne(blood)
    velocity = (drops["vx"] + 1j * drops["vy"])[drops["vx"] > 0] / 32
    return abs(velocity), np.angle(velocity, deg=True)


def test_one_call_gives_a_humanoid_that_keeps_its_blood_until_wounded():
    blood, middle = field()
    body = blood.body(middle)
    play(blood, 1)
    assert (body.volume, body.capacity, body.heart_rate) == (5000, 5000, 80)
    assert body.limbs["head"].pressure > body.limbs["torso"].pressure
    assert body.limbs["torso"].pressure > body.limbs["left leg"].pressure
    assert (blood.stats().spilled, blood.stats().bodies, blood.stats().emitters) == (0, 1, 0)


@pytest.mark.parametrize("heart_rate", [0, 60, 150])
def test_pressure_is_the_share_left_pulsing_with_the_beat(heart_rate):
    blood, middle = field()
    body = blood.body(middle, volume=4000, heart_rate=heart_rate)
    body.volume = 1000
    for tick in range(1, 30):
        blood.update(TICK)
        pulse = 1 + 0.6 * math.sin(math.tau * heart_rate / 60 * tick * TICK)
        assert body.pressure == pytest.approx(0.25 * pulse)


@pytest.mark.parametrize(("limb", "factor", "size"), [("torso", 1, 18), ("left leg", 0.45, 27)])
def test_a_body_drains_like_a_tank(limb, factor, size):
    """Flow goes as the hole's area and the root of the pressure, so the root falls evenly."""
    blood, middle = field()
    body = blood.body(middle, heart_rate=0)
    body.wound(limb, (1, 0), size)
    empty_at = 2 * 5000 / (170 * (size / 9) ** 2 * math.sqrt(factor))
    for second in range(1, 17):
        play(blood, 1)
        assert body.volume == pytest.approx(5000 * max(0, 1 - second / empty_at) ** 2, abs=20)
    assert body.volume == 0


@pytest.mark.parametrize("gore", ["light", "normal", "torrents"])
def test_what_leaves_the_body_is_what_the_level_gains(gore):
    blood, middle = field(gore=gore, block_cap=None)
    body = blood.body(middle, volume=1003)
    body.wound("head", (1, 0))
    body.wound("left arm", None, 20)
    for _ in range(100):
        blood.update(TICK)
        assert 0 <= 1003 - body.volume - 5 * blood.stats().spilled < 5
    play(blood, 3)
    assert (body.volume, blood.stats().on_surfaces) == (0, 200)
    assert balances(blood)


@pytest.mark.parametrize(
    ("options", "speed", "spread"),
    [
        ({}, 6, 7),
        ({"left": 500}, 0.6, 7),
        ({"limb": "head"}, 6 * 1.3, 7),
        ({"size": 4}, 6 * 1.5, 7 * 4 / 9),
        ({"size": 36}, 6 / 2, 28),
        ({"others": 2}, 6 / 1.3, 7),
    ],
)
def test_a_jets_speed_and_spread(options, speed, spread):
    speeds, angles = jet(**options)
    assert speeds.mean() == pytest.approx(speed, rel=0.03)
    assert 0.9 * spread < abs(angles).max() < 1.001 * spread


def test_high_pressure_squirts_and_low_pressure_drips():
    reach = {}
    for left in (5000, 300):
        blood, middle = field()
        body = blood.body(middle)
        body.volume = left
        body.wound("torso", (1, 0))
        reach[left] = (landings(blood, 2)[:, 0] - middle[0]) / 32
    assert reach[5000].max() > 2.5
    assert reach[300].max() < 0.25
    assert len(reach[5000]) > 5 * len(reach[300]) > 0


def test_every_wound_weakens_the_rest_until_it_is_healed():
    blood, middle = field()
    body = blood.body(middle, heart_rate=0)
    first, second = body.wound("head"), body.wound("torso", size=18)
    assert body.pressure_at(first) == pytest.approx(1.3 / (1 + 0.15 * 4))
    assert body.pressure_at(second) == pytest.approx(1 / (1 + 0.15))
    body.heal(second)
    assert body.pressure_at(first) == pytest.approx(1.3)
    body.heal()
    play(blood, 1)
    assert body.volume == 5000


@pytest.mark.parametrize(("step", "inherited"), [(4, 80), (400, 0)])
@pytest.mark.parametrize("own_origin", [False, True])
def test_drops_inherit_the_limbs_velocity_but_not_a_teleports(step, inherited, own_origin):
    blood, middle = field()
    mover = Thing(middle)
    limb = rb.Limb(pressure=1e-4, origin=mover if own_origin else None)
    blood.body(middle if own_origin else mover, limbs={"paw": limb}).wound(size=200)
    for _ in range(2):
        mover.rect.y += step
        blood.update(TICK)
    drops = airborne(blood)
    assert drops["vy"][drops["age"] == 0].mean() == pytest.approx(inherited, abs=0.1)


@pytest.mark.parametrize(("view", "expected"), [("top-down", (16, 0, 32)), ("side", (16, -12.8))])
def test_a_limb_bleeds_from_its_own_place(view, expected):
    blood, (x, y) = field(view=view)
    blood.body((x, y), limbs={"horn": rb.Limb(height=1, offset=(0.5, 0))}).wound()
    blood.update(TICK)
    drops = airborne(blood)
    place = drops["x"][0] - x, drops["y"][0] - y, drops["z"][0]
    assert place[: len(expected)] == pytest.approx(expected, abs=1e-3)


def test_an_arm_does_not_bleed_through_a_thin_wall():
    blood, (x, y) = field()
    blood.level.add_walls([(x + 3, 0, 1, 2000)])
    blood.body((x, y)).wound("right arm", (1, 0))
    assert landings(blood, 2)[:, 0].max() < x + 3


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda body: body.wound("hed"), "did you mean 'head'"),
        (lambda body: body.wound(size=0), "size must be"),
        (lambda body: body.wound(direction=(math.nan, 0)), "direction must be"),
        (lambda body: body.heal("head"), "wound must be a Wound"),
        (lambda body: setattr(body, "volume", 6000), "from 0 to 5000"),
        (lambda body: setattr(body, "heart_rate", -1), "heart_rate must be"),
        (lambda body: setattr(body.wounds[0], "size", -1), "size must be"),
        (lambda body: rb.Limb(pressure="high"), "pressure must be"),
    ],
)
def test_mistakes_are_refused(mistake, message):
    blood, middle = field()
    body = blood.body(middle)
    wound = body.wound()
    with pytest.raises(rb.Error, match=message):
        mistake(body)
    assert (body.wounds, wound.size, body.volume, body.heart_rate) == ([wound], 9, 5000, 80)
