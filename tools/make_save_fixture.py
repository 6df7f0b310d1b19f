"""Write the save that the tests keep for this version of the format, and a note of what it holds.

Run it once for each new version. It will not replace a fixture: old saves must go on loading.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pygame

import retroblood as rb
from retroblood.assets import TILES
from retroblood.store.archive import VERSION

FOLDER = Path(__file__).parents[1] / "tests" / "saves" / "fixtures"
WALLS = [(0, 0, 384, 32), (0, 288, 384, 32), (0, 0, 32, 320), (352, 0, 32, 320), (224, 160, 64, 32)]
LEVELS = {
    "isometric": {"tile_size": (64, 32), "wall_height": 32, "walls": [(300, 60, 200, 20)]},
    "side": {"tile_size": 32, "back_wall": True, "walls": WALLS},
}
# Where each level's blows fall: under a wall or a ceiling, in the open, and over a ledge.
PLACES = {
    "isometric": [(400, 100), (300, 200), (450, 220)],
    "side": [(90, 60), (140, 250), (270, 130)],
}


def fought_over(level: rb.Level) -> rb.Blood:
    """Something for every table of the format."""
    blood = rb.Blood(level, config=rb.Config(kinds={"sève": (60, 130, 90)}), seed=1)
    by_wall, middle, ledge = PLACES[level.view]
    blood.splat(middle, volume=300, dry=True)
    blood.kill(ledge, kind="sève")
    blood.prop((100, 200, 24, 24), name="crate").stain()
    for step in range(60):
        blood.spray(
            by_wall, (0, -1), "jet", size=0.09, spread=30, volume=2, count=20 * (step % 10 == 9)
        )
        blood.walk("hero", np.add(ledge, (step * -3 + 40, 28 * (level.view == "side"))))
        blood.update(0.05)
    zombie = pygame.image.load(TILES / "zombie.png").subsurface(0, 0, 96, 96)
    blood.chips(middle, (1, 0), zombie)
    blood.kill(middle, (1, 0), death=rb.Death(zombie, "behead"), kind=(150, 40, 160))
    blood.update(0.22)
    blood.spray(middle)
    return blood


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for view, options in LEVELS.items():
        path = FOLDER / f"version-{VERSION}-{view}.blood"
        if path.exists():
            sys.exit(f"{path.name} exists, and is kept for good")
        arguments = {"size": (12, 10), "view": view} | options
        blood = fought_over(rb.Level(**arguments))
        blood.save(path)
        store, stats = blood.store, asdict(blood.stats())
        stats["removed"] += stats.pop("on_feet")
        del stats["walkers"]
        tiles = [
            [x, y, *(int(array[y, x]) for array in (store.amount, store.color, store.age))]
            for y, x in np.argwhere(store.amount).tolist()
        ]
        names = [kind if isinstance(kind, str) else None for kind in store.kinds]
        note = {"level": arguments, "stats": stats, "kinds": names, "tiles": tiles}
        path.with_suffix(".json").write_bytes(json.dumps(note).encode() + b"\n")


if __name__ == "__main__":
    main()
