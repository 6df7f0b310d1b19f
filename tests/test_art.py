"""The committed palettes and art are what tools/make_art.py makes, and what their READMEs say."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import pytmx
from coloraide import Color
from PIL import Image

ROOT = Path(__file__).parents[1]
LEVELS = ["crypt", "ossuary", "caves", "furnace"]
FIGURES = ["hero", "zombie", "skeleton", "brute"]
FILES = sorted(
    path.relative_to(ROOT).as_posix()
    for folder in ("palettes", "tiles")
    for path in (ROOT / folder).iterdir()
    if path.suffix in {".pal", ".trn", ".png", ".tmx"}
)
RUN_STARTS = [1, *range(16, 128, 16), *range(128, 160, 8), *range(160, 256, 16)]


@pytest.fixture(scope="module")
def remade(tmp_path_factory):
    folder = tmp_path_factory.mktemp("art") / "café art"
    subprocess.run([sys.executable, ROOT / "tools" / "make_art.py", folder], check=True)
    return folder


def colors(level):
    return np.loadtxt(ROOT / "palettes" / f"{level}.pal", int, skiprows=3)


def table(name):
    return np.fromfile(ROOT / "palettes" / f"{name}.trn", np.uint8)


def oklch(rgb):
    return Color("srgb", rgb / 255).convert("oklch").coords(nans=False)


def is_red(rgb):
    lightness, chroma, hue = oklch(rgb)
    return chroma > lightness * 0.2 and 5 < hue < 40


def pixels(name, root=ROOT):
    with Image.open(root / "tiles" / f"{name}.png") as image:
        assert (image.mode, image.info["transparency"]) == ("P", 0)
        assert image.getpalette() == colors("crypt").ravel().tolist()
        return np.array(image)


def cells(name, width, height):
    """Indexed [row, column, y, x]."""
    sheet = pixels(name)
    return sheet.reshape(-1, height, sheet.shape[1] // width, width).swapaxes(1, 2)


def test_the_script_makes_these_files_and_no_others(remade):
    assert sorted(path.relative_to(remade).as_posix() for path in remade.glob("*/*")) == FILES


@pytest.mark.parametrize("name", FILES)
def test_committed_file_is_what_the_script_makes(remade, name):
    ours, theirs = ROOT / name, remade / name
    if ours.suffix == ".png":
        kept, made = pixels(ours.stem), pixels(ours.stem, remade)
        assert kept.shape == made.shape
        # Machines differ in the last bit of a sine, which can tip a rare pixel to the next shade.
        assert np.count_nonzero(kept != made) <= np.count_nonzero(kept) // 2000
    elif ours.suffix == ".trn":
        assert ours.read_bytes() == theirs.read_bytes()
    else:
        assert ours.read_text("utf-8") == theirs.read_text("utf-8")


@pytest.mark.parametrize("level", LEVELS)
def test_every_run_darkens_and_the_upper_half_is_shared(level):
    palette = colors(level)
    lightness = np.array([oklch(rgb)[0] for rgb in palette])
    assert (np.flatnonzero(np.diff(lightness) >= 0) + 1).tolist() == RUN_STARTS
    assert palette[0].tolist() == [0, 0, 0]
    assert palette[232].tolist() == [112, 14, 24]
    assert np.array_equal(palette[128:], colors("crypt")[128:])


@pytest.mark.parametrize("level", LEVELS)
def test_reserved_shades_are_red_on_the_first_level_only(level):
    assert {is_red(rgb) for rgb in colors(level)[48:60]} == {level == "crypt"}


@pytest.mark.parametrize("name", [Path(name).stem for name in FILES if name.endswith(".trn")])
def test_tables_recolour_the_red_and_keep_to_the_shared_half(name):
    moved = table(name)
    assert moved[:128].tolist() == list(range(128))
    assert moved[128:].min() >= 128
    assert (moved[230:237] != np.arange(230, 237)).all()


def test_a_skeleton_would_bleed_grey():
    assert max(oklch(rgb)[1] for rgb in colors("crypt")[table("skeleton")[224:240]]) < 0.02


@pytest.mark.parametrize("name", [Path(name).stem for name in FILES if name.endswith(".png")])
def test_art_keeps_to_its_own_indices(name):
    allowed = {*range(48), *range(64, 136 if name == "torch" else 128)}
    if name in FIGURES:
        allowed = {0, *range(48, 60), *range(128, 256)}
    assert set(np.unique(pixels(name)).tolist()) <= allowed


@pytest.mark.parametrize("name", ["iso_floor", "iso_water", "iso_pit"])
def test_diamonds_hold_the_pixels_whose_centres_they_contain(name):
    y, x = np.indices((32, 64)) + 0.5
    assert ((cells(name, 64, 32) > 0) == (abs(x - 32) / 32 + abs(y - 16) / 16 < 1)).all()


@pytest.mark.parametrize(("name", "height"), [("iso_wall", 64), ("iso_low_wall", 16)])
def test_a_wall_is_a_diamond_raised_by_its_height(name, height):
    y, x = np.indices((32 + height, 64)) + 0.5
    slope = abs(x - 32) / 2
    block = (y > slope) & (y < 32 + height - slope)
    assert ((cells(name, 64, 32 + height) > 0) == block).all()


def test_floors_lie_mostly_in_steps_3_to_9():
    floor = pixels("iso_floor")
    for steps in (floor[floor > 0] % 16, pixels("top_down")[:256] % 16):
        assert np.mean((steps >= 3) & (steps <= 9)) > 0.8


@pytest.mark.parametrize("name", FIGURES)
def test_figures_stand_on_their_anchor_and_move_in_every_frame(name):
    frames = cells(name, 96, 96)
    assert frames.shape[:2] == (2, 13)
    assert len(np.unique(frames.reshape(26, -1), axis=0)) == 26
    for idle in frames[:, 0]:
        rows = np.flatnonzero(idle.any(1))
        assert 44 <= 72 - rows[0] <= 58
        assert 72 <= rows[-1] <= 80


def test_pytmx_loads_the_courtyard():
    level = pytmx.TiledMap(str(ROOT / "tiles" / "courtyard.tmx"))
    layers = {layer.name: np.array(layer.data) for layer in level.layers}
    assert list(layers) == ["floor", "water", "decoration", "walls", "canopy"]
    assert all(layer.shape == (30, 40) and layer.any() for layer in layers.values())
    assert layers["floor"].all()
    for gid in set(layers["water"].flat) - {0}:
        assert len(level.get_tile_properties_by_gid(gid)["frames"]) == 4
    assert level.tilesets[0].tilecount * 32 * 32 == pixels("top_down").size
