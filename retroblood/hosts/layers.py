"""Which of a map's tile layers take stains, and which hang over the blood."""

import math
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
    """Stains go on the layer `top`. It and those below are the floor, which shades them.

    A game may hide and show layers in play, as it lifts a roof, so a hidden one has its part too.
    """

    def __init__(self, data: Any, floor: Any, canopy: Any) -> None:
        self._data, self._visible = data, sorted(data.visible_tile_layers)
        known = getattr(getattr(data, "tmx", None), "layers", ())
        self._names = {n: str(n) for n in self._visible} | {
            n: layer.name or str(n) for n, layer in enumerate(known) if hasattr(layer, "iter_data")
        }
        if not self._visible:
            raise BadValueError("renderer has no visible tile layer to put stains on")
        self._ground = self._visible[0]  # the floor is never lowered past this
        self._stated = None if canopy is None else self._find("canopy", canopy)
        if floor is not None:
            if not (named := self._find("floor", floor)):
                raise checks.wrong_value("floor", floor, "at least one layer")
            self._ground = max(named)
            self._lower(self._ground)
        else:
            overhead = self._stated
            if overhead is None:
                above_ground = (n for n in self._names if n > self._ground)
                overhead = [n for n in above_ground if _is_overhead(self._names[n])]
            self._lower(min(overhead, default=math.inf) - 1)
        if self._stated and min(self._stated) <= self._highest:
            wanted = f"above the floor, whose top layer is {self.name_of(self._highest)!r}"
            raise checks.wrong_value("canopy", canopy, wanted)

    @property
    def floor(self) -> tuple[int, ...]:
        return tuple(n for n in self._visible if n <= self.top)

    @property
    def canopy(self) -> tuple[int, ...]:
        above = (n for n in self._visible if n > self.top)
        return tuple(n for n in above if self._stated is None or n in self._stated)

    def name_of(self, layer: float) -> str:
        return self._names.get(layer, str(layer))

    def review(self) -> None:
        if (visible := sorted(self._data.visible_tile_layers)) != self._visible:
            self._visible = visible
            self._lower(self._highest)

    def stay_under(self, sprite_layer: int) -> None:
        """pyscroll draws higher layers over a sprite, so stains on them would cover it."""
        if sprite_layer < self._highest:
            self._lower(sprite_layer)

    def _lower(self, highest: float) -> None:
        self._highest = highest = max(highest, self._ground)
        self.top = max((n for n in self._visible if n <= highest), default=self._ground)

    def _find(self, option: str, value: Any) -> list[int]:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        found = []
        for item in value if several else [value]:
            if isinstance(item, str):
                matches = [n for n in self._names if self._names[n].casefold() == item.casefold()]
                if not matches:
                    raise unknown_name(f"{option} layer", item, self._names.values())
                found += matches
            elif checks.is_integer(item) and item in self._names:
                found.append(int(item))
            else:
                wanted = f"the name or number of a tile layer: {self._names}"
                refusal = checks.wrong_value if checks.is_integer(item) else checks.wrong_type
                raise refusal(option, item, wanted)
        return found


def _is_overhead(name: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    return any(_OVERHEAD.fullmatch(word) for word in [*words, "".join(words)])
