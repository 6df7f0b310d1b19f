"""What games do by accident or by nature gets the natural result."""

import gc
import os
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pygame
import pytest
from playing import TICK, VIEWS, Thing, airborne, balances, landings, pixels, play, saved
from rooms import bloody, field, fight, floor, frame, room, same_frames

import retroblood as rb
from retroblood.motion.world import World
from retroblood.render.stamps import stamps_for

every_view = pytest.mark.parametrize("view", VIEWS)


@contextmanager
def memory():
    """Gives a function that returns the bytes now held, and their peak."""
    tracemalloc.start()
    try:
        yield tracemalloc.get_traced_memory
    finally:
        tracemalloc.stop()


def every_blow(blood, pos, direction=None):
    blood.spray(pos, direction)
    blood.kill(pos, direction)
    blood.pool(pos)
    blood.splat(pos, direction)
    blood.emitter(pos, "jet", direction=direction)
    blood.body(pos).wound("left arm", direction)
    blood.walk("hero", pos)
    blood.drag("corpse", pos)
    blood.at(pos, 1)


@every_view
@pytest.mark.parametrize("pos", [(-900, 50), (50, 5000), (1e15, -1e15), (-1e300, 1e300)])
def test_blood_far_off_the_map_is_lost(view, pos):
    blood = rb.Blood(room(view), seed=1)
    every_blow(blood, pos, (1, 0))
    play(blood, 2)
    assert blood.stats().on_surfaces == 0 < blood.stats().removed
    assert not bloody(blood).any()
    assert balances(blood)


def test_blood_from_just_off_the_map_lands_on_it():
    blood, _ = field()
    blood.spray((-10, 100), (1, 0))
    assert len(landings(blood, 1)) >= 12


@every_view
def test_a_position_inside_a_wall_moves_to_the_nearest_open_point(view):
    blood = rb.Blood(room(view), seed=1)
    inside = blood.level.to_pixel((10.7, 6))
    blood.spray(inside, count=1)
    blood.update(TICK)
    start = airborne(blood)["x"][0], airborne(blood)["y"][0]
    assert blood.level.is_wall(inside)
    assert blood.level.to_tile(start) == (10, 6)
    every_blow(blood, inside)
    play(blood, 2)
    assert blood.stats().on_surfaces > 100
    assert balances(blood)


@every_view
@pytest.mark.parametrize("everywhere", ["walls", "absorb"])
def test_a_level_with_nowhere_to_land(view, everywhere):
    blood = rb.Blood(rb.Level((3, 3), 16, view=view, **{everywhere: rb.Tiles(np.ones((3, 3)))}))
    every_blow(blood, blood.level.to_pixel((1, 1)))
    play(blood, 2)
    assert not blood.store.amount.any()
    assert balances(blood)


@every_view
@pytest.mark.parametrize(
    ("size", "tile"), [((1, 1), 1), ((1, 1), 512), ((4096, 1), 2), ((3, 3), (5, 90))]
)
def test_levels_of_extreme_shapes(view, size, tile):
    blood = rb.Blood(rb.Level(size, tile, view=view, back_wall=view == "side"), seed=1)
    middle = blood.level.to_pixel((0, 0))
    every_blow(blood, middle)
    play(blood, 1)
    frame(blood, camera=np.subtract(middle, 90))
    assert blood.stats().spilled
    assert balances(blood)


@pytest.mark.parametrize("direction", [(0, 0), (-0.0, 0.0), pygame.Vector2(), np.zeros(2)])
def test_a_zero_direction_is_no_direction(direction):
    (zero, middle), (none, _) = field(), field()
    every_blow(zero, middle, direction)
    every_blow(none, middle, None)
    for blood in (zero, none):
        play(blood, 0.5)
    assert saved(zero) == saved(none)


@pytest.mark.parametrize("length", [1e-300, 1e308])
def test_a_direction_may_be_of_any_length(length):
    (odd, middle), (unit, _) = field(), field()
    every_blow(odd, middle, (length, length))
    every_blow(unit, middle, (1, 1))
    assert landings(odd, 1) == pytest.approx(landings(unit, 1), abs=0.01)


@pytest.mark.parametrize(
    "pos",
    [
        [100, 60],
        pygame.Vector2(100, 60),
        np.array([100, 60], np.uint8),
        pygame.Rect(90, 50, 20, 20),
        (np.float32(100), np.int64(60)),
    ],
)
def test_any_sort_of_position_serves(pos):
    (odd, _), (plain, _) = field(), field()
    every_blow(odd, pos)
    every_blow(plain, (100, 60))
    assert saved(odd) == saved(plain)


@every_view
def test_a_dt_of_zero_changes_nothing(view):
    blood = fight(rb.Blood(room(view), seed=1))
    before = saved(blood)
    for zero in (0, 0.0, -0.0, np.float32(0)) * 10:
        blood.update(zero)
    assert saved(blood) == before


@every_view
@pytest.mark.parametrize("seconds", [3600, 1e300])
def test_a_long_pause_is_bounded_work_and_the_blood_still_dries(view, seconds, monkeypatch):
    blood = fight(rb.Blood(room(view), seed=1))
    blood.emitter(blood.level.to_pixel((5, 2)), "fountain")
    ticks, tick = [], World._tick
    monkeypatch.setattr(World, "_tick", lambda *args, **kw: ticks.append(tick(*args, **kw)))
    blood.update(seconds)
    assert len(ticks) <= 81
    assert (blood.store.age[blood.store.amount > 0] == 255).all()
    assert blood.stats().pools == 0
    assert blood.stats().spilled > 1200
    assert balances(blood)


def test_ages_never_wrap_back_to_wet():
    blood, _ = field()
    blood.splat((112, 112), volume=200)
    blood.update(200)
    dry = pixels(frame(blood))
    for seconds in [97.3] * 20 + [7919] * 40 + [1e9] * 140:  # days, and then years
        blood.update(seconds)
        assert blood.store.age[3, 3] == 255
        assert not blood.at((112, 112)).wet
    assert np.array_equal(pixels(frame(blood)), dry)
    blood.splat((304, 112))
    blood.update(45)
    assert blood.store.age[3, 9] == 127
    assert saved(blood)


@every_view
def test_a_camera_off_the_map_shows_nothing_and_a_fractional_one_is_floored(view):
    blood = fight(rb.Blood(room(view), seed=1))
    for camera in ((-5000, 0), (0, 9000), (1e300, -1e300)):
        assert not bloody(blood, camera=camera).any()
        assert not bloody(blood, camera=camera, scale=64).any()
    whole = pixels(frame(blood, camera=(-8, 3)))
    for camera in ((-7.01, 3.99), pygame.FRect(-7.5, 3.5, 384, 192)):
        assert np.array_equal(pixels(frame(blood, camera=camera)), whole)


@pytest.mark.parametrize("depth", [8, 16, 24, 32, "alpha"])
def test_tiny_and_resized_surfaces_show_their_part_of_the_picture(depth):
    blood = fight(rb.Blood(room(), seed=1))
    plain = floor((600, 400), depth)
    plain.fill(plain.get_at_mapped((0, 0)))
    y, x = np.argwhere(bloody(blood))[200].tolist()

    def drawn(size):
        surface = plain.subsurface((0, 0), size).copy()
        blood.draw_stains(surface, (x, y))
        blood.draw_drops(surface, (x, y))
        return pixels(surface)

    whole = drawn((600, 400))
    for width, height in ((1, 1), (333, 77), (1, 400), (599, 399), (2, 1)):
        assert np.array_equal(drawn((width, height)), whole[:height, :width])
    blood.draw_stains(pygame.Surface((0, 0)))
    blood.draw_drops(pygame.Surface((0, 5)))


def test_the_display_mode_may_change_in_play():
    blood = fight(rb.Blood(room(), seed=1))
    backdrop = blood.backdrop(floor())
    try:
        for size, flags in (((384, 192), 0), ((200, 100), pygame.RESIZABLE), ((300, 150), 0)):
            pygame.display.init()
            screen = pygame.display.set_mode(size, flags)
            screen.blit(floor(), (0, 0))
            bare, expected = pixels(screen), screen.copy()
            fight(rb.Blood(room(), seed=1)).draw_stains(expected)
            blood.draw_stains(screen)
            assert np.array_equal(pixels(screen), pixels(expected))
            backdrop.draw(screen, (0, 0))
            assert pygame.image.tobytes(screen, "RGB") == pygame.image.tobytes(expected, "RGB")
            assert (pixels(screen) != bare).any()
            pygame.display.quit()
        with pytest.raises(rb.Error, match="closed"):
            blood.draw_stains(screen)
    finally:
        pygame.display.quit()


def test_a_map_that_is_no_multiple_of_its_tile_is_stained_to_its_edge_and_no_further():
    blood = rb.Blood(rb.Level.from_surface(floor((101, 75)), 32), seed=1)
    blood.pool((98, 72), volume=1500, seconds=0)
    blood.kill((98, 72))
    play(blood, 2)
    y, x = bloody(blood).nonzero()
    assert blood.level.size == (4, 3)
    assert (x.max(), y.max()) == (100, 74)


def test_no_display_is_needed_and_nothing_is_printed():
    script = (
        "import pygame, retroblood as rb\n"
        "image = pygame.Surface((99, 99))\n"
        "image.fill('gray')\n"
        "blood = rb.Blood(rb.Level.from_surface(image, 32))\n"
        "blood.kill((50, 50))\n"
        "blood.update(0.3)\n"
        "screen = image.copy()\n"
        "blood.backdrop(image).draw(screen, (0, 0))\n"
        "blood.draw_drops(screen)\n"
        "assert screen.get_buffer().raw != image.get_buffer().raw\n"
        "assert not pygame.display.get_init()"
    )
    quiet = os.environ | {"SDL_VIDEODRIVER": "none", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    run = subprocess.run([sys.executable, "-c", script], env=quiet, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_a_billion_drops_are_clipped_without_allocating_for_them():
    blood, middle = field()
    with memory() as used:
        blood.spray(middle, count=10**9)
        blood.kill(middle, count=10**15)
        blood.emitter(middle, "jet", count=10**9, rate=1000).emit()
        play(blood, 0.2)
        assert used()[1] < 8 * 2**20
    assert blood.stats().drops == blood.config.max_drops
    assert balances(blood)


def test_sprays_without_an_update_do_not_pile_up():
    blood, middle = field(max_drops=100)
    for _ in range(3000):
        blood.spray(middle)
    assert len(saved(blood)) < 3000


@every_view
def test_an_empty_1024_tile_level_costs_under_16_mb(view):
    stamps_for.cache_clear()  # or it would pay for enlarging what other tests have left
    field()  # so that imports are not counted
    with memory() as used:
        blood = rb.Blood(rb.Level((1024, 1024), 32, view=view))
        blood.update(1)
        frame(blood)
        assert blood.store.age.shape == (1024, 1024)
        assert used()[1] < 16_000_000


def test_the_largest_level_works_to_its_far_corner():
    blood = rb.Blood(rb.Level((4096, 4096), 512), seed=1)
    corner = blood.level.to_pixel((4094, 4094))
    blood.kill(corner)
    play(blood, 1)
    assert blood.store.amount[4094, 4094]
    assert bloody(blood, camera=np.subtract(corner, 1500), scale=1 / 16).any()


def test_the_pixel_caches_have_a_ceiling():
    blood, _ = field(tiles=400)
    for step in range(100):
        blood.splat((100 + 120 * step, 100 + 120 * step))
    screen, held = floor((320, 200)), []
    with memory() as used:
        for step in range(100):
            blood.draw_stains(screen, (120 * step, 120 * step), scale=1 + step / 500)
            gc.collect(1)
            held.append(used()[0])
    assert max(held[50:]) < 1.25 * max(held[:50])


def test_what_a_game_has_finished_with_is_let_go_even_with_no_gore():
    blood, middle = field(gore="none")
    for _ in range(20):
        thing = Thing(middle)
        blood.emitter(thing, "drip"), blood.body(thing), blood.prop(thing)
        blood.update(TICK)
    assert len(blood._world.sources) + len(blood._world.carriers) == 3


def test_two_bloods_may_share_a_level_and_settings():
    level, config = room(), rb.Config()
    one, other = (fight(rb.Blood(level, config=config, seed=1)) for _ in range(2))
    config.update(block_marks=4, look="grim")
    level.add_absorb([(0, 90, 200, 30)])
    assert same_frames(one, other)
    one.clean()
    assert bloody(other).any()
