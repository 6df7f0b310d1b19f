"""Flagstones and brickwork, as wrapping textures shaded from a height field."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from .palettes import BRICK, EARTH, MOSS, SLATE, STONE, Run
from .raster import Field, Picture, Shape, chance, ease, noise, paint, relief, rough

# Top, left, height and width of each stone, in pixels.
type Layout = list[tuple[int, int, int, int]]

FLAG_SIZES = [(2, 2), (2, 3), (3, 2), (3, 3), (2, 2), (2, 4), (4, 2), (3, 4), (2, 3), (3, 2)]
GAP_SIZES = [(2, 2), (1, 2), (2, 1), (1, 1)]


@dataclass(frozen=True)
class Texture:
    """A surface before it is rounded to indices: each pixel's run (its first index) and step."""

    start: NDArray[np.int64]
    steps: Field

    def darker(self, steps: Field | float) -> Texture:
        return replace(self, steps=self.steps + steps)

    def coat(self, where: NDArray[np.bool_], run: Run) -> Texture:
        return replace(self, start=np.where(where, run.start, self.start))

    def picture(self) -> Picture:
        sixteen = self.start + paint(Run(0), self.steps)
        earth = self.start == EARTH.start
        return np.where(earth, paint(EARTH, self.steps), sixteen).astype(np.uint8)


def flags(cells: int, cell: int, seed: int) -> Layout:
    """Stones of mixed sizes that fill a wrapping square of `cells` by `cells`."""
    taken = np.zeros((cells, cells), bool)
    picks = (chance(seed, *np.indices(taken.shape)) * len(FLAG_SIZES)).astype(int)
    stones = []
    for y, x in product(range(cells), repeat=2):
        if taken[y, x]:
            continue
        pick = picks[y, x]
        for tall, wide in [*(FLAG_SIZES * 2)[pick : pick + 3], *GAP_SIZES]:
            spot = np.ix_(np.arange(y, y + tall) % cells, np.arange(x, x + wide) % cells)
            if not taken[spot].any():
                taken[spot] = True
                stones.append((y * cell, x * cell, tall * cell, wide * cell))
                break
    return stones


def courses(heights: list[int], width: int, length: int, seed: int) -> Layout:
    """Rows of bricks about `length` long, with their joints staggered."""
    stones, top, count = [], 0, round(width / length)
    for row, tall in enumerate(heights):
        jitter = (chance(seed, row, np.arange(count)) - 0.5) * 0.45
        joints = ((np.arange(count) + row % 2 / 2 + jitter) * width / count).astype(int).tolist()
        ends = [*joints[1:], joints[0] + width]
        stones += [(top, left, tall, end - left) for left, end in zip(joints, ends, strict=True)]
        top += tall
    return stones


def lay(
    shape: Shape,
    layout: Layout,
    seed: int,
    runs: tuple[Run, Run],
    *,
    grain: float = 1.0,
    toward: tuple[int, int] = (1, 1),
) -> tuple[Texture, Field]:
    """Worn stones about step 7, and each pixel's distance in from its joint.

    `grain` is the texture's pixels to one of the screen.
    """
    owner = np.zeros(shape, np.int64)
    for number, (top, left, tall, wide) in enumerate(layout):
        rows, columns = np.arange(top, top + tall), np.arange(left, left + wide)
        owner[np.ix_(rows % shape[0], columns % shape[1])] = number
    top, left, tall, wide = np.array(layout).T[:, owner]
    luck = chance(seed, *np.ogrid[:9, : len(layout)])[:, owner]
    y, x = np.indices(shape)
    y = ((y - top) % shape[0] - tall / 2) / grain
    x = ((x - left) % shape[1] - wide / 2) / grain

    corner = 1.4 + 3.4 * luck[0] ** 2
    beyond_y, beyond_x = abs(y) - tall / 2 / grain + corner, abs(x) - wide / 2 / grain + corner
    inset = corner - np.hypot(np.maximum(beyond_y, 0), np.maximum(beyond_x, 0))
    inset -= np.minimum(np.maximum(beyond_y, beyond_x), 0)
    chips = ease(noise(shape, 5 * grain, seed + 1) * 2 - 0.8)
    inset += noise(shape, 4 * grain, seed + 2) * 0.45 - chips * 1.5 - (grain - 1) * 0.3

    # A crack is a wandering line right across its stone, with a fork on one side.
    wander = rough(shape, 7 * grain, seed + 3) * 1.7
    slant = luck[1] * 4 - 2
    across = (y + slant * x) / np.hypot(1, slant) + wander
    fork = np.where(across > 0, abs((x - slant * y) / np.hypot(1, slant) - wander), 9)
    gap = np.minimum(abs(across), np.where(luck[2] < 0.1, fork, 9))
    crack = (1 - ease(gap / 1.1)) * (luck[2] < 0.27) * (tall * wide > 200 * grain**2)

    flakes = ease(rough(shape, 11 * grain, seed + 4) * 5 - 1.2)
    pits = ease(noise(shape, 1.6 * grain, seed + 5) * 5 - 3.7)
    face = rough(shape, 5 * grain, seed + 6) * 0.46 - flakes * 0.7 - pits * 0.8 - crack * 1.1
    height = ease(inset / 2.3) * (2.1 + luck[3] * 0.9 + face)

    shading = relief(height, toward)
    # Bevels catch more light where the screen squeezes them into fewer pixels.
    steps = 6.5 + shading * np.where(shading < 0, 1.2 + 0.65 * grain, 1.55) + (luck[4] - 0.5) * 1.7
    steps += ((luck[5] - 0.5) * x + (luck[6] - 0.5) * y) * 0.12
    steps += (
        rough(shape, 26 * grain, seed + 7) * 0.75 + noise(shape, grain, seed + 8) * 0.45 * grain
    )
    steps += crack * 2.6 + (1 - ease(inset / 4.5)) * 0.5 + (1 - ease(inset / 1.1)) * 2.8
    start = np.where(luck[7] < 0.7, runs[0].start, runs[1].start)
    return Texture(start, np.clip(steps, 2.6, 11.4)), inset


def paving(tiles: int, size: int, grain: float, toward: tuple[int, int], cell: int) -> Texture:
    """A floor that repeats every `tiles` tiles of `size` pixels, with moss in its joints."""
    shape = (tiles * size,) * 2
    layout = flags(tiles * size // cell, cell, 5)
    stone, inset = lay(shape, layout, 11, (STONE, SLATE), grain=grain, toward=toward)
    damp = rough(shape, 44 * grain, 21) + noise(shape, 1.5 * grain, 22) * 0.35
    mossy = inset < damp * 4 - 2.8
    return Texture(stone.start, np.where(mossy, stone.steps * 0.3 + 8, stone.steps)).coat(
        mossy, MOSS
    )


def brickwork(heights: list[int], width: int, length: int, seed: int) -> Texture:
    """A wall's face, streaked by damp."""
    shape = (sum(heights), width)
    wall, _ = lay(shape, courses(heights, width, length, seed), seed, (BRICK, SLATE))
    return wall.darker(ease(noise(shape, (40, 4), seed + 9) * 1.6 - 0.4) * 1.1)


def weathered(wall: Texture, seed: int) -> Texture:
    """A wall with grime and moss rising from its foot."""
    shape = wall.steps.shape
    above_foot = np.arange(shape[0])[::-1, None]
    damp = rough(shape, 22, seed) + noise(shape, 1.4, seed + 1) * 0.4 - above_foot / 16
    mossy = damp + (wall.steps - 7) * 0.22 > 0.6
    return wall.darker((1 - ease(above_foot / 13)) * 1.7 + mossy * 0.9).coat(mossy, MOSS)


def capstone(size: int, seed: int, grain: float, toward: tuple[int, int]) -> Texture:
    """One tile of a wall's top: a few slabs, with joints along the tile's edges."""
    half, split = size // 2, size * (3 + seed % 3) // 8
    layout = [(0, 0, half, split), (0, split, half, size - split), (half, 0, half, size)]
    if seed % 2:
        layout = [(left, top, wide, tall) for top, left, tall, wide in layout]
    return lay((size, size), layout, seed, (BRICK, BRICK), grain=grain, toward=toward)[0]
