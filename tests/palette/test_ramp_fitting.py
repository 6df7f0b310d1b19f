import json

import numpy as np
import pytest
from palette_samples import BLUE, CRYPT, GREEN, GREY, LEVELS, RED, shades

from retroblood.palette import LightTable, Palette, oklab
from retroblood.palette.fit import fit_ramp

BLACK = [(0, 0, 0)]


def assert_sound(palette, ramp):
    lightness = palette.lab[ramp, 0]
    assert ramp.dtype == np.uint8 and len(ramp) == 16
    assert (np.diff(lightness) <= 0).all() and lightness.min() > 0


@pytest.mark.parametrize(("wanted", "run"), [(RED, 224), (GREEN, 160), (BLUE, 176)])
def test_a_ramp_keeps_to_the_run_of_its_hue(wanted, run):
    palette = LEVELS["ossuary"]
    ramp = fit_ramp(palette, wanted)
    assert_sound(palette, ramp)
    assert set(ramp) <= set(range(run, run + 16)) and len(set(ramp)) >= 9
    assert ramp[6] < ramp[7] < ramp[9]


def test_light_moves_a_ramp_up_its_run():
    red = shades((215, 60, 60), (140, 18, 28), (84, 10, 18))
    palette = Palette([*BLACK, *GREY, *BLUE, *red])
    lights = LightTable.from_runs(palette)
    reach = lights.reach(palette)
    assert reach[fit_ramp(palette, RED)[7]] < 8 <= reach[fit_ramp(palette, RED, lights=lights)[7]]


def test_with_no_red_it_stands_out_from_the_floor():
    palette = Palette([*BLACK, *GREY])
    for floor in [(60, 60, 60), (30, 30, 30), (120, 120, 120)]:
        ramp = fit_ramp(palette, RED, floor=floor)
        assert_sound(palette, ramp)
        assert abs(palette.lab[ramp[7], 0] - oklab.to_oklab(floor)[0]) > 0.1


def test_a_lone_red_gets_darker_company():
    palette = Palette([*BLACK, (180, 40, 50), (250, 240, 0), (70, 36, 52), (20, 160, 60)])
    assert fit_ramp(palette, RED)[[0, 7, 9, 15]].tolist() == [1, 1, 3, 3]


def test_any_palette_gives_a_sound_ramp():
    random = np.random.default_rng(0)
    for count in [1, 2, 3, 16, 64, 256, 400] * 4:
        palette = Palette([*BLACK, *random.integers(20, 256, (count, 3))])
        lights = LightTable.from_runs(palette)
        assert_sound(palette, fit_ramp(palette, RED, lights=lights, floor=(90, 80, 70)))
    assert not fit_ramp(Palette(BLACK), RED).any()


def test_only_black_blood_may_be_black():
    tar = shades((70, 70, 74), (20, 20, 22), (0, 0, 0))
    assert CRYPT.lab[fit_ramp(CRYPT, tar)[7], 0] < 0.25
    assert fit_ramp(Palette([*BLACK, (255, 255, 255)]), tar)[7] == 0


def test_real_palettes(corpus):
    folder = corpus / "palettes"
    for name in json.loads((folder / "expected.json").read_text("utf-8")):
        palette = Palette.load(folder / name)
        assert_sound(palette, fit_ramp(palette, RED))
    for name, lights, run in [
        ("freedoom/playpal.lmp", "freedoom", range(16, 48)),
        ("pnahratow/palette.lmp", "librequake", range(64, 80)),
        ("blasphemer/playpal.lmp", "blasphemer", range(145, 169)),
    ]:
        for table in (None, LightTable.load(corpus / "tables" / lights / "colormap.lmp")):
            assert set(fit_ramp(Palette.load(folder / name), RED, lights=table)) <= set(run)
