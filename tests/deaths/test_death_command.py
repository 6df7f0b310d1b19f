import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

from retroblood.assets import TILES
from retroblood.cli import main
from retroblood.sprites.death import Death


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Image.open(TILES / "zombie.png") as sheet:
        zombie = sheet.crop((0, 0, 96, 96))
    zombie.save("zombié 8.png")
    zombie.convert("RGBA").save("rgba.png")
    flat = Image.new("RGBA", zombie.size, "magenta")
    flat.alpha_composite(zombie.convert("RGBA"))
    flat.convert("RGB").save("flat.bmp")
    return tmp_path


def visible(picture):
    if isinstance(picture, pygame.Surface):
        screen = pygame.Surface(picture.get_size(), pygame.SRCALPHA)
        screen.blit(picture, (0, 0))
        picture = Image.frombytes("RGBA", screen.get_size(), pygame.image.tobytes(screen, "RGBA"))
    rgba = np.asarray(picture.convert("RGBA"))
    return rgba * (rgba[..., 3:] > 0)


def baked(*words):
    assert main(["death", *words, "-o", "out.png"]) == 0
    with Image.open("out.png") as sheet:
        return sheet.copy()


@pytest.mark.parametrize(("name", "mode"), [("zombié 8.png", "P"), ("rgba.png", "RGBA")])
def test_a_sheet_holds_the_librarys_frames(folder, capsys, name, mode):
    sheet = baked(name, "--style=split", "--frames=6", "--seed=3", "--columns=3")
    death = Death(pygame.image.load(name), "split", frames=6, seed=3)
    rows = [np.hstack([visible(f) for f in death.frames[n : n + 3]]) for n in (0, 3)]
    assert sheet.mode == mode
    np.testing.assert_array_equal(visible(sheet), np.vstack(rows))
    assert f"feet at {death.anchor}" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["zombié 8.png", "rgba.png"])
@pytest.mark.parametrize("count", [1, 7])
def test_a_gif_plays_the_librarys_frames(folder, name, count):
    assert main(["death", name, "-o", "out.GIF", f"--frames={count}", "--duration=0.5"]) == 0
    death = Death(pygame.image.load(name), frames=count)
    with Image.open("out.GIF") as gif:
        played = [(visible(f), f.info["duration"]) for f in ImageSequence.Iterator(gif)]
    assert sum(delay for _, delay in played) == 1500
    for (picture, _), frame in zip(played, death.frames, strict=True):
        np.testing.assert_array_equal(picture, visible(frame))


def test_a_stated_background_and_a_cropped_cell_match_the_clean_file(folder):
    np.testing.assert_array_equal(baked("flat.bmp", "--key=magenta"), baked("rgba.png"))
    cell = baked(str(TILES / "zombie.png"), "--crop", "0", "0", "96", "96")
    np.testing.assert_array_equal(cell, baked("zombié 8.png"))


def test_a_background_that_dies_with_the_figure_is_pointed_out(folder, capsys):
    baked("zombié 8.png")
    assert not capsys.readouterr().err
    baked("flat.bmp")
    assert "--key" in capsys.readouterr().err


def test_bones_add_no_color_and_scale_repeats_pixels(folder):
    small = np.asarray(baked("zombié 8.png", "--bones"))
    with Image.open("zombié 8.png") as sprite:
        assert set(np.unique(small)) <= set(np.unique(sprite))
    large = baked("zombié 8.png", "--bones", "--scale=2")
    np.testing.assert_array_equal(large, small.repeat(2, 0).repeat(2, 1))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.png", "missing.png: cannot be read"),
        ("text.png", "text.png: is not a readable picture"),
        ("rgba.png --style brust", "did you mean 'burst'"),
        ("rgba.png --frames 0", "frames must be"),
        ("rgba.png --scale 0", "--scale must be"),
        ("rgba.png --scale 900", "--scale 900 makes more"),
        ("rgba.png --crop 90 0 20 20", "96x96"),
        ("rgba.png --key nothing", "--key must be"),
        ("rgba.png -o out.jpg", ".png or .gif"),
        ("rgba.png -o rgba.png", "is the sprite itself"),
        ("rgba.png -o no/out.png", "cannot be written"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(folder, capsys, words, message):
    (folder / "text.png").write_text("not a picture")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["death", "-o", "out.png", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
