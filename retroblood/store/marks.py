"""Small stains (stars, blots, trails, prints), a bounded list of them for each block."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from retroblood.arrays import Array, counting, grown
from retroblood.level import Level
from retroblood.store.blocks import Blocks
from retroblood.store.clock import Clock
from retroblood.store.journal import ADDED, REMOVED, Journal
from retroblood.store.ledger import Ledger
from retroblood.store.shapes import family_of

# A mark stands at map pixel (X, Y), Z pixels up a wall. BULK is the area that has fed a blot.
X, Y, Z, SHAPE, TINT, FED, UNITS, BULK = range(8)
FIELDS = 8
ON_PROP = -1  # as a Z: X and Y then count from the prop's centre
MAX_WIDTH = 2048
_SPARE = 0.6  # of the limit: how far a list may run over it
_COLUMN_BITS = 11
_RECORD = np.dtype((np.void, 4 * FIELDS))


def new_marks(x: Array, y: Array, shape: Array | int, tint: Array | int) -> Array:
    records = np.zeros((len(x), FIELDS), np.int32)
    records[:, X], records[:, Y], records[:, SHAPE], records[:, TINT] = x, y, shape, tint
    return records


def screen_y(level: Level, records: Array) -> Array:
    """The map row on which each mark shows. In side view Z names a surface, and is no height."""
    y: Array = records[:, Y] if level.view == "side" else records[:, Y] - records[:, Z]
    return y


class Marks:
    """A mark is named by its slot, which holds only until the table next changes.

    With `walls`, each block has a second list for marks up a wall, so that a shower of specks on
    the floor never takes a great blot with it.

    A list may run over its `limit` until the next `trim`, so that adding marks and evicting them,
    which cost about the same to draw, need not fall on one frame.
    """

    def __init__(
        self, blocks: Blocks, clock: Clock, journal: Journal, ledger: Ledger, walls: bool
    ) -> None:
        self._lists = 2 if walls else 1
        self._blocks, self._clock, self._journal, self._ledger = blocks, clock, journal, ledger
        self.crowded: set[int] = set()  # rows whose volume has grown since it was last checked
        self.unbounded = False  # grow the lists rather than evict
        self.count = 0
        self._serial = 1
        self._grown: set[int] = set()  # lists that may be over the limit
        self.limit = 1
        self._allocate(1, 1)

    def _allocate(self, rows: int, width: int) -> None:
        self.width = width
        self.table = np.zeros((rows, width, FIELDS), np.int32)
        # When each slot was last fed, above its column: a sorted row lists free, then oldest.
        self._order = np.tile(np.arange(width, dtype=np.int64), (rows, 1))

    @property
    def records(self) -> Array:
        return self.table.reshape(-1, FIELDS)

    @property
    def _whole(self) -> Array:
        """Each record as one element, which numpy scatters several times quicker."""
        return self.table.view(_RECORD).ravel()

    def _fit_blocks(self) -> None:
        rows = len(self.table)
        if rows < self._lists * len(self._blocks):
            self.table = grown(self.table, self._lists * len(self._blocks))
            self._order = grown(self._order, len(self.table))
            self._order[rows:] = np.arange(self.width)

    def lists_of(self, rows: Array, records: Array) -> Array:
        """The line of the table that each mark belongs in, from its block's row."""
        return rows if self._lists == 1 else 2 * rows + (records[:, Z] > 0)

    def rows_of(self, slots: Array) -> Array:
        rows: Array = slots // (self.width * self._lists)
        return rows

    def slots(self, rows: Array | None = None) -> Array:
        """Every mark in some rows, or in all."""
        self._fit_blocks()
        if rows is None:
            return np.flatnonzero(self._order >= MAX_WIDTH)
        span = self.width * self._lists
        live = self._order.reshape(-1, span).take(rows, 0) >= MAX_WIDTH
        slots: Array = live.ravel().nonzero()[0]
        slots += ((rows - counting(len(rows))) * span).take(slots // span)
        return slots

    def read(self, slot: int) -> list[int] | None:
        """The mark that is now in a slot, if any is."""
        live = 0 <= slot < self._order.size and self._order.item(slot) >= MAX_WIDTH
        return self.records[slot].tolist() if live else None

    def oldest_first(self, slots: Array) -> Array:
        ordered: Array = slots[self._order.take(slots).argsort()]
        return ordered

    def set_limit(self, limit: int) -> None:
        """Change how many marks a list keeps. Any over a new limit go at once."""
        if limit != self.limit:
            self.limit = limit
            self._fit_blocks()
            self._grown.update(range(len(self.table)))
            self.trim()
        if not self.unbounded:
            self._set_width(min(MAX_WIDTH, limit + int(limit * _SPARE)))

    def trim(self) -> None:
        """Bring every list down to the limit, oldest out first."""
        if self._grown and self.limit < self.width:
            rows = np.fromiter(sorted(self._grown), np.intp)
            order = self._order.take(rows, 0)
            order.sort(1)
            order = order[:, : -self.limit]
            slots = (order & MAX_WIDTH - 1) + (rows * self.width)[:, None]
            self._ledger.evicted += self.remove(slots.compress((order >= MAX_WIDTH).ravel()))
        self._grown.clear()

    @contextmanager
    def at_limit(self) -> Iterator[None]:
        """For a change between ticks, which must not depend on whether a trim has come yet."""
        self.trim()
        yield
        self.trim()

    def _set_width(self, width: int) -> None:
        if width == self.width:
            return
        self._fit_blocks()
        order = np.sort(self._order, 1)
        slots = np.arange(len(order))[:, None] * self.width + (order & MAX_WIDTH - 1)
        kept, order = self.records[slots[:, -width:]], order[:, -width:]
        self._allocate(len(order), width)
        self.table[:, : order.shape[1]] = kept
        self._order[:, : order.shape[1]] |= order & -MAX_WIDTH

    def add(self, rows: Array, records: Array) -> None:
        """Add marks, later ones newer. A full block gives up its oldest."""
        count = len(rows)
        if not count:
            return
        self._fit_blocks()
        records[:, FED] = self._clock.tick
        rows = self.lists_of(rows, records)
        by_row = np.left_shift(rows, 32, dtype=np.int64)  # several times quicker than `argsort`
        by_row += counting(count)
        by_row.sort()
        rows = by_row >> 32
        by_row &= 0xFFFFFFFF
        records = records.take(by_row, 0)
        firsts = rows.searchsorted(rows)
        rank = counting(count) - firsts
        touched = rows.compress(rank == 0)
        group = touched.searchsorted(rows)
        self._grown.update(touched.tolist())
        while self.unbounded and self.width < MAX_WIDTH:
            free = (self._order.take(touched, 0) < MAX_WIDTH).sum(1)
            if (rank < free.take(group)).all():
                break
            self._set_width(min(MAX_WIDTH, 2 * self.width))
        if count > self.width and rank.item(rank.argmax()) >= self.width:
            rank -= np.maximum(rows.searchsorted(rows, "right") - firsts - self.width, 0)
            kept = rank >= 0
            self._ledger.removed += int(records[~kept, UNITS].sum())
            self._ledger.evicted += count - int(kept.sum())
            rows, records, by_row, group, rank = (
                column[kept] for column in (rows, records, by_row, group, rank)
            )
        oldest = self._order.take(touched, 0)
        oldest.sort(1)
        oldest = oldest.take(group * self.width + rank)
        columns = oldest & MAX_WIDTH - 1
        slots = rows * self.width + columns
        self._ledger.evicted += self._write_off(slots.compress(oldest >= MAX_WIDTH))
        self._order.ravel()[slots] = (by_row + self._serial) << _COLUMN_BITS | columns
        self._serial += count
        self._whole[slots] = records.view(_RECORD).ravel()
        self.count += len(slots)
        self._account(slots, records[:, UNITS])
        self._journal.note(ADDED, records)

    def restore(self, rows: Array, records: Array) -> None:
        """Add saved marks, oldest first, with the ticks at which they were fed."""
        fed = records[:, FED].copy()
        self.add(rows, records)
        self.records[self.oldest_first(self.slots()), FED] = fed

    def rewrite(self, slots: Array, records: Array, *, fed: bool = False) -> None:
        """Change marks where they stand. The caller answers for any units gained or lost."""
        if not len(slots):
            return
        old = self.records.take(slots, 0)
        if fed:
            records[:, FED] = self._clock.tick
            serials = np.arange(self._serial, self._serial + len(slots), dtype=np.int64)
            self._order.put(slots, serials << _COLUMN_BITS | slots % self.width)
            self._serial += len(slots)
        self.records[slots] = records
        self._account(slots, records[:, UNITS] - old[:, UNITS])
        redrawn = (old[:, SHAPE : TINT + 1] != records[:, SHAPE : TINT + 1]).any(1)
        if redrawn.any():
            self._journal.note(REMOVED, old[redrawn])
            self._journal.note(ADDED, records[redrawn])

    def remove(self, slots: Array) -> int:
        """Remove marks, and count their units as removed. Returns how many went."""
        self._order.put(slots, slots % self.width)
        return self._write_off(slots)

    def _write_off(self, slots: Array) -> int:
        if len(slots):
            old = self.records.take(slots, 0)
            self.count -= len(slots)
            self._ledger.removed -= self._account(slots, -old[:, UNITS])
            self._journal.note(REMOVED, old)
        return len(slots)

    def _account(self, slots: Array, units: Array) -> int:
        carrying = units.nonzero()[0]
        total = 0
        if len(carrying):
            rows = self.rows_of(slots[carrying]).tolist()
            for row, change in zip(rows, units[carrying].tolist(), strict=True):
                self._blocks.volume[row] += change
                self.crowded.add(row)
                total += change
        return total

    def find(self, places: Array, family: int) -> Array:
        """The slot of the newest mark of a family at each (x, y, z), or -1."""
        rows = self.lists_of(self._blocks.rows_at(places[:, X], places[:, Y]), places)
        self._fit_blocks()
        records, seniority = self.table.take(rows, 0), self._order.take(rows, 0) >> _COLUMN_BITS
        for field in (X, Y, Z):
            seniority *= records[..., field] == places[:, field, None]
        seniority *= family_of(records[..., SHAPE]) == family
        slots: Array = rows * self.width + seniority.argmax(1)
        return np.where(seniority.any(1), slots, -1)
