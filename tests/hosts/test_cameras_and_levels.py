"""What games do round their blood: zoom, several cameras, turns, and levels of odd shapes."""

import numpy as np
import pygame
import pytest
from playing import CRYPT, pixels, play
from rooms import floor

import retroblood as rb

MAP = 400, 320


def arena(size=MAP, seed=1, config=None, **options):
    """A map image, and blood all over it."""
    image = floor(size)
    blood = rb.Blood(rb.Level.from_surface(image, 16, **options), config=config, seed=seed)
    for x, y in np.random.default_rng(seed).uniform(0.05, 0.95, (14, 2)) * size:
        blood.kill((x, y))
    play(blood, 3)
    return image, blood


def stained(image, blood):
    whole = image.copy()
    blood.draw_stains(whole)
    assert (pixels(whole) != pixels(image)).sum() > 500
    return whole


def same(one, other):
    return np.array_equal(pixels(one), pixels(other))


@pytest.mark.parametrize("how", ["draw_stains", "backdrop"])
@pytest.mark.parametrize("scale", [0.625, 0.8, 1.25, 1.6, 2, 3, (2, 1.6)])
def test_any_zoom_is_the_stained_floor_scaled(scale, how):
    image, blood = arena()
    pair = np.broadcast_to(scale, 2)
    size = (MAP * pair).round().astype(int).tolist()
    # The scaler is also asked which pixels it is unsure of, where a centre lies on an edge.
    sure = [(np.arange(n) + 0.5) / s % 1 for n, s in zip(size, pair, strict=True)]
    sure = np.outer(*(abs(part - 0.5) < 0.49 for part in sure[::-1]))
    clean, wanted = (pygame.transform.scale(s, size) for s in (image, stained(image, blood)))
    backdrop = blood.backdrop(image)
    for camera in ((0, 0), (37, 21), (37.7, 20.2), (121, 90)):
        view = pygame.Rect(np.floor(camera * pair), (160, 130))
        screen = clean.subsurface(view).copy()
        if how == "backdrop":
            screen.fill(0)
            backdrop.draw(screen, camera, scale=scale)
        else:
            blood.draw_stains(screen, camera, scale=scale)
        differs = pixels(screen) != pixels(wanted.subsurface(view))
        assert not (differs & sure[view.top : view.bottom, view.left : view.right]).any()


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("area", [None, (60, 50, 170, 120)])
def test_a_backdrop_shows_the_game_s_own_marks_after_a_refresh(area, scale):
    image, blood = arena()
    backdrop, screen = blood.backdrop(image), pygame.Surface(np.multiply(MAP, scale), depth=32)
    before = pygame.transform.scale_by(stained(image, blood), scale)
    backdrop.draw(screen, scale=scale)
    image.fill((200, 190, 170), (60, 50, 170, 120))
    backdrop.draw(screen, scale=scale)
    assert same(screen, before)
    backdrop.refresh(area)
    backdrop.draw(screen, scale=scale)
    assert same(screen, pygame.transform.scale_by(stained(image, blood), scale))


def assert_like_a_blit(blood, backdrop, image, screen, scale):
    ours, wanted = screen.copy(), screen.copy()
    backdrop.draw(ours, scale=scale)
    enlarged = pygame.transform.scale_by(image, scale)
    enlarged.set_alpha(image.get_alpha())
    wanted.blit(enlarged)
    blood.draw_stains(wanted, scale=scale)
    assert np.array_equal(*map(pygame.surfarray.array3d, (ours, wanted)))


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("depth", [8, 16, 24, 32, "alpha"])
def test_a_backdrop_fades_with_its_image(depth, scale):
    blood, image = arena()[1], floor(MAP, depth)
    backdrop, screen = blood.backdrop(image), pygame.Surface((200, 150), depth=32)
    screen.fill("navy")
    for alpha, key in (255, None), (100, None), (255, image.get_at((5, 5))), (255, None):
        image.set_alpha(alpha)
        image.set_colorkey(key)
        assert_like_a_blit(blood, backdrop, image, screen, scale)


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("depth", [8, 32])
@pytest.mark.parametrize("palette", [None, CRYPT])
def test_a_backdrop_s_colours_cycle_with_its_image_s(palette, depth, scale):
    blood, image, screen = arena()[1], floor(MAP, 8), floor((200, 150), depth)
    blood.palette, backdrop = palette, blood.backdrop(image)
    both = [image, screen] if depth == 8 else [image]
    for shift, surfaces in enumerate([both, both, [image], both]):
        for surface in surfaces:
            surface.set_palette(np.roll(CRYPT.colors, shift, 0).tolist())
        assert_like_a_blit(blood, backdrop, image, screen, scale)


@pytest.mark.parametrize("how", ["subsurface", "clip", "backdrop"])
def test_split_screen_cameras_part_cross_and_each_show_the_level(how):
    image, blood = arena((1100, 200))
    backdrop, screen = blood.backdrop(image), pygame.Surface((320, 120), depth=32)
    for step in range(24):
        blood.kill((80 + 40 * step, 100))
        play(blood, 0.2)
        cameras = (40 * step, 30), (930 - 40 * step, 55)
        for left, camera in zip((0, 160), cameras, strict=True):
            half = screen.subsurface(left, 0, 160, 120)
            half.blit(image, (0, 0), (camera, (160, 120)))
            if how == "clip":
                screen.set_clip(left, 0, 160, 120)
                blood.draw_stains(screen, (camera[0] - left, camera[1]))
                screen.set_clip(None)
            else:
                (backdrop.draw if how == "backdrop" else blood.draw_stains)(half, camera)
        whole = stained(image, blood)
        for left, camera in zip((0, 160), cameras, strict=True):
            assert same(screen.subsurface(left, 0, 160, 120), whole.subsurface(camera, (160, 120)))


def test_a_minimap_shows_the_pools_beside_the_main_view():
    image = floor((960, 640))
    blood = rb.Blood(rb.Level.from_surface(image, 32), seed=1)
    small, places = pygame.transform.scale_by(image, 1 / 8), [(200, 160), (800, 480), (240, 520)]
    for count, place in enumerate(places, 1):
        blood.splat(place, volume=700)
        main, minimap = image.subsurface(0, 0, 320, 240).copy(), small.copy()
        blood.draw_stains(main)
        blood.draw_stains(minimap, scale=1 / 8)
        assert same(main, stained(image, blood).subsurface(0, 0, 320, 240))
        spots = np.argwhere((pixels(minimap) != pixels(small)).T) * 8
        distances = np.linalg.norm(spots[:, None] - places[:count], axis=2)
        assert distances.min(1).max() < 110
        assert ((distances < 32).sum(0) > 20).all()


def test_levels_alive_at_once_keep_to_themselves():
    def run(bloods):
        frames = {}
        for step in range(12):
            for seed, blood in bloods.items():
                blood.kill((40 + 20 * step, 60 * seed))
                play(blood, 0.2)
                frames[seed] = screen = floor(MAP)
                blood.draw_stains(screen)
                blood.draw_drops(screen)
        return frames

    def make(seed):
        config = rb.Config(kind=("red", "green", "blue")[seed - 1])
        return rb.Blood(rb.Level((30, 30), 16 * min(seed, 2)), config=config, seed=seed)

    for seed, frame in run({seed: make(seed) for seed in (1, 2, 3)}).items():
        assert same(frame, run({seed: make(seed)})[seed])
        assert not same(frame, floor(MAP))


def test_whole_turns_land_every_drop_spread_pools_and_dry_them():
    blood = rb.Blood(rb.Level((12, 12), 16), seed=1)
    blood.kill((96, 96))
    sizes = []
    for turns in (1, 20):
        blood.turn(turns)
        screen = floor((192, 192))
        blood.draw_drops(screen)
        assert same(screen, floor((192, 192)))
        blood.draw_stains(screen)
        sizes.append((pixels(screen) != pixels(floor((192, 192)))).sum())
    assert 0 < sizes[0] < sizes[1]
    assert blood.store.age[6, 6] < 128
    blood.turn(20, seconds=6)
    assert blood.store.age[6, 6] == 255


def test_a_sparse_platformer_with_negative_tiles_keeps_its_alpha():
    tiles = {(x, -3): "stone" for x in range(-14, -2)} | {(-3, y): "stone" for y in range(-9, -3)}
    blood = rb.Blood(rb.Level.from_tiles(tiles, 16, view="side"), seed=1)
    scroll, display = (-250, -170), pygame.Surface((320, 240), pygame.SRCALPHA)
    for x, y in tiles:
        place = 16 * x - scroll[0], 16 * y - scroll[1]
        display.fill((120, 120, 120, 255 if x % 2 else 140), (place, (16, 16)))
    before = display.copy()
    blood.kill((-70, -70), (1, 0), count=120)
    play(blood, 4)
    blood.draw_stains(display, scroll)
    assert np.array_equal(*map(pygame.surfarray.array_alpha, (display, before)))
    hit = {tuple(t) for t in (np.argwhere((pixels(display) != pixels(before)).T) + scroll) // 16}
    assert hit <= tiles.keys()
    assert {(-3, -4), (-4, -3)} <= hit


def test_water_known_only_by_its_colour_takes_no_stain():
    image, water = floor(MAP), (40, 90, 200)
    pygame.draw.circle(image, water, (200, 160), 45)
    mask = pygame.mask.from_threshold(image, water, (1, 1, 1))
    blood = rb.Blood(rb.Level.from_surface(image, 32, absorb=mask), seed=1)
    for _ in range(6):
        blood.kill((145, 160), (1, 0))
        play(blood, 2)
    bloody = (pixels(stained(image, blood)) != pixels(image)).T
    wet = (pygame.surfarray.array3d(image) == water).all(2)
    assert blood.stats().absorbed
    assert not (bloody & wet).any()
    assert (bloody[:-1] & wet[1:]).any()  # it comes right up to the shore


def test_pixel_size_makes_stains_chunky_and_leaves_drops_fine():
    image = pygame.transform.scale_by(floor((100, 80)), 4)
    blood = rb.Blood(rb.Level.from_surface(image, 64), config=rb.Config(pixel_size=4), seed=1)
    blood.kill((200, 160))
    play(blood, 5)
    blood.spray((200, 160))
    play(blood, 0.1)

    def is_chunky(surface):
        return np.array_equal(pixels(surface), pixels(surface)[::4, ::4].repeat(4, 0).repeat(4, 1))

    screen = stained(image, blood)
    assert is_chunky(screen)
    blood.draw_drops(screen)
    assert not is_chunky(screen)


def test_a_destroyed_wall_lets_blood_by_and_the_old_stains_stay():
    image, wall = floor(MAP), pygame.Rect(203, 0, 7, 320)
    blood = rb.Blood(rb.Level.from_surface(image, 32, walls=[wall]), seed=1)
    backdrop, screen = blood.backdrop(image), floor(MAP)

    def bloody():
        backdrop.draw(screen)
        assert same(screen, stained(image, blood))
        return (pixels(screen) != pixels(image)).T

    blood.spray((180, 160), (1, 0), count=80)
    blood.splat((100, 160))
    play(blood, 2)
    before = bloody()
    assert not before[wall.left :].any()
    blood.level.remove_walls(wall)
    assert bloody()[before].all()
    blood.spray((180, 160), (1, 0), count=80)
    play(blood, 2)
    assert bloody()[wall.right :].sum() > 200
