"""What blood costs through pyscroll and `by_tile`, beside the two whole-frame draws.

A cell gives the mean milliseconds that drawing with blood adds to the same frame without it, and in
brackets what it adds to the slowest hundredth. Then comes the ratio of two frames, each made of
`update`, one full-screen blit and what a way of drawing adds: this way's, to the whole-frame
draws'. Every way shows the same blood under the same moving camera, and all are timed in turn
within each frame, so that a busy machine slows them alike.
"""

import argparse
import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial

from timing import milliseconds  # isort: skip (it quiets pygame, so goes first)

import numpy as np
import pygame
import pyscroll

import retroblood as rb
from retroblood.assets import TILES

type Camera = tuple[int, int]
type Draw = Callable[[Camera], object]
type Pair = tuple[Draw, Draw]  # without blood, and with
type Rows = list[tuple[int, list]]  # each row's depth, and its (tile, image, place, whether a wall)
Ways = Iterator[tuple[rb.Blood, Pair]]
SIDE, FRAMES = 160, 360
LIMIT = 2


@cache
def sheet(name: str) -> pygame.Surface:
    return pygame.image.load(TILES / f"{name}.png").convert_alpha()


class Paving(pyscroll.PyscrollDataAdapter):
    """Flagstones, with a canopy over one cell in sixteen."""

    tile_size, map_size, visible_tile_layers = (32, 32), (SIDE, SIDE), (0, 1)

    def __init__(self) -> None:
        super().__init__()
        cells = [sheet("top_down").subsurface(n % 8 * 32, n // 8 * 32, 32, 32) for n in range(160)]
        self._stones, self._leaves = [cell.convert() for cell in cells[:64]], cells[152]

    def _get_tile_image(self, x: int, y: int, layer: int) -> pygame.Surface | None:
        if layer:
            return self._leaves if x % 4 == y % 4 == 0 else None
        return self._stones[y % 8 * 8 + x % 8]


def whole_frame(draw_map: Draw, blood: rb.Blood, screen: pygame.Surface, scale: float) -> Pair:
    def bloody(camera: Camera) -> None:
        draw_map(camera)
        blood.draw_stains(screen, camera, scale=scale)
        blood.draw_drops(screen, camera, scale=scale)

    return draw_map, bloody


def scrolling(screen: pygame.Surface, zoom: float) -> Ways:
    def draw_with(blood: rb.Blood | None = None) -> Draw:
        renderer = pyscroll.BufferedRenderer(Paving(), screen.get_size(), zoom=zoom)
        if blood:
            blood.attach(renderer, canopy=1)

        def draw(camera: Camera) -> None:
            renderer.center(np.add(camera, np.divide(renderer.view_rect.size, 2)).tolist())
            renderer.draw(screen, screen.get_rect())

        return draw

    immediate, attached = (rb.Blood(rb.Level((SIDE, SIDE), 32), seed=1) for _ in range(2))
    draw_map = draw_with()
    yield immediate, (draw_with(), whole_frame(draw_map, immediate, screen, zoom)[1])
    yield attached, (draw_with(), draw_with(attached))


def zoomed(name: str, size: tuple[int, int], count: int, zoom: float) -> list[pygame.Surface]:
    """The first cells of a sheet that is eight cells wide."""
    width, height = size
    cells = [sheet(name).subsurface(n % 8 * width, n // 8 * height, *size) for n in range(count)]
    wanted = math.ceil(width * zoom), math.ceil(height * zoom)
    return [pygame.transform.scale(cell, wanted) for cell in cells]


def diamonds(screen: pygame.Surface, zoom: float, width: int = 128, height: int = 0) -> Ways:
    """Isometric flagstones. With a `height`, walls make rooms of them, with a door in each side."""
    across, down, rise = width / 2 * zoom, width / 4 * zoom, round(height * zoom)
    floors = zoomed("iso_floor", (64, 32), 64, zoom * width / 64)
    walls = zoomed("iso_wall", (64, 96), 4, zoom * width / 64)
    v, u = np.indices((SIDE, SIDE)) % 9
    grid = ((u == 4) | (v == 4)) & (u > 1) & (v > 1) & bool(height)

    def rows(left: int, top: int) -> Rows:
        columns = range(int(left / across) - 1, int((left + screen.width) / across) + 1)
        found = []
        for row in range(int(top / down) - 1, int((top + screen.height + rise) / down) + 1):
            tiles = []
            for column in columns:
                x, odd = divmod(row + column + 1 - SIDE, 2)
                if not odd:
                    y, at = row - x, (round(column * across) - left, round(row * down) - top)
                    if height and grid[y % SIDE, x % SIDE]:
                        tiles.append(((x, y), walls[row % 4], at, True))
                    else:
                        tiles.append(((x, y), floors[y % 8 * 8 + x % 8], at, False))
            found.append((width // 4 * row, tiles))
        return found

    level = rb.Level.from_grid(grid, (width, width // 2), view="isometric", wall_height=height)
    return by_tile(screen, zoom, level, rows)


def squares(screen: pygame.Surface, zoom: float) -> Ways:
    """Opaque top-down flagstones of 32 pixels."""
    step, floors = 32 * zoom, [cell.convert() for cell in zoomed("top_down", (32, 32), 64, zoom)]

    def rows(left: int, top: int) -> Rows:
        columns = range(math.floor(left / step), math.ceil((left + screen.width) / step))
        found = []
        for y in range(math.floor(top / step), math.ceil((top + screen.height) / step)):
            places = [(x, (round(x * step) - left, round(y * step) - top)) for x in columns]
            tiles = [((x, y), floors[y % 8 * 8 + x % 8], at, False) for x, at in places]
            found.append((32 * y, tiles))
        return found

    return by_tile(screen, zoom, rb.Level((SIDE, SIDE), 32), rows)


def by_tile(
    screen: pygame.Surface, zoom: float, level: rb.Level, rows_from: Callable[[int, int], Rows]
) -> Ways:
    """A game that draws its tiles in rows of depth, with a slice of drops after each row."""
    rise = round(level.wall_height * zoom)

    @lru_cache(maxsize=1)
    def rows(camera: Camera) -> Rows:
        return rows_from(math.floor(camera[0] * zoom), math.floor(camera[1] * zoom))

    def draw_map(camera: Camera) -> None:
        screen.fill("black")
        for _, tiles in rows(camera):
            for _, image, at, wall in tiles:
                screen.blit(image, (at[0], at[1] - rise) if wall else at)

    def on_surface(camera: Camera) -> None:
        screen.fill("black")
        pieces = bloods[1].by_tile(screen, camera, scale=zoom)
        for depth, tiles in rows(camera):
            for tile, image, at, wall in tiles:
                if wall:
                    screen.blit(image, (at[0], at[1] - rise))
                    pieces.wall(tile, at)
                else:
                    screen.blit(image, at)
                    pieces.floor(tile, at)
            pieces.drops(depth)
        pieces.drops()

    def as_images(camera: Camera) -> None:
        screen.fill("black")
        pieces = bloods[2].by_tile(screen, camera, scale=zoom)
        for depth, tiles in rows(camera):
            for tile, image, at, wall in tiles:
                if wall:
                    screen.blit(pieces.wall_image(tile, image), (at[0], at[1] - rise))
                else:
                    screen.blit(pieces.floor_image(tile, image), at)
            pieces.drops(depth)
        pieces.drops()

    bloods = [rb.Blood(level, seed=1) for _ in range(3)]
    yield bloods[0], whole_frame(draw_map, bloods[0], screen, zoom)
    yield bloods[1], (draw_map, on_surface)
    yield bloods[2], (draw_map, as_images)


def play(
    ways: list[tuple[rb.Blood, Pair]], screen: pygame.Surface, zoom: float, fighting: bool
) -> tuple[np.ndarray, float]:
    """What each way adds, as [frame, way], and the mean of `update` and one full-screen blit."""
    level, dice = ways[0][0].level, np.random.default_rng(0)
    view, picture = np.divide(screen.get_size(), zoom), screen.copy()
    corner = level.to_pixel((SIDE // 2, SIDE // 2)) - view / 2
    kills = math.ceil(view.prod() / math.prod(level.projection.unit) / 50)
    for place in dice.random((kills, 2)) * view + corner:
        for blood, _ in ways:
            blood.kill(place)
            blood.turn(20)
    times, updates, blits = np.zeros((FRAMES, len(ways), 2)), np.zeros(FRAMES), np.zeros(FRAMES)
    for frame in range(-20, FRAMES):
        camera = int(corner[0] + 200 * math.sin(frame / 60)), int(corner[1] + frame / 4)
        place, kept = dice.normal(0.5, 0.12, 2) * view + camera, max(frame, 0)
        for way, (blood, pair) in enumerate(ways):
            if fighting and frame % 3 == 0:
                (blood.spray if frame % 120 else blood.kill)(place, (1, 0))
            updates[kept] = milliseconds(blood.update, 1 / 60)
            if not way:
                blits[kept] = milliseconds(screen.blit, picture, (0, 0))
                pair[0](camera)  # works out the tiles in view, which is not being timed
            for index, draw in enumerate(pair):
                times[kept, way, index] = milliseconds(draw, camera)
    return times[..., 1] - times[..., 0], updates.mean() + blits.mean()


def cells_of(added: np.ndarray, shared: float) -> list[str]:
    means, slowest = added.mean(0), np.percentile(added, 99, axis=0)
    cells = [f"{mean:.2f} ({worst:.1f})" for mean, worst in zip(means, slowest, strict=True)]
    for way, ratio in enumerate((shared + means[1:]) / (shared + means[0]), 1):
        cells[way] += f" {ratio:.2f}x" + " MISSED" * bool(ratio > LIMIT)
    return [f"{shared:.2f}", *cells]


FLOORS = "`floor`", "`floor_image`"
HOSTS = {
    "pyscroll": (scrolling, (1, 2, 1.6), ("`attach`",)),
    "isometric": (diamonds, (1, 0.6), FLOORS),
    "walls": (partial(diamonds, width=64, height=64), (1, 1.6), ("`wall`", "`wall_image`")),
    "top-down": (squares, (1, 0.6), FLOORS),
}
SIZES = {"small": (640, 360), "large": (1920, 1080)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", choices=HOSTS, help="time only this one")
    parser.add_argument("--size", choices=SIZES, help="time only this size of screen")
    only = parser.parse_args()
    for host in [only.host] if only.host else HOSTS:
        build, zooms, names = HOSTS[host]
        names = host, "update and blit", "whole frame", *(f"{n}, limit {LIMIT}x" for n in names)
        print(f"\n| {' | '.join(names)} |\n|{' --- |' * len(names)}")
        for size in [SIZES[only.size]] if only.size else SIZES.values():
            screen = pygame.display.set_mode(size, depth=32)
            for zoom in zooms:
                for scene in ("settled", "fight"):
                    timed = play(list(build(screen, zoom)), screen, zoom, scene == "fight")
                    cells = " | ".join(cells_of(*timed))
                    print(f"| {size[0]}x{size[1]}, zoom {zoom}, {scene} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
