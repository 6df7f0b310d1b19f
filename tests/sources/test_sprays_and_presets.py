import itertools
import math

import numpy as np
import pytest
from playing import TICK, airborne, balances, landings, play
from rooms import bloody, field

import retroblood as rb
from retroblood.config import BUILT_IN_PRESETS
from retroblood.store.shapes import RADII, SIZE_RATIO


def thrown(direction=(1, 0), view="top-down", **overrides):
    blood, middle = field(view=view)
    blood.spray(middle, direction, **{"count": 4000} | overrides)
    blood.update(TICK)
    return airborne(blood)


def is_even(values, low, high):
    """Kolmogorov-Smirnov, at the 0.1% level."""
    shares = (np.sort(values) - low) / (high - low)
    return abs(shares - np.linspace(0, 1, len(values))).max() < 1.95 / math.sqrt(len(values))


@pytest.mark.parametrize("tile", [8, 32, 128])
def test_a_hit_throws_blood_one_to_three_tiles(tile):
    blood, middle = field(tile=tile)
    for _ in range(100):
        blood.spray(middle, (3, 4))
    tiles = np.hypot(*(landings(blood, 2) - middle).T) / tile
    assert 1200 < len(tiles) < 1800
    assert 0.9 < tiles.min() < 1.3
    assert 2.7 < tiles.max() < 3.2


@pytest.mark.parametrize(("direction", "spread"), [((1, 0), 20), ((-5, 5), 75), ((0, -1e-9), 1)])
def test_the_cone_is_even_in_angle(direction, spread):
    drops = thrown(direction, spread=spread)
    off_aim = np.angle((drops["vx"] + 1j * drops["vy"]) / complex(*direction), deg=True)
    assert is_even(off_aim, -spread, spread)
    assert abs(off_aim).max() <= spread + 1e-3


@pytest.mark.parametrize("direction", [None, (0, 0)])
def test_no_direction_is_all_round(direction):
    drops = thrown(direction)
    assert is_even(np.arctan2(drops["vy"], drops["vx"]), -math.pi, math.pi)


def test_ranges_are_drawn_evenly_and_numbers_are_exact():
    drops = thrown(speed=(2, 5), height=(1, 2), lift=(-1, 3))
    assert is_even(np.hypot(drops["vx"], drops["vy"]) / 32, 2, 5)
    assert is_even(drops["z"] / 32, 1, 2)
    assert is_even(drops["vz"] / 32, -1, 3)
    drops = thrown(speed=3, size=0.1, count=7)
    assert np.hypot(drops["vx"], drops["vy"]) == pytest.approx([96] * 7)
    assert RADII[0] * SIZE_RATIO ** drops["size"] == pytest.approx([0.1] * 7)


def test_sizes_lean_small():
    radii = RADII[0] * SIZE_RATIO ** thrown(size=(0.02, 0.1))["size"]
    # The cube of an even roll, which the roll for speed scales down by as much as a half.
    roll = ((radii - 0.02) / 0.08).clip(0) ** (1 / 3)
    ceilings = 1 - 0.5 * np.linspace(0, 1, 200) ** 3
    assert is_even(np.minimum(roll[:, None] / ceilings, 1).mean(1), 0, 1)


@pytest.mark.parametrize(
    ("count", "gore", "possible"),
    [(0.25, 1, {0, 1}), (7, 0.5, {3, 4}), ((2, 5), 1, {2, 3, 4, 5}), (3, "torrents", {12})],
)
def test_a_count_is_rounded_at_random_so_that_the_average_holds(count, gore, possible):
    blood, middle = field(gore=gore, max_drops=10**5)
    totals = [0]
    for _ in range(1500):
        blood.spray(middle, count=count, volume=0)
        totals.append(blood._world.sprays.drops)
    assert blood.stats().drops == totals[-1]
    assert set(np.diff(totals)) == possible
    assert totals[-1] / 1500 == pytest.approx(np.mean(count) * blood.config.gore, abs=0.06)


def test_volume_is_dealt_out_in_whole_units():
    units = thrown(count=1000, volume=0.3)["units"]
    assert units.sum() == 300
    assert not (units % 1).any()


@pytest.mark.parametrize("view", ["top-down", "side"])
@pytest.mark.parametrize(("gravity", "drag"), [(16, 0.8), (16, 0), (0, 3), (40, 50), (5, 1e-7)])
@pytest.mark.parametrize("fps", [20, 30, 144])
def test_flight_follows_the_closed_form(view, gravity, drag, fps):
    blood, (x, y) = field(view=view, gravity=gravity, drag=drag)
    blood.spray((x, y), (1, 0), count=1, speed=4, spread=0, height=50, lift=3)
    blood.update(TICK)
    play(blood, 1, fps)
    kept = math.exp(-drag)
    coast = -math.expm1(-drag) / drag if drag else 1
    fallen = gravity * ((1 - coast) / drag if drag > 1e-3 else 0.5)
    drop = {name: column[0] / 32 for name, column in airborne(blood).items()}
    risen = y / 32 - drop["y"] if view == "side" else drop["z"] - 50
    rising = -drop["vy"] if view == "side" else drop["vz"]
    expected = 4 * coast, 4 * kept, 3 * coast - fallen, 3 * kept - gravity * coast
    assert (drop["x"] - x / 32, drop["vx"], risen, rising) == pytest.approx(expected, abs=1e-3)


def test_a_drop_lands_where_its_parabola_meets_the_floor():
    blood, (x, y) = field(drag=0)
    blood.spray((x, y), (0, 1), count=1, speed=5, spread=0, height=1, lift=2)
    seconds = (2 + math.sqrt(2**2 + 2 * 16 * 1)) / 16
    assert landings(blood, 2)[0] == pytest.approx((x, y + 5 * seconds * 32), abs=0.3)


def test_on_isometric_ground_a_ring_is_twice_as_wide_as_it_is_tall():
    blood, middle = field(tile=(64, 32), view="isometric")
    blood.spray(middle, count=300, speed=4, height=1, lift=0)
    x, y = (landings(blood, 1) - middle).T
    assert np.hypot(x, 2 * y) == pytest.approx(np.full(300, x.max()), rel=0.01)


@pytest.mark.parametrize("view", ["top-down", "side"])
def test_every_preset_looks_different_from_every_other(view):
    """Any two differ by half as much again in cover, grain, reach, height or width."""
    traits = {}
    for name in BUILT_IN_PRESETS:
        blood, _ = field(view=view, tiles=10)
        blood.emitter((100, 200), name, direction=(1, 0))
        covered = []
        for _ in range(10):
            play(blood, 0.15)
            covered.append(bloody(blood, (320, 320)))
        _, y, x = np.nonzero(covered)
        grain = covered[-1].sum() / (blood.stats().marks + blood.stats().drops)
        traits[name] = np.array([len(x), grain, x.max() - 90, 210 - y.min(), x.std() + 2])
    for one, other in itertools.combinations(traits, 2):
        assert abs(np.log(traits[one] / traits[other])).max() > math.log(1.5), (one, other)


def test_overrides_last_for_one_call():
    blood, middle = field()
    before = dict(blood.config.presets["drip"])
    blood.spray(middle, None, "drip", count=9)
    blood.spray(middle, None, "drip")
    assert blood.stats().drops == 10
    assert blood.config.presets["drip"] == before


def test_a_game_adds_presets_to_its_own_config_only():
    blood, middle = field()
    blood.config.presets["gush"] = blood.config.presets["jet"].but(count=11, kind="green")
    blood.spray(middle, (1, 0), "gush")
    blood.spray(middle, (1, 0), rb.Preset(count=2))
    assert blood.stats().drops == 13
    play(blood, 2)
    assert blood.store.kinds == ["green", "red"]
    assert "gush" not in rb.Config().presets
    assert balances(blood)


def test_a_presets_direction_serves_when_the_call_has_none():
    blood, middle = field()
    upwards = rb.Preset(direction=(0, -1), spread=0)
    blood.spray(middle, None, upwards)
    blood.spray(middle, (0, 1), upwards)
    blood.update(TICK)
    assert np.sign(airborne(blood)["vy"]).tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("arguments", "nearest"),
    [({"preset": "fountian"}, "fountain"), ({"preset": "Hit"}, "hit"), ({"sped": 3}, "speed")],
)
def test_a_misspelt_name_gets_the_nearest_match(arguments, nearest):
    blood, middle = field()
    for call in (blood.spray, blood.emitter):
        with pytest.raises(ValueError, match=f"did you mean '{nearest}'"):
            call(middle, **{"preset": "hit"} | arguments)
