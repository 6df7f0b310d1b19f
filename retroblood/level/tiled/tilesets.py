"""Reads tilesets: their images, and each tile's names, collision shapes and terrain."""

from collections import defaultdict
from dataclasses import replace

from retroblood.level.tiled.documents import Documents
from retroblood.level.tiled.fields import Fields
from retroblood.level.tiled.labels import make_labels, read_class, read_properties
from retroblood.level.tiled.layout import Layout, Pair
from retroblood.level.tiled.model import Image, Labels, Tile, Tileset
from retroblood.level.tiled.objects import read_object

ALIGNMENTS = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


def read_image(fields: Fields) -> Image | None:
    named = bool(fields.text("image"))
    if not (named or fields.flag("embedded")):
        return None
    return Image(
        fields.path("image") if named else None,
        fields.pair("imagewidth", "imageheight"),
        fields.text("transparentcolor"),
    )


def read_tileset(fields: Fields, map_tile_size: Pair, documents: Documents) -> Tileset:
    width, height = fields.whole("tilewidth"), fields.whole("tileheight")
    size = (width or map_tile_size[0], height or map_tile_size[1])
    entries = _tile_entries(fields)
    tiles = {number: _read_tile(entry, size, documents) for number, entry in entries.items()}
    for number, terrains in _read_terrains(fields, entries).items():
        tiles[number] = replace(tiles.get(number) or Tile(size), terrains=terrains)
    grid, isometric_grid = fields.child("grid"), None
    if grid.text("orientation") == "isometric":
        grid_size = (grid.whole("width", None, 1), grid.whole("height", None, 1))
        isometric_grid = Layout("isometric", grid_size)
    return Tileset(
        tile_size=size,
        name=fields.text("name"),
        tiles=tiles,
        image=read_image(fields),
        margin=fields.whole("margin"),
        spacing=fields.whole("spacing"),
        offset=fields.child("tileoffset").pair("x", "y"),
        alignment=fields.choice("objectalignment", ("unspecified", *ALIGNMENTS)),
        fits_grid=fields.text("tilerendersize") == "grid",
        keeps_aspect=fields.text("fillmode") == "preserve-aspect-fit",
        isometric_grid=isometric_grid,
    )


def _tile_entries(tileset: Fields) -> dict[int, Fields]:
    if not isinstance(tileset.values.get("tiles"), list):
        # Before Tiled 1.2, JSON kept tiles and their properties in two objects, by number.
        tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
        listed = [
            {**tiles.child(key).values, "id": key, "properties": properties.values.get(key)}
            for key in {**tiles.values, **properties.values}
        ]
        tileset = replace(tileset, values={"tiles": listed})
    return {entry.whole("id", None): entry for entry in tileset.children("tiles", "tile")}


def _read_tile(fields: Fields, tile_size: Pair, documents: Documents) -> Tile:
    image = read_image(fields)
    size = fields.pair("width", "height", image.size) if image else tile_size
    shapes = fields.child("objectgroup").children("objects", "collision shape")
    frames = fields.children("animation", "frame")
    return Tile(
        size=size if min(size) >= 1 else tile_size,
        labels=make_labels((read_class(fields),), read_properties(fields)),
        shapes=tuple(read_object(shape, documents, {}) for shape in shapes),
        image=image,
        image_corner=fields.pair("x", "y"),
        first_frame=frames[0].whole("tileid") if frames else None,
    )


def _read_terrains(tileset: Fields, entries: dict[int, Fields]) -> dict[int, tuple[Labels, ...]]:
    """The terrains at each tile's corners, from terrain sets and from the older terrain types."""
    corners: dict[int, list[Labels]] = defaultdict(lambda: [()] * 4)

    def paint(number: int, names: dict[str, str], colors: list[str], order: list[int]) -> None:
        for corner, place in enumerate(order):
            name = names.get(colors[place]) if place < len(colors) else None
            if name and name not in corners[number][corner]:
                corners[number][corner] += (name,)

    for terrain_set in tileset.children("wangsets", "terrain set"):
        names = _numbered_names(terrain_set.children("colors", "terrain"), first=1)
        for tile in terrain_set.children("wangtiles", "tile"):
            paint(tile.whole("tileid"), names, _listed(tile, "wangid"), [7, 1, 3, 5])
    names = _numbered_names(tileset.children("terrains", "terrain"), first=0)
    for number, entry in entries.items():
        paint(number, names, _listed(entry, "terrain"), [0, 1, 3, 2])
    return {number: tuple(labels) for number, labels in corners.items()}


def _numbered_names(terrains: list[Fields], first: int) -> dict[str, str]:
    return {str(number): each.text("name").strip() for number, each in enumerate(terrains, first)}


def _listed(fields: Fields, key: str) -> list[str]:
    value = fields.values.get(key)
    return list(map(str, value)) if isinstance(value, list) else fields.text(key).split(",")
