"""Reads objects, with what their templates give them."""

import os
from collections.abc import Mapping
from dataclasses import replace

from retroblood.level.tiled.documents import Documents
from retroblood.level.tiled.fields import Fields
from retroblood.level.tiled.labels import make_labels, read_class, read_properties
from retroblood.level.tiled.model import TILE_NUMBER, MapObject

SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point", "text")


def read_object(fields: Fields, documents: Documents, first_gids: Mapping[str, int]) -> MapObject:
    """`first_gids` says where the map put each external tileset, by its absolute path."""
    properties = read_properties(fields)
    if "template" in fields:
        template = documents.follow(fields, "template", "template")
        base = template.child("object")
        properties = read_properties(base) | properties
        inherited = {**base.values, "gid": _template_gid(template, first_gids)}
        if any(fields.values.get(shape) for shape in SHAPES):
            inherited |= dict.fromkeys(SHAPES)
        fields = replace(fields, values=inherited | dict(fields.values))
    gid = fields.whole("gid")
    shape = "tile" if gid else next(filter(fields.values.get, SHAPES), "rectangle")
    corners = fields.children(shape, "point") if shape in ("polygon", "polyline") else []
    documents.allow_points(1 + len(corners) + len(properties), fields)
    return MapObject(
        labels=make_labels((fields.text("name"), read_class(fields)), properties),
        shape=shape,
        position=fields.pair("x", "y"),
        size=fields.pair("width", "height"),
        rotation=fields.number("rotation"),
        points=tuple(corner.pair("x", "y") for corner in corners),
        gid=gid,
        visible=fields.flag("visible", True),
    )


def tileset_key(reference: Fields) -> str:
    return os.path.normcase(os.path.realpath(reference.path("source")))


def _template_gid(template: Fields, first_gids: Mapping[str, int]) -> int:
    """A template numbers tiles by its own tileset, so its gid is moved to the map's numbering."""
    gid = template.child("object").whole("gid")
    if not gid:
        return 0
    reference = template.child("tileset")
    key = tileset_key(reference)
    if key not in first_gids:
        raise reference.error(f"{reference.text('source')!r} is not one of the map's tilesets")
    number = (gid & TILE_NUMBER) - reference.whole("firstgid", 1) + first_gids[key]
    return gid & ~TILE_NUMBER | number & TILE_NUMBER
