import io
import json
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from playing import VIEWS, Thing, balances, saved, unpacked
from rooms import fight, frame, room

import retroblood as rb
from retroblood.store import archive

PREFIX = struct.Struct("<8sIIII")


def busy(view="top-down"):
    blood = fight(rb.Blood(room(view), seed=1))
    blood.prop((60, 60, 20, 20), name="crate").stain()
    blood.spray((80, 80))
    return blood


@pytest.fixture(scope="module")
def good():
    return saved(busy())


def split(data):
    size = PREFIX.size + PREFIX.unpack_from(data)[2]
    return data[PREFIX.size : size], data[size:]


def sealed(head, body, version=1):
    """A file whose sizes and checksum are right, whatever it holds."""
    sizes = len(head), len(body), zlib.crc32(head + body)
    return PREFIX.pack(b"RBLOOD\r\n", version, *sizes) + head + body


def with_header(data, change):
    head, body = split(data)
    header = json.loads(head)
    change(header)
    return sealed(json.dumps(header).encode(), body)


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 4]) + data[index + 1 :]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "cut short"),
        (lambda data: data[:10], "cut short, at 10 bytes"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: flipped(data, 40), "altered"),
        (lambda data: flipped(data, len(data) - 9), "altered"),
        (lambda data: data.replace(b"\r\n", b"\n"), "not a retroblood save"),
        (lambda data: b"\x89PNG" + data, "not a retroblood save"),
        (lambda data: sealed(*split(data), version=2), "version 2, newer .* upgrade"),
        (lambda data: sealed(split(data)[0], b"junk"), "damaged"),
        (lambda data: sealed(b"[" * 10**5, b""), "damaged"),
    ],
)
@pytest.mark.parametrize("by_path", [False, True])
def test_a_bad_file_is_refused_with_the_cause_and_nothing_changes(
    good, spoil, cause, by_path, tmp_path
):
    blood, path = busy(), tmp_path / "slot 1.blood"
    emitter = blood.emitter((80, 80), "drip")
    path.write_bytes(spoil(good))
    with path.open("rb") as file, pytest.raises(rb.Error, match=f"slot 1.blood: .*{cause}"):
        blood.load(path if by_path else file)
    assert saved(blood) == good
    assert emitter.running


@pytest.mark.parametrize(
    ("level", "cause"),
    [
        (rb.Level((13, 10), 16), r"size is \[12, 10\], and this one's is \[13, 10\]"),
        (rb.Level((12, 10), 32), "tile_size is"),
        (rb.Level((12, 10), 16, view="side"), "view is top-down"),
        (rb.Level((12, 10), 16, origin=(5, 0)), "origin is"),
    ],
)
def test_a_save_from_another_level_is_refused(good, level, cause):
    with pytest.raises(ValueError, match=cause):
        rb.Blood(level).load(io.BytesIO(good))


def test_a_file_of_the_wrong_sort_is_refused(tmp_path):
    blood, closed = busy(), io.BytesIO()
    closed.close()
    for call in (blood.save, blood.load):
        for file in (None, 7, io.StringIO()):
            with pytest.raises(TypeError, match="must be a"):
                call(file)
        for file in (closed, tmp_path, tmp_path / "no such folder" / "a"):
            with pytest.raises(rb.Error, match="cannot be"):
                call(file)


@pytest.mark.parametrize(
    "inflate",
    [
        lambda data: data[:12] + struct.pack("<I", 2**32 - 1) + data[16:],
        lambda data: data[:16] + struct.pack("<I", 2**27) + data[20:],
        lambda data: with_header(data, lambda h: h["tables"]["marks"].update(rows=10**12)),
        lambda data: with_header(data, lambda h: h["tables"]["tiles"].update(rows=10**6)),
        lambda data: with_header(data, lambda h: h["tables"]["pools"].update(rows=5 * 10**6)),
        lambda data: with_header(data, lambda h: h["level"].update(size=[10**6, 10**6])),
        lambda data: sealed(split(data)[0], zlib.compress(bytes(2**25), 1)),
    ],
)
def test_sizes_are_checked_before_anything_is_allocated(good, inflate, tmp_path):
    blood, path = rb.Blood(room()), tmp_path / "huge.blood"
    path.write_bytes(inflate(good))
    tracemalloc.start()
    try:
        with path.open("rb") as file, pytest.raises(rb.Error):
            blood.load(file)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * 2**20


def test_what_could_not_be_loaded_is_not_saved(monkeypatch):
    monkeypatch.setattr(archive, "MAX_NUMBERS", 100)
    with pytest.raises(rb.Error, match="too much blood to save"):
        saved(busy())


def test_no_cut_or_changed_byte_gets_past(good):
    blood, dice = busy(), np.random.default_rng(1)
    for index in [*range(PREFIX.size), *dice.integers(len(good), size=300).tolist()]:
        for data in (good[:index], flipped(good, index)):
            with pytest.raises(rb.Error):
                blood.load(io.BytesIO(data))
    assert saved(blood) == good


NUMBERS = [0, 1, -1, 2, 7, 31, 64, 255, 256, -300, 5000, 2**16, 2**24, 2**31, -(2**31), 2**62]
VALUES = [*NUMBERS, 10**40, 0.5, 1e300, float("nan"), None, True, "", "red", [], [1], [[]], {}]


def pick(dice, choices):
    return choices[dice.integers(len(choices))]


def with_odd_bytes(data, dice):
    head, body = split(data)
    planes = bytearray(zlib.decompress(body))
    for index in dice.integers(len(planes), size=dice.integers(1, 4)):
        planes[index] = dice.integers(256)
    return sealed(head, zlib.compress(planes, 1))


def with_an_odd_number(data, dice):
    header, tables = unpacked(data)
    table = pick(dice, [table for table in tables.values() if len(table["x"])])
    column = table[pick(dice, list(table))]
    odd = NUMBERS + [0.5, 1e30, np.nan, np.inf] * (column.dtype.kind == "f")
    column[dice.integers(len(column))] = pick(dice, odd)
    return archive.pack(header, tables)


def with_an_odd_header(data, dice):
    def change(node):
        key = pick(dice, list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and dice.random() < 0.85:
            change(node[key])
        elif dice.random() < 0.15:
            del node[key]
        else:
            node[key] = pick(dice, VALUES)

    return with_header(data, change)


def fuzz(view, spoil, rounds, seed=1):
    """Returns how many files were accepted. Those must play on, draw, and save again."""
    dice, blood = np.random.default_rng(seed), busy(view)
    good, crate, accepted = saved(blood), Thing((70, 70)), 0
    for _ in range(rounds):
        data, before = spoil(good, dice), saved(blood)
        try:
            blood.load(io.BytesIO(data))
        except rb.Error:
            assert saved(blood) == before
            continue
        accepted += 1
        prop = blood.prop(crate, name="crate")
        for seconds in (0, 0.3, 2):
            blood.update(seconds)
            prop.draw(frame(blood))
            assert balances(blood)
        assert blood.at((80, 80), 50).amount >= 0
        blood.load(io.BytesIO(saved(blood)))
    return accepted


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("spoil", [with_odd_bytes, with_an_odd_number, with_an_odd_header])
def test_with_its_checksum_repaired_a_spoilt_file_is_refused_or_harmless(view, spoil):
    assert 0 < fuzz(view, spoil, 30) < 30
