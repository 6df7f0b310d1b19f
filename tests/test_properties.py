"""What always holds, in every view and on every kind of surface."""

import math
import random

import numpy as np
import pygame
import pytest
from arena import (
    FORMATS,
    SIZE,
    TILES,
    blow,
    fight,
    floor_of,
    level_of,
    picture,
    reloaded,
    stain_mask,
    stored,
    surface_of,
)
from playing import CRYPT, LIGHTS, VIEWS, play, rgb, saved

import retroblood as rb

every_view = pytest.mark.parametrize("view", VIEWS)
every_format = pytest.mark.parametrize("form", FORMATS)


@pytest.fixture(scope="module", params=VIEWS)
def fought(request):
    """Shared, so tests may draw it but must leave its blood as it is."""
    return fight(request.param, palette=None, lights=LIGHTS)


def through_backdrop(backdrop, form, camera=(0, 0), **options):
    surface = surface_of(form)
    backdrop.draw(surface, camera, **options)
    return surface


@every_format
def test_toggled_off_the_frame_is_the_games_own(fought, form):
    image = floor_of(form)
    vanilla, backdrop = stored(image), fought.backdrop(image)
    assert stored(picture(fought, form)) != vanilla
    assert stored(through_backdrop(backdrop, form)) != vanilla
    fought.visible = False
    hidden = stored(picture(fought, form)), stored(through_backdrop(backdrop, form))
    fought.visible = True
    assert hidden == (vanilla, vanilla)
    assert stored(image) == vanilla


@every_view
@every_format
def test_with_no_blood_the_frame_is_the_games_own(view, form):
    blood, image = rb.Blood(level_of(view)), floor_of(form)
    blood.update(0.3)
    assert stored(picture(blood, form)) == stored(image)
    assert stored(through_backdrop(blood.backdrop(image), form)) == stored(image)


@every_view
def test_blood_goes_on_underneath_the_toggle(view):
    seen, unseen = (rb.Blood(level_of(view), seed=2) for _ in range(2))
    unseen.visible = False
    for blood in (seen, unseen):
        blood.kill(blood.level.to_pixel((5, 5)), (1, 0))
        play(blood, 2)
        picture(blood)
    unseen.visible = True
    assert stored(picture(unseen)) == stored(picture(seen)) != stored(floor_of("32"))


@every_view
def test_the_same_calls_give_the_same_blood_at_any_frame_rate_drawn_or_not(view):
    def play(fps, drawn):
        blood, dice = rb.Blood(level_of(view), seed=7), random.Random(3)
        for _ in range(30):
            blow(blood, dice)
            for _ in range(fps // 10):
                blood.update(1 / fps)
                if drawn:
                    picture(blood)
        return stored(picture(blood)), blood.store.amount.tobytes(), blood.stats()

    states = random.getstate(), np.random.get_state()[1].tobytes()  # noqa: NPY002
    expected = play(20, False)
    for fps, drawn in ((10, False), (30, True), (60, False), (120, False)):
        assert play(fps, drawn) == expected
    assert (random.getstate(), np.random.get_state()[1].tobytes()) == states  # noqa: NPY002


def test_another_seed_gives_other_blood():
    one, other = (rb.Blood(level_of("top-down"), seed=seed) for seed in (1, 2))
    for blood in (one, other):
        blood.kill((100, 80))
        play(blood, 1)
    assert stored(picture(one)) != stored(picture(other))


@every_view
@pytest.mark.parametrize(
    ("form", "scale", "pixel_size"),
    [*((form, 1, 1) for form in FORMATS), ("32", 3, 1), ("32", 1.7, 2), ("8", (0.4, 0.3), 1)],
)
def test_a_draw_shows_the_store_as_it_is_whatever_was_drawn_before(view, form, scale, pixel_size):
    config = rb.Config(block_marks=12, block_cap=500, dry_time=3, pixel_size=pixel_size)
    blood, dice = rb.Blood(level_of(view), seed=5, config=config), random.Random(5)
    image = floor_of(form)
    backdrop = blood.backdrop(image)
    camera = np.zeros(2)
    for frame in range(1, 61):
        blow(blood, dice)
        blood.update(dice.choice((0.02, 0.05, 0.2)))
        camera = (camera + np.array([dice.uniform(-45, 45), dice.uniform(-45, 45)])).clip(-110, 110)
        if frame % 17 == 0:
            blood.clean((dice.randrange(200), dice.randrange(150), 40, 30))
        if frame % 13 == 0:
            edit = blood.level.remove_walls if frame % 2 else blood.level.add_walls
            edit([(dice.randrange(200), dice.randrange(150), 30, 11)])
        drawn = picture(blood, form, camera, scale=scale)
        painted = through_backdrop(backdrop, form, camera, scale=scale)
        if frame % 15 == 0:
            fresh = reloaded(blood)
            assert stored(drawn) == stored(picture(fresh, form, camera, scale=scale))
            again = through_backdrop(fresh.backdrop(image), form, camera, scale=scale)
            assert stored(painted) == stored(again)


def test_a_long_walk_over_a_storm_shows_the_store_as_it_is():
    """With no walls marks take a shorter way, and a camera that keeps going scrolls the caches."""
    image = floor_of("32", (1500, 700))
    config = rb.Config(block_marks=40, dry_time=4)
    blood, dice = (
        rb.Blood(rb.Level.from_surface(image, 16), seed=1, config=config),
        random.Random(1),
    )
    backdrop = blood.backdrop(image)
    for frame in range(1, 161):
        camera = 7 * frame, 250 + int(240 * math.sin(frame / 14))
        for _ in range(6):
            pos = camera[0] + dice.uniform(-60, 380), camera[1] + dice.uniform(-60, 250)
            blood.spray(pos, None, count=40)
        blood.pool(pos, seconds=1)
        blood.update(0.05)
        frames = [surface_of("32") for _ in range(3)]
        backdrop.draw(frames[0], camera)
        for surface in frames[1:]:
            surface.blit(image, (-camera[0], -camera[1]))
        blood.draw_stains(frames[1], camera)
        assert stored(frames[0]) == stored(frames[1])
        if frame % 40 == 0:
            reloaded(blood).draw_stains(frames[2], camera)
            assert stored(frames[2]) == stored(frames[1])


@every_format
def test_the_backdrop_equals_a_blit_and_draw_stains(fought, form):
    image = floor_of(form, (300, 220))
    backdrop = fought.backdrop(image)
    for camera in ((0, 0), (31, 17), (-20, 90)):
        expected = surface_of(form)
        expected.blit(image, (-camera[0], -camera[1]))
        fought.draw_stains(expected, camera)
        assert stored(through_backdrop(backdrop, form, camera)) == stored(expected)


@pytest.mark.parametrize("scale", [1, 2, 2.5, 0.5])
def test_moving_the_camera_moves_the_picture_exactly(fought, scale):
    def flat(camera, size):
        surface = pygame.Surface(size, depth=32)
        surface.fill((90, 90, 90))
        fought.draw_stains(surface, camera, scale=scale)
        fought.draw_drops(surface, camera, scale=scale)
        return rgb(surface)

    whole = flat((0, 0), (700, 520))
    assert (whole != 90).any()
    for x, y in ((1, 0), (37, 23), (64, 64), (101, 3), (240, 190)):
        camera = (x + 0.5) / scale, (y + 0.5) / scale
        assert (flat(camera, (90, 70)) == whole[y : y + 70, x : x + 90]).all()


def lit(surface, rows):
    indices = pygame.surfarray.pixels2d(surface)
    indices[:] = LIGHTS.rows[np.transpose(rows), indices]
    return surface


@pytest.mark.parametrize("way", ["row", "tile", "pixel"])
def test_lighting_stains_equals_staining_the_lit_floor(fought, way):
    level, dice = fought.level, np.random.default_rng(2)
    if way == "tile":
        if level.wall_height:  # with faces, only the library knows which tile a pixel shows
            fought = rb.Blood(level_of(level.view, wall_height=0), lights=LIGHTS, seed=1)
            fought.kill(level.to_pixel((5, 5)))
            play(fought, 3)
        per_tile = dice.integers(0, 12, (TILES, TILES))
        tiles = [[level.to_tile((x, y)) for x in range(SIZE[0])] for y in range(SIZE[1])]
        u, v = np.clip(tiles, 0, TILES - 1).transpose(2, 0, 1)
        rows, option = per_tile[v, u], {"light": per_tile}
    elif way == "pixel":
        rows = dice.integers(0, 16, SIZE[::-1])
        option = {"pixel_light": rows}
    else:
        rows, option = 7, {"light": 7}
    then_lit = rgb(lit(picture(fought, "8", drops=False), rows))
    on_lit = lit(floor_of("8"), rows)
    floor = rgb(on_lit)
    fought.draw_stains(on_lit, **option)
    black = ~floor.any(2)
    assert black.any()
    assert (rgb(on_lit) != floor).any()
    assert (rgb(on_lit)[~black] == then_lit[~black]).all()
    assert not rgb(on_lit)[black].any()


@every_format
def test_with_a_palette_only_its_colours_are_written_and_black_stays_black(form):
    blood = fight("top-down", palette=CRYPT, lights=LIGHTS)
    swatch = surface_of(form, (256, 1))
    for index, color in enumerate(CRYPT.colors.tolist()):
        swatch.set_at((index, 0), color)
    allowed = set(map(tuple, rgb(swatch)[0].tolist()))
    for options in ({}, {"light": 3}):
        assert (
            set(map(tuple, rgb(picture(blood, form, **options)).reshape(-1, 3).tolist())) <= allowed
        )
    night = surface_of(form)
    night.fill("black")
    blood.draw_stains(night, light=2)
    assert not rgb(night).any()


@every_view
@pytest.mark.parametrize("speed", [6, 60, 500])
def test_blood_never_passes_a_one_pixel_wall_or_lies_on_water(view, speed):
    level = level_of(view, walls=False, wall_height=0)
    level.add_walls([(131, -500, 1, 1500), *([(0, 170, 256, 22)] if view == "side" else [])])
    level.add_absorb([(96, 100, 14, 90)])
    blood, dice = rb.Blood(level, seed=3), random.Random(3)
    for _ in range(40):
        pos = dice.uniform(112, 130.9), dice.uniform(40, 120)
        blood.spray(pos, (1, dice.uniform(-1, 1)), speed=(1, speed), size=(0.02, 0.2), volume=3)
        blood.kill(pos, (1, 0))
        blood.spray(pos, (-1, 1), speed=(1, 4), volume=1)  # towards the water
        blood.update(0.12)
        drops = surface_of("32", (100, 192))
        blood.draw_drops(drops, (131 + 14, 0))  # a drop's own width may overhang the wall
        assert not rgb(drops).any()
    play(blood, 16)
    stains = stain_mask(blood)
    assert stains[:, :131].sum() > 200
    assert not stains[:170, 132:].any()
    assert not stains[100:190, 96:110].any()
    assert blood.stats().absorbed > 0


@every_view
def test_volume_is_conserved(view):
    config = rb.Config(block_cap=400, block_marks=20, max_drops=90)
    blood, dice = rb.Blood(level_of(view), seed=4, config=config), random.Random(4)
    for step in range(250):
        blow(blood, dice)
        blood.update(dice.choice((0, 0.05, 0.11)))
        if step == 200:
            blood.clean((40, 40, 90, 90))
        stats = blood.stats()
        kept = stats.in_air + stats.on_surfaces + stats.on_feet + stats.absorbed + stats.removed
        assert stats.spilled == kept
        assert stats.on_surfaces >= blood.store.amount.sum()
    assert min(stats.on_surfaces, stats.absorbed, stats.removed) > 0


@every_view
def test_with_no_cap_nothing_takes_a_stain_away(view):
    blood = fight(view, config=rb.Config(block_cap=None, drip_rate=0), ticks=200)
    play(blood, 20)
    before, amount = stain_mask(blood), blood.store.amount.copy()
    blood.update(3600)
    assert (stain_mask(blood) == before).all()
    assert (blood.store.amount == amount).all()


@pytest.mark.parametrize("limit", [{"block_cap": 250}, {"block_marks": 20}])
def test_a_cap_takes_the_oldest(limit):
    blood = rb.Blood(rb.Level((4, 4), 64), seed=1, config=rb.Config(**limit))
    corners = [(32, 32), (224, 32), (32, 224), (224, 224)]
    for corner in corners:
        if "block_cap" in limit:
            blood.splat(corner, volume=100)
        else:
            blood.spray(corner, None, count=10, speed=0.3, volume=0)
        play(blood, 1)
    quarters = stain_mask(blood, size=(256, 256)).reshape(2, 128, 2, 128).any((1, 3)).ravel()
    assert not quarters[0]
    assert quarters[2:].all()


@every_view
def test_max_drops_takes_the_oldest(view):
    blood = rb.Blood(level_of(view, walls=False), seed=1, config=rb.Config(max_drops=30))
    pos = blood.level.to_pixel((5, 3))
    for kind in ("green", "red"):
        blood.spray(pos, None, count=30, kind=kind, size=0.1)
        blood.update(0.1)
    assert blood.stats().drops == 30
    surface = surface_of("32")
    blood.draw_drops(surface)
    red, green, _ = rgb(surface).astype(int).transpose(2, 0, 1)
    assert (red > green).any()
    assert not (green > red).any()


@every_format
def test_drawing_respects_the_clip_and_leaves_the_surface_unlocked(fought, form):
    whole, vanilla = rgb(picture(fought, form)), rgb(floor_of(form))
    ys, xs = (whole != vanilla).any(2).nonzero()
    for x, y in zip(xs[:: len(xs) // 7], ys[:: len(xs) // 7], strict=True):
        surface = floor_of(form)
        surface.set_clip(x, y, 61, 43)  # its first pixel is blood, which is the hardest case
        fought.draw_stains(surface)
        fought.draw_drops(surface)
        expected = vanilla.copy()
        expected[y : y + 43, x : x + 61] = whole[y : y + 43, x : x + 61]
        assert not surface.get_locked()
        assert not surface.get_abs_parent().get_locked()
        assert (rgb(surface) == expected).all()


@pytest.mark.parametrize("form", ["24", "alpha", "bgr", "subsurface"])
def test_pitch_and_channel_order_make_no_difference(fought, form):
    size = (253, 190)
    assert (rgb(picture(fought, form, size=size)) == rgb(picture(fought, "32", size=size))).all()


def test_a_subsurface_leaves_its_parent_alone(fought):
    parent = picture(fought, "subsurface", (40, 40)).get_parent()
    parent.fill("black", ((7, 5), SIZE))
    assert not rgb(parent).any()


def test_stains_skip_transparent_pixels_and_keep_alpha(fought):
    surface = floor_of("alpha")
    alpha = np.random.default_rng(1).choice([0, 90, 255], SIZE)
    pygame.surfarray.pixels_alpha(surface)[:] = alpha
    before = rgb(surface)
    fought.draw_stains(surface)
    changed = (rgb(surface) != before).any(2).T
    assert (pygame.surfarray.array_alpha(surface) == alpha).all()
    assert changed[alpha == 90].any()
    assert not changed[alpha == 0].any()


@pytest.mark.parametrize("form", ["8", "16", "24", "32"])
def test_stains_skip_a_colour_key(fought, form):
    surface = surface_of(form)
    surface.fill(CRYPT.colors[5].tolist())
    surface.set_colorkey(CRYPT.colors[5].tolist())
    before = stored(surface)
    fought.draw_stains(surface)
    assert stored(surface) == before


REFUSED = [
    (lambda b, s: b.spray((math.nan, 1)), "pos", "nan", "finite"),
    (lambda b, s: b.spray((9, 9), "up"), "direction", "'up'", "pair of numbers"),
    (lambda b, s: b.spray((9, 9), count=-2), "count", "-2", "from 0"),
    (lambda b, s: b.spray((9, 9), None, "hti"), "preset", "'hti'", "'hit'"),
    (lambda b, s: b.spray((9, 9), cuont=3), "field", "'cuont'", "'count'"),
    (lambda b, s: b.kill((9, 9), kind="gren"), "kind", "'gren'", "'green'"),
    (lambda b, s: b.pool((9, 9), volume=-1, kind="blue"), "volume", "-1", "whole number"),
    (lambda b, s: b.splat(None), "pos", "None", "pair of numbers"),
    (lambda b, s: b.emitter("here", "drip", kind="blue"), "origin", "'here'", "pair of numbers"),
    (lambda b, s: b.update(-0.1), "dt", "-0.1", "0 or more"),
    (lambda b, s: b.clean((1, 2, 3)), "rect", "(1, 2, 3)", "rectangle"),
    (lambda b, s: b.draw_stains(s, scale=0), "scale", "0", "from"),
    (lambda b, s: b.draw_stains(s, light=99), "light", "99", "0 to 15"),
    (lambda b, s: b.draw_drops(s, light=np.zeros((3, 2), int)), "light", "(3, 2)", "(12, 12)"),
    (lambda b, s: b.level.set_walls([(0, 0, 9, 9), "x"]), "walls", "'x'", "rectangle"),
]


@pytest.mark.parametrize(("call", "argument", "value", "remedy"), REFUSED)
def test_a_refused_call_changes_nothing_and_says_why(fought, call, argument, value, remedy):
    surface, before = floor_of("8"), saved(fought)
    with pytest.raises(rb.Error) as refusal:
        call(fought, surface)
    assert isinstance(refusal.value, ValueError | TypeError)
    assert all(part in str(refusal.value) for part in (argument, value, remedy))
    assert saved(fought) == before
    assert stored(surface) == stored(floor_of("8"))


@pytest.mark.parametrize("beside", [(3, 7), (7, 5), (11, 3), (3, -8)])
def test_a_thin_barrier_some_way_off_leaves_no_stale_pixels_in_a_pool(beside):
    """It makes a pillar fence the splash, which until then lapped round it."""
    level = rb.Level((12, 12), (32, 16), view="isometric", origin=(128, 0))
    level.add_walls(rb.Tiles([[1]], at=(4, 6)))
    blood = rb.Blood(level, seed=1)
    x, y = np.add(level.to_pixel((4, 6)), beside)
    blood.pool((x, y), volume=700, seconds=0)
    for away in range(40, 100, 4):
        for change in (level.add_absorb, level.remove_absorb):
            picture(blood)
            change([(x + away, y, 1, 1)])
            assert stored(picture(blood)) == stored(picture(reloaded(blood)))
