"""Browsers and some handhelds run a 32-bit Python, with narrow indices and little memory."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from playing import VIEWS
from rooms import fight, room

import retroblood as rb
from retroblood.assets import PALETTES, TILES

# What a 64-bit Python can imitate of one. `nonzero` and its like stay wide.
NARROW_INTEGERS = """
import numpy as np
import numpy.random

def narrowed(make, dtype_position):
    def narrow(*args, **options):
        array = make(*args, **options)
        stated = len(args) > dtype_position or "dtype" in options or type(args[0]) is not int
        fits = array.dtype == np.int64 and np.array_equal(array, array.astype(np.int32))
        return array.astype(np.int32) if fits and not stated else array
    return narrow

np.intp = np.int32
np.arange, np.full, np.array = narrowed(np.arange, 3), narrowed(np.full, 2), narrowed(np.array, 1)
"""
GAME = """
import sys, zlib, retroblood as rb
from playing import loaded, pixels, saved
from rooms import fight, frame, room

near = room(sys.argv[1])
far = rb.Level((12, 10), 512, view=near.view, origin=(2**21, -2**21), wall_height=40)
x, y = far.to_pixel((4, 7))
far.add_walls([(x + 40, y - 300, 30, 600)])
for level, camera in (near, (0, 0)), (far, (x - 200, y - 100)):
    blood = rb.Blood(level, seed=1)
    blood.store.marks._serial = 2**20 - 20  # as late in a long game
    fight(blood).spray(level.to_pixel((4, 7)), count=1)
    blood.update(0.05)
    for shown in blood, loaded(saved(blood), level):
        for scale in 1, 0.6:
            print(zlib.crc32(pixels(frame(shown, camera=camera, scale=scale)).tobytes()))
"""


def checksums(program, view):
    command = [sys.executable, "-c", program, view]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert run.returncode == 0, run.stderr
    return [line for line in run.stdout.splitlines() if line.isdigit()]


@pytest.mark.parametrize("view", VIEWS)
def test_narrow_default_integers_give_the_same_frames(view):
    usual = checksums(GAME, view)
    assert len(set(usual)) == 4  # loading changes nothing, and no frame is bare
    assert checksums(NARROW_INTEGERS + GAME, view) == usual


def peak_bytes(action):
    action()  # whatever it imports
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_small_file_takes_little_memory_to_read(tmp_path):
    blood = fight(rb.Blood(room(), seed=1))
    blood.save(tmp_path / "fight.blood")
    assert peak_bytes(lambda: blood.load(tmp_path / "fight.blood")) < 2_000_000
    assert peak_bytes(lambda: rb.Palette.load(PALETTES / "crypt.pal")) < 2_000_000
    assert peak_bytes(lambda: rb.Level.from_tiled(TILES / "courtyard.tmx")) < 2_000_000
