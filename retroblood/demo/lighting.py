"""Torch light as a row of the light table for every pixel, worked out before play starts."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image

import retroblood as rb
from retroblood.demo import art
from retroblood.demo.art import Array

GLOW = 3  # rows brighter and warmer than the art itself
ROWS = GLOW + 16
_SHORT_RUNS = range(136, 160)
_LAVA = range(96, 112)  # water, on every other level
_DARKEST = 7.5  # steps of shadow where no light falls
_SAMPLES, _FINE = 6, 30  # a tile: where light is traced, and what that is smoothed up to
_RAY_STEPS = np.linspace(0.04, 1, 24, dtype=np.float32)[:, None, None]
_PHASES = 6
_FLICKERS_A_SECOND = 8
_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


class Lamp(NamedTuple):
    u: float  # in tiles from the level's corner
    v: float
    reach: float = 2.7  # tiles, at which it has half its strength


@cache
def light_table(level: str) -> rb.LightTable:
    """Each row of shadow is a step down a run, or half a step down a short one. Flames stay lit."""
    index, steps = np.arange(256), np.arange(ROWS - GLOW)[:, None]
    short = np.isin(index, _SHORT_RUNS)
    moved = index + np.where(short, steps // 2, steps)
    shadow = np.where((moved <= index | np.where(short, 7, 15)) & (index > 0), moved, 0)
    rows = np.vstack(
        [_glow(art.palette(level), warmth) for warmth in range(GLOW, 0, -1)] + [shadow]
    )
    rows[:, art.FLAMES] = art.FLAMES
    if level == "furnace":
        rows[:, _LAVA] = _LAVA
    return rb.LightTable(rows)


def _glow(palette: rb.Palette, warmth: int) -> Array:
    """Stone near a flame borrows warm shades from other runs. All else keeps its own colour."""
    stone, warm = np.r_[16:48, 64:80], np.r_[1:48, 64:80, 112:128, 144:160]
    wanted = palette.colors[stone] * (1 + warmth * np.array([0.125, 0.05, -0.045]))
    row = np.arange(256)
    row[stone] = warm[rb.Palette(palette.colors[warm]).nearest(wanted)]
    return row


class Lighting:
    """`u` and `v` say where on the ground each pixel takes its light, and `dim` adds rows to it."""

    def __init__(self, walls: Array, lamps: Sequence[Lamp], u: Array, v: Array, dim: Array) -> None:
        steady, flames = zip(*(_trace(walls, lamp) for lamp in lamps), strict=True)
        light = 0.27 + np.sum(steady, 0)
        height, width = (side * _FINE for side in walls.shape)
        spots = (v * _FINE).astype(np.intp).clip(0, height - 1) * width
        spots += (u * _FINE).astype(np.intp).clip(0, width - 1)
        y, x = np.ogrid[: u.shape[0], : u.shape[1]]
        dim = (dim + _BAYER[y % 4, x % 4]).astype(np.float32)
        dice = np.random.default_rng(1)
        self._order = dice.integers(1, _PHASES, 97).cumsum() % _PHASES
        self._planes = []
        for strengths in dice.uniform(0.6, 1, (_PHASES, len(lamps))):
            rows = _rows_for(light + np.tensordot(strengths, flames, 1)).astype(np.float32)
            fine = np.asarray(
                Image.fromarray(rows).resize((width, height), Image.Resampling.BILINEAR)
            )
            self._planes.append((fine.take(spots) + dim).clip(0, ROWS - 1).astype(np.uint16) << 8)
        self._ground = np.rint(_rows_for(light + 0.8 * np.sum(flames, 0))).astype(np.intp)
        self.tiles = self._ground[_SAMPLES // 2 :: _SAMPLES, _SAMPLES // 2 :: _SAMPLES].copy()

    def plane(self, time: float) -> Array:
        """Each pixel's row times 256, ready to have its index added."""
        plane: Array = self._planes[self._order[int(time * _FLICKERS_A_SECOND) % len(self._order)]]
        return plane

    def row_at(self, u: float, v: float) -> int:
        height, width = self._ground.shape
        row, column = int(v * _SAMPLES), int(u * _SAMPLES)
        return int(self._ground[min(max(row, 0), height - 1), min(max(column, 0), width - 1)])


def _trace(walls: Array, lamp: Lamp) -> tuple[Array, Array]:
    """A lamp's steady light, and the smaller ring of it that flickers. Walls cast soft shadows."""
    height, width = walls.shape
    v = ((np.arange(height * _SAMPLES, dtype=np.float32) + 0.5) / _SAMPLES - lamp.v)[:, None]
    u = (np.arange(width * _SAMPLES, dtype=np.float32) + 0.5) / _SAMPLES - lamp.u
    distance = np.hypot(u, v)
    crossed = walls[(lamp.v + v * _RAY_STEPS).astype(int), (lamp.u + u * _RAY_STEPS).astype(int)]
    through = np.exp(-1.6 * crossed.mean(0) * distance)
    ring = (1 - distance / (0.9 * lamp.reach)).clip(0) ** 2
    return through * 0.5 / (1 + (distance / lamp.reach) ** 3), through * 0.8 * ring


def _rows_for(brightness: Array) -> Array:
    rows: Array = (GLOW + _DARKEST * (1 - brightness)).clip(0)
    return rows
