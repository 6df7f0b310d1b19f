"""Time as the store counts it, and the tint that dates and colours a stain."""

from typing import Any

TICKS_PER_SECOND = 20
DRY = 2048  # steps of the drying clock from fresh to dry, however many seconds that takes
WET = DRY * 2 // 3  # younger blood marks feet, merges and drips
LONG_DRY = DRY + DRY // 4  # no stain needs an age beyond this
SHOWN_BIRTH = -64  # a mask: finer changes of birth are not worth a redraw
_FRACTION = 16
_START = 2 * DRY  # so that stains can be laid already dry
_WIND_BACK_AT, _WIND_BACK_TO = 1 << 20, 1 << 19

# A tint packs birth, kind and grade so that the larger of two tints is the one on top.
GRADE_BITS, KIND_BITS = 4, 6
BIRTH_SHIFT = GRADE_BITS + KIND_BITS
MAX_KINDS = 1 << KIND_BITS


def tint_of(birth: Any, kind: Any) -> Any:
    return birth << BIRTH_SHIFT | kind << GRADE_BITS


def birth_of(tint: Any) -> Any:
    return tint >> BIRTH_SHIFT


def kind_of(tint: Any) -> Any:
    return tint >> GRADE_BITS & MAX_KINDS - 1


class Clock:
    """A stain keeps only its birth on the drying clock, so drying costs nothing until drawn."""

    def __init__(self) -> None:
        self.tick = 0
        self.fine = _START << _FRACTION
        self.now = _START

    def set(self, tick: int, fine: int) -> None:
        self.tick, self.fine, self.now = tick, fine, fine >> _FRACTION

    def age_of(self, birth: int) -> int:
        """A stain's age as games see it, from 0 (fresh) to 255 (dry)."""
        return min(255, (self.now - birth) * 255 // DRY)

    def advance(self, ticks: int, dry_time: float) -> int:
        """Returns how far the drying clock was wound back, if it had outgrown a tint."""
        rate = int((DRY << _FRACTION) / (dry_time * TICKS_PER_SECOND)) + 1
        self.set(self.tick + ticks, self.fine + min(ticks * rate, 2 * LONG_DRY << _FRACTION))
        if self.now < _WIND_BACK_AT:
            return 0
        wound = _WIND_BACK_AT - _WIND_BACK_TO
        self.set(self.tick, self.fine - (wound << _FRACTION))
        return wound
