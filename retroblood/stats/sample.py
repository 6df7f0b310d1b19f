"""The blood at one place."""

import math
from dataclasses import dataclass

import numpy as np

from retroblood.box import Box
from retroblood.checks import Point
from retroblood.config import Kind
from retroblood.level.rays import unblocked
from retroblood.motion.world import World
from retroblood.store import shapes
from retroblood.store.clock import WET, birth_of, kind_of
from retroblood.store.marks import SHAPE, TINT, UNITS, X, Y
from retroblood.store.puddles import SKIRT, Puddle, radius_of, skirt_of
from retroblood.store.store import Store

_RADII = np.tile(shapes.RADII, (shapes.CHIP + 1, 1))  # [family, size]
_RADII[shapes.TRAIL] = shapes.RADII[0]  # its size is a length
_RADII[shapes.CHIP] = -math.inf  # it is not blood


@dataclass(frozen=True)
class Sample:
    """The blood at a place. It is false where there is none.

    `amount` is in units, of which 255 cover a tile. The rest describes the largest stain there.
    `age` runs from 0, fresh, to 255, dry.
    """

    amount: int = 0
    kind: str | Kind | None = None
    wet: bool = False
    age: int = 0

    def __bool__(self) -> bool:
        return self.kind is not None


def _pool_under(store: Store, x: float, y: float) -> Puddle | None:
    """Splashes sum, so a pool also covers the gaps between them."""
    level, puddles = store.level, store.puddles
    u, v = level.to_tile((x, y))
    if not (0 <= u < level.size[0] and 0 <= v < level.size[1]):
        return None
    if level.view == "side" and level.is_wall((x, y)):  # feet stand on a ledge's first row
        y -= 1
        u, v = level.to_tile((x, max(y, level.origin[1])))
    depth = 0.0
    for splash in puddles.splashes_round(u, v):
        gap = math.hypot((x - splash.x) / puddles.unit[0], (y - splash.y) / puddles.unit[1])
        skirt = skirt_of(splash.amount)
        depth += _bump(gap / skirt) / _bump(radius_of(splash.amount) / skirt)
    return puddles.at(x, y, u, v, SKIRT) if depth >= 1 else None


def _bump(share: float) -> float:
    return max(0, 1 - share**2) ** 2


def _at_point(store: Store, x: float, y: float, under: Puddle | None) -> set[Puddle]:
    """The only puddles that can count at a point."""
    tile = store.level.projection.tile_of(math.floor(x), math.floor(y))
    return {puddle for puddle in (under, store.puddles.tiles.get(tile)) if puddle}


def sample_at(world: World, position: Point, radius: float) -> Sample:
    """The pool that covers a point, and all that is centred within `radius` tiles of it."""
    store, level = world.store, world.level
    if not radius and level.is_absorbing(position):
        return Sample()
    (x, y), (across, down) = position, level.projection.unit
    box = Box.around(x - radius * across, y - radius * down, x + radius * across, y + radius * down)
    under = _pool_under(store, x, y)
    near = store.puddles.near(box) if radius else _at_point(store, x, y, under)
    found = [
        (puddle.amount, puddle.birth, puddle.kind)
        for puddle in near
        if puddle is under or math.hypot((puddle.x - x) / across, (puddle.y - y) / down) <= radius
    ]
    marks = store.marks.records.take(store.marks_near(box), 0)
    gap = np.hypot((marks[:, X] + (0.5 - x)) / across, (marks[:, Y] + (0.5 - y)) / down)
    radii = _RADII[shapes.family_of(marks[:, SHAPE]), shapes.size_of(marks[:, SHAPE])]
    marks = marks.compress(gap <= radii + radius, 0)
    if len(marks) and not radius and level.view != "side":
        start = np.full(len(marks), x), np.full(len(marks), y)
        marks = marks[unblocked(level.terrain, *start, marks[:, X] + 0.5, marks[:, Y] + 0.5)]
    found += [(units, birth_of(t), kind_of(t)) for units, t in marks[:, [UNITS, TINT]].tolist()]
    if not found:
        return Sample()
    _, birth, kind = max(found)
    amount = sum(units for units, _, _ in found)
    wet = store.clock.now - birth < WET
    return Sample(amount, store.kinds[kind], wet, store.clock.age_of(birth))
