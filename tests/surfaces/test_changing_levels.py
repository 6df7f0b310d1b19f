import numpy as np
import pygame
import pytest
from playing import balances, play
from surface_scenes import FOOT, UP, cave, dart, facade, floor, stained


def band(form):
    """The column of tiles from x 256 to 288."""
    if form == "rectangle":
        return [pygame.Rect(256, 0, 32, 384)]
    if form == "tiles":
        return np.tile(np.arange(16) == 8, (12, 1))
    mask = pygame.Mask((512, 384))
    mask.draw(pygame.Mask((32, 384), fill=True), (256, 0))
    return mask


@pytest.mark.parametrize("form", ["rectangle", "tiles", "mask"])
def test_a_wall_added_in_play_stops_drops_until_it_is_removed(form):
    blood = floor()
    blood.spray((200, 200), (1, 0), speed=8)
    play(blood, 0.1)
    blood.level.add_walls(band(form))
    play(blood, 2)
    assert stained(blood).any()
    assert not stained(blood)[:, 256:].any()
    blood.level.remove_walls(band(form))
    blood.spray((200, 200), (1, 0), speed=8)
    play(blood, 2)
    assert stained(blood)[:, 288:].any()


@pytest.mark.parametrize("form", ["rectangle", "tiles", "mask"])
def test_water_added_in_play_takes_the_blood_under_it(form):
    blood = floor()
    blood.pool((272, 200), volume=1200, seconds=0)
    assert stained(blood)[:, 256:288].any()
    blood.level.add_absorb(band(form))
    assert not stained(blood)[:, 256:288].any()
    assert not blood.store.amount[:, 8].any()
    blood.level.remove_absorb(band(form))
    blood.pool((272, 60), seconds=0)
    assert stained(blood)[60, 272]
    assert balances(blood)


def test_a_removed_wall_takes_its_blood_and_leaves_the_rest():
    blood = facade()
    for x in (100, 400):
        dart(blood, x, size=0.14, volume=20)
    blood.pool((100, 300), seconds=0)
    before = stained(blood)
    blood.level.remove_walls([(0, 0, 256, FOOT)])
    assert before[:FOOT, :256].any()
    assert not stained(blood)[:FOOT, :256].any()
    assert (stained(blood)[FOOT:] == before[FOOT:]).all()
    assert (stained(blood)[:, 256:] == before[:, 256:]).all()
    blood.level.add_walls([(0, 0, 256, FOOT)])
    play(blood, 2)
    assert not stained(blood)[:200, :256].any()
    assert blood.stats().removed == 20


def test_a_removed_ledge_takes_its_pool_and_stops_dripping():
    blood = cave()
    blood.pool((240, 150), volume=100, seconds=0)
    blood.pool((240, 150), volume=400)
    blood.spray((240, 200), UP, speed=20, size=0.1, spread=3)
    play(blood, 0.15)
    assert stained(blood)[[161, 191]].any(1).all()
    blood.level.remove_walls([(192, 160, 96, 32)])
    play(blood, 20)
    assert not blood.store.amount[:10].any()
    assert not stained(blood)[:352].any()
    assert balances(blood)
