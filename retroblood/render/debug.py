"""Overlays that show what the library knows, for when blood is not where it should be."""

from retroblood import checks
from retroblood.motion.world import World
from retroblood.render.debug_level import draw_level
from retroblood.render.debug_store import draw_store
from retroblood.render.frame import Frame

_OVERLAYS = {"level": draw_level, "store": draw_store}


def draw_debug(world: World, frame: Frame, show: str) -> None:
    overlay = _OVERLAYS[checks.choice("show", show, _OVERLAYS)]
    if frame.view.area:
        overlay(world, frame)
