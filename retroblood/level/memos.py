"""What has been worked out from the terrain, kept until that changes."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import product
from typing import Any

from retroblood.box import Box

PAGE_BITS = 4
_MOST_PLAIN = 1 << 13  # entries
type Memo = dict[Any, Any]
type Pages = defaultdict[tuple[int, int], Memo]  # by (x >> PAGE_BITS, y >> PAGE_BITS)


class Memos:
    def __init__(self) -> None:
        self._plain: dict[Hashable, Memo] = {}
        self._paged: dict[tuple[Hashable, tuple[int, int]], Pages] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Memos, ()

    def plain(self, name: Hashable) -> Memo:
        """Any change empties it, as does overfilling."""
        memo = self._plain.get(name)
        if memo is None or len(memo) > _MOST_PLAIN:
            memo = self._plain[name] = {}
        return memo

    def paged(self, name: Hashable, reach: tuple[int, int], most: int) -> Pages:
        """For what is slow to find and follows from the pixels within `reach` of its own.

        A change empties only the pages near it. `most` counts pages.
        """
        pages = self._paged.get((name, reach))
        if pages is None or len(pages) > most:
            pages = self._paged[name, reach] = defaultdict(dict)
        return pages

    def forget(self, changed: Box) -> None:
        self._plain.clear()
        for (_, reach), pages in self._paged.items():
            for page in pages_under(changed.padded(*reach), PAGE_BITS, pages):
                del pages[page]


def pages_under(box: Box, bits: int, pages: dict[tuple[int, int], Any]) -> list[tuple[int, int]]:
    """Those of some squares, named by their corners shifted by `bits`, that a box touches."""
    left, top, right, bottom = (side >> bits for side in box)
    columns, rows = range(left, right + 1), range(top, bottom + 1)
    if len(columns) * len(rows) < len(pages):
        return [page for page in product(columns, rows) if page in pages]
    return [(column, row) for column, row in pages if column in columns and row in rows]
