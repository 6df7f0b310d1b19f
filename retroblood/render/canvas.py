"""The stained pixels round a camera, kept in step with the store by touching only what changed."""

import numpy as np

from retroblood.arrays import Array, grown
from retroblood.box import NOWHERE, Box
from retroblood.render.grades import NEVER, codes_of, drawn_time
from retroblood.render.pools import cover, pool_pixels
from retroblood.render.raster import Raster
from retroblood.render.spatter import KEY, mark_pixels, screen_y
from retroblood.store.journal import ADDED, POOLED, REMOVED, Entry
from retroblood.store.marks import SHAPE, TINT, X, Y

SLACK = 256  # the window may be this much larger than the view, so a swaying camera is free
_LEAD = 48  # how far past the view it grows at a time
_COLUMNS = ("x", "y", "code", "_mark", "_layers", "_pool", "_due")
_ONE = np.int32(1)


class Canvas:
    """A list of the stained pixels in a window of surface pixels, counted from the map's origin.

    Slot `i` below `size` is the pixel (`x[i]`, `y[i]`) and `code[i]` is how it is stained, or
    0 if the slot is free. A slot keeps its pixel for as long as that is stained.
    """

    x: Array
    y: Array
    code: Array
    _mark: Array  # the key of the topmost mark
    _layers: Array  # how many marks cover the pixel
    _pool: Array
    _due: Array  # when it next dries a stage

    def __init__(self, raster: Raster, view_size: tuple[int, int]) -> None:
        self.raster, self.view_size = raster, view_size
        self._store = raster.store
        self._pitch = view_size[0] + SLACK
        # Pixels wrap round this table, so the window can move without anything being copied.
        self._slot_at = np.zeros(1 << (self._pitch * (view_size[1] + SLACK)).bit_length(), np.int32)
        self._wrap = len(self._slot_at) - 1
        for name in _COLUMNS:
            setattr(self, name, np.zeros(1024, np.int32))
        self._free = np.zeros(1024, np.int64)
        self.size = 1  # slot 0 stands for every clean pixel
        self._free_count = 0
        self.window = NOWHERE
        self.generation = 0  # goes up when slots are all given out afresh
        self._seen = (-1, -1, -1)
        self._touched: list[Array] = []

    def can_show(self, view: Box) -> bool:
        return self.window.encloses(view)

    def can_reach(self, view: Box) -> bool:
        """Whether a view is this camera's, moved a little, rather than another's."""
        width, height = self.view_size
        fits = view.width <= width and view.height <= height
        return fits and self.window.padded(SLACK // 2, SLACK // 2).encloses(view)

    def slot_of(self, x: int, y: int) -> int:
        return int(self._slot_at[y * self._pitch + x & self._wrap])

    def follow(self, view: Box) -> Array | None:
        """Catch up with the store and the view. Returns the slots that changed, some twice."""
        store = self._store
        now = store.journal.revision, store.level.terrain.revision, drawn_time(store.clock.now)
        if now == self._seen and self.window.encloses(view):
            return None
        revision, terrain, time = self._seen
        entries = store.journal.since(revision) if self.window.area else None
        if entries is None:
            self._restart()
            self._move(view)
        else:
            self._replay(entries)
            if terrain != now[1]:
                self._redo(store.level.terrain.changed_since(terrain))
            if time != now[2]:
                self._touched.append((self._due[: self.size] <= now[2]).nonzero()[0])
        if not self.window.encloses(view):
            self._move(view)
        self._seen = now
        return self._resolve(now[2])

    def _restart(self) -> None:
        self._slot_at[self._index(self.x[: self.size], self.y[: self.size])] = 0
        for name in _COLUMNS:
            getattr(self, name)[: self.size] = 0
        self.size, self._free_count = 1, 0
        self.window = NOWHERE
        self.generation += 1

    def _index(self, x: Array, y: Array) -> Array:
        index: Array = (y * self._pitch + x) & self._wrap  # overflow wraps too, which is harmless
        return index

    def _claim(self, pixels: Array) -> Array:
        """The slots of some pixels. Clean ones are given one."""
        index = self._index(pixels[:, X], pixels[:, Y]).astype(np.intp)
        slots: Array = self._slot_at.take(index)
        new = (slots == 0).nonzero()[0]
        if len(new):
            spots = index.take(new)
            self._slot_at[spots] = new  # of a pixel listed twice, one entry wins
            new = new.compress(self._slot_at.take(spots) == new)
            fresh = self._allocate(len(new))
            self._slot_at[index.take(new)] = fresh
            self.x[fresh], self.y[fresh] = pixels.take(new, 0).T[:KEY]
            slots = self._slot_at.take(index)
        slots = slots.astype(np.intp)
        self._touched.append(slots)
        return slots

    def _allocate(self, count: int) -> Array:
        reused = min(count, self._free_count)
        self._free_count -= reused
        slots = self._free[self._free_count : self._free_count + reused]
        if reused == count:
            return slots
        first, self.size = self.size, self.size + count - reused
        if self.size > len(self.x):
            for name in (*_COLUMNS, "_free"):
                setattr(self, name, grown(getattr(self, name), self.size))
        return np.concatenate((slots, np.arange(first, self.size)))

    def _marks_in(self, records: Array, box: Box) -> Array:
        raster = self.raster
        return raster.enlarge(mark_pixels(raster, records, raster.art_under_surface(box)), box)

    def _add_marks(self, records: Array, box: Box) -> None:
        pixels = self._marks_in(records, box)
        slots = self._claim(pixels)
        np.maximum.at(self._mark, slots, pixels[:, KEY])
        np.add.at(self._layers, slots, _ONE)

    def _remove_marks(self, records: Array) -> None:
        pixels = self._marks_in(records, self.window)
        slots = self._slot_at.take(self._index(pixels[:, X], pixels[:, Y])).astype(np.intp)
        np.subtract.at(self._layers, slots, _ONE)
        on_top = slots.compress(self._mark.take(slots) == pixels[:, KEY])
        self._touched.append(on_top)
        # Oldest go first, so it is rare for another mark to lie under one that goes.
        bared = on_top.compress(self._layers.take(on_top) > 0)
        newest = int(self._mark.take(bared).max(initial=0))
        self._mark[on_top] = 0
        if len(bared):
            self._uncover(bared, newest)

    def _uncover(self, slots: Array, newest: int) -> None:
        """Find the marks that now lie on top at some pixels. None is above the key `newest`."""
        store, raster = self._store, self.raster
        x, y = raster.map_of_surface(self.x.take(slots), self.y.take(slots))
        area = Box(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
        records = store.marks.records.take(store.marks_near(area.padded(*(raster.grain,) * 2)), 0)
        records = records.compress(records[:, TINT] <= newest, 0)
        records = records.compress(_reaching(raster, records, x, y, area), 0)
        pixels = self._marks_in(records, self.window)
        beneath = self._slot_at.take(self._index(pixels[:, X], pixels[:, Y]))
        np.maximum.at(self._mark, beneath, pixels[:, KEY])

    def _add_pools(self, box: Box) -> None:
        raster = self.raster
        pixels = raster.enlarge(pool_pixels(raster, raster.art_under_surface(box)), box)
        if len(pixels):
            slots = self._claim(pixels)
            self._pool[slots] = pixels[:, KEY]

    def _replay(self, entries: list[Entry]) -> None:
        changes: dict[int, list] = {ADDED: [], REMOVED: [], POOLED: []}  # type: ignore[type-arg]
        for what, change in entries:
            changes[what].append(change)
        if added := changes[ADDED]:
            self._add_marks(np.concatenate(added) if added[1:] else added[0], self.window)
        if removed := changes[REMOVED]:
            self._remove_marks(np.concatenate(removed) if removed[1:] else removed[0])
        if changes[POOLED]:
            raster = self.raster
            boxes = (box.padded(raster.grain, raster.grain) for box in changes[POOLED])
            for box in cover([raster.surface_under_map(box).overlap(self.window) for box in boxes]):
                slots = self._slots_in(box)
                self._pool[slots] = 0
                self._touched.append(slots)
                self._add_pools(box)

    def _slots_in(self, box: Box) -> Array:
        x, y = np.arange(box.left, box.right), np.arange(box.top, box.bottom)[:, None]
        slots = self._slot_at.take(self._index(x, y))
        stained: Array = slots[slots > 0].astype(np.intp)
        return stained

    def _expose(self, box: Box) -> None:
        raster = self.raster
        art = raster.art_under_surface(box)
        if art.area:
            near = self._store.marks_near(raster.map_under_art(art.padded(1, 1)))
            if len(near):
                self._add_marks(self._store.marks.records.take(near, 0), box)
            self._add_pools(box)

    def _wipe(self, slots: Array) -> None:
        self._mark[slots] = self._layers[slots] = self._pool[slots] = 0
        self._touched.append(slots)

    def _redo(self, changed: Box) -> None:
        """Walls have changed in a box of map pixels, and with them what shows round it."""
        store, grain = self._store, self.raster.grain
        across, down = store.mark_reach
        around = changed.padded(2 * across + grain, 2 * down + grain + store.level.wall_height)
        box = self.raster.surface_under_map(around).overlap(self.window)
        if box.area:
            self._wipe(self._slots_in(box))
            self._expose(box)

    def _move(self, view: Box) -> None:
        width, height = self.view_size
        old = self.window if self.window.area else Box(0, 0, width, height).moved(*view[:2])
        left, right = _stretch(old.left, old.right, view.left, view.right, width + SLACK)
        top, bottom = _stretch(old.top, old.bottom, view.top, view.bottom, height + SLACK)
        window = Box(left, top, right, bottom)
        if self.window.area and not window.encloses(self.window):
            x, y = self.x[: self.size], self.y[: self.size]
            behind = (~window.holds(x, y)).nonzero()[0]
            index = self._index(x.take(behind), y.take(behind))
            live = self._slot_at.take(index) == behind
            self._slot_at[index[live]] = 0
            self._wipe(behind[live])
        for strip in window.without(self.window):
            self._expose(strip)
        self.window = window

    def _resolve(self, time: int) -> Array | None:
        touched = self._touched
        if not touched:
            return None
        slots = np.concatenate(touched) if touched[1:] else touched[0]
        self._touched = []
        self._mark[0] = self._layers[0] = 0
        keys = np.maximum(self._mark.take(slots), self._pool.take(slots))
        self.code[slots], self._due[slots] = codes_of(keys, time)
        if not keys.all():
            self._release(slots.compress(keys == 0))
        return slots

    def _release(self, slots: Array) -> None:
        order = np.arange(len(slots), dtype=np.int32)
        self._due[slots] = order
        slots = slots.compress((self._due.take(slots) == order) & (slots > 0))  # each once
        self.code[slots], self._due[slots] = 0, NEVER
        self.code[0], self._due[0] = 0, NEVER
        index = self._index(self.x.take(slots), self.y.take(slots))
        self._slot_at[index.compress(self._slot_at.take(index) == slots)] = 0
        self._free[self._free_count : self._free_count + len(slots)] = slots
        self._free_count += len(slots)


def _stretch(low: int, high: int, view_low: int, view_high: int, longest: int) -> tuple[int, int]:
    """One axis of the window: grown ahead of the view, and cut behind only when too long."""
    if view_low < low:
        return view_low - _LEAD, min(high, view_low - _LEAD + longest)
    if view_high > high:
        return max(low, view_high + _LEAD - longest), view_high + _LEAD
    return low, high


def _reaching(raster: Raster, records: Array, x: Array, y: Array, area: Box) -> Array:
    """Which marks may cover any of some map pixels, judged on a coarse grid of counts."""
    grain = raster.grain
    cell = grain * max(4, int(raster.unit[0] / 4), max(area.width, area.height) // grain // 256)
    columns, rows = area.width // cell + 2, area.height // cell + 2
    counts = np.zeros((rows, columns), np.int32)
    counts[(y - area.top) // cell + 1, (x - area.left) // cell + 1] = 1
    counts = counts.cumsum(0, np.int32).cumsum(1, np.int32)
    extents = raster.stamps.extents(records[:, SHAPE]) * grain
    mark_x, mark_y = records[:, X] - area.left, screen_y(raster.store.level, records) - area.top
    left = ((mark_x + extents[:, 0] - grain) // cell).clip(0, columns - 1)
    top = ((mark_y + extents[:, 1] - grain) // cell).clip(0, rows - 1) * columns
    right = ((mark_x + extents[:, 2] + grain) // cell + 1).clip(0, columns - 1)
    bottom = ((mark_y + extents[:, 3] + grain) // cell + 1).clip(0, rows - 1) * columns
    inside = counts.take(bottom + right) - counts.take(bottom + left)
    reaching: Array = inside > counts.take(top + right) - counts.take(top + left)
    return reaching
