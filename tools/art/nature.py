"""Water, grass, earth and trees."""

import numpy as np

from .masonry import Texture
from .palettes import EARTH, MOSS, SLATE, WATER, WOOD
from .raster import Field, Picture, Shape, chance, ease, noise, over, paint, relief, rough

WATER_FRAMES = 4


def water(size: int, frame: int, *, slanted: bool = False) -> Texture:
    """Ripples that wrap and loop. Slanted ones lie level on an isometric tile."""
    shape, turn = (size, size), 2 * np.pi * frame / WATER_FRAMES + 0.4
    bumps = (8, 9) if slanted else (3, 9)
    wave = noise(shape, bumps, 40) * np.cos(turn) + noise(shape, bumps, 41) * np.sin(turn)
    wave = wave * 0.75 + noise(shape, bumps, 42) * 0.6
    if slanted:
        y, x = np.indices(shape)
        wave = wave[(x + y) % size, x]
    return Texture(np.full(shape, WATER.start), 9.4 - wave * 1.1 - ease(wave * 4 - 2.2) * 1.8)


def grass(size: int) -> Field:
    """The steps of wrapping turf: short upright blades over soft hummocks."""
    shape = (size, size)
    blades = noise(shape, (2.7, 1), 50) * (0.75 + noise(shape, 12, 51) * 0.45)
    return 7.6 + relief(blades, (1, 0)) * 1.6 - blades * 1.1 + rough(shape, 11, 52) * 0.4


def path(size: int) -> Picture:
    """Wrapping trodden earth with pebbles in it."""
    shape = (size, size)
    pebbles = ease(noise(shape, 3, 60) * 5 + noise(shape, 20, 61) * 1.2 - 3.9)
    steps = 6 + relief(rough(shape, 9, 62) * 1.3 + pebbles * 1.8) + rough(shape, 12, 63) * 0.35
    steps += noise(shape, 1, 64) * 0.45
    return np.where(pebbles > 0.5, paint(SLATE, steps - 1), paint(EARTH, steps))


def verge(size: int, corners: int) -> Picture:
    """Turf that creeps in from some corners: 1 top left, 2 top right, 4 and 8 below them."""
    shape = (size, size)
    y, x = np.clip((np.mgrid[-3:size, :size] + 0.5) / size, 0, 1)
    weights = [(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y]
    cover = np.zeros_like(x)
    for bit, weight in enumerate(weights):
        cover += weight * (corners >> bit & 1)
    ragged = noise(shape, 8, 70) * 0.1 + noise(shape, (3, 1.3), 71) * 0.06
    turf = cover + np.vstack([ragged[-3:], ragged]) > 0.7
    bank = np.where(turf[:-3] | turf[1:-2], paint(EARTH, 9.5 + ragged * 12), 0)
    lip = np.where(turf[2:-1], paint(MOSS, 12), bank)
    return np.where(turf[3:], paint(MOSS, grass(size)), lip).astype(np.uint8)


def mounds(shape: Shape, count: int, spread: float, radius: float, seed: int) -> Field:
    """The height of a heap of balls round the middle, and 0 beside it."""
    y, x = np.indices(shape) - np.reshape(shape, (2, 1, 1)) / 2
    height = np.zeros(shape)
    for number, (shift, girth) in enumerate(chance(seed, *np.ogrid[:count, :2])):
        out, turn = np.sqrt((number + 0.5) / count), number * 2.4 + shift
        away = np.hypot(x - out * spread * np.cos(turn), y - out * spread * np.sin(turn) * 0.9)
        ball = np.sqrt(np.maximum((radius * (0.7 + 0.45 * girth)) ** 2 - away**2, 0))
        height = np.maximum(height, (ball + np.sqrt(1 - out**2) * spread * 0.7) * (ball > 0))
    return height


def foliage(size: int, seed: int) -> Picture:
    """A crown of leafy boughs that fills a square."""
    shape = (size, size)
    boughs = mounds(shape, size // 3, size * 0.35, 3 + size * 0.085, seed)
    leaves = noise(shape, (2, 2.6), seed + 1)
    y, x = np.indices(shape) / size - 0.5
    steps = 7.2 + np.clip(relief(boughs) * 1.2, -2.6, 3.6) + relief(leaves) * 1.5 + x * 3 + y * 5
    outside = boughs == 0
    rim = np.any([np.roll(outside, by, (0, 1)) for by in [(2, 1), (-2, -1), (1, -2), (-1, 2)]], 0)
    solid = ~outside & ~(rim & (leaves < -0.1))
    shade = np.roll(solid, (2, 1), (0, 1)) * paint(MOSS, 13)
    return over(shade, solid * paint(MOSS, np.clip(steps, 2, 13)))


def trunk(size: int) -> Picture:
    """A tree's foot, which spreads into roots."""
    shape = (size, size)
    y, x = np.indices(shape) - np.reshape([0, size / 2 - 0.5], (2, 1, 1))
    across = x / (6 + ease((y - 10) / 22) * 9)
    solid = (abs(across) < 1) & (y < 26 + np.cos(across * 7) * 2.5 - abs(across) * 2)
    bark = noise(shape, (9, 1.5), 80) * 1.4 - np.cos(across * 7) * ease((y - 12) / 10) * 1.5
    steps = 8 + across * 2.4 + bark + (1 - ease(y / 14)) * 3.5
    return over(
        np.roll(solid, (2, 2), (0, 1)) * (y > 14) * paint(MOSS, 12), solid * paint(WOOD, steps)
    )


def canopy(size: int) -> Picture:
    """Three tiles by three, to stand on the trunk's tile."""
    stem = np.zeros((size * 3, size * 3), np.uint8)
    stem[size * 2 :, size : size * 2] = np.tile(trunk(size)[:2], (size // 2, 1))
    crown = foliage(size * 3, 3)
    spare = (crown[::-1] > 0).any(1).argmax()
    return over(stem, np.roll(crown, spare, 0))


def rubble(size: int, count: int, seed: int) -> Picture:
    """A few loose stones."""
    shape = (size, size)
    y, x = np.indices(shape) + noise(shape, 3, seed) * 0.9
    heap = np.zeros(shape)
    for number, (down, right) in enumerate(6 + chance(seed, *np.ogrid[:count, :2]) * (size - 13)):
        ball = (1.6 + 3 / (number + 1)) ** 2 - (x - right) ** 2 - (y - down) ** 2 * 1.7
        heap = np.maximum(heap, np.sqrt(np.maximum(ball, 0)))
    solid = heap > 0
    steps = 5.5 + np.clip(relief(heap) * 1.2, -2, 3.5) + noise(shape, 2, seed) * 0.8
    return over(np.roll(solid, (2, 1), (0, 1)) * paint(EARTH, 12), solid * paint(SLATE, steps))
