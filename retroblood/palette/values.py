"""What palettes and tables share: checked, frozen bytes that compare by content."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retroblood.errors import BadTypeError, BadValueError

type Bytes = NDArray[np.uint8]
INDICES = 256


def frozen_bytes(name: str, value: ArrayLike) -> Bytes:
    """Copy whole numbers from 0 to 255 into an array that cannot be written."""
    if isinstance(value, bytes | bytearray):
        value = np.frombuffer(value, np.uint8)
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise BadValueError(f"{name} must have rows of one length, not {value!r:.60}") from error
    if array.size and array.dtype.kind not in "iu":
        raise BadTypeError(f"{name} must hold whole numbers from 0 to 255, not {value!r:.60}")
    outside = array[(array < 0) | (array > 255)] if array.size else array
    if outside.size:
        raise BadValueError(f"{name} must hold numbers from 0 to 255, not {outside[0]}")
    return np.frombuffer(array.astype(np.uint8).tobytes(), np.uint8).reshape(array.shape)


def from_6_bit(colors: Bytes) -> Bytes:
    """Stretch VGA's 0 to 63 over 0 to 255."""
    return (colors << 2 | colors >> 4).astype(np.uint8)


class Value:
    """An immutable object that is equal, hashed and pickled by what it was made from."""

    def _arguments(self) -> tuple[Any, ...]:
        """The constructor's arguments, an array first."""
        raise NotImplementedError

    def _content(self) -> tuple[Any, ...]:
        array, *others = self._arguments()
        return (array.tobytes(), *others)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: make a new one")
