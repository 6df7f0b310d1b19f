"""The isometric dungeon's map, and the picture and light that are built from it."""

from functools import cache

import numpy as np
from pygame import Vector2

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.art import Array
from retroblood.demo.lighting import Lamp, Lighting
from retroblood.demo.stage import Scenery

# Walls, water (~), a pit (o) and floor. The near sides end in a drop, so nothing hides the fight.
_MAP = """
   ###########
   #..........
####......~~~.
#.........~~~.
#..........~~.
#.............
#.............
#.............
#.......oo....
#.......oo....
#..#..........
#.............
#.............
"""
PLAN = np.array([list(row) for row in _MAP.strip("\n").splitlines()])
WALL_HEIGHT = 64
SOUTH_WEST, SOUTH_EAST = 0, 1  # a wall's two faces, as rows of the torch's sheet
TORCHES = (
    (6, 0, SOUTH_WEST),
    (11, 0, SOUTH_WEST),
    (2, 2, SOUTH_WEST),
    (0, 6, SOUTH_EAST),
    (0, 11, SOUTH_EAST),
)
PILLARS = ((8, 5), (12, 8), (6, 10))  # each carries a flame
_TILE = (64, 32)
_ORIGIN = (32 * len(PLAN) + 16, WALL_HEIGHT + 16)
_SIZE = (32 * sum(PLAN.shape) + 32, 16 * sum(PLAN.shape) + 2 * WALL_HEIGHT + 32)


def new_level() -> rb.Level:
    return rb.Level.from_grid(
        PLAN == "#",
        _TILE,
        view="isometric",
        origin=_ORIGIN,
        wall_height=WALL_HEIGHT,
        absorb=rb.Tiles(np.isin(PLAN, ["~", "o"])),
        art=art.sheet("iso_floor"),
    )


def torch_foot(x: int, y: int, face: int, out: float = 0) -> tuple[float, float]:
    """The middle of a wall's face on the ground, in tiles from the corner, or `out` before it."""
    return (x + 0.5, y + 1 + out) if face == SOUTH_WEST else (x + 1 + out, y + 0.5)


@cache
def scenery() -> Scenery:
    easel = _Easel()
    tiles = sorted(np.argwhere(PLAN != " ").tolist(), key=sum)
    for y, x in tiles:
        easel.block(x, y, sunk=True)
    for y, x in tiles:
        easel.ground(x, y)
    for y, x in tiles:
        if PLAN[y, x] == "#":
            easel.block(x, y, sunk=False)
    lamps = [Lamp(*torch_foot(*torch, out=0.45)) for torch in TORCHES]
    lamps += [Lamp(x + 0.5, y + 0.5, 2.3) for x, y in PILLARS]
    across, down = (easel.x - _ORIGIN[0]) / _TILE[0], (easel.y - _ORIGIN[1]) / _TILE[1]
    lighting = Lighting(PLAN == "#", lamps, down + across, down - across, easel.dim)
    return Scenery(list(easel.frames), lighting, (easel.wall_ends[0], easel.wall_ends[1]))


class _Easel:
    """Paints tiles, noting for each pixel the spot on the ground whose light it takes."""

    def __init__(self) -> None:
        self.y, self.x = np.indices(_SIZE[::-1], np.float32) + 0.5
        self.frames = np.zeros((4, *self.y.shape), np.uint8)
        self.dim = np.zeros_like(self.y)
        self.wall_ends = np.zeros((2, *self.y.shape), np.float32)

    def ground(self, x: int, y: int) -> None:
        kind = PLAN[y, x]
        if kind in "#.":
            cells = [art.cell("iso_floor", _TILE, x % 8, y % 8)] * 4
        else:
            behind = PLAN[y, x - 1], PLAN[y - 1, x], PLAN[y - 1, x - 1]
            shores = sum(1 << bit for bit, other in enumerate(behind) if other != kind)
            name, rows = ("iso_water", range(4)) if kind == "~" else ("iso_pit", [0] * 4)
            cells = [art.cell(name, _TILE, shores, row) for row in rows]
        area, mask, rows_down = self._paint([art.indices(cell) for cell in cells], x, y, 0)
        np.copyto(self.y[area], rows_down, where=mask)
        self.dim[area][mask] = 0

    def block(self, x: int, y: int, *, sunk: bool) -> None:
        """A wall, or the same masonry under the floor, where it fades into the dark."""
        image = art.indices(art.cell("iso_wall", (64, 96), (x - y) % 8))
        area, mask, rows_down = self._paint([image] * 4, x, y, 0 if sunk else WALL_HEIGHT)
        foot = rows_down[0] + 96 - np.abs(np.arange(64) - 31.5) / 2
        rise = foot - rows_down
        if sunk:
            ground, dim = foot - WALL_HEIGHT - 4, 1 + (WALL_HEIGHT - rise) / 5
        else:
            top = rise > WALL_HEIGHT
            ground = np.where(top, rows_down + WALL_HEIGHT, foot + 4)
            dim = np.where(top, 0.5, 0.3 + ((rise - 38) / 30) ** 2)
            self.wall_ends[0][area][mask], self.wall_ends[1][area][mask] = x + 1, y + 1
        np.copyto(self.y[area], ground, where=mask)
        np.copyto(self.dim[area], dim, where=mask)

    def _paint(
        self, images: list[Array], x: int, y: int, lift: int
    ) -> tuple[tuple[slice, slice], Array, Array]:
        corner = Vector2(_ORIGIN) + Vector2(32 * (x - y) - 32, 16 * (x + y) - lift)
        _, area = art.overlap(images[0].shape, corner, self.y.shape)
        for frame, image in zip(self.frames, images, strict=True):
            np.copyto(frame[area], image, where=image > 0)
        return area, images[0] > 0, np.arange(area[0].start, area[0].stop)[:, None] + 0.5
