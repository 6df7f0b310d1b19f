import sys

import numpy as np
import pygame
import pytest
from demo_player import Player, red
from pygame import Vector2

import retroblood as rb
from retroblood.assets import TILES
from retroblood.demo.choices import Choices
from retroblood.demo.knobs import Dial, knobs_for
from retroblood.demo.map_viewer import MapViewer


@pytest.fixture
def player():
    return Player()


def number_of(player, label):
    return [knob.label for knob in player.app.panel.knobs].index(label)


def test_every_knob_takes_its_whole_range_for_every_preset():
    choices = Choices()
    knobs = knobs_for(choices)
    for preset in list(choices.config.presets):
        choices.preset = preset
        for knob in knobs[1:]:
            if isinstance(knob, Dial):
                for notch, value in ((0, knob.low), (knob.steps, knob.high)):
                    knob.turn_to(notch)
                    assert knob.get() == pytest.approx(value)
            else:
                seen = {knob.nudge(1) or knob.text for _ in knob.options}
                assert seen == set(knob.options)


def test_keys_work_the_lab_without_pygame_gui(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame_gui", None)
    player = Player()
    assert player.app.sliders is None and "pip install" in player.app.panel.hint
    player.press(*["down"] * number_of(player, "gravity"), "right", "right", "k", "l")
    player.press("p", mod=pygame.KMOD_LSHIFT)
    config = player.blood.config
    assert (config.gravity, config.kind, config.look) == (
        rb.Config().gravity + 2,
        "green",
        "glossy",
    )
    assert player.app.choices.preset == list(config.presets)[-1]


def test_the_mouse_works_sliders_and_menus(player, monkeypatch):
    pytest.importorskip("pygame_gui")

    def click(spot):  # pygame-gui asks where the mouse is, and needs a frame for each step
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda: spot)
        for kind in (None, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, None, None):
            if kind:
                player.post(kind, pos=spot, button=1)
            player.app.frame(0.01)

    slot = player.app.panel.slot(number_of(player, "gore"))
    click((slot.right - 1, slot.centery))
    assert player.blood.config.gore == 4
    slot = player.app.panel.slot(number_of(player, "look"))
    click(slot.center)
    click((slot.centerx, slot.bottom + 30))
    assert (player.blood.config.look, player.blood.config.gore) == ("glossy", 4)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_drag_throws_blood_its_way(player, side):
    player.alone_with("zombie", (12, 1))
    start = player.scene.at(6, 5)
    landings = []
    player.blood.listen(landings.append)
    player.drag(player.spot_of(start), player.spot_of(start + Vector2(60 * side, 0)))
    player.wait(2)
    x = np.concatenate([event.positions[:, 0] for event in landings])
    assert len(x) > 8 and ((x - start.x) * side > 0).all()


def test_pause_step_and_slow_motion(player):
    player.press("space")
    player.app.frame(0.1)
    assert player.scene.time == 0
    player.press(".")
    assert player.scene.time == pytest.approx(0.05)
    player.press("space", "t")
    player.app.frame(0.1)
    assert player.scene.time == pytest.approx(0.075)


@pytest.mark.parametrize(("on", "off"), [("g", "g"), ("o", "oo"), ("oo", "o"), (["f1"], ["f1"])])
def test_a_view_changes_the_picture_and_goes_again(player, on, off):
    before = player.view()
    player.press(*on)
    assert (player.view() != before)[:, :600].any(-1).sum() > 1500
    player.press(*off)
    assert np.array_equal(player.view(), before)


def test_settings_are_written_beside_a_file_of_the_same_name(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blood.toml").write_text("mine")
    player.press("down", "right", "l", "g", "f2")
    assert (tmp_path / "blood.toml").read_text() == "mine"
    loaded = rb.Config.load(tmp_path / "blood-2.toml")
    assert loaded.look == "glossy"
    assert loaded.presets["hit"] == player.blood.config.presets["hit"] != rb.Config().presets["hit"]


def test_a_map_takes_blood_where_it_is_clicked_after_a_pan_and_a_zoom():
    choices = Choices()
    player = Player(MapViewer(TILES / "courtyard.tmx", choices, 1), choices)
    paving = Vector2(player.blood.level.to_pixel((22, 21)))
    player.drag(player.spot_of(paving), (400, 350), button=2)
    scale = player.scene.scale
    player.post(pygame.MOUSEWHEEL, x=0, y=1)
    player.app.frame(0)
    assert player.scene.scale > scale
    assert player.spot_of(paving).distance_to((400, 350)) < 1
    player.click((400, 350), button=3)
    player.wait(6)
    assert player.blood.store.amount[21, 22]
    assert red(player.view()[390:410, 340:360]).mean() > 0.7
    player.press("o")
    assert player.scene.notes() == player.blood.level.chosen.splitlines()


def test_real_maps_open(corpus):
    paths = sorted((corpus / "maps" / "tiled").glob("*.tmx"))
    assert paths
    for path in paths:
        viewer, view = MapViewer(path, Choices(), 1), pygame.Surface((320, 240))
        viewer.fit(view.size)
        viewer.draw(view)
        assert pygame.surfarray.array3d(view).std() > 10
        middle = viewer.blood.level.to_tile(viewer.to_map(Vector2(160, 120)))
        assert pygame.Rect((0, 0), viewer.blood.level.size).collidepoint(middle)
