"""Whatever a draw reuses or takes a short cut round, it matches a plainer way to that picture."""

import random

import numpy as np
import pygame
import pytest
import rooms
from arena import FORMATS, fight, floor_of, picture, reloaded, stain_mask, stored, surface_of
from playing import CRYPT, LIGHTS, VIEWS, pixels, play

import retroblood as rb
from retroblood.render.artwork import Artwork
from retroblood.render.field import Field


def flat(form, size):
    surface = surface_of(form, size)
    surface.fill(CRYPT.colors[6].tolist())
    return surface


def drawn_flat(blood, form, size, camera, **options):
    surface = flat(form, size)
    blood.draw_stains(surface, camera, **options)
    blood.draw_drops(surface, camera, **options)
    return surface


@pytest.fixture(scope="module")
def soaked():
    """Stains and drops over every edge and corner of a small view near (100, 100)."""
    blood = rb.Blood(rb.Level((8, 8), 32), seed=2)
    blood.pool((112, 106), volume=500, seconds=0)
    for _ in range(6):
        blood.spray((112, 112), None, count=150, speed=(0, 4), height=(0, 0.5), kind="green")
        blood.update(0.06)
    return blood


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("size", [(1, 1), (5, 9), (8, 1), (9, 3), (16, 12), (23, 7), (48, 40)])
def test_a_view_of_any_size_and_place_is_a_crop_of_a_larger_one(soaked, form, size):
    whole = drawn_flat(soaked, form, (256, 256), (0, 0))
    for step in range(18):
        camera = 84 + step, 92 + step // 2
        part = drawn_flat(soaked, form, size, camera)
        assert stored(part) == stored(whole.subsurface(camera, size))
    assert stored(part) != stored(flat(form, size))


@pytest.mark.parametrize("scale", [1, 0.6, 1.3, (2.5, 0.3)])
def test_a_pool_across_a_large_view_has_no_seams(scale):
    """Pools are made in patches that start from the view's corner."""
    blood = rb.Blood(rb.Level((110, 40), 32), seed=1, config=rb.Config(block_cap=None))
    for x, y in np.random.default_rng(1).uniform(0, (3520, 1280), (400, 2)):
        blood.pool((x, y), volume=1500, seconds=0, kind=("red", "green")[int(x) % 2])
    whole = drawn_flat(blood, "32", (2000, 340), (0, 0), scale=scale)
    camera = np.divide((131.5, 77.5), scale)
    part = drawn_flat(reloaded(blood), "32", (1860, 260), camera, scale=scale)
    assert stored(part) == stored(whole.subsurface((131, 77, 1860, 260)))
    assert (pixels(part) != pixels(flat("32", (1860, 260)))).mean() > 0.3


@pytest.mark.parametrize("tile", [32, 20])
def test_a_storm_that_turns_over_every_mark_and_is_then_wiped_leaves_no_trace(tile):
    """Slots are freed, swept, packed and used again. A level of 20s ends within a strip."""
    level, size = rb.Level((1000 // tile + 1, 640 // tile), tile), (1100, 700)
    blood, dice = rb.Blood(level, seed=1, config=rb.Config(max_drops=50_000)), random.Random(1)
    image = floor_of("32", level.terrain.bounds[2:])
    backdrop = blood.backdrop(image)

    def frame(blood, backdrop=None):
        surface = surface_of("32", size)
        if backdrop:
            backdrop.draw(surface, (-30, -20))
        else:
            surface.blit(image, (30, 20))
            blood.draw_stains(surface, (-30, -20))
        return surface

    for tick in range(1, 61):
        for _ in range(30 if tick < 45 else 1):
            blood.spray((dice.uniform(0, 1000), dice.uniform(0, 640)), None, count=40)
        if tick == 55:
            blood.clean((0, 0, 900, 640))
        blood.update(0.05)
        frames = frame(blood), frame(blood, backdrop)
        if tick % 20 == 0:
            assert {stored(each) for each in frames} == {stored(frame(reloaded(blood)))}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("way", ["light", "pixel_light"])
def test_new_stains_take_the_light_of_their_own_place(view, way):
    blood, dice = fight(view, palette=CRYPT, lights=LIGHTS), np.random.default_rng(0)
    shape = blood.level.size[::-1] if way == "light" else (192, 256)
    light = {way: dice.integers(0, 8, shape)}
    for step in range(12):
        blood.spray(blood.level.to_pixel(dice.uniform(2, 9, 2)), None, count=30)
        play(blood, 0.15)
        drawn = picture(blood, "8", (step, -step), **light)
    assert stored(drawn) == stored(picture(reloaded(blood), "8", (step, -step), **light))


def test_drops_are_clipped_exactly_whatever_the_cameras_pace():
    blood = rb.Blood(rb.Level((30, 30), 32), seed=3)
    dice, camera = random.Random(3), np.array([400, 400])
    for frame in range(90):
        blood.spray(camera + 40, None, count=(3, 60)[frame // 45], speed=(1, 14), size=(0.02, 0.4))
        blood.update(1 / 90)
        camera += dice.choice((0, 1, 3, 25, 70)) * np.array([dice.choice((-1, 1)), frame % 3 - 1])
        part, whole = pygame.Surface((90, 70), depth=32), pygame.Surface((490, 470), depth=32)
        blood.draw_drops(part, camera)
        if frame % 3 == 2:
            blood.draw_drops(whole, camera - 200)
            assert stored(part) == stored(whole.subsurface((200, 200, 90, 70)))


@pytest.mark.parametrize("pixel_size", [1, 2])
def test_no_stain_lies_above_a_level_that_has_a_wall_height_but_no_walls(pixel_size):
    level = rb.Level((8, 8), 32, wall_height=20)
    blood = rb.Blood(level, seed=1, config=rb.Config(pixel_size=pixel_size))
    for x in (5, 128, 250):
        blood.kill((x, 2))
    play(blood, 6)
    stained = stain_mask(blood, (0, -30))
    assert stained[30].any()
    assert not stained[:30].any()


@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
@pytest.mark.parametrize("way", ["draw_stains", "backdrop"])
def test_a_camera_that_zooms_shows_what_a_new_one_would(view, way):
    blood, image = rooms.fight(rb.Blood(rooms.room(view), seed=1)), rooms.floor((400, 220))

    def draw_with(blood):
        return blood.backdrop(image).draw if way == "backdrop" else blood.draw_stains

    def shot(draw, scale):
        surface = rooms.floor((120, 90))
        draw(surface, blood.level.to_pixel((5, 5)) - np.divide((60, 45), scale), scale=scale)
        return pixels(surface)

    draw, scales = draw_with(blood), [1.1, 1.7, 3, (2.5, 0.8), 0.6, 1, 0.9, 0.45, 0.5, 0.35, 4.2]
    for step, scale in enumerate(scales):
        blood.splat(blood.level.to_pixel((4 + step % 3, 4 + step % 2)))
        if step % 4 == 3:
            blood.level.add_walls([(*blood.level.to_pixel((4 + step / 8, 5)), 3, 9)])
        for _ in range(3):
            play(blood, 0.2)
            assert np.array_equal(shot(draw, scale), shot(draw_with(reloaded(blood)), scale))


@pytest.mark.parametrize("scale", [0.6, 0.9, 0.4, (1, 0.7), (0.7, 1.2)])
def test_a_camera_that_is_zoomed_out_follows_marks_as_they_come_and_go(scale):
    blood = rb.Blood(rb.Level((40, 40), 32), config=rb.Config(block_marks=20), seed=1)
    for step in range(16):
        camera = 200 + 45 * abs(step - 9), 200 + 40 * step
        for offset in (20, 20), (170, 130), (330, 260):
            blood.spray(np.add(camera, offset), None, count=80)
        blood.update(0.25)
        kept, new = (
            stored(drawn_flat(each, "32", (120, 90), camera, scale=scale))
            for each in (blood, reloaded(blood))
        )
        assert kept == new
    assert kept != stored(flat("32", (120, 90)))


def test_a_zoom_step_keeps_its_artwork(monkeypatch):
    blood, surface = rooms.fight(rb.Blood(rooms.room(), seed=1)), rooms.floor((190, 160))
    blood.draw_stains(surface)
    monkeypatch.setattr(Artwork, "_clear", None)
    for scale in 1.2, 2, 1.5:
        surface = rooms.floor((190, 160))
        blood.draw_stains(surface, scale=scale)
        assert (pixels(surface) != pixels(rooms.floor((190, 160)))).sum() > 500


def test_a_zooming_half_leaves_the_other_half_its_picture(monkeypatch):
    built, build = [], Field.__init__

    def noting(field, lens, *others):
        built.append(lens.scale)
        build(field, lens, *others)

    monkeypatch.setattr(Field, "__init__", noting)
    blood = rb.Blood(rb.Level((40, 30), 32), seed=1)
    blood.splat((100, 100))
    half = pygame.Surface((320, 360), depth=32)
    for frame in range(20):
        blood.draw_stains(half)
        blood.draw_stains(half, scale=1.2 + frame / 100)
    assert built.count((1, 1)) <= 2


@pytest.mark.parametrize("drawn_before", [False, True])
@pytest.mark.parametrize("clip", [(700, 0, 99, 99), (0, 500, 99, 99), (-200, -200, 99, 99)])
def test_a_clip_that_is_off_the_surface_draws_nothing(clip, drawn_before):
    blood = fight("top-down", palette=CRYPT, lights=LIGHTS)
    backdrop, prop = blood.backdrop(floor_of("32")), blood.prop((20, 20, 60, 60))
    prop.stain()

    def by_tile(surface, **options):
        pieces = blood.by_tile(surface, **options)
        for tile in np.ndindex(12, 12):
            pieces.floor(tile)
            pieces.wall(tile)
        pieces.drops()

    screen, light = surface_of("32"), np.ones((12, 12), int)
    screen.set_clip(clip)
    for draw in (blood.draw_stains, blood.draw_drops, backdrop.draw, prop.draw, by_tile):
        for options in ({}, {"scale": 1.5}, {"light": light}):
            if drawn_before:
                draw(surface_of("32"), **options)
            draw(screen, **options)
    blood.draw_debug(screen)
    blood.draw_debug(screen, show="store")
    assert stored(screen) == stored(surface_of("32"))
