"""What the benchmarks share: a stopwatch, and no window."""

import os
import statistics
import time

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def milliseconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1e3


def best_of(runs, action, *arguments):
    """The quickest run in ms, which is the one that the machine disturbed least."""
    return min(milliseconds(action, *arguments) for _ in range(runs))


def median_of(runs, action, *arguments):
    """The middle run in ms."""
    return statistics.median(milliseconds(action, *arguments) for _ in range(runs))
