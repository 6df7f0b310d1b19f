"""The only ways in which a stain goes: a cap, fading, cleaning, or the loss of its surface."""

import math

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.box import Box
from retroblood.level.faces import GROUND
from retroblood.level.terrain import DETAILED, NO_FLOOR, WALL
from retroblood.store import shapes
from retroblood.store.clock import TICKS_PER_SECOND
from retroblood.store.marks import FED, SHAPE, UNITS, X, Y, screen_y
from retroblood.store.puddles import FULL, SKIRT, Puddle, amount_within, skirt_of
from retroblood.store.store import Store

CHORE_TICKS = 4  # a block evicts and fades on one tick in this many
_HEADROOM = 48  # a capped block frees this share more than it must, to evict less often
_SHOWN_SKIRT = 0.91  # of a bump: the rest is too low to show, even summed with its neighbours
_LIVE_TICKS = 12  # a stain fed this lately is still being poured


def enforce_caps(store: Store, *, everywhere: bool = False) -> None:
    if everywhere:
        store.marks.trim()
    cap, blocks, crowded = store.config.block_cap, store.blocks, store.marks.crowded
    over = [] if cap is None else [row for row in crowded if blocks.volume[row] > cap]
    crowded.clear()
    for row in over:
        # Only on odd ticks, since a fight's drops land on the even ones.
        if everywhere or ((blocks.phase[row] | 1) - store.clock.tick) % CHORE_TICKS == 0:
            assert cap is not None
            _evict(store, row, blocks.volume[row] - cap + cap // _HEADROOM)
        else:
            crowded.add(row)


def _evict(store: Store, row: int, excess: int) -> None:
    """Take a block's stains, longest unfed first. A tile shrinks by only as much as is needed."""
    marks = store.marks
    slots = marks.oldest_first(marks.slots(np.array([row])))
    fed, freed = marks.records[slots, FED], marks.records[slots, UNITS].cumsum()
    puddles = store.puddles.by_row.get(row, {}).values()
    gone, stale = 0, store.clock.tick - _LIVE_TICKS
    swept = -math.inf  # when the newest stale stain that has been taken was fed
    for puddle in [*sorted(puddles, key=lambda p: (p.fed, p.amount, p.v, p.u)), None]:
        older = len(slots) if puddle is None else int(fed.searchsorted(puddle.fed))
        gone = min(older, int(freed.searchsorted(excess)) + 1)
        still = excess - (int(freed[gone - 1]) if gone else 0)
        if puddle is None or still <= 0:
            break
        drained = store.puddles.drain(puddle, still)
        store.ledger.removed += drained
        store.ledger.evicted += 1
        swept = puddle.fed if puddle.fed < stale else swept
        excess -= drained
        if drained == still:
            break
    # Marks with no volume free nothing, and go only to keep the order. A live pool that presses
    # on the cap is newer than them all, and taking them for it would show the block's square.
    fed, heavy = fed[:gone], marks.records[slots[:gone], UNITS] > 0
    swept = max([swept, *fed[heavy & (fed < stale)].tolist()])
    store.ledger.evicted += marks.remove(slots[:gone][heavy | (fed <= swept)])


def _fade_window(store: Store, fed: Array) -> tuple[Array, Array]:
    """The ticks at which stains fed at `fed` start to fade, and are gone."""
    config = store.config
    start = fed + (math.inf if config.lifetime is None else config.lifetime * TICKS_PER_SECOND)
    end = start + config.fade_time * TICKS_PER_SECOND
    if store.fade_order:
        ordered, ticks = store.fade_order
        doomed = (fed < ordered) & (ordered + ticks < end)
        start, end = np.where(doomed, ordered, start), np.where(doomed, ordered + ticks, end)
    return start, end


def order_fade(store: Store, ticks: int) -> None:
    """Have every stain that there is now gone in so many ticks."""
    now = store.clock.tick
    # Dating them before this tick spares what the game lays straight after giving the order.
    for puddle in store.puddles.tiles.values():
        puddle.fed = min(puddle.fed, now - 1)
    fed = store.marks.records[:, FED]
    np.minimum(fed, now - 1, out=fed)
    store.fade_order = now, ticks
    if ticks < CHORE_TICKS:
        fade(store, everywhere=True)


def fade(store: Store, *, everywhere: bool = False) -> None:
    """Shrink the stains whose time is up."""
    if store.config.lifetime is None and store.fade_order is None:
        return
    now = store.clock.tick
    rows = np.arange(len(store.blocks))
    if not everywhere:
        rows = rows[(np.array(store.blocks.phase) - now) % CHORE_TICKS == 0]
    puddles = [p for row in rows.tolist() for p in store.puddles.by_row.get(row, {}).values()]
    start, end = _fade_window(store, np.array([puddle.fed for puddle in puddles]))
    for index in (start <= now).nonzero()[0].tolist():
        share = CHORE_TICKS / max(end[index] - now + 1, CHORE_TICKS)
        puddle = puddles[index]
        store.ledger.removed += store.puddles.drain(puddle, math.ceil(puddle.amount * share))
    _fade_marks(store, store.marks.slots(rows))
    if store.fade_order and now >= sum(store.fade_order):
        store.fade_order = None


def _fade_marks(store: Store, slots: Array) -> None:
    now = store.clock.tick
    start, end = _fade_window(store, store.marks.records[slots, FED])
    due = start <= now
    slots, start, end = slots[due], start[due], end[due]
    records = store.marks.records[slots]
    luck = scramble(records[:, X] * 8191 + records[:, Y], 1)
    visits_left = (start + (end - start) * (0.4 + 0.6 * luck) - now) // CHORE_TICKS
    size = shapes.size_of(records[:, SHAPE])
    shrunk = size - np.rint(size / (np.maximum(visits_left, 0) + 1.5)).astype(np.int32)
    records[:, SHAPE] = shapes.resized(records[:, SHAPE], shrunk)
    store.marks.rewrite(slots[visits_left > 0], records[visits_left > 0])
    store.marks.remove(slots[visits_left <= 0])


def _back_away(store: Store, puddle: Puddle, box: Box) -> int:
    """Move a splash within its tile until it is clear of a box. Returns the most it may hold."""
    level, (across, down) = store.level, store.puddles.unit

    def gap() -> complex:
        east = puddle.x - min(max(puddle.x, box.left), box.right - 1)
        south = puddle.y - min(max(puddle.y, box.top), box.bottom - 1)
        return complex(east / across, south / down)

    plain = level.terrain.cells[puddle.v, puddle.u] < DETAILED
    while plain and abs(gap()) < _SHOWN_SKIRT * skirt_of(puddle.amount):
        east, south = (int(np.sign(part)) for part in (gap().real, gap().imag))
        side = level.view == "side"
        steps = [(east, 0)] if side else [(east, south), (east, 0), (0, south)]
        spots = [(puddle.x + x, puddle.y + y) for x, y in steps if x or y]
        spots = [s for s in spots if level.projection.tile_of(*s) == (puddle.u, puddle.v)]
        if not spots or (
            side and level.terrain.at_pixel(spots[0][0], puddle.y + 1) & NO_FLOOR != WALL
        ):
            break
        puddle.x, puddle.y = spots[0]
    room = abs(gap()) / _SHOWN_SKIRT
    return FULL if room >= skirt_of(FULL) else amount_within(room / SKIRT)


def clean(store: Store, box: Box | None) -> None:
    """Leave no stain showing in a box of map pixels, or anywhere."""
    puddles, marks = store.puddles, store.marks
    if box is None:
        store.ledger.removed += sum(puddles.drain(p, FULL) for p in list(puddles.tiles.values()))
        marks.remove(marks.slots())
        store.journal.break_off()
        return
    grain = store.config.pixel_size + 1
    for puddle in list(puddles.near(box.padded(grain, grain))):
        inside = box.left <= puddle.x < box.right and box.top <= puddle.y < box.bottom
        allowed = 0 if inside else _back_away(store, puddle, box.padded(grain - 2, grain - 2))
        store.ledger.removed += puddles.drain(puddle, max(0, puddle.amount - allowed))
    slots = store.marks_near(box)
    records = marks.records[slots]
    reach = shapes.reach_of(records[:, SHAPE])
    x, y = records[:, X], screen_y(store.level, records)
    across, down = reach * store.level.projection.unit[0], reach * store.rise
    marks.remove(slots[box.padded(grain, grain).reached_from(x, y, across, down)])


def prune(store: Store, box: Box) -> None:
    """After the level has changed within a box, remove the stains that have lost their surface."""
    level = store.level
    slots = store.marks_near(box)
    x, y, z = store.marks.records[slots, :3].astype(np.int64).T
    store.marks.remove(slots[~level.faces.can_hold(x, y, z)])
    puddles = list(store.puddles.near(box))
    x, y = np.array([(puddle.x, puddle.y) for puddle in puddles], np.int64).reshape(-1, 2).T
    on_ledge = level.view == "side"  # such a puddle lies in the open, on the solid below
    held = level.faces.can_hold(x, y + on_ledge, np.full_like(x, GROUND))
    for index in (~held | (level.terrain.at(x, y) & WALL > 0)).nonzero()[0].tolist():
        store.ledger.removed += store.puddles.drain(puddles[index], FULL)
