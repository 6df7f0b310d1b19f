"""The overlay of walls, water, back wall, level edge and props. It is hatched, never blended."""

import math
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.level import Level
from retroblood.level.faces import GROUND, WALL_TOP
from retroblood.level.terrain import ABSORB, BACK_WALL, OUTSIDE, WALL
from retroblood.motion.props import Carrier
from retroblood.motion.world import World
from retroblood.render.debug_pen import Pen, keyed
from retroblood.render.frame import Frame
from retroblood.render.raster import Scale

BACK_COLOR, EDGE_COLOR = (170, 170, 190), (255, 220, 0)
WATER_COLOR, FACE_COLOR, WALL_COLOR = (0, 220, 255), (255, 255, 255), (255, 110, 0)
PROP_COLOR = (90, 255, 60)
_PAGE = 128  # surface pixels, and a multiple of every hatching's period
_MAX_PAGES = 1024
_ARROW = 40

_Y, _X = np.ogrid[:_PAGE, :_PAGE]
_LAYERS = (  # each one's colour and hatching; later ones cover earlier ones
    (BACK_COLOR, (_X % 8 == 4) & (_Y % 8 == 4)),
    (EDGE_COLOR, ((_X - _Y) % 16 == 0) & (_Y % 4 < 2)),
    (WATER_COLOR, (_Y % 4 == 0) & ((_X + _Y) % 8 < 4)),
    (FACE_COLOR, (_X % 8 == 0) & (_Y % 4 == 0)),
    (WALL_COLOR, (_X + _Y) % 4 == 0),
)
_Pages = dict[tuple[Scale, int, int], pygame.Surface | None]
_cache: WeakKeyDictionary[Level, tuple[int, _Pages]] = WeakKeyDictionary()


def draw_level(world: World, frame: Frame) -> None:
    level, pen = world.level, Pen(frame)
    revision, pages = _cache.get(level, (-1, {}))
    if revision != level.terrain.revision or len(pages) > _MAX_PAGES:
        pages = {}
        _cache[level] = level.terrain.revision, pages
    left, top, right, bottom = frame.view
    columns, rows = (range(a // _PAGE, -(-b // _PAGE)) for a, b in ((left, right), (top, bottom)))
    for column, row in product(columns, rows):
        key = frame.scale, column, row
        if key not in pages:
            pages[key] = _page(level, *key)
        if page := pages[key]:
            frame.surface.blit(page, (column * _PAGE + pen.shift[0], row * _PAGE + pen.shift[1]))
    for carrier in world.carriers:
        if carrier.row and carrier.anchor and carrier.height:
            pen.outline(PROP_COLOR, _footprint(carrier))
    if not frame.seen.overlap(level.terrain.bounds).area:
        _point_to_level(pen, level)


def _page(level: Level, scale: Scale, column: int, row: int) -> pygame.Surface | None:
    around = np.arange(-1, _PAGE + 1) + 0.5  # a pixel more all round, to find the rims
    x = np.floor((column * _PAGE + around) / scale[0]).astype(np.int64)
    y = np.floor((row * _PAGE + around) / scale[1]).astype(np.int64)[:, None]
    flags = level.terrain.at(x, y)
    raised = np.zeros(flags.shape, bool)
    if level.faces.raised and min(scale) >= 1 / 8:  # any smaller, and a face is a speck
        faces = level.faces.at(x, y)
        raised = (faces > GROUND) & (faces < WALL_TOP)
    wall = flags & WALL > 0
    areas = flags == BACK_WALL, flags & OUTSIDE > 0, (flags & ABSORB > 0) & ~wall, raised, wall
    indices = np.zeros((_PAGE, _PAGE), np.uint8)
    for index, (area, (_, hatching)) in enumerate(zip(areas, _LAYERS, strict=True), 1):
        if area.any():
            indices[area[1:-1, 1:-1] & (hatching | _beside_outside(area))] = index
    return keyed(indices, [color for color, _ in _LAYERS]) if indices.any() else None


def _beside_outside(area: Array) -> Array:
    surrounded: Array = area[:-2, 1:-1] & area[2:, 1:-1] & area[1:-1, :-2] & area[1:-1, 2:]
    return ~surrounded


def _footprint(carrier: Carrier) -> list[pygame.Vector2]:
    left, back, right, front = carrier.footprint
    corners = (left, back), (right, back), (right, front), (left, front)
    return [pygame.Vector2(corner).rotate(-carrier.angle) + carrier.center for corner in corners]


def _point_to_level(pen: Pen, level: Level) -> None:
    """None of the level is in view, which nearly always means a camera of the wrong sign."""
    left, top, right, bottom = level.terrain.bounds
    x, y = pen.place((left + right) / 2, (top + bottom) / 2)
    middle = pygame.Vector2(pen.clip.center)
    heading = math.degrees(math.atan2(y - middle.y, x - middle.x))
    shape = (1, 0), (-0.6, 0.6), (-0.2, 0), (-0.6, -0.6)
    points = [middle + _ARROW * pygame.Vector2(point).rotate(heading) for point in shape]
    pygame.draw.polygon(pen.surface, EDGE_COLOR, points)
