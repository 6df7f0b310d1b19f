"""Clipping many small stamps to a view, with one number for each pixel."""

import numpy as np

from retroblood.arrays import Array

# A word is a pixel's spot in memory, its distance from the left edge and that from the right, in
# fields of 31, 16 and 16 bits. Words add as places do, and out of view some field's sign is set.
_FROM_LEFT, _FROM_RIGHT = 1 << 31, 1 << 47
_SPOT_AND_SIGNS = np.array(_FROM_LEFT - 1 | _FROM_LEFT << 15 | _FROM_RIGHT << 15)


class Clipper:
    """`beyond` is how far from place 0 a view may start, plus the reach of the largest stamp."""

    def __init__(self, size: tuple[int, int], steps: tuple[int, int], beyond: int) -> None:
        (width, height), (row, column) = size, steps
        self.last = (height - 1) * row + (width - 1) * column
        self._last = np.array(self.last)
        self._first = (width - 1) * _FROM_RIGHT
        self._across, self._down = column + _FROM_LEFT - _FROM_RIGHT, row
        self._steps = np.array(self._across), np.array(self._down)
        self._furthest = np.array(max(size) + beyond, np.uint64)

    def offsets_of(self, x: Array, y: Array) -> Array:
        """What to add to a word, to move it by some pixels."""
        offsets: Array = x.astype(np.int64) * self._across + y * self._down
        return offsets

    def words_of(self, places: Array, left: int, top: int) -> Array:
        """Uses up some places, [x or y, stamp], in which the view starts at (`left`, `top`).

        Stamps at negative places must be out of view.
        """
        unsigned = places.view(np.uint64)
        np.minimum(unsigned, self._furthest, out=unsigned)
        words: Array = places[0] * self._steps[0]
        words += places[1] * self._steps[1]
        words += self._first - left * self._across - top * self._down
        return words

    def spots_of(self, words: Array) -> tuple[Array, Array]:
        """Uses up some words. Those out of view become `last`, so also returns which really are."""
        words &= _SPOT_AND_SIGNS
        corner = (words == self._last).nonzero()[0]
        return np.minimum(words, self._last, out=words), corner
