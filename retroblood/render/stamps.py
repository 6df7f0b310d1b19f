"""Marks as lists of pixels, made when first needed and kept for each pixel size."""

from functools import lru_cache
from threading import Lock

import numpy as np

from retroblood.arrays import Array, batches, counting, distinct, grown, newest, ragged, scramble
from retroblood.render.figures import UPRIGHT, strokes_of
from retroblood.render.figures.strokes import Strokes
from retroblood.store import shapes

_MAX_PIXELS = 1 << 21  # past this the stamps are forgotten and made again
_BATCH_PIXELS, _BATCH_STAMPS = 1 << 13, 160
_KIN_RADIUS = 7  # pixels
_POSES = np.arange(256)
# By family, the bits of a pose in which kin differ. Most stretches and slopes are never wanted.
_KIN_POSES = np.full(8, 0xFC)
_KIN_POSES[[shapes.STAR, shapes.BLOT, shapes.CRUST, shapes.TRAIL]] = 0x8F, 0xF0, 0x30, 0x3C
_OFFSET = 1 << 11


class Stamps:
    """`across` and `down` are pixels to a tile on the floor, and `rise` up a wall.

    Levels share these, and a game may load one in a thread while it draws another.
    """

    def __init__(self, across: float, down: float, rise: float, coarse: bool) -> None:
        self._across, self._down, self._rise = across, down, rise
        self._coarse = coarse  # zoomed out: specks under a pixel may vanish
        self._start = np.zeros(shapes.SHAPES, np.int64)
        self._count = np.full(shapes.SHAPES, -1, np.int64)
        self._pixels = np.zeros((0, 4), np.int16)  # x, y, grade, and a spare for alignment
        self._reach = np.zeros(shapes.SHAPES, np.int32)
        self._flat: dict[int, Array] = {}
        self._used = 0
        self._lock = Lock()

    def make_exactly(self, shape: Array) -> None:
        """Make any of some stamps that are missing, and none of their kin."""
        missing = shape[self._count.take(shape) < 0]
        # Batches keep the peak of memory low, and the waits of a thread that is drawing short.
        for part in batches(len(missing), _BATCH_STAMPS):
            with self._lock:
                self._make(missing[part])

    def _counts(self, shape: Array) -> Array:
        counts: Array = self._count.take(shape)
        if len((counts < 0).nonzero()[0]):
            if self._used > _MAX_PIXELS:
                self._count[:], self._used = -1, 0
            missing = distinct(shape[self._count.take(shape) < 0])
            self._make(missing if len(missing) > _BATCH_STAMPS else self._with_kin(missing))
            counts = self._count.take(shape)
        return counts

    def reach(self, shape: Array) -> Array:
        """How many pixels each stamp extends from its centre."""
        with self._lock:
            self._counts(shape)
            return self._reach.take(shape)

    def _entries(self, shape: Array) -> tuple[Array, Array]:
        counts = self._counts(shape)
        index = self._start.take(shape)
        index += counts
        index -= counts.cumsum()
        index = index.repeat(counts)
        index += counting(len(index))
        return index, counts

    def lay_flat(self, shape: Array, spots: Array, tints: Array, pitch: int) -> tuple[Array, Array]:
        """The spots and keys of marks that lie wholly within a flat array."""
        with self._lock:
            index, counts = self._entries(shape)
            if (table := self._flat.get(pitch)) is None:
                self._flat = newest(self._flat, 3)
                table = self._flat[pitch] = _flattened(self._pixels[: self._used], pitch)
            packed = table.take(index, mode="wrap")
        packed += ((spots << 32) + tints.view(np.uint32)).repeat(counts)
        return packed >> 32, packed.astype(np.int32)  # the key is the low word

    def lay(self, shape: Array, places: Array) -> tuple[Array, Array]:
        """Add each stamp's (x, y, grade, 0) to its mark's row of four. Also returns the counts."""
        with self._lock:
            index, counts = self._entries(shape)
            pixels = self._pixels.take(index, 0).astype(np.int32)
        pixels += places.repeat(counts, 0)
        return pixels, counts

    def _with_kin(self, missing: Array) -> Array:
        """Making a batch costs little more than making one, so small stamps bring their like."""
        family, size = shapes.family_of(missing), shapes.size_of(missing)
        small = (shapes.RADII[size] * self._across <= _KIN_RADIUS) | (family == shapes.TRAIL)
        varied = _KIN_POSES.take(family[small])[:, None]
        kin = (missing[small, None] & ~varied | _POSES & varied).ravel()
        return distinct(np.concatenate([missing, kin[self._count.take(kin) < 0]]))

    def _make(self, missing: Array) -> None:
        families = shapes.family_of(missing)
        for family in distinct(families).tolist():
            batch = missing[families == family]
            down = self._rise if family in UPRIGHT else self._down
            strokes = [self._spread(s, len(batch)) for s in strokes_of(family, batch)]
            columns = [np.concatenate(column) for column in zip(*strokes, strict=True)]
            packed = np.sort(_rasterise(batch, self._across, down, *columns))
            # Of one pixel's strokes the last has the highest grade.
            packed = packed[np.append(packed[1:] >> 4 != packed[:-1] >> 4, True)[: len(packed)]]
            counts = np.bincount(packed >> 28, minlength=len(batch))
            self._count[batch], self._start[batch] = counts, self._used + counts.cumsum() - counts
            self._pixels = grown(self._pixels, self._used + len(packed))
            pixels = self._pixels[self._used : self._used + len(packed)]
            pixels[:, 0] = (packed >> 4 & 4095) - _OFFSET
            pixels[:, 1] = (packed >> 16 & 4095) - _OFFSET
            pixels[:, 2] = packed & 15
            drawn = batch[counts > 0]
            firsts = (self._start[drawn] - self._used).astype(np.intp)
            self._reach[drawn] = np.maximum.reduceat(abs(pixels[:, :2]).max(1), firsts)
            self._extend_flat(pixels)
            self._used += len(packed)

    def _extend_flat(self, pixels: Array) -> None:
        for pitch, table in self._flat.items():
            table = self._flat[pitch] = grown(table, self._used + len(pixels))
            table[self._used : self._used + len(pixels)] = _flattened(pixels, pitch)

    def _spread(self, strokes: Strokes, count: int) -> list[Array]:
        owner = np.arange(count, dtype=np.int64)[:, None]
        fields = np.broadcast_arrays(owner, *strokes[:5], strokes.solidity)
        least = max(strokes.shows_from, 0.35 * self._coarse)
        shown = np.maximum(fields[2], fields[4]) * self._across >= least
        return [field[shown] for field in fields]


def _flattened(pixels: Array, pitch: int) -> Array:
    """Offset and grade share a word, so that both are fetched and added at once."""
    x, y, grade, _ = pixels.T.astype(np.int64)
    packed: Array = (y * pitch + x << 32) + grade
    return packed


def _rasterise(batch: Array, across: float, down: float, *strokes: Array) -> Array:
    """Every pixel of every stroke, packed as owner, y, x and grade."""
    owner, start, start_radius, end, end_radius, grade, solidity = strokes
    # A mark's centre falls somewhere within its pixel, so that small stamps differ.
    nudge = (scramble(batch, 41) - 0.5 + 1j * (scramble(batch, 42) - 0.5))[owner] * 0.9
    nudge *= shapes.family_of(batch[0]) not in UPRIGHT
    x0, y0 = start.real * across + nudge.real, start.imag * down + nudge.imag
    x1, y1 = end.real * across + nudge.real, end.imag * down + nudge.imag
    r0, r1, squash = start_radius * across, end_radius * across, across / down
    wide = np.maximum(np.maximum(r0, r1) * 1.15, 0.5)
    high = np.maximum(wide / squash, 0.5)
    left, top = np.ceil(np.minimum(x0, x1) - wide), np.ceil(np.minimum(y0, y1) - high)
    width = (np.floor(np.maximum(x0, x1) + wide) - left + 1).astype(np.int64)
    areas = width * (np.floor(np.maximum(y0, y1) + high) - top + 1).astype(np.int64)
    dx, dy = x1 - x0, (y1 - y0) * squash
    table = np.array([left - x0, top - y0, dx, dy, r0, r1 - r0, solidity])
    label = owner << 28 | (top.astype(np.int64) + _OFFSET) << 16 | grade
    label |= (left.astype(np.int64) + _OFFSET) << 4
    cuts = np.unique(areas.cumsum() // _BATCH_PIXELS, return_index=True)[1][1:]
    found = []
    for part in np.split(np.arange(len(areas)), cuts):
        stroke = part.repeat(areas[part])
        row, column = np.divmod(ragged(areas[part]), width[stroke])
        x, y, dx, dy, radius, taper, solid = table.take(stroke, 1)
        x, y = x + column, (y + row) * squash
        along = ((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12)).clip(0, 1)
        x, y = x - along * dx, y - along * dy
        packed = label[stroke] + (row << 16) + (column << 4)
        # Seeded by the pixel and the pose alone, so a blot's rim stays put as it grows.
        luck = scramble((packed >> 4 & 0xFFFFFF) + (batch[packed >> 28] & 252) * 7919, 43)
        radius = radius + along * taper
        radius += np.minimum(0.25 * radius, 0.6) * (luck - 0.5)
        on_line = (abs(x) <= 0.5) & (abs(y) <= 0.5 * squash) & (abs(x) + abs(y) / squash <= 0.9)
        inside = (x * x + y * y <= radius * radius) | on_line
        found.append(packed[inside & (luck * 97 % 1 < solid)])
    return np.concatenate(found)


@lru_cache(maxsize=6)
def stamps_for(across: float, down: float, rise: float, coarse: bool) -> Stamps:
    return Stamps(across, down, rise, coarse)
