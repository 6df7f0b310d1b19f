"""Kinds of blood. Each is drawn from one short ramp of shades."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from retroblood import checks

OLD_WINE = (112, 14, 24)
MAX_SHADES = 32


@dataclass(frozen=True, init=False)
class Kind:
    """A blood colour, or the palette indices of its shades, in any order.

    `indices` count wherever there is a palette, and `color` everywhere else. A `solid` kind,
    such as bone, falls as chips: it never dries, pools or runs.
    """

    color: tuple[int, int, int]
    indices: tuple[int, ...] | None
    solid: bool

    def __init__(
        self, color: Any = OLD_WINE, indices: Iterable[int] | None = None, solid: bool = False
    ) -> None:
        shades = None
        if indices is not None:
            if isinstance(indices, str) or not isinstance(indices, Iterable):
                raise checks.wrong_type("indices", indices, "a list or range of palette indices")
            shades = tuple(checks.whole("indices", index, 0, 255) for index in indices)
            if not 1 <= len(shades) <= MAX_SHADES:
                raise checks.wrong_value("indices", shades, f"from 1 to {MAX_SHADES} indices")
        object.__setattr__(self, "color", checks.color("color", color))
        object.__setattr__(self, "indices", shades)
        object.__setattr__(self, "solid", checks.flag("solid", solid))


BUILT_IN_KINDS = {
    "red": Kind(OLD_WINE),
    "green": Kind((72, 122, 18)),
    "blue": Kind((30, 62, 146)),
    "black": Kind((30, 26, 34)),
    "yellow": Kind((172, 142, 26)),
}


def name_or_kind(name: str, value: Any) -> str | Kind:
    """Read a kind as games give it: by name, as a `Kind`, or as a colour."""
    if isinstance(value, Kind):
        return value
    if isinstance(value, str) and not value.startswith("#"):
        return checks.text(name, value)
    if not hasattr(value, "__len__"):
        raise checks.wrong_type(name, value, "the name of a kind, a Kind or a colour")
    return Kind(checks.color(name, value))
