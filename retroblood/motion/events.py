"""What listeners hear."""

from dataclasses import dataclass

from retroblood.arrays import Array


@dataclass(frozen=True, eq=False)
class Landing:
    """All the drops that reached one sort of surface on one tick.

    `surface` is "floor", "wall", "ceiling", "prop" or "absorb". `positions` is (count, 2) in map
    pixels, and `pos` is that of the largest drop.
    """

    surface: str
    count: int
    pos: tuple[float, float]
    positions: Array


@dataclass(frozen=True)
class LimitHit:
    """`limit` is "max_drops" or "block_cap", and `count` the drops or stains that made way."""

    limit: str
    count: int


type Event = Landing | LimitHit
