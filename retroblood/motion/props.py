"""Things that move and carry their own stains: doors, crates, lifts and sprites."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from retroblood import checks
from retroblood.arrays import Array, distinct
from retroblood.box import Box
from retroblood.motion import drops as air
from retroblood.motion.anchors import Anchor
from retroblood.motion.blots import Growth, hits_of, new_blots
from retroblood.store import shapes
from retroblood.store.marks import ON_PROP, UNITS
from retroblood.store.store import Store

MAX_SIDE = 2048
_UNITS_OF_A_STAIN = 1
_LARGEST_SHARE = 0.3  # of a prop's shorter side, as a blot's radius


class Carrier:
    """A box with a block of its own in the store. Its marks count from its centre, unturned."""

    def __init__(self, store: Store, name: str | None, size: tuple[int, int]) -> None:
        self.store = store
        self.name, self.size = name, size
        self.row = store.blocks.open()
        self.anchor: Anchor | None = None  # None until a loaded prop is claimed by its game
        self.center = (0.0, 0.0)
        self.angle = 0.0
        self.height = 0.0  # tiles; 0 catches nothing
        self.base: float | None = None
        self.holder: Callable[[], object] | None = None  # a weak reference: it goes when that does
        self.was = -2, self.center  # the last tick on which it met drops, and where it then stood

    @property
    def records(self) -> Array:
        marks = self.store.marks
        return marks.records.take(marks.slots(np.array([self.row])), 0)

    @property
    def footprint(self) -> tuple[float, float, float, float]:
        """The left, back, right and front of the ground that it takes, from its centre."""
        across, down = self.size[0] / 2, self.size[1] / 2
        return -across, -down if self.base is None else down - self.base, across, down

    def follow(self) -> None:
        if self.anchor and self.row:
            position = None if self.holder and self.holder() is None else self.anchor.position()
            if position is None:
                self.remove()
            else:
                self.center = position

    def clean(self, box: Box | None = None) -> None:
        """Wipe the stains that now lie in a box of map pixels, or all of them."""
        marks = self.store.marks
        slots = marks.slots(np.array([self.row]))
        if box is not None:
            cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
            x, y = marks.records[slots, :2].T
            x, y = self.center[0] + x * cos + y * sin, self.center[1] - x * sin + y * cos
            slots = slots[box.holds(x, y) & (self.anchor is not None)]
        marks.remove(slots)

    def remove(self) -> None:
        if self.row:
            self.clean()
            self.store.blocks.close(self.row)
            self.row = 0

    def to_local(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.unturned(x - self.center[0], y - self.center[1])

    def unturned(self, x: Any, y: Any) -> tuple[Any, Any]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return x * cos - y * sin, x * sin + y * cos

    def stain(self, x: float, y: float, size: Array, kind: int) -> None:
        """Spill one blot at a place counted from the centre."""
        place = self.place_of(np.array([x]), np.array([y]))
        hits = new_blots(self.store, place, shapes.shape_of(shapes.BLOT, size, _pose(place)), kind)
        hits[:, UNITS] = _UNITS_OF_A_STAIN
        self.store.ledger.spilled += _UNITS_OF_A_STAIN
        self.paint(hits)

    def place_of(self, x: Array, y: Array) -> tuple[Array, Array, int]:
        width, height = self.size
        x = np.floor(x).clip(-(width // 2), (width - 1) // 2).astype(np.int32)
        y = np.floor(y).clip(-(height // 2), (height - 1) // 2).astype(np.int32)
        return x, y, ON_PROP

    def paint(self, hits: Array) -> None:
        store = self.store
        # However much it is hit, no one blot hides the whole of a small prop.
        largest = shapes.size_for(_LARGEST_SHARE * min(self.size) / store.rise)
        Growth(store, hits, self.row, int(min(max(largest, 0), shapes.LARGEST_BLOT))).lay()


def _pose(place: tuple[Array, Array, int]) -> Array:
    pose: Array = (place[0] * 5 + place[1] * 3 & 15) << 4
    return pose


def _side(length: float) -> int:
    return checks.whole("each side of source", math.ceil(length), 1, MAX_SIDE)


def attach(
    store: Store,
    carriers: list[Carrier],
    source: Any,
    angle: Any,
    height: Any,
    base: Any,
    name: Any,
) -> Carrier:
    """Attach a prop. One that a save left under this name gets its stains back."""
    left, top, right, bottom = checks.rectangle("source", source)
    size = _side(right - left), _side(bottom - top)
    center = (left + right) / 2, (top + bottom) / 2
    anchor = Anchor("source", source if hasattr(source, "rect") else center)
    angle, height = checks.number("angle", angle, -1e9, 1e9), checks.number("height", height)
    base = None if base is None else checks.number("base", base, 1, MAX_SIDE)
    name = checks.optional("name", name, str)
    named = [other for other in carriers if name and other.row and other.name == name]
    if named and named[0].anchor:
        raise checks.wrong_value("name", name, "one that no other prop has")
    carrier = named[0] if named else Carrier(store, name, size)
    carrier.anchor, carrier.center, carrier.size = anchor, center, size
    carrier.angle, carrier.height, carrier.base = angle, height, base
    carriers[:] = [other for other in carriers if other is not carrier] + [carrier]
    return carrier


def catch(store: Store, carriers: list[Carrier], drops: air.Drops) -> Array:
    """Stop the drops that meet a prop on this tick. Returns them, where they hit."""
    start, end = drops.state, drops.ahead
    low, high = np.minimum(start[:2], end[:2]), np.maximum(start[:2], end[:2])
    moves = np.array([_move_of(carrier) for carrier in carriers]).T
    reach = np.array([math.hypot(*carrier.size) / 2 for carrier in carriers]) + np.hypot(*moves)
    centres = np.array([carrier.center for carrier in carriers]).T
    near = (centres + reach > low.min(1)[:, None]) & (centres - reach < high.max(1)[:, None])
    liquid = ~store.are_solid(start[air.KIND])
    first = np.full(len(drops), np.inf)
    owner = np.full(len(drops), -1)
    for index in near.all(0).nonzero()[0].tolist():
        centre = centres[:, index, None]
        close = ((low < centre + reach[index]) & (high > centre - reach[index])).all(0)
        which = (close & liquid).nonzero()[0]
        if len(which):
            relative = start[:3, which]
            relative[:2] += moves[:, index, None]  # so that it catches the drops it sweeps up
            share = _entry(store, carriers[index], relative, end[:3, which])
            sooner = share < first[which]
            first[which[sooner]], owner[which[sooner]] = share[sooner], index
    caught = (owner >= 0).nonzero()[0]
    hit = start[:, caught]
    hit[:3] += (end[:3, caught] - hit[:3]) * first[caught]
    for index in distinct(owner[caught]).tolist():
        _stain(store, carriers[index], hit[:, owner[caught] == index])
    drops.outcome[caught] = air.CAUGHT
    return hit


def _move_of(carrier: Carrier) -> tuple[float, float]:
    """How far a prop has come since the last tick, unless it has jumped."""
    (then, (x, y)), tick = carrier.was, carrier.store.clock.tick
    carrier.was = tick, carrier.center
    move = carrier.center[0] - x, carrier.center[1] - y
    return move if tick == then + 1 and math.hypot(*move) <= max(carrier.size) else (0, 0)


def _entry(store: Store, carrier: Carrier, start: Array, end: Array) -> Array:
    """How far along its step each drop enters the box, or infinity. One inside may leave."""
    left, back, right, front = carrier.footprint
    top = math.inf if store.level.view == "side" else carrier.height * store.rise
    lows = np.array([[left], [back], [-math.inf]])
    highs = np.array([[right], [front], [top]])
    origin = np.array([*carrier.to_local(start[0], start[1]), start[2]], np.float64)
    step = np.array([*carrier.to_local(end[0], end[1]), end[2]]) - origin
    step[abs(step) < 1e-9] = 1e-9
    one, other = (lows - origin) / step, (highs - origin) / step
    enters, leaves = np.minimum(one, other).max(0), np.maximum(one, other).min(0)
    along: Array = np.where((enters >= 0) & (enters <= np.minimum(leaves, 1)), enters, np.inf)
    return along


def _stain(store: Store, carrier: Carrier, drops: Array) -> None:
    x, y = drops[air.X].astype(np.float64), drops[air.Y].astype(np.float64)
    if carrier.base is None:  # seen from above: splash a little way across the top
        seconds = 0.01 + 0.05 * (drops[air.SIZE] * 7 % 1)
        x, y = x + drops[air.VX] * seconds, y + drops[air.VY] * seconds
    elif store.level.view != "side":
        y -= drops[air.Z]
    place = carrier.place_of(*carrier.to_local(x, y))
    carrier.paint(hits_of(store, drops, place, shapes.BLOT, _pose(place)))
