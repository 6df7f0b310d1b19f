"""What a frame costs, averaged so that it can be read."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

_PERIOD = 0.5  # seconds
_PARTS = ("blood update", "blood draw", "whole frame")


class Meter:
    def __init__(self) -> None:
        self.readings = [(name, "") for name in (*_PARTS, "frames a second")]
        self._spent: Counter[str] = Counter()  # nanoseconds
        self._frames, self._since = 0, time.perf_counter()

    @contextmanager
    def timing(self, part: str) -> Iterator[None]:
        start = time.perf_counter_ns()
        yield
        self._spent[part] += time.perf_counter_ns() - start

    def count_frame(self) -> None:
        self._frames += 1
        now = time.perf_counter()
        if now - self._since >= _PERIOD:
            frames = self._frames
            self.readings = [
                (part, f"{self._spent[part] / frames / 1e6:.2f} ms") for part in _PARTS
            ]
            self.readings.append(("frames a second", f"{frames / (now - self._since):.0f}"))
            self._spent.clear()
            self._frames, self._since = 0, now
