"""Retro, palette-indexed blood for tile-based pygame games.

Names are imported when first used, so the palette tools never load pygame.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # type checkers and PyInstaller both find the modules through these
    from retroblood.blood import Blood
    from retroblood.config import Config, Kind, Preset
    from retroblood.errors import Error
    from retroblood.level import Level, Polygon, Tiles
    from retroblood.motion.bodies import Body, Limb
    from retroblood.motion.emitters import Emitter
    from retroblood.motion.events import Landing, LimitHit
    from retroblood.palette import LightTable, Palette, Translation, check_survival
    from retroblood.preview import preview_remap
    from retroblood.sprites.death import Death
    from retroblood.sprites.props import Prop

__all__ = [
    "Blood",
    "Body",
    "Config",
    "Death",
    "Emitter",
    "Error",
    "Kind",
    "Landing",
    "Level",
    "LightTable",
    "Limb",
    "LimitHit",
    "Palette",
    "Polygon",
    "Preset",
    "Prop",
    "Tiles",
    "Translation",
    "check_survival",
    "preview_remap",
]

_HOMES = {
    "blood": "Blood",
    "config": "Config Kind Preset",
    "errors": "Error",
    "level": "Level Polygon Tiles",
    "motion.bodies": "Body Limb",
    "motion.emitters": "Emitter",
    "motion.events": "Landing LimitHit",
    "palette": "LightTable Palette Translation check_survival",
    "preview": "preview_remap",
    "sprites.death": "Death",
    "sprites.props": "Prop",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(importlib.import_module(f"{__name__}.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
