"""Which file holds what."""

from pathlib import Path

from . import palettes, tables


def write_all(root: Path) -> None:
    """Write palettes/ under `root`."""
    folder = root / "palettes"
    folder.mkdir(parents=True, exist_ok=True)
    for level in palettes.LEVELS:
        (folder / f"{level}.pal").write_bytes(palettes.jasc(level))
    for name in tables.TABLES:
        (folder / f"{name}.trn").write_bytes(tables.trn(name))
