"""Noise, shading and sheets: what every picture is made with.

Shades are counted in steps of a 16-long run, whatever the length of the run they end up in.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .palettes import Run

type Field = NDArray[np.float64]
type Picture = NDArray[np.uint8]
Shape = tuple[int, ...]


def chance(*keys: ArrayLike) -> Field:
    """A value in [0, 1) fixed by whole-number keys. numpy's generators may change their streams."""
    state = np.zeros(np.broadcast_shapes(*(np.shape(key) for key in keys)), np.int64)
    for key in keys:
        state = state + np.asarray(key, np.int64) + 0x9E3779B
        for _ in range(2):
            state = ((state ^ (state >> 15)) & 0x7FFFFFFF) * 0x45D9F3B & 0x7FFFFFFF
    return np.asarray((state >> 7) / (1 << 24))


def ease(value: ArrayLike) -> Field:
    """0 below 0, 1 above 1, and a smooth rise between."""
    part = np.clip(np.asarray(value, np.float64), 0, 1)
    return np.asarray(part * part * (3 - 2 * part))


def noise(shape: Shape, size: float | tuple[float, float], seed: int) -> Field:
    """Smooth noise in [-1, 1] that wraps at the edges, with bumps `size` (y, x) pixels apart."""
    knots = np.maximum(1, np.rint(np.divide(shape, size))).astype(int)
    field = chance(seed, *np.ogrid[: knots[0], : knots[1]]) * 2 - 1
    for length, count in zip(shape, knots, strict=True):
        knot, part = np.divmod((np.arange(length) + 0.5) * count / length, 1)
        knot, weight = knot.astype(int), ease(part)[:, None]
        field = (field[knot] * (1 - weight) + field[(knot + 1) % count] * weight).T
    return field


def rough(shape: Shape, size: float, seed: int) -> Field:
    """Noise with finer noise on top."""
    return np.asarray(sum(noise(shape, size / 2**i, seed + 31 * i) * 0.6**i for i in range(3)))


def relief(height: Field, toward: tuple[int, int] = (1, 1)) -> Field:
    """Steps of shade on a wrapping height field, with the light `toward` (up, left)."""
    nearer = np.roll(height, toward, (0, 1))
    farther = np.roll(height, np.negative(toward), (0, 1))
    slope = (nearer - height) * 0.7 + (height - farther) * 0.3
    cast = np.clip(np.roll(nearer, toward, (0, 1)) - height - 0.8, 0, 1)
    return np.asarray(slope + cast * 0.6)


def paint(run: Run, steps: ArrayLike) -> Picture:
    """The indices of a run at these steps."""
    step = np.floor((np.asarray(steps) + 0.5) * run.length / 16)
    return np.asarray(run.start + np.clip(step, 0, run.length - 1), np.uint8)


def over(back: Picture, front: Picture) -> Picture:
    return np.where(front > 0, front, back)


def cut(picture: Picture, size: int) -> list[Picture]:
    """Square tiles in reading order."""
    rows, columns = picture.shape
    return [
        picture[y : y + size, x : x + size]
        for y in range(0, rows, size)
        for x in range(0, columns, size)
    ]


def sheet(frames: Sequence[Picture], columns: int) -> Picture:
    """Frames of one size in reading order, with the last row filled out by empty ones."""
    cells = [*frames, *[np.zeros_like(frames[0])] * (-len(frames) % columns)]
    return np.block([cells[i : i + columns] for i in range(0, len(cells), columns)])
