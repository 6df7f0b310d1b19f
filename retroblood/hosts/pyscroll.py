"""Blood as part of a pyscroll map. pyscroll itself is never imported."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame

from retroblood import checks
from retroblood.errors import BadValueError, unknown_name
from retroblood.hosts.layers import Layers
from retroblood.hosts.stained_map import Proxy, StainedMap
from retroblood.render.painter import Painter

_OPTIONS = ("floor", "canopy", "drops")
_READERS = ("draw", "redraw_tiles", "_queue_edge_tiles")  # a renderer's calls that ask for tiles


class Attachment:
    """Make one with `Blood.attach`. The renderer's own `draw` then shows stains and drops.

    `floor` and `canopy` each name a tile layer, or several, by name or number. With `drops`
    off, the game calls `draw_drops` itself.
    """

    def __init__(self, painter: Painter, renderer: Any, **options: Any) -> None:
        for name in options.keys() - _OPTIONS:
            raise unknown_name("option", name, _OPTIONS)
        if not all(hasattr(renderer, name) for name in _READERS):
            wanted = "a pyscroll BufferedRenderer, the one that the PyscrollGroup was made with"
            raise checks.wrong_type("renderer", renderer, wanted)
        if painter.store.level.view == "isometric":
            raise BadValueError("attach needs a top-down or side level, not an isometric one")
        self._drops = checks.flag("drops", options.get("drops", True))
        self._layers = Layers(renderer.data, options.get("floor"), options.get("canopy"))
        if earlier := getattr(renderer, "_blood", None):
            earlier.detach()
        self._painter, self._renderer = painter, renderer
        self._stained = StainedMap(painter, renderer, self._layers)
        self._proxy = Proxy(self._stained)
        self._replaced = {name: own for name, own in vars(renderer).items() if name in _READERS}
        self._hooks: dict[str, Callable[..., Any]] = {
            name: partial(self._with_stains, getattr(renderer, name)) for name in _READERS
        }
        self._draw_map, self._hooks["draw"] = self._hooks["draw"], self._draw
        vars(renderer).update(self._hooks, _blood=self)

    @property
    def floor(self) -> tuple[str, ...]:
        """The visible layers that take stains."""
        return tuple(map(self._layers.name_of, self._layers.floor))

    @property
    def canopy(self) -> tuple[str, ...]:
        """The visible layers that hide drops."""
        return tuple(map(self._layers.name_of, self._layers.canopy))

    def detach(self) -> None:
        """Leave the renderer as it was. The blood goes on, and can be attached again."""
        renderer = self._renderer
        if getattr(renderer, "_blood", None) is not self:
            return
        del renderer._blood
        for name, hook in self._hooks.items():
            if vars(renderer).get(name) is hook:  # else the game has wrapped it since
                delattr(renderer, name)
                if name in self._replaced:
                    setattr(renderer, name, self._replaced[name])
        renderer.redraw_tiles(renderer._buffer)

    def _is_in_place(self) -> bool:
        """False once detached, or while the game has given the renderer another map."""
        renderer = self._renderer
        return getattr(renderer, "_blood", None) is self and renderer.data is self._stained.data

    def _with_stains(self, call: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """The stand-in serves one renderer, so the game must never find it and pass it on."""
        if not self._is_in_place():
            return call(*args, **options)
        self._renderer.data = self._proxy
        try:
            return call(*args, **options)
        finally:
            self._renderer.data = self._stained.data

    def _draw(self, surface: pygame.Surface, rect: Any, surfaces: Any = None) -> Any:
        if surfaces and self._is_in_place():
            self._layers.stay_under(min(sprite[2] for sprite in surfaces))
        drawn = self._draw_map(surface, rect, surfaces)
        if self._drops and len(self._painter.world.drops) and self._is_in_place():
            self._draw_drops(surface, rect)
        return drawn

    def _draw_drops(self, surface: pygame.Surface, rect: pygame.Rect) -> None:
        renderer = self._renderer
        x, y = renderer.get_center_offset()
        scale: Any = 1
        if renderer.zoom == 1:
            x, y = x + rect.left, y + rect.top
        else:  # the zoom buffer is a whole number of pixels, so the true scale is not the zoom
            scale = rect.width / renderer.view_rect.width, rect.height / renderer.view_rect.height
            rect = surface.get_rect()
        clip = surface.get_clip()
        surface.set_clip(rect)
        try:
            frame = self._painter.frame(surface, (-x, -y), scale, None, None)
            if (strokes := self._painter.drop_strokes(frame, by_depth=False)) is not None:
                if self._layers.canopy:
                    strokes = self._stained.canopy.cut(strokes, frame, (-x, -y))
                strokes.draw(frame)
        finally:
            surface.set_clip(clip)
