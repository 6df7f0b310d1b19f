import ast
from pathlib import Path

import numpy as np
import pygame
import pytest
from demo_player import red
from PIL import Image

import retroblood as rb
import retroblood.demo
from retroblood.assets import TILES
from retroblood.cli import main
from retroblood.demo.app import has_display


def frame(image, number):
    image.seek(number)
    return np.array(image.convert("RGB")).astype(int)


def test_with_no_display_it_records_a_small_repeatable_fight(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("fight.gif").write_text("mine")
    assert main(["demo"]) == 0
    assert str(Path("fight-2.gif").absolute()) in capsys.readouterr().out
    assert Path("fight.gif").read_text() == "mine"
    assert Path("fight-2.gif").stat().st_size < 1_600_000
    assert main(["demo", "--record", "é nd.PNG"]) == 0
    with Image.open("fight-2.gif") as gif, Image.open("é nd.PNG") as still:
        reds = [red(frame(gif, number)).sum() for number in range(0, gif.n_frames, 8)]
        last = frame(gif, gif.n_frames - 1)
        assert np.array_equal(last, frame(still, 0))
    assert red(last).sum() > 4 * reds[0]
    assert min(reds[-8:]) < red(last).sum() / 2  # the divider sweeps over it


def test_a_map_is_recorded_with_settings_from_a_file(tmp_path, capsys):
    rb.Config(kind="blue").save(tmp_path / "blue.toml")
    words = ["demo", str(TILES / "courtyard.tmx"), "--record", str(tmp_path / "map.png")]
    counts = []
    for more in ([], ["--settings", str(tmp_path / "blue.toml")]):
        assert main(words + more) == 0
        with Image.open(tmp_path / "map.png") as image:
            counts.append(red(frame(image, 0)).sum())
    assert counts[0] > 3000 and counts[1] < 100
    assert "tile layer 'walls'" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--record", "fight.mp4"], ".gif or .png"),
        (["--record", "nowhere/fight.gif"], "no folder nowhere"),
        (["missing.tmx"], "missing.tmx"),
        (["--settings", "missing.toml"], "missing.toml"),
        (["--wall-height", "8"], "--wall-height is for a Tiled map"),
        ([str(TILES / "courtyard.tmx"), "--walls", "wals"], "wals"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["demo", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("driver", "shows"), [("offscreen", False), ("dummy", False), ("x11", True), ("windows", True)]
)
def test_only_a_real_driver_counts_as_a_display(driver, shows, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_driver", lambda: driver)
    assert has_display() is shows


def test_the_demo_uses_only_public_names():
    plumbing = ("retroblood.demo", "retroblood.assets", "retroblood.errors", "retroblood.files")
    private = {"terrain", "projection", "faces", "puddles", "blocks", "journal", "ledger"}
    paths = set(Path(retroblood.demo.__file__).parent.glob("*.py"))
    paths = [path for path in paths if path.name != "tiled_picture.py"]  # it draws no blood
    assert len(paths) > 10
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("retroblood"):
                for alias in node.names:
                    assert f"{node.module}.{alias.name}".startswith(plumbing), path
            elif isinstance(node, ast.Import):
                assert not any(alias.name.startswith("retroblood.") for alias in node.names), path
            elif isinstance(node, ast.Attribute):
                owner = getattr(node.value, "id", None)
                assert owner != "rb" or node.attr in rb.__all__, path
                assert (
                    owner == "self" or node.attr in ("__init__", "_replace") or node.attr[0] != "_"
                ), path
                assert node.attr not in private, path
