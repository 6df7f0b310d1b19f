"""Tiled's XML, reshaped as its JSON, so that one reader serves both."""

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

type Document = dict[str, Any]

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "wangcolor": "colors",
    "wangtile": "wangtiles",
}
_WRAPPED_LISTS = {
    "properties": "properties",
    "wangsets": "wangsets",
    "terraintypes": "terrains",
    "animation": "animation",
}
_IMAGE_KEYS = {
    "source": "image",
    "width": "imagewidth",
    "height": "imageheight",
    "trans": "transparentcolor",
}


def parse_xml(data: bytes) -> Document:
    """Raises ValueError for anything that is not plain, well-formed XML."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    # Either declaration can make a small file expand without bound. Tiled writes neither.
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(str(error)) from error
    root = builder.close()
    return _reshape(root) | {"type": root.tag}


def _refuse_declaration(name: str, *_: object) -> None:
    raise ValueError(f"XML entity and attribute declarations are not read ({name!r})")


def _reshape(element: Element) -> Document:
    node: Document = dict(element.attrib)
    lists: dict[str, list[Document]] = {}
    if element.tag == "property":
        node.setdefault("value", element.text or "")
    for child in element:
        tag = child.tag
        if element.tag == "template" or (element.tag, tag) == ("tile", "objectgroup"):
            node[tag] = _reshape(child)
        elif tag in _LAYER_TYPES:
            lists.setdefault("layers", []).append(_reshape(child) | {"type": _LAYER_TYPES[tag]})
        elif tag in _LISTS:
            lists.setdefault(_LISTS[tag], []).append(_reshape(child))
        elif tag in _WRAPPED_LISTS:
            lists[_WRAPPED_LISTS[tag]] = [_reshape(each) for each in child]
        elif tag == "image":
            node |= {new: child.get(old) for old, new in _IMAGE_KEYS.items()}
            node["embedded"] = child.find("data") is not None
        elif tag == "data":
            node |= _tile_data(child)
        elif tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in child.get("points", "").split())
            node[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in ("tileoffset", "grid"):
            node[tag] = dict(child.attrib)
        elif tag in ("ellipse", "capsule", "point", "text"):
            node[tag] = True
    return node | lists


def _tile_data(data: Element) -> Document:
    def cells(holder: Element) -> object:
        return holder.text if data.get("encoding") else [tile.get("gid", 0) for tile in holder]

    node: Document = {key: data.get(key) for key in ("encoding", "compression")}
    if chunks := data.findall("chunk"):
        return node | {"chunks": [{**chunk.attrib, "data": cells(chunk)} for chunk in chunks]}
    return node | {"data": cells(data)}
