"""The stain on every pixel round a camera, kept in step with the store by touching only changes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import NO_INDICES, Array, batches
from retroblood.box import NOWHERE, Box
from retroblood.render.grades import DRYING_STEP, codes_of, drawn_time, stages_of, topmost, wetness
from retroblood.render.layers import Laid, MarkLayer, PoolLayer
from retroblood.render.raster import Raster
from retroblood.render.strips import BATCH, FREED, STRIP, Strips, any_lane, as_items, widened
from retroblood.store.journal import ADDED, POOLED, REMOVED, Entry

MARGIN = 160  # pixels that the camera can move either way before anything is copied
_LEAD = 56  # how far past the view the window grows at a time
_SOON = 8  # pixels from the window's edge
_SWEEP_AFTER = 1 << 14  # claims of a slot


class Change(NamedTuple):
    """Strips, each listed once, and their pixels' codes, [strip, lane]. Clean is 0.

    A strip that is clean now has lost its slot.
    """

    slots: Array
    places: Array
    codes: Array


class Specks(NamedTuple):
    """Single pixels, some maybe twice, and their codes. Slot 0 takes any out of the window."""

    slots: Array
    cells: Array
    codes: Array


def box_round(view: Box, size: tuple[int, int]) -> Box:
    width, height = size[0] + 2 * (MARGIN + STRIP) & -STRIP, size[1] + 2 * MARGIN
    return Box(0, 0, width, height).moved(view.left - MARGIN & -STRIP, view.top - MARGIN)


class Field:
    """Has room for `box`, and is up to date within `window`. Both are in surface pixels."""

    strips: Strips

    def __init__(self, raster: Raster, view: Box) -> None:
        self.raster, self.view_size = raster, (view.width, view.height)
        self._store = raster.store
        self.box, self.window = box_round(view, self.view_size), NOWHERE
        self.generation = 0  # goes up whenever it starts again from clean
        self._seen = (-1, -1, -1)
        self._touched: list[Array] = []
        self._stainable = widened(raster.surface_under_art(raster.art_bounds))
        self._swapped: Laid | None = None
        self.rebuilt: list[Box] = []  # where the latest catching up found other faces showing
        self._bare_sides = 0  # of a new window, which gets its lead a side at a time

    @property
    def lag(self) -> int:
        """How many of the store's changes it has yet to follow."""
        return self._store.journal.revision - self._seen[0]

    def can_show(self, view: Box) -> bool:
        return self.window.encloses(view)

    def can_reach(self, view: Box) -> bool:
        """Whether a view is this camera's, moved a little, rather than another's."""
        width, height = self.view_size
        fits = view.width <= width and view.height <= height
        return fits and self.window.padded(MARGIN, MARGIN).encloses(view)

    def box_for(self, view: Box) -> Box:
        """The box that it must have to show a view."""
        return self.box if self.box.encloses(view) else box_round(view, self.view_size)

    def follow(self, view: Box) -> Change | None:
        """Catch up with the store and the view. The box may move, and then so does every place."""
        if not self._catch_up(view, _LEAD):
            return None
        if self._swapped:
            self._touched.append(self._swapped.slots)
        return self._settle()

    def follow_closely(self, view: Box) -> tuple[Change | None, Specks | None]:
        """Like `follow`, but marks that come and go are given by the pixel, which is less work."""
        if self.generation and self.strips.claims > self._sweep_at:
            self._sweep()
        if not self._catch_up(view, 2 * _LEAD):  # a painted picture pays nothing for its size
            return None, None
        if not self._swapped:
            return self._settle(), None
        slots, cells = self._swapped
        return self._settle(), Specks(slots, cells, self._codes(cells, np.ndarray.ravel))

    def stained(self, area: Box) -> Change:
        """Every stained strip of an area."""
        return self._change(self.strips.slots_in(area))

    def _catch_up(self, view: Box, lead: int) -> bool:
        """Returns whether there was anything to do."""
        store, self.rebuilt = self._store, []
        now = store.journal.revision, store.level.terrain.revision, drawn_time(store.clock.now)
        shown = self.window.encloses(view) and not self._bare_sides
        if shown and now == self._seen:  # a quiet frame, so do what a busy one would soon have to
            if self.strips.cramped:
                self.strips.make_room()
                return False
            if self._inner.encloses(view):
                return False
            view, lead, shown = view.padded(_SOON, _SOON).overlap(self.box), lead - _SOON, False
        (revision, terrain, time), self._seen, self._swapped = self._seen, now, None
        entries = store.journal.since(revision) if self.generation else None
        if entries is None:
            self._restart(view)
            return True
        self.strips.claimed, self.strips.freed = [], NO_INDICES
        if not shown and (box := self.box_for(view)) is not self.box:
            self._scroll(box)
        if time != now[2]:
            self._dry((now[2] - time) // DRYING_STEP)
        if terrain == now[1]:
            self._replay(entries)
        else:
            self._follow_walls(entries, store.level.terrain.changed_since(terrain))
        if not shown:
            self._grow(view, lead)
        return True

    def _codes(self, index: Array, items: Callable[[Array], Array]) -> Array:
        """The codes of slots or of cells, as `items` divides a plane. Notes how wet they are."""
        planes = self.strips.planes
        marks = items(planes["marks"]).take(index, mode="wrap")
        pools = items(planes["pools"]).take(index, mode="wrap")
        keys = topmost(marks.view(np.int32), pools.view(np.int32), len(self._store.kinds) > 1)
        wet, noted = wetness(keys, self._seen[2]), items(planes["wetness"])
        noted[index] = wet.view(noted.dtype)
        return codes_of(keys, wet)

    def _change(self, slots: Array) -> Change:
        codes = np.empty((len(slots), STRIP), np.int32)
        for part in batches(len(slots), BATCH):
            codes[part] = self._codes(slots[part], as_items).reshape(-1, STRIP)
        return Change(slots, self.strips.planes["place"].take(slots), codes)

    def _settle(self) -> Change | None:
        if not self._touched:
            return None
        touched = np.zeros(self.strips.size, bool)
        for slots in self._touched:
            touched[slots] = True
        self._touched.clear()
        touched[0] = False
        slots = touched.nonzero()[0]
        if not len(slots):
            return None
        change = self._change(slots)
        if len(clean := slots.compress(~any_lane(change.codes.astype(bool)))):
            self.strips.release(clean)
        return change

    def _sweep(self) -> None:
        """Strips that specks have left clean keep their slots until here."""
        strips, planes = self.strips, self.strips.planes
        keys = planes["marks"][: strips.size] | planes["pools"][: strips.size]
        stained = any_lane(keys.astype(bool))
        strips.release((~stained & (planes["place"][: strips.size] != FREED)).nonzero()[0])
        self._sweep_at = strips.claims + max(_SWEEP_AFTER, int(np.count_nonzero(stained)) // 2)

    def _restart(self, view: Box) -> None:
        self.generation += 1
        self.box = box_round(view, self.view_size)
        self._sweep_at = 2 * _SWEEP_AFTER
        self._gutter = MarkLayer.gutter_for(self.raster)
        self.strips = Strips(self.box.padded(self._gutter, 0))
        self.strips.add_plane("wetness", np.uint8)
        self._marks = MarkLayer(self.raster, self.strips)
        self._pools = PoolLayer(self.raster, self.strips)
        self._set_window(widened(view))
        self._bare_sides = 4
        self._expose(self.window)

    def _set_window(self, window: Box) -> None:
        self.window = window
        # Where the window has reached the box, it cannot grow.
        sides = zip(window, window.padded(-_SOON, -_SOON), self.box, strict=True)
        self._inner = Box(*(side if side == limit else inner for side, inner, limit in sides))
        self._marks.keep_to(window)

    def _scroll(self, box: Box) -> None:
        self.box = box
        self._set_window(self.window.overlap(box))
        self.strips.move(box.padded(self._gutter, 0), self.window.overlap(self._stainable))

    def _grow(self, view: Box, lead: int) -> None:
        old = self.window
        if self._bare_sides:
            self._bare_sides = side = self._bare_sides - 1
            view = Box._make((*view[:side], view.padded(STRIP, 1)[side], *view[side + 1 :]))
        window = Box(
            old.left if old.left <= view.left else view.left - lead,
            old.top if old.top <= view.top else view.top - lead,
            old.right if old.right >= view.right else view.right + lead,
            old.bottom if old.bottom >= view.bottom else view.bottom + lead,
        )
        self._set_window(widened(window).overlap(self.box))
        for part in self.window.without(old):
            self._expose(part)

    def _replay(self, entries: list[Entry]) -> None:
        changes: tuple[list[Any], ...] = [], [], []
        came_and_went = False  # perhaps: something was removed after something was added
        for what, change in entries:
            changes[what].append(change)
            came_and_went |= what == ADDED and bool(changes[REMOVED])
        if changes[ADDED] or changes[REMOVED]:
            self._swapped = self._marks.swap(changes[ADDED], changes[REMOVED], came_and_went)
        if changes[POOLED]:
            self._touched += self._pools.repaint(changes[POOLED], self.window)

    def _follow_walls(self, entries: list[Entry], changed: list[Box]) -> None:
        self._set_window(self.window)
        upset = [(POOLED, box) for walls in changed for box in self._pools.upset_by(walls)]
        self._replay([*entries, *upset])
        raster, grain = self.raster, self.raster.grain
        removed: list[Any] = [change for what, change in entries if what == REMOVED]
        for walls in changed:
            self._touched += self._marks.redo(walls, removed)
            faces = self._store.level.faces.shown_by(walls).padded(grain, grain)
            self.rebuilt.append(raster.surface_under_map(faces))

    def _expose(self, area: Box) -> None:
        """Take in an area that was outside the window."""
        self.strips.open(area.overlap(self._stainable))
        if area.overlap(self._stainable).area:
            self._touched += self._pools.draw(area)
            self._touched += self._marks.draw(area)

    def _dry(self, steps: int) -> None:
        wet = self.strips.planes["wetness"][: self.strips.size]
        before, steps = stages_of(wet), min(steps, 255)
        wet -= steps
        wet *= wet <= 255 - steps  # those that wrapped round are dry
        self._touched.append(any_lane(stages_of(wet) != before).nonzero()[0])
