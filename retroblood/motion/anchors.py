"""Following something of the game's without keeping it alive."""

import inspect
import weakref
from collections.abc import Callable
from typing import Any

from retroblood import checks
from retroblood.checks import Point


class Anchor:
    """A fixed point, an object with `.rect` or `.pos`, or a function that returns a position."""

    def __init__(self, name: str, source: Any) -> None:
        self._name = name
        self._point: Point | None = None
        self._source: Callable[[], Any] = lambda: source
        self._was_alive = False
        self._is_object = hasattr(source, "rect") or hasattr(source, "pos")
        if self._is_object:
            try:
                self._source = weakref.ref(source)
            except TypeError:
                wanted = "weakly referable (add '__weakref__' to its __slots__), or a function"
                raise checks.wrong_type(name, source, wanted) from None
            self.position()
        elif inspect.ismethod(source):
            self._source = weakref.WeakMethod(source)
        elif not callable(source):
            self._point = checks.point(name, source)

    @property
    def source(self) -> Any:
        return self._point or self._source()

    def position(self) -> Point | None:
        """Where it is now, or None once it has been killed or collected."""
        if self._point:
            return self._point
        source = self._source()
        if source is None or self._killed(getattr(source, "__self__", source)):
            return None
        if self._is_object:
            rect = getattr(source, "rect", None)
            found = getattr(source, "pos", None) if rect is None else rect
            return checks.point(self._name, found)
        found = source()
        return None if found is None else checks.point(self._name, found)

    def _killed(self, sprite: Any) -> bool:
        # A sprite that has never joined a group is not alive either, but has not been killed.
        alive = getattr(sprite, "alive", None)
        if not callable(alive):
            return False
        if alive():
            self._was_alive = True
            return False
        return self._was_alive
