import pytest

import retroblood as rb

TEXT = """\
gore = "heavy"
block_cap = "none"
lifetime = 30
kind = "sève"
floor_brightness = [20, 90]

[kinds]
"sève" = "#80a020"
bone = { color = [220, 210, 180], solid = true }
rust = { indices = [112, 113, 114] }

[presets.hit]
count = [2, 4]

[presets.artery]
like = "fountain"
beats = 2
kind = "rust"
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "réglages du sang.toml"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("è", "e\u0300", 1).encode(),
    ],
    ids=["plain", "bom", "crlf", "decomposed accent"],
)
def test_a_file_gives_settings_kinds_and_presets(path, data):
    path.write_bytes(data)
    built_in = rb.Config().presets
    assert rb.Config.load(path) == rb.Config(
        gore=2,
        block_cap=None,
        lifetime=30,
        kind="sève",
        floor_brightness=(20, 90),
        kinds={
            "sève": (128, 160, 32),
            "bone": rb.Kind((220, 210, 180), solid=True),
            "rust": rb.Kind(indices=range(112, 115)),
        },
        presets={
            "hit": built_in["hit"].but(count=(2, 4)),
            "artery": built_in["fountain"].but(beats=2, kind="rust"),
        },
    )


def test_what_is_saved_loads_the_same(path):
    path.write_bytes(TEXT.encode())
    odd = rb.Config(recolor=(1, 2, 3), kinds={'a "b"\n\x7f.c': rb.Kind((0, 0, 0), [0])})
    odd.presets["my spray"] = rb.Preset(direction=(0, -1), kind=(9, 9, 9))
    for config in (rb.Config.load(path), rb.Config(), rb.Config.low_end(), odd):
        config.save(path)
        assert rb.Config.load(str(path)) == config


def test_a_preset_with_a_function_of_the_games_is_not_saved_in_part(path):
    path.write_bytes(b"gore = 2")
    with pytest.raises(rb.Error, match="presets\\['mine'\\]"):
        rb.Config(presets={"mine": rb.Preset(update=lambda emitter, time: None)}).save(path)
    assert rb.Config.load(path).gore == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"gore = ", "Invalid value"),
        (b"drag = 1\ndrag = 0,5", "line 2"),
        (b"gorr = 1", "did you mean 'gore'"),
        (b'gravity = "16"', "gravity must be a number, not '16'"),
        (b"gravity = nan", "gravity must be a finite number"),
        (b'kind = "gren"', "did you mean 'green'"),
        (b"presets = 3", r"headed \[presets\]"),
        (b"[presets.hit]\nsped = 3", r"in \[presets.hit\].*did you mean 'speed'"),
        (b'[presets.x]\nlike = "jett"', "did you mean 'jet'"),
        (b'[presets.x]\nupdate = "os.system"', "update must be a function"),
        (b"[kinds.oil]\ncolour = [1, 2, 3]", r"in \[kinds.oil\].*did you mean 'color'"),
        (b"self = 1", "unknown setting 'self'"),
        (b"a = " + b"[" * 5000, "nested"),
        ("gore = 1".encode("utf-16"), "save it as UTF-8"),
        ('kind = "sève"'.encode("cp1252"), "save it as UTF-8"),
        (b"#" * 2**21, "larger than the limit"),
    ],
    ids=range(16),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(rb.Error, match=f"réglages du sang.toml.*{cause}"):
        rb.Config.load(path)


def test_a_missing_file_is_an_os_error(path):
    with pytest.raises(OSError, match="cannot be read"):
        rb.Config.load(path)
