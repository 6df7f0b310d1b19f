"""Drops in the air to surface pixels. What a tick fixes is worked out once for all its frames."""

from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, counting, newest
from retroblood.box import NOWHERE, Box
from retroblood.level.faces import WALL_TOP
from retroblood.level.rays import pixel
from retroblood.motion.drops import AGE, KIND, SIZE, Drops, X, Y, Z
from retroblood.render import droplets
from retroblood.render.frame import Frame
from retroblood.render.pixels import Pixels, steps_of
from retroblood.render.raster import Scale, sampled
from retroblood.render.shading import DROP_SHADES, Shader
from retroblood.store.shapes import RADII, SIZE_RATIO
from retroblood.store.store import Store

_SMALLEST = -24  # the size of the finest drop that a preset can make
_STREAK_TICKS = 0.8  # a streak is as long as the drop flies in this much of a tick
_PLUMP = 0.03  # tiles: larger drops are drawn little larger, or they would read as fruit
_SPARE = 10  # pixels that the camera can move within a tick without the work being redone
_BITS = 6  # of a pixel's fractions, and of a tick's: whole numbers move exactly with the camera
_TAIL_AT = np.array([1, 2 * droplets.TAIL_STEPS + 1], np.int32)[:, None] * np.arange(
    7, dtype=np.int32
)
_NONE = np.zeros(0, np.intp)


class DropPixels(NamedTuple):
    """One frame's drop pixels, furthest first if asked. Spot 0 stands for those not shown."""

    spots: Array
    values: Array
    corner: Array  # the entries that really are the first pixel
    depth: Array  # each drop's map y on the ground
    ends: Array  # where each drop's entries end

    def draw(self, frame: Frame, start: int = 0, end: int | None = None) -> None:
        """Draw some of the entries, or all."""
        with Pixels(frame.surface, frame.corner) as pixels:
            first = pixels.first()
            pixels.write(self.spots[start:end], self.values[start:end])
            pixels.restore_first(first)
            if len(self.corner):
                own = self.corner[(self.corner >= start) & (self.corner < (end or len(self.spots)))]
                pixels.write(self.spots[own], self.values[own])


class _Look:
    """The drops' stamps for one scale and one kind of surface."""

    def __init__(self, across: float, scale: Scale, steps: tuple[int, int], shader: Shader) -> None:
        pixels = across * (scale[0] * scale[1]) ** 0.5
        self.fractions = np.array(scale)[:, None] * (1 << _BITS)
        radii = RADII[0] * SIZE_RATIO ** (np.arange(_SMALLEST, 32) + 0.5)
        radii = np.minimum(radii, _PLUMP + 0.27 * (radii - _PLUMP)) * pixels
        cuts = (droplets.DIAMETERS[1:] + droplets.DIAMETERS[:-1]) / 2
        self.size_of = cuts.searchsorted(2 * radii + 0.3)
        self.per_step = -_STREAK_TICKS / droplets.STEP / (1 << _BITS)
        self.steps, self._shader = steps, shader
        self.largest = -1

    def reach_up_to(self, size: int) -> int:
        """Make the stamps as far as a size. Returns how far theirs reach."""
        if size > self.largest:
            self.largest = size
            self.starts, self.counts, x, y, self.parts = droplets.droplets_up_to(size)
            self.places = np.array([x, y], np.int32)
            self.offsets = y * self.steps[0] + x * self.steps[1]
            self.inks = self._shader.drops.take(self.parts)
        return int(droplets.REACH[size])


class Airborne:
    _look: _Look

    def __init__(self, store: Store, drops: Drops) -> None:
        self._store, self._drops = store, drops
        self._side = store.level.view == "side"
        self._tick: tuple[object, ...] = ()
        self._looks: dict[tuple[Scale, tuple[int, int], Shader], _Look] = {}
        self._area = NOWHERE

    def _look_for(self, scale: Scale, steps: tuple[int, int], shader: Shader) -> _Look:
        key = scale, steps, shader
        if key not in self._looks:
            look = _Look(self._store.level.projection.unit[0], scale, steps, shader)
            self._looks = newest(self._looks, 3) | {key: look}
        return self._looks[key]

    def _paths(self, frame: Frame) -> Array:
        """[start or end of the tick, x or y, drop], in fractions of a pixel from the centre."""
        state, ahead = self._drops.state, self._drops.ahead
        path = np.empty((2, 2, state.shape[1]))
        path[0], path[1] = state[:Z], ahead[:Z]
        if not self._side:
            path[0, Y] -= state[Z]
            path[1, Y] -= ahead[Z]
        path *= self._look.fractions
        np.floor(path, out=path)
        left, top, right, bottom = frame.view
        self._centre = x, y = (left + right) // 2, (top + bottom) // 2
        path[:, X] -= x << _BITS
        path[:, Y] -= y << _BITS
        return path

    def _prepare(self, frame: Frame, shader: Shader, by_depth: bool) -> None:
        state, look, view = self._drops.state, self._look, frame.view
        self._area, self._scale = view.padded(_SPARE, _SPARE), frame.scale
        path = self._paths(frame)
        size = state[SIZE] - _SMALLEST
        if self._side:
            size += np.minimum(state[AGE], 0).clip(-12) * 0.6  # a bead swells
        size = look.size_of.take(size.astype(np.intp), mode="clip")
        margin = look.reach_up_to(int(size[size.argmax()])) + _SPARE + 2 << _BITS
        # How far beyond the view's edge each drop gets.
        step, beyond = path[1] - path[0], abs(path)
        beyond[:, X] -= view.width - view.height << _BITS - 1
        beyond = np.maximum(beyond[:, X], beyond[:, Y])
        beyond = np.maximum(beyond[0], beyond[1])
        edge, start = view.height << _BITS - 1, path[0]
        near = counting(len(size))
        if beyond[beyond.argmax()] > edge + margin or by_depth:
            near = (beyond - np.maximum(abs(step[X]), abs(step[Y])) < edge + margin).nonzero()[0]
            if by_depth:
                near = near.take(state[Y].take(near).argsort(kind="stable"))
            start, step = start.take(near, 1), step.take(near, 1)
            size, beyond = size.take(near), beyond.take(near)
        self._near, self._depth = near, state[Y].take(near) if by_depth else _NONE
        self._from, self._step = start.astype(np.int32) << _BITS, step.astype(np.int32)
        step *= look.per_step.take(size)
        tail = step.astype(np.intp)
        tail += droplets.TAIL_STEPS
        stamp = _TAIL_AT[X].take(tail[X], mode="clip") + size * droplets.TAILS
        stamp += _TAIL_AT[Y].take(tail[Y], mode="clip")
        self._lay(look, shader, stamp)
        self._note_edges(look, view, (beyond > edge - margin).nonzero()[0])

    def _lay(self, look: _Look, shader: Shader, stamp: Array) -> None:
        """List every pixel of every drop: its owner, its offset from that, and its colour."""
        self._counts = counts = look.counts.take(stamp)
        self._ends = counts.cumsum()
        self._owner = owner = counting(len(stamp)).repeat(counts)
        self._entry = entry = (look.starts.take(stamp) - self._ends + counts).take(owner)
        entry += counting(len(entry))
        self._offset = look.offsets.take(entry, mode="wrap")
        if len(shader.drops) == len(DROP_SHADES):
            self._values = look.inks.take(entry, mode="wrap")
        else:
            self._values = shader.drops.take(look.parts.take(entry) + self._inks().take(owner))

    def _inks(self) -> Array:
        first: Array = self._drops.state[KIND].take(self._near).astype(np.intp) * len(DROP_SHADES)
        return first

    def _note_edges(self, look: _Look, view: Box, drops: Array) -> None:
        """These drops may cross the edge of the view, so each of their pixels must be tested."""
        self._edge = _NONE
        if len(drops):
            counts = self._counts.take(drops)
            self._edge = (self._ends.take(drops) - counts.cumsum()).repeat(counts)
            self._edge += counting(len(self._edge))
            self._view_size = np.array([[view.width], [view.height]], np.uint32)
            self._edge_owner = self._owner.take(self._edge)
            self._edge_places = look.places.take(self._entry.take(self._edge), 1)

    def strokes(self, frame: Frame, shader: Shader, between: float, by_depth: bool) -> DropPixels:
        view, steps = frame.view, steps_of(frame.surface)
        left, top, right, bottom = view
        tick = (
            self._drops.revision,
            frame.scale,
            steps,
            shader,
            right - left,
            bottom - top,
            by_depth,
        )
        if tick != self._tick or not self._area.encloses(view):
            self._tick, self._look = tick, self._look_for(frame.scale, steps, shader)
            self._prepare(frame, shader, by_depth)
        # Rounded, so that frame rates whose sums differ by a hair draw the same picture.
        share = max(0, int(between * (1 << _BITS) + 0.4))
        place = self._step * share
        place += self._from
        place >>= 2 * _BITS
        column, row = place[X], place[Y]
        column += self._centre[X] - left
        row += self._centre[Y] - top
        start = row * steps[0]
        start += column if steps[1] == 1 else column * steps[1]
        spots = start.astype(np.intp).take(self._owner, mode="wrap")
        spots += self._offset
        corner = self._clip(spots, place) if len(self._edge) else _NONE
        values = self._values
        if frame.is_lit or self._store.level.faces.hides:
            x, y = column + left, row + top
            height = self._heights(share / (1 << _BITS))
            if self._store.level.faces.hides:
                shown = self._in_front(x, y, height).take(self._owner)
                spots *= shown
                corner = corner[shown[corner]]
            if frame.is_lit:
                values = self._lit(frame, shader, x, y + pixel(height * frame.scale[1]))
        return DropPixels(spots, values, corner, self._depth, self._ends)

    def _clip(self, spots: Array, place: Array) -> Array:
        pixels = place.take(self._edge_owner, 1)
        pixels += self._edge_places
        outside = pixels.view(np.uint32) >= self._view_size  # unsigned, so left of it is beyond it
        spots[self._edge.compress(outside[X] | outside[Y])] = 0
        corner: Array = self._edge.compress(pixels[X] | pixels[Y] == 0)
        return corner

    def _heights(self, share: float) -> Array:
        start, end = self._drops.state[Z].take(self._near), self._drops.ahead[Z].take(self._near)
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

        def tiles() -> Array:
            u, v = level.projection.tile_of(*self._on_map(x, ground_y))
            width, height = level.size
            flat: Array = v.clip(0, height - 1) * width + u.clip(0, width - 1)
            return flat

        light = frame.light_at(tiles, x, ground_y)
        assert light is not None
        rows = (light * len(shader.drops) + self._inks()).take(self._owner)
        values: Array = shader.lit_drops.take(
            rows + self._look.parts.take(self._entry), mode="clip"
        )
        return values
