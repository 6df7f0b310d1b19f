"""Builds the model of a map from its document."""

from collections.abc import Iterator

from retroblood.errors import BadTypeError
from retroblood.files import FilePath, as_path
from retroblood.level.level import MAX_TILE_SIZE, MAX_TILES
from retroblood.level.tiled.cells import read_cells
from retroblood.level.tiled.documents import Documents
from retroblood.level.tiled.fields import LARGEST_NUMBER, Fields
from retroblood.level.tiled.from_pytmx import describe_pytmx_map, is_pytmx_map
from retroblood.level.tiled.labels import make_labels, read_properties
from retroblood.level.tiled.layout import ORIENTATIONS, Layout
from retroblood.level.tiled.model import (
    ImageLayer,
    Inherited,
    Layer,
    ObjectLayer,
    TiledMap,
    TileLayer,
    Tileset,
)
from retroblood.level.tiled.objects import read_object, tileset_key
from retroblood.level.tiled.tilesets import read_image, read_tileset

MOST_LAYERS = 1024
_RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")
_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")
_DEEPEST_GROUP = 64


def load_map(source: FilePath | object) -> TiledMap:
    """Read a .tmx or .tmj file, or a map that pytmx has loaded."""
    documents = Documents()
    if is_pytmx_map(source):
        return _MapReader(describe_pytmx_map(source, documents), documents).read()
    try:
        path = as_path(source)  # type: ignore[arg-type]
    except BadTypeError:
        raise BadTypeError(
            "source must be the path of a .tmx or .tmj file, or a pytmx.TiledMap,"
            f" not {type(source).__name__} {repr(source)[:60]}"
        ) from None
    return _MapReader(documents.open(path, "map"), documents).read()


class _MapReader:
    def __init__(self, fields: Fields, documents: Documents) -> None:
        self.fields = fields
        self.documents = documents
        self.infinite = fields.flag("infinite")
        # The size of an infinite map is only a left-over, and may be anything.
        least, most = (0, LARGEST_NUMBER) if self.infinite else (1, MAX_TILES)
        width, height = (fields.whole(key, None, least, most) for key in ("width", "height"))
        self.size = (width, height)
        self.external_first_gids: dict[str, int] = {}
        self.layer_count = 0

    def read(self) -> TiledMap:
        layout = self._layout()
        tilesets = dict(sorted(self._tilesets(layout).items()))
        return TiledMap(
            name=str(self.fields.file),
            layout=layout,
            size=self.size,
            infinite=self.infinite,
            render_order=self.fields.choice("renderorder", _RENDER_ORDERS),
            background=self.fields.text("backgroundcolor"),
            first_gids=tuple(tilesets),
            tilesets=tuple(tilesets.values()),
            layers=tuple(self._layers(self.fields, Inherited(), 0)),
        )

    def _layout(self) -> Layout:
        fields = self.fields
        orientation = fields.choice("orientation", ORIENTATIONS)
        least = 2 if orientation in ("staggered", "hexagonal") else 1
        width = fields.whole("tilewidth", None, least, MAX_TILE_SIZE)
        height = fields.whole("tileheight", None, least, MAX_TILE_SIZE)
        axis = "xy".index(fields.choice("staggeraxis", ("y", "x")))
        hexagonal = orientation == "hexagonal"
        return Layout(
            orientation,
            (width, height),
            rows=self.size[1],
            stagger_axis=axis,
            stagger_even=fields.choice("staggerindex", ("odd", "even")) == "even",
            hex_side=fields.whole("hexsidelength", most=(width, height)[axis]) if hexagonal else 0,
        )

    def _tilesets(self, layout: Layout) -> dict[int, Tileset]:
        tilesets: dict[int, Tileset] = {}
        for entry in self.fields.children("tilesets", "tileset"):
            first_gid = entry.whole("firstgid", 1)
            if entry.text("source").startswith(":/"):  # built into Tiled, for automapping
                tilesets[first_gid] = Tileset(layout.tile_size)
            elif "source" not in entry:
                tilesets[first_gid] = read_tileset(entry, layout.tile_size, self.documents)
            elif (key := tileset_key(entry)) in self.external_first_gids:
                tilesets[first_gid] = tilesets[self.external_first_gids[key]]
            else:
                external = self.documents.follow(entry, "source", "tileset")
                tilesets[first_gid] = read_tileset(external, layout.tile_size, self.documents)
                self.external_first_gids[key] = first_gid
        return tilesets

    def _layers(self, parent: Fields, around: Inherited, depth: int) -> Iterator[Layer]:
        if depth > _DEEPEST_GROUP:
            raise self.fields.error(f"groups are nested more than {_DEEPEST_GROUP} deep")
        for fields in parent.children("layers", "layer"):
            self.layer_count += 1
            if self.layer_count > MOST_LAYERS:
                raise self.fields.error(f"has more than the limit of {MOST_LAYERS:,} layers")
            name, own = fields.text("name"), _inherit(fields, around)
            match fields.choice("type", _LAYER_TYPES):
                case "group":
                    yield from self._layers(fields, own, depth + 1)
                case "tilelayer":
                    cells = read_cells(fields, self.size, self.infinite, self.documents)
                    yield TileLayer(name, own, *cells)
                case "objectgroup":
                    objects = tuple(
                        read_object(each, self.documents, self.external_first_gids)
                        for each in fields.children("objects", "object")
                    )
                    yield ObjectLayer(name, own, objects, fields.text("draworder") != "index")
                case "imagelayer":
                    repeats = (fields.flag("repeatx"), fields.flag("repeaty"))
                    yield ImageLayer(name, own, read_image(fields), repeats)


def _inherit(layer: Fields, around: Inherited) -> Inherited:
    # Before Tiled 0.15 an image layer's place was its x and y.
    old_place = layer.pair("x", "y") if layer.text("type") == "imagelayer" else (0, 0)
    x, y = layer.pair("offsetx", "offsety", old_place)
    names = (layer.text("name"), layer.text("class"))
    tint = layer.text("tintcolor")
    return Inherited(
        labels=make_labels(names, read_properties(layer)) + around.labels,
        offset=(around.offset[0] + x, around.offset[1] + y),
        visible=around.visible and layer.flag("visible", True),
        opacity=around.opacity * min(max(layer.number("opacity", 1), 0), 1),
        tints=(*around.tints, tint) if tint else around.tints,
    )
