"""Small Tiled maps, written out as the editor writes them."""

import base64
import gzip
import json
import zlib
from compression import zstd

import numpy as np

from retroblood.level.level import Level

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 2**31, 2**30, 2**29
ROOM = [[1, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 1]]
FULL = [[1] * 4] * 3
COMPRESSORS = {"zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def tag(name, inner="", /, **attributes):
    text = "".join(f' {key.rstrip("_")}="{value}"' for key, value in attributes.items())
    return f"<{name}{text}>{inner}</{name}>\n"


def encode(rows, encoding):
    gids = np.array(rows, "<u4")
    if encoding == "csv":
        return "\n" + ",\n".join(",".join(map(str, row)) for row in gids) + "\n"
    if encoding == "xml":
        return "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids.flat)
    pack = COMPRESSORS.get(encoding, bytes)
    return "\n   " + base64.b64encode(pack(gids.tobytes())).decode() + "\n  "


def data(inner, encoding):
    if encoding in COMPRESSORS:
        return tag("data", inner, encoding="base64", compression=encoding)
    return tag("data", inner) if encoding == "xml" else tag("data", inner, encoding=encoding)


def layer(name, rows=ROOM, encoding="csv", inner="", **attributes):
    cells = inner + data(encode(rows, encoding), encoding)
    return tag("layer", cells, name=name, width=len(rows[0]), height=len(rows), **attributes)


def chunked(name, chunks, encoding="csv"):
    pieces = "".join(
        tag("chunk", encode(rows, encoding), x=x, y=y, width=len(rows[0]), height=len(rows))
        for (x, y), rows in chunks.items()
    )
    return tag("layer", data(pieces, encoding), name=name, width=4, height=3)


def objects(name, *things, **attributes):
    return tag("objectgroup", "".join(things), name=name, **attributes)


def box(x, y, width=16, height=16, inner="", **attributes):
    return tag("object", inner, x=x, y=y, width=width, height=height, **attributes)


def properties(**values):
    kinds = {bool: "bool", int: "int", str: "string"}
    listed = (
        tag("property", name=name, type=kinds[type(value)], value=str(value).lower())
        for name, value in values.items()
    )
    return tag("properties", "".join(listed))


def tile(number, *shapes, inner="", **attributes):
    group = tag("objectgroup", "".join(shapes)) if shapes else ""
    return tag("tile", inner + group, id=number, **attributes)


def tileset(*parts, **attributes):
    usual = {"firstgid": 1, "name": "art", "tilewidth": 16, "tileheight": 16}
    image = tag("image", source="art.png", width=64, height=16)
    return tag("tileset", image + "".join(parts), **(usual | attributes))


def map_text(*parts, **attributes):
    """Four tiles by three, of 16 pixels. Like many real maps, it leaves out all that it can."""
    usual = {"orientation": "orthogonal", "width": 4, "height": 3}
    usual |= {"tilewidth": 16, "tileheight": 16}
    head = '<?xml version="1.0" encoding="UTF-8"?>\n'
    return head + tag("map", "".join(parts), **(usual | attributes))


def save(folder, *parts, **attributes):
    path = folder / "château map.tmx"
    path.write_text(map_text(*parts, **attributes), encoding="utf-8")
    return path


def save_json(folder, *layers, **values):
    usual = {"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, "layers": layers}
    path = folder / "map.tmj"
    path.write_text(json.dumps(usual | values), encoding="utf-8")
    return path


def level_of(folder, *parts, walls=None, absorb=None, **attributes):
    return Level.from_tiled(save(folder, *parts, **attributes), walls=walls, absorb=absorb)


def cells(test):
    """What `test` says of the centre of each cell of the usual map."""
    return [[int(test((x * 16 + 8, y * 16 + 8))) for x in range(4)] for y in range(3)]


def only(*places):
    return [[int((x, y) in places) for x in range(4)] for y in range(3)]


def plain(found):
    """What was read, as values that compare."""

    def unpack(region):
        if hasattr(region, "grid"):
            return region.grid.tolist()
        if hasattr(region, "steps"):
            return unpack(region.shape), region.steps.tolist()
        if hasattr(region, "bounds") and not hasattr(region, "points"):
            return region.bounds
        return np.round(getattr(region, "points", region), 6).tolist()

    regions = [[unpack(region) for region in each] for each in (found.walls, found.absorb)]
    return found.size, found.tile_size, found.view, found.origin, regions
