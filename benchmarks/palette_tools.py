"""Times `retroblood check` and `retroblood preview` on a small and a large mod.

Each figure is the median of five runs of the whole command, reading files included, in a process
that has already started.
"""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
from timing import median_of

from retroblood.assets import PALETTES
from retroblood.cli import main as retroblood
from retroblood.palette import LightTable, Palette, Translation
from retroblood.palette.fit import fit_ramp


def make_mod(folder: Path) -> None:
    """100 palettes as JASC text, 200 tables and 32 light levels. No two files are alike."""
    random = np.random.default_rng(0)
    levels = [Palette.load(path) for path in sorted(PALETTES.glob("*.pal"))]
    for name in ("palettes", "tables"):
        (folder / name).mkdir()
    for number in range(100):
        colors = levels[number % len(levels)].colors.copy()
        colors[:128] = colors[:128] * random.uniform(0.8, 1, 3)
        Palette(colors).save(folder / "palettes" / f"{number:03}.pal")
    for number in range(200):
        table = np.arange(256)
        for old, new in 16 * random.integers(8, 16, (3, 2)):
            table[old : old + 16] = new + np.minimum(np.arange(16) + random.integers(4), 15)
        Translation(table).save(folder / "tables" / f"{number:03}.trn")
    LightTable.from_runs(levels[0], 32).save(folder / "lights.lmp")


def command(*words: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        if retroblood([str(word) for word in words]) == 2:
            raise SystemExit("the command could not read its input")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        mod = Path(name)
        make_mod(mod)
        lights = ["--lights", mod / "lights.lmp"]
        large = ["check", mod / "palettes", "--tables", mod / "tables", *lights]
        sheet = ["preview", PALETTES / "crypt.pal", "-o", mod / "sheet.png", "--table"]
        crypt = Palette.load(PALETTES / "crypt.pal")
        jobs = {
            "check, 4 palettes x 6 tables x 16": lambda: command(
                "check", PALETTES, "--tables", PALETTES
            ),
            "check, 100 x 200 x 32, --blood": lambda: command(*large, "--blood", "224-239"),
            "check, 100 x 200 x 32, best ramp": lambda: command(*large),
            "check, 100 x 200 x 32, --json": lambda: command(*large, "--json"),
            "check, 100 x 200 x 32, HTML report": lambda: command(
                *large, "--report", mod / "r.html"
            ),
            "preview, 1 table": lambda: command(*sheet, PALETTES / "skeleton.trn"),
            "preview, 100 tables, 32 levels": lambda: command(*sheet, mod / "tables/0*", *lights),
            "choosing a ramp from a new palette": lambda: fit_ramp(
                Palette(crypt.colors), crypt.colors[224:240]
            ),
        }
        for label, job in jobs.items():
            job()
            print(f"{label:40}{median_of(5, job):9.1f} ms", flush=True)


if __name__ == "__main__":
    main()
