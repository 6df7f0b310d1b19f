"""Where the blood that is no longer in play has gone, in whole units."""

from dataclasses import dataclass


@dataclass(slots=True)
class Ledger:
    spilled: int = 0
    absorbed: int = 0
    removed: int = 0
    evicted: int = 0  # stains, not units: how many a cap has taken
