"""Blood as part of a pyscroll map. pyscroll itself is never imported."""

from typing import Any

import pygame

from retroblood import checks
from retroblood.errors import BadValueError, unknown_name
from retroblood.hosts.layers import Layers
from retroblood.hosts.stained_map import Proxy, StainedMap
from retroblood.render.painter import Painter

_OPTIONS = ("floor", "canopy", "drops")


class Attachment:
    """Make one with `Blood.attach`. The renderer's own `draw` then shows stains and drops.

    `floor` and `canopy` each name a tile layer, or several, by name or number. With `drops`
    off, the game calls `draw_drops` itself.
    """

    def __init__(self, painter: Painter, renderer: Any, **options: Any) -> None:
        for name in options.keys() - _OPTIONS:
            raise unknown_name("option", name, _OPTIONS)
        if not hasattr(renderer, "redraw_tiles"):
            wanted = "a pyscroll BufferedRenderer, the one that the PyscrollGroup was made with"
            raise checks.wrong_type("renderer", renderer, wanted)
        if painter.store.level.view == "isometric":
            raise BadValueError("attach needs a top-down or side level, not an isometric one")
        self._drops = checks.flag("drops", options.get("drops", True))
        earlier = getattr(renderer, "_blood", None)
        data = earlier._stained.data if earlier and earlier._is_in_place() else renderer.data
        self._layers = Layers(data, options.get("floor"), options.get("canopy"))
        if earlier:
            earlier.detach()
        self._painter, self._renderer = painter, renderer
        self._stained = StainedMap(painter, renderer, self._layers)
        self._proxy = Proxy(self._stained)
        self._draw_map, self._own_draw = renderer.draw, vars(renderer).get("draw")
        renderer.data, renderer.draw, renderer._blood = self._proxy, self._draw, self

    @property
    def floor(self) -> tuple[str, ...]:
        """The layers that take stains."""
        return tuple(self._layers.names[layer] for layer in self._layers.floor)

    @property
    def canopy(self) -> tuple[str, ...]:
        """The layers that hide drops."""
        return tuple(self._layers.names[layer] for layer in self._layers.canopy)

    def detach(self) -> None:
        """Leave the renderer as it was. The blood goes on, and can be attached again."""
        renderer = self._renderer
        if getattr(renderer, "_blood", None) is not self:
            return
        if self._is_in_place():
            renderer.data = self._stained.data
        del renderer._blood
        if vars(renderer).get("draw") == self._draw:
            del renderer.draw
            if self._own_draw is not None:
                renderer.draw = self._own_draw
        renderer.redraw_tiles(renderer._buffer)

    def _is_in_place(self) -> bool:
        """False once detached, or once the game has given the renderer another map."""
        return self._renderer.data is self._proxy

    def _draw(self, surface: pygame.Surface, rect: Any, surfaces: Any = None) -> Any:
        if surfaces:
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
