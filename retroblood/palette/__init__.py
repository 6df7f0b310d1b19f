"""Colours: palettes and their runs, translation and light tables, and whether blood survives."""

from retroblood.palette.lights import LightTable
from retroblood.palette.palette import Palette
from retroblood.palette.survival import Survival, check_survival
from retroblood.palette.translation import Translation

__all__ = ["LightTable", "Palette", "Survival", "Translation", "check_survival"]
