"""Times `Level.from_tiled` on small and large maps. Each figure is the median of five runs."""

import base64
import json
import tempfile
import zlib
from pathlib import Path

import numpy as np
from timing import median_of

from retroblood.level.level import Level
from retroblood.level.tiled import read_tiled

RANDOM = np.random.default_rng(0)
SHAPES = (
    '<object x="0" y="0" width="32" height="32"/>',
    '<object x="0" y="20" width="32" height="12"/>',
    '<object x="0" y="32"><polygon points="0,0 32,0 32,-32"/></object>',
    '<object x="4" y="4" width="24" height="24"><ellipse/></object>',
)


def scattered(side: int, kinds: int = 1) -> np.ndarray:
    """A fifth of the cells, at random, which is harder than any drawn map."""
    return RANDOM.integers(1, kinds + 1, (side, side)) * (RANDOM.random((side, side)) < 0.2)


def layer(name: str, gids: np.ndarray, packed: bool = False) -> str:
    if packed:
        text = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
        data = f'<data encoding="base64" compression="zlib">{text}</data>'
    else:
        data = f'<data encoding="csv">{",".join(map(str, gids.ravel().tolist()))}</data>'
    return f'<layer name="{name}">{data}</layer>'


def tmx(side: int, content: str, shape: str = 'orientation="orthogonal"') -> str:
    size = f'width="{side}" height="{side}" tilewidth="32" tileheight="32"'
    return f"<map {shape} {size}>{content}</map>"


def room(side: int, shape: str = 'orientation="orthogonal"', packed: bool = False) -> str:
    floor = layer("floor", RANDOM.integers(1, 9, (side, side)), packed)
    return tmx(side, floor + layer("walls", scattered(side), packed), shape)


def json_room(side: int) -> str:
    layers = [
        {"type": "tilelayer", "name": name, "data": scattered(side).ravel().tolist()}
        for name in ("floor", "walls")
    ]
    size = {"width": side, "height": side, "tilewidth": 32, "tileheight": 32}
    return json.dumps(size | {"layers": layers})


def shaped(side: int) -> str:
    tiles = "".join(
        f'<tile id="{n}"><objectgroup>{SHAPES[n % 4]}</objectgroup></tile>' for n in range(64)
    )
    art = f'<tileset firstgid="1" tilewidth="32" tileheight="32">{tiles}</tileset>'
    return tmx(side, art + layer("ground", scattered(side, 64)))


def boxes(side: int, count: int) -> str:
    objects = "".join(
        f'<object x="{x}" y="{y}" width="70" height="45"/>'
        for x, y in RANDOM.integers(0, side * 32, (count, 2))
    )
    return tmx(side, f'<objectgroup name="collision">{objects}</objectgroup>')


def coast(side: int, kind: str) -> str:
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    radii = side * 16 * RANDOM.uniform(0.9, 1, 100)
    points = zip(radii * np.cos(angles), radii * np.sin(angles), strict=True)
    outline = f'<{kind} points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'
    thing = f'<object x="{side * 16}" y="{side * 16}">{outline}</object>'
    return tmx(side, f'<objectgroup name="collision">{thing}</objectgroup>')


def main() -> None:
    maps = {
        "50 x 50, 58 rectangles": boxes(50, 58),
        "64 x 64, two CSV layers": room(64),
        "512 x 512, two CSV layers": room(512),
        "512 x 512, two JSON layers": json_room(512),
        "512 x 512, staggered": room(512, 'orientation="staggered"'),
        "512 x 512, hexagonal": room(512, 'orientation="hexagonal" hexsidelength="16"'),
        "512 x 512, 52,000 tiles with collision shapes": shaped(512),
        "512 x 512, 2,000 rectangles": boxes(512, 2000),
        "128 x 128, a polygon of 100 points round it": coast(128, "polygon"),
        "128 x 128, a polyline of 100 points round it": coast(128, "polyline"),
        "2048 x 2048, two zlib layers": room(2048, packed=True),
    }
    print("| map | reading, ms | with the level, ms |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "map"
        for name, text in maps.items():
            path.write_text(text, encoding="utf-8")
            times = [median_of(5, read, path) for read in (read_tiled, Level.from_tiled)]
            print(f"| {name} | {times[0]:.0f} | {times[1]:.0f} |", flush=True)


if __name__ == "__main__":
    main()
