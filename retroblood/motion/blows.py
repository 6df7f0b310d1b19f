"""What a kill, a pool and a splat each set in motion."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import numpy as np

from retroblood.checks import Point
from retroblood.level.faces import BACK
from retroblood.level.rays import in_sight, nearest_open, reach_down, unblocked
from retroblood.level.terrain import ABSORB, OUTSIDE, WALL
from retroblood.motion.world import World
from retroblood.store import removal, shapes
from retroblood.store.clock import LONG_DRY, TICKS_PER_SECOND, tint_of
from retroblood.store.marks import new_marks

_GOUTS = 0.28  # of a burst
_HEFT = 2.6  # the smallest gout, in smallest drops
_MOST_GORE = 3  # pools stop growing with the gore setting here


class Spurt(Protocol):
    """A moment in a baked death at which blood leaves the sprite's box."""

    @property
    def time(self) -> float: ...
    @property
    def offset(self) -> Point: ...
    @property
    def height(self) -> float: ...
    @property
    def direction(self) -> Point | None: ...
    @property
    def share(self) -> float: ...


def burst(
    world: World, origin: Point, direction: Point | None, fields: Mapping[str, Any], kind: int
) -> None:
    """Heavy gouts that fall close by, nearly all round, and finer drops thrown with the blow."""
    sprays, (small, large), (slow, fast) = world.sprays, fields["size"], fields["speed"]
    gouts = {
        **fields,
        "size": (min(_HEFT * small, large), min(0.5, 1.5 * large)),
        "speed": ((2 * slow + fast) / 6, (slow + fast) / 2),
        "spread": min(180, 2 * fields["spread"]),
    }
    sprays.add(sprays.make(origin, direction, gouts, kind, share=_GOUTS))
    sprays.add(sprays.make(origin, direction, fields, kind, share=1 - _GOUTS))


def spurt(
    world: World,
    origin: Point,
    direction: Point | None,
    fields: Mapping[str, Any],
    kind: int,
    spurts: Iterable[Spurt],
) -> None:
    """Throw a burst piece by piece, when and where a baked death opens its wounds."""
    sprays, store = world.sprays, world.store
    for each in spurts:
        x, y = origin[0] + each.offset[0], origin[1] + each.offset[1]
        if world.level.view == "side":
            y -= each.height
        if not in_sight(world.level.terrain, *origin, x, y):
            x, y = origin
        raised = {**fields, "height": (each.height / store.rise,) * 2}
        spray = sprays.make((x, y), each.direction or direction, raised, kind, share=each.share)
        if delay := round(each.time * TICKS_PER_SECOND):
            sprays.delayed.append((store.clock.tick + delay, spray))
        else:
            sprays.add(spray)


def _resting_place(world: World, origin: Point) -> tuple[int, int] | None:
    """The open pixel on which blood let go at a point comes to rest, which may be water."""
    terrain = world.level.terrain
    spot = nearest_open(terrain, *origin)
    if spot is None:
        return None
    x, y = math.floor(spot[0]), math.floor(spot[1])
    if world.level.view == "side" and not terrain.at_pixel(x, y) & ABSORB:
        row = reach_down(terrain, x + 0.5, y + 0.5, math.inf, WALL | ABSORB)
        if row is None:
            return None
        y = row if terrain.at_pixel(x, row + 1) & WALL else row + 1
    return None if terrain.at_pixel(x, y) & OUTSIDE else (x, y)


def _with_gore(world: World, volume: int) -> int:
    return round(volume * min(world.config.gore, _MOST_GORE))


def pour(
    world: World, origin: Point, kind: int, volume: int, seconds: float, age: int = 0
) -> tuple[int, int] | None:
    """Start a pool. Returns its pixel, unless it was lost or swallowed."""
    store = world.store
    volume = _with_gore(world, volume)
    place = _resting_place(world, origin)
    if store.kind_records[kind].solid:
        return None
    if place is None or world.level.terrain.at_pixel(*place) & ABSORB:
        store.ledger.spilled += volume
        store.ledger.removed += volume * (place is None)
        store.ledger.absorbed += volume * (place is not None)
        return None
    if volume:
        world.pools.start(*place, kind, volume, round(seconds * TICKS_PER_SECOND), age)
        world.runs.settle()
        removal.enforce_caps(store, everywhere=not seconds)
    if world.runs.waiting:
        world.launch_waiting()
    return place


def splat(
    world: World, origin: Point, direction: Point | None, kind: int, volume: int, dry: bool
) -> None:
    """A small pool at once, with a star over it and droplets round it."""
    store, level = world.store, world.level
    age = LONG_DRY * dry
    column, row = np.floor(origin).astype(np.int64)[:, None]
    if level.view == "side" and level.faces.at(column, row)[0] == BACK:
        if (volume := _with_gore(world, volume)) and not store.kind_records[kind].solid:
            store.ledger.spilled += volume
            world.walls.splat_back_wall(int(column[0]), int(row[0]), kind, volume, age)
            world.launch_waiting()
            removal.enforce_caps(store, everywhere=True)
        return
    place = pour(world, origin, kind, volume, 0, age)
    if place is None or level.view == "side":
        return
    count = 4 + int(math.sqrt(volume) / 2)
    aim, spread = 0.0, math.pi
    across, down = level.projection.unit
    if direction and direction != (0, 0):
        aim, spread = math.atan2(direction[1] * across / down, direction[0]), 0.7
    turn, far = world.dice.random((2, count))
    angle = aim + spread * (2 * turn - 1)
    radius = math.sqrt(volume / 255 / math.pi) * (0.5 + 1.3 * far) + 0.35 * far
    x = np.floor(place[0] + np.cos(angle) * radius * across).astype(np.int64)
    y = np.floor(place[1] + np.sin(angle) * radius * down).astype(np.int64)
    size = (shapes.LARGEST_STAR - 13 * far + min(0, math.log2(volume / 90 + 0.01))).clip(0)
    pose = shapes.heading_of(np.cos(angle), np.sin(angle), 16) | (2 + 4 * far).astype(np.int32) << 4
    ages = age + world.dice.integers(16, size=count)  # marks born together would dry in one frame
    shape = shapes.shape_of(shapes.STAR, size.astype(np.int32) & 30, pose)
    puddle = store.puddles.at(*place, *level.projection.tile_of(*place))
    tint = tint_of(store.clock.now - ages, puddle.kind if puddle else kind)
    centre = np.full(count, place[0] + 0.5), np.full(count, place[1] + 0.5)
    held = level.faces.can_hold(x, y, np.zeros_like(x))
    held &= unblocked(level.terrain, *centre, x + 0.5, y + 0.5)
    records = new_marks(x, y, shape, tint)[held]
    tiles = level.projection.tile_of(x[held], y[held])
    store.marks.add(store.blocks.rows_of_marks(records, *tiles), records)
