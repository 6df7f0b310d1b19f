import pickle

import numpy as np
import pygame
import pytest
from coloraide import Color
from palette_samples import BLUE, CRYPT, FEW, GREY, LEVELS, RED

from retroblood import Error
from retroblood.palette import LightTable, Palette, Translation, oklab
from retroblood.palette.indices import as_indices, format_indices


def test_oklab_agrees_with_coloraide_and_goes_back():
    rgb = np.vstack([np.random.default_rng(0).integers(0, 256, (300, 3)), [[0] * 3, [255] * 3]])
    theirs = [Color("srgb", (color / 255).tolist()).convert("oklab").coords() for color in rgb]
    assert np.allclose(oklab.to_oklab(rgb), theirs, atol=1e-6)
    assert np.array_equal(oklab.from_oklab(theirs), rgb)
    assert oklab.from_oklab([2, 0, 0]).tolist() == [255] * 3


@pytest.mark.parametrize("level", LEVELS)
def test_our_runs_are_found_with_their_lengths(level):
    starts = [0, 1, *range(16, 128, 16), 128, 136, 144, 152, *range(160, 257, 16)]
    assert LEVELS[level].runs == tuple(map(range, starts[:-1], starts[1:], strict=True))


def test_runs_go_from_bright_to_dark_in_either_direction():
    palette = Palette(np.vstack([RED[::-1], BLUE[:9], GREY[::-1], np.zeros((2, 3), "u1")]))
    assert palette.runs[:3] == (range(15, -1, -1), range(16, 25), range(40, 24, -1))


def test_real_runs(corpus):
    doom = Palette.load(corpus / "palettes/freedoom/playpal.lmp").runs
    quake = Palette.load(corpus / "palettes/pnahratow/palette.lmp").runs
    assert {range(16, 48), range(80, 112), range(112, 128), range(152, 160)} <= set(doom)
    assert {range(79, 63, -1), range(127, 111, -1), range(128, 144)} <= set(quake)


def test_stated_runs_stand_and_the_rest_are_found():
    runs = Palette(CRYPT.colors, ["59-48", range(128, 144)]).runs
    assert {range(48, 60), range(60, 64), range(128, 144), range(224, 240)} <= set(runs)
    assert sorted(index for run in runs for index in run) == list(range(256))


@pytest.mark.parametrize(
    "value",
    [
        CRYPT,
        Palette(CRYPT.colors, ["48-59"]),
        Palette(np.tile(RED, (20, 1))),
        Translation.from_ranges("1:2=3:4"),
        LightTable.from_runs(CRYPT),
    ],
)
def test_values_are_immutable_and_compare_by_content(value):
    copy = pickle.loads(pickle.dumps(value))
    assert copy == value and hash(copy) == hash(value) and value != Palette(FEW)
    name = {Palette: "colors", Translation: "table", LightTable: "rows"}[type(value)]
    with pytest.raises(ValueError):
        getattr(copy, name)[0] = 0
    with pytest.raises(AttributeError):
        setattr(copy, name, None)


def test_nearest_is_the_slow_search():
    rgb = np.random.default_rng(1).integers(0, 256, (50, 60, 3))
    distance = np.linalg.norm(oklab.to_oklab(rgb)[:, :, None] - CRYPT.lab, axis=3)
    assert np.array_equal(CRYPT.nearest(rgb), distance.argmin(axis=2))
    assert CRYPT.nearest((0, 0, 0)) == 0


def test_a_surface_gives_its_palette():
    surface = pygame.Surface((2, 2), depth=8)
    surface.set_palette(CRYPT.colors.tolist())
    assert Palette.from_surface(surface) == CRYPT


def test_shadow_steps_down_the_run_and_off_its_end():
    rows = LightTable.from_runs(CRYPT).rows
    assert rows[0].tolist() == list(range(256))
    assert rows[:6, 236].tolist() == [236, 237, 238, 239, 0, 0]
    assert rows[:4, 134].tolist() == [134, 135, 0, 0]
    upward = LightTable.from_runs(Palette([*RED[::-1], (0, 0, 0)]), 4)
    assert upward.rows[:, 2].tolist() == [2, 1, 0, 16]


def test_indices_as_text():
    assert as_indices("blood", "48 - 50, 7:6,200").tolist() == [48, 49, 50, 7, 6, 200]
    assert format_indices([48, 49, 49, 50, 7, 6, 200]) == "48-50,7-6,200"


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: Palette([]), "shape"),
        (lambda: Palette([(1, 2, 300)]), "300"),
        (lambda: Palette([(0.5, 0, 0)]), "whole numbers"),
        (lambda: Palette([(1, 2, 3), (1, 2)]), "one length"),
        (lambda: Palette("a.pal"), "Palette.load"),
        (lambda: Palette(FEW, ["0-9"]), "0 to 4"),
        (lambda: Palette(FEW, ["0-2", "2-3"]), "two runs"),
        (lambda: Palette(FEW, [(0, 3)]), "skips"),
        (lambda: Palette.from_surface(pygame.Surface((1, 1), depth=32)), "32 bits"),
        (lambda: CRYPT.nearest([1, 2]), "rgb"),
        (lambda: Translation([1, 2]), "256"),
        (lambda: LightTable(np.arange(256)), "shape"),
        (lambda: LightTable.from_runs(CRYPT, 0), "levels"),
        (lambda: as_indices("blood", "250-260"), "260"),
        (lambda: as_indices("blood", 5), "blood"),
    ],
)
def test_bad_arguments_say_what_would_do(call, says):
    with pytest.raises(Error, match=says):
        call()
