"""Where a tile's picture lands, flipped and turned, and the outlines of objects."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from retroblood.level.tiled.layout import UNIT_SQUARE, Layout, Pair, Points
from retroblood.level.tiled.model import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TURN_120,
    MapObject,
    TiledMap,
)
from retroblood.level.tiled.tilesets import ALIGNMENTS

_CURVE_ERROR = 0.4  # pixels between an ellipse and the polygon that stands for it
_MOST_CURVE_STEPS = 32  # in a quarter turn


@dataclass(frozen=True)
class Outline:
    points: Points
    closed: bool = True

    def moved(self, by: ArrayLike) -> Outline:
        return Outline(self.points + np.asarray(by), self.closed)


@dataclass(frozen=True)
class Placement:
    """Takes the pixels of a tile's picture to where they are drawn."""

    size: Pair  # of the picture
    matrix: Points  # acts about the picture's centre
    center: Points

    def apply(self, points: Points) -> Points:
        return np.asarray((points - np.divide(self.size, 2)) @ self.matrix.T + self.center)

    @property
    def corners(self) -> Points:
        return self.apply(UNIT_SQUARE * self.size)


def flips(gid: int, layout: Layout) -> Points:
    """The matrix for a gid's flags."""
    mirror = np.diag([-1.0 if gid & FLIP_X else 1.0, -1.0 if gid & FLIP_Y else 1.0])
    if layout.orientation == "hexagonal":
        turned: Points = _turn(60 * bool(gid & FLIP_DIAGONAL) + 120 * bool(gid & TURN_120)) @ mirror
        return turned
    return mirror[:, ::-1] if gid & FLIP_DIAGONAL else mirror


def place_in_cell(tiled_map: TiledMap, gid: int) -> Placement:
    """From the top left of the cell's box. A picture of any size stands on its bottom left."""
    layout = tiled_map.layout
    tileset, number = tiled_map.locate(gid)
    size = tileset.tile(number).size
    box = np.array(layout.tile_size if tileset.fits_grid else size, float)
    scale = _scale(size, box, tileset.keeps_aspect)
    if gid & FLIP_DIAGONAL and layout.orientation != "hexagonal":
        box = box[::-1]
    center = np.array([box[0] / 2, layout.cell_size[1] - box[1] / 2]) + scale * tileset.offset
    return Placement(size, flips(gid, layout) * scale, center)


def place_tile_object(tiled_map: TiledMap, thing: MapObject) -> Placement:
    """In map pixels, before its layer's offset."""
    layout = tiled_map.layout
    tileset, number = tiled_map.locate(thing.gid)
    size = tileset.tile(number).size
    box = np.array(thing.size if min(thing.size) > 0 else size, float)
    scale = _scale(size, box, tileset.keeps_aspect)
    usual = "bottom" if layout.orientation == "isometric" else "bottomleft"
    anchor = ALIGNMENTS.get(tileset.alignment, ALIGNMENTS[usual])
    center = box * np.subtract(0.5, anchor) + scale * tileset.offset
    turn = _turn(thing.rotation)
    matrix = turn @ (flips(thing.gid, layout) * scale)
    return Placement(size, matrix, layout.project(thing.position) + turn @ center)


def tile_object_outline(tiled_map: TiledMap, thing: MapObject) -> Outline:
    """The ground that it takes: its box, or among diamonds the diamond at its foot."""
    corners = place_tile_object(tiled_map, thing).corners
    layout = tiled_map.layout
    if not layout.has_diamonds:
        return Outline(corners)
    low, high = corners.min(axis=0), corners.max(axis=0)
    scale = (high[0] - low[0]) / layout.cell_size[0]
    top = high[1] - layout.cell_size[1] * scale
    return Outline(layout.cell_outline * scale + np.array([low[0], top]))


def collision_outlines(
    tiled_map: TiledMap, gid: int, shapes: tuple[MapObject, ...], placement: Placement
) -> list[Outline]:
    grid = tiled_map.locate(gid)[0].isometric_grid
    drop = (0, placement.size[1] - grid.tile_size[1] if grid else 0)
    space = grid or Layout("orthogonal", (1, 1))
    outlines = (shape_outline(shape, space).moved(drop) for shape in shapes)
    return [Outline(placement.apply(each.points), each.closed) for each in outlines]


def has_outline(thing: MapObject) -> bool:
    if thing.shape in ("rectangle", "ellipse", "capsule"):
        return any(thing.size)
    return thing.shape == "tile" or len(set(thing.points)) > 1


def shape_outline(thing: MapObject, layout: Layout) -> Outline:
    """The outline of a drawn shape. One with no area is a line."""
    size = np.array(thing.size)
    if thing.points:
        points, closed = np.array(thing.points), thing.shape == "polygon" and len(thing.points) > 2
    elif not size.all():
        points, closed = np.array([(0, 0), size]), False
    elif thing.shape == "rectangle":
        points, closed = UNIT_SQUARE * size, True
    else:
        radii = np.abs(size) / 2 if thing.shape == "ellipse" else np.full(2, np.abs(size).min() / 2)
        points, closed = _rounded_box(np.abs(size) / 2, radii) + size / 2, True
    points = layout.project(points + thing.position)
    if thing.rotation:
        pivot = layout.project(thing.position)
        points = (points - pivot) @ _turn(thing.rotation).T + pivot
    return Outline(points, closed)


def _rounded_box(half_size: Points, radii: Points) -> Points:
    steps = math.ceil(math.pi / 4 * math.sqrt(radii.max() / (2 * _CURVE_ERROR)))
    angles = np.linspace(0, math.pi / 2, min(max(steps, 2), _MOST_CURVE_STEPS) + 1)
    arc = np.stack([np.cos(angles), np.sin(angles)], -1) * radii + (half_size - radii)
    points = np.concatenate([arc, arc[::-1] * (-1, 1), -arc, arc[::-1] * (1, -1)])
    repeated = np.abs(points - np.roll(points, 1, axis=0)).max(axis=1) < radii.min() * 1e-6
    return np.array(points[~repeated])


def _scale(size: Pair, box: Points, keeps_aspect: bool) -> Points:
    scale = box / np.array(size)
    return np.full(2, scale.min()) if keeps_aspect else scale


def _turn(degrees: float) -> Points:
    # Rounded so that a quarter turn leaves a rectangle exactly upright.
    cos, sin = (round(of(math.radians(degrees)), 15) for of in (math.cos, math.sin))
    return np.array([[cos, -sin], [sin, cos]])
