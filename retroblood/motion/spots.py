"""The spots that blood reaches from a source, nearest first by the way that it must flow."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from retroblood.box import Box
from retroblood.level import Level
from retroblood.store.puddles import FULL, Puddle

SPOT = 8  # units that one spot takes
SPOTS_PER_TILE = FULL / SPOT
RING = 96  # spots on open floor in each ring round a source. A ring is worked out at once.
RIM_LEAD = 0.25  # tiles by which a pool's rim shows ahead of its spots
_NO_END = 1 << 30
_LOOKS = 8  # tiles: further than any spot, or anything that decides one
type Spot = tuple[int, int, int, int]  # map pixel and tile


def level_of(spots: int) -> int:
    """What a tile holds once so many of its spots are covered."""
    return min(FULL, SPOT * spots)


class Spots(ABC):
    """A pure function of the source and the level. It lists the spots found so far."""

    def __init__(self, level: Level, x: int, y: int) -> None:
        self._level, self._x, self._y = level, x, y
        self._revision = level.terrain.revision
        self.levels: list[int] = []  # what each spot's tile holds once that spot is covered
        self.tiles: dict[tuple[int, int], list[int]] = {}  # the indices of each tile's spots
        self.ledge_ends: list[tuple[int, int]] = []  # the side of each, and how many pixels off
        self.first_at_an_end = _NO_END  # the spot from which blood may spill over

    @abstractmethod
    def get(self, index: int) -> Spot | None:
        """None once the blood is hemmed in, or has gone as far as it may."""

    def rings_passed(self, count: int) -> int:
        """How many rings lie wholly inside the last of the first `count` spots."""
        return 0

    def still_hold(self) -> bool:
        """Whether the level is as it was, as far as they can reach."""
        terrain, (across, down) = self._level.terrain, self._level.projection.unit
        if self._revision != terrain.revision:
            around = Box(self._x, self._y, self._x + 1, self._y + 1)
            around = around.padded(int(_LOOKS * across) + 2, int(_LOOKS * down) + 2)
            if any(around.overlap(box).area for box in terrain.changed_since(self._revision)):
                return False
            self._revision = terrain.revision
        return True

    def first_uncovered(self, puddles: Mapping[tuple[int, int], Puddle], before: int) -> int:
        """The first spot found so far that its tile's blood does not cover, or else `before`."""
        first = min(before, len(self.levels))
        for tile, indices in self.tiles.items():
            if indices[0] >= first:
                break
            amount = there.amount if (there := puddles.get(tile)) else 0
            if amount < FULL and amount // SPOT < len(indices):
                first = min(first, indices[amount // SPOT])
        return first
