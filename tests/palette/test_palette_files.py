import json

import numpy as np
import pytest
from palette_samples import (
    CRYPT,
    FEW,
    FILES,
    GIMP,
    HEX,
    JASC,
    RAW,
    ROWS,
    TEXTS,
    build_dat,
    lines,
    picture,
    text,
    wad,
)

from retroblood import Error
from retroblood.palette import LightTable, Palette, Translation


@pytest.fixture
def saved(tmp_path):
    def save(data, name="é one.pal"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def test_every_real_palette_matches(corpus):
    expected = json.loads((corpus / "palettes/expected.json").read_text("utf-8"))
    assert len(expected) == 41
    for name, facts in expected.items():
        assert Palette.load(corpus / "palettes" / name).colors.tobytes().hex() == facts["rgb"], name


def test_every_real_table_matches(corpus):
    for name, facts in json.loads((corpus / "tables/expected.json").read_text("utf-8")).items():
        path = corpus / "tables" / name
        if facts["rows"] == 1:
            assert Translation.load(path).table.tobytes().hex() == facts["row0"]
        else:
            lights = LightTable.load(path)
            assert len(lights.rows) == {34: 32, 64: 64}[facts["rows"]]
            assert lights.rows[0].tobytes().hex() == facts["row0"]
            assert lights.bright_row == facts["closest_to_identity_row"]
        with pytest.raises(Error, match="table and not a palette"):
            Palette.load(path)


@pytest.mark.parametrize("name", FILES)
def test_the_content_picks_the_reader(saved, name):
    data, colors = FILES[name]
    assert np.array_equal(Palette.load(saved(data)).colors, colors)


HABITS = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "tabs": lambda data: data.replace(b" ", b"\t"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b" \n\n"),
    "comments": lambda data: b"# mine\n" + data.replace(b"\n", b"\n; 1 2 3\n// x\n"),
    "upper case": bytes.upper,
    "lower case": bytes.lower,
    "no last newline": bytes.rstrip,
    "end-of-file mark": lambda data: data + b"\x1a",
    "padding": lambda data: data + bytes(900),
    "trailing bytes": lambda data: data + b"\0\xff\x81\x02",
    "utf-8 names": lambda data: data[:-1] + " Crème brûlée\n".encode(),
    "latin-1 names": lambda data: data[:-1] + " Crème\n".encode("latin-1"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", TEXTS)
def test_text_as_people_save_it(saved, name, habit):
    assert np.array_equal(Palette.load(saved(HABITS[habit](TEXTS[name]))).colors, FEW)


@pytest.mark.parametrize(
    "data",
    [
        text("JASC-PAL", "0100", "5", *lines("{} {} {} 255")),
        text("GIMP Palette", "Channels: RGBA", *lines("{} {} {} 128 Name")),
        text(*lines("#{:02x}{:02x}{:02x}")),
        text(*lines("{:02x}{:02x}{:02x}ff")),
        text(*lines("ff{:02x}{:02x}{:02x}")),
    ],
)
def test_alpha_and_hash_marks_are_dropped(saved, data):
    assert np.array_equal(Palette.load(saved(data)).colors, FEW)


def test_six_bit_colours_are_scaled_unless_overridden(saved):
    path = saved(bytes([63, 32, 0]) * 256)
    assert Palette.load(path).colors[0].tolist() == [255, 130, 0]
    assert Palette.load(path, bits=8).colors[0].tolist() == [63, 32, 0]
    with pytest.raises(Error, match="not 6-bit"):
        Palette.load(saved(RAW), bits=6)


@pytest.mark.parametrize("ending", ["pal", "GPL", "hex", "png", "act", "lmp"])
@pytest.mark.parametrize("count", [1, 5, 256, 300])
def test_what_is_written_reads_back(tmp_path, ending, count):
    colors = np.random.default_rng(count).integers(0, 256, (count, 3))
    colors[-2:] = colors[-1]
    path = tmp_path / f"out.{ending}"
    if count > 256 and ending in ("act", "lmp"):
        with pytest.raises(Error, match="holds 256"):
            Palette(colors).save(path)
        assert not path.exists()
        return
    Palette(colors).save(path)
    read = Palette.load(path).colors
    assert len(read) == (256 if ending == "lmp" else count)
    assert np.array_equal(read[:count], colors)


def test_a_format_can_be_named(tmp_path):
    CRYPT.save(tmp_path / "a.pal", "raw")
    assert (tmp_path / "a.pal").read_bytes() == RAW
    with pytest.raises(Error, match="did you mean 'gimp'"):
        CRYPT.save(tmp_path / "a.pal", "gimpp")


@pytest.mark.parametrize(
    "data",
    [ROWS.tobytes(), ROWS.tobytes() + bytes(512), FILES["wad"][0], build_dat(CRYPT.colors, ROWS)],
    ids=["rows", "doom", "wad", "build"],
)
def test_lights_load(saved, data):
    assert LightTable.load(saved(data)) == LightTable(ROWS)


def test_full_brightness_need_not_be_the_first_row(saved):
    quake = np.vstack([np.full((31, 256), 240, np.uint8), ROWS, ROWS[-1:]])
    lights = LightTable.load(saved(quake.tobytes() + b" "))
    assert (len(lights), lights.bright_row, lights.dimming) == (64, 31, range(31, 64))
    assert LightTable(ROWS[::-1]).dimming == range(31, -1, -1)


NOISE = np.random.default_rng(1).integers(0, 4, (40, 40, 3)) * 80
BAD = [
    (Palette, b"", "empty"),
    (Palette, RAW[:700], "cut short"),
    (Palette, (RAW * 14)[:5000], "cut short"),
    (Palette, bytes(range(256)), "translation table"),
    (Palette, b"112:127=176:191\n", "translation table"),
    (Palette, ROWS[:24].tobytes(), "light table"),
    (Palette, JASC[:-9], "promises 5 colours and has 4"),
    (Palette, JASC + b"1 2 3\n", "more follow"),
    (Palette, GIMP.replace(b"208", b"308"), "line 6"),
    (Palette, GIMP.replace(b" 72", b" 72.5"), "line 6"),
    (Palette, b"GIMP Palette\n", "0 colours"),
    (Palette, GIMP.decode().encode("utf-16"), "UTF-16"),
    (Palette, HEX + b"#ff00\n", "line 6"),
    (Palette, HEX.replace(b"\n", b", "), "several colours"),
    (Palette, b"80112280\n", "AARRGGBB or RRGGBBAA"),
    (Palette, b"Some notes about my palettes.\n" * 26, "line 1"),
    (Palette, wad(THINGS=b"1"), "no PLAYPAL"),
    (Palette, FILES["riff"][0][:-3], "cut short"),
    (Palette, FILES["aseprite"][0][:150], "cut short"),
    (Palette, FILES["indexed png"][0][:-40], "cut short"),
    (Palette, picture(NOISE), "no palette"),
    (Translation, b"", "empty"),
    (Translation, bytes(range(200)), "cut short"),
    (Translation, RAW, "is it a palette"),
    (Translation, JASC, "no range"),
    (Translation, b"0:300=1:2", "index 300"),
    (LightTable, bytes(range(256)), "2 to 256 rows"),
    (LightTable, RAW, "not a light table"),
    (LightTable, ROWS.tobytes()[:-100], "cut short"),
]


@pytest.mark.parametrize(("kind", "data", "cause"), BAD, ids=[case[2] for case in BAD])
def test_bad_files_are_named_with_the_cause(saved, kind, data, cause):
    path = saved(data)
    with pytest.raises(Error) as caught:
        kind.load(path)
    name, _, said = str(caught.value).partition(": ")
    assert name == str(path) and cause in said and "\n" not in said


@pytest.mark.parametrize("kind", [Palette, Translation, LightTable])
def test_huge_and_missing_files(tmp_path, kind):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(Error, match="limit"):
        kind.load(tmp_path / "huge")
    with pytest.raises(OSError, match="absent"):
        kind.load(tmp_path / "absent")


def test_damaged_files_load_or_are_refused(saved):
    random = np.random.default_rng(2)
    seeds = [data for data, _ in FILES.values()]
    seeds += [ROWS.tobytes(), bytes(range(256)), b'Translation "1:9=4:2", "8:8=0:0"\n']
    loaded = refused = 0
    for seed in seeds * 30:
        data = bytearray(seed)
        for _ in range(random.integers(1, 5)):
            at = int(random.integers(min(len(data), random.choice([16, 200, 1 << 20])) + 1))
            noise = random.choice([0, 255, 10, 48, random.integers(256)], random.integers(4))
            data[at : at + random.choice([0, 1, 1, len(noise), 1 << 20])] = bytes(noise.tolist())
        path = saved(data)
        for kind in (Palette, Translation, LightTable):
            try:
                value = kind.load(path)
            except Error as error:
                assert str(error).startswith(str(path)) and "\n" not in str(error)
                refused += 1
            else:
                assert hash(value) == hash(kind.load(path))
                loaded += 1
    assert loaded > 50 and refused > 500
