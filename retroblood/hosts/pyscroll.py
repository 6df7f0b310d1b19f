"""Blood as part of a pyscroll map. pyscroll itself is never imported."""

import weakref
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
        # The renderer owns this. In a cycle, each level's pictures would stay long after it.
        self._painter, self._renderer = painter, weakref.ref(renderer)
        self._stained = StainedMap(painter, weakref.proxy(renderer), self._layers)
        self._proxy = Proxy(self._stained)
        self._replaced = {name: own for name, own in vars(renderer).items() if name in _READERS}
        vars(renderer).update({name: partial(self._hook, name) for name in _READERS}, _blood=self)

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
        renderer: Any = self._renderer()
        if getattr(renderer, "_blood", None) is not self:
            return
        del renderer._blood
        for name in _READERS:
            if getattr(getattr(renderer, name), "func", None) == self._hook:  # else it is wrapped
                delattr(renderer, name)
                if name in self._replaced:
                    setattr(renderer, name, self._replaced[name])
        renderer.redraw_tiles(renderer._buffer)

    def _hook(self, name: str, /, *args: Any, **options: Any) -> Any:
        if (renderer := self._renderer()) is None:
            raise BadValueError(f"the renderer has gone: keep it, and not only its {name} method")
        call = self._replaced.get(name) or partial(getattr(type(renderer), name), renderer)
        if getattr(renderer, "_blood", None) is not self or renderer.data is not self._stained.data:
            return call(*args, **options)  # detached, or the game has given it another map
        # The stand-in serves one renderer, so the game must never find it and pass it on.
        renderer.data = self._proxy
        try:
            return self._draw(call, *args, **options) if name == "draw" else call(*args, **options)
        finally:
            renderer.data = self._stained.data

    def _draw(
        self, draw_map: Callable[..., Any], surface: pygame.Surface, rect: Any, surfaces: Any = None
    ) -> Any:
        if surfaces:
            self._layers.stay_under(min(sprite[2] for sprite in surfaces))
        drawn = draw_map(surface, rect, surfaces)
        if self._drops and len(self._painter.world.drops):
            self._draw_drops(surface, rect)
        return drawn

    def _draw_drops(self, surface: pygame.Surface, rect: pygame.Rect) -> None:
        renderer: Any = self._renderer()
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
