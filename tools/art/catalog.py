"""Which file holds what."""

from pathlib import Path

from PIL import Image

from . import courtyard, figures, isometric, palettes, props, side_view, tables, top_down
from .raster import Picture


def pictures() -> dict[str, Picture]:
    return {
        "iso_floor": isometric.floors(),
        "iso_wall": isometric.walls([8, 10, 9, 9, 9, 9, 10], top=2),
        "iso_low_wall": isometric.walls([8, 8], top=-1),
        "iso_water": isometric.water(),
        "iso_pit": isometric.pits(),
        "shadow": isometric.shadow(),
        "props": props.furniture(),
        "torch": props.torches(),
        "top_down": top_down.tiles(),
        "side_view": side_view.tiles(),
        **{name: figures.frames(name) for name in figures.FIGURES},
    }


def write_all(root: Path) -> None:
    """Write palettes/ and tiles/ under `root`."""
    for folder in ("palettes", "tiles"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for level in palettes.LEVELS:
        (root / "palettes" / f"{level}.pal").write_bytes(palettes.jasc(level))
    for name in tables.TABLES:
        (root / "palettes" / f"{name}.trn").write_bytes(tables.trn(name))
    for name, picture in pictures().items():
        image = Image.fromarray(picture)
        image.putpalette(palettes.colors("crypt").tobytes())
        image.save(root / "tiles" / f"{name}.png", transparency=0)
    (root / "tiles" / "courtyard.tmx").write_bytes(courtyard.tmx())
