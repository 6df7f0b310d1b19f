"""A pool's spots on a floor: outwards from the source, and round corners."""

import math
from functools import cached_property

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.box import Box
from retroblood.level import Level
from retroblood.level.rays import pixel, unblocked
from retroblood.level.terrain import ABSORB, OUTSIDE, WALL
from retroblood.motion.spots import RING, SPOTS_PER_TILE, Spot, Spots, level_of

_MAX_RINGS = 26  # about five tiles from the source
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_STOPPERS = WALL | ABSORB
_CREEP = 0.36  # tiles from one spot to the next, round a corner
_HUDDLE = 0.3  # tiles by which blood is drawn in towards its source
_DRIFT = 0.4  # of the way to the corner
_PULLS = np.array([[1], [0.66], [0.33], [0]])


class FloorSpots(Spots):
    """Points are x + iy, in tiles from the source."""

    def __init__(self, level: Level, x: int, y: int, seed: int) -> None:
        super().__init__(level, x, y)
        self._seed = seed
        self._found: list[Spot] = []
        self._rings = 0  # worked out so far
        self._passed = [0]  # by the count of spots
        self._coming: list[Spot] = []  # worked out but not yet asked for, the nearest last
        self._ring_coming = 0
        # Spots by their turn, which is later for those behind a corner, and infinite until known.
        self._points: Array = np.zeros(0, complex)
        self._turns: Array = np.zeros(0)

    @cached_property
    def _phases(self) -> Array:
        return scramble(np.arange(4), self._seed) * math.tau

    @cached_property
    def _drift(self) -> complex:
        """Centred in a tile a pool would be a diamond, so it drifts towards the nearest corner."""
        projection, x, y = self._level.projection, self._x, self._y
        u, v = projection.tile_of(x, y)
        corners = projection.pixel_of(u + np.array([0, 1, 1, 0]), v + np.array([0, 0, 1, 1]))
        across, down = projection.unit
        ways = (corners[0] - x - 0.5) / across + 1j * (corners[1] - y - 0.5) / down
        return complex(_DRIFT * ways[(abs(ways) + 0.01 * self._phases).argmin()])

    def get(self, index: int) -> Spot | None:
        while index >= len(self._found) and (self._coming or self._rings < _MAX_RINGS):
            if self._coming:
                spot = self._coming.pop()
                indices = self.tiles.setdefault(spot[2:], [])
                indices.append(len(self._found))
                self.levels.append(level_of(len(indices)))
                self._found.append(spot)
                self._passed.append(self._ring_coming)
            else:
                self._ring_coming = self._rings
                x, y = self._outwards()[:, ::-1]
                u, v = self._level.projection.tile_of(x, y)
                self._coming = list(
                    zip(x.tolist(), y.tolist(), u.tolist(), v.tolist(), strict=True)
                )
        return self._found[index] if index < len(self._found) else None

    def rings_passed(self, count: int) -> int:
        return self._passed[min(count, len(self._found))]

    def _on_map(self, points: Array) -> Array:
        across, down = self._level.projection.unit
        return np.array([self._x + 0.5 + points.real * across, self._y + 0.5 + points.imag * down])

    def _is_open(self, points: Array) -> Array:
        flags = self._level.terrain.at(*pixel(self._on_map(points)))
        is_open: Array = flags & (_STOPPERS | OUTSIDE) == 0
        return is_open

    def _joined(self, starts: Array, ends: Array) -> Array:
        (x0, y0), (x1, y1) = self._on_map(starts), self._on_map(ends)
        return unblocked(self._level.terrain, x0, y0, x1, y1, _STOPPERS)

    def _outwards(self) -> Array:
        """A sunflower spiral fills a disc evenly at every size. A lean keeps it from being one."""
        phases, first = self._phases, self._rings * RING
        self._rings += 1
        edges = np.sqrt(np.arange(first, first + RING + 1) / (math.pi * SPOTS_PER_TILE))
        turns = edges[:-1]
        angle = np.arange(first, first + RING) * _GOLDEN_ANGLE + phases[0]
        lean = 0.1 * np.cos(angle + phases[1]) + 0.1 * np.cos(2 * angle + phases[2])
        points = np.exp(1j * angle) * turns * (1 + lean / np.maximum(turns, 1) ** 0.5)
        points += self._drift * np.minimum(turns / 0.8, 1)
        left, top, right, bottom = self._on_map(
            np.array([-1 - 1j, 1 + 1j]) * (edges[-1] + 1.1)
        ).T.flat
        if not self._level.terrain.may_have(
            Box.around(left, top, right, bottom), _STOPPERS | OUTSIDE
        ):
            self._points, self._turns = points, turns
            return self._huddled(points, None)
        is_open = self._is_open(points)
        points = self._reached(points[is_open], turns[is_open], edges[0], edges[-1])
        banked = ~self._joined(points, points + np.exp(1j * np.angle(points)) * 0.4)
        return self._huddled(points, banked)

    def _reached(self, points: Array, turns: Array, since: float, until: float) -> Array:
        """Take in new spots, and return all whose turn comes within a span."""
        turns = np.where(self._joined(0 * points, points), turns, np.inf)
        recent = self._turns > since - 2 * _CREEP
        points, turns = (
            np.append(self._points[recent], points),
            np.append(self._turns[recent], turns),
        )
        if np.isinf(turns).any():
            start, end = self._ways_round(points, np.isfinite(turns))
            gaps = abs(points[end] - points[start])
            # A zigzag from spot to spot is longer than the way that blood would take.
            while True:
                by_start = np.maximum(turns[start] + 0.8 * gaps, since)
                if not (by_start < turns[end]).any():
                    break
                np.minimum.at(turns, end, by_start)
        kept = np.isfinite(turns) | (np.isinf(turns)[::-1].cumsum()[::-1] <= 3 * RING)
        self._points, self._turns = points[kept], turns[kept]
        if not (np.isfinite(turns) & (turns >= since - _CREEP)).any():
            self._rings = _MAX_RINGS  # hemmed in
        due = ((turns >= since) & (turns < until)).nonzero()[0]
        reached: Array = points[due[turns[due].argsort(kind="stable")]]
        return reached

    def _ways_round(self, points: Array, known: Array) -> Array:
        """The short open steps that lead from the `known` points to others, [start or end, step].

        Most points behind a wall are never reached, and cost no rays.
        """
        hidden, ways = (~known).nonzero()[0], [np.zeros((2, 0), np.intp)]
        x, y = points.real.take(hidden), points.imag.take(hidden)
        front = known.nonzero()[0]
        while len(front):
            starts = points[front, None]
            near = (x - starts.real) ** 2 + (y - starts.imag) ** 2 < _CREEP**2
            start, end = np.divmod(near.ravel().nonzero()[0], len(hidden))
            steps = np.array([front.take(start), hidden.take(end)])
            ways.append(steps.compress(self._joined(*points.take(steps)), 1))
            reached = known.copy()
            reached[ways[-1][1]] = True
            front, known = (reached != known).nonzero()[0], reached
        return np.concatenate(ways, 1)

    def _huddled(self, points: Array, banked: Array | None) -> Array:
        """Spots drawn in as far as their tiles allow, or the splashes would show the grid.

        Blood that is `banked` against a wall stays there.
        """
        pulled = points * (1 - _PULLS * _HUDDLE / np.maximum(abs(points), 1))
        places = pixel(self._on_map(pulled))
        u, v = self._level.projection.tile_of(*places)
        allowed = (u == u[-1]) & (v == v[-1])
        if banked is not None:
            allowed[:-1] &= ~banked & self._joined(points, pulled[0])
        huddled: Array = places[:, allowed.argmax(0), np.arange(len(points))]
        return huddled
