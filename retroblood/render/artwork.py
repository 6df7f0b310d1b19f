"""The key of every art pixel round a camera, kept in step with the store by touching changes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from retroblood.arrays import Array
from retroblood.box import NOWHERE, Box
from retroblood.render.grades import topmost
from retroblood.render.layers import Laid, MarkLayer, PoolLayer
from retroblood.render.raster import Raster
from retroblood.render.strips import Strips, any_lane, widened
from retroblood.store.journal import ADDED, POOLED, REMOVED, Entry

_SWEEP_AFTER = 1 << 14  # claims of a slot
_PLANES = "place", "marks", "tallies", "pools"
type Items = Callable[[Array], Array]  # divides a plane into strips or into pixels


class Artwork:
    """Has room for a box, and is up to date within a window. Both are of whole strips.

    It knows nothing of the zoom, so a camera that zooms keeps it.
    """

    strips: Strips
    _sweep_at: int

    def __init__(self, raster: Raster) -> None:
        self.raster, self._store = raster, raster.store
        self._box = self._window = NOWHERE
        self._seen: tuple[int, int] | None = None  # the revisions of the journal and the terrain
        self._stainable = widened(raster.art_bounds)
        # What the latest `advance` changed: slots, marks' pixels, and map boxes with other faces.
        self.touched: list[Array] = []
        self.swapped: Laid | None = None
        self.rebuilt: list[Box] = []

    @property
    def is_lost(self) -> bool:
        """Whether it can only `start` again."""
        return self._seen is None or not self._store.journal.remembers(self._seen[0])

    def start(self, box: Box, window: Box) -> None:
        """Like `advance`, for a new picture, to which every strip is new."""
        if self.is_lost or not self._window.overlap(window).area:
            self._clear(box)
        self.strips.keep_planes(_PLANES)
        self.advance(box, window)
        slots, places = self.strips.in_use()
        self.strips.claimed, self.touched, self.swapped = [(slots, places)], [slots], None

    def advance(self, box: Box, window: Box) -> None:
        assert self._seen is not None
        store, (revision, terrain) = self._store, self._seen
        self._seen = store.journal.revision, store.level.terrain.revision
        self.touched, self.swapped, self.rebuilt = [], None, []
        self.strips.forget_claims()
        if window is not self._window:
            self._keep_to(box, self._window.overlap(window))
        entries = store.journal.since(revision)
        if terrain == self._seen[1]:
            self._replay(entries)
        else:
            self._follow_walls(entries, store.level.terrain.changed_since(terrain))
        if window is not self._window:
            self._grow_to(window)

    def keys(self, index: Array, items: Items) -> Array:
        """Those of some slots or cells."""
        planes = self.strips.planes
        marks = items(planes["marks"]).take(index, mode="wrap")
        pools = items(planes["pools"]).take(index, mode="wrap")
        return topmost(marks.view(np.int32), pools.view(np.int32), len(self._store.kinds) > 1)

    def sweep_if_due(self) -> None:
        """Strips that have been left clean may keep their slots until here."""
        if self._seen is None or self.strips.claims <= self._sweep_at:
            return
        strips, planes = self.strips, self.strips.planes
        keys = planes["marks"][: strips.size] | planes["pools"][: strips.size]
        stained, (slots, _) = any_lane(keys.astype(bool)), strips.in_use()
        strips.release(slots.compress(~stained.take(slots)))
        self._sweep_at = strips.claims + max(_SWEEP_AFTER, int(np.count_nonzero(stained)) // 2)

    def _clear(self, box: Box) -> None:
        self._seen = self._store.journal.revision, self._store.level.terrain.revision
        self._box, self._window, self._sweep_at = box, NOWHERE, 2 * _SWEEP_AFTER
        self._gutter = MarkLayer.gutter_for(self.raster)
        self.strips = Strips(box.padded(self._gutter, 0))
        self._marks = MarkLayer(self.raster, self.strips)
        self._pools = PoolLayer(self.raster, self.strips)

    def _keep_to(self, box: Box, kept: Box) -> None:
        kept = kept if kept.area else NOWHERE
        if (box, kept) != (self._box, self._window):
            self._box, self._window = box, kept
            self.strips.move(box.padded(self._gutter, 0), kept.overlap(self._stainable))
            self._marks.keep_to(kept)

    def _grow_to(self, window: Box) -> None:
        old, self._window = self._window, window
        self._marks.keep_to(window)
        for area in window.without(old):
            if (stainable := area.overlap(self._stainable)).area:
                self.strips.open(stainable)
                self.touched += self._pools.draw(area)
                self.touched += self._marks.draw(area)

    def _replay(self, entries: list[Entry]) -> None:
        changes: tuple[list[Any], ...] = [], [], []
        came_and_went = False  # perhaps: something was removed after something was added
        for what, change in entries:
            changes[what].append(change)
            came_and_went |= what == ADDED and bool(changes[REMOVED])
        if changes[ADDED] or changes[REMOVED]:
            self.swapped = self._marks.swap(changes[ADDED], changes[REMOVED], came_and_went)
        if changes[POOLED]:
            self.touched += self._pools.repaint(changes[POOLED], self._window)

    def _follow_walls(self, entries: list[Entry], changed: list[Box]) -> None:
        self._marks.keep_to(self._window)
        upset = [(POOLED, box) for walls in changed for box in self._pools.upset_by(walls)]
        self._replay([*entries, *upset])
        grain = self.raster.grain
        removed: list[Any] = [change for what, change in entries if what == REMOVED]
        for walls in changed:
            self.touched += self._marks.redo(walls, removed)
            self.rebuilt.append(self._store.level.faces.shown_by(walls).padded(grain, grain))
