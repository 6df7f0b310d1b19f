"""Saves from every version of the format stay here for good, and must go on loading.

Each has a note of what the game held when it saved. Pixels are not compared: looks may be retuned.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from playing import balances, play, unpacked
from rooms import bloody

import retroblood as rb
from retroblood.store.archive import VERSION

FOLDER = Path(__file__).parent / "fixtures"
NAMES = [f"version-{n + 1}-{view}" for n in range(VERSION) for view in ("isometric", "side")]
SIZE = 768, 352


@pytest.fixture(params=NAMES)
def old(request):
    note = json.loads((FOLDER / f"{request.param}.json").read_bytes())
    blood = rb.Blood(rb.Level(**note["level"]))
    blood.load(FOLDER / f"{request.param}.blood")
    return blood, note


def test_it_holds_what_was_saved(old):
    blood, note = old
    assert {name: getattr(blood.stats(), name) for name in note["stats"]} == note["stats"]
    store = blood.store
    expected = np.zeros((10, 12, 3), np.uint8)
    for x, y, *values in note["tiles"]:
        expected[y, x] = values
    assert np.array_equal(np.dstack([store.amount, store.color, store.age]), expected)
    assert [kind if isinstance(kind, str) else None for kind in store.kinds] == note["kinds"]
    assert blood.prop((100, 200, 24, 24), name="crate").is_stained


def test_it_draws_and_plays_on_to_rest(old):
    blood, note = old
    assert bloody(blood, SIZE).sum() > 1000
    play(blood, 2)
    for _ in range(3):
        blood.update(100)
    stats = blood.stats()
    assert (stats.drops, stats.pools, stats.runs) == (0, 0, 0)
    assert stats.on_surfaces > note["stats"]["on_surfaces"] + 500
    assert bloody(blood, SIZE).sum() > 1000
    assert balances(blood)


def test_between_them_the_saves_fill_every_table():
    saves = [unpacked((FOLDER / f"{name}.blood").read_bytes())[1] for name in NAMES]
    for table in saves[0]:
        assert any(len(tables[table]["x"]) for tables in saves), table
