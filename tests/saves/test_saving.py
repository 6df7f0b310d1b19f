import copy
import errno
import io
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pygame
import pytest
from playing import CRYPT, LIGHTS, TICK, VIEWS, Thing, balances, loaded, pixels, play, saved
from rooms import bloody, field, fight, floor, frame, room, same_frames

import retroblood as rb
from retroblood.assets import PALETTES, TILES


def play_both_alike(one, other, frames=60, **options):
    for number in range(frames):
        assert same_frames(one, other, **options), f"frame {number}"
        for blood in (one, other):
            if number % 20 == 9:
                blood.spray(blood.level.to_pixel((5, 2)), (1, -2), count=30)
            blood.update(0.037 if number < frames - 10 else 1.7)
    assert saved(one) == saved(other)
    assert one.stats() == other.stats()


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"block_cap": 150, "block_marks": 12, "max_drops": 40},
        {"block_cap": None, "block_marks": 2},
        {"lifetime": 1, "dry_time": 3},
    ],
    ids=["usual", "capped", "uncapped", "fading"],
)
def test_a_loaded_game_plays_on_as_if_it_had_never_stopped(view, settings):
    blood = fight(rb.Blood(room(view), config=rb.Config(**settings), seed=1))
    blood.update(0.02)  # between ticks
    blood.spray(blood.level.to_pixel((3, 5)), (1, 1))  # not yet launched
    if not settings:
        stats = blood.stats()
        assert min(stats.drops, stats.pools, stats.runs, stats.tiles) > 0
    twin = loaded(saved(blood), room(view), config=rb.Config(**settings), seed=2)
    assert bloody(twin).sum() > 50
    for name in ("amount", "color", "age"):
        assert np.array_equal(getattr(twin.store, name), getattr(blood.store, name))
    play_both_alike(blood, twin)


def test_a_fade_and_a_deaths_later_spurts_carry_on():
    zombie = pygame.image.load(TILES / "zombie.png").subsurface(0, 0, 96, 96)
    blood = fight(rb.Blood(room(), seed=1))
    blood.fade(1)
    blood.kill((90, 90), death=rb.Death(zombie, "behead"))
    blood.update(TICK)
    play_both_alike(blood, loaded(saved(blood), room()))


def test_blood_off_screen_and_on_a_shifted_level_is_kept():
    level = rb.Level((3000, 5), (7, 13), origin=(-9000, -41))
    blood = rb.Blood(level, seed=1)
    blood.kill(level.to_pixel((2990, 2)))
    play(blood, 1)
    camera = np.subtract(level.to_pixel((2990, 2)), 80)
    assert bloody(blood, camera=camera).any()
    assert same_frames(blood, loaded(saved(blood), level), camera=camera)


def test_an_empty_level_saves_and_a_load_replaces_what_was_there():
    blood = rb.Blood(room(), seed=1)
    empty, backdrop = saved(blood), blood.backdrop(floor())
    backdrop.draw(floor(), (0, 0))
    emitter = fight(blood).emitter((80, 80), "jet")
    heard = []
    blood.listen(heard.append)
    full, picture = saved(blood), floor()
    blood.draw_stains(picture)
    for data, expected in ((empty, floor()), (full, picture), (empty, floor())):
        blood.load(io.BytesIO(data))
        backdrop.draw(screen := floor(), (0, 0))
        assert np.array_equal(pixels(screen), pixels(expected))
    assert not emitter.running
    assert bloody(fight(blood)).any()  # new blood still comes
    assert heard


@pytest.mark.parametrize("view", VIEWS)
def test_a_named_prop_gets_its_stains_back_and_goes_on_catching(view):
    blood = rb.Blood(room(view), seed=1)
    x, y = blood.level.to_pixel((5, 5))
    door, crate = Thing((x, y), size=(16, 30)), Thing((x - 60, y))
    prop = blood.prop(door, name="porte d'entrée", angle=20)
    blood.prop(crate).stain()
    blood.spray((x - 20, y), (1, 0), count=60, volume=1)
    play(blood, 0.25)
    twin = loaded(saved(blood), room(view))
    assert twin.stats().removed == blood.stats().removed + 1  # the nameless crate's
    assert balances(twin)
    twin = loaded(saved(twin), room(view))  # a prop that nobody claimed is saved again
    twin_prop = twin.prop(door, name="porte d'entrée", angle=20)
    for _ in range(10):
        pictures = [frame(blood), frame(twin)]
        prop.draw(pictures[0])
        twin_prop.draw(pictures[1])
        assert not np.array_equal(pixels(pictures[1]), pixels(frame(twin)))
        assert np.array_equal(*map(pixels, pictures))
        door.rect.y += 1
        for each in (blood, twin):
            each.update(TICK)


def test_what_belongs_to_the_game_is_left_out():
    blood, middle = field()
    blood.pool(middle, seconds=0)
    for step in range(0, 40, 4):
        blood.walk("hero", np.add(middle, (step - 20, 0)))
    blood.emitter(middle, "jet", enabled=False)
    blood.body(middle)
    blood.update(TICK)
    assert blood.stats().on_feet
    twin = loaded(saved(blood), blood.level)
    stats = twin.stats()
    assert (stats.emitters, stats.bodies, stats.walkers, stats.on_feet) == (0, 0, 0, 0)
    assert stats.spilled == blood.stats().spilled
    assert balances(twin)


@pytest.mark.parametrize("name", ["ossuary", "furnace", None])
def test_a_save_made_under_one_palette_loads_under_another(name):
    other = name and rb.Palette.load(PALETTES / f"{name}.pal")
    data = saved(fight(rb.Blood(room(), palette=CRYPT, lights=LIGHTS, seed=1)))
    assert same_frames(
        loaded(data, room(), palette=other), fight(rb.Blood(room(), palette=other, seed=1))
    )


def test_a_kind_that_the_new_settings_lack_keeps_its_colour():
    blood, _ = field(kinds={"sève": (20, 160, 150)})
    blood.splat((100, 100), kind="sève")
    twin = loaded(saved(blood), blood.level)
    assert twin.at((100, 100)).kind == "sève"
    assert same_frames(blood, twin)


def test_a_save_meets_tighter_settings_and_moved_walls():
    blood = fight(rb.Blood(room(), seed=1))
    level = room()
    level.add_absorb([(0, 100, 200, 60)])
    twin = loaded(saved(blood), level, config=rb.Config(max_drops=5, block_marks=3))
    assert twin.stats().drops == 5
    assert 0 < twin.stats().marks <= 3 * 9
    assert not twin.store.amount[7:].any()
    assert blood.store.amount[7:].any()
    assert twin.stats().spilled == blood.stats().spilled
    assert balances(twin)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda blood: pickle.loads(pickle.dumps(blood))])
def test_pickle_and_deepcopy_give_an_independent_twin(view, clone):
    config = rb.Config(look="grim", kinds={"oil": (9, 9, 9)})
    blood = fight(rb.Blood(room(view), palette=CRYPT, lights=LIGHTS, config=config, seed=1))
    blood.listen(lambda event: None)
    blood.backdrop(floor()).draw(floor(), (0, 0))
    blood.visible = False
    twin = clone(blood)
    assert (twin.visible, twin.config, twin.palette) == (False, config, CRYPT)
    blood.visible = twin.visible = True
    play_both_alike(blood, twin, 25, depth=8, light=2)
    twin.config.kinds["red"] = (0, 0, 200)
    assert not same_frames(blood, twin)
    twin.level.set_walls([])
    assert blood.level.is_wall(blood.level.to_pixel((0, 0)))


def test_a_save_may_lie_among_other_things_in_a_file_that_reads_in_dribs():
    class Dribbling(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 7))

    blood = fight(rb.Blood(room(), seed=1))
    file, twin = Dribbling(b"before" + saved(blood) + b"after"), rb.Blood(room())
    file.seek(6)
    twin.load(file)
    assert file.read(5) == b"after"
    assert same_frames(blood, twin)


@pytest.fixture
def old_save(tmp_path):
    path = tmp_path / "mes parties sauvées" / "niveau 1 血.blood"
    path.parent.mkdir()
    blood, middle = field()
    blood.splat(middle, volume=77)
    blood.save(str(path))
    return path


def volume_in(path):
    blood, _ = field()
    blood.load(path)
    return blood.stats().spilled


def test_saving_to_a_path_replaces_it_and_leaves_nothing_else(old_save):
    assert volume_in(old_save) == 77
    field()[0].save(old_save)
    assert volume_in(old_save) == 0
    assert list(old_save.parent.iterdir()) == [old_save]


def test_a_full_disk_leaves_the_old_file_whole(old_save, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"niveau 1.*No space left") as raised:
        field()[0].save(old_save)
    assert isinstance(raised.value, rb.Error)
    assert volume_in(old_save) == 77
    assert list(old_save.parent.iterdir()) == [old_save]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    blood, _ = field()
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        blood.save(pipe)
        assert reader.read() == saved(blood)
    assert pipe.is_fifo()


@pytest.fixture
def folder_of_a_plain_user():
    """The superuser may write to anything."""
    is_superuser = sys.platform != "win32" and os.geteuid() == 0
    saved(field()[0])  # so that all is imported, wherever this user cannot read
    if is_superuser:
        os.seteuid(65534)
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        if is_superuser:
            os.seteuid(0)


def test_a_read_only_file_is_not_replaced(folder_of_a_plain_user):
    path = folder_of_a_plain_user / "kept.blood"
    path.write_bytes(b"precious")
    path.chmod(0o444)
    with pytest.raises(rb.Error, match=r"kept.blood: cannot be written"):
        field()[0].save(path)
    assert path.read_bytes() == b"precious"
    assert list(path.parent.iterdir()) == [path]


def test_a_game_that_dies_half_way_leaves_the_old_file_whole(old_save):
    script = (
        "import os, sys, retroblood as rb\n"
        "os.fsync = lambda descriptor: os._exit(9)\n"
        "rb.Blood(rb.Level((40, 40), 32)).save(sys.argv[1])"
    )
    run = subprocess.run([sys.executable, "-c", script, old_save], capture_output=True)
    assert run.returncode == 9, run.stderr
    assert volume_in(old_save) == 77


def test_text_is_utf8_whatever_the_locale(tmp_path):
    script = (
        "import retroblood as rb\n"
        "name = 's\\xe8ve \\u8840'\n"
        "rb.Config(kinds={name: (1, 2, 3)}, kind=name).save('a.toml')\n"
        "blood = rb.Blood(rb.Level((4, 4), 32), config=rb.Config.load('a.toml'))\n"
        "blood.splat((50, 50))\n"
        "blood.save('a.blood')\n"
        "blood.load('a.blood')\n"
        "assert blood.store.kinds == [name]"
    )
    strict = ["-X", "utf8=0", "-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    plain = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, *strict, "-c", script]
    run = subprocess.run(command, cwd=tmp_path, env=plain, capture_output=True)
    assert run.returncode == 0, run.stderr
    assert "sève 血".encode() in (tmp_path / "a.toml").read_bytes()


def dungeon(tiles, view):
    """Rooms of 16 tiles with doors or, in side view, storeys with a ledge in each."""
    y, x = np.ogrid[:tiles, :tiles]
    if view == "side":
        walls = (y % 8 == 7) | (x % 32 == 0) | ((y % 8 == 3) & (x % 16 > 10))
    else:
        walls = ((x % 16 == 0) & (y % 16 < 13)) | ((y % 16 == 0) & (x % 16 < 13))
    tile = (64, 32) if view == "isometric" else 32
    return rb.Level.from_grid(walls, tile, view=view, wall_height=32, back_wall=view == "side")


@pytest.mark.parametrize(
    ("view", "tiles"), [("top-down", 48), ("top-down", 1024), ("isometric", 512), ("side", 512)]
)
def test_a_thousand_kills_fit_in_256_kb(view, tiles):
    blood, dice = rb.Blood(dungeon(tiles, view), seed=1), np.random.default_rng(1)
    for _ in range(50):
        for tile, aim in zip(
            dice.random((20, 2)) * (tiles - 1), dice.normal(size=(20, 2)), strict=True
        ):
            blood.kill(blood.level.to_pixel(tile), aim)
        blood.update(2.5)
    blood.update(20)
    assert blood.stats().spilled > 550_000
    assert len(saved(blood)) <= 256_000


def test_a_pool_at_its_cap_has_the_same_future_after_a_load():
    level = rb.Level((20, 20), 16)
    blood = rb.Blood(level, seed=0)
    for _ in range(6):
        blood.kill((160, 160))
        play(blood, 1)
    play(blood, 2)
    twin = loaded(saved(blood), level)
    for each in (blood, twin):
        play(each, 4)
        for _ in range(4):
            play(each, 2)
            each.kill((185, 150))
        play(each, 10)
    assert saved(blood) == saved(twin)
