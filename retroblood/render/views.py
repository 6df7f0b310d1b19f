"""A few cached pictures of one level, so that split screens and minimaps each keep their own."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

from retroblood.render.artwork import Artwork
from retroblood.render.field import Field
from retroblood.render.frame import Frame
from retroblood.render.raster import Lens, Scale
from retroblood.store.store import Store

MAX_VIEWS = 5
_STALE = 256  # changes missed: growing a picture that is in use is then quicker than catching up
MAX_PIXELS = 1 << 23  # of all the views but the newest


class View(Protocol):
    @property
    def field(self) -> Field: ...


class Views[V: View]:
    def __init__(self, store: Store, build: Callable[[Field], V]) -> None:
        self._store, self._build = store, build
        self.cached: list[V] = []  # the most recently used first
        self._dropped: deque[Scale] = deque(maxlen=MAX_VIEWS)

    def of(self, frame: Frame) -> V:
        """The picture that shows this frame already, or is nearest to doing so."""
        index = self._find(frame)
        if index is None:
            self._add(frame)
        elif index:
            self.cached.insert(0, self.cached.pop(index))
        return self.cached[0]

    def _find(self, frame: Frame) -> int | None:
        view, pixel_size = frame.view, self._store.config.pixel_size
        nearby = None
        for index, picture in enumerate(self.cached):
            field = picture.field
            if field.lens.scale == frame.scale and field.lens.raster.pixel_size == pixel_size:
                if field.can_show(view) and (nearby is None or field.lag < _STALE):
                    return index
                if nearby is None and field.can_reach(view):
                    nearby = index
        return nearby

    def _add(self, frame: Frame) -> None:
        lens, artwork = Lens(self._store, frame.scale), self._drop_zoomed_from(frame)
        if not (artwork and artwork.raster.is_like(lens.raster)):
            artwork = Artwork(lens.raster)
        sizes = [picture.field.view_size for picture in self.cached[: MAX_VIEWS - 1]]
        while sum(width * height for width, height in sizes) > MAX_PIXELS:
            sizes.pop()
        del self.cached[len(sizes) :]
        self.cached.insert(0, self._build(Field(lens, frame.view, artwork)))

    def _drop_zoomed_from(self, frame: Frame) -> Artwork | None:
        """A view that has been zoomed leaves its artwork to the new one. Once a dropped scale is
        wanted again, the game evidently uses both."""
        if self.cached:
            last = self.cached[0].field
            same_size = last.view_size == (frame.view.width, frame.view.height)
            scales = {last.lens.scale, frame.scale}
            if same_size and len(scales) == 2 and scales.isdisjoint(self._dropped):
                self._dropped.append(last.lens.scale)
                del self.cached[0]
                return last.artwork
        return None
