"""Retro, palette-indexed blood for tile-based pygame games.

Names are imported when first used, so the palette tools never load pygame.
"""

lazy from retroblood.blood import Blood
lazy from retroblood.config import Config, Kind, Preset
lazy from retroblood.errors import Error
lazy from retroblood.level import Level, Polygon, Tiles
lazy from retroblood.motion.bodies import Body, Limb
lazy from retroblood.motion.emitters import Emitter
lazy from retroblood.motion.events import Landing, LimitHit
lazy from retroblood.palette import LightTable, Palette, Translation, check_survival
lazy from retroblood.preview import preview_remap
lazy from retroblood.sprites.death import Death
lazy from retroblood.sprites.props import Prop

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
