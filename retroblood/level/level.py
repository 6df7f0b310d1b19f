"""The shape of a level, as a game describes it."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from retroblood import checks
from retroblood.box import Box
from retroblood.level.art import is_surface, sample_art
from retroblood.level.faces import Faces
from retroblood.level.projection import Projection
from retroblood.level.regions import Rectangle, Region, Tiles, as_grid, moved, regions_of
from retroblood.level.terrain import ABSORB, BACK_WALL, OUTSIDE, WALL, Terrain
lazy from retroblood.level.tiled import read_tiled

type View = Literal["top-down", "isometric", "side"]
VIEWS = ("top-down", "isometric", "side")
MAX_TILES = 4096
MAX_TILE_SIZE = 512
MAX_WALL_HEIGHT = 1024
MAX_ORIGIN = 2**21


def _whole_pair(name: str, value: Any, low: int, high: int) -> tuple[int, int]:
    first, second = checks.one_or_two(name, value)
    return checks.whole(name, first, low, high), checks.whole(name, second, low, high)


def _diamond_for(
    width: int, height: int, tile_width: int, tile_height: int, origin: checks.PointLike
) -> tuple[tuple[int, int], checks.Point]:
    """The size and origin of an isometric level for a map image."""
    x, y = (width / 2, 0.0) if origin is None else checks.vector("origin", origin)
    left, right = x / tile_width, (width - x) / tile_width
    if height - y <= (left + right + 1) * tile_height:  # the image is the diamond's own box
        return (math.ceil(2 * right), math.ceil(2 * left)), (x, y)
    if origin is None:
        y = -math.ceil(left) * tile_height
    rows = (height - y) / tile_height
    return (math.ceil(rows + right), math.ceil(rows + left)), (x, y)


class Level:
    """A grid of tiles, with its walls, water and pits.

    `size` is in tiles. `tile_size`, `origin` and `wall_height` are in map pixels. `walls`,
    `absorb` (water and pits) and `back_wall` (side view; True for everywhere) each take
    rectangles, objects with a `.rect`, a grid `[y][x]`, `Tiles`, `Polygon`s or a pygame Mask.
    `art` is a surface or several of floor art, from which blood learns how bright the floor is.
    With `overhang` off, a wall's face lies within its own pixels and hides nothing behind it.
    """

    def __init__(
        self,
        size: tuple[int, int],
        tile_size: int | tuple[int, int],
        *,
        view: View = "top-down",
        origin: checks.PointLike = None,
        wall_height: int = 0,
        absorb: Any = None,
        walls: Any = None,
        back_wall: Any = None,
        art: Any = None,
        overhang: bool = True,
    ) -> None:
        self._view = checks.choice("view", view, VIEWS)
        self._size = _whole_pair("size", checks.vector("size", size), 1, MAX_TILES)
        width, height = _whole_pair("tile_size", tile_size, 1, MAX_TILE_SIZE)
        self._wall_height = checks.whole("wall_height", wall_height, 0, MAX_WALL_HEIGHT)
        isometric = view == "isometric"
        if origin is None:
            origin = (self._size[1] * width // 2 if isometric else 0, 0)
        corner = tuple(round(side) for side in checks.vector("origin", origin))
        left, top = _whole_pair("origin", corner, -MAX_ORIGIN, MAX_ORIGIN)
        self.projection = Projection(width, height, left, top, isometric)
        self.terrain = Terrain(self._size, self.projection)
        overhang = checks.flag("overhang", overhang)
        self.faces = Faces(self.terrain, view == "side", self._wall_height, overhang)
        self.art = sample_art(art)
        self.chosen = ""  # from_tiled says here what it took for walls and water
        self.add_walls(walls)
        self.add_absorb(absorb)
        if isinstance(back_wall, bool):
            back_wall = Tiles(np.ones(self._size[::-1], bool)) if back_wall else None
        self.terrain.paint(self._regions("back_wall", back_wall), BACK_WALL, True)

    @classmethod
    def from_grid(cls, grid: Any, tile_size: int | tuple[int, int], **options: Any) -> Level:
        """`grid[y][x]` is true for a wall."""
        walls = as_grid("grid", grid)
        level = cls((walls.shape[1], walls.shape[0]), tile_size, **options)
        level.add_walls(Tiles(walls))
        return level

    @classmethod
    def from_surface(
        cls, surface: Any, tile_size: int | tuple[int, int], walls: Any = (), **options: Any
    ) -> Level:
        """As large as the map image.

        In isometric view, the image of a diamond map gets that diamond, as Tiled numbers it.
        """
        if not is_surface(surface):
            raise checks.wrong_type("surface", surface, "a pygame Surface")
        tile_width, tile_height = _whole_pair("tile_size", tile_size, 1, MAX_TILE_SIZE)
        width, height = surface.get_size()
        origin = options.get("origin")
        if options.get("view") == "isometric":
            size, options["origin"] = _diamond_for(width, height, tile_width, tile_height, origin)
        else:
            size = math.ceil(width / tile_width), math.ceil(height / tile_height)
        level = cls(size, tile_size, walls=walls, **{"art": surface} | options)
        if level.view != "isometric":
            image = Box(0, 0, width, height).moved(*level.origin)
            spare = level.terrain.bounds.without(image)
            edges: list[Region] = [Rectangle("surface", (*b[:2], b.width, b.height)) for b in spare]
            level.terrain.paint(edges, OUTSIDE, True)
            level.terrain.bounds = image
        return level

    @classmethod
    def from_tiles(
        cls,
        walls: Iterable[Any],
        tile_size: int | tuple[int, int],
        *,
        margin: int = 8,
        **options: Any,
    ) -> Level:
        """From the (x, y) of each wall tile, such as the keys of a sparse dictionary.

        Coordinates may be negative, and `origin` places the game's own tile (0, 0). The level
        spans the tiles, and `margin` more all round.
        """
        if not isinstance(walls, Iterable):
            raise checks.wrong_type("walls", walls, "a collection of (x, y) tiles")
        margin = checks.whole("margin", margin, 0, MAX_TILES // 2)
        spots = [_whole_pair("walls", checks.vector("walls", t), -(2**20), 2**20) for t in walls]
        tiles = np.array(spots, np.int64).reshape(-1, 2)
        first, last = (tiles.min(0), tiles.max(0)) if spots else (np.zeros(2, int),) * 2
        size = _whole_pair("the span of walls", last - first + 1 + 2 * margin, 1, MAX_TILES)
        grid = np.zeros(size[::-1], bool)
        grid[tuple((tiles - first + margin).T[::-1])] = True
        origin = options.pop("origin", None)
        view = options.get("view", "top-down")
        theirs = cls((1, 1), tile_size, view=view, origin=(0, 0) if origin is None else origin)
        corner = theirs.projection.pixel_of(*(first - margin))
        return cls.from_grid(grid, tile_size, origin=corner, **options)

    @classmethod
    def from_tiled(
        cls, source: Any, walls: Any = None, absorb: Any = None, **options: Any
    ) -> Level:
        """From a .tmx or .tmj path, or a map that pytmx has loaded. `.chosen` says what it took."""
        found = read_tiled(source, walls=walls, absorb=absorb, view=options.get("view"))
        view, origin = options.pop("view", None) or found.view, options.pop("origin", None)
        if (view == "isometric") != (found.view == "isometric") and view in VIEWS:
            raise checks.wrong_value("view", view, f"one that fits this {found.view} map")
        level = cls(
            found.size,
            found.tile_size,
            view=view,
            origin=found.origin if origin is None else origin,
            **options,
        )
        shift = level.origin[0] - found.origin[0], level.origin[1] - found.origin[1]
        level.add_walls([moved(region, *shift) for region in level._regions("walls", found.walls)])
        level.add_absorb([moved(area, *shift) for area in level._regions("absorb", found.absorb)])
        level.chosen = found.chosen
        return level

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    @property
    def view(self) -> str:
        return self._view

    @property
    def wall_height(self) -> int:
        return self._wall_height

    @property
    def tile_size(self) -> tuple[int, int]:
        return self.projection.tile_width, self.projection.tile_height

    @property
    def origin(self) -> tuple[int, int]:
        return self.projection.origin_x, self.projection.origin_y

    def to_tile(self, pos: checks.PointLike) -> tuple[int, int]:
        """The tile under a map position. It may lie off the level."""
        x, y = checks.point("pos", pos)
        return self.projection.tile_of(math.floor(x), math.floor(y))

    def to_pixel(self, tile: checks.PointLike) -> tuple[float, float]:
        """The map position of a tile's centre. Fractions move it by parts of a tile."""
        u, v = checks.vector("tile", tile)
        return self.projection.pixel_of(u + 0.5, v + 0.5)

    def is_wall(self, pos: checks.PointLike) -> bool:
        return bool(self._flags_at(pos) & WALL)

    def is_absorbing(self, pos: checks.PointLike) -> bool:
        return self._flags_at(pos) & (WALL | ABSORB) == ABSORB

    def add_walls(self, walls: Any) -> None:
        self.terrain.paint(self._regions("walls", walls), WALL, True)

    def remove_walls(self, walls: Any) -> None:
        """Open every pixel of these regions. Blood on those walls goes with them."""
        self.terrain.paint(self._regions("walls", walls), WALL, False)

    def set_walls(self, walls: Any) -> None:
        """Replace all the walls. Stains stay wherever their surface does."""
        self.terrain.paint(self._regions("walls", walls), WALL, True, replace=True)

    def add_absorb(self, absorb: Any) -> None:
        self.terrain.paint(self._regions("absorb", absorb), ABSORB, True)

    def remove_absorb(self, absorb: Any) -> None:
        self.terrain.paint(self._regions("absorb", absorb), ABSORB, False)

    def set_absorb(self, absorb: Any) -> None:
        """Replace all the water and pits."""
        self.terrain.paint(self._regions("absorb", absorb), ABSORB, True, replace=True)

    def _regions(self, name: str, value: Any) -> list[Region]:
        return list(regions_of(name, value, self._size))

    def _flags_at(self, pos: checks.PointLike) -> int:
        x, y = checks.point("pos", pos)
        return self.terrain.at_pixel(math.floor(x), math.floor(y))
