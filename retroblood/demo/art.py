"""The demo's sprite sheets, and the tables that dress them for a level."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

import retroblood as rb
from retroblood.assets import PALETTES, TILES

type Array = NDArray[Any]
FIGURE = (96, 96)
FEET = pygame.Vector2(48, 72)
PAINTED_BLOOD = range(48, 60)  # no monster's table touches these
FLAMES = range(128, 136)


@cache
def sheet(name: str) -> pygame.Surface:
    return pygame.image.load(TILES / f"{name}.png")


@cache
def cell(
    name: str, size: tuple[int, int], column: int, row: int = 0, mirrored: bool = False
) -> pygame.Surface:
    image = sheet(name).subsurface((column * size[0], row * size[1]), size)
    return pygame.transform.flip(image, mirrored, False)


def indices(image: pygame.Surface) -> Array:
    """A copy of an 8-bit image as [y, x]. Index 0 is clear."""
    return pygame.surfarray.array2d(image).T.astype(np.uint8)


@cache
def palette(name: str) -> rb.Palette:
    return rb.Palette.load(PALETTES / f"{name}.pal")


@cache
def monster_table(name: str, blood: rb.Kind) -> rb.Translation:
    """A monster's table, composed with the move of its painted blood to a run all levels share."""
    table = rb.Translation() if name == "none" else rb.Translation.load(PALETTES / f"{name}.trn")
    first_shared = 160
    shared = rb.Palette(palette("crypt").colors[first_shared:])
    body = first_shared + int(shared.nearest(blood.color))
    top = body - body % 16
    return table.with_blood(PAINTED_BLOOD, range(max(top, body - 5), min(top + 16, body + 5)))


@lru_cache(maxsize=512)
def dressed(image: pygame.Surface, table: rb.Translation, level: str) -> pygame.Surface:
    return table.apply(image, palette(level))


def overlap(
    size: tuple[int, ...], corner: pygame.Vector2, bounds: tuple[int, ...]
) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """Where an array of shape `size` at `corner` meets one of shape `bounds`: slices of each."""
    left, top = round(corner.x), round(corner.y)
    area = pygame.Rect((left, top), size[::-1]).clip((0, 0), bounds[::-1])
    own = area.move(-left, -top)
    return slices(own), slices(area)


def slices(area: pygame.Rect) -> tuple[slice, slice]:
    return slice(area.top, area.bottom), slice(area.left, area.right)
