"""Where the project's own palettes and art are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package. A checkout keeps them beside it.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

PALETTES = _ROOT / "palettes"
TILES = _ROOT / "tiles"
