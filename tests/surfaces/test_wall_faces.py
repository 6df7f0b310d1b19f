import numpy as np
import pygame
import pytest
from playing import play
from surface_scenes import (
    FOOT,
    UP,
    blood_on,
    body_of,
    dart,
    facade,
    grid,
    picture,
    pieces,
    points,
    stained,
    width_over_length,
)

import retroblood as rb
from retroblood.assets import PALETTES


def isometric(text, seed=1):
    level = rb.Level.from_grid(
        grid(text), (64, 32), view="isometric", wall_height=64, origin=(256, 80)
    )
    return blood_on(level, seed)


def test_a_blot_is_a_solid_ragged_blob_with_droplets_round_it():
    blood = facade()
    dart(blood, 200, size=0.12)
    blob, *droplets = pieces(stained(blood))
    gaps = abs(blob - blob.mean())
    radius = (len(blob) / np.pi) ** 0.5
    assert (gaps < 0.6 * radius).sum() > 0.95 * np.pi * (0.6 * radius) ** 2
    assert gaps.max() > 1.3 * radius
    assert len(droplets) >= 2
    assert max(map(len, droplets)) < len(blob) / 20


@pytest.mark.parametrize("x", [200, 252], ids=["within a block", "across blocks"])
def test_a_second_drop_nearby_grows_the_blot(x):
    blood = facade()
    dart(blood, x, size=0.06)
    first = stained(blood)
    dart(blood, x + 8, size=0.06)
    assert blood.stats().marks - blood.stats().runs == 1
    assert 1.5 < stained(blood).sum() / first.sum() < 2.8


def test_overlaps_merge_by_max():
    blood = facade(wall_pooling=0)
    dart(blood, 200, size=0.03)
    once = picture(blood)
    blood = facade(wall_pooling=0)
    dart(blood, 200, size=0.03, count=5)
    assert blood.stats().marks == 5
    assert (picture(blood) == once).all()


def test_a_much_hit_wall_has_large_shapes_and_no_curtain():
    for seed in range(3):
        blood = facade(seed)
        for _ in range(20):
            blood.spray((256, FOOT + 50), UP, height=1.2, lift=(1, 3))
            play(blood, 0.3)
        play(blood, 2)
        wall = stained(blood)[:FOOT]
        assert len(pieces(wall)[0]) > 0.8 * wall.sum()
        assert 0 < wall[-10].sum() < 0.3 * wall.sum(1).max()


def test_most_of_a_wall_stain_stays_put():
    for seed in range(5):
        blood = facade(seed)
        blood.spray((256, FOOT + 40), UP, count=40, height=1.2, volume=1, speed=(5, 8))
        while blood.stats().drops:
            play(blood, 0.05)
        landed = stained(blood)[:FOOT]
        play(blood, 10)
        after = stained(blood)[:FOOT]
        assert (landed & after).sum() >= 0.98 * landed.sum()
        assert 0.7 < landed.sum() / after.sum() < 1
        assert blood.store.amount.sum() <= 0.18 * blood.stats().spilled


@pytest.mark.parametrize(("angle", "sine"), [(90, 1), (44, 0.69), (28, 0.47), (8, 1 / 3)])
def test_a_slanting_drop_smears_by_the_sine_of_its_angle(angle, sine):
    aim = np.cos(np.radians(angle)), -np.sin(np.radians(angle))
    wall = facade(tile=128)
    wall.spray((100, FOOT + 8), aim, count=1, spread=0, speed=40, lift=0, height=0.5, size=0.045)
    play(wall, 0.1)
    ground = blood_on(rb.Level((4, 3), 128), gravity=0, drag=0)
    ground.spray(
        (100, 150),
        (1, 0),
        count=1,
        spread=0,
        speed=5 * aim[0],
        lift=5 * aim[1],
        height=0.1,
        size=0.12,
        volume=0,
    )
    play(ground, 0.5)
    for blood in (wall, ground):
        assert width_over_length(body_of(stained(blood))) == pytest.approx(sine, rel=0.27)


def test_a_blot_is_the_same_on_a_tile_edge_as_in_the_middle():
    middle, edge = facade(), facade()
    dart(middle, 224, size=0.12)
    dart(edge, 256, size=0.12)
    assert stained(edge)[:, 256:].any()
    assert (np.roll(picture(middle), 32, 1) == picture(edge)).all()


@pytest.mark.parametrize(("plan", "corner"), [("... .#. ...", 144), ("### #.. #..", 112)])
def test_a_blot_goes_round_a_corner(plan, corner):
    blood = isometric(plan)
    dart(blood, 256, corner + 8, height=0.7, size=0.12)
    blot = pieces(stained(blood))[0]
    assert min((blot.real < 256).mean(), (blot.real >= 256).mean()) > 0.25
    left, right = (set(blot.imag[blot.real == x]) for x in (255, 256))
    assert len(left & right) > 0.8 * len(left | right)


def test_blood_on_a_pillar_stays_off_the_wall_behind_it():
    blood = isometric("###### ...... ...#.. ...... ......")
    for height in (0.6, 0.9, 1.2) * 12:
        for x in (258, 318):
            dart(blood, x, 186, height=height, size=0.14)
    columns = stained(blood)[:168].any(0).nonzero()[0]
    assert 256 <= columns.min() < 260 < 316 < columns.max() < 320


def test_a_blot_stops_at_a_thin_wall_that_stands_out_from_its_face():
    walls = [(0, 0, 512, FOOT), (250, FOOT, 1, 60)]
    blood = blood_on(rb.Level((8, 6), 64, walls=walls, wall_height=FOOT, overhang=False))
    dart(blood, 246, size=0.12)
    left = stained(blood)
    assert left[:, 249].any()
    assert not left[:, 250:].any()
    dart(blood, 254, size=0.12)
    assert stained(blood)[:, 251:].sum() > 100


@pytest.mark.parametrize("overhang", [True, False])
def test_the_far_side_stays_clean(overhang):
    blood = blood_on(
        rb.Level((16, 12), 32, walls=[(0, 200, 512, 32)], wall_height=32, overhang=overhang)
    )
    for _ in range(10):
        blood.spray((256, 170), (0, 1))
        play(blood, 0.3)
    assert blood.stats().on_surfaces
    assert not stained(blood)[168 if overhang else 200 :].any()


def test_a_wall_hides_the_stains_and_drops_behind_it():
    def behind(walls):
        blood = blood_on(rb.Level((16, 12), 32, walls=walls, wall_height=96))
        blood.pool((256, 160), volume=200, seconds=0)
        blood.spray((256, 170), None, speed=0.2, lift=0)
        play(blood, 0.1)
        return stained(blood).any(), stained(blood, drops=True).any()

    assert behind(None) == (True, True)
    assert behind([(0, 200, 512, 8)]) == (False, False)


def test_a_blot_takes_its_shade_from_the_stone_and_holds_its_place():
    blood = facade()
    dart(blood, 200, size=0.12)
    where = stained(blood)

    def drawn(grey, camera):
        surface = pygame.Surface((512, 384))
        surface.fill((grey,) * 3)
        blood.draw_stains(surface, camera)
        return np.roll(pygame.surfarray.array3d(surface), camera, (0, 1)).swapaxes(0, 1)

    assert drawn(40, (0, 0))[where].mean() < drawn(150, (0, 0))[where].mean() - 5
    assert (drawn(90, (0, 0)) == drawn(90, (37, -11))).all()


def test_a_drop_takes_the_light_of_the_tile_under_it_but_shows_in_gloom():
    palette = rb.Palette.load(PALETTES / "crypt.pal")
    lights = rb.LightTable.from_runs(palette)
    blood = rb.Blood(rb.Level((4, 4), 32), palette=palette, lights=lights, seed=1)
    blood.spray((48, 112), None, count=1, speed=0, lift=0, height=2, size=0.15)
    play(blood, 0.05)

    def red(dark_row):
        light = np.zeros((4, 4), int)
        light[dark_row] = len(lights.rows) - 1
        surface = pygame.Surface((128, 128))
        blood.draw_drops(surface, light=light)
        return pygame.surfarray.array_red(surface).astype(int)

    assert points(red(0).T).imag.mean() < 64
    assert (red(1) == red(0)).all()
    assert 0 < red(3).sum() < 0.8 * red(0).sum()
