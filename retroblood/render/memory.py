"""A surface's pixels for callers that come back for a few at a time, hundreds of times a frame."""

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.render.pixels import Format, memory_of, steps_of


class Memory:
    """Works out once what `Pixels` does each time, and moves pixels as they are stored.

    `numpy.ndarray(length, item, lock(), byte, strides)` holds those from some byte onwards, at
    the offsets that `steps` give. The surface is locked for as long as that array lives.
    """

    __slots__ = ("_length", "first", "item", "lock", "pitch", "size", "steps", "strides")

    def __init__(self, surface: pygame.Surface, form: Format) -> None:
        self.size, self.pitch = form.size, surface.get_pitch()
        self.steps, self.item = steps_of(surface), form.stored
        self.strides = (form.size // self.steps[1],)
        self.lock, self.first = memory_of(surface, (0, 0), form.size)
        width, height = surface.get_size()
        self._length = self.offset(width - 1, height - 1) + 1

    def offset(self, x: int, y: int) -> int:
        return y * self.steps[0] + x * self.steps[1]

    def offsets(self, x: Array, y: Array, left: int, top: int) -> Array:
        """How far some pixels are from (`left`, `top`)."""
        row, column = self.steps
        offsets: Array = y * row
        offsets += x if column == 1 else x * column
        offsets -= top * row + left * column
        return offsets

    def whole(self) -> Array:
        return np.ndarray(self._length, self.item, self.lock(), self.first, self.strides)
