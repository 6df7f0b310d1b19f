"""Lists of palette indices, as people write them: `48-59`, `47-32,190`."""

import re
from collections.abc import Iterable

from retroblood.errors import BadTypeError, BadValueError
from retroblood.palette.values import INDICES, Bytes, frozen_bytes

type Indices = str | Iterable[int]
_SPAN = re.compile(r"(\d{1,9})(?:(?:[-:\N{EN DASH}]|\.\.)(\d{1,9}))?", re.ASCII)


def span(first: int, last: int) -> range:
    """The indices from `first` to `last`, both included, in either direction."""
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def as_indices(name: str, value: Indices) -> Bytes:
    """Check indices given as text such as `"48-59"`, or as any sequence of numbers."""
    if not isinstance(value, Iterable):
        raise BadTypeError(f"{name} must be indices such as '48-59', not {value!r:.60}")
    if isinstance(value, str):
        value = [index for part in value.split(",") for index in _parse_span(name, part)]
    indices = frozen_bytes(name, list(value))
    if indices.ndim != 1 or not 1 <= len(indices) <= INDICES:
        raise BadValueError(f"{name} must be from 1 to 256 indices, not {value!r:.60}")
    return indices


def _parse_span(name: str, text: str) -> range:
    match = _SPAN.fullmatch(re.sub(r"\s*([-:.\N{EN DASH}])\s*", r"\1", text.strip()))
    if not match:
        raise BadValueError(f"{name} must be indices such as 48-59, not {text!r:.60}")
    first, last = int(match[1]), int(match[2] or match[1])
    if max(first, last) >= INDICES:
        raise BadValueError(f"{name}: index {max(first, last)} is out of range: use 0 to 255")
    return span(first, last)


def format_indices(indices: Iterable[int]) -> str:
    """Write indices in the form that `as_indices` reads, without repeats.

    >>> format_indices([48, 49, 49, 50, 7, 6, 200])
    '48-50,7-6,200'
    """
    spans: list[list[int]] = []
    for index in dict.fromkeys(map(int, indices)):
        if spans and abs(index - spans[-1][1]) == 1:
            spans[-1][1] = index
        else:
            spans.append([index, index])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)
