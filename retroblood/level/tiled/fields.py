"""Checked access to a Tiled document, whose values may be missing, text or nonsense."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from retroblood.errors import BadValueError
from retroblood.level.tiled.layout import Pair

LARGEST_NUMBER = 2**32 - 1


@dataclass(frozen=True)
class Fields:
    """One JSON object or XML element, which knows where it is so that errors can say."""

    values: Mapping[str, Any]
    file: Path
    where: str = ""

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def error(self, problem: str) -> BadValueError:
        return BadValueError(f"{self.file}: {self.where}{problem}")

    def refuse(self, key: str, wanted: str) -> BadValueError:
        found = reprlib.repr(self.values[key]) if key in self else "missing"
        return self.error(f"{key} is {found}, and must be {wanted}")

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key)
        if isinstance(value, dict | list):
            raise self.refuse(key, "text")
        return default if value is None else str(value)

    def choice(self, key: str, choices: Sequence[str]) -> str:
        """One of `choices`, by default the first."""
        value = self.text(key) or choices[0]
        if value not in choices:
            raise self.refuse(key, f"one of {', '.join(choices)}")
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.text(key, str(default)).strip().lower()
        if value not in ("0", "1", "false", "true"):
            raise self.refuse(key, "true or false")
        return value in ("1", "true")

    def number(self, key: str, default: float = 0) -> float:
        value = self._float(key, default)
        if not abs(value) <= LARGEST_NUMBER:
            raise self.refuse(key, f"a number within {LARGEST_NUMBER:,} of zero")
        return value

    def whole(
        self, key: str, default: int | None = 0, least: int = 0, most: int = LARGEST_NUMBER
    ) -> int:
        """A whole number, which must be present when there is no default."""
        value = self._float(key, math.nan if default is None else default)
        if not (least <= value <= most and value.is_integer()):
            raise self.refuse(key, f"a whole number from {least:,} to {most:,}")
        return int(value)

    def _float(self, key: str, default: float) -> float:
        value = self.values.get(key)
        try:
            return float(default if value is None else value)
        except TypeError, ValueError, OverflowError:
            return math.nan

    def pair(self, x: str, y: str, default: Pair = (0, 0)) -> Pair:
        return self.number(x, default[0]), self.number(y, default[1])

    def path(self, key: str) -> Path:
        """A file that this one refers to."""
        name = self.text(key)
        if not name or any(char == "\0" or "\ud800" <= char <= "\udfff" for char in name):
            raise self.refuse(key, "a file's name")
        return self.file.parent / name.replace("\\", "/")

    def child(self, key: str) -> Fields:
        value = self.values.get(key) or {}
        if not isinstance(value, dict):
            raise self.refuse(key, "an object")
        return Fields(value, self.file, f"{self.where}{key}: ")

    def children(self, key: str, called: str) -> list[Fields]:
        values = self.values.get(key) or []
        if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
            raise self.refuse(key, "a list of objects")
        return [
            Fields(each, self.file, f"{self.where}{called} {_title(each, index)}: ")
            for index, each in enumerate(values)
        ]


def _title(values: Mapping[str, Any], index: int) -> str:
    name = values.get("name")
    if name and isinstance(name, str):
        return repr(name[:60])
    number = values.get("id", index)
    return str(number if isinstance(number, int | str) else index)[:20]
