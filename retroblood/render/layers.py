"""The two layers of an artwork, marks and pools. Each says where it has changed."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, batches
from retroblood.box import NOWHERE, Box
from retroblood.render.bumps import Bumps
from retroblood.render.pools import pool_strips
from retroblood.render.raster import Raster
from retroblood.render.reach import cut_by, reaching
from retroblood.render.spatter import KEY, mark_pixels, shows_only_floor
from retroblood.render.strips import STRIP, STRIP_BITS, Strips, as_items, widened
from retroblood.render.underneath import marks_under, without_fleeting
from retroblood.store.marks import SHAPE, TINT, X, Y

_GONE = np.int32(-(1 << 31))  # a bit that no key uses
_ONE_MARK = 1 << 46  # in a tally, above the sum of the keys
_BATCH = 1024  # marks
_WIDEST_GUTTER = 256
_MERGE_WITHIN = 192  # pixels


class Laid(NamedTuple):
    """Where some pixels are."""

    slots: Array
    cells: Array


class MarkLayer:
    """Holds each pixel's topmost key, and a tally: the sum of all its keys, and their number."""

    def __init__(self, raster: Raster, strips: Strips) -> None:
        self._raster, self._strips = raster, strips
        strips.add_plane("marks", np.int32)
        strips.add_plane("tallies", np.int64)
        self._window, self._plain = NOWHERE, False

    @staticmethod
    def gutter_for(raster: Raster) -> int:
        """The room on each side of an artwork that lets a mark at its edge be laid uncut, or 0."""
        reach = raster.store.mark_reach[0] + STRIP & -STRIP
        return reach if raster.grain == 1 and reach <= _WIDEST_GUTTER else 0

    def keep_to(self, window: Box) -> None:
        raster, level = self._raster, self._raster.store.level
        self._window = window
        near, shown = window.padded(*raster.store.mark_reach), window.overlap(level.terrain.bounds)
        # With nothing to cut them but the edges of strips, marks are laid in far fewer steps.
        self._plain = bool(self.gutter_for(raster)) and shown == widened(shown)
        self._plain = self._plain and shows_only_floor(level, near)
        self._corner = np.array([[near.left], [near.top], [0]], np.int32)
        self._extent = np.array([[near.width], [near.height], [1]], np.uint32)

    def draw(self, area: Box) -> list[Array]:
        """Lay every mark on an area that has none."""
        raster, store = self._raster, self._raster.store
        near = raster.map_under_art(area.overlap(raster.art_bounds).padded(1, 1))
        marks, touched = store.marks_near(near), []
        for part in batches(len(marks), _BATCH):
            records = store.marks.records.take(marks[part], 0)
            if not self._plain:  # cutting a mark to its surface costs much more than this
                records = reaching(raster, records, near)
            laid, keys = self._lay(records, area)
            self._add(laid.cells, keys)
            touched.append(laid.slots)
        return touched

    def swap(self, added: list[Array], removed: list[Array], came_and_went: bool) -> Laid:
        """Laying marks has a high fixed cost, so those that come and go share it."""
        records, came = np.concatenate(added + removed), sum(map(len, added))
        if came_and_went:
            records, came = without_fleeting(records, came)
        if removed:
            records[came:, TINT] |= _GONE
        laid, keys = self._lay(records, self._window)
        split = int(np.count_nonzero(keys >= 0)) if removed else len(keys)
        lost = self._remove(laid.cells[split:], keys[split:] ^ _GONE) if split < len(keys) else None
        if split:
            self._add(laid.cells[:split], keys[:split])
        if lost:
            self._look_under(*lost)
        return laid

    def redo(self, changed: Box, removed: list[Array]) -> list[Array]:
        """Walls have changed in a box of map pixels, so any mark that reaches it may be cut anew.

        Those `removed` since were not cut as they had been when they came.
        """
        raster = self._raster
        shown = raster.store.level.faces.shown_by(changed).padded(raster.grain, raster.grain)
        upset = Box.round_all([shown, *cut_by(raster, removed, changed)])
        area = widened(raster.art_under_map(upset)).overlap(self._window)
        slots = self._strips.slots_in(area)
        self._strips.wipe("marks", slots)
        self._strips.wipe("tallies", slots)
        return [slots, *self.draw(area)] if area.area else []

    def _lay(self, records: Array, area: Box) -> tuple[Laid, Array]:
        """Some marks' pixels within an area, and their keys."""
        raster, strips = self._raster, self._strips
        if self._plain and area is self._window:
            spots, keys = self._lay_uncut(records)
        else:
            pixels = mark_pixels(raster, records, area.overlap(raster.art_bounds))
            spots, keys = strips.spots_of(pixels[:, X], pixels[:, Y]), pixels[:, KEY].copy()
        slots = strips.slots_at(spots >> STRIP_BITS)
        spots &= STRIP - 1
        spots |= slots << STRIP_BITS
        return Laid(slots, spots), keys

    def _lay_uncut(self, records: Array) -> tuple[Array, Array]:
        columns = np.ascontiguousarray(records.T[: TINT + 1])
        near = (columns[:SHAPE] - self._corner).view(np.uint32) < self._extent
        if np.count_nonzero(near) < near.size:
            columns = columns.compress(near.all(0), 1)
        spots, pitch = self._strips.spots_of(columns[X], columns[Y]), self._strips.box.width
        return self._raster.stamps.lay_flat(columns[SHAPE], spots, columns[TINT], pitch)

    def _add(self, cells: Array, keys: Array) -> None:
        planes = self._strips.planes
        np.maximum.at(planes["marks"].ravel(), cells, keys)
        np.add.at(planes["tallies"].ravel(), cells, _tally(keys))

    def _remove(self, cells: Array, keys: Array) -> tuple[Array, Array] | None:
        """Returns the cells whose tops are now unknown, and the keys that they lost."""
        planes = self._strips.planes
        tops, tallies = planes["marks"].ravel(), planes["tallies"].ravel()
        np.subtract.at(tallies, cells, _tally(keys))
        # With one mark left or none, the tally is the key.
        left = tallies.take(cells, mode="wrap")
        crowded, lost = (left >= 2 * _ONE_MARK).nonzero()[0], cells[:0]
        if len(crowded):
            shared, keys = cells.take(crowded), keys.take(crowded)
            left[crowded] = top = tops.take(shared)
            lost = ((top == keys) & (shared >= STRIP)).nonzero()[0]
        tops[cells] = left.astype(np.int32)
        if not len(lost):  # usual, because the oldest go first
            return None
        tops[shared.take(lost)] = 0
        return shared.take(lost), keys.take(lost)

    def _look_under(self, cells: Array, keys: Array) -> None:
        strips = self._strips
        # A mark that has grown has covered most of its own cells again.
        bare = (strips.planes["marks"].take(cells) < keys).nonzero()[0]
        if not len(bare):
            return
        cells, keys = cells.take(bare), keys.take(bare)
        x, y = strips.corners(strips.planes["place"].take(cells >> STRIP_BITS))
        x += cells & STRIP - 1
        records = marks_under(self._raster, x, y, keys)
        # Where marks must be cut, each pixel may cost a ray.
        laid, keys = self._lay(records, self._window if self._plain else Box.holding(x, y))
        np.maximum.at(strips.planes["marks"].ravel(), laid.cells, keys)


def _tally(keys: Array) -> Array:
    tally = keys.astype(np.int64)
    tally += _ONE_MARK
    return tally


class PoolLayer:
    def __init__(self, raster: Raster, strips: Strips) -> None:
        self._raster, self._strips, self._bumps = raster, strips, Bumps(raster)
        strips.add_plane("pools", np.int32)

    def draw(self, *areas: Box) -> list[Array]:
        """Lay every pool on some areas of whole strips that have none."""
        strips, found = self._strips, list(pool_strips(self._raster, self._bumps, areas))
        if not found:
            return []
        columns, rows, keys = map(np.concatenate, zip(*found, strict=True))
        places = strips.spots_of(columns << STRIP_BITS, rows) >> STRIP_BITS
        slots = strips.slots_at(places, distinct=len(areas) == 1)
        as_items(strips.planes["pools"]).put(slots, as_items(keys))
        return [slots]

    def repaint(self, changed: list[Box], window: Box) -> list[Array]:
        """Pools have changed in some boxes of map pixels."""
        raster, grain = self._raster, self._raster.grain
        left, top, right, bottom = raster.map_under_art(window.padded(2, 2))
        groups: dict[tuple[int, int], list[Box]] = {}
        for box in changed:
            x0, y0, x1, y1 = box
            if x0 < right and y0 < bottom and x1 > left and y1 > top:
                near = x0 // (_MERGE_WITHIN * grain), y0 // (_MERGE_WITHIN * grain)
                groups.setdefault(near, []).append(box)
        spans = (Box.round_all(boxes).padded(grain, grain) for boxes in groups.values())
        areas = [widened(raster.art_under_map(span)).overlap(window) for span in spans]
        if not (areas := [area for area in areas if area.area]):
            return []
        slots = np.concatenate([self._strips.slots_in(area) for area in areas])
        self._strips.wipe("pools", slots)
        return [slots, *self.draw(*areas)]

    def upset_by(self, changed: Box) -> list[Box]:
        """Walls have changed in a box of map pixels. Returns those that need a `repaint`."""
        return [self._raster.store.level.faces.shown_by(changed), *self._bumps.forget_near(changed)]
