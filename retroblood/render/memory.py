"""A surface's pixels for callers that come back for a few at a time, hundreds of times a frame."""

from typing import Any

import numpy as np
import pygame

from retroblood.arrays import Array
from retroblood.render.pixels import Format, steps_of


class Memory:
    """Works out once what `Pixels` does each time, and moves pixels as they are stored.

    `numpy.ndarray(length, item, lock(), byte, strides)` holds those from some byte onwards, at
    the offsets that `steps` give. The surface is locked for as long as that array lives.
    """

    __slots__ = ("_length", "first", "item", "lock", "pitch", "size", "steps", "strides")

    def __init__(self, surface: pygame.Surface, form: Format) -> None:
        (left, top), (width, height) = surface.get_abs_offset(), surface.get_size()
        self.size, self.pitch = size, pitch = form.size, surface.get_pitch()
        self.steps, self.item = steps_of(surface), form.stored
        self.strides = (size // self.steps[1],)
        self.first = top * pitch + left * size  # the byte of pixel (0, 0)
        self.lock: Any = surface.get_abs_parent().get_buffer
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
