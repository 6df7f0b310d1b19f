import base64
import json
import random

import pytest
from tiled_samples import (
    COMPRESSORS,
    FLIP_X,
    ROOM,
    Level,
    box,
    cells,
    chunked,
    data,
    encode,
    layer,
    level_of,
    map_text,
    objects,
    only,
    properties,
    save,
    save_json,
    tag,
    tile,
    tileset,
)

from retroblood.errors import BadTypeError, BadValueError, Error, FileError
from retroblood.level.tiled import load_map, read_tiled

ENCODINGS = ["csv", "xml", "base64", "zlib", "gzip", "zstd"]
FLAT = [gid for row in ROOM for gid in row]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_gives_the_same_walls(tmp_path, encoding):
    flipped = [[gid and gid | FLIP_X for gid in row] for row in ROOM]
    assert cells(level_of(tmp_path, layer("walls", flipped, encoding)).is_wall) == ROOM
    level = level_of(tmp_path, chunked("walls", {(0, 0): ROOM}, encoding), infinite=1)
    assert cells(level.is_wall) == ROOM


@pytest.mark.parametrize(
    "content",
    [
        {"data": FLAT},
        {"data": encode(ROOM, "base64"), "encoding": "base64", "compression": ""},
        {"data": encode(ROOM, "gzip"), "encoding": "base64", "compression": "gzip"},
        {"chunks": [{"x": 0, "y": 0, "width": 4, "height": 3, "data": FLAT}]},
    ],
)
def test_json(tmp_path, content):
    path = save_json(tmp_path, {"type": "tilelayer", "name": "walls"} | content)
    assert cells(Level.from_tiled(path).is_wall) == ROOM


def test_json_from_before_tiled_1_2(tmp_path):
    old = {"firstgid": 1, "tileproperties": {"0": {"solid": "true"}}, "tiles": {"1": {"type": "x"}}}
    path = save_json(tmp_path, {"type": "tilelayer", "data": FLAT}, tilesets=[old])
    assert cells(Level.from_tiled(path).is_wall) == ROOM


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd">\n<map').encode(),
        lambda text: text.replace("1\n</data>", "1,\n</data>").encode(),
        lambda text: b"\r\n" + text.encode(),
    ],
)
def test_files_as_editors_save_them(tmp_path, resave):
    path = tmp_path / "map.tmx"
    path.write_bytes(resave(map_text(layer("Murs épais"))))
    assert cells(Level.from_tiled(path, walls="MURS ÉPAIS").is_wall) == ROOM


def test_external_tilesets_and_templates_are_found_from_the_file_that_names_them(tmp_path):
    (tmp_path / "my art").mkdir()
    files = {
        "art.tsx": tileset(tile(1, inner=properties(solid=True))),
        "crate.tx": tag(
            "template",
            tag("tileset", firstgid=1, source="art.tsx")
            + tag("object", gid=2, width=16, height=16),
        ),
        "pond.tj": json.dumps({"object": {"name": "water", "width": 16, "height": 16}}),
    }
    for name, text in files.items():
        (tmp_path / "my art" / name).write_text(text, encoding="utf-8")
    level = level_of(
        tmp_path,
        tag("tileset", firstgid=50, source="my art\\art.tsx"),
        layer("ground", [[51, 50, 0, 0], [0] * 4, [0] * 4]),
        objects(
            "things",
            tag("object", template="my art/crate.tx", x=16, y=32),
            tag("object", template="my art/pond.tj", x=32, y=32, width=32),
        ),
    )
    assert cells(level.is_wall) == only((0, 0), (1, 1))
    assert cells(level.is_absorbing) == only((2, 2), (3, 2))


def raw_layer(text, **attributes):
    return tag("layer", tag("data", text, **attributes), name="walls")


def zeros(count, compression="zlib"):
    return base64.b64encode(COMPRESSORS[compression](bytes(count))).decode()


ENTITIES = '<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><map name="&b;"/>'
REFUSED = {
    "'lzma' compression is not read": map_text(
        raw_layer("", encoding="base64", compression="lzma")
    ),
    "encoding is 'hex'": map_text(raw_layer("00", encoding="hex")),
    "orientation is 'oblique'": map_text(orientation="oblique"),
    "layer 'walls': holds 3 cells, where 4 x 3": map_text(raw_layer("1,2,3", encoding="csv")),
    "data is '1;2'": map_text(raw_layer("1;2", encoding="csv")),
    "data is '1,-2'": map_text(raw_layer("1,-2", encoding="csv")),
    "base64 data is damaged": map_text(raw_layer("@@@@", encoding="base64")),
    "cut short": map_text(raw_layer(zeros(48)[:-4], encoding="base64", compression="zlib")),
    "zstd data is damaged: it is cut short": map_text(
        tag("layer", data(zeros(48, "zstd")[:-4], "zstd"))
    ),
    "its zstd data is damaged": map_text(tag("layer", data(zeros(48), "zstd"))),
    "holds more than 12": map_text(tag("layer", data(zeros(10**7, "zstd"), "zstd"))),
    "more than 12 cells": map_text(tag("layer", data(zeros(10**7), "zlib"))),
    "entity and attribute declarations": ENTITIES,
    "width is '1000000', and must be a whole number from 1 to 4,096": map_text(width=10**6),
    "tileheight is '0'": map_text(tileheight=0),
    "x is 'nan'": map_text(objects("walls", box("nan", 0))),
    "x is '1,5'": map_text(objects("walls", box("1,5", 0))),
    "stray tile": map_text(chunked("a", {(0, 0): ROOM, (90000, 0): ROOM}), infinite=1),
    "needs a level of 9,004": map_text(
        chunked("a", {(0, 0): ROOM}), chunked("b", {(9000, 0): ROOM}), infinite=1
    ),
    "starts at pixel (16,000,000, 0)": map_text(chunked("a", {(10**6, 0): ROOM}), infinite=1),
    "cells in all": map_text(chunked("a", {(0, 0): ROOM, (4000, 4000): ROOM}) * 5, infinite=1),
    "collision shape spans 5,625": map_text(tileset(tile(0, box(1, 1, 90000, 90000))), layer("a")),
    "too large or too intricate": map_text(
        objects("walls", box(0, 0, 1e6, 1e6) * 5), width=4096, height=4096
    ),
    "nested more than 64": map_text("<group>" * 100 + "</group>" * 100),
    "nested too deeply": '{"layers":' * 100_000,
    "1,024 layers": map_text("<objectgroup/>" * 2000),
    "holds a 'tileset', where a Tiled map": tileset(),
    "line 3": map_text(layer("walls"))[:160].rpartition("<")[0] + "\n<",
    "the file is empty": "",
    "not a Tiled map": "1,1,0\n0,1,1\n",
    "width is missing": '{"name": "something else"}',
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, message):
    path = tmp_path / "bad.tmx"
    path.write_text(REFUSED[message], encoding="utf-8")
    with pytest.raises(BadValueError) as refusal:
        read_tiled(path)
    assert str(refusal.value).startswith(str(path))
    assert message in str(refusal.value)


def test_only_a_zstandard_layer_needs_a_python_that_was_built_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr("retroblood.level.tiled.cells.zstd", None)
    with pytest.raises(BadValueError, match="zlib data is damaged"):
        level_of(tmp_path, tag("layer", data(zeros(48, "zstd"), "zlib")))


def test_missing_files_are_named(tmp_path):
    with pytest.raises(FileError, match=r"nowhere\.tmx"):
        read_tiled(tmp_path / "nowhere.tmx")
    with pytest.raises(FileError, match=r"map\.tmx: needs the tileset .*gone\.tsx"):
        read_tiled(save(tmp_path, tag("tileset", firstgid=1, source="gone.tsx")))


def test_wrong_types(tmp_path):
    with pytest.raises(BadTypeError, match="pytmx"):
        read_tiled({"width": 3})
    with pytest.raises(BadTypeError, match="walls must be a name"):
        read_tiled(save(tmp_path), walls=[(0, 0, 16, 16)])


def test_an_empty_infinite_map_loads(tmp_path):
    assert load_map(save(tmp_path, chunked("walls", {}), infinite=1)).layers[0].used == []
    assert level_of(tmp_path, chunked("walls", {}), infinite=1).size == (4, 3)


NONSENSE = [None, True, "", "x", "\0", "\ud800", -1, 0, 0.5, 1e-320, 4e9, -4e9, 10**400]
NONSENSE += [float("nan"), [], [1], [[1], 2], [{}], {}, {"x": []}, "isometric", "hexagonal"]


def rich_document():
    line = [{"x": 0, "y": 0}, {"x": 9, "y": 2}, {"x": 3, "y": 8}]
    shapes = [{"width": 8, "height": 8, "ellipse": True}, {"polygon": line, "rotation": 30}]
    art = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tileoffset": {"x": 1, "y": 2}}
    art["tiles"] = [{"id": 0, "objectgroup": {"objects": shapes}}]
    art["tiles"] += [{"id": 2, "image": "a.png", "properties": [{"name": "solid", "value": True}]}]
    water = {"colors": [{"name": "water"}], "wangtiles": [{"tileid": 1, "wangid": [0, 1] * 2}]}
    art["wangsets"] = [water]
    things = [{"gid": 1, "x": 5, "y": 20, "width": 9, "height": 9}, {"polyline": line, "x": 3}]
    chunk = {"x": -1, "y": 0, "width": 2, "height": 2, "data": [1, 2, 3, 0]}
    layers = [{"type": "objectgroup", "name": "solid", "objects": things}]
    layers += [{"type": "tilelayer", "name": "ground", "chunks": [chunk], "offsety": 0}]
    document = {"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, "infinite": True}
    document |= {"orientation": "orthogonal", "tilesets": [art]}
    return json.loads(json.dumps(document | {"layers": [{"type": "group", "layers": layers}]}))


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from slots(value)


def outcome(path):
    try:
        Level.from_tiled(path)
    except Error as error:
        assert path.parent.name in str(error)
        return "refused"
    return "read"


@pytest.mark.filterwarnings("error")
def test_nonsense_values_are_read_or_refused(tmp_path):
    rng, path, outcomes = random.Random(1), tmp_path / "map.tmj", set()
    for _ in range(400):
        document = rich_document()
        for node, key in rng.sample(list(slots(document)), rng.randint(1, 2)):
            node[key] = rng.choice(NONSENSE)
        path.write_text(json.dumps(document), encoding="utf-8")
        outcomes.add(outcome(path))
    assert outcomes == {"read", "refused"}


@pytest.mark.filterwarnings("error")
def test_damaged_bytes_are_read_or_refused(tmp_path):
    rng, path, outcomes = random.Random(2), tmp_path / "map.tmx", set()
    shape = box(1, 2, inner=tag("polygon", points="0,0 9,2 3,8"), rotation=10)
    layers = [layer("walls", encoding=encoding) for encoding in ENCODINGS]
    whole = map_text(tileset(tile(0, shape)), *layers, objects("pit", shape)).encode()
    for _ in range(400):
        damaged = bytearray(whole)
        at = rng.randrange(len(whole))
        damaged[at : at + rng.randint(0, 3)] = rng.choices(b'09-e.,"<A \xff', k=rng.randint(0, 3))
        path.write_bytes(damaged)
        outcomes.add(outcome(path))
    assert outcomes == {"read", "refused"}
