"""Caps, drying, drops and shading on a plain floor."""

import uuid
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from arena import floor_of, stain_mask, surface_of
from playing import CRYPT, LIGHTS, play, rgb

import retroblood as rb

ROOM = (384, 384)  # twelve tiles each way


def room(seed=1, tile=32, art=None, **settings):
    level = rb.Level((12, 12), tile, art=art)
    return rb.Blood(level, seed=seed, config=rb.Config(**settings))


def on(floor, blood, **options):
    surface = floor.copy()
    blood.draw_stains(surface, **options)
    return rgb(surface).astype(int)


def flat(color, size=ROOM):
    surface = surface_of("32", size)
    surface.fill(color)
    return surface


def pooled(art=None, **settings):
    blood = room(art=art, **settings)
    blood.pool((190, 190), volume=1400, seconds=0)
    return blood


def shares_of_a_long_fight(spot, seed, **settings):
    blood = rb.Blood(rb.Level((40, 40), 32), seed=seed, config=rb.Config(**settings))
    camera, shares = (spot[0] - 192, spot[1] - 192), {}
    for kills in range(1, 121):
        blood.kill(spot)
        play(blood, 0.5)
        if kills in (60, 120):
            shares[kills] = stain_mask(blood, camera, ROOM).mean()
    return blood, camera, shares


@pytest.mark.parametrize(("spot", "seed"), [((640, 640), 1), ((704, 704), 2), ((656, 690), 3)])
def test_120_kills_on_one_spot_level_off_and_the_newest_still_shows(spot, seed):
    blood, camera, capped = shares_of_a_long_fight(spot, seed)
    uncapped = shares_of_a_long_fight(spot, seed, block_cap=None)[2]
    assert capped[120] <= 0.6 * uncapped[120]
    assert abs(capped[120] - capped[60]) <= 0.15 * capped[60]
    blood.kill(spot, kind="green")
    play(blood, 1)
    pixels = on(flat((90, 90, 90)), blood, camera=camera)
    assert (pixels[..., 1] > pixels[..., 0] + 20).sum() > 100
    assert blood.at(spot).wet


def test_blood_dries_darker_and_dull_and_never_all_at_once():
    blood, floor = pooled(), flat((120, 120, 120))
    for row in range(10):  # marks that land on one tick dry together
        blood.spray((40, 40 + 6 * row), (1, 0), count=20)
        play(blood, 0.1)
    play(blood, 0.7)
    stained = (on(floor, blood) != 120).any(2)
    frames = [on(floor, blood)[stained]]
    for _ in range(95 * 4):
        blood.update(0.25)
        frames.append(on(floor, blood)[stained])
    reds = np.array(frames)[..., 0]
    changed = (np.diff(reds, axis=0) != 0).mean(1)
    assert changed.max() < 0.15
    assert (changed > 0).sum() > 50
    assert (np.diff(reds, axis=0) <= 0).all()
    darkening = reds[0] - reds[-1]  # a shade is about ten
    assert np.percentile(darkening, 2) >= 25  # from a shade lighter to two darker
    assert darkening.min() >= 19  # the thinnest fingers of a pool start out settled
    assert reds[0].max() > 160 > 110 > reds[-1].max()  # the wet curls have gone
    assert ((on(floor, blood) != 120).any(2) == stained).all()
    blood.update(1e5)
    assert (on(floor, blood)[stained] == frames[-1]).all()


def test_the_tile_bytes_say_how_much_what_and_how_old():
    blood = room()
    blood.splat((40, 110), kind="green", volume=30)
    play(blood, 45)
    blood.splat((300, 50), volume=30)
    store = blood.store
    for array in (store.amount, store.color, store.age):
        assert (array.dtype, array.shape, array.flags.writeable) == (np.uint8, (12, 12), False)
    assert store.amount.sum() == 60
    assert (store.kinds[store.color[3, 1]], store.kinds[store.color[1, 9]]) == ("green", "red")
    assert (store.age[3, 1], store.age[1, 9]) == (127, 0)
    held = store.age
    play(blood, 46)
    assert held[3, 1] == 255


def test_one_drop_does_not_wet_a_dry_pool():
    blood = pooled()
    blood.update(200)
    blood.spray((190, 190), None, "drip")
    play(blood, 1)
    assert blood.store.age[blood.store.amount > 100].min() == 255


def test_ages_outlive_the_drying_clock():
    blood = pooled(dry_time=1)
    for _ in range(180):  # long enough for the clock to be wound back twice
        blood.update(40.5)
        blood.clean((0, 0, 90, 90))
        blood.splat((40, 40))
        assert blood.at((40, 40)).age < 255 == blood.at((190, 190)).age


def drops_of(blood, size=ROOM, **options):
    surface = flat((90, 90, 90), size)
    blood.draw_drops(surface, **options)
    return rgb(surface).astype(int)


def test_drops_move_smoothly_between_ticks():
    blood = room(gravity=0, drag=0)
    blood.spray((40.5, 200), (1, 0), count=1, speed=7.5, spread=0, lift=0, size=0.05)
    blood.update(0.05)
    fronts = []
    for _ in range(24):
        blood.update(1 / 120)
        fronts.append((drops_of(blood) != 90).any((0, 2)).nonzero()[0].max())
    assert set(np.diff(fronts)) == {2}


def test_at_scale_four_a_drop_is_round_rimmed_and_lit_and_stains_keep_the_arts_pixels():
    blood = room(gravity=0)
    blood.spray((40, 60), None, count=1, speed=0, lift=0, size=0.05)
    blood.splat((60, 70))
    play(blood, 0.1)
    pixels = drops_of(blood, scale=4)
    rows, columns = (pixels != 90).any(2).nonzero()
    drop = pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    side = len(drop)
    assert (drop[[0, 0, -1, -1], [0, -1, 0, -1]] == 90).all()
    assert max(np.unravel_index(drop[..., 0].argmax(), drop.shape[:2])) < side / 2
    assert drop[-1, side // 2, 0] < drop[side // 2, side // 2, 0] < drop[..., 0].max()
    assert abs(columns.mean() - 160) <= 1
    floor = flat((90, 90, 90))
    assert (on(floor, blood, scale=4) == on(floor, blood)[:96, :96].repeat(4, 0).repeat(4, 1)).all()


def test_a_fast_drop_streaks():
    def length(speed):
        blood = room(gravity=0)
        blood.spray((40, 60), (1, 0), count=1, speed=speed, spread=0, lift=0, size=0.04)
        play(blood, 0.1)
        return (drops_of(blood) != 90).any((0, 2)).sum()

    assert length(9) >= 2 * length(0)


def test_pixel_size_gives_upscaled_art_blocky_stains():
    blood = room(tile=64, pixel_size=4)
    blood.kill((200, 200))
    play(blood, 4)
    cells = on(flat((90, 90, 90)), blood).reshape(96, 4, 96, 4, 3)
    assert (cells != 90).any()
    assert (cells == cells[:, :1, :, :1]).all()


@pytest.mark.parametrize("aim", [(1, 0), (0, 1), (-1, 1), (-2, -1)])
def test_a_star_points_the_way_its_drop_flew(aim):
    blood = room(tile=128)
    blood.spray((700, 700), aim, count=1, speed=6, spread=0, size=0.08, height=0.2, lift=0)
    play(blood, 1)
    rows, columns = stain_mask(blood, (400, 400), (600, 600)).nonzero()
    spots = np.column_stack([columns, rows]) - [columns.mean(), rows.mean()]
    ahead = np.array(aim) / np.hypot(*aim)
    along, aside = spots @ ahead, spots @ [-ahead[1], ahead[0]]
    assert along.std() > 1.3 * aside.std()
    assert along.max() > -1.3 * along.min()


def flagstones(crack, stone, top):
    """Cracks every eighth pixel, and a bright top in the middle of each stone."""
    y, x = np.ogrid[: ROOM[1], : ROOM[0]]
    cracks, tops = (x % 8 == 0) | (y % 8 == 0), (abs(x % 8 - 4) < 2) & (abs(y % 8 - 4) < 2)
    grey = np.select([cracks, tops], [crack, top], stone).astype(np.uint8)
    return pygame.surfarray.make_surface(np.dstack([grey.T] * 3)).copy(), cracks, tops


@pytest.mark.parametrize("greys", [(8, 28, 48), (50, 100, 150), (150, 200, 245)])
def test_blood_takes_its_shade_from_dark_and_pale_floors_alike(greys):
    art, cracks, tops = flagstones(*greys)
    floor = surface_of("32", ROOM)
    floor.blit(art, (0, 0))
    blood = pooled(art=floor)
    pixels, reach = on(floor, blood), on(flat((greys[1],) * 3), blood)
    red, within = pixels[..., 0] > pixels[..., 1], reach[..., 0] > reach[..., 1]
    assert red[within & cracks].all()
    assert 0.02 < 1 - red[within & tops].mean() < 0.4  # tops poke through, but only at the rim
    shades = [pixels[red & part, 0].mean() for part in (cracks, ~cracks & ~tops, tops)]
    assert shades[0] + 8 < shades[1] < shades[2]
    assert len(np.unique(pixels[red], axis=0)) <= 16


def test_on_a_flat_colour_nothing_pokes_through_and_the_middle_is_dark_with_pale_curls():
    floor = flat((200, 190, 150))
    pixels = on(floor, pooled(art=floor))
    red = pixels[..., 0] > pixels[..., 1] + 20
    assert (red == stain_mask(pooled(), size=ROOM)).all()
    middle = pixels[170:210, 170:210, 0]
    assert np.median(middle) < 112 < 160 < middle.max()


def test_the_setting_calibrates_a_floor_whose_art_was_never_given():
    floor = surface_of("32", ROOM)
    floor.blit(flagstones(170, 200, 230)[0], (0, 0))

    def contrast(blood):
        pixels = on(floor, blood)[150:230, 150:230]
        return pixels[1::8, 1::8, 0].mean() - pixels[2::8, 2::8, 0].mean()

    assert contrast(pooled(floor_brightness=(170, 230))) > 2 * contrast(pooled()) > 0


def test_blood_stands_out_on_a_floor_of_its_own_colour():
    floor = flat((104, 14, 22))
    stained = stain_mask(pooled(), size=ROOM)
    assert abs(on(floor, pooled(art=floor))[stained, 0] - 104).mean() > 15


@pytest.mark.parametrize(
    ("kind", "highest"), [("red", 0), ("green", 1), ("blue", 2), ((150, 20, 190), 2)]
)
@pytest.mark.parametrize("form", ["8", "32"])
def test_each_kind_has_its_own_ramp(kind, highest, form):
    floor = floor_of(form, ROOM)
    pixels = on(floor, pooled(kind=kind))
    assert pixels[(pixels != rgb(floor)).any(2)].mean(0).argmax() == highest


def test_a_kind_of_indices_writes_only_those():
    floor = floor_of("8", ROOM)
    before = pygame.surfarray.array2d(floor)
    pooled(kind=rb.Kind(indices=range(229, 237))).draw_stains(floor)
    after = pygame.surfarray.array2d(floor)
    written = set(after[after != before].tolist())
    assert len(written) >= 4
    assert written <= set(range(229, 237))


def test_a_drop_takes_the_light_under_it_but_stays_readable_in_gloom():
    def body(row):
        blood = rb.Blood(rb.Level((12, 12), 32), palette=CRYPT, lights=LIGHTS, seed=1)
        blood.spray((100, 100), None, count=1, speed=0, height=2, size=0.05)
        play(blood, 0.1)
        light = np.zeros((12, 12), int)
        light[3, 3] = row  # the drop is drawn two tiles further up
        pixels = drops_of(blood, light=light)
        return np.median(pixels[(pixels != 90).any(2), 0])

    assert body(0) > body(3) > body(15) > 25


def test_a_floor_of_splats_does_not_dry_in_one_frame():
    blood, floor = room(), flat((90, 90, 90))
    for x, y in np.ndindex(3, 3):
        blood.splat((70 + 120 * x, 70 + 120 * y))
    before = on(floor, blood)
    stained = (before != 90).any(2).sum()
    for _ in range(130):
        blood.update(0.7)
        after = on(floor, blood)
        assert (after != before).any(2).sum() < 0.2 * stained
        before = after


@pytest.mark.parametrize("spot", [(96, 192), (112, 208)])
def test_a_splat_or_a_new_pool_shows_at_once_and_wets_feet_anywhere_in_a_tile(spot):
    blood = room()
    blood.pool((spot[0], spot[1] - 128))
    assert stain_mask(blood, size=ROOM).any()
    blood.splat(spot)
    for x in range(60, 340, 3):
        blood.walk(uuid.UUID(int=7), (x, spot[1]))  # equal each time, but never the same object
    play(blood, 0.1)
    assert stain_mask(blood, size=ROOM)[170:, 200:].sum() > 40


def test_cleaning_half_a_pool_leaves_the_other_half():
    blood = room()
    blood.pool((192, 192), seconds=0)
    kept = blood.store.amount[:, 6:].copy()
    blood.clean((0, 0, 192, 384))
    stains = stain_mask(blood, size=ROOM)
    assert not stains[:, :192].any()
    assert stains.sum() > 700
    assert (blood.store.amount[:, 6:] == kept).all()


def test_a_skin_that_the_game_has_dropped_is_freed():
    blood = room()
    skin = blood.skin(flat((9, 9, 9), (20, 20)))
    skin.stain()
    play(blood, 0.1)
    assert blood.stats().props == 1
    del skin
    play(blood, 0.1)
    assert (blood.stats().props, blood.stats().on_surfaces) == (0, 0)


def test_chips_of_endless_colours_leave_room_for_other_kinds():
    blood = room()
    for red, green in np.ndindex(10, 10):
        blood.chips((99, 99), None, flat((90 + 16 * red, 90 + 16 * green, 200), (4, 4)))
    blood.splat((200, 200), kind="blue")
    assert blood.at((200, 200)).kind == "blue"


def test_an_emitter_follows_an_object_that_cannot_be_held_weakly():
    blood, thing = room(), SimpleNamespace(pos=(50, 50))
    blood.emitter(thing, "drip")
    thing.pos = (300, 300)
    play(blood, 2)
    assert blood.at((300, 300), 1).amount == blood.store.amount.sum() > 0


def test_a_splat_on_a_back_wall_follows_the_gore_setting():
    level = rb.Level((8, 8), 32, view="side", back_wall=True)
    blood = rb.Blood(level, config=rb.Config(gore=2))
    blood.splat((99, 99), volume=50)
    assert blood.stats().spilled == 100


def test_specks_on_the_floor_never_take_a_walls_blots():
    level = rb.Level((4, 4), 64, walls=[(0, 0, 256, 64)], wall_height=64)
    blood = rb.Blood(level, seed=1)
    blood.spray((128, 110), (0, -1), count=30, volume=0)
    play(blood, 4)
    on_wall = stain_mask(blood, size=(256, 60))
    blood.spray((128, 190), None, count=400, speed=1, volume=0)
    play(blood, 1)
    assert on_wall.any()
    assert (stain_mask(blood, size=(256, 60)) == on_wall).all()
