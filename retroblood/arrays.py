"""Array types, and the few array idioms that several rooms share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


NO_INDICES = np.zeros(0, np.intp)
_WHOLE = [slice(None)]


def ragged(counts: Array) -> Array:
    """Number the items of runs laid end to end: counts (2, 3) give 0 1 0 1 2."""
    ends = counts.cumsum()
    numbers: Array = np.arange(ends[-1] if len(ends) else 0) - (ends - counts).repeat(counts)
    return numbers


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    starts = np.empty(len(values), bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts.nonzero()[0]


def distinct(values: Array) -> Array:
    """Like `unique`, which is many times slower and imports `numpy.ma` on its first call."""
    values = np.sort(values.take(run_starts(values)))
    return values.take(run_starts(values))


def clamp(values: Array, low: Any, high: Any) -> Array:
    """Like `clip`, which goes through Python and so costs more on a cold cache."""
    held: Array = np.maximum(values, low)
    np.minimum(held, high, out=held)
    return held


def scramble(keys: Array, salt: int) -> Array:
    """A float in [0, 1) for each integer key, the same on every machine and in any batch."""
    bits = (keys.astype(np.uint64) + np.uint64(salt << 32 | 1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(31)) * np.uint64(0xD6E8FEB86659FD93)
    bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0xCA5A826395121157)
    share: Array = (bits >> np.uint64(11)) / float(1 << 53)
    return share


def grown(array: Array, length: int) -> Array:
    """`array` with room for `length` rows. Doubling keeps repeated growth cheap."""
    if length <= len(array):
        return array
    larger = np.zeros((max(length, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


_COUNTED = np.arange(1 << 17)
_COUNTED.flags.writeable = False


def counting(count: int) -> Array:
    """0, 1, 2… read-only, and usually without allocating."""
    return _COUNTED[:count] if count <= len(_COUNTED) else np.arange(count)


def coordinates(start: int, end: int) -> Array:
    """Pixels or tiles in a line. Their products overflow a 32-bit Python's default integers."""
    return np.arange(start, end, dtype=np.int64)


def batches(count: int, size: int) -> list[slice]:
    """Parts of a large job, whose temporaries then stay in the cache and need no fresh pages."""
    parts = (count + size // 2) // size
    if parts < 2:
        return _WHOLE if count else []
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def shift_in_place(array: Array, right: int, down: int) -> None:
    """Move a [y, x] array's contents. What is uncovered, or wraps round, is left as rubbish."""
    flat = array.reshape(-1)
    step = (down * array.shape[1] + right) * (flat.size // (array.shape[0] * array.shape[1]))
    if 0 < step < len(flat):
        flat[step:] = flat[:-step]
    elif 0 < -step < len(flat):
        flat[:step] = flat[-step:]


def newest(cache: dict[Any, Any], count: int) -> dict[Any, Any]:
    """The entries last added to a cache."""
    return dict(list(cache.items())[-count:])
