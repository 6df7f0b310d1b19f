"""Monster tables: each moves some shared runs onto others."""

import numpy as np

from .palettes import BLUE, BONE, CLOTH, FLESH, GREEN, GREY, RED, STEEL, YELLOW, Run

# For each run that changes: the run it becomes, and the first and last step used there.
TABLES: dict[str, dict[Run, tuple[Run, int, int]]] = {
    "skeleton": {
        RED: (GREY, 0, 14),
        FLESH: (BONE, 0, 7),
        GREEN: (BONE, 0, 7),
        CLOTH: (GREY, 6, 15),
    },
    "wraith": {
        RED: (BLUE, 0, 7),
        FLESH: (STEEL, 0, 7),
        GREEN: (STEEL, 0, 7),
        BONE: (STEEL, 0, 7),
        CLOTH: (BLUE, 7, 15),
    },
    "ghoul": {
        RED: (RED, 4, 4),
        GREEN: (FLESH, 0, 15),
        FLESH: (GREY, 1, 15),
        BONE: (FLESH, 0, 14),
        CLOTH: (STEEL, 3, 7),
    },
    "charred": {
        RED: (GREY, 8, 15),
        FLESH: (GREY, 4, 15),
        GREEN: (GREY, 4, 15),
        BONE: (GREY, 4, 15),
        STEEL: (YELLOW, 1, 15),
        CLOTH: (YELLOW, 6, 15),
    },
    "plague": {
        RED: (GREEN, 2, 15),
        FLESH: (GREEN, 0, 15),
        GREEN: (YELLOW, 5, 15),
        BONE: (GREEN, 1, 15),
    },
    "fiend": {
        RED: (YELLOW, 0, 14),
        FLESH: (RED, 1, 14),
        GREEN: (FLESH, 4, 15),
        BONE: (CLOTH, 0, 7),
        CLOTH: (GREY, 8, 15),
    },
}


def trn(name: str) -> bytes:
    """A monster table as a 256-byte .trn file."""
    table = np.arange(256, dtype=np.uint8)
    for source, (target, first, last) in TABLES[name].items():
        span = source.length - 1
        steps = first + (np.arange(source.length) * (last - first) + span // 2) // span
        table[source.indices] = target.start + steps
    return table.tobytes()
