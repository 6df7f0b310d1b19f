"""Following something of the game's without keeping it alive."""

import contextlib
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
        if self._is_object or inspect.ismethod(source):
            # A named tuple or the like cannot be held weakly, so is held until it is stopped.
            with contextlib.suppress(TypeError):
                self._source = (weakref.ref if self._is_object else weakref.WeakMethod)(source)
        elif not callable(source):
            if not hasattr(source, "__len__"):
                wanted = "a point, an object with .rect or .pos, or a function"
                raise checks.wrong_type(name, source, wanted)
            self._point = checks.point(name, source)
        if self._is_object:
            self.position()
        else:
            self.is_gone()  # notes whether the owner of a method is alive

    def __reduce__(self) -> tuple[Any, ...]:
        """What it follows is the game's, so a copy follows nothing."""
        return _nowhere, ()

    @property
    def source(self) -> Any:
        return self._point or self._source()

    def is_gone(self) -> bool:
        """Whether it has been killed or collected."""
        if self._point:
            return False
        source = self._source()
        owner = getattr(source, "__self__", source)
        if not callable(alive := getattr(owner, "alive", None)):
            alive = getattr(owner, "groups", None)  # many games hide a sprite's `alive` with a flag
        # A sprite that has never joined a group is not alive either, but has not been killed.
        is_alive = callable(alive) and bool(alive())
        self._was_alive |= is_alive
        return source is None or (self._was_alive and not is_alive)

    def position(self) -> Point | None:
        """Where it is now, or None once it is gone."""
        if self._point:
            return self._point
        source = self._source()
        if self.is_gone():
            return None
        if self._is_object:
            rect = getattr(source, "rect", None)
            found = getattr(source, "pos", None) if rect is None else rect
            return checks.point(self._name, found)
        found = source()
        return None if found is None else checks.point(self._name, found)


def _nowhere() -> Anchor:
    anchor = Anchor("origin", lambda: None)
    anchor._source = lambda: None
    return anchor
