"""A Tiled map with its groups, templates and external files resolved."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from retroblood.arrays import distinct
from retroblood.level.tiled.layout import Layout, Pair

# A gid is a tile's number, with these flags in its top bits.
FLIP_X = 0x8000_0000
FLIP_Y = 0x4000_0000
FLIP_DIAGONAL = 0x2000_0000  # on a hexagonal map, a turn of 60 degrees
TURN_120 = 0x1000_0000
TILE_NUMBER = 0x0FFF_FFFF

type Gids = NDArray[np.uint32]
type Labels = tuple[str, ...]
"""What a thing can be called by: its name, class, true properties and `property=value` pairs."""


@dataclass(frozen=True)
class Image:
    path: Path | None  # None when the picture is embedded in the file
    size: Pair  # zeros when the file does not say
    color_key: str


@dataclass(frozen=True, eq=False)
class MapObject:
    labels: Labels
    shape: str  # rectangle, ellipse, capsule, polygon, polyline, point, text or tile
    position: Pair
    size: Pair
    rotation: float  # degrees clockwise about `position`
    points: tuple[Pair, ...]
    gid: int
    visible: bool


@dataclass(frozen=True)
class Tile:
    size: Pair
    labels: Labels = ()
    shapes: tuple[MapObject, ...] = ()
    terrains: tuple[Labels, ...] = ()  # of each corner, clockwise from the top left
    image: Image | None = None  # in a collection of images
    image_corner: Pair = (0, 0)
    first_frame: int | None = None


@dataclass(frozen=True)
class Tileset:
    tile_size: Pair
    name: str = ""
    tiles: dict[int, Tile] = field(default_factory=dict)
    image: Image | None = None
    margin: int = 0
    spacing: int = 0
    offset: Pair = (0, 0)
    alignment: str = "unspecified"
    fits_grid: bool = False
    keeps_aspect: bool = False
    isometric_grid: Layout | None = None  # the space that its collision shapes are drawn in

    def tile(self, number: int) -> Tile:
        return self.tiles.get(number) or Tile(self.tile_size)


@dataclass(frozen=True)
class Inherited:
    """What a layer has, with the share of the groups around it."""

    labels: Labels = ()
    offset: Pair = (0, 0)
    visible: bool = True
    opacity: float = 1
    tints: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class TileLayer:
    name: str
    own: Inherited
    start: tuple[int, int]  # the cell that gids[0, 0] stands for
    gids: Gids  # [y, x]

    @cached_property
    def used(self) -> list[int]:
        """Each gid that occurs, but for 0, the empty cell."""
        return [gid for gid in distinct(self.gids.ravel()).tolist() if gid]


@dataclass(frozen=True, eq=False)
class ObjectLayer:
    name: str
    own: Inherited
    objects: tuple[MapObject, ...]
    sorted_by_y: bool


@dataclass(frozen=True, eq=False)
class ImageLayer:
    name: str
    own: Inherited
    image: Image | None
    repeats: tuple[bool, bool]


type Layer = TileLayer | ObjectLayer | ImageLayer


@dataclass(frozen=True)
class TiledMap:
    name: str  # for messages
    layout: Layout
    size: tuple[int, int]
    infinite: bool
    render_order: str
    background: str
    first_gids: tuple[int, ...]  # ascending, one for each tileset
    tilesets: tuple[Tileset, ...]
    layers: tuple[Layer, ...]  # bottom first

    def locate(self, gid: int) -> tuple[Tileset, int]:
        """A gid's tileset, and its number there. With no tileset, it is a plain cell."""
        number = gid & TILE_NUMBER
        index = bisect_right(self.first_gids, number) - 1
        if index < 0:
            return Tileset(self.layout.cell_size), number
        return self.tilesets[index], number - self.first_gids[index]

    def tile(self, gid: int) -> Tile:
        tileset, number = self.locate(gid)
        return tileset.tile(number)
