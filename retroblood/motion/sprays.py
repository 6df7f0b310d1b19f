"""Sprays waiting for the next tick, when they all become drops in one batch."""

import math
import struct
from collections import deque
from collections.abc import Mapping
from itertools import starmap
from typing import Any

import numpy as np

from retroblood.arrays import Array
from retroblood.checks import Point
from retroblood.level.rays import nearest_open
from retroblood.level.terrain import WALL
from retroblood.motion.drops import FIELDS, KIND, SIZE, UNITS, VX, VY, VZ, X, Y, Z
from retroblood.store.shapes import size_for
from retroblood.store.store import Store

# A waiting spray is a row of numbers. Five of them are ranges, which each drop draws from.
_X, _Y, _KIND, _CARRY_X, _CARRY_Y, _COUNT, _VOLUME = range(7)
_LOWS, _HIGHS = slice(7, 12), slice(12, 17)
type Spray = tuple[float, ...]
_ROW = struct.Struct(f"{_HIGHS.stop}d")
_RADIANS = math.pi / 180
_ONE, _HALF = np.array(1.0), np.array(0.5)  # numpy takes twice as long over a plain number
_PARCEL = 4  # units: a thin spray puts its blood in a few drops, since each such costs more to land
_BACK_WALL_SHARE = 0.35  # in side view, of the drops that also travel towards the back wall


class Sprays:
    def __init__(self, store: Store, dice: np.random.Generator) -> None:
        self._store, self._dice = store, dice
        across, down = store.level.projection.unit
        self._pixels = np.array(across if across == down else [[across], [down]])
        self._squash = across / down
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
        store, config = self._store, self._store.config
        least, most = fields["count"]
        count = least if least == most else least + (most - least) * self._dice.random()
        count = self.rounded(count * share * config.gore)
        if store.kind_records[kind].solid:
            volume = 0
        elif volume is None:
            thrown = count if count < config.max_drops else config.max_drops
            volume = self.rounded(thrown * fields["volume"])
        elif volume:
            count = max(count, 1, -(-volume // 255))
        if direction is None or direction == (0, 0):
            aim, spread = 0.0, math.pi
        else:
            aim = math.atan2(direction[1] * self._squash, direction[0])
            spread = fields["spread"] * _RADIANS
        (slow, fast), (low, high), (sink, lift) = fields["speed"], fields["height"], fields["lift"]
        (small, large), (x, y), (carry_x, carry_y) = fields["size"], origin, carry
        return (
            x, y, kind, carry_x, carry_y, count, volume,
            aim - spread, slow * strength, low, sink * strength, small,
            aim + spread, fast * strength, high, lift * strength, large,
        )  # fmt: skip

    def add(self, spray: Spray) -> None:
        if count := int(spray[_COUNT]):
            store = self._store
            store.ledger.spilled += int(spray[_VOLUME])
            self.waiting.append(spray)
            self.drops += count
            if self.drops > store.config.max_drops:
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
        waiting = list(self.waiting)
        self.waiting.clear()
        self.drops = 0
        return self._drops(waiting)

    def _leave_walls(self, sprays: Array) -> None:
        terrain = self._store.level.terrain
        if terrain.used & WALL:
            sprays[:2] = sprays[:2].astype(np.float32)  # test the very spot that a drop will hold
            for index, (x, y) in enumerate(sprays[:2].T.tolist()):
                if (spot := nearest_open(terrain, x, y)) and spot != (x, y):
                    sprays[:2, index] = spot

    def _drops(self, waiting: list[Spray]) -> Array:
        packed = bytearray().join(starmap(_ROW.pack, waiting))
        sprays = np.frombuffer(packed).reshape(len(waiting), -1).T
        self._leave_walls(sprays)
        each = sprays.repeat([int(spray[_COUNT]) for spray in waiting], 1)
        rolls = self._dice.random((5, each.shape[1]))
        towards_back = rolls[2].copy() if self._store.level.view == "side" else None
        speed, size = rolls[1], rolls[4]
        size *= _ONE - speed * speed * speed * _HALF  # the quickest drops are never the big ones
        size *= size * size  # most are fine
        lows = each[_LOWS]
        rolls *= each[_HIGHS] - lows
        rolls += lows
        velocity = np.empty((2, len(size)))
        np.cos(rolls[0], out=velocity[0])
        np.sin(rolls[0], out=velocity[1])
        velocity *= speed
        velocity *= self._pixels
        velocity += each[_CARRY_X : _CARRY_Y + 1]
        drops = np.zeros((FIELDS, len(size)), np.float32)
        drops[X : Y + 1], drops[KIND] = each[_X : _Y + 1], each[_KIND]
        drops[VX : VY + 1], drops[SIZE] = velocity, size_for(size)
        if towards_back is None:
            drops[Z : VZ + 1 : VZ - Z] = rolls[2:4] * self._store.rise
        else:
            drops[VY] -= rolls[3] * self._store.rise
            # Here Z is the way to the back wall, which only some drops cover.
            drops[Z], drops[VZ] = 1, (-2.6 - 22 * towards_back) * (towards_back < _BACK_WALL_SHARE)
        _deal_units(drops[UNITS], waiting)
        return drops


def _deal_units(units: Array, sprays: list[Spray]) -> None:
    """Share out each spray's whole units among its drops."""
    first = 0
    for spray in sprays:
        count, volume = int(spray[_COUNT]), int(spray[_VOLUME])
        if volume > _PARCEL or volume >= count:
            carriers = count if volume >= count else -(-volume // _PARCEL)
            units[first : first + carriers] = volume // carriers
            units[first : first + volume % carriers] += 1
        elif volume:
            units[first] = volume
        first += count
