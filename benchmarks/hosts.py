"""What blood adds to a frame through pyscroll and `by_tile`, beside the two whole-frame draws.

Each figure is the mean milliseconds of drawing with blood, less those of the same frame without.
Every interface shows the same blood under the same moving camera, and all are timed in turn
within each frame, so that a busy machine slows them alike.
"""

import argparse
import math
from collections.abc import Callable, Iterator
from functools import cache

from timing import milliseconds  # isort: skip (it quiets pygame, so goes first)

import numpy as np
import pygame
import pyscroll

import retroblood as rb
from retroblood.assets import TILES

Camera = tuple[int, int]
Draw = Callable[[Camera], object]
Pair = tuple[Draw, Draw]  # without blood, and with
SIDE, FRAMES = 160, 360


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


def scrolling(screen: pygame.Surface, zoom: float) -> Iterator[tuple[rb.Blood, Pair]]:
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


def isometric(screen: pygame.Surface, zoom: float) -> Iterator[tuple[rb.Blood, Pair]]:
    """128 by 64 tiles in rows of depth, with a slice of drops after each row."""
    across, down = 64 * zoom, 32 * zoom
    size = math.ceil(2 * across), math.ceil(2 * down)
    cells = [sheet("iso_floor").subsurface(n % 8 * 64, n // 8 * 32, 64, 32) for n in range(64)]
    images = [pygame.transform.scale(cell, size) for cell in cells]

    @cache
    def rows(camera: Camera) -> list[tuple[int, list]]:
        left, top = math.floor(camera[0] * zoom), math.floor(camera[1] * zoom)
        columns = range(int(left / across) - 1, int((left + screen.width) / across) + 1)
        found = []
        for row in range(int(top / down) - 1, int((top + screen.height) / down) + 1):
            tiles = []
            for column in columns:
                x, odd = divmod(row + column + 1 - SIDE, 2)
                if not odd:
                    at = round(column * across) - left, round(row * down) - top
                    tiles.append(((x, row - x), images[(row - x) % 8 * 8 + x % 8], at))
            found.append((32 * row, tiles))
        return found

    def draw_map(camera: Camera) -> None:
        screen.fill("black")
        for _, tiles in rows(camera):
            for _, image, at in tiles:
                screen.blit(image, at)

    def on_surface(camera: Camera) -> None:
        screen.fill("black")
        pieces = bloods[1].by_tile(screen, camera, scale=zoom)
        for depth, tiles in rows(camera):
            for tile, image, at in tiles:
                screen.blit(image, at)
                pieces.floor(tile, at)
            pieces.drops(depth)
        pieces.drops()

    def as_images(camera: Camera) -> None:
        screen.fill("black")
        pieces = bloods[2].by_tile(screen, camera, scale=zoom)
        for depth, tiles in rows(camera):
            for tile, image, at in tiles:
                screen.blit(pieces.floor_image(tile, image), at)
            pieces.drops(depth)
        pieces.drops()

    level = rb.Level((SIDE, SIDE), (128, 64), view="isometric")
    bloods = [rb.Blood(level, seed=1) for _ in range(3)]
    yield bloods[0], whole_frame(draw_map, bloods[0], screen, zoom)
    yield bloods[1], (draw_map, on_surface)
    yield bloods[2], (draw_map, as_images)


def added_milliseconds(
    ways: list[tuple[rb.Blood, Pair]], view: np.ndarray, fighting: bool
) -> list[tuple[float, float]]:
    """The mean that each way adds to a frame, and what it adds to the slowest hundredth."""
    level, dice = ways[0][0].level, np.random.default_rng(0)
    corner = level.to_pixel((SIDE // 2, SIDE // 2)) - view / 2
    kills = math.ceil(view.prod() / math.prod(level.projection.unit) / 50)
    for place in dice.random((kills, 2)) * view + corner:
        for blood, _ in ways:
            blood.kill(place)
            blood.turn(20)
    times = np.zeros((FRAMES, len(ways), 2))
    for frame in range(-20, FRAMES):
        camera = int(corner[0] + 200 * math.sin(frame / 60)), int(corner[1] + frame / 4)
        place = dice.normal(0.5, 0.12, 2) * view + camera
        for way, (blood, pair) in enumerate(ways):
            if fighting and frame % 3 == 0:
                (blood.spray if frame % 120 else blood.kill)(place, (1, 0))
            blood.update(1 / 60)
            if not way:
                pair[0](camera)  # works out the tiles in view, which is not being timed
            for index, draw in enumerate(pair):
                times[max(frame, 0), way, index] = milliseconds(draw, camera)
    added = times[..., 1] - times[..., 0]
    return list(zip(added.mean(0), np.percentile(added, 99, axis=0), strict=True))


HOSTS = {
    "pyscroll": (scrolling, (1, 2), ("whole frame", "`attach`")),
    "isometric": (isometric, (1, 0.6), ("whole frame", "`floor`", "`floor_image`")),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", choices=HOSTS, help="time only this one")
    only = parser.parse_args().host
    for host in [only] if only else HOSTS:
        build, zooms, names = HOSTS[host]
        print(f"\n| {host} | {' | '.join(names)} |\n|{' --- |' * (len(names) + 1)}")
        for size in ((640, 360), (1920, 1080)):
            screen = pygame.display.set_mode(size, depth=32)
            for zoom in zooms:
                for scene in ("settled", "fight"):
                    ways = list(build(screen, zoom))
                    costs = added_milliseconds(ways, np.divide(size, zoom), scene == "fight")
                    cells = " | ".join(f"{mean:.2f} ({worst:.1f})" for mean, worst in costs)
                    print(f"| {size[0]}x{size[1]}, zoom {zoom}, {scene} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
