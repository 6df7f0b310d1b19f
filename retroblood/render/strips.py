"""Memory for the stained part of a picture only, in short strips of pixels."""

from typing import Any

import numpy as np

from retroblood.arrays import NO_INDICES, Array, counting
from retroblood.box import Box

STRIP_BITS = 3
STRIP = 1 << STRIP_BITS  # pixels: fetching this many costs little more than fetching one
BATCH = 3072  # strips worked on at once
LANES = np.arange(STRIP)
FREED = -1  # the place of a slot that is not in use
_CLEAN = -1  # in the table of slots
_FIRST_SLOTS = 4096
ITEMS = {size: np.dtype(f"V{size * STRIP}") for size in (1, 2, 3, 4, 8)}  # by bytes to a pixel
_WORDS = {size: np.dtype(f"u{size}") for size in (1, 2, 4)}


def widened(box: Box) -> Box:
    """The whole strips that a box touches."""
    left, top, right, bottom = box
    return Box(left & -STRIP, top, right + STRIP - 1 & -STRIP, bottom)


def as_items(rows: Array) -> Array:
    """Each strip as one element, which numpy scatters several times quicker."""
    return rows.view(ITEMS[rows.itemsize]).ravel()


def any_lane(chosen: Array) -> Array:
    """For each strip of a boolean array, whether any of its pixels is set."""
    return chosen.view(np.uint64).ravel().astype(bool)


def any_in_row(chosen: Array) -> Array:
    """`any(1)` for rows of up to four, which is slow unless they are read as one word."""
    if chosen.shape[1] != 3:
        return chosen.view(_WORDS[chosen.shape[1]]).ravel().astype(bool)
    some: Array = chosen[:, 0] | chosen[:, 1] | chosen[:, 2]
    return some


class Strips:
    """Gives each stained strip of `box` a slot: a row in each of the `planes`.

    A strip's place counts strips from the box's corner, and a pixel's spot counts pixels. A cell
    is a pixel's index in a flat plane. Whatever lies outside the opened area shares slot 0.
    """

    def __init__(self, box: Box) -> None:
        self.box, self.columns = box, box.width >> STRIP_BITS
        self.planes: dict[str, Array] = {"place": np.full(_FIRST_SLOTS, FREED, np.int64)}
        self.size, self._room = 1, _FIRST_SLOTS
        self.cramped: list[str] = []  # planes that will soon be too short
        self.numbering = 0  # goes up when slots or places change their meaning
        self.claimed: list[tuple[Array, Array]] = []  # slots and places, until `forget_claims`
        self.freed = NO_INDICES  # the slots last released, likewise
        self.claims = 0
        self.renumbered = NO_INDICES, NO_INDICES  # the slots and places of the latest numbering
        self._slot_at = np.zeros(box.height * self.columns, np.int32)
        self._spare = NO_INDICES

    def add_plane(self, name: str, dtype: Any, lanes: bool = True) -> None:
        self.planes[name] = np.zeros((self._room, STRIP) if lanes else self._room, dtype)

    def keep_planes(self, names: tuple[str, ...]) -> None:
        self.planes = {name: self.planes[name] for name in names}
        self.cramped = [name for name in self.cramped if name in names]

    def forget_claims(self) -> None:
        self.claimed, self.freed = [], NO_INDICES

    @property
    def is_wasteful(self) -> bool:
        return len(self._spare) > self.size // 3 + _FIRST_SLOTS

    def grid(self, area: Box) -> Array:
        """The slots of the strips that an area within the box touches. Clean is 0 or less."""
        left, top, right, bottom = area
        x, y = self.box.left, self.box.top
        columns = slice(left - x >> STRIP_BITS, right - x + STRIP - 1 >> STRIP_BITS)
        return self._slot_at.reshape(-1, self.columns)[top - y : bottom - y, columns]

    def open(self, area: Box) -> None:
        """Let an area hold stains."""
        if area.area:
            self.grid(area)[:] = _CLEAN

    def slots_in(self, area: Box) -> Array:
        area = area.overlap(self.box)
        if not area.area:
            return NO_INDICES
        slots = self.grid(area).ravel()
        return slots.compress(slots > 0).astype(np.intp)

    def in_use(self) -> tuple[Array, Array]:
        """The slots that hold strips, and their places."""
        places = self.planes["place"]
        slots = (places[: self.size] != FREED).nonzero()[0]
        return slots, places.take(slots)

    def are_in_use(self, places: Array) -> Array:
        used: Array = self._slot_at.take(places) > 0
        return used

    def distinct(self, slots: list[Array]) -> Array:
        """Each of some slots once, but for slot 0."""
        listed = np.zeros(self.size, bool)
        for some in slots:
            listed[some] = True
        listed[0] = False
        return listed.nonzero()[0]

    def cells_at(self, spots: Array) -> Array:
        """Uses up some spots. Those that are clean are in slot 0, which this wipes for them."""
        for plane in self.planes.values():
            if plane.ndim > 1:
                plane[0] = 0
        slots = self._slot_at.take(spots >> STRIP_BITS)
        slots &= ~slots >> 31
        spots &= STRIP - 1
        spots += slots << STRIP_BITS
        return spots

    def slots_in_columns(self, first: int, end: int) -> Array:
        left, top, _, bottom = self.box
        return self.slots_in(Box(left + first * STRIP, top, left + end * STRIP, bottom))

    def slot_at(self, column: int, row: int) -> int:
        slot: int = self._slot_at.item(row * self.columns + column)
        return slot

    def corners(self, places: Array) -> tuple[Array, Array]:
        """The pixel at which each strip starts."""
        rows = places // self.columns
        return (places - rows * self.columns << STRIP_BITS) + self.box.left, rows + self.box.top

    def spots_of(self, x: Array | int, y: Array) -> Array:
        left, top, right, _ = self.box
        spots: Array = y.astype(np.int64) * (right - left) + x
        spots -= top * (right - left) + left
        return spots

    def slots_at(self, places: Array, distinct: bool = False) -> Array:
        """Those that are clean are given slots, whose rows the last owner left clean."""
        slots = self._slot_at.take(places, mode="clip")
        missing = (slots == _CLEAN).nonzero()[0]
        if len(missing) == len(places) and distinct:
            return self._claim(places)
        if len(missing):
            wanted = places.take(missing)
            self._slot_at[wanted] = missing  # of a strip listed twice, one entry wins
            self._claim(wanted.compress(self._slot_at.take(wanted) == missing))
            slots[missing] = self._slot_at.take(wanted)
        return slots.astype(np.intp)

    def _claim(self, places: Array) -> Array:
        slots, self._spare = self._spare[: len(places)], self._spare[len(places) :]
        if more := len(places) - len(slots):
            slots = np.concatenate((slots, counting(more) + self.size))
            self.size += more
            if self.size > self._room - self._room // 8:
                self._room = self.size + self.size // 3 + _FIRST_SLOTS
                self.cramped = list(self.planes)
            while self.size > self._least_room():
                self.make_room()
        self._slot_at[places] = slots
        self.planes["place"][slots] = places
        self.claimed.append((slots, places))
        self.claims += len(slots)
        return slots

    def _least_room(self) -> int:
        return min(len(self.planes[name]) for name in self.cramped) if self.cramped else self._room

    def make_room(self) -> None:
        """Enlarge one of the `cramped` planes. Together they would make a frame slow."""
        name = self.cramped.pop()
        plane = self.planes[name]
        self.planes[name] = np.zeros((self._room, *plane.shape[1:]), plane.dtype)
        self.planes[name][: len(plane)] = plane

    def wipe(self, plane: str, slots: Array) -> None:
        items = as_items(self.planes[plane])
        items.put(slots, np.zeros(1, items.dtype))

    def release(self, slots: Array) -> None:
        places = self.planes["place"]
        self._slot_at[places.take(slots)] = _CLEAN
        places[slots] = FREED
        self.freed, self._spare = slots, np.concatenate((slots, self._spare))

    def move(self, box: Box, kept: Box) -> None:
        """Go to another box, with only the whole strips of `kept` open."""
        gone = np.concatenate([NO_INDICES, *map(self.slots_in, self.box.without(kept))])
        for name, plane in self.planes.items():
            if plane.ndim > 1:
                self.wipe(name, gone)
        self.release(gone)
        slots, places = self.in_use()
        x, y = self.corners(places)
        self.box, self.columns = box, box.width >> STRIP_BITS
        self.planes["place"][slots] = self.spots_of(x, y) >> STRIP_BITS
        if len(self._slot_at) == box.height * self.columns:
            self._slot_at[:] = 0
        else:
            self._slot_at = np.zeros(box.height * self.columns, np.int32)
        self.open(kept)
        self._number(slots)
        if self.is_wasteful:
            self.pack()

    def pack(self) -> None:
        """Close the gaps, and put the strips in the order of their places."""
        slots = self.slots_in(self.box)
        self.size, self.cramped = len(slots) + 1, []
        self._room = min(self._room, 2 * self.size + _FIRST_SLOTS)  # so memory follows the blood
        for name, plane in self.planes.items():
            self.planes[name] = np.zeros((self._room, *plane.shape[1:]), plane.dtype)
            plane.take(slots, 0, out=self.planes[name][1 : self.size], mode="wrap")
        self.planes["place"][0] = FREED
        self._spare = NO_INDICES
        self._number(counting(self.size)[1:])

    def _number(self, slots: Array) -> None:
        """These are all the slots in use, whose numbers or places are new."""
        self.renumbered = slots, self.planes["place"].take(slots)
        self._slot_at[self.renumbered[1]] = slots
        self.numbering += 1
