"""Doom-style translation ranges, such as `112:127=176:191`."""

import re
from collections.abc import Iterable

import numpy as np

from retroblood.errors import BadTypeError, BadValueError
from retroblood.palette.values import INDICES, Bytes

_RANGE = re.compile(r"(\d{1,9}):(\d{1,9})=(\d{1,9}):(\d{1,9})", re.ASCII)
_OTHER_FORMS = {"=[": "RGB", "=%": "desaturated", "=#": "colourised", "=@": "tinted"}
_COMMENT = re.compile(r"//.*|^;.*|;(?! ?\"?\d+ ?:).*|(?<!=) #.*|^#.*")
# DECORATE writes `Translation "..."`, and TRNSLATE writes `Name = "..."`.
_LABEL = re.compile(r'^[^\W\d]\w*\s*(?:=\s*)?(?=")', re.MULTILINE)


def table_from_ranges(texts: str | Iterable[str]) -> Bytes:
    """Unequal lengths interpolate, and a later range replaces an earlier one."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        texts = [texts]
    table = np.arange(INDICES, dtype=np.uint8)
    for text in texts:
        if not isinstance(text, str):
            raise BadTypeError(f"ranges must be text such as '112:127=176:191', not {text!r:.60}")
        for item in _items(text):
            _apply(item, table)
    return table


def _items(text: str) -> list[str]:
    lines = [_COMMENT.sub("", " ".join(line.split())) for line in text.splitlines()]
    unlabelled, labels = _LABEL.subn("", "\n".join(lines))
    if labels > 1:
        raise BadValueError("there are several named translations here: keep one to a table")
    tight = re.sub(r" ?([:=]) ?", r"\1", unlabelled)
    return re.findall(r"(?:\[[^][]*\]|[^\s,;\"'])+", tight)


def _apply(item: str, table: Bytes) -> None:
    match = _RANGE.fullmatch(item)
    if not match:
        for mark, form in _OTHER_FORMS.items():
            if mark in item:
                raise BadValueError(
                    f"{item!r:.60} is in the {form} range form, which is not read: "
                    "give indices, such as 112:127=176:191"
                )
        raise BadValueError(f"{item!r:.60} is not a range such as 112:127=176:191")
    first, last, new_first, new_last = numbers = [int(number) for number in match.groups()]
    if max(numbers) >= INDICES:
        raise BadValueError(f"{item!r}: index {max(numbers)} is out of range: use 0 to 255")
    if first > last:
        first, last, new_first, new_last = last, first, new_last, new_first
    steps = max(last - first, 1)
    moved = 2 * (new_last - new_first) * np.arange(last - first + 1)
    table[first : last + 1] = new_first + (moved + steps) // (2 * steps)  # halves round up
