import json

import numpy as np
import pygame
import pytest
from palette_samples import CRYPT, LEVELS, MONSTERS

from retroblood import Error
from retroblood.palette import Translation


def test_real_ranges(corpus):
    for case in json.loads((corpus / "tables/ranges.json").read_text("utf-8"))["cases"]:
        assert Translation.from_ranges(case["ranges"]).table.tobytes().hex() == case["table"]


@pytest.mark.parametrize(
    ("ranges", "first_five"),
    [
        (["0:4=10:12"], [10, 11, 11, 12, 12]),
        (["0:2=10:20"], [10, 15, 20, 3, 4]),
        (["3:1=7:9"], [0, 9, 8, 7, 4]),
        (["0:2=9:7"], [9, 8, 7, 3, 4]),
        (["2:2=50:60"], [0, 1, 50, 3, 4]),
        (["0:4=1:5", "1:2=9:9"], [1, 9, 9, 4, 5]),
    ],
)
def test_ranges_interpolate_and_later_ones_win(ranges, first_five):
    assert Translation.from_ranges(ranges).table[:5].tolist() == first_five


@pytest.mark.parametrize(
    "text",
    [
        "1:2=3:4, 8:9=5:6",
        "\ufeff# a ghoul\r\n1 : 2 = 3 : 4  // skin\r\n\r\n\t8:9=5:6 # eyes\r\n",
        'Translation "1:2=3:4", "8:9=5:6";',
        'Ghoul2 = "1:2=3:4",\n  "8:9=5:6"',
        'Ghoul =\n"1:2=3:4",\n"8:9=5:6"',
        "1:2=3:4;8:9=5:6",
    ],
)
def test_ranges_as_mods_write_them(tmp_path, text):
    (tmp_path / "ghoul.txt").write_bytes(text.encode())
    assert Translation.load(tmp_path / "ghoul.txt") == Translation.from_ranges(
        ["1:2=3:4", "8:9=5:6"]
    )


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("0:9=[255,0,0]:[0,0,0]", "RGB"),
        ("0:9=%[0,0,0]:[1.0,0,0]", "desaturated"),
        ("0:9 = #[255, 0, 0]", "colourised"),
        ("0:9=@50[255,0,0]", "tinted"),
        ("0:9=1:256", "256 is out of range"),
        ("0-9=1-10", "not a range"),
        ('A = "1:2=3:4"\nB = "1:2=5:6"', "several named"),
    ],
)
def test_other_range_forms_are_refused_by_name(text, says):
    with pytest.raises(Error, match=says):
        Translation.from_ranges([text])


def test_composition_and_saving(tmp_path):
    both = Translation.from_ranges("1:1=2:2").then(Translation.from_ranges("2:2=3:3"))
    assert both.table[:4].tolist() == [0, 3, 3, 3]
    both.save(tmp_path / "both.trn")
    assert Translation.load(tmp_path / "both.trn") == both


def test_blood_moves_after_the_monsters_table():
    skeleton = MONSTERS["skeleton"]
    table = skeleton.with_blood("48-59", "228-239").table
    assert table[48:60].tolist() == list(range(228, 240))
    assert np.array_equal(table[60:], skeleton.table[60:])


def sprite_of_every_index():
    colors = CRYPT.colors.copy()
    colors[190] = colors[45]
    colors[255] = colors[0]
    surface = pygame.Surface((17, 16), depth=8)
    surface.set_palette(colors.tolist())
    pygame.surfarray.pixels2d(surface)[:16] = np.arange(256).reshape(16, 16)
    return surface


def test_apply_keeps_twin_colours_apart_and_the_sprite_whole():
    sprite, table = sprite_of_every_index(), Translation.from_ranges("45:45=1:1")
    before = pygame.surfarray.array2d(sprite)
    for source in (sprite, sprite.subsurface((2, 1, 12, 15))):
        result = table.apply(source, LEVELS["caves"])
        screen = pygame.Surface(source.get_size(), depth=8)
        screen.set_palette(LEVELS["caves"].colors.tolist())
        screen.blit(result, (0, 0))
        expected = table.table[pygame.surfarray.array2d(source)]
        assert np.array_equal(pygame.surfarray.array2d(screen), expected)
        assert not result.get_locked() and not source.get_locked()
    assert np.array_equal(pygame.surfarray.array2d(sprite), before)


def test_apply_keeps_the_outline_of_a_keyed_sprite():
    sprite = sprite_of_every_index()
    sprite.set_colorkey(255)
    result = Translation.from_ranges(["255:255=9:9", "7:7=255:255"]).apply(sprite)
    indices = pygame.surfarray.array2d(result)[:16].ravel()
    assert (indices[255], indices[7]) == (255, 0)
    assert pygame.mask.from_surface(result).count() == 17 * 16 - 1
