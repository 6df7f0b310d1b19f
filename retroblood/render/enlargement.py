"""An artwork's keys on the pixels of a zoomed surface."""

import numpy as np

from retroblood.arrays import Array, batches, counting, distinct, ragged
from retroblood.box import NOWHERE, Box
from retroblood.render.artwork import Artwork, Items
from retroblood.render.layers import Laid
from retroblood.render.raster import Lens, sampled
from retroblood.render.strips import BATCH, STRIP, STRIP_BITS, Strips, any_lane, as_items, widened

_WIDTH_STEP = 256  # art pixels: each width of an artwork needs its own table of stamps
_UNSHOWN = -1 << 40  # a spot that stays negative whatever is added


class Enlargement:
    """Stands in for its artwork, with a box and a window in surface pixels."""

    strips: Strips
    swapped = None  # changes are given by the strip

    def __init__(self, lens: Lens, artwork: Artwork) -> None:
        self._lens, self._artwork = lens, artwork
        self._shrinks = max(lens.zoom) <= 1  # so that no art pixel shows twice
        self.touched: list[Array] = []

    def start(self, box: Box, window: Box) -> None:
        self.strips, self._window = Strips(box), NOWHERE
        self.strips.add_plane("keys", np.int32)
        self._artwork.start(*self._art_for(box, window))
        self._set_window(window)
        self._sample(self._artwork.touched)

    def advance(self, box: Box, window: Box) -> None:
        artwork, old = self._artwork, self._window
        self.strips.forget_claims()
        artwork.advance(*(self._art if window is old else self._art_for(box, window)))
        changed, swapped = artwork.touched, artwork.swapped
        if swapped and not self._shrinks:
            changed, swapped = [*changed, swapped.slots], None
        if window is not old:
            if box != self.strips.box:
                self.strips.move(box, old.overlap(window))
            self._set_window(window)
            exposed = map(self._lens.art_sampled_by, window.without(old))
            changed = [*changed, *map(artwork.strips.slots_in, exposed)]
        self._sample(changed)
        if swapped:
            self._copy_pixels(swapped)

    def keys(self, index: Array, items: Items) -> Array:
        keys: Array = items(self.strips.planes["keys"]).take(index, mode="wrap")
        return keys.view(np.int32)

    def _art_for(self, box: Box, window: Box) -> tuple[Box, Box]:
        box, window = (widened(self._lens.art_sampled_by(area)) for area in (box, window))
        self._art = box._replace(right=box.right + -box.width % _WIDTH_STEP), window
        return self._art

    def _set_window(self, window: Box) -> None:
        """Work out which of its strips show each of the artwork's, and the other way round."""
        for area in window.without(self._window):
            self.strips.open(area)
        self._window, art, (across, down) = window, self._artwork.strips.box, self._lens.zoom
        x = sampled(np.arange(window.left, window.right), across) - art.left
        y = sampled(np.arange(window.top, window.bottom), down) - art.top
        self._art_x = x = x.reshape(-1, STRIP)  # by column of the window
        # By column of the artwork: the window's first, and how many. Then the same for rows.
        lefts = np.arange(0, art.width, STRIP)
        self._firsts = x[:, -1].searchsorted(lefts)
        self._widths = x[:, 0].searchsorted(lefts + STRIP) - self._firsts
        tops = y.searchsorted(np.arange(art.height + 1))
        self._heights = np.diff(tops)
        starts = self.strips.spots_of(window.left, tops + window.top)
        self._starts = starts >> STRIP_BITS
        if self._shrinks:
            # An art pixel's spot is its row's entry plus its column's. Slot 0 lies in row -1.
            self._row_spots = np.where(np.append(self._heights, 0), starts, _UNSHOWN)
            self._column_spots = np.full(art.width, _UNSHOWN)
            self._column_spots[x.ravel()] = np.arange(x.size)

    def _sample(self, changed: list[Array]) -> None:
        """Redo the strips that show some of the artwork's slots."""
        art, across = self._artwork.strips, len(self._art_x)
        self.touched = []
        if not changed:
            return
        places = art.planes["place"].take(art.distinct(changed))
        rows = places // art.columns
        columns = places - rows * art.columns
        widths = self._widths.take(columns) * self._heights.take(rows).astype(bool)
        # The rows that show one of the artwork's are all alike, so they are read once.
        firsts = rows * across + self._firsts.take(columns)
        reads = distinct(firsts.repeat(widths) + ragged(widths))
        for part in batches(len(reads), BATCH):
            rows = reads[part] // across
            self._copy(rows, reads[part] - rows * across)

    def _copy(self, rows: Array, columns: Array) -> None:
        """From some rows of the artwork to some columns of the window."""
        art, strips = self._artwork.strips, self.strips
        spots = self._art_x.take(columns, 0).ravel() + (rows * art.box.width).repeat(STRIP)
        keys = self._artwork.keys(art.cells_at(spots), np.ndarray.ravel)
        heights = self._heights.take(rows)
        source = counting(len(rows)).repeat(heights)
        places = (self._starts.take(rows) + columns).take(source) + ragged(heights) * strips.columns
        wanted = (any_lane(keys.astype(bool)).take(source) | strips.are_in_use(places)).nonzero()[0]
        slots = strips.slots_at(places.take(wanted), distinct=True)
        as_items(strips.planes["keys"]).put(slots, as_items(keys).take(source.take(wanted)))
        self.touched.append(slots)

    def _copy_pixels(self, changed: Laid) -> None:
        """Most pixels of a shrunk artwork do not show, so this beats redoing their strips."""
        art = self._artwork.strips
        places = art.planes["place"].take(changed.slots)
        rows = places // art.columns
        columns = (places - rows * art.columns << STRIP_BITS) + (changed.cells & STRIP - 1)
        spots = self._row_spots.take(rows) + self._column_spots.take(columns)
        shown = (spots >= 0).nonzero()[0]
        spots = spots.take(shown)
        slots = self.strips.slots_at(spots >> STRIP_BITS)
        cells = spots & STRIP - 1 | slots << STRIP_BITS
        keys = self._artwork.keys(changed.cells.take(shown), np.ndarray.ravel)
        self.strips.planes["keys"].ravel()[cells] = keys
        self.touched.append(slots)
