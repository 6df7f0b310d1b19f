"""The stain on every surface pixel round a camera, as it is now, and what has changed in it."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, batches
from retroblood.box import NOWHERE, Box
from retroblood.render.artwork import Artwork, Items
from retroblood.render.enlargement import Enlargement
from retroblood.render.grades import DRYING_STEP, codes_of, drawn_time, stages_of, wetness
from retroblood.render.raster import Lens
from retroblood.render.strips import BATCH, STRIP, Strips, any_lane, as_items, widened

MARGIN = 160  # pixels that the camera can move either way before the box must follow it
_LEAD = 56  # how far past the view the window grows at a time
_SOON = 8  # pixels from the window's edge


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

    def __init__(self, lens: Lens, view: Box, artwork: Artwork) -> None:
        self.lens, self.artwork, self.view_size = lens, artwork, (view.width, view.height)
        self._store = lens.raster.store
        self._source = artwork if lens.is_direct else Enlargement(lens, artwork)
        self.box, self.window = box_round(view, self.view_size), NOWHERE
        self.generation = 0  # goes up whenever it starts again from clean
        self._seen, self._last_view = (-1, -1, -1), view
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
        near = fits and self.window.padded(MARGIN, MARGIN).encloses(view)
        # Two cameras must not pull one box to and fro, or from under a frame not yet drawn.
        return near and self.box_for(view).encloses(self._last_view)

    def box_for(self, view: Box) -> Box:
        """The box that it must have to show a view."""
        return self.box if self.box.encloses(view) else box_round(view, self.view_size)

    def follow(self, view: Box) -> Change | None:
        """Catch up with the store and the view. The box may move, and then so does every place."""
        source = self._source
        if source is not self.artwork:
            self.artwork.sweep_if_due()
        if not self._catch_up(view, _LEAD):
            return None
        if source.swapped:
            source.touched.append(source.swapped.slots)
        return self._settle()

    def follow_closely(self, view: Box) -> tuple[Change | None, Specks | None]:
        """Like `follow`, but marks that come and go are given by the pixel, which is less work."""
        self.artwork.sweep_if_due()
        if not self._catch_up(view, 2 * _LEAD):  # a painted picture pays nothing for its size
            return None, None
        if not self._source.swapped:
            return self._settle(), None
        slots, cells = self._source.swapped
        return self._settle(), Specks(slots, cells, self._codes(cells, np.ndarray.ravel))

    def stained(self, area: Box) -> Change:
        """Every stained strip of an area."""
        return self._change(self.strips.slots_in(area))

    def _catch_up(self, view: Box, lead: int) -> bool:
        """Returns whether there was anything to do."""
        store, self._last_view, self.rebuilt = self._store, view, []
        now = store.journal.revision, store.level.terrain.revision, drawn_time(store.clock.now)
        shown = self.window.encloses(view) and not self._bare_sides
        if shown and now == self._seen:  # a quiet frame, so do what a busy one would soon have to
            if (strips := self.strips).cramped or (strips := self.artwork.strips).cramped:
                strips.make_room()
                return False
            if self._inner.encloses(view):
                return False
            view, lead, shown = view.padded(_SOON, _SOON).overlap(self.box), lead - _SOON, False
        time, self._seen = self._seen[2], now
        if not self.generation or self.artwork.is_lost:
            self._restart(view)
            return True
        if not shown:
            self._grow(view, lead)
        self._source.advance(self.box, self.window)
        if self.artwork.rebuilt:
            self.rebuilt = list(map(self.lens.surface_under_map, self.artwork.rebuilt))
        if time != now[2]:
            self._dry((now[2] - time) // DRYING_STEP)
        return True

    def _codes(self, index: Array, items: Items) -> Array:
        """The codes of slots or of cells, as `items` divides a plane. Notes how wet they are."""
        keys = self._source.keys(index, items)
        wet, noted = wetness(keys, self._seen[2]), items(self.strips.planes["wetness"])
        noted[index] = wet.view(noted.dtype)
        return codes_of(keys, wet)

    def _change(self, slots: Array) -> Change:
        codes = np.empty((len(slots), STRIP), np.int32)
        for part in batches(len(slots), BATCH):
            codes[part] = self._codes(slots[part], as_items).reshape(-1, STRIP)
        return Change(slots, self.strips.planes["place"].take(slots), codes)

    def _settle(self) -> Change | None:
        touched = self._source.touched
        if not (touched and len(slots := self.strips.distinct(touched))):
            return None
        change = self._change(slots)
        if len(clean := slots.compress(~any_lane(change.codes.astype(bool)))):
            self.strips.release(clean)
        return change

    def _restart(self, view: Box) -> None:
        self.generation += 1
        self.box, self._bare_sides = box_round(view, self.view_size), 4
        self._set_window(widened(view))
        self._source.start(self.box, self.window)
        self.strips = self._source.strips
        self.strips.add_plane("wetness", np.uint8)

    def _set_window(self, window: Box) -> None:
        self.window = window
        # Where the window has reached the box, it cannot grow.
        sides = zip(window, window.padded(-_SOON, -_SOON), self.box, strict=True)
        self._inner = Box(*(side if side == limit else inner for side, inner, limit in sides))

    def _grow(self, view: Box, lead: int) -> None:
        old, self.box = self.window, self.box_for(view)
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

    def _dry(self, steps: int) -> None:
        wet = self.strips.planes["wetness"][: self.strips.size]
        before, steps = stages_of(wet), min(steps, 255)
        wet -= steps
        wet *= wet <= 255 - steps  # those that wrapped round are dry
        self._source.touched.append(any_lane(stages_of(wet) != before).nonzero()[0])
