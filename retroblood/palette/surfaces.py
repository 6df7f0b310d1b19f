"""8-bit pygame surfaces, known only by their methods so that pygame is never imported."""

from typing import Any

from retroblood.errors import BadTypeError, BadValueError
from retroblood.locking import locked
from retroblood.palette.values import INDICES


def require_indexed(surface: Any) -> None:
    if not hasattr(surface, "get_bitsize"):
        raise BadTypeError(f"surface must be a pygame Surface, not {surface!r:.60}")
    if (bits := surface.get_bitsize()) != 8:
        raise BadValueError(f"surface has {bits} bits a pixel and so no palette: use an 8-bit one")


def key_index(surface: Any) -> int | None:
    """The index that is clear. pygame tells only its colour, which other indices may share."""
    if surface.get_colorkey() is None or 0 in surface.get_size():
        return None
    with locked(surface):
        probe = surface.subsurface((0, 0, 1, 1)).copy()
    probe.set_palette([(index, 0, 0) for index in range(INDICES)])
    return int(probe.get_colorkey()[0])
