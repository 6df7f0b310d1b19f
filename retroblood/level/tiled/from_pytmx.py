"""Describes a map that pytmx has loaded as a Tiled document, with the game's changes to it.

pytmx forgets groups, ellipses and terrains. Those are taken from the map's file, if it is
still there.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from retroblood.errors import BadValueError
from retroblood.level.tiled.documents import Documents
from retroblood.level.tiled.fields import Fields
from retroblood.level.tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from retroblood.level.tiled.tmx import Document

_MAP_KEYS = ("orientation", "width", "height", "tilewidth", "tileheight")
_STAGGER_KEYS = ("staggeraxis", "staggerindex", "hexsidelength")
_LAYER_KEYS = ("name", "class", "offsetx", "offsety", "visible", "opacity", "properties")
_OBJECT_KEYS = ("name", "type", "class", "x", "y", "width", "height", "rotation", "template")
# pytmx mixes these in with a tile's own properties.
_NOT_PROPERTIES = ("id", "width", "height", "source", "trans", "frames", "colliders", "terrain")


def is_pytmx_map(source: object) -> bool:
    return all(hasattr(source, name) for name in ("imagemap", "layers", "tile_properties"))


def describe_pytmx_map(loaded: Any, documents: Documents) -> Fields:
    path = Path(loaded.filename or "pytmx map")
    saved = documents.open(path, "map") if path.is_file() else Fields({}, path)
    return Fields(_PytmxMap(loaded, saved).describe(), path)


class _PytmxMap:
    def __init__(self, loaded: Any, saved: Fields) -> None:
        self.loaded = loaded
        self.saved = saved
        self.saved_layers: dict[tuple[str, str], list[tuple[Fields, list[Fields]]]] = {}
        for layer, groups in _walk(saved, []):
            key = (layer.text("type"), layer.text("name"))
            self.saved_layers.setdefault(key, []).append((layer, groups))
        # pytmx numbers each tile and flip afresh; this leads back to the file's gids.
        self.gids = np.zeros(loaded.maxgid, np.uint32)
        for (gid, flips), entry in loaded.imagemap.items():
            if gid:
                bits = zip((FLIP_X, FLIP_Y, FLIP_DIAGONAL), flips or (), strict=False)
                self.gids[entry[0]] = gid | sum(bit for bit, is_set in bits if is_set)

    def describe(self) -> Document:
        return _attributes(self.loaded, _MAP_KEYS + _STAGGER_KEYS) | {
            "tilesets": self.saved.values.get("tilesets") or list(self._tilesets()),
            "layers": list(self._layers()),
        }

    def _layers(self) -> Iterator[Document]:
        # pytmx lists the collision shapes of an embedded tileset as nameless layers too.
        tiles = self.loaded.tile_properties.values()
        strays = {_footprint(tile["colliders"]) for tile in tiles if "colliders" in tile}
        for layer in self.loaded.layers:
            has_objects = isinstance(layer, list)
            if has_objects and not layer.name and _footprint(layer) in strays:
                continue
            if not has_objects and "data" not in vars(layer):
                continue
            kind = "objectgroup" if has_objects else "tilelayer"
            namesakes = self.saved_layers.get((kind, layer.name or ""))
            saved, groups = namesakes.pop(0) if namesakes else (Fields({}, self.saved.file), [])
            node = _attributes(layer, _LAYER_KEYS) | {"type": kind}
            node |= {"objects": self._objects(layer, saved)} if has_objects else self._cells(layer)
            for group in reversed(groups):
                node = {**group.values, "layers": [node]}
            yield node

    def _cells(self, layer: Any) -> Document:
        try:
            gids = self.gids[np.array(layer.data)].astype("<u4")
            height, width = gids.shape
        except (IndexError, ValueError) as error:
            raise BadValueError(
                f"{self.saved.file}: layer {layer.name!r}: data must be rows of equal length,"
                f" holding gids from 0 to {len(self.gids) - 1}"
            ) from error
        return {"width": width, "height": height, "data": gids.ravel().tolist()}

    def _objects(self, layer: Any, saved: Fields | None = None) -> list[Document]:
        originals = saved.children("objects", "object") if saved else []
        by_id = {each.whole("id") or each.pair("x", "y"): each.values for each in originals}
        return [self._object(each, by_id.get(each.id or (each.x, each.y), {})) for each in layer]

    def _object(self, loaded: Any, saved: Any) -> Document:
        # What pytmx left at zero or None must stay unsaid, for a template to fill in.
        node = {key: value for key, value in _attributes(loaded, _OBJECT_KEYS).items() if value}
        node |= {key: saved[key] for key in ("ellipse", "capsule", "text") if key in saved}
        node["properties"] = _own_properties(loaded.properties)
        if loaded.gid:
            node["gid"] = int(self.gids[loaded.gid])
            node["y"] = loaded.y + (loaded.height if self.loaded.invert_y else 0)
        if points := vars(loaded).get("points"):
            corners = [{"x": x - loaded.x, "y": y - loaded.y} for x, y in points]
            node["polygon" if loaded.closed else "polyline"] = corners
        return node

    def _tilesets(self) -> Iterator[Document]:
        tiles: dict[int, dict[int, Document]] = {each.firstgid: {} for each in self.loaded.tilesets}
        for pytmx_gid, values in self.loaded.tile_properties.items():
            first_gid = self.loaded.get_tileset_from_gid(pytmx_gid).firstgid
            number = self.loaded.tiledgidmap[pytmx_gid] - first_gid
            tiles[first_gid][number] = {
                "id": number,
                "class": values.get("class") or values.get("type"),
                "properties": _own_properties(values),
                "objectgroup": {"objects": self._objects(values.get("colliders", ()))},
                "image": values.get("source"),
                "imagewidth": values.get("width"),
                "imageheight": values.get("height"),
            }
        for tileset in self.loaded.tilesets:
            keys = ("firstgid", "name", "tilewidth", "tileheight", "objectalignment")
            yield _attributes(tileset, keys) | {
                "tileoffset": dict(zip("xy", tileset.offset, strict=True)),
                "tiles": list(tiles[tileset.firstgid].values()),
            }


def _attributes(element: Any, keys: tuple[str, ...]) -> Document:
    # Not getattr, with which pytmx answers from the custom properties too.
    return {key: vars(element).get(key) for key in keys}


def _own_properties(values: Document) -> Document:
    return {key: value for key, value in values.items() if key not in _NOT_PROPERTIES}


def _footprint(objects: Any) -> tuple[tuple[float, ...], ...]:
    return tuple((each.id, each.x, each.y, each.width, each.height) for each in objects)


def _walk(parent: Fields, groups: list[Fields]) -> Iterator[tuple[Fields, list[Fields]]]:
    for layer in parent.children("layers", "layer"):
        yield layer, groups
        yield from _walk(layer, [*groups, layer])
