"""Which of a map's tile layers take stains, and which hang over the blood."""

import re
from collections.abc import Iterable
from typing import Any

from retroblood import checks
from retroblood.errors import BadValueError, unknown_name

# Whole words of a layer's name: "Tree Tops" and "over2" are canopies, and "cover" is not.
_OVERHEAD = re.compile(
    r"canop(y|ies)|over(head|hangs?)?|above|roofs?|rooftops?|ceilings?|foreground|fringe|treetops?"
    r"|trees?tops?"
)


class Layers:
    """Stains go on the layer `top`. It and those below are the floor, which shades them."""

    def __init__(self, data: Any, floor: Any, canopy: Any) -> None:
        self._all = sorted(data.visible_tile_layers)
        if not self._all:
            raise BadValueError("renderer has no visible tile layer to put stains on")
        known = getattr(getattr(data, "tmx", None), "layers", None)
        self.names = {n: known[n].name or str(n) if known else str(n) for n in self._all}
        self._stated = None if canopy is None else self._find("canopy", canopy)
        self._guessed = floor is None
        if floor is not None:
            if not (named := self._find("floor", floor)):
                raise checks.wrong_value("floor", floor, "at least one layer")
            self.top = max(named)
        else:
            overhead = self._stated
            if overhead is None:
                overhead = [n for n in self._all[1:] if _is_overhead(self.names[n])]
            self._lower(min(overhead, default=self._all[-1] + 1) - 1)
        if self._stated and min(self._stated) <= self.top:
            wanted = f"above the floor, whose top layer is {self.names[self.top]!r}"
            raise checks.wrong_value("canopy", canopy, wanted)

    @property
    def floor(self) -> tuple[int, ...]:
        return tuple(n for n in self._all if n <= self.top)

    @property
    def canopy(self) -> tuple[int, ...]:
        above = self._all if self._stated is None else sorted(set(self._stated))
        return tuple(n for n in above if n > self.top)

    def stay_under(self, sprite_layer: int) -> None:
        """pyscroll draws higher layers over a sprite, so stains on them would cover it."""
        if self._guessed and sprite_layer < self.top:
            self._lower(sprite_layer)

    def _lower(self, highest: int) -> None:
        self.top = max((n for n in self._all if n <= highest), default=self._all[0])

    def _find(self, option: str, value: Any) -> list[int]:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        found = []
        for item in value if several else [value]:
            if isinstance(item, str):
                matches = [n for n in self._all if self.names[n].casefold() == item.casefold()]
                if not matches:
                    raise unknown_name(f"{option} layer", item, self.names.values())
                found += matches
            elif type(item) is int and item in self._all:
                found.append(item)
            else:
                wanted = f"the name or number of a visible tile layer: {self.names}"
                refusal = checks.wrong_value if type(item) is int else checks.wrong_type
                raise refusal(option, item, wanted)
        return found


def _is_overhead(name: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    return any(_OVERHEAD.fullmatch(word) for word in [*words, "".join(words)])
