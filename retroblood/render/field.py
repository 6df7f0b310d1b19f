"""The stain on every pixel round a camera, kept in step with the store by touching only changes."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import Array, shift_in_place
from retroblood.box import NOWHERE, Box
from retroblood.render.bumps import Bumps
from retroblood.render.grades import BLOB, codes_of, drawn_time, pool_time, topmost
from retroblood.render.pools import cover, pool_pixels
from retroblood.render.raster import Raster
from retroblood.render.spatter import KEY, mark_pixels, shows_only_floor
from retroblood.render.underneath import marks_under
from retroblood.render.wet import WetPixels
from retroblood.store.journal import ADDED, POOLED, REMOVED, Entry
from retroblood.store.marks import SHAPE, TINT, X, Y, Z

MARGIN = 160  # pixels that the camera can move either way before anything is copied
STRIP_BITS = 3
STRIP = 1 << STRIP_BITS  # pixels: a box starts and ends on a multiple of this
_LEAD = 56  # how far past the view the window grows at a time
_GONE = np.int32(-(1 << 31))  # a bit that no key uses
_COUNT_BITS = 16


class Change(NamedTuple):
    """Pixels as flat places in the field's box, some maybe twice, and their codes. Clean is 0."""

    spots: Array
    codes: Array


def box_round(view: Box, size: tuple[int, int]) -> Box:
    width, height = size[0] + 2 * (MARGIN + STRIP) & -STRIP, size[1] + 2 * MARGIN
    return Box(0, 0, width, height).moved(view.left - MARGIN & -STRIP, view.top - MARGIN)


def _pool_keys(words: Array, spots: Array) -> Array:
    return words[1:].take(spots.astype(np.intp) << 2)


def _tally(keys: Array) -> Array:
    tally: Array = keys.astype(np.int64) << _COUNT_BITS
    tally += 1
    return tally


class Field:
    """Has room for `box`, and is up to date within `window`. Both are in surface pixels."""

    def __init__(self, raster: Raster, view: Box) -> None:
        self.raster, self.view_size = raster, (view.width, view.height)
        self._store, self._bumps = raster.store, Bumps(raster)
        self.box, self.window = box_round(view, self.view_size), NOWHERE
        self.pitch = self.box.width
        self.generation = 0  # goes up whenever it starts again from clean
        self._seen = (-1, -1, -1)
        self._touched: list[Array] = []
        self._interior = NOWHERE
        self._fresh = False

    @property
    def terrain_revision(self) -> int:
        return self._seen[1]

    def can_show(self, view: Box) -> bool:
        return self.window.encloses(view)

    def can_reach(self, view: Box) -> bool:
        """Whether a view is this camera's, moved a little, rather than another's."""
        width, height = self.view_size
        fits = view.width <= width and view.height <= height
        return fits and self.window.padded(MARGIN, MARGIN).encloses(view)

    def places(self, spots: Array) -> tuple[Array, Array]:
        rows = spots // self.pitch
        return spots - rows * self.pitch + self.box.left, rows + self.box.top

    def follow(self, view: Box) -> Change | None:
        """Catch up with the store and the view. The box may move, and then so does every spot."""
        store = self._store
        now = store.journal.revision, store.level.terrain.revision, drawn_time(store.clock.now)
        shown = self.window.encloses(view) and not self._fresh
        if shown and now == self._seen:
            return None
        (revision, terrain, time), self._seen = self._seen, now
        entries = store.journal.since(revision) if self.generation else None
        if entries is None:
            self._restart(view)
        else:
            if not (shown or self.box.encloses(view)):
                self._scroll(box_round(view, self.view_size))
            if terrain != now[1]:
                self._interior = NOWHERE
            self._replay(entries)
            if terrain != now[1]:
                self._redo(store.level.terrain.changed_since(terrain))
            if time != now[2]:
                self._dry(time, now[2])
            if not shown:
                self._grow(view)
        touched, self._touched = self._touched, []
        if not touched:
            return None
        return self._change(np.concatenate(touched) if len(touched) > 1 else touched[0])

    def stained(self, area: Box) -> Change:
        """Every stained pixel of an area."""
        area = area.overlap(self.window)
        if not area.area:
            return self._change(np.zeros(0, np.intp))
        part = area.within(self.box)
        return self._change(self._spots_of(self._cells.view(np.int64)[part][..., 0] != 0, area))

    def _change(self, spots: Array) -> Change:
        pairs = self._pairs.take(spots + spots).view(np.int32)
        marks, pools = pairs[::2].copy(), pairs[1::2].copy()
        keys = topmost(marks, pools, len(self._store.kinds) > 1)
        return Change(spots, codes_of(keys, self._seen[2]))

    def _spots_of(self, chosen: Array, area: Box) -> Array:
        spots = np.flatnonzero(chosen)
        spots += spots // area.width * (self.pitch - area.width)
        spots += (area.top - self.box.top) * self.pitch + area.left - self.box.left
        return spots

    def _restart(self, view: Box) -> None:
        self.generation += 1
        self.box = box_round(view, self.view_size)
        # Each pixel's words lie together, so that one fetch from memory brings them all: its
        # topmost mark's key, its pool's key, and a tally of all its marks' keys and their number.
        self._cells = np.zeros((self.box.height, self.pitch, 4), np.int32)
        self._tops, self._pools = self._cells.reshape(-1), self._cells[..., 1]
        self._pairs = self._tops.view(np.int64)
        self._tallies = self._pairs[1:]
        self._wet = WetPixels(partial(_pool_keys, self._tops))
        self._set_window(view)
        self._fresh = True  # its lead waits for the next frame, since this one is slow enough
        self._expose(self.window)

    def _set_window(self, window: Box) -> None:
        self.window = window
        raster, level = self.raster, self._store.level
        # Marks that stand this far in need no clipping, and are laid in far fewer steps.
        across, down = self._store.mark_reach
        plain = raster.is_direct and raster.grain == 1 and shows_only_floor(level, window)
        inner = window.overlap(level.terrain.bounds).padded(-across, -down)
        self._interior = inner if plain and inner.area else NOWHERE

    def _scroll(self, box: Box) -> None:
        kept = self.window.overlap(box)
        shift_in_place(self._cells, self.box.left - box.left, self.box.top - box.top)
        self._wet.scroll(self.box, box, kept)
        self.box = box
        self._set_window(kept)

    def _grow(self, view: Box) -> None:
        old = self.window
        if self._fresh:
            self._fresh, view = False, view.padded(1, 1)
        window = Box(
            old.left if old.left <= view.left else view.left - _LEAD,
            old.top if old.top <= view.top else view.top - _LEAD,
            old.right if old.right >= view.right else view.right + _LEAD,
            old.bottom if old.bottom >= view.bottom else view.bottom + _LEAD,
        ).overlap(self.box)
        for strip in window.without(old):
            self._expose(strip)
        self._set_window(window)

    def _flat(self, pixels: Array) -> Array:
        start = self.box.top * self.pitch + self.box.left
        spots: Array = pixels[:, Y].astype(np.intp) * self.pitch + pixels[:, X] - start
        return spots

    def _pixels_of(self, records: Array, area: Box) -> tuple[Array, Array]:
        """The spots and keys of some marks' pixels within an area."""
        raster = self.raster
        if area is not self.window or self._interior is NOWHERE:
            pixels = mark_pixels(raster, records, raster.art_under_surface(area))
            pixels = raster.enlarge(pixels, area)
            return self._flat(pixels), np.ascontiguousarray(pixels[:, KEY])
        columns = records.T.astype(np.int64, order="C")
        inside = self._interior.holds(columns[X], columns[Y])
        inside &= columns[Z] == 0
        rest = (~inside).nonzero()[0]
        if len(rest):
            columns = columns.compress(inside, 1)
        start = columns[Y] * self.pitch + columns[X] - (self.box.top * self.pitch + self.box.left)
        laid = raster.stamps.lay_flat(columns[SHAPE], start, columns[TINT], self.pitch)
        if not len(rest):
            return laid
        edge = self._pixels_of(records.take(rest, 0), Box(*area))
        return np.concatenate((laid[0], edge[0])), np.concatenate((laid[1], edge[1]))

    def _add_marks(self, spots: Array, keys: Array) -> None:
        np.maximum.at(self._tops, spots << 2, keys)
        np.add.at(self._tallies, spots + spots, _tally(keys))
        self._touched.append(spots)

    def _swap_marks(self, added: list[Array], removed: list[Array]) -> None:
        if added and removed and self._interior is NOWHERE:
            # Cutting marks to the walls has a high fixed cost, so both go through it together.
            records = np.concatenate(added + removed)
            records[sum(map(len, added)) :, TINT] |= _GONE
            spots, keys = self._pixels_of(records, self.window)
            split = int(np.count_nonzero(keys >= 0))
            self._add_marks(spots[:split], keys[:split])
            self._remove_marks(spots[split:], keys[split:] ^ _GONE)
            return
        for batches, apply in ((added, self._add_marks), (removed, self._remove_marks)):
            if batches:
                records = np.concatenate(batches) if len(batches) > 1 else batches[0]
                apply(*self._pixels_of(records, self.window))

    def _remove_marks(self, spots: Array, keys: Array) -> None:
        np.subtract.at(self._tallies, spots + spots, _tally(keys))
        on_top = (self._tops.take(spots << 2) == keys).nonzero()[0]
        spots = spots.take(on_top)
        self._touched.append(spots)
        # With one mark left or none, the tally is the key. With more, they must be looked for,
        # which is rare because the oldest go first.
        tallies = self._tallies.take(spots + spots)
        crowded = (tallies & (1 << _COUNT_BITS) - 2).nonzero()[0]
        tallies[crowded] = 0
        self._tops[spots << 2] = (tallies >> _COUNT_BITS).astype(np.int32)
        if len(crowded):
            places, keys = self.places(spots.take(crowded)), keys.take(on_top.take(crowded))
            spots, keys = self._pixels_of(marks_under(self.raster, *places, keys), self.window)
            np.maximum.at(self._tops, spots << 2, keys)

    def _pool_pixels(self, area: Box) -> Array:
        raster = self.raster
        return raster.enlarge(
            pool_pixels(raster, self._bumps, raster.art_under_surface(area)), area
        )

    def _repaint_pools(self, area: Box) -> None:
        pixels, held = self._pool_pixels(area), self._pools[area.within(self.box)]
        keys = np.zeros(held.shape, np.int32)
        keys[pixels[:, Y] - area.top, pixels[:, X] - area.left] = pixels[:, KEY]
        spots = self._spots_of(keys != held, area)
        held[:] = keys
        self._wet.add(spots, self._seen[2])
        self._touched.append(spots)

    def _replay(self, entries: list[Entry]) -> None:
        changes: tuple[list[Any], ...] = [], [], []
        for what, change in entries:
            changes[what].append(change)
        self._swap_marks(changes[ADDED], changes[REMOVED])
        if changes[POOLED]:
            raster = self.raster
            boxes = (box.padded(raster.grain, raster.grain) for box in changes[POOLED])
            for area, _ in cover([raster.surface_under_map(b).overlap(self.window) for b in boxes]):
                self._repaint_pools(area)

    def _marks_near(self, area: Box) -> Array:
        raster, store = self.raster, self._store
        near = raster.map_under_art(raster.art_under_surface(area).padded(1, 1))
        return store.marks.records.take(store.marks_near(near), 0)

    def _expose(self, area: Box) -> None:
        """Draw an area afresh from the store."""
        if area is not self.window:  # a new field is clean already
            self._cells[area.within(self.box)] = 0
        if not self.raster.art_under_surface(area).area:
            return
        if len(records := self._marks_near(area)):
            self._add_marks(*self._pixels_of(records, area))
        pixels = self._pool_pixels(area)
        spots = self._flat(pixels)
        self._tops[1:][spots << 2] = pixels[:, KEY]
        self._wet.add(spots, self._seen[2])
        self._touched.append(spots)

    def _redo(self, changed: Box) -> None:
        """Walls have changed in a box of map pixels, and with them what shows round it."""
        store, grain = self._store, self.raster.grain
        across, down = store.mark_reach
        # So far, because one thin wall among the tiles round a splash has it fenced by them all.
        around = changed.padded(4 * across + grain, 4 * down + grain + store.level.wall_height)
        area = self.raster.surface_under_map(around).overlap(self.window)
        self._set_window(self.window)
        if area.area:
            self._touched.append(self.stained(area).spots)
            self._expose(area)

    def _dry(self, before: int, now: int) -> None:
        if pool_time(now) != pool_time(before):
            self._touched.append(self._wet.dry(pool_time(now)))
        if pool_time(now - 1) != pool_time(before - 1):
            records = self._marks_near(self.window)
            keys = records[:, TINT] | BLOB
            records = records.compress(codes_of(keys, before) != codes_of(keys, now), 0)
            if len(records):
                self._touched.append(self._pixels_of(records, self.window)[0])
