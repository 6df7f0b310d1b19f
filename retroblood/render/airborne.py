"""Drops in the air to surface pixels. What a tick fixes is worked out once for all its frames."""

from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import NO_INDICES, Array, counting, newest
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.level.rays import pixel
from retroblood.motion.drops import AGE, KIND, SIZE, Drops, X, Y, Z
from retroblood.render.drop_stamps import BITS, PAD, DropStamps
from retroblood.render.frame import Frame, tile_numbers
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import sampled
from retroblood.render.shading import DROP_SHADES, Shader
from retroblood.store.store import Store

_MOST_SPARE = 64  # pixels that the camera can move within a tick without its work being redone
_FEW = 10_000  # pixels of drops, which cost less to clip one by one than to sort out first
_FAR = np.float32(-1 << 16 + BITS), np.float32(1 << 16 + BITS)  # further, a place would overflow
# Arrays, because numpy takes twice as long over a plain number.
_FRACTION, _TWO_FRACTIONS = np.array(BITS, np.int32), np.array(2 * BITS, np.int32)
_SHARES = [np.array(share, np.int32) for share in range((1 << BITS) + 1)]
_ZERO = np.array(0, np.intp)
_FIRST = np.zeros(1, np.intp)


class DropPixels(NamedTuple):
    """One frame's drop pixels, furthest first if asked. Spot 0 stands for those not shown."""

    spots: Array
    values: Array
    corner: Array  # the entries that really are the first pixel
    depth: Array  # each drop's map y on the ground
    ends: Array  # where each drop's entries end

    def draw(self, frame: Frame, start: int = 0, end: int | None = None) -> None:
        """Draw some of the entries, or all."""
        spots, values, corner, _, _ = self
        with Pixels(frame.surface, frame.corner) as pixels:
            first = pixels.read(_FIRST)
            pixels.write(spots[start:end], values[start:end])
            pixels.write(_FIRST, first)
            if len(corner):
                own = corner[(corner >= start) & (corner < (end or len(spots)))]
                pixels.write(spots[own], values[own])


class Airborne:
    """Places count from an origin a little above and to the left of the view."""

    _stamps: DropStamps

    def __init__(self, store: Store, drops: Drops) -> None:
        self._store, self._drops = store, drops
        self._side = store.level.view == "side"
        self._tick: tuple[object, ...] = ()
        self._kept: dict[tuple[object, ...], DropStamps] = {}
        self._area = self._view = NOWHERE

    def _paths(self, left: int, top: int) -> Array:
        """[start or step of the tick, x or y, drop], in fractions of a pixel."""
        state, ahead = self._drops.state, self._drops.ahead
        path = np.empty((2, 2, state.shape[1]), np.float32)
        start, step = path[0], path[1]
        start[...], step[...] = state[:Z], ahead[:Z]
        if not self._side:
            start[Y] -= state[Z]
            step[Y] -= ahead[Z]
        path *= self._stamps.fractions
        np.floor(path, out=path)
        step -= start
        # A round number, which a float holds exactly however far out it is.
        self._origin = x, y = left - PAD // 2 & -64, top - PAD // 2 & -64
        start[X] -= x << BITS
        start[Y] -= y << BITS
        return path.clip(*_FAR, out=path)

    def _prepare(self, view: Box, shader: Shader, by_depth: bool) -> None:
        state, stamps, (left, top, _, _) = self._drops.state, self._stamps, view
        path = self._paths(left, top)
        size = state[SIZE]
        if self._side:
            size = size + np.minimum(state[AGE], 0).clip(-12) * 0.6  # a bead swells
        stamp = stamps.choose(size, path[1])
        near: Any = slice(None)
        spare, crossing = _MOST_SPARE, None
        if len(stamp) * stamps.usual_pixels > _FEW:
            # The camera may go half as far again as it did during the last tick.
            moved = max(abs(left - self._view.left), abs(top - self._view.top))
            spare = min(moved + (moved >> 1) + 2, spare) if moved < 2 * spare else 0
            near, crossing = self._sort_out(path, stamps.reach.take(stamp), view, spare)
        self._view, self._area = view, view.padded(spare, spare)
        self._depth = NO_INDICES
        if by_depth:
            near = counting(len(stamp))[near]
            near = near.take(state[Y].take(near).argsort(kind="stable"))
            self._depth = state[Y].take(near)
        if not isinstance(near, slice):
            path, stamp = path.take(near, 2), stamp.take(near)
        fixed = path.astype(np.int32)
        self._near, self._from, self._step = near, fixed[0] << _FRACTION, fixed[1]
        self._lay(shader, stamp, None if crossing is None else crossing.take(near).nonzero()[0])

    def _sort_out(self, path: Array, reach: Array, view: Box, spare: int) -> tuple[Array, Array]:
        """The drops that may show during the tick, and a mask of those that may not all show."""
        (left, top, right, bottom), (x, y) = view, self._origin
        half = path[1] * 0.5
        beyond = path[0] + half  # will be how far the middle of each path is outside the view
        beyond[X] -= left + right - 2 * x << BITS - 1
        beyond[Y] -= top + bottom - 2 * y << BITS - 1
        np.abs(beyond, out=beyond)
        beyond[X] -= right - left << BITS - 1
        beyond[Y] -= bottom - top << BITS - 1
        np.abs(half, out=half)
        outside = np.maximum(beyond[X], beyond[Y])
        reach += np.maximum(half[X], half[Y])
        reach += spare + 2 << BITS
        return (outside < reach).nonzero()[0], outside > -reach

    def _lay(self, shader: Shader, stamp: Array, crossing: Array | None) -> None:
        """List every pixel of every drop: its colour, and its offset or place from the drop."""
        stamps = self._stamps
        counts = stamps.counts.take(stamp)
        ends = np.add.accumulate(counts)
        chunks = stamps.ends.take(stamp)
        chunks -= ends
        self._chunks = chunks = chunks.repeat(counts)
        chunks += counting(len(chunks))
        self._counts, self._ends = counts * stamps.chunk, ends * stamps.chunk
        if len(shader.drops) == len(DROP_SHADES):
            self._values = stamps.inks.take(chunks, 0).ravel()
        else:
            self._values = shader.drops.take(self._parts(0))
        self._crossing, self._clipped_counts = crossing, self._counts
        if crossing is not None:
            self._offset = stamps.offsets.take(chunks, 0).ravel()
            self._clipped_counts = counts = self._counts.take(crossing)
            self._edge = edge = (self._ends.take(crossing) - counts.cumsum()).repeat(counts)
            edge += counting(len(edge))
            chunks = chunks.take(edge[:: stamps.chunk.item()] // stamps.chunk)
        self._places = stamps.places.take(chunks, 1).reshape(2, -1)

    def _parts(self, first: Array | int) -> Array:
        """Each pixel's place in a table of inks, [kind, part], that starts at `first`."""
        kinds = self._drops.state[KIND][self._near].astype(np.intp)
        parts: Array = (kinds * len(DROP_SHADES) + first).repeat(self._counts)
        parts += self._stamps.parts.take(self._chunks, 0).ravel()
        return parts

    def strokes(self, frame: Frame, shader: Shader, between: float, by_depth: bool) -> DropPixels:
        left, top, right, bottom = view = frame.view
        setup = frame.scale, steps_of(frame.surface), (right - left, bottom - top), shader
        tick = self._drops.revision, by_depth, setup
        if tick != self._tick or not self._area.encloses(view):
            if setup not in self._kept:
                across = self._store.level.projection.unit[0]
                self._kept = newest(self._kept, 3) | {setup: DropStamps(across, *setup)}
            self._tick, self._stamps, self._scale = tick, self._kept[setup], frame.scale
            self._prepare(view, shader, by_depth)
        # Rounded, so that frame rates whose sums differ by a hair draw the same picture.
        share = int(between * (1 << BITS) + 0.4)
        place = self._step * _SHARES[share]
        place += self._from
        place >>= _TWO_FRACTIONS
        x, y = self._origin
        spots, corner = self._spots(place, left - x, top - y)
        values, hides = self._values, self._store.level.faces.hides
        if frame.is_lit or hides:
            columns, rows = place[X] + np.int64(x), place[Y] + np.int64(y)
            height = self._heights(share / (1 << BITS))
            if hides:
                shown = self._in_front(columns, rows, height).repeat(self._counts)
                spots *= shown
                corner = corner[shown[corner]]
            if frame.is_lit:
                values = self._lit(frame, shader, columns, rows + pixel(height * frame.scale[1]))
        return DropPixels(spots, values, corner, self._depth, self._ends)

    def _spots(self, place: Array, left: int, top: int) -> tuple[Array, Array]:
        """Where each pixel goes in a view with some corner, and which are that corner."""
        stamps, crossing = self._stamps, self._crossing
        pixels = (place if crossing is None else place.take(crossing, 1)).repeat(
            self._clipped_counts, 1
        )
        pixels += self._places
        clipped = stamps.columns[PAD - left :].take(pixels[X], mode="clip")
        clipped += stamps.rows[PAD - top :].take(pixels[Y], mode="clip")
        corner = (
            NO_INDICES if np.count_nonzero(clipped) == len(clipped) else (clipped == 0).nonzero()[0]
        )
        np.maximum(clipped, _ZERO, out=clipped)
        if crossing is None:
            return clipped, corner
        row, column = stamps.steps
        start = place[Y] * row
        start += place[X] if column == 1 else place[X] * column
        start -= top * row + left * column
        spots = start.astype(np.intp).repeat(self._counts)
        spots += self._offset
        spots[self._edge] = clipped
        return spots, self._edge.take(corner)

    def _heights(self, share: float) -> Array:
        start, end = self._drops.state[Z][self._near], self._drops.ahead[Z][self._near]
        height: Array = (start + (end - start) * share) * (not self._side)
        return height

    def _on_map(self, x: Array, y: Array) -> tuple[Array, Array]:
        return sampled(x, self._scale[0]), sampled(y, self._scale[1])

    def _in_front(self, x: Array, y: Array, height: Array) -> Array:
        level = self._store.level
        faces = level.faces.at(*self._on_map(x, y))
        shown: Array = np.where(faces == WALL_TOP, level.wall_height, faces) <= height + 2
        return shown

    def _lit(self, frame: Frame, shader: Shader, x: Array, ground_y: Array) -> Array:
        """A drop takes the light of the ground under it."""
        level = self._store.level
        light = frame.light_at(lambda: tile_numbers(level, *self._on_map(x, ground_y)), x, ground_y)
        assert light is not None
        values: Array = shader.lit_drops.take(self._parts(light * len(shader.drops)), mode="clip")
        return values
