"""Puts what was chosen into words."""

from collections import defaultdict

import numpy as np

from retroblood.level.tiled.choice import Choice, Pick, shortlist
from retroblood.level.tiled.model import TileLayer


def describe(title: str, choice: Choice) -> str:
    by_reason: dict[str, list[Pick]] = defaultdict(list)
    for pick in choice.picks:
        by_reason[pick.why].append(pick)
    taken = shortlist(f"{why} ({_amount(picks)})" for why, picks in by_reason.items())
    notes = "".join(f"\n  {note}" for note in choice.notes)
    return f"{title}, {choice.basis}: {taken or 'none'}{notes}"


def _amount(picks: list[Pick]) -> str:
    gids: dict[TileLayer, list[int]] = defaultdict(list)
    counts = {"tile": 0, "object": 0}
    for pick in picks:
        if isinstance(pick.layer, TileLayer) and isinstance(pick.thing, int):
            gids[pick.layer].append(pick.thing)
        else:
            counts["object"] += 1
    counts["tile"] = sum(int(np.isin(layer.gids, used).sum()) for layer, used in gids.items())
    parts = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
    return ", ".join(parts) or "none showing"
