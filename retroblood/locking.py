"""Keeping a game's surface in place while part of it is read. pygame is never imported."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def locked(surface: Any) -> Iterator[None]:
    """Hold this for as long as a subsurface is in use.

    An RLEACCEL surface has pixels only while it is locked, and its subsurfaces point at them.
    """
    surface.lock()
    try:
        yield
    finally:
        surface.unlock()
