"""Draw the pictures in docs/palettes.md."""

from pictures import IMAGES

from retroblood.assets import PALETTES, TILES
from retroblood.palette import Palette, Translation, check_survival
from retroblood.preview import preview_remap


def main() -> None:
    levels = {path.name: Palette.load(path) for path in sorted(PALETTES.glob("*.pal"))}
    tables = {path.name: Translation.load(path) for path in sorted(PALETTES.glob("*.trn"))}
    check_survival(levels, tables, blood="48-59").save_report(IMAGES / "palette-check.png")
    preview_remap(
        PALETTES / "crypt.pal",
        {"wraith.trn": tables["wraith.trn"]},
        blood="228-239",
        sprite=TILES / "zombie.png",
        output=IMAGES / "palette-preview.png",
    )


if __name__ == "__main__":
    main()
