"""8-bit pygame surfaces, known only by their methods so that pygame is never imported."""

from typing import Any

from retroblood.errors import BadTypeError, BadValueError


def require_indexed(surface: Any) -> None:
    if not hasattr(surface, "get_bitsize"):
        raise BadTypeError(f"surface must be a pygame Surface, not {surface!r:.60}")
    if (bits := surface.get_bitsize()) != 8:
        raise BadValueError(f"surface has {bits} bits a pixel and so no palette: use an 8-bit one")
