import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from palette_samples import CRYPT, LEVELS, MONSTERS
from PIL import Image

from retroblood.assets import PALETTES
from retroblood.cli import check as command
from retroblood.cli import main

ALL = [PALETTES, "--tables", PALETTES]


@pytest.fixture
def check(capsys):
    def run(*words):
        code = main(["check", *map(str, words)])
        return code, *capsys.readouterr()

    return run


def test_a_pass_is_short(check):
    code, out, err = check(PALETTES, "--blood", "232-239")
    assert (code, err) == (0, "") and out.count("\n") == 2 and "survives 4 palettes" in out


def test_a_failure_says_why_and_its_fix_passes(check, tmp_path):
    fix = tmp_path / "fix.trn"
    code, out, _ = check(*ALL, "--blood", "224-239", "--fix", fix)
    assert code == 1 and "skeleton.trn: recolours 224-239 (drawn as 240-254) to grey" in out
    assert f"--blood 48-63 --after {fix}" in out
    assert check(*ALL, "--blood", "48-63", "--after", fix)[0] == 0


def test_one_bad_file_is_one_line_and_the_rest_are_judged(check, tmp_path):
    (tmp_path / "cut.pal").write_bytes(bytes(500))
    code, out, err = check(tmp_path, PALETTES, "--blood", "48-59")
    assert code == 2 and "khaki" in out
    assert err.count("\n") == 1 and "cut.pal: is cut short" in err


@pytest.mark.parametrize("words", [["--blood", "999"], ["--lights", "absent"], ["absent"]])
def test_json_stays_json_on_bad_input(check, words):
    code, out, err = check(PALETTES, *words, "--json")
    assert (code, err) == (2, "") and words[-1] in json.loads(out)["errors"][0]["message"]


def test_the_script_prints_only_json_with_no_display():
    script = Path(__file__).parents[2] / "tools" / "check_survival.py"
    quiet = ("SDL_", "PYGAME_", "DISPLAY")
    env = {name: value for name, value in os.environ.items() if not name.startswith(quiet)}
    words = [sys.executable, script, *ALL, "--blood", "48-59", "--json"]
    done = subprocess.run(words, capture_output=True, env=env)
    found = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, b"")
    assert (found["cases"], found["survived"], found["fix"]["safe_step"]) == (24, 6, 8)
    assert found["failures"][0]["indices"] == list(range(48, 60))


def test_a_terminal_gets_colour_and_a_bar(check, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(command, "_PATIENCE", 0)
    _, out, err = check(*ALL)
    assert "\x1b[1;31m" in out and "Reading" in err


def test_names_stay_text(check, tmp_path):
    name = "é [bold] &amp; 'x'.pal"
    LEVELS["caves"].save(tmp_path / name)
    assert name in check(tmp_path, "--blood", "48-59")[1]

    hostile = '"><script src=x>'
    result = command.check_survival(
        {hostile: CRYPT}, {hostile + "é": MONSTERS["ghoul"]}, blood="224-239"
    )
    result.save_report(tmp_path / "report.html")
    tags, words, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update([tag, *dict(attributes)])
    parser.handle_data = words.append
    parser.feed((tmp_path / "report.html").read_text("utf-8"))
    assert not tags & {"script", "src", "href"} and hostile + "é" in words


def test_the_picture_shows_what_the_blood_became(check, tmp_path):
    assert check(*ALL, "--blood", "224-239", "--report", tmp_path / "r.png")[0] == 1
    with Image.open(tmp_path / "r.png") as image:
        pixels = np.asarray(image)
    assert (pixels == CRYPT.colors[MONSTERS["plague"].table[230]]).all(axis=2).any()


def test_outputs_never_cost_an_input_or_the_verdict(check, tmp_path):
    CRYPT.save(tmp_path / "strip.png")
    code, out, err = check(tmp_path, "--report", tmp_path / "strip.png")
    assert code == 2 and "survives" in out and "is an input" in err
    assert CRYPT.load(tmp_path / "strip.png") == CRYPT
    assert "must end in .html" in check(PALETTES, "--report", tmp_path / "r.doc")[2]


@pytest.mark.parametrize("option", ["--after", "--tables"])
def test_a_fix_never_replaces_a_table_that_was_read(check, tmp_path, option):
    MONSTERS["fiend"].save(table := tmp_path / "mine.trn")
    code, _, err = check(*ALL, "--blood", "224-239", option, table, "--fix", table)
    assert code == 2 and "is an input" in err
    assert MONSTERS["fiend"].load(table) == MONSTERS["fiend"]


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_json_ends_quietly_when_its_reader_has_gone():
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "retroblood", "check", PALETTES, "--json"]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
