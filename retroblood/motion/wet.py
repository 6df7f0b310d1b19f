"""Finding the marks that are still wet, and so can take more blood or block its way."""

import numpy as np

from retroblood.arrays import Array
from retroblood.store import shapes
from retroblood.store.blocks import BLOCK_BITS
from retroblood.store.clock import WET, tint_of
from retroblood.store.marks import SHAPE, TINT, X, Y, Z
from retroblood.store.shapes import TRAIL, TRAIL_STEPS
from retroblood.store.store import Store

type Place = tuple[int, int, int]
type Mark = list[int]
_ACROSS, _DOWN = np.array([[-2, 2, -2, 2], [-2, -2, 2, 2]])[..., None]  # tiles


def rows_round(store: Store, x: Array, y: Array) -> Array:
    """The rows of the blocks within two tiles of some map pixels."""
    u, v = store.level.projection.tile_of(x.astype(np.int64), y.astype(np.int64))
    rows = store.blocks.rows_in(store.blocks.range)
    blocks = v + _DOWN >> BLOCK_BITS, u + _ACROSS >> BLOCK_BITS
    places = np.ravel_multi_index(blocks, rows.shape, mode="clip")
    return np.bincount(rows.take(places).ravel()).nonzero()[0]


def first_wet_tint(store: Store) -> int:
    tint: int = tint_of(store.clock.now - WET + 1, 0)
    return tint


class Trails:
    """The wet trails among some marks, and those `laid` since, which are not yet in the store."""

    def __init__(self, store: Store, marks: Array) -> None:
        self._store, self._marks = store, marks
        self._trails: Array | None = None
        self.laid: list[Mark] = []

    def near(self, place: Place, lane: float) -> list[Mark]:
        if self._trails is None:
            marks = self._marks
            self._trails = marks.compress(shapes.family_of(marks[:, SHAPE]) == TRAIL, 0)
        store, (x, y, _) = self._store, place
        across = int(lane * store.level.projection.unit[0])
        beside = self._trails.compress(abs(self._trails[:, X] - x) <= across, 0).tolist()
        down = store.rise + across + 1
        return [
            trail
            for trail in beside + self.laid
            if abs(trail[Y] - y) <= down and abs(trail[X] - x) <= across
            if passes(store, trail, place, lane)
        ]


def passes(store: Store, mark: Mark, place: Place, lane: float) -> bool:
    """Whether a mark is a wet trail within `lane` tiles of a place, or starts a little below."""
    (x, y, z), shape = place, mark[SHAPE]
    across = lane * store.level.projection.unit[0]
    if abs(mark[X] - x) > across or shapes.family_of(shape) != TRAIL:
        return False
    if store.level.view == "side":
        same_wall, below = mark[Z] == z, mark[Y] - y
    else:
        same_wall, below = abs(mark[Y] - y) <= across + 1, z - mark[Z]
    length = shapes.size_of(shape) / TRAIL_STEPS - 0.15 if shape & 3 == shapes.ENDED else 1
    return same_wall and -length <= below / store.rise < 0.6 and mark[TINT] >= first_wet_tint(store)
