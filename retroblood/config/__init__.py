"""Settings, and the records that describe presets and kinds of blood."""

from retroblood.config.config import Config
from retroblood.config.kinds import BUILT_IN_KINDS, Kind
from retroblood.config.presets import BUILT_IN_PRESETS, Preset

__all__ = ["BUILT_IN_KINDS", "BUILT_IN_PRESETS", "Config", "Kind", "Preset"]
