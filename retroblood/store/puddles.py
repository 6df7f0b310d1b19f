"""Blood soaked into tiles. Past a few units a tile shows it as a splash, and splashes sum."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.rays import in_sight
from retroblood.level.terrain import DETAILED
from retroblood.store.blocks import Blocks
from retroblood.store.clock import DRY, LONG_DRY, SHOWN_BIRTH, Clock
from retroblood.store.journal import POOLED, Journal

FULL = 255  # units that cover one tile
VISIBLE = 20  # below this a tile's blood is only the specks that brought it
SKIRT = 2.1  # a splash's bump reaches this many times as far as its visible edge,
_LONGEST_SKIRT = 0.97  # but never so many tiles that it could cross a wall of whole ones
JOIN_REACH = 1.35
LEDGE_DEPTH = 0.42  # in side view, a splash's depth as a share of its width
_SHOW_EVERY = 32  # ticks between showings of what stray drops have added
_FULL_RADIUS = 1 / math.sqrt(math.pi)
_UNSEEN = VISIBLE - 4


def radius_of(amount: float) -> float:
    """A splash's visible radius in tiles. Its area follows its amount."""
    return _FULL_RADIUS * math.sqrt(max(0, amount - _UNSEEN) / (FULL - _UNSEEN))


def skirt_of(amount: int) -> float:
    return _SKIRTS[amount]


def amount_within(radius: float) -> int:
    return max(VISIBLE - 1, int(_UNSEEN + (FULL - _UNSEEN) * (radius / _FULL_RADIUS) ** 2))


class Splash(NamedTuple):
    """A tile's blood as it is shown."""

    x: int
    y: int
    amount: int
    kind: int
    birth: int


@dataclass(slots=True, eq=False)
class Puddle:
    u: int
    v: int
    row: int
    x: int
    y: int
    amount: int = 0
    kind: int = 0
    birth: int = 0
    fed: int = 0
    splash: Splash | None = None


class Puddles:
    def __init__(self, level: Level, blocks: Blocks, clock: Clock, journal: Journal) -> None:
        self._level, self._blocks, self._clock, self._journal = level, blocks, clock, journal
        across, down = level.projection.unit
        self.unit = across, down * (LEDGE_DEPTH if level.view == "side" else 1)
        self.amount = np.zeros(level.size[::-1], np.uint8)
        self.color = np.zeros(level.size[::-1], np.uint8)
        self.tiles: dict[tuple[int, int], Puddle] = {}
        self.by_row: dict[int, dict[tuple[int, int], Puddle]] = {}
        self.crowded: set[int] = set()
        self._shown_by_row: dict[int, dict[tuple[int, int], Puddle]] = {}
        self._reaching: dict[tuple[int, int], list[Puddle]] = {}
        self.unshown: list[set[Puddle]] = [set() for _ in range(_SHOW_EVERY)]

    def at(self, x: float, y: float, u: int, v: int, reach: float = 1.0) -> Puddle | None:
        """The puddle whose splash best covers a point of tile (u, v), within `reach` radii."""
        if not (reaching := self._reaching.get((u, v))):
            return None
        best, nearest = None, reach
        across, down = self.unit
        for puddle in reaching:
            centre_x, centre_y, amount, _, _ = puddle.splash  # type: ignore[misc]
            radii = math.hypot((x - centre_x) / across, (y - centre_y) / down) / _RADII[amount]
            if radii < nearest or (best and radii == nearest and _place(puddle) < _place(best)):
                best, nearest = puddle, radii
        if best and not self._same_floor(best, x, y, u, v):
            return None
        return best

    def splashes_round(self, u: int, v: int) -> list[Splash]:
        """Those whose bumps may reach a tile."""
        return [puddle.splash for puddle in self._reaching.get((u, v), ()) if puddle.splash]

    def _same_floor(self, puddle: Puddle, x: float, y: float, u: int, v: int) -> bool:
        terrain = self._level.terrain
        beside = abs(puddle.u - u) + abs(puddle.v - v) <= 1
        if beside and not terrain.has_detail:
            return True
        if beside and max(terrain.cells[v, u], terrain.cells[puddle.v, puddle.u]) < DETAILED:
            return True
        return in_sight(terrain, x, y, puddle.x + 0.5, puddle.y + 0.5)

    def beside(self, puddle: Puddle, units: int) -> Puddle | None:
        """The emptiest part of the same pool, next to a puddle, that has room for some units."""
        u, v = puddle.u, puddle.v
        roomy = [
            other
            for other in self._reaching.get((u, v), ())
            if abs(other.u - u) + abs(other.v - v) == 1
            and other.kind == puddle.kind
            and other.amount + units <= FULL
        ]
        best = min(roomy, key=lambda other: (other.amount, other.v, other.u), default=None)
        return best if best and self._same_floor(best, puddle.x, puddle.y, u, v) else None

    def open(self, x: int, y: int, u: int, v: int, kind: int) -> Puddle | None:
        """The puddle that takes blood at an open pixel. None if it lies beyond a thin wall."""
        puddle = self.tiles.get((u, v))
        if puddle is None:
            puddle = self.tiles[u, v] = Puddle(u, v, self._blocks.row_of(u, v), x, y)
            self.by_row.setdefault(puddle.row, {})[u, v] = puddle
        elif puddle.amount >= VISIBLE:
            return puddle if self._same_floor(puddle, x + 0.5, y + 0.5, u, v) else None
        puddle.x, puddle.y = x, y
        if puddle.kind != kind:
            puddle.kind = self.color[v, u] = kind
        return puddle

    def feed(self, puddle: Puddle, units: int, wetting: int, age: int = 0) -> int:
        """Add what fits, and freshen it as `wetting` units of `age` would. Returns what fitted."""
        held, now = puddle.amount, self._clock.now
        old = now - puddle.birth if now - puddle.birth < LONG_DRY else LONG_DRY
        puddle.birth = now - (old * held + age * wetting) // (held + wetting)
        puddle.fed = self._clock.tick
        taken = units if held + units < FULL else FULL - held
        self.fill(puddle, taken)
        if held + taken >= VISIBLE:
            self.show_later(puddle)
        return taken

    def fill(self, puddle: Puddle, units: int) -> None:
        puddle.amount = self.amount[puddle.v, puddle.u] = puddle.amount + units
        self._blocks.volume[puddle.row] += units
        self.crowded.add(puddle.row)

    def drain(self, puddle: Puddle, units: int) -> int:
        """Take up to `units` away. The caller answers for where they go."""
        taken = min(units, puddle.amount)
        place = puddle.u, puddle.v
        puddle.amount = self.amount[place[::-1]] = puddle.amount - taken
        self._blocks.volume[puddle.row] -= taken
        self.show(puddle)
        if not puddle.amount:
            self.color[place[::-1]] = 0
            del self.tiles[place], self.by_row[puddle.row][place]
        return taken

    def show_later(self, puddle: Puddle) -> None:
        self.unshown[self._blocks.phase[puddle.row] % _SHOW_EVERY].add(puddle)

    def is_unshown(self, puddle: Puddle) -> bool:
        return puddle in self.unshown[self._blocks.phase[puddle.row] % _SHOW_EVERY]

    def show_due(self, tick: int) -> None:
        """Repainting a pool for every drop would cost too much, so blocks take turns.

        Only odd ticks have turns, since a fight's drops land on the even ones.
        """
        first = tick % _SHOW_EVERY - 1
        for due in self.unshown[first : first + 2] if tick % 2 else ():
            for puddle in due:
                splash = puddle.splash
                if (
                    splash is None
                    or puddle.amount - splash.amount > 2 + splash.amount // 16
                    or puddle.birth - splash.birth > DRY // 8
                ):
                    self.show(puddle)
            due.clear()

    def show(self, puddle: Puddle) -> None:
        splash = Splash(puddle.x, puddle.y, puddle.amount, puddle.kind, puddle.birth & SHOWN_BIRTH)
        self.set_splash(puddle, splash if puddle.amount >= VISIBLE else None)

    def set_splash(self, puddle: Puddle, splash: Splash | None) -> None:
        old, puddle.splash = puddle.splash, splash
        if splash == old:
            return
        boxes = [self.box_of(shown) for shown in (old, splash) if shown]
        self._journal.note(POOLED, boxes[0].union(boxes[-1]))
        if old and splash:
            return
        u, v = puddle.u, puddle.v
        shown = self._shown_by_row.setdefault(puddle.row, {})
        around = [(u + i, v + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        if splash:
            shown[u, v] = puddle
            for place in around:
                self._reaching.setdefault(place, []).append(puddle)
        else:
            del shown[u, v]
            for place in around:
                self._reaching[place].remove(puddle)

    def box_of(self, splash: Splash) -> Box:
        """The map pixels that a splash's bump can reach."""
        x, y, amount, _, _ = splash
        across, down = (
            int(_SKIRTS[amount] * self.unit[0]) + 2,
            int(_SKIRTS[amount] * self.unit[1]) + 2,
        )
        return Box(x - across, y - down, x + across + 1, y + down + 1)

    def near(self, box: Box, shown_only: bool = False) -> Iterator[Puddle]:
        """Puddles whose bumps might reach a box of map pixels, and some more."""
        reach = box.padded(int(self.unit[0]) + 3, int(self.unit[1]) + 3)
        by_row = self._shown_by_row if shown_only else self.by_row
        for row in self._blocks.rows_under(reach).tolist():
            if row in by_row:
                yield from by_row[row].values()

    def write_ages(self, ages: Array, stale: list[tuple[int, int]]) -> None:
        for u, v in stale:
            ages[v, u] = 0
        for (u, v), puddle in self.tiles.items():
            ages[v, u] = self._clock.age_of(puddle.birth)


def _place(puddle: Puddle) -> tuple[int, int]:
    return puddle.v, puddle.u


_RADII = [radius_of(amount) for amount in range(FULL + 1)]
_SKIRTS = [min(radius * SKIRT, _LONGEST_SKIRT) for radius in _RADII]
