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
_MOST_SPARE = 64  # pixels: a camera that moves further in a tick has jumped
_BITS = 6  # of a pixel's fractions, and of a tick's: whole numbers move exactly with the camera
_TAILS = np.float32(-droplets.TAIL_STEPS), np.float32(droplets.TAIL_STEPS)
# Arrays, because numpy takes twice as long over a plain number.
_FRACTION, _TWO_FRACTIONS = np.array(_BITS, np.int32), np.array(2 * _BITS, np.int32)
_SHARES = [np.array(share, np.int32) for share in range((1 << _BITS) + 1)]
_TAILS_ACROSS = np.array(2 * droplets.TAIL_STEPS + 1, np.intp)
_FEW = 48  # drops at the edge of the view or beyond, which cost less to clip than to leave out
_FAR = 1 << 16 + _BITS  # from the view: much further, and a drop's place would overflow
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
        self.fractions = np.array(scale, np.float32)[:, None] * (1 << _BITS)
        radii = RADII[0] * SIZE_RATIO ** (np.arange(_SMALLEST, 32) + 0.5)
        radii = np.minimum(radii, _PLUMP + 0.27 * (radii - _PLUMP)) * pixels
        cuts = (droplets.DIAMETERS[1:] + droplets.DIAMETERS[:-1]) / 2
        self._size_of = sizes = cuts.searchsorted(2 * radii + 0.3)
        self.per_step = (-_STREAK_TICKS / droplets.STEP[sizes] / (1 << _BITS)).astype(np.float32)
        self.tailless = sizes * droplets.TAILS + droplets.TAILS // 2
        # Stamps are listed a chunk at a time, which is several times quicker than by the pixel.
        self.chunk = 4 if pixels < 48 else 8
        self.pitch = np.array(steps[0], np.int32)
        self._steps, self._shader = steps, shader
        self._largest = -1

    def make_up_to(self, size: int) -> None:
        if size > self._largest:
            self._largest, drawn = size, int(self._size_of.take(size, mode="clip"))
            self.ends, self.counts, x, y, self.parts = droplets.droplets_up_to(drawn, self.chunk)
            self.places = np.array([x, y], np.int32)
            self.offsets = y * self._steps[0] + x * self._steps[1]
            self.inks = self._shader.drops.take(self.parts)
            reach = np.maximum.reduceat(abs(self.places).max((0, 2)), self.ends - self.counts)
            self.reach = (reach << _BITS).astype(np.float32)


class Airborne:
    _look: _Look

    def __init__(self, store: Store, drops: Drops) -> None:
        self._store, self._drops = store, drops
        self._side = store.level.view == "side"
        self._tick: tuple[object, ...] = ()
        self._looks: dict[tuple[Scale, tuple[int, int], Shader], _Look] = {}
        self._area = self._view = NOWHERE

    def _look_for(self, scale: Scale, steps: tuple[int, int], shader: Shader) -> _Look:
        key = scale, steps, shader
        if key not in self._looks:
            look = _Look(self._store.level.projection.unit[0], scale, steps, shader)
            self._looks = newest(self._looks, 3) | {key: look}
        return self._looks[key]

    def _paths(self, view: Box) -> Array:
        """[start or end of the tick, x or y, drop], in fractions of a pixel from the centre."""
        state, ahead = self._drops.state, self._drops.ahead
        path = np.array((state[:Z], ahead[:Z]))
        if not self._side:
            path[0, Y] -= state[Z]
            path[1, Y] -= ahead[Z]
        path *= self._look.fractions
        np.floor(path, out=path)
        left, top, right, bottom = view
        centre = np.array([[left + right >> 1], [top + bottom >> 1]], np.float32)
        self._centre = int(centre.item(X)), int(centre.item(Y))
        centre *= 1 << _BITS
        path -= centre
        return path

    def _stamps_of(self, step: Array) -> Array:
        state, look = self._drops.state, self._look
        size = state[SIZE] - _SMALLEST
        if self._side:
            size += np.minimum(state[AGE], 0).clip(-12) * 0.6  # a bead swells
        size = size.astype(np.intp)
        look.make_up_to(size.item(size.argmax()))
        tail = step * look.per_step.take(size, mode="clip")
        tail = tail.clip(*_TAILS, out=tail).astype(np.intp)
        stamp: Array = look.tailless.take(size, mode="clip")
        stamp += tail[X]
        stamp += tail[Y] * _TAILS_ACROSS
        return stamp

    def _prepare(self, view: Box, shader: Shader, by_depth: bool) -> None:
        state, look, (left, top, right, bottom) = self._drops.state, self._look, view
        # The camera may go half as far again as last time, without this work being redone.
        moved = max(abs(left - self._view.left), abs(top - self._view.top))
        spare = moved + (moved >> 1) + 2 if moved < _MOST_SPARE else 0
        self._view, self._area = view, view.padded(spare, spare)
        spare += 2 + (abs(left) + abs(top) >> 23)  # for rounding
        path = self._paths(view)
        beyond = abs(path)  # will be how far from the centre each gets, were the view square
        beyond[:, X] -= right - left - (bottom - top) << _BITS - 1
        beyond = np.maximum(beyond[0], beyond[1])
        beyond = np.maximum(beyond[X], beyond[Y])
        step = path[1]
        step -= path[0]
        stamp = self._stamps_of(step)
        reach, edge = look.reach.take(stamp), bottom - top << _BITS - 1
        crossing = beyond + reach > edge - (spare << _BITS)
        self._near: Array | slice = slice(None)
        if by_depth or np.count_nonzero(crossing) > _FEW or beyond.item(beyond.argmax()) > _FAR:
            step = abs(step)
            reach += np.maximum(step[X], step[Y])
            near = (beyond - reach < edge + (spare << _BITS)).nonzero()[0]
            if by_depth:
                near = near.take(state[Y].take(near).argsort(kind="stable"))
            self._near, path = near, path.take(near, 2)
            stamp, crossing = stamp.take(near), crossing.take(near)
        self._depth = state[Y][self._near] if by_depth else _NONE
        fixed = path.astype(np.int32)
        self._from, self._step = fixed[0] << _FRACTION, fixed[1]
        self._lay(look, shader, stamp, crossing.nonzero()[0])

    def _lay(self, look: _Look, shader: Shader, stamp: Array, crossing: Array) -> None:
        """List every pixel of every drop: its offset from the drop, and its colour."""
        counts = look.counts.take(stamp)
        ends = counts.cumsum()
        chunks = look.ends.take(stamp)
        chunks -= ends
        self._chunks = chunks = chunks.repeat(counts)
        chunks += counting(len(chunks))
        self._offset = look.offsets.take(chunks, 0).ravel()
        self._counts, self._ends = counts * look.chunk, ends * look.chunk
        if len(shader.drops) == len(DROP_SHADES):
            self._values = look.inks.take(chunks, 0).ravel()
        else:
            self._values = shader.drops.take(self._parts(0))
        # These drops may cross the edge of the view, so each of their pixels must be tested.
        self._edge = _NONE
        if len(crossing):
            counts = self._counts.take(crossing)
            self._edge = edge = (self._ends.take(crossing) - counts.cumsum()).repeat(counts)
            edge += counting(len(edge))
            self._crossing = crossing, counts
            chunks = chunks.take(edge[:: look.chunk] // look.chunk)
            self._edge_places = look.places.take(chunks, 1).reshape(2, -1)

    def _parts(self, first: Array | int) -> Array:
        """Each pixel's place in a table of inks, [kind, part], that starts at `first`."""
        kinds = self._drops.state[KIND][self._near].astype(np.intp)
        parts: Array = (kinds * len(DROP_SHADES) + first).repeat(self._counts)
        parts += self._look.parts.take(self._chunks, 0).ravel()
        return parts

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
            self._scale = frame.scale
            self._prepare(view, shader, by_depth)
        # Rounded, so that frame rates whose sums differ by a hair draw the same picture.
        share = max(0, int(between * (1 << _BITS) + 0.4))
        place = self._step * _SHARES[share]
        place += self._from
        place >>= _TWO_FRACTIONS
        column, row, (x, y) = place[X], place[Y], self._centre
        start = row * self._look.pitch
        start += column if steps[1] == 1 else column * steps[1]
        start += (y - top) * steps[0] + (x - left) * steps[1]
        spots = start.astype(np.intp).repeat(self._counts)
        spots += self._offset
        corner = self._clip(spots, place, view) if len(self._edge) else _NONE
        values = self._values
        if frame.is_lit or self._store.level.faces.hides:
            x, y = column + x, row + y
            height = self._heights(share / (1 << _BITS))
            if self._store.level.faces.hides:
                shown = self._in_front(x, y, height).repeat(self._counts)
                spots *= shown
                corner = corner[shown[corner]]
            if frame.is_lit:
                values = self._lit(frame, shader, x, y + pixel(height * frame.scale[1]))
        return DropPixels(spots, values, corner, self._depth, self._ends)

    def _clip(self, spots: Array, place: Array, view: Box) -> Array:
        (drops, counts), (left, top, right, bottom) = self._crossing, view
        width, height, place = right - left, bottom - top, place.take(drops, 1)
        place[X] += self._centre[X] - left
        place[Y] += self._centre[Y] - top
        pixels = place.repeat(counts, 1)
        pixels += self._edge_places
        pixels = pixels.view(np.uint32)  # so that left of the view is beyond it
        x, y = pixels[X], pixels[Y]
        outside = x >= width
        outside |= y >= height
        spots[self._edge[outside]] = 0
        x |= y
        return _NONE if np.count_nonzero(x) == len(x) else self._edge[x == 0]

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

        def tiles() -> Array:
            u, v = level.projection.tile_of(*self._on_map(x, ground_y))
            width, height = level.size
            flat: Array = v.clip(0, height - 1) * width + u.clip(0, width - 1)
            return flat

        light = frame.light_at(tiles, x, ground_y)
        assert light is not None
        values: Array = shader.lit_drops.take(self._parts(light * len(shader.drops)), mode="clip")
        return values
