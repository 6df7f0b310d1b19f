"""A few cached pictures of one level, so that split screens and minimaps each keep their own."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from retroblood.render.field import Field
from retroblood.render.frame import Frame
from retroblood.render.raster import Raster
from retroblood.store.store import Store

MAX_VIEWS = 5
MAX_PIXELS = 1 << 23  # of all the views but the newest


class View(Protocol):
    @property
    def field(self) -> Field: ...


V = TypeVar("V", bound=View)


class Views(Generic[V]):
    def __init__(self, store: Store, build: Callable[[Field], V]) -> None:
        self._store, self._build = store, build
        self.cached: list[V] = []  # the most recently used first

    def of(self, frame: Frame) -> V:
        """The picture that shows this frame already, or is nearest to doing so."""
        view, pixel_size = frame.view, self._store.config.pixel_size
        nearby = None
        for index, picture in enumerate(self.cached):
            field = picture.field
            if field.raster.scale == frame.scale and field.raster.pixel_size == pixel_size:
                if field.can_show(view):
                    return self._use(index) if index else picture
                if nearby is None and field.can_reach(view):
                    nearby = index
        if nearby is not None:
            return self._use(nearby)
        field = Field(Raster(self._store, frame.scale), view)
        self.cached.insert(0, self._build(field))
        sizes = [picture.field.view_size for picture in self.cached[1:MAX_VIEWS]]
        while sum(width * height for width, height in sizes) > MAX_PIXELS:
            sizes.pop()
        del self.cached[len(sizes) + 1 :]
        return self.cached[0]

    def _use(self, index: int) -> V:
        self.cached.insert(0, self.cached.pop(index))
        return self.cached[0]
