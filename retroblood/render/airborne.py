"""Drops in the air to surface pixels. What a tick fixes is worked out once for all its frames."""

import sys
from typing import Any, NamedTuple

import numpy as np

from retroblood.arrays import NO_INDICES, Array, counting, newest
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.level.rays import pixel
from retroblood.motion.drops import AGE, KIND, SIZE, Drops, X, Y, Z
from retroblood.render.drop_stamps import BEFORE, BITS, MOST_SPARE, ROUND, DropStamps
from retroblood.render.frame import Frame, tile_numbers
from retroblood.render.pixels import pixels_from, steps_of
from retroblood.render.raster import sampled
from retroblood.render.shading import DROP_SHADES, Shader
from retroblood.store.store import Store

_FEW = 256  # drops, which cost less to clip pixel by pixel than to sort out first
_MOSTLY = 0.8  # with this share of the drops in view, the same goes for any number,
_TRUSTED_TICKS = 8  # and will for so long
# Arrays, because numpy takes twice as long over a plain number.
_TWO_FRACTIONS = np.array(2 * BITS)
_SHARES = [np.array(share) for share in range((1 << BITS) + 1)]


class DropPixels(NamedTuple):
    """One frame's drop pixels, furthest first if asked."""

    spots: Array
    values: Array
    last: int  # the view's last spot, which stands for those that are not shown
    corner: Array  # the entries that really are that pixel
    depth: Array  # each drop's map y on the ground
    ends: Array  # where each drop's entries end

    def draw(self, frame: Frame, start: int = 0, end: int = sys.maxsize) -> None:
        """Put the entries on the surface, or a range of them."""
        spots, values, last, corner, _, _ = self
        pixels = pixels_from(frame.surface, frame.corner, last + 1)
        under = pixels.item(last)
        pixels[spots[start:end]] = values[start:end]
        pixels[last] = under
        for entry in corner.tolist():
            if start <= entry < end:
                pixels[last] = values[entry]


class Airborne:
    """Places count from an origin a little above and to the left of the view."""

    _stamps: DropStamps

    def __init__(self, store: Store, drops: Drops) -> None:
        self._store, self._drops = store, drops
        self._side = store.level.view == "side"
        self._tick: tuple[object, ...] = ()
        self._kept: dict[tuple[object, ...], DropStamps] = {}
        self._area = NOWHERE
        self._trust = 0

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
        self._origin = x, y = left - BEFORE & -ROUND, top - BEFORE & -ROUND
        start[X] -= x << BITS
        start[Y] -= y << BITS
        return path

    def _prepare(self, view: Box, shader: Shader, by_depth: bool) -> None:
        state, stamps, (left, top, _, _) = self._drops.state, self._stamps, view
        path = self._paths(left, top)
        size = state[SIZE]
        if self._side:
            size = size + np.minimum(state[AGE], 0).clip(-12) * 0.6  # a bead swells
        stamp = stamps.choose(size, path[1])
        near: Any = slice(None)
        self._area, self._depth = view.padded(MOST_SPARE, MOST_SPARE), NO_INDICES
        self._trust -= 1
        if len(stamp) > _FEW and self._trust < 0:
            near = self._near_view(path, self._area.padded(stamps.reach, stamps.reach))
            self._trust = _TRUSTED_TICKS * (len(near) > _MOSTLY * len(stamp))
        if by_depth:
            near = counting(len(stamp))[near]
            near = near.take(state[Y].take(near).argsort(kind="stable"))
            self._depth = state[Y].take(near)
        if not isinstance(near, slice):
            path, stamp = path.take(near, 2), stamp.take(near)
        self._near, (self._from, self._step) = near, path.astype(np.int64)
        self._from <<= BITS
        self._lay(shader, stamp)

    def _near_view(self, path: Array, area: Box) -> Array:
        """The drops that may pass through an area during the tick."""
        (left, top, right, bottom), (x, y) = area, self._origin
        half = path[1] * 0.5
        beyond = path[0] + half  # will be how far each path stays from the middle of the area
        beyond[X] -= left + right - 2 * x << BITS - 1
        beyond[Y] -= top + bottom - 2 * y << BITS - 1
        np.abs(beyond, out=beyond)
        beyond -= np.abs(half, out=half)
        near = beyond[X] < right - left + 4 << BITS - 1
        near &= beyond[Y] < bottom - top + 4 << BITS - 1
        found: Array = near.nonzero()[0]
        return found

    def _lay(self, shader: Shader, stamp: Array) -> None:
        """List every pixel of every drop: its colour, and its offset from the drop."""
        stamps = self._stamps
        counts = stamps.counts.take(stamp)
        ends = np.add.accumulate(counts)
        chunks = stamps.ends.take(stamp)
        chunks -= ends
        self._chunks = chunks = chunks.repeat(counts)
        chunks += counting(len(chunks))
        self._counts, self._ends = counts * stamps.chunk, ends * stamps.chunk
        self._offsets = stamps.offsets.take(chunks, 0).ravel()
        if len(shader.drops) == len(DROP_SHADES):
            self._values = stamps.inks.take(chunks, 0).ravel()
        else:
            self._values = shader.drops.take(self._parts(0))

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
        values, hides = self._values, self._store.level.faces.hides
        if frame.is_lit or hides:
            columns, rows = place[X] + x, place[Y] + y
            height = self._heights(share / (1 << BITS))
            if hides:
                place[X] *= self._in_front(columns, rows, height)  # the origin is out of view
            if frame.is_lit:
                values = self._lit(frame, shader, columns, rows + pixel(height * frame.scale[1]))
        clipper = self._stamps.clipper
        words = clipper.words_of(place, left - x, top - y).repeat(self._counts)
        words += self._offsets
        spots, corner = clipper.spots_of(words)
        return DropPixels(spots, values, clipper.last, corner, self._depth, self._ends)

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
