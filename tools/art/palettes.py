"""The shade runs, and the four level palettes that fill them with colour."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Run(NamedTuple):
    """Consecutive indices that go from bright to dark."""

    start: int
    length: int = 16

    @property
    def indices(self) -> NDArray[np.int64]:
        return np.arange(self.start, self.start + self.length, dtype=np.int64)


EARTH = Run(1, 15)
STONE = Run(16)
SLATE = Run(32)
ACCENT = Run(48)
BRICK = Run(64)
MOSS = Run(80)
WATER = Run(96)
WOOD = Run(112)

FLAME = Run(128, 8)
STEEL = Run(136, 8)
BONE = Run(144, 8)
CLOTH = Run(152, 8)
GREEN = Run(160)
BLUE = Run(176)
YELLOW = Run(192)
FLESH = Run(208)
RED = Run(224)
GREY = Run(240)

# Blood painted on a sprite. No table touches it.
GORE = Run(48, 12)

# Key colours are spread evenly down a run: highlights lean warm and shadows cool.
SHARED = {
    FLAME: "fffbd8 ffe478 ffb838 f88420 dc5414 a43410 642010 30120c",
    STEEL: "eef4f8 bcc8d8 909fb6 6a7892 4c566e 343a50 202436 10121e",
    BONE: "f6eed2 dacca6 b6a480 8f7d5e 6a5a44 483c30 2c2420 161212",
    CLOTH: "c49c6c a07850 805a3c 62422e 4a3024 34201c 221416 120a0e",
    GREEN: "dce8b0 9cb868 5e8c34 346420 183c18 06120c",
    BLUE: "d4e8fc 88b0e8 4470c4 24449c 162262 080a20",
    YELLOW: "fcf4b8 ecd058 c09c20 8c6814 50360e 1a0e06",
    FLESH: "f8dcbc d8a078 a86848 744030 44221e 160a0e",
    RED: "fcd0c0 f4a490 e87864 d84c3c c42c26 aa2020 941a1e 82141b"
    " 700e18 620c17 540a15 460813 380611 2a040d 1d030a 100206",
    GREY: "e8e6e2 aeacac 78767a 4a484e 26252b 08080b",
}

LEVELS = {
    "crypt": {
        EARTH: "c4b094 968064 6a5844 43372e 241e1c 0b090a",
        STONE: "d8d4c4 a4a298 727272 4a4b51 282932 0a0b10",
        SLATE: "d8ceb8 a69e8c 767066 4d4948 29282d 0b0a0f",
        ACCENT: "dc5444 ac2422 7c121a 540a15 30050e 100206",
        BRICK: "ccd0cc 969ea2 666e78 404654 222634 090a12",
        MOSS: "ccd490 90a45c 5c7840 364e30 1c2c20 070d0c",
        WATER: "c8ecec 70b0bc 387490 204868 122840 050a16",
        WOOD: "e0bc84 b08450 7c5634 50341f 2c1c14 0e0808",
    },
    "ossuary": {
        EARTH: "d4bc8c a48c60 766040 4c3c2a 2a2018 0d0907",
        STONE: "ecdcb0 b8a67c 867454 564a38 2e2722 0d0a0a",
        SLATE: "ecd4a4 bc9e74 8a6e4e 594634 302520 0e0a09",
        ACCENT: "c4bc84 968e5c 6c6640 48442a 28261a 0c0c08",
        BRICK: "e8d8b8 b4a084 806c58 524438 2c2422 0c090a",
        MOSS: "dcd494 a8a460 747840 484e2c 262c1c 0a0c08",
        WATER: "d0ecd0 80b49c 447c6c 264e4a 142c2e 050c10",
        WOOD: "d0b090 9c7c5c 6c503c 463028 281a18 0c0708",
    },
    "caves": {
        EARTH: "c8a880 987450 6c4c34 463024 261a16 0c0808",
        STONE: "ccd4b8 94a48c 627464 3c4c46 202b2c 080c0e",
        SLATE: "d0ccac 9ca080 6c705a 44493e 242928 090b0c",
        ACCENT: "c09468 946a44 6c4a2c 48301c 281a10 0e0806",
        BRICK: "d4b894 a08464 705842 48382e 281f1e 0b0809",
        MOSS: "bce4a0 74b468 408048 245434 122e22 050e0c",
        WATER: "b8f4ec 58c0c4 248094 14506c 0c2a44 040a18",
        WOOD: "d8b878 a48448 74582c 4a361c 2a1e12 0d0906",
    },
    "furnace": {
        EARTH: "bca49c 8c746c 604c4a 3e3032 221a1e 0b080a",
        STONE: "d4c4bc a0908e 706266 483e46 28222c 0c090f",
        SLATE: "dcc0a8 a88c7c 786058 4e3c3c 2b2126 0d090c",
        ACCENT: "bc98ac 907084 684e62 463244 281c2a 0e0910",
        BRICK: "e4b890 ac7c5c 78503e 4c302c 2a1a1e 0d080b",
        MOSS: "d4c490 a08c5c 705e3c 483a28 282018 0c0908",
        WATER: "fff4b0 ffcc50 f88c20 c84c10 70220c 200806",
        WOOD: "c0a488 8c705c 604a3e 3e2e2a 231a1a 0b0808",
    },
}


def colors(level: str) -> NDArray[np.uint8]:
    """A level's palette, shape (256, 3)."""
    palette = np.zeros((256, 3), np.uint8)
    for run, text in (LEVELS[level] | SHARED).items():
        keys = np.frombuffer(bytes.fromhex(text), np.uint8).reshape(-1, 3).astype(np.int64)
        # Whole numbers only, so that every machine rounds alike.
        last = run.length - 1
        key, part = np.divmod(np.arange(run.length) * (len(keys) - 1), last)
        after = keys[np.minimum(key + 1, len(keys) - 1)]
        mixed = keys[key] * (last - part[:, None]) + after * part[:, None]
        palette[run.indices] = (mixed + last // 2) // last
    return palette


def jasc(level: str) -> bytes:
    """A level's palette as a JASC .pal file."""
    rows = [f"{red} {green} {blue}" for red, green, blue in colors(level)]
    return "\n".join(["JASC-PAL", "0100", "256", *rows, ""]).encode()
