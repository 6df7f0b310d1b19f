import copy
import dataclasses
import itertools
import math
import re
from pathlib import Path

import numpy as np
import pygame
import pytest
from playing import CRYPT, TICK, VIEWS, airborne, balances, pixels, play, saved
from rooms import bloody, field, fight, frame, room, same_frames

import retroblood as rb
from retroblood.config.presets import FIELDS

DOCS = Path(__file__).parents[2] / "docs"
SETTINGS = [setting.name for setting in dataclasses.fields(rb.Config)]


def colors(blood, depth=32):
    """Of the pixels that blood covers."""
    rgb = pygame.surfarray.array3d(frame(blood, depth=depth))
    return rgb[bloody(blood, depth=depth).T].astype(float)


def first_columns(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    return {
        name: rest
        for names, rest in reversed(re.findall(r"^\| (`[^|]+`) \|(.*)", text, re.MULTILINE))
        for name in re.findall(r"`(\w+)`", names)
    }


def test_every_setting_is_documented_with_its_default():
    rows = first_columns("settings.md")
    for name in SETTINGS:
        default = re.match(r" `(.*?)` \|", rows[name])
        if name not in ("kinds", "presets"):
            assert eval(default[1]) == getattr(rb.Config(), name), name


def test_every_preset_field_and_statistic_is_documented():
    assert {*FIELDS, *rb.Config().presets} <= first_columns("presets.md").keys()
    assert set(vars(field()[0].stats())) <= first_columns("queries.md").keys()


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("value", [-1, math.nan, math.inf, "lots", True, [1], object()])
def test_a_wrong_value_is_refused_by_name_and_the_old_one_kept(name, value):
    config = rb.Config()
    with pytest.raises(rb.Error, match=name):
        setattr(config, name, value)
    assert config == rb.Config()


def test_several_settings_change_together_or_not_at_all():
    config = rb.Config()
    with pytest.raises(ValueError, match="did you mean 'max_drops'"):
        config.update(gore=2, kinds={"oil": "#101010"}, maxdrops=3)
    with pytest.raises(ValueError, match="colour"):
        config.kinds.update(oil="#101010", sap="sticky")
    with pytest.raises(ValueError, match="colour"):
        config.kinds |= {"sap": "sticky"}
    with pytest.raises(ValueError, match=r"'ooze'.*'oil'"):
        config.presets["ooze"] = rb.Preset(kind="oil")
    with pytest.raises(ValueError, match="cannot be deleted"):
        del config.kinds["red"]
    assert config == rb.Config()
    config.update(kind="oil", kinds={"oil": "#101010"})
    assert config.kinds["oil"] == rb.Kind((16, 16, 16))


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_a_copy_is_independent(clone):
    config = rb.Config(gore=2)
    twin = clone(config)
    assert twin == config
    twin.kinds["oil"] = (9, 9, 9)
    assert "oil" in twin.kinds
    assert "oil" not in config.kinds


def test_gravity_changes_for_drops_that_are_already_flying():
    blood, middle = field(drag=0)
    blood.spray(middle, count=1, height=9, lift=0)
    play(blood, 0.3)
    falling = airborne(blood)["vz"][0]
    blood.config.gravity = 0
    play(blood, 0.3)
    assert airborne(blood)["vz"][0] == falling < 0


def test_lowered_caps_act_at_once():
    blood, middle = field()
    blood.splat(np.add(middle, 48), volume=900)
    blood.spray(middle, count=500)
    blood.update(TICK)
    blood.config = rb.Config(max_drops=10, block_cap=100, block_marks=2)
    stats = blood.stats()
    assert stats.drops == 10
    marks = blood.store.marks
    assert np.bincount(marks.rows_of(marks.slots())).max() == 2
    assert blood.store.amount.reshape(10, 4, 10, 4).sum((1, 3)).max() <= 100
    assert balances(blood)


def test_the_drying_time_changes_without_a_jump():
    blood, middle = field(dry_time=100)
    blood.splat(middle)
    blood.update(50)
    blood.config.dry_time = 10
    assert blood.at(middle).age == 127
    blood.update(2.5)
    assert blood.at(middle).age == 191


def test_gore_scales_drops_and_pools():
    for gore, scale in {"light": 0.5, "normal": 1, "heavy": 2, "torrents": 4}.items():
        blood, middle = field(gore=gore)
        blood.spray(middle, count=10, volume=0)
        blood.pool(middle, volume=100, seconds=0)
        assert (blood.stats().drops, blood.stats().spilled) == (10 * scale, 100 * min(scale, 3))


@pytest.mark.parametrize("view", VIEWS)
def test_with_no_gore_nothing_is_simulated_or_drawn_and_it_can_come_back(view):
    blood = fight(rb.Blood(room(view), seed=1))
    before, picture = saved(blood), pixels(frame(blood))
    blood.config.gore = "none"
    fight(blood).emitter((80, 80), "jet").emit()
    blood.body((80, 80)).wound()
    blood.walk("hero", (80, 80))
    blood.turn()
    assert saved(blood) == before
    assert not bloody(blood).any()
    blood.config.gore = "normal"
    assert np.array_equal(pixels(frame(blood)), picture)
    spilled = blood.stats().spilled
    blood.splat((100, 80))
    assert blood.stats().spilled > spilled


def test_the_low_end_profile_does_less():
    usual, low = (
        fight(rb.Blood(room(), config=config, seed=1)).stats()
        for config in (rb.Config(), rb.Config.low_end())
    )
    assert 0 < low.drops + low.marks < 0.7 * (usual.drops + usual.marks)
    assert rb.Config.low_end(max_drops=50).max_drops == 50


@pytest.mark.parametrize("depth", [8, 32])
@pytest.mark.parametrize("view", VIEWS)
def test_recolor_changes_the_blood_already_there_and_changes_back(view, depth):
    blood = fight(rb.Blood(room(view), seed=1))
    before, picture = saved(blood), pixels(frame(blood, depth=depth))
    blood.config.recolor = "blue"
    red, green, blue = colors(blood, depth).T
    assert (blue >= np.maximum(red, green)).all()
    assert blue.mean() > 2 * red.mean()
    assert saved(blood) == before
    blood.config.recolor = None
    assert np.array_equal(pixels(frame(blood, depth=depth)), picture)


def test_redefining_a_kind_recolours_it_but_a_new_default_does_not():
    blood, _ = field()
    blood.splat((100, 100))
    blood.config.kind = "blue"
    assert colors(blood).mean(0).argmax() == 0
    blood.config.kinds["red"] = (20, 140, 20)
    assert colors(blood).mean(0).argmax() == 1


def test_a_kind_may_name_its_palette_indices():
    blood = rb.Blood(room(), palette=CRYPT, seed=1)
    blood.splat((80, 80), kind=rb.Kind(indices=range(196, 204)))
    assert set(pixels(frame(blood, depth=8))[bloody(blood, depth=8)]) <= set(range(196, 204))


def test_the_four_looks_keep_their_characters():
    blood, _ = field()
    blood.pool((100, 100), volume=1200, seconds=0)
    assert blood.config.look == "painted"
    seen = {}
    for look in ("painted", "glossy", "grim", "thick"):
        blood.config.look = look
        seen[look] = colors(blood)[:, 0]
    assert seen["glossy"].mean() > seen["painted"].mean() > seen["grim"].mean()
    assert len(seen["thick"]) > len(seen["painted"]) > len(seen["grim"])
    assert all(a.tolist() != b.tolist() for a, b in itertools.combinations(seen.values(), 2))


def test_a_look_changed_in_play_is_the_look_chosen_at_the_start():
    changed = fight(rb.Blood(room(), seed=1))
    frame(changed)
    changed.config.update(look="grim", pixel_size=2)
    chosen = fight(rb.Blood(room(), config=rb.Config(look="grim", pixel_size=2), seed=1))
    assert same_frames(changed, chosen)
