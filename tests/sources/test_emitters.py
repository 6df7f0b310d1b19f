import copy
import gc
import math
import pickle
import weakref

import numpy as np
import pygame
import pytest
from playing import TICK, Thing, airborne, balances, play
from rooms import field

import retroblood as rb

# Each emission is one drop and one unit, so `spilled` counts them.
ONE = rb.Preset(count=1, volume=1, speed=0, rate=20)


def emissions(blood, ticks):
    """How many there are on each tick."""
    totals = [blood.stats().spilled]
    for _ in range(ticks):
        blood.update(TICK)
        totals.append(blood.stats().spilled)
    return np.diff(totals)


def newest(blood, *columns):
    return tuple(airborne(blood)[name][-1] for name in columns)


class Positioned:
    def __init__(self, pos):
        self.pos = pygame.Vector2(pos)


class Monster(Thing):
    def neck(self):
        return self.rect.midtop


@pytest.mark.parametrize("rate", [0.5, 3, 20, 70])
@pytest.mark.parametrize("fps", [20, 60])
def test_it_starts_at_once_and_keeps_its_rate(rate, fps):
    blood, middle = field()
    blood.emitter(middle, ONE, rate=rate)
    play(blood, 6 + TICK, fps)
    assert blood.stats().spilled == 1 + 6 * rate


def test_jitter_varies_the_gaps_evenly_and_keeps_the_average():
    blood, middle = field()
    blood.emitter(middle, ONE, rate=2, jitter=0.5)
    gaps = np.diff(emissions(blood, 2500).nonzero()[0])
    assert (gaps.min(), gaps.max()) == (5, 15)
    assert gaps.mean() == pytest.approx(10, abs=0.5)
    assert gaps.std() == pytest.approx(10 / math.sqrt(12), rel=0.12)


def test_it_follows_a_rect_a_pos_a_function_or_a_method():
    sprite, other, spot = Monster((100, 100)), Positioned((0, 0)), [0, 0]
    origins = sprite, other, lambda: spot, sprite.neck, pygame.Rect(10, 10, 20, 20)
    blood, _ = field()
    for origin in origins:
        blood.emitter(origin, ONE)
    sprite.rect.center, other.pos.xy, spot[:] = (200, 210), (300, 310), (400, 410)
    blood.update(TICK)
    drops = airborne(blood)
    places = list(zip(drops["x"], drops["y"], strict=True))
    assert places == [(200, 210), (300, 310), (400, 410), (200, 204), (20, 20)]


def test_everything_changes_while_it_runs():
    blood, middle = field()
    emitter = blood.emitter(middle, ONE, enabled=False)
    assert emissions(blood, 10).sum() == 0
    assert emitter.age == 0.5
    emitter.enabled = True
    assert emissions(blood, 10).sum() == 10
    emitter.rate, emitter.flow = 40, 1.5
    assert emissions(blood, 3).tolist() == [1, 3, 3]
    emitter.origin, emitter.direction, emitter.kind = (50, 60), (0, 1), "blue"
    emitter.speed, emitter.spread, emitter.strength, emitter.age = 2, 0, 1.5, 100
    blood.update(TICK)
    assert newest(blood, "x", "y", "vy", "kind") == (50, 60, 2 * 1.5 * 32, 1)
    assert (emitter.age, emitter.origin) == (100.05, (50, 60))


def test_a_single_shot_ignores_the_rate_and_the_switch_but_not_a_stop():
    blood, middle = field()
    emitter = blood.emitter(middle, ONE, rate=0, enabled=False)
    emitter.emit()
    assert blood.stats().drops == 1
    emitter.rate, emitter.enabled = 20, True
    emitter.stop()
    emitter.emit()
    play(blood, 1)
    assert (blood.stats().spilled, blood.stats().emitters, emitter.running) == (1, 0, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [("rate", -1), ("strength", math.nan), ("enabled", "no"), ("kind", "teal"), ("rat", 1)],
)
def test_a_refused_change_keeps_the_old_value(name, value):
    blood, middle = field()
    emitter = blood.emitter(middle, ONE)
    before = getattr(emitter, name, None)
    with pytest.raises(rb.Error, match=name):
        setattr(emitter, name, value)
    assert getattr(emitter, name, None) == before


@pytest.mark.parametrize(("beats", "swing"), [(1.3, 0.35), (2, 0.9), (1, 0), (1, 50)])
def test_the_fountain_beats_on_a_sine(beats, swing):
    blood, middle = field()
    blood.emitter(middle, "fountain", beats=beats, swing=swing, lift=5, count=1)
    for tick in range(25):
        blood.update(TICK)
        strength = np.clip(1 + swing * math.sin(math.tau * beats * tick * TICK), 0, 10)
        assert newest(blood, "vz")[0] == pytest.approx(5 * 32 * strength, abs=1e-3)


@pytest.mark.parametrize(("rate", "fade"), [(12, 8), (100, 2)])
def test_a_bleed_slows_evenly_to_a_stop(rate, fade):
    blood, middle = field()
    emitter = blood.emitter(middle, "bleed", rate=rate, fade=fade, count=1, jitter=0)
    so_far = emissions(blood, 20 * fade).cumsum()
    time = np.arange(20 * fade) * TICK
    assert so_far == pytest.approx(rate * (time - time**2 / (2 * fade)), abs=1 + rate * TICK / 2)
    assert emitter.running
    blood.update(TICK)
    assert not emitter.running


def test_a_preset_carries_its_own_function_and_fields():
    def sweep(emitter, time):
        emitter.direction = math.cos(emitter.turn * time), math.sin(emitter.turn * time)
        emitter.calls += 1

    blood, middle = field()
    blood.config.presets["sprinkler"] = ONE.but(update=sweep, turn=1, calls=0, speed=1, spread=0)
    emitter = blood.emitter(middle, "sprinkler", turn=math.pi)
    play(blood, 0.55)
    assert newest(blood, "vx", "vy") == pytest.approx((0, 32), abs=1e-3)
    assert (emitter.calls, blood.config.presets["sprinkler"]["calls"]) == (11, 0)
    with pytest.raises(TypeError, match="turn must be a number"):
        emitter.turn = "fast"


@pytest.mark.parametrize("make", [lambda b, origin: b.emitter(origin, ONE), rb.Blood.body])
@pytest.mark.parametrize("origin_of", [lambda sprite: sprite, lambda sprite: sprite.neck])
class TestTheEndOfASprite:
    def test_killed(self, make, origin_of):
        blood, middle = field()
        group = pygame.sprite.Group()
        sprite = Monster(middle, group)
        source = make(blood, origin_of(sprite))
        sprite.kill()
        assert not source.running
        play(blood, 1)
        stats = blood.stats()
        assert (stats.spilled, stats.emitters, stats.bodies) == (0, 0, 0)

    def test_killed_though_the_game_keeps_a_flag_called_alive(self, make, origin_of):
        blood, middle = field()
        sprite = Monster(middle, pygame.sprite.Group())
        sprite.alive = True
        source = make(blood, origin_of(sprite))
        sprite.alive = False
        assert source.running  # a corpse that is still drawn
        sprite.kill()
        assert not source.running

    def test_collected(self, make, origin_of):
        blood, middle = field()
        sprite = Monster(middle)
        source, watch = make(blood, origin_of(sprite)), weakref.ref(sprite)
        play(blood, 0.2)
        assert source.running  # it is in no group, but it was never killed
        del sprite
        gc.collect(0)
        assert watch() is None
        assert not source.running


def test_a_function_ends_it_by_returning_none():
    blood, middle = field()
    places = iter([middle, middle, None, middle])
    emitter = blood.emitter(lambda: next(places), ONE)
    assert emissions(blood, 4).tolist() == [1, 1, 0, 0]
    assert not emitter.running


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_game_that_holds_emitters_and_bodies_can_be_copied(clone):
    blood, middle = field()
    monster = Positioned(middle)
    monster.drip = blood.emitter(monster, "fountain", beats=2)
    monster.body = blood.body(monster, limbs={"tail": rb.Limb(origin=lambda: (50, 50))})
    monster.body.wound()
    play(blood, 1)
    twin_blood, twin = clone((blood, monster))
    assert (twin.drip.beats, twin.drip.age, twin.drip.running) == (2, 1, False)
    assert (twin.body.volume, twin.body.wounds[0].limb) == (monster.body.volume, "tail")
    assert not twin.body.running
    twin.drip.emit()
    play(twin_blood, 1)
    assert twin_blood.stats().spilled == blood.stats().spilled
    assert monster.drip.running
    assert balances(twin_blood)
