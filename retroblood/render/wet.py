"""The pool pixels that have yet to dry, so that drying touches only those whose time has come."""

from collections.abc import Callable

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.render.grades import NEVER, next_stage_at

_MAX_BATCHES = 256


class WetPixels:
    """Remembers spots and their keys. An entry lapses when its spot's key changes."""

    def __init__(self, keys_at: Callable[[Array], Array]) -> None:
        self._keys_at = keys_at
        self._entries: Array = np.zeros((3, 0), np.int32)  # spot, key, and when it next dries
        self._added: list[Array] = []
        self._waiting = 0

    def add(self, spots: Array, now: int) -> None:
        entries = np.empty((3, len(spots)), np.int32)
        entries[0], entries[1] = spots, self._keys_at(spots)
        entries[2] = next_stage_at(entries[1], now)
        self._added.append(entries)
        self._waiting += len(spots)
        if len(self._added) > _MAX_BATCHES:
            self._gather()

    def _gather(self) -> None:
        if not self._added:
            return
        entries = np.concatenate([self._entries, *self._added], 1)
        self._added.clear()
        if self._waiting > entries.shape[1] // 4:
            current = self._keys_at(entries[0]) == entries[1]
            entries, self._waiting = entries.compress(current & (entries[2] < NEVER // 2), 1), 0
        self._entries = entries

    def dry(self, now: int) -> Array:
        """The spots that have reached another stage."""
        self._gather()
        spots, keys, due = self._entries
        ripe = (due <= now).nonzero()[0]
        due[ripe] = next_stage_at(keys.take(ripe), now)
        dried: Array = spots.take(ripe).astype(np.intp)
        return dried

    def scroll(self, old: Box, new: Box, kept: Box) -> None:
        """Renumber the spots after their array's box has moved, keeping those within `kept`."""
        entries = np.concatenate([self._entries, *self._added], 1)
        self._added.clear()
        rows, columns = np.divmod(entries[0], old.width)
        self._entries = entries.compress(kept.holds(columns + old.left, rows + old.top), 1)
        self._entries[0] += (old.top - new.top) * old.width + old.left - new.left
