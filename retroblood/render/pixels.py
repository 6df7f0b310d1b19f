"""A surface's memory as a flat array, whatever its depth, pitch and channel order."""

from functools import lru_cache
from typing import Any

import numpy as np
import pygame

from retroblood import checks
from retroblood.arrays import Array

_TYPES: dict[int, Any] = {1: np.uint8, 2: np.uint16, 3: np.uint8, 4: np.uint32}
_STORED = _TYPES | {3: np.dtype("V3")}
_CHANNELS = np.arange(3)[:, None]
# Arrays, because numpy takes twice as long over a plain number.
_SIX_BITS, _GATHER, _TOP_BYTE = (np.array(n, np.uint32) for n in (0xFCFCFC, 0x408040, 24))


class Format:
    """How a surface packs its colours."""

    def __init__(self, size: int, masks: tuple[int, ...]) -> None:
        self.size = size
        self.indexed = size == 1
        self.dtype: Any = np.uint32 if size == 3 else _TYPES[size]
        self.stored: Any = _STORED[size]
        masks = tuple(mask & 0xFFFFFFFF for mask in masks)
        self.alpha = masks[3]
        self._shifts = np.array([(mask & -mask).bit_length() - 1 for mask in masks[:3]])
        self._bits = np.array([mask.bit_count() for mask in masks[:3]])
        if size > 2 and (set(self._bits) != {8} or self._shifts[1] != self._shifts.min() + 8):
            raise checks.wrong_value("surface", masks, "one with a byte for red, green and blue")
        self._low = int(self._shifts.min())
        if size == 2:
            fields = np.arange(1 << 16)[:, None] >> self._shifts & (1 << self._bits) - 1
            self._brightness = brightness_of(fields * 255 // ((1 << self._bits) - 1))

    def pack(self, rgb: Array) -> Array:
        packed = np.zeros(rgb.shape[:-1], np.uint32)
        for channel, (bits, shift) in enumerate(zip(self._bits, self._shifts, strict=True)):
            packed |= rgb[..., channel].astype(np.uint32) >> int(8 - bits) << int(shift)
        return packed.astype(self.dtype)

    def narrowed(self, values: Array) -> Array:
        """Packed values, exactly as wide as they are stored."""
        if self.size != 3:
            return values
        return np.ndarray(values.shape, self.stored, values, 0, values.strides).copy()

    def floor_of(self, values: Array) -> Array:
        """What a shading table is indexed by: the palette index, or else the brightness."""
        if self.indexed:
            return values
        if self.size == 2:
            looked_up: Array = self._brightness.take(values)
            return looked_up
        # One multiplication gathers red + 2 green + blue, six bits of each, in the top byte.
        floor = (values >> self._low if self._low else values) & _SIX_BITS
        floor *= _GATHER
        floor >>= _TOP_BYTE
        return floor.view(np.int32)


def brightness_of(rgb: Array) -> Array:
    brightness: Array = (rgb.astype(np.int32) >> 2) @ np.array([1, 2, 1], np.int32)
    return brightness


def from_channels(channels: Array) -> Array:
    """24-bit pixels as numbers, from their [byte, pixel]."""
    low, middle, high = channels.astype(np.uint32, order="C")
    packed: Array = low | middle << 8 | high << 16
    return packed


_format = lru_cache(maxsize=16)(Format)


def format_of(surface: pygame.Surface) -> Format:
    return _format(surface.get_bytesize(), surface.get_masks())


class Pixels:
    """Index 0 is the pixel `corner`, and `row` and `column` are the steps from it.

    The surface is locked from when this is made to the end of its `with` block.
    """

    __slots__ = ("_flat", "_size", "column", "row")

    def __init__(self, surface: pygame.Surface, corner: tuple[int, int] = (0, 0)) -> None:
        self._size = size = surface.get_bytesize()
        self.row, self.column = steps_of(surface)
        lock, start = memory_of(surface, corner, size)
        self._flat: Any = np.frombuffer(lock(), _TYPES[size], -1, start)

    def __enter__(self) -> Pixels:
        return self

    def __exit__(self, *_: object) -> None:
        self._flat = None

    def read(self, index: Array) -> Array:
        if self._size != 3:
            values: Array = self._flat.take(index, mode="wrap")
            return values
        return from_channels(self._flat.take(index + _CHANNELS))

    def write(self, index: Array, values: Array) -> None:
        if self._size != 3:
            self._flat[index] = values
        else:
            for channel in range(3):
                self._flat[channel:][index] = values >> 8 * channel

    def runs(self, first: int, length: int) -> tuple[Array, int, int]:
        """The memory from a column on as runs of pixels, each one element, for use in the block.

        Also returns the steps to the run below and the run after. If rows are whole runs, they lie
        end to end. If not, they overlap.
        """
        flat = self._flat[first * self.column :]
        items, dtype = length * self.column, f"V{length * self._size}"
        if self.row % items:
            count = max(0, len(flat) - items + 1)
            return np.ndarray(count, dtype, flat, 0, flat.strides), self.row, items
        return flat[: len(flat) // items * items].view(dtype), self.row // items, 1


def memory_of(surface: pygame.Surface, corner: tuple[int, int], size: int) -> tuple[Any, int]:
    """A function that locks a surface's bytes, and where in them a pixel is."""
    left, top = surface.get_abs_offset()
    start = (top + corner[1]) * surface.get_pitch() + (left + corner[0]) * size
    return surface.get_abs_parent().get_buffer, start


def rows_of(surface: pygame.Surface, corner: tuple[int, int], shape: tuple[int, ...]) -> Array:
    """A box of stored pixels, [y, x]. The surface is locked for as long as the array lives."""
    size = surface.get_bytesize()
    lock, start = memory_of(surface, corner, size)
    return np.ndarray(shape, _STORED[size], lock(), start, (surface.get_pitch(), size))


def pixels_from(surface: pygame.Surface, corner: tuple[int, int], length: int) -> Array:
    """Stored pixels, at the indices that `steps_of` gives. It locks the surface, as `rows_of`."""
    size = surface.get_bytesize()
    lock, start = memory_of(surface, corner, size)
    return np.ndarray(length, _STORED[size], lock(), start, (1 if size == 3 else size,))


def steps_of(surface: pygame.Surface) -> tuple[int, int]:
    size = surface.get_bytesize()
    return (surface.get_pitch(), 3) if size == 3 else (surface.get_pitch() // size, 1)


def offsets_of(spots: Array, width: int, steps: tuple[int, int]) -> Array:
    """Flat indices into a box so many pixels wide, as distances in a surface's memory."""
    row, column = steps
    offsets = spots if column == 1 else spots * column
    if gap := row - width * column:
        skipped = spots // width
        skipped *= gap
        skipped += offsets
        return skipped
    return offsets
