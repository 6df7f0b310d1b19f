import gc
import pickle

import numpy as np
import pygame
import pytest
from playing import balances, play
from surface_scenes import STONE, floor, points, stained

import retroblood as rb


class Thing(pygame.sprite.Sprite):
    def __init__(self, rect):
        super().__init__()
        self.rect = pygame.Rect(rect)


def shoot(blood, **overrides):
    aimed = {"count": 12, "spread": 8, "speed": 12, "lift": 1, "size": 0.06, "volume": 1}
    blood.spray((160, 200), (1, 0), **aimed | overrides)
    play(blood, 2)


def on_frame(prop, **options):
    surface = pygame.Surface((512, 384))
    surface.fill(STONE)
    prop.draw(surface, **options)
    return (pygame.surfarray.array3d(surface) != STONE).any(2).T


def changed(image, original):
    return pygame.surfarray.array2d(image) != pygame.surfarray.array2d(original)


def figure(depth=32, arm=0):
    """An L with a hole in it."""
    image = (
        pygame.Surface((40, 48), pygame.SRCALPHA)
        if depth == 32
        else pygame.Surface((40, 48), depth=depth)
    )
    image.fill(STONE, (4, 4, 12, 40))
    image.fill(STONE, (4, 20 + arm, 30, 8))
    image.fill((0, 0, 0, 0), (8, 22, 3, 3))
    if depth != 32:
        image.set_colorkey((0, 0, 0))
    return image


@pytest.mark.parametrize("speed", [12, 400])
def test_a_prop_catches_drops_however_fast(speed):
    blood = floor()
    door = blood.prop((200, 160, 2, 80))
    shoot(blood, speed=speed)
    assert on_frame(door)[160:240, 200:202].sum() == on_frame(door).sum() > 0
    assert not stained(blood).any()
    assert blood.stats().on_surfaces == 12


def test_drops_fly_over_a_low_prop_and_through_a_skin():
    blood = floor()
    things = blood.prop((200, 160, 20, 80), height=0.2), blood.skin((200, 160, 20, 80))
    shoot(blood)
    assert not any(thing.is_stained for thing in things)
    assert stained(blood)[:, 220:].any()


def test_a_wall_shelters_a_prop():
    blood = floor(walls=[(190, 0, 1, 384)])
    crate = blood.prop((192, 160, 40, 80))
    shoot(blood, speed=100)
    assert not crate.is_stained


def test_a_moving_prop_sweeps_up_drops():
    blood = floor(gravity=0)
    cart = Thing((20, 180, 20, 40))
    prop = blood.prop(cart)
    blood.spray((200, 200), None, speed=0, lift=0)
    for _ in range(20):
        cart.rect.x += 13
        blood.update(0.05)
    assert prop.is_stained
    assert not blood.stats().drops


def test_stains_move_and_turn_with_their_prop():
    blood = floor()
    crate = Thing((200, 170, 60, 60))
    prop = blood.prop(crate)
    shoot(blood)
    before = on_frame(prop)
    crate.rect.move_ip(50, -30)
    assert (on_frame(prop) == np.roll(before, (-30, 50), (0, 1))).all()
    prop.angle = 90
    assert (on_frame(prop)[140:200, 250:310] == np.rot90(before[170:230, 200:260])).all()
    assert (on_frame(prop, camera=(200, 100), scale=2).sum()) == 4 * before.sum()


@pytest.mark.parametrize("scale", [1, 1.5])
def test_a_prop_that_slides_is_drawn_as_one_that_was_put_there(scale):
    def crate():
        prop = floor().prop((20, 20, 40, 30), angle=25)
        prop.stain((9, 12), size=0.3)
        return prop

    slid, shown = crate(), 0
    for step in range(12):
        put = crate()
        for prop in slid, put:
            prop.move((45 - 5 * step, 35 + step // 4 / 3))  # and off the left of the screen
        assert np.array_equal(on_frame(slid, scale=scale), on_frame(put, scale=scale))
        shown += on_frame(slid, scale=scale).any()
    assert 6 < shown < 12


def test_a_turned_prop_is_hit_where_it_stands():
    blood = floor()
    door = blood.prop((170, 196, 80, 8), angle=90)
    shoot(blood, spread=25)
    spots = points(on_frame(door))
    assert 206 <= spots.real.min() <= spots.real.max() < 214
    assert np.ptp(spots.imag) > 20


def test_an_upright_prop_is_stained_at_the_height_of_the_drop():
    rows = []
    for height in (0.3, 1.2):
        blood = floor()
        pillar = blood.prop((200, 140, 30, 70), base=20)
        shoot(blood, height=height, spread=0, speed=40, count=1)
        rows.append(points(on_frame(pillar)).imag.mean())
    assert rows[0] - rows[1] == pytest.approx(0.9 * 32, abs=3)


@pytest.mark.parametrize("way", ["remove", "kill", "forget", "clean"])
def test_stains_go_when_their_prop_goes(way):
    blood, group = floor(), pygame.sprite.Group(Thing((200, 160, 20, 80)))
    prop = blood.prop(group.sprites()[0])
    shoot(blood)
    held = group.sprites() if way != "forget" else None
    {"remove": prop.remove, "clean": prop.clean}.get(way, group.empty)()
    gc.collect()
    play(blood, 0.05)
    assert not on_frame(prop).any(), held
    assert (blood.stats().on_surfaces, blood.stats().removed) == (0, 12)
    assert blood.stats().props == (way == "clean")


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
def test_a_sprite_is_stained_only_on_its_opaque_pixels_in_every_frame(depth):
    skin = floor().skin(figure(depth))
    skin.stain((14, 26), size=0.4)
    for arm in (0, 8):
        image = figure(depth, arm)
        result = skin.stained(image)
        opaque = pygame.surfarray.array2d(image) != 0
        assert changed(result, image).sum() > 100
        assert not (changed(result, image) & ~opaque).any()
        assert not changed(image, figure(depth, arm)).any()
        assert pygame.mask.from_surface(result).count() == opaque.sum()


@pytest.mark.parametrize("flips", [(True, False), (False, True), (True, True)])
def test_stains_flip_with_the_frame(flips):
    skin = floor().skin(figure())
    skin.stain((8, 8), size=0.2)
    result = skin.stained(pygame.transform.flip(figure(), *flips), *flips)
    assert not changed(result, pygame.transform.flip(skin.stained(figure()), *flips)).any()


def test_a_random_stain_lands_on_the_figure():
    blood, image = floor(), pygame.Surface((96, 96), pygame.SRCALPHA)
    image.fill(STONE, (70, 5, 10, 10))
    sprite = Thing(image.get_rect())
    sprite.image = image
    for source, options in [(image, {}), (sprite, {}), (sprite.rect, {"on": image})] * 3:
        skin = blood.skin(source)
        skin.stain(**options)
        assert changed(skin.stained(image), image).any()
    assert balances(blood)


def test_a_sprite_s_stains_dry_and_are_gone_while_blood_is_not_visible():
    blood, image = floor(), figure()
    skin = blood.skin(image)
    skin.stain(size=0.3)
    fresh = skin.stained(image)
    blood.visible = False
    assert skin.stained(image) is image
    assert not on_frame(skin).any()
    blood.visible = True
    assert not changed(skin.stained(image), fresh).any()
    blood.update(120)
    red = pygame.surfarray.array_red
    assert red(skin.stained(image)).sum() < red(fresh).sum()


@pytest.mark.parametrize("bad", [{"at": "head"}, {"size": 0}, {"kind": "plaid"}, {"on": 3}])
def test_a_refused_stain_changes_nothing(bad):
    blood = floor()
    skin = blood.skin(figure())
    with pytest.raises(rb.Error, match=next(iter(bad))):
        skin.stain(**bad)
    assert not skin.is_stained
    assert not blood.stats().spilled


def test_a_pickled_prop_comes_back_as_a_removed_one():
    skin, image = floor().skin(figure()), figure()
    skin.stain()
    copy = pickle.loads(pickle.dumps(skin))
    copy.stain()
    assert copy.stained(image) is image
    assert skin.is_stained
