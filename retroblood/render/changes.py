"""What is new in a canvas, for pictures that pay by the tile and so want no false alarms."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, grown
from retroblood.box import Box
from retroblood.render.canvas import Canvas


class News(NamedTuple):
    """`slots` changed, each listed once, from the codes `before` to those `after`."""

    afresh: bool  # forget everything: these are all the stained slots that there are
    slots: Array
    before: Array
    after: Array


class Changes:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._codes = np.zeros(0, np.int32)
        self._epoch: object = None

    def follow(self, view: Box, setup: object) -> News | None:
        """Catch up with the store and the view. A different `setup` starts afresh."""
        canvas = self._canvas
        slots = canvas.follow(view)
        afresh = (canvas.generation, setup) != self._epoch
        if afresh:
            self._epoch = canvas.generation, setup
            self._codes = np.zeros(canvas.size, np.int32)
            slots = canvas.code[: canvas.size].nonzero()[0]
        elif slots is None:
            return None
        self._codes = codes = grown(self._codes, canvas.size)
        slots = slots.compress(codes.take(slots) != canvas.code.take(slots))
        if not (len(slots) or afresh):
            return None
        before, order = codes.take(slots), np.arange(len(slots), dtype=np.int32)
        codes[slots] = order  # of a slot listed twice, one entry wins
        once = codes.take(slots) == order
        slots, before = slots.compress(once), before.compress(once)
        codes[slots] = after = canvas.code.take(slots)
        return News(afresh, slots, before, after)
