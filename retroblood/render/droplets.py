"""A drop in the air as pixels: a head with a dark rim and a highlight, and a streak behind it."""

from functools import cache

import numpy as np

from retroblood.arrays import Array, ragged

BODY, RIM, HIGHLIGHT, STREAK = range(4)
DIAMETERS = np.array([1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 16, 20, 25, 32, 40])
TAIL_STEPS = 3  # a streak is -3 to 3 steps each way
TAILS = (2 * TAIL_STEPS + 1) ** 2
STEP = 0.55 * DIAMETERS + 0.35  # pixels to a step
_REACH = np.ceil(DIAMETERS / 2 + TAIL_STEPS * STEP).astype(int) + 1
LONGEST_REACH = int(_REACH[-1])


def _head(line: Array, diameter: int) -> Array:
    """The part that each pixel of a square is, [y, x]. Round the head all is STREAK."""
    x, y, radius = line, line[:, None], diameter / 2
    out = np.hypot(x, y)
    head = out <= radius + 0.05 - 0.2 * (diameter == 3)
    # Only on the side away from the light: a full ring makes a berry of it.
    rim = (out > radius - max(1.0, diameter / 9)) & (x + y > 0.3 * radius)
    glint = np.hypot(x + 0.36 * radius, y + 0.36 * radius)
    highlight = (glint <= max(0.22 * radius, glint.min())) & (x <= y + 0.6 * radius)
    return np.select([~head, highlight & (diameter > 2), rim], [STREAK, HIGHLIGHT, RIM], BODY)


def _droplets(diameter: int, step: float, reach: int, chunk: int) -> tuple[Array, ...]:
    """Every tail of one size: how many chunks each has, and their x, y and part."""
    steps = np.arange(-TAIL_STEPS, TAIL_STEPS + 1) * step
    radius = diameter / 2
    line = np.arange(-reach, reach + 1) + (0.0 if diameter % 2 else 0.5)
    # Only the pixels in a box round each head and streak.
    near = abs(line - steps[:, None] / 2) <= abs(steps[:, None]) / 2 + radius + 1
    down, across, row, column = (near[:, None, :, None] & near[:, None, :]).nonzero()
    x, y, tail_x, tail_y = line[column], line[row], steps[across], steps[down]
    along = ((x * tail_x + y * tail_y) / (tail_x**2 + tail_y**2 + 1e-9)).clip(0, 1)
    aside = (x - along * tail_x + 0.02) ** 2 + (y - along * tail_y + 0.02) ** 2
    streak = aside <= np.maximum(0.9 * radius * (1 - along) ** 1.2, 0.5) ** 2
    parts = _head(line, diameter)[row, column]
    shown = streak | (parts != STREAK)
    parts[(parts == RIM) & streak & (along > 0) & (diameter > 3)] = BODY  # no edge where they join
    tail = (down * len(steps) + across)[shown]
    counts = np.bincount(tail, minlength=TAILS)
    filled = -(-counts // chunk) * chunk
    # A stamp is filled out to whole chunks by repeating its last pixel.
    index = np.minimum(ragged(filled), (counts - 1).repeat(filled))
    index += (counts.cumsum() - counts).repeat(filled)
    index = shown.nonzero()[0][index]
    pixels = column[index] - reach, row[index] - reach, parts[index]
    return filled // chunk, *(values.reshape(-1, chunk) for values in pixels)


@cache
def droplets_up_to(size: int, chunk: int) -> tuple[Array, ...]:
    """The stamps of sizes 0 to `size`, TAILS of each, in chunks of so many pixels.

    Returns where each stamp's chunks end, how many it has, and each chunk's x, y and parts.
    """
    columns = _droplets(int(DIAMETERS[size]), float(STEP[size]), int(_REACH[size]), chunk)
    if size:
        smaller = droplets_up_to(size - 1, chunk)[1:]
        columns = tuple(np.concatenate(pair) for pair in zip(smaller, columns, strict=True))
    return columns[0].cumsum(), *columns
