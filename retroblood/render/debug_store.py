"""The overlay of each tile's bytes, and of each block's volume against its cap."""

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.motion.world import World
from retroblood.render.debug_pen import LINE_HEIGHT, Color, Pen, label
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels
from retroblood.store.blocks import BLOCK_BITS
from retroblood.store.store import Store

AMOUNT_COLOR, KIND_COLOR, AGE_COLOR = (255, 255, 255), (0, 220, 255), (255, 220, 0)
ROOMY_COLOR, FULL_COLOR = (90, 255, 60), (255, 110, 0)
_FULL = 0.9  # of the cap
_LABEL_WIDTH = 14  # of three digits
_BLOCK = 1 << BLOCK_BITS
_MAX_BLOCKS = 600  # any more in view are too small to read


def draw_store(world: World, frame: Frame) -> None:
    store, pen, projection = world.store, Pen(frame), world.level.projection
    tiles = projection.tiles_under(frame.seen).overlap(world.level.terrain.tiles)
    if tiles.area:
        # The largest upright box inside a diamond is half its size, but digits leave gaps.
        share = 0.7 if projection.isometric else 1
        width = projection.tile_width * frame.scale[0] * share
        height = projection.tile_height * frame.scale[1] * share
        size = 2 if width >= 2 * _LABEL_WIDTH and height >= 6 * LINE_HEIGHT else 1
        lines = min(3, int(height // (LINE_HEIGHT * size))) if width >= _LABEL_WIDTH else 0
        _draw_tiles(store, pen, tiles, lines, size)
        _draw_blocks(store, pen, tiles, size if lines else 0)


def _draw_tiles(store: Store, pen: Pen, tiles: Box, lines: int, size: int) -> None:
    """Amount, colour and age, as many as fit. Where none does, a stained tile is a dot."""
    part = tiles.within(store.level.terrain.tiles)
    v, u = store.amount[part].nonzero()
    middles = store.level.projection.pixel_of(u + tiles.left + 0.5, v + tiles.top + 0.5)
    x, y = (np.floor(axis).astype(np.int64) for axis in pen.place(*middles))
    if not lines:
        _dots(pen, x, y)
        return
    planes = (store.amount, AMOUNT_COLOR), (store.color, KIND_COLOR), (store.age, AGE_COLOR)
    for line, (plane, color) in enumerate(planes[:lines]):
        top = y + (2 * line - lines) * LINE_HEIGHT * size // 2
        labels = [label(str(value), color, size) for value in plane[part][v, u].tolist()]
        places = zip(labels, x.tolist(), top.tolist(), strict=True)
        pen.surface.fblits([(text, (at - text.width // 2, down)) for text, at, down in places])


def _dots(pen: Pen, x: Array, y: Array) -> None:
    shown = Box(*pen.clip.topleft, *pen.clip.bottomright).holds(x, y)
    ink = np.uint32(pen.surface.map_rgb(AMOUNT_COLOR) & 0xFFFFFFFF)
    with Pixels(pen.surface) as pixels:
        spots = y[shown] * pixels.row + x[shown] * pixels.column
        pixels.write(spots, np.full(len(spots), ink))


def _draw_blocks(store: Store, pen: Pen, tiles: Box, size: int) -> None:
    blocks, cap, projection = store.blocks, store.config.block_cap, store.level.projection
    seen = Box.around(*(side / _BLOCK for side in tiles))
    rows = blocks.rows_in(seen)
    volumes = np.take(blocks.volume, rows)
    fullest = np.argwhere(volumes)[np.argsort(volumes[volumes > 0], kind="stable")][-_MAX_BLOCKS:]
    for down, across in fullest.tolist():
        volume = int(volumes[down, across])
        color = FULL_COLOR if cap and volume >= _FULL * cap else ROOMY_COLOR
        u, v = (seen.left + across) * _BLOCK, (seen.top + down) * _BLOCK
        corners = (u, v), (u + _BLOCK, v), (u + _BLOCK, v + _BLOCK), (u, v + _BLOCK)
        pen.outline(color, [projection.pixel_of(*corner) for corner in corners])
        if size:
            middle = pen.place(*projection.pixel_of(u + _BLOCK / 2, v + _BLOCK / 2))
            _gauge(pen, middle, volume, cap, color, size)


def _gauge(
    pen: Pen, middle: tuple[float, float], volume: int, cap: int | None, color: Color, size: int
) -> None:
    text = label(f"{volume}/{cap}" if cap else str(volume), color, size)
    plate = text.get_rect(center=middle)
    pen.surface.blit(text, plate)
    if cap:
        bar = pygame.Rect(plate.bottomleft, (plate.width, 2 * size))
        pygame.draw.rect(pen.surface, (0, 0, 0), bar)
        pygame.draw.rect(pen.surface, color, (*bar.topleft, bar.w * min(1, volume / cap), bar.h))
