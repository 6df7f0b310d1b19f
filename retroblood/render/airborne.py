"""Drops in the air to surface pixels. What a tick fixes is worked out once for all its frames."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.level.rays import pixel
from retroblood.motion.drops import AGE, KIND, SIZE, Drops, X, Y, Z
from retroblood.render import droplets
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import Scale
from retroblood.render.shading import DROP_SHADES, Shader
from retroblood.store.shapes import RADII, SIZE_RATIO
from retroblood.store.store import Store

_SMALLEST = -24  # the size of the finest drop that a preset can make
_STREAK_TICKS = 0.55  # a streak is as long as the drop flies in this much of a tick
_SPARE = 96  # pixels round the view, so that the camera can move within a tick
_OUT_OF_SIGHT = -(1 << 40)
_WIDTH = 2 * droplets.TAIL_STEPS + 1


class Strokes(NamedTuple):
    """One frame's drop pixels, furthest drop first. Spot 0 stands for any that are not shown."""

    spots: Array
    values: Array
    corner: Array  # the entries that really are the first pixel
    depth: Array  # each drop's map y on the ground
    ends: Array  # where each drop's entries end

    def draw(self, frame: Frame, start: int = 0, end: int | None = None) -> None:
        """Draw some of the entries, or all."""
        part = slice(start, end)
        with Pixels(frame.surface, frame.corner) as pixels:
            first = pixels.first()
            pixels.write(self.spots[part], self.values[part])
            pixels.restore_first(first)
            if len(self.corner):
                own = self.corner[(self.corner >= start) & (self.corner < (end or len(self.spots)))]
                pixels.write(self.spots[own], self.values[own])


class Airborne:
    def __init__(self, store: Store, drops: Drops) -> None:
        self._store, self._drops = store, drops
        self._side = store.level.view == "side"
        self._tick: tuple[object, ...] = ()
        self._look: tuple[object, ...] = ()
        self._area = NOWHERE
        self._counting = np.arange(0)

    def _set_look(self, scale: Scale, steps: tuple[int, int], shader: Shader, size: int) -> None:
        pixels = self._store.level.projection.unit[0] * (scale[0] * scale[1]) ** 0.5
        radii = RADII[0] * SIZE_RATIO ** (np.arange(_SMALLEST, 32) + 0.5) * pixels
        cuts = (droplets.DIAMETERS[1:] + droplets.DIAMETERS[:-1]) / 2
        self._size_of = cuts.searchsorted(2 * radii + 0.3)
        self._largest = max(size, int(self._size_of[18 - _SMALLEST]))
        self._starts, self._counts, self._dx, self._dy, self._parts = droplets.droplets_up_to(
            self._largest
        )
        self._offsets = self._dy * steps[0] + self._dx * steps[1]
        self._inks = shader.drops.take(self._parts)
        self._scale = np.array(scale)[:, None]
        self._per_step = (-_STREAK_TICKS / droplets.STEP).astype(np.float32)
        self._look = scale, steps, shader

    def _prepare(self, frame: Frame, shader: Shader, steps: tuple[int, int]) -> None:
        state, ahead = self._drops.state, self._drops.ahead
        if self._look != (frame.scale, steps, shader):
            self._set_look(frame.scale, steps, shader, 0)
        self._area = frame.view.padded(_SPARE, _SPARE)
        # Start and end of the tick, as drawn: x, y, then the height and depth.
        path = np.array([state[:3], ahead[:3]], np.float64)
        if not self._side:
            path[:, Y] -= path[:, Z]
        if frame.scale != (1, 1):
            path[:, :Z] *= self._scale
        reach = int(droplets.REACH[-1])
        left, top, right, bottom = self._area.padded(reach, reach)
        low, high = np.minimum(path[0, :Z], path[1, :Z]), np.maximum(path[0, :Z], path[1, :Z])
        near = (
            (high[X] > left) & (low[X] < right) & (high[Y] > top) & (low[Y] < bottom)
        ).nonzero()[0]
        depth = np.floor(state[Y].take(near))
        order = depth.astype(np.int32).astype(np.int16).argsort(kind="stable")
        if (len(near) and depth[order[0]] > depth[order[-1]]) or self._area.height / frame.scale[
            1
        ] > 3e4:
            order = depth.argsort(kind="stable")  # 16 bits sort far quicker, unless they wrap
        near, self._depth = near.take(order), depth.take(order)
        self._from, self._step = path.take(near, 2)
        self._step -= self._from
        size = state[SIZE].take(near)
        if self._side:
            size += np.minimum(state[AGE].take(near), 0).clip(-12) * 0.6  # a bead swells
        size = self._size_of.take((size - _SMALLEST).astype(np.intp), mode="clip")
        largest = int(size.max(initial=0))
        if largest > self._largest:
            self._set_look(frame.scale, steps, shader, largest)
        self._reach = int(droplets.REACH[largest])
        tail = (self._step[:Z] * self._per_step.take(size)).astype(np.intp)
        tail = np.minimum(np.maximum(tail, -droplets.TAIL_STEPS), droplets.TAIL_STEPS)
        stamp = size * droplets.TAILS + (tail[Y] * _WIDTH + tail[X] + droplets.TAILS // 2)
        self._count = counts = self._counts.take(stamp)
        self._ends = counts.cumsum()
        self._first = self._ends - counts
        self._entry = entry = (self._starts.take(stamp) - self._first).repeat(counts)
        if len(self._counting) < len(entry):
            self._counting = np.arange(2 * len(entry))
        entry += self._counting[: len(entry)]
        self._offset = self._offsets.take(entry, mode="wrap")
        self._kind = state[KIND].take(near).astype(np.intp) * len(DROP_SHADES)
        if len(shader.drops) == len(DROP_SHADES):
            self._values = self._inks.take(entry, mode="wrap")
        else:
            self._values = shader.drops.take(self._parts.take(entry) + self._kind.repeat(counts))

    def strokes(self, frame: Frame, shader: Shader, between: float) -> Strokes:
        view, steps = frame.view, steps_of(frame.surface)
        tick = self._drops.revision, frame.scale, steps, shader
        if tick != self._tick or not self._area.encloses(view):
            self._tick = tick
            self._prepare(frame, shader, steps)
        # Rounded, so that frame rates whose sums differ by a hair draw the same picture.
        place = self._step * (max(0, round(between * 4096)) / 4096)
        place += self._from
        x, y = pixel(place[:Z])
        start = (y - view.top) * steps[0] + (x - view.left) * steps[1]
        within = view.padded(-self._reach, -self._reach).holds(x, y)
        hidden = self._hidden(place) if self._store.level.faces.hides else None
        corner = self._ends[:0]
        if within.all() and hidden is None:
            index = start.repeat(self._count)
            index += self._offset
        else:
            edge = view.padded(self._reach, self._reach).holds(x, y) ^ within
            if hidden is not None:
                edge &= ~hidden
                within &= ~hidden
            index = np.where(within, start, _OUT_OF_SIGHT).repeat(self._count)
            index += self._offset
            np.maximum(index, 0, out=index)
            if len(which := edge.nonzero()[0]):
                corner = self._clip(index, which, x, y, start, view)
        values = self._lit(frame, shader, place) if frame.is_lit else self._values
        return Strokes(index, values, corner, self._depth, self._ends)

    def _clip(
        self, index: Array, drops: Array, x: Array, y: Array, start: Array, view: Box
    ) -> Array:
        """Fill in the pixels in view of drops that cross its edge."""
        counts = self._count.take(drops)
        drop = drops.repeat(counts)
        entries = (self._ends.take(drops) - counts.cumsum()).repeat(counts)
        entries += self._counting[: len(entries)]
        stamp = self._entry.take(entries)
        shown = view.holds(x.take(drop) + self._dx.take(stamp), y.take(drop) + self._dy.take(stamp))
        entries = entries.compress(shown)
        index[entries] = spots = start.take(drop.compress(shown)) + self._offset.take(entries)
        corner: Array = entries.compress(spots == 0)
        return corner

    def _hidden(self, place: Array) -> Array:
        level = self._store.level
        faces = level.faces.at(*pixel(place[:Z] / self._scale))
        hidden: Array = np.where(faces == WALL_TOP, level.wall_height, faces) > place[Z] + 2
        return hidden

    def _lit(self, frame: Frame, shader: Shader, place: Array) -> Array:
        """A drop takes the light of the ground under it."""
        level = self._store.level
        ground = place[:Z].copy()
        if not self._side:
            ground[Y] += place[Z] * frame.scale[1]

        def tiles() -> Array:
            u, v = level.projection.tile_of(*pixel(ground / self._scale))
            width, height = level.size
            flat: Array = v.clip(0, height - 1) * width + u.clip(0, width - 1)
            return flat

        light = frame.light_at(tiles, *pixel(ground))
        rows = (light * len(shader.drops) + self._kind).repeat(self._count)  # type: ignore[operator]
        values: Array = shader.lit_drops.take(rows + self._parts.take(self._entry), mode="clip")
        return values
