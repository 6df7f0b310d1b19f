"""Sprays waiting for the next tick, when they all become drops in one batch."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from retroblood.arrays import Array, ragged
from retroblood.checks import Point
from retroblood.level.rays import nearest_open, pixel
from retroblood.level.terrain import WALL
from retroblood.motion.drops import AGE, FIELDS, KIND, SIZE, UNITS, VX, VY, VZ, X, Y, Z
from retroblood.store.shapes import size_for
from retroblood.store.store import Store

# A waiting spray is a row of numbers. Five of them are ranges, which each drop draws from.
_X, _Y, _KIND, _CARRY_X, _CARRY_Y, _COUNT, _VOLUME = range(7)
_LOWS, _HIGHS = slice(7, 12), slice(12, 17)
SPRAY_FIELDS = 17
Spray = tuple[float, ...]
_BACK_WALL_SHARE = 0.35  # in side view, of the drops that also travel towards the back wall


class Sprays:
    def __init__(self, store: Store, dice: np.random.Generator) -> None:
        self._store, self._dice = store, dice
        self._unit = store.level.projection.unit
        self.waiting: deque[Spray] = deque()
        self.delayed: list[tuple[int, Spray]] = []
        self.drops = 0
        self.clipped = 0  # drops that max_drops has taken

    @property
    def volume(self) -> int:
        return int(sum(spray[_VOLUME] for spray in self.waiting))

    def rounded(self, amount: float) -> int:
        """Round up or down at random, so that the average holds."""
        whole = int(amount)
        return whole + (amount != whole and self._dice.random() < amount - whole)

    def make(
        self,
        origin: Point,
        direction: Point | None,
        fields: Mapping[str, Any],
        kind: int,
        *,
        strength: float = 1.0,
        carry: Point = (0.0, 0.0),
        share: float = 1.0,
        volume: int | None = None,
    ) -> Spray:
        """`strength` scales the speed and `share` the count. `carry` is in pixels a second."""
        store = self._store
        least, most = fields["count"]
        count = least if least == most else least + (most - least) * self._dice.random()
        count = self.rounded(count * share * store.config.gore)
        if store.kind_records[kind].solid:
            volume = 0
        elif volume is None:
            volume = self.rounded(min(count, store.config.max_drops) * fields["volume"])
        elif volume:
            count = max(count, 1, -(-volume // 255))
        if direction is None or direction == (0, 0):
            aim, spread = 0.0, math.pi
        else:
            aim = math.atan2(direction[1] * self._unit[0] / self._unit[1], direction[0])
            spread = math.radians(fields["spread"])
        (slow, fast), (low, high), (sink, lift) = fields["speed"], fields["height"], fields["lift"]
        small, large = fields["size"]
        return (
            *origin, kind, *carry, count, volume,
            aim - spread, slow * strength, low, sink * strength, small,
            aim + spread, fast * strength, high, lift * strength, large,
        )  # fmt: skip

    def add(self, spray: Spray) -> None:
        if spray[_COUNT]:
            self._store.ledger.spilled += int(spray[_VOLUME])
            self.waiting.append(spray)
            self.drops += int(spray[_COUNT])
            if self.drops > self._store.config.max_drops:
                self.clip()

    def clip(self) -> None:
        """Hold what waits to max_drops, oldest out first, before anything is allocated for it."""
        while (excess := self.drops - self._store.config.max_drops) > 0:
            spray = self.waiting.popleft()
            count, volume = int(spray[_COUNT]), int(spray[_VOLUME])
            lost = min(count, excess)
            kept = volume * (count - lost) // count
            if count - lost == self._store.config.max_drops > 0:
                kept = min(volume, 255 * (count - lost))
            if lost < count:
                self.waiting.appendleft(
                    (*spray[:_COUNT], count - lost, kept, *spray[_VOLUME + 1 :])
                )
            self._store.ledger.removed += volume - kept
            self.drops -= lost
            self.clipped += lost

    def are_sound(self, sprays: Array) -> bool:
        """Whether saved rows are ones that `make` could have made."""
        kind, count, volume = sprays[:, _KIND], sprays[:, _COUNT], sprays[:, _VOLUME]
        sound = (kind >= 0) & (kind < len(self._store.kinds)) & (count >= 0) & (volume >= 0)
        sound &= (
            (volume <= 255 * count)
            & (count < 1e17)
            & (sprays[:, [_KIND, _COUNT, _VOLUME]] % 1 == 0).all(1)
        )
        sound &= (abs(sprays[:, [_X, _Y, _CARRY_X, _CARRY_Y]]) < 2**25).all(1)
        sizes = sprays[:, [_LOWS.stop - 1, _HIGHS.stop - 1]]
        sound &= (abs(sprays[:, _LOWS.start :]) < 1e4).all(1) & ((sizes > 1e-4) & (sizes < 1)).all(
            1
        )
        return bool(sound.all())

    def restore(self, waiting: Array) -> None:
        self.waiting = deque(map(tuple, waiting[waiting[:, _COUNT] > 0].tolist()))
        self.drops = int(waiting[:, _COUNT].sum())

    def clear(self) -> None:
        self._store.ledger.removed += self.volume
        self.waiting.clear()
        self.delayed.clear()
        self.drops = 0

    def launch(self) -> Array | None:
        """Turn all that waits into new drops, [field, drop]."""
        if self.delayed:
            tick = self._store.clock.tick
            for due, spray in self.delayed:
                if due <= tick:
                    self.add(spray)
            self.delayed = [entry for entry in self.delayed if entry[0] > tick]
        if not self.waiting:
            return None
        sprays = np.array(self.waiting, np.float64).T
        self.waiting.clear()
        self.drops = 0
        self._leave_walls(sprays)
        counts = sprays[_COUNT].astype(np.int64)
        return self._drops(sprays.repeat(counts, 1), ragged(counts))

    def _leave_walls(self, sprays: Array) -> None:
        terrain = self._store.level.terrain
        if terrain.used & WALL:
            sprays[:2] = sprays[:2].astype(np.float32)  # test the very spot that a drop will hold
            for index in (terrain.at(*pixel(sprays[:2])) & WALL).nonzero()[0]:
                x, y = sprays[:2, index].tolist()
                sprays[:2, index] = nearest_open(terrain, x, y) or (x, y)

    def _drops(self, each: Array, place: Array) -> Array:
        across, down = self._unit
        rise = self._store.rise
        rolls = self._dice.random((5, len(place)))
        rolls[4] *= rolls[4]
        rolls[4] *= rolls[4]  # sizes lean small
        angle, speed, height, lift, size = each[_LOWS] + (each[_HIGHS] - each[_LOWS]) * rolls
        drops = np.empty((FIELDS, len(place)), np.float32)
        drops[X : Y + 1] = each[_X : _Y + 1]
        drops[VX] = np.cos(angle) * speed * across + each[_CARRY_X]
        drops[VY] = np.sin(angle) * speed * down + each[_CARRY_Y]
        if self._store.level.view == "side":
            drops[VY] -= lift * rise
            # Here Z is the way to the back wall, which an arbitrary share of drops covers.
            drops[Z], drops[VZ] = 1, np.where(rolls[2] < _BACK_WALL_SHARE, -2.6 - 22 * rolls[2], 0)
        else:
            drops[Z], drops[VZ] = height * rise, lift * rise
        drops[SIZE], drops[KIND], drops[AGE] = size_for(size), each[_KIND], 0
        # Whole units, dealt out evenly so that they add up to the spray's volume exactly.
        dealt = place * each[_VOLUME]
        drops[UNITS] = np.floor((dealt + each[_VOLUME]) / each[_COUNT]) - np.floor(
            dealt / each[_COUNT]
        )
        return drops
