"""Turns the chosen tiles and objects into areas for the level, the cheapest kind that is exact."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from retroblood.errors import BadValueError
from retroblood.level.level import MAX_TILE_SIZE
from retroblood.level.regions import Polygon, Rectangle, Repeated, Tiles
from retroblood.level.tiled.choice import Pick
from retroblood.level.tiled.documents import MOST_CELLS
from retroblood.level.tiled.frame import Frame
from retroblood.level.tiled.layout import UNIT_SQUARE, Points
from retroblood.level.tiled.model import MapObject, TiledMap, TileLayer
from retroblood.level.tiled.placement import (
    Outline,
    collision_outlines,
    flips,
    place_in_cell,
    place_tile_object,
    shape_outline,
    tile_object_outline,
)

type Rect = tuple[float, float, float, float]  # x, y, width, height
type Area = Tiles | Polygon | Repeated | Rect
MOST_TILES_OF_A_TILE = 64 * 64
_LINE_PIECE = 4  # segments
_RIM_COST = 16  # a tile on an outline is worked out by the pixel, for each edge


def areas_of(picks: list[Pick], tiled_map: TiledMap, frame: Frame) -> list[Area]:
    areas = _Areas(tiled_map, frame)
    by_layer: dict[TileLayer, dict[int, Pick]] = defaultdict(dict)
    for pick in picks:
        if isinstance(pick.thing, MapObject):
            areas.add_object(pick, pick.thing)
        elif isinstance(pick.layer, TileLayer):
            by_layer[pick.layer][pick.thing] = pick
    for layer, gids in by_layer.items():
        areas.add_cells(layer, gids)
    return areas.found()


class _Areas:
    def __init__(self, tiled_map: TiledMap, frame: Frame) -> None:
        self.map = tiled_map
        self.frame = frame
        self.grid = np.zeros(frame.size[::-1], bool)
        self.shapes: list[Area] = []
        self.work = 0

    def found(self) -> list[Area]:
        return [Tiles(self.grid), *self.shapes] if self.grid.any() else self.shapes

    def add_object(self, pick: Pick, thing: MapObject) -> None:
        if pick.shapes:
            placement = place_tile_object(self.map, thing)
            outlines = collision_outlines(self.map, thing.gid, pick.shapes, placement)
        elif thing.gid:
            outlines = [tile_object_outline(self.map, thing)]
        else:
            outlines = [shape_outline(thing, self.map.layout)]
        for outline in outlines:
            self._stamp(outline, np.array([pick.layer.own.offset], float))

    def add_cells(self, layer: TileLayer, picks: dict[int, Pick]) -> None:
        layout = self.map.layout
        whole = [gid for gid, pick in picks.items() if not (pick.shapes or pick.corners)]
        if whole:
            ys, xs = np.nonzero(np.isin(layer.gids, whole))
            self._stamp(Outline(layout.cell_outline), self._places(layer, xs, ys))
        if parts := sorted(picks.keys() - set(whole)):
            ys, xs = np.nonzero(np.isin(layer.gids, parts))
            gids = layer.gids[ys, xs]
            order = np.argsort(gids, kind="stable")
            ends = np.searchsorted(gids[order], parts, side="right")
            groups = np.split(self._places(layer, xs[order], ys[order]), ends[:-1])
            for gid, places in zip(parts, groups, strict=True):
                for outline in self._part_of_cell(gid, picks[gid]):
                    self._stamp(outline, places)

    def _places(self, layer: TileLayer, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> Points:
        cells = np.stack([xs + layer.start[0], ys + layer.start[1]], -1)
        return np.add(self.map.layout.boxes(cells), layer.own.offset)

    def _part_of_cell(self, gid: int, pick: Pick) -> list[Outline]:
        if pick.shapes:
            return collision_outlines(self.map, gid, pick.shapes, place_in_cell(self.map, gid))
        layout = self.map.layout
        quarters = (UNIT_SQUARE + UNIT_SQUARE[list(pick.corners), None]) / 2 - 0.5
        if layout.has_diamonds:
            quarters = quarters @ np.array([[0.5, 0.5], [-0.5, 0.5]])
        quarters = (quarters @ flips(gid, layout).T + 0.5) * layout.cell_size
        return [Outline(quarter) for quarter in quarters]

    def _stamp(self, outline: Outline, places: Points) -> None:
        """Add one outline at each of the places, which are whole cells apart."""
        if not len(places):
            return
        if not outline.closed and len(outline.points) > _LINE_PIECE + 1:
            # Every pixel near a line is tested against each of its segments, so short is quick.
            for start in range(0, len(outline.points) - 1, _LINE_PIECE):
                self._stamp(Outline(outline.points[start : start + _LINE_PIECE + 1], False), places)
            return
        tiles = self.frame.to_tiles(outline.points + places[0])
        self._allow(tiles, len(places))
        for place, steps in self._in_step(places):
            points = outline.points + place
            span = _upright_box(self.frame.to_tiles(points), outline.closed)
            box = _upright_box(points, outline.closed)
            if span is not None and (span == np.round(span)).all():
                self._fill(span.astype(np.int64), steps)
                continue
            if box is None:
                shape: Polygon | Rect = Polygon(points.tolist(), outline.closed)
            else:
                left, top, right, bottom = box.ravel().tolist()
                shape = (left, top, right - left, bottom - top)
            if len(steps) == 1:
                self.shapes.append(shape)
            else:
                one = shape if isinstance(shape, Polygon) else Rectangle("shape", shape)
                self.shapes.append(Repeated(one, steps))

    def _in_step(self, places: Points) -> Iterator[tuple[Points, NDArray[np.int64]]]:
        """Sets of places that are whole tiles and whole pixels apart: a place, and steps from it.

        Hexagons fall into several such sets, and so do diamonds of an odd size.
        """
        if len(places) == 1:
            yield places[0], np.zeros((1, 2), np.int64)
            return
        shifts = places - places[0]
        tiles = replace(self.frame, origin=(0, 0)).to_tiles(shifts)
        halves = np.round(2 * shifts).astype(np.int64)
        period = 2 if self.map.layout.has_diamonds else 2 * np.array(self.frame.tile_size)
        phases = (halves % period) @ np.array([1, 2 * MAX_TILE_SIZE])
        for phase in np.flatnonzero(np.bincount(phases)):
            alike = np.flatnonzero(phases == phase)
            yield places[alike[0]], np.round(tiles[alike] - tiles[alike[0]]).astype(np.int64)

    def _allow(self, tiles: Points, copies: int) -> None:
        """Refuse what would take minutes to lay out. `tiles` is the outline, in level tiles."""
        span = np.ceil(np.ptp(tiles, axis=0))
        self.work += copies * int(np.minimum(span, self.frame.size).prod())
        rim = np.abs(tiles - np.roll(tiles, 1, axis=0)).sum()
        self.work += int(rim * len(tiles) * _RIM_COST)
        if copies > 1 and span.prod() > MOST_TILES_OF_A_TILE:
            raise BadValueError(
                f"{self.map.name}: a tile's collision shape spans {span[0]:,.0f} x {span[1]:,.0f}"
                f" tiles, and the limit is {MOST_TILES_OF_A_TILE:,} in all"
            )
        if self.work > MOST_CELLS:
            raise BadValueError(
                f"{self.map.name}: its shapes are too large or too intricate to lay out; look for"
                " objects that reach far off the map, and split outlines of thousands of points"
            )

    def _fill(self, span: NDArray[np.int64], steps: NDArray[np.int64]) -> None:
        if (span[1] - span[0] == 1).all():
            x, y = (span[0] + steps).T
            inside = (x >= 0) & (y >= 0) & (x < self.frame.size[0]) & (y < self.frame.size[1])
            self.grid[y[inside], x[inside]] = True
            return
        for (left, top), (right, bottom) in np.maximum(span + steps[:, None], 0).tolist():
            self.grid[top:bottom, left:right] = True


def _upright_box(points: Points, closed: bool) -> Points | None:
    """The low and high corners, if the points are those of an upright rectangle."""
    if not closed or len(points) != 4:
        return None
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = points.tolist()
    across_first = ay == by and bx == cx and cy == dy and dx == ax
    down_first = ax == bx and by == cy and cx == dx and dy == ay
    if not (across_first or down_first) or ax == cx or ay == cy:
        return None
    return np.array([(min(ax, cx), min(ay, cy)), (max(ax, cx), max(ay, cy))])
