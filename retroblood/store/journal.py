"""Recent changes to the store, so that a picture of it can catch up without starting again."""

from collections import deque
from itertools import islice

from retroblood.arrays import Array
from retroblood.box import Box

ADDED, REMOVED, POOLED = range(3)
type Entry = tuple[int, Array | Box]  # mark records, or the map pixels in which a pool changed
_MAX_WEIGHT = 1 << 17
_BOX_WEIGHT = 32


def _weight(change: Array | Box) -> int:
    return _BOX_WEIGHT + len(change)


class Journal:
    def __init__(self) -> None:
        self.revision = 0
        self._entries: deque[Entry] = deque()
        self._weight = 0

    def note(self, what: int, change: Array | Box) -> None:
        self._entries.append((what, change))
        self.revision += 1
        self._weight += _weight(change)
        while self._weight > _MAX_WEIGHT:
            self._weight -= _weight(self._entries.popleft()[1])

    def break_off(self) -> None:
        """Make every picture start again."""
        self._entries.clear()
        self._weight = 0
        self.revision += 1

    def remembers(self, revision: int) -> bool:
        return self.revision - revision <= len(self._entries)

    def since(self, revision: int) -> list[Entry]:
        """The changes after a revision that it `remembers`, newest first."""
        return list(islice(reversed(self._entries), self.revision - revision))
