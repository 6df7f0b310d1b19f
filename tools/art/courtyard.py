"""A Tiled map of a walled garden, on the top-down tiles."""

import numpy as np
from numpy.typing import NDArray

from . import top_down as tile
from .nature import WATER_FRAMES
from .raster import chance

WIDTH, HEIGHT = 40, 30
EMPTY = -1
# Left, top, width and height of each wall's top. Its front is the row below.
WALLS = [
    *[(0, 0, 40, 1), (0, 0, 1, 30), (39, 0, 1, 30), (0, 28, 40, 1)],
    *[(17, 0, 1, 5), (17, 10, 1, 4), (0, 13, 7, 1), (11, 13, 7, 1)],
    *[(4, 4, 1, 1), (13, 4, 1, 1), (4, 9, 1, 1), (13, 9, 1, 1), (27, 22, 5, 1)],
]
TREES = [(21, 5), (36, 5), (35, 15), (4, 19), (13, 25), (5, 25), (35, 25), (14, 18), (26, 14)]

type Layer = NDArray[np.int64]


def layers() -> dict[str, Layer]:
    """Tile numbers [y, x] of each layer, from the bottom up."""
    y, x = np.indices((HEIGHT, WIDTH))
    paved = ((x < 18) & (y < 15)) | ((abs(x - 22) < 4) & (abs(y - 21) < 4))
    trodden = ((x > 17) & (x < 24) & (abs(y - 7.5) < 2)) | ((abs(x - 22) < 2) & (y > 7) & (y < 20))
    trodden |= ((abs(x - 8.5) < 2) & (y > 14) & (y < 22)) | ((abs(y - 21) < 2) & (abs(x - 13) < 7))
    pond = np.minimum(np.hypot(x - 30, (y - 7) * 1.3), np.hypot(x - 32, y - 10) * 1.5) < 4.4
    turf = ~(paved | trodden | pond)

    patch = y % 4 * 4 + x % 4
    floor = np.where(turf, tile.GRASS, tile.PATH) + patch
    floor = np.where(paved, tile.FLAGS + y % 8 * 8 + x % 8, floor)
    water = np.where(pond, tile.WATER + y % 2 * 2 + x % 2, EMPTY)

    tops = np.zeros_like(pond)
    for left, top, wide, tall in WALLS:
        tops[top : top + tall, left : left + wide] = True
    walls = np.where(np.roll(tops, 1, 0), tile.WALL_FRONT + x % 8, EMPTY)
    walls = np.where(tops, tile.WALL_TOP + (chance(1, y, x) * 8).astype(int), walls)
    built = np.pad(walls != EMPTY, 1)
    sides = built[1:-1, :-2] + 2 * built[:-2, 1:-1] + 4 * built[:-2, :-2]
    shadows = np.where((sides > 0) & (walls == EMPTY), tile.SHADOW + sides, EMPTY)
    canopy = np.full_like(walls, EMPTY)
    for left, foot in TREES:
        walls[foot, left] = tile.TRUNK
        canopy[foot - 3 : foot, left - 1 : left + 2] = tile.CANOPY + np.arange(9).reshape(3, 3)

    near = np.pad(turf, 1)
    near = near[:-1, :-1] | near[1:, :-1] | near[:-1, 1:] | near[1:, 1:]
    corners = near[:-1, :-1] + 2 * near[:-1, 1:] + 4 * near[1:, :-1] + 8 * near[1:, 1:]
    litter = tile.RUBBLE + (chance(2, y, x) * np.where(turf, 6, 4)).astype(int)
    littered = (chance(3, y, x) < np.where(turf, 0.08, 0.03)) & ~pond
    littered &= (walls == EMPTY) & (canopy == EMPTY)
    decoration = np.where(littered & (shadows == EMPTY), litter, shadows)
    decoration = np.where(~turf & (corners > 0), tile.VERGE + corners, decoration)
    return {
        "floor": floor,
        "water": water,
        "decoration": decoration,
        "walls": walls,
        "canopy": canopy,
    }


def tmx() -> bytes:
    extent = f'width="{WIDTH}" height="{HEIGHT}"'
    cell = f'tilewidth="{tile.SIZE}" tileheight="{tile.SIZE}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" {extent} {cell}'
        ' infinite="0" nextlayerid="6" nextobjectid="1">',
        f' <tileset firstgid="1" name="top_down" {cell} tilecount="{tile.COUNT}"'
        f' columns="{tile.COLUMNS}">',
        f'  <image source="top_down.png" width="{tile.COLUMNS * tile.SIZE}"'
        f' height="{tile.COUNT // tile.COLUMNS * tile.SIZE}"/>',
    ]
    for first in range(tile.WATER, tile.WATER + 4):
        frames = [
            f'    <frame tileid="{first + frame * 4}" duration="250"/>'
            for frame in range(WATER_FRAMES)
        ]
        lines += [f'  <tile id="{first}">', "   <animation>", *frames]
        lines += ["   </animation>", "  </tile>"]
    lines.append(" </tileset>")
    for number, (name, layer) in enumerate(layers().items(), 1):
        rows = ",\n".join(",".join(map(str, row)) for row in (layer + 1).tolist())
        lines += [f' <layer id="{number}" name="{name}" {extent}>', '  <data encoding="csv">']
        lines += [rows, "</data>", " </layer>"]
    return "\n".join([*lines, "</map>", ""]).encode()
