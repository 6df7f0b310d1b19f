"""Games keep their names and numbers in enums, whose members must serve as their values do."""

from enum import Enum, IntEnum

import numpy as np
import pygame
import pyscroll
import pytest
import pytmx
from playing import pixels, play, saved
from rooms import frame, room

import retroblood as rb
from retroblood.assets import TILES


def member(value):
    """Unlike a `StrEnum`'s, its `str` is not its value."""
    return Enum("Name", {"MEMBER": value}, type=str).MEMBER


def game(name, settings_file):
    config = rb.Config(look=name("grim"), gore=name("heavy"), kinds={name("oil"): "#202028"})
    config.presets[name("artery")] = config.presets[name("jet")]
    blood = rb.Blood(room(name("isometric")), config=config, seed=1)
    middle = blood.level.to_pixel((5, 5))
    blood.spray(middle, (1, 0), name("artery"), kind=name("oil"))
    blood.emitter(middle, name("fountain"), kind=name("green"))
    blood.body(middle, limbs={name("wing"): rb.Limb()}).wound(name("wing"), (1, 0))
    blood.prop((*middle, 20, 20), name=name("crate")).stain()
    play(blood, 1)
    config.save(settings_file)
    screen = frame(blood)
    blood.draw_debug(screen, show=name("store"))
    return saved(blood), settings_file.read_bytes(), pixels(screen).tobytes(), blood.store.kinds


def test_a_game_with_names_from_an_enum_is_the_same_game(tmp_path):
    odd, plain = (game(name, tmp_path / "blood.toml") for name in (member, str))
    assert odd == plain
    assert [type(kind) for kind in odd[-1]] == [str] * 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pyscroll")
@pytest.mark.parametrize("number", [IntEnum("Layer", {"CANOPY": 4}).CANOPY, np.int64(4)])
def test_a_maps_layers_may_be_chosen_by_members(number):
    pygame.display.set_mode((64, 64))
    tmx = pytmx.load_pygame(str(TILES / "courtyard.tmx"))
    level = rb.Level.from_tiled(tmx, walls=member("walls"), absorb=[member("water")])
    assert level.chosen == rb.Level.from_tiled(tmx, walls="walls", absorb="water").chosen
    renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(tmx), (64, 64))
    attachment = rb.Blood(level).attach(renderer, floor=member("water"), canopy=number)
    assert (attachment.floor, attachment.canopy) == (("floor", "water"), ("canopy",))
