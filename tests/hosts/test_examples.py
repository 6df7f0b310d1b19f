import importlib.util
from functools import cache
from pathlib import Path

import numpy as np
import pygame
import pytest

_spec = importlib.util.spec_from_file_location(
    "autoplay", Path(__file__).parents[2] / "tools" / "autoplay.py"
)
autoplay = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(autoplay)

NAMES = sorted(path.stem for path in autoplay.EXAMPLES.glob("*.py"))
FRAMES = {"scrolling": 125, "chunky": 330}


def press(key):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))


def rgb(surface):
    return pygame.surfarray.array3d(surface).astype(np.int16)


def is_red(colors):
    return colors[..., 0] > 1.5 * colors[..., 1:].max(-1)


@cache
def last_frames(name, vanilla=False):
    """The game's globals, and its last two frames: H is pressed between them."""
    count, shots = FRAMES.get(name, 110), []

    def watch(frame, game):
        if frame >= count - 2:
            shots.append(rgb(game["screen"]))
        if frame == count - 2:
            press(pygame.K_h)

    return autoplay.play(name, count, fps=24, vanilla=vanilla, each_frame=watch), *shots


def test_there_is_an_example_of_every_shape():
    assert NAMES == ["big_map", "chunky", "eight_bit", "isometric", "platformer", "scrolling"]
    assert len((autoplay.EXAMPLES / "big_map.py").read_text("utf-8").splitlines()) < 100


@pytest.mark.parametrize("name", NAMES)
def test_the_blood_takes_under_ten_lines(name):
    lines = (autoplay.EXAMPLES / f"{name}.py").read_text("utf-8").splitlines()
    assert 0 < sum(line.endswith(autoplay.MARK) for line in lines) < 10
    assert not any(";" in line for line in lines if line.endswith(autoplay.MARK))


@pytest.mark.parametrize("name", NAMES)
def test_the_marked_lines_add_red_and_nothing_else(name):
    game, bloody, hidden = last_frames(name)
    plain_game, plain, plain_next = last_frames(name, vanilla=True)
    assert "blood" not in plain_game
    assert game["blood"].stats().on_surfaces > 100
    changed = (bloody != plain).any(2)
    assert changed.sum() > 1000
    assert is_red(bloody[changed]).mean() > 0.97
    assert np.array_equal(hidden, plain_next)


def changed_pixels(name):
    return np.argwhere((last_frames(name)[1] != last_frames(name, vanilla=True)[1]).any(2))


def test_big_map_s_negative_offset_puts_the_blood_where_it_fell():
    game = last_frames("big_map")[0]
    blood, ground = game["blood"], game["ground"].copy()
    blood.visible = True
    blood.draw_stains(ground)
    view = pygame.Rect(-game["offset"], (960, 540))
    stained = is_red(rgb(ground.subsurface(view)))
    assert stained[*changed_pixels("big_map").T].mean() > 0.9  # the rest are drops


def test_chunky_s_stains_are_as_large_as_the_art_s_pixels():
    game = last_frames("chunky")[0]
    blood, ground = game["blood"], game["ground"].copy()
    blood.visible = True
    blood.draw_stains(ground)
    stained = rgb(ground)
    assert (stained != rgb(game["ground"])).any()
    assert np.array_equal(stained, stained[::4, ::4].repeat(4, 0).repeat(4, 1))


def test_chunky_s_hedges_open_to_blood_when_cut():
    def cut(frame, game):
        game["player"].update(620, 480)
        game["ogres"][:] = [{"pos": pygame.Vector2(400, 480), "health": 2}]

    game = autoplay.play("chunky", 14, each_frame=cut)
    assert not game["level"].is_wall((544, 480))
    assert game["level"].is_wall((544, 352))


def test_the_platformer_s_outlines_are_those_of_the_vanilla_game():
    def keep(frame, game):
        alphas.append(pygame.surfarray.array_alpha(game["display"]).tobytes())

    alphas = []
    game = autoplay.play("platformer", 50, fps=24, each_frame=keep)
    with_blood, alphas = alphas, []
    autoplay.play("platformer", 50, fps=24, vanilla=True, each_frame=keep)
    assert is_red(rgb(game["display"])).sum() > 20
    assert with_blood == alphas


@pytest.mark.parametrize(("name", "zooms"), [("isometric", (0.3, 3)), ("scrolling", (1, 4))])
def test_the_wheel_zooms_to_both_ends_with_the_blood_in_view(name, zooms):
    seen = {}

    def wheel(frame, game):
        if frame == 1:
            game["blood"].splat(game["hero"].pos, volume=600, kind="blue")
        else:
            red, green, blue = rgb(game["screen"])[280:680, 170:370].T
            zoom = game["zoom"] if name == "isometric" else game["renderer"].zoom
            seen[zoom] = np.count_nonzero(blue > 1.6 * np.maximum(red, green))
        pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, y=-7 if frame < 3 else 6))

    autoplay.play(name, 8, each_frame=wheel)
    assert 500 < seen[zooms[0]] < seen[zooms[1]] / 4


def test_eight_bit_blood_is_red_in_every_level_s_palette():
    reds, palettes = [], set()

    def descend(frame, game):
        if frame % 2:
            game["blood"].splat(game["hero"].pos, volume=600)
        else:
            reds.append(is_red(rgb(game["screen"])).sum())
            palettes.add(str(game["frame"].get_palette()))
            press(pygame.K_TAB)

    game = autoplay.play("eight_bit", 7, each_frame=descend)
    assert game["frame"].get_bitsize() == 8
    assert len(palettes) == 3
    assert min(reds) > 4000
