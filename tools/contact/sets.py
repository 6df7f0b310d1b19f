"""Places to stage a fight: a picture of a room, and the level that describes it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame

import retroblood as rb
from retroblood.assets import PALETTES, TILES
from retroblood.demo.tiled_picture import draw_map

COLUMNS, ROWS = 10, 7  # tiles in view


@dataclass
class Set:
    name: str
    image: pygame.Surface
    level: rb.Level
    centre: tuple[float, float]
    palette: rb.Palette | None = None


def _cells(path: Path, size: tuple[int, int], palette: rb.Palette | None = None) -> list:
    sheet = pygame.image.load(path)
    if palette:
        sheet.set_palette(palette.colors.tolist())
    columns, rows = sheet.width // size[0], sheet.height // size[1]
    return [
        sheet.subsurface(x * size[0], y * size[1], *size).convert_alpha()
        for y in range(rows)
        for x in range(columns)
    ]


def _resized(image: pygame.Surface, factor: float) -> pygame.Surface:
    resize = pygame.transform.smoothscale_by if factor < 1 else pygame.transform.scale_by
    return resize(image, factor)


def _tiled(pick, size=(COLUMNS, ROWS), tile=32) -> pygame.Surface:
    image = pygame.Surface((size[0] * tile, size[1] * tile), depth=32)
    for x, y in np.ndindex(size):
        image.blit(pick(x, y), (x * tile, y * tile))
    return image


def _walled_room(name: str, image: pygame.Surface, tile: int) -> Set:
    """The top two rows of tiles are the front of a wall."""
    floor = image.subsurface(0, 2 * tile, image.width, image.height - 2 * tile)
    wall = (0, 0, image.width, 2 * tile)
    level = rb.Level.from_surface(image, tile, [wall], wall_height=2 * tile, art=floor)
    return Set(name, image, level, (4 * tile, 4.2 * tile))


def top_down(tile: int) -> Set:
    cells = _cells(TILES / "top_down.png", (32, 32))
    image = _tiled(lambda x, y: cells[120 + x % 8] if y < 2 else cells[y % 8 * 8 + x % 8])
    return _walled_room(f"top-down, {tile}", _resized(image, tile / 32), tile)


def textured(floor: Path, wall: Path) -> Set:
    image = _tiled(lambda x, y: pygame.image.load(floor), (5, 4), 64).subsurface(0, 0, 320, 224)
    patch = pygame.image.load(wall)
    for x in range(0, 320, patch.width):
        image.blit(patch, (x, 0), (0, 4, patch.width, 64))
    return _walled_room(floor.stem, image, 32)


def flat(color: tuple[int, int, int]) -> Set:
    image = pygame.Surface((320, 224), depth=32)
    image.fill(color)
    image.fill([channel * 2 // 3 for channel in color], (0, 0, 320, 64))
    return _walled_room("flat colour", image, 32)


def isometric(tile: int = 32, palette_name: str = "crypt", indexed: bool = False) -> Set:
    """`tile` is the diamond's height."""
    palette = rb.Palette.load(PALETTES / f"{palette_name}.pal")
    floors = _cells(TILES / "iso_floor.png", (64, 32), palette)
    walls = _cells(TILES / "iso_wall.png", (64, 96), palette)
    image = pygame.Surface((416, 288), depth=32)
    grid = np.zeros((12, 12), bool)
    grid[0] = grid[:, 0] = True
    for x, y in sorted(np.ndindex(12, 12), key=sum):
        left, top = 130 + 32 * (x - y) - 32, 16 + 16 * (x + y)
        if grid[y, x]:
            image.blit(walls[(x - y) % 8], (left, top - 64))
        else:
            image.blit(floors[y % 8 * 8 + x % 8], (left, top))
    factor = tile / 32
    image = _resized(image, factor)
    if indexed:
        colors, image = pygame.surfarray.array3d(image), pygame.Surface(image.size, depth=8)
        image.set_palette(palette.colors.tolist())
        pygame.surfarray.blit_array(image, palette.nearest(colors))
    level = rb.Level.from_grid(
        grid,
        (2 * tile, tile),
        view="isometric",
        origin=(130 * factor, 16 * factor),
        wall_height=2 * tile,
        art=image.subsurface(0, image.height // 2, image.width, image.height // 2),
    )
    name = palette_name if indexed else f"isometric, {tile}"
    return Set(name, image, level, level.to_pixel((5, 3)), palette if indexed else None)


def side(tile: int) -> Set:
    cells = _cells(TILES / "side_view.png", (32, 32))
    rows = np.tile((5 + np.arange(ROWS) % 4)[:, None], COLUMNS)
    rows[0], rows[-1], rows[4, 2:6], rows[:, -1] = 3, 0, 4, 1
    image = _resized(_tiled(lambda x, y: cells[rows[y, x] * 8 + x % 8]), tile / 32)
    level = rb.Level.from_grid(rows < 5, tile, view="side", back_wall=True, art=image)
    return Set(f"side, {tile}", image, level, (4.6 * tile, 3.3 * tile))


def kenney(folder: Path) -> Set:
    """Kenney's isometric dungeon at half size, whose walls are a quarter of a tile thick."""
    names = ("stone_E", "stoneTile_N", "stoneUneven_E", "stoneWallAged_S")
    *floors, wall = (
        _resized(pygame.image.load(folder / f"{name}.png").convert_alpha(), 0.5) for name in names
    )
    image = pygame.Surface((832, 576), depth=32)
    level = rb.Level((12, 12), (128, 64), view="isometric", origin=(260, 0), art=floors)
    for x, y in sorted(np.ndindex(12, 12), key=sum):
        left, top = level.to_pixel((x - 0.5, y - 0.5))
        image.blit(floors[(x * x + y) % 5 // 2], (left - 64, top - 182))
        if y == 0:
            image.blit(wall, (left - 64, top - 188))
    corners = [level.to_pixel(c) for c in ((-0.5, -0.5), (12, -0.5), (12, -0.25), (-0.5, -0.25))]
    options = {"view": "isometric", "origin": level.origin, "wall_height": 78, "art": floors}
    level = rb.Level((12, 12), (128, 64), walls=rb.Polygon(corners), **options)
    return Set("Kenney", image, level, level.to_pixel((5, 2)))


def tiled_map(path: Path, corner: tuple[int, int], size: tuple[int, int]) -> Set:
    picture, _ = draw_map(path)
    image = picture.subsurface(corner, size).convert(32)
    level = rb.Level.from_tiled(path, origin=(-corner[0], -corner[1]), art=image)
    return Set(path.stem, image, level, (size[0] * 0.4, size[1] * 0.6))
