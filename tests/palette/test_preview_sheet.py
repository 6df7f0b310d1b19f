import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from palette_samples import CRYPT, FEW, MONSTERS, picture
from PIL import Image

from retroblood.assets import PALETTES, TILES
from retroblood.cli import main
from retroblood.palette import Palette, Translation
from retroblood.preview import preview_remap
from retroblood.preview.pool import spill
from retroblood.preview.sprite import load_sprite

PALETTE = str(PALETTES / "crypt.pal")


def count(image, color):
    return int((np.asarray(image)[..., :3] == color).all(axis=2).sum())


def test_the_script_writes_a_sheet(tmp_path, monkeypatch):
    sheet = tmp_path / "a shéet.png"
    words = [PALETTE, "--table", PALETTES, "--sprite", TILES / "zombie.png", "-o", sheet]
    monkeypatch.setattr(sys, "argv", ["preview_remap.py", *map(str, words)])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(Path(__file__).parents[2] / "tools/preview_remap.py"), None, "__main__")
    assert stop.value.code == 0
    with Image.open(sheet) as image:
        assert image.height > 6 * 192
        assert all(count(image, color) for color in CRYPT.colors[::5])


def test_the_sprite_goes_through_the_table(tmp_path):
    (tmp_path / "s.png").write_bytes(picture(np.full((24, 24, 3), CRYPT.colors[165])))
    table = Translation.from_ranges("165:165=180:180")
    bare = preview_remap(CRYPT, table, blood="48-59")
    shown = preview_remap(CRYPT, table, blood="48-59", sprite=tmp_path / "s.png")
    assert count(shown, CRYPT.colors[180]) - count(bare, CRYPT.colors[180]) == (24 * 6) ** 2


def test_a_sprite_is_matched_by_colour_unless_its_indices_agree(tmp_path):
    colors = CRYPT.colors.copy()
    colors[190] = colors[45]
    palette, indices = Palette(colors), np.array([[190, 45, 165, 20]])

    def read(data):
        (tmp_path / "s.png").write_bytes(data)
        return load_sprite(tmp_path / "s.png", palette, (64, 64))

    assert read(picture(indices, colors)).indices.tolist() == [[190, 45, 165, 20]]
    assert read(picture(colors[indices])).indices.tolist() == [[45, 45, 165, 20]]
    reordered = read(picture(255 - indices, colors[::-1], transparency=235))
    assert reordered.indices.tolist() == [[45, 45, 165, 20]]
    assert reordered.alpha.tolist() == [[255, 255, 255, 0]]


def test_a_large_sheet_shows_its_first_frame(tmp_path):
    frames = np.zeros((300, 900), np.uint8)
    frames[10:50, 20:44], frames[10:50, 90:130], frames[200:240, :60] = 165, 180, 200
    (tmp_path / "s.png").write_bytes(picture(frames, CRYPT.colors, transparency=0))
    sprite = load_sprite(tmp_path / "s.png", CRYPT, (160, 192))
    assert np.array_equal(sprite.indices, np.full((40, 24), 165))


def test_the_pool_is_in_the_bloods_indices_and_dries_darker():
    pool = spill(CRYPT, np.arange(48, 60, dtype=np.uint8))
    fresh, dry = pool.fresh[pool.fresh != pool.floor], pool.dry[pool.dry != pool.floor]
    assert len(fresh) > 500 and set(fresh) | set(dry) <= set(range(48, 60))
    assert dry.mean() > fresh.mean()
    grey = pool.through(Translation.moving("0-255", "250").table)
    assert np.array_equal(grey == 250, (pool.fresh != pool.floor) | (pool.floor == 250))


@pytest.mark.parametrize("colors", [FEW, FEW[:1], np.tile(FEW, (70, 1))], ids=len)
def test_any_size_of_palette(colors):
    assert count(preview_remap(Palette(colors), MONSTERS["ghoul"]), colors[-1]) >= 300


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["--table", PALETTE], "crypt.pal: is text, but has no range"),
        (["--sprite", PALETTE], "crypt.pal: is not a readable picture"),
        (["--blood", "250-260"], "260 is out of range"),
        (["-o", "sheet.doc"], "must end in .png"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(words, says, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["preview", PALETTE, "-o", "sheet.png", *words]) == 2
    error = capsys.readouterr().err
    assert says in error and error.count("\n") == 1 and not list(tmp_path.iterdir())
