"""Turn arguments into plain values, or refuse them by name."""

import math
import reprlib
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from retroblood.errors import BadTypeError, BadValueError, unknown_name

type Point = tuple[float, float]
# Tuples, lists, Vector2, Rect and numpy values all serve, and share no type without pygame.
type PointLike = Any
type RectLike = Any

_PLAIN = (float, int)
FAR = float(2**24)  # beyond every level, yet still safe in 32 bits


def wrong_type(name: str, value: object, wanted: str) -> BadTypeError:
    return BadTypeError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def wrong_value(name: str, value: object, wanted: str) -> BadValueError:
    return BadValueError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def _plain(value: Any) -> Any:
    """A narrow numpy number would overflow when compared with a wide bound."""
    return value.item() if isinstance(value, np.generic) else value


def _is_number(value: Any) -> bool:
    return type(value) in _PLAIN or (isinstance(value, Real) and not isinstance(value, bool))


def is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def number(name: str, value: Any, low: float = 0.0, high: float = 1e300) -> float:
    if not _is_number(value):
        raise wrong_type(name, value, "a number")
    if not low <= (value if type(value) in _PLAIN else _plain(value)) <= high:
        bounds = f"of {low:g} or more" if high >= 1e300 else f"from {low:g} to {high:g}"
        raise wrong_value(name, value, f"a finite number {bounds}")
    return float(value)


def whole(name: str, value: Any, low: int, high: int) -> int:
    if not _is_number(value):
        raise wrong_type(name, value, "a whole number")
    if not low <= _plain(value) <= high or not (isinstance(value, Integral) or value % 1 == 0):
        raise wrong_value(name, value, f"a whole number from {low:,} to {high:,}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(name, value, "True or False")
    return bool(value)


def instance[T](name: str, value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(name, value, f"a {kind.__name__}")
    return value


def optional[T](name: str, value: Any, kind: type[T]) -> T | None:
    return None if value is None else instance(name, value, kind)


def text(name: str, value: Any) -> str:
    """Games keep names in enums, and `str` would give a member's own name, not its value."""
    return str.__str__(instance(name, value, str))


def choice(name: str, value: Any, known: Collection[str]) -> str:
    if (chosen := text(name, value)) not in known:
        raise unknown_name(name, chosen, known)
    return chosen


def one_or_two(name: str, value: Any) -> tuple[Any, Any]:
    """Read a number as a pair of equals."""
    if _is_number(value):
        return value, value
    try:
        first, second = value
    except TypeError, ValueError:
        raise wrong_type(name, value, "a number or a pair of numbers") from None
    return first, second


def span(name: str, value: Any, low: float, high: float) -> Point:
    """A number, or a (least, most) range."""
    if type(value) in _PLAIN and low <= value <= high:  # the usual override of every spray
        return value + 0.0, value + 0.0
    if _is_number(value):
        only = number(name, value, low, high)
        return only, only
    first, second = one_or_two(name, value)
    least, most = number(name, first, low, high), number(name, second, low, high)
    if least > most:
        raise wrong_value(name, value, "a range with its smaller end first")
    return least, most


def vector(name: str, value: PointLike) -> Point:
    try:
        x, y = value
        finite = math.isfinite(x) and math.isfinite(y)
    except TypeError, ValueError, OverflowError:
        raise wrong_type(name, value, "a pair of numbers (x, y)") from None
    if not finite:
        raise wrong_value(name, value, "a pair of finite numbers")
    return float(x), float(y)


def point(name: str, value: PointLike, of_rect: str = "center") -> Point:
    """A place in map pixels. A Rect stands for the point that `of_rect` names."""
    if type(value) is tuple and len(value) == 2:  # every call a frame makes comes this way
        x, y = value
        if type(x) in _PLAIN and type(y) in _PLAIN and -FAR < x < FAR and -FAR < y < FAR:
            return x + 0.0, y + 0.0
    is_rect = hasattr(value, "topleft")
    x, y = vector(name, getattr(value, of_rect) if is_rect else value)
    return min(max(x, -FAR), FAR), min(max(y, -FAR), FAR)


def rectangle(name: str, value: RectLike) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of a rectangle, or of an object's `.rect`."""
    try:
        sides = list(value.rect if hasattr(value, "rect") else value)
        x, y, width, height = [*sides[0], *sides[1]] if len(sides) == 2 else sides
    except TypeError, ValueError:
        wanted = "a rectangle (x, y, width, height) or an object with a .rect"
        raise wrong_type(name, value, wanted) from None
    (x, y), (width, height) = point(name, (x, y)), point(name, (width, height))
    return min(x, x + width), min(y, y + height), max(x, x + width), max(y, y + height)


def color(name: str, value: Any) -> tuple[int, int, int]:
    """An (r, g, b) triple, from a sequence, a pygame Color or "#rrggbb"."""
    wanted = 'a colour: (red, green, blue) or "#rrggbb"'
    try:
        if isinstance(value, str):
            red, green, blue = bytes.fromhex(value.removeprefix("#"))
        else:
            red, green, blue = list(value)[:3] if len(value) == 4 else value
    except TypeError:
        raise wrong_type(name, value, wanted) from None
    except ValueError:
        raise wrong_value(name, value, wanted) from None
    return whole(name, red, 0, 255), whole(name, green, 0, 255), whole(name, blue, 0, 255)
