"""Files with no header, known by their size: raw RGB, ACT, PLAYPAL, Build, tables and lights."""

import numpy as np

from retroblood.errors import BadValueError
from retroblood.palette.values import INDICES, Bytes, from_6_bit

_PALETTE = 3 * INDICES
_ACT = _PALETTE + 4
_MOST_PALETTES = 64
_USUAL_COUNTS = (1, 14, 28)  # a lone palette, Doom's PLAYPAL and Hexen's
_BUILD_BLENDS = INDICES * INDICES
_DOOM_ROWS, _DOOM_LIGHT_ROWS = 34, 32
_SLACK = 16  # stray bytes allowed after a table; Quake's colormap.lmp has one


def parse_raw(data: bytes, bits: int | None) -> Bytes:
    size, count = len(data), INDICES
    array = np.frombuffer(data, np.uint8)
    if _build_rows(data) is None:
        _require_palette_size(data)
    if size == 4 * INDICES:
        colors = array.reshape(INDICES, 4)[:, :3]
    else:
        colors = array[:_PALETTE].reshape(INDICES, 3)
    if size == _ACT and 1 <= (stated := int.from_bytes(data[_PALETTE:-2], "big")) <= INDICES:
        count, bits = stated, bits or 8
    colors = colors[:count]
    if bits == 6 and colors.max() > 63:
        raise BadValueError(f"has the value {colors.max()}, so it is not 6-bit: use 8 bits")
    if bits != 8 and colors.max() <= 63:
        return from_6_bit(colors)
    return colors


def _require_palette_size(data: bytes) -> None:
    size = len(data)
    if size == INDICES:
        raise BadValueError("is 256 bytes, which is a translation table and not a palette")
    if size < _PALETTE:
        raise BadValueError(f"is cut short or not a palette: {size} bytes, and a raw one has 768")
    palettes, trailing = divmod(size, _PALETTE)
    with_alpha = size == 4 * INDICES and set(data[3::4]) <= {0, 255}
    plain = (
        trailing < INDICES
        if palettes in _USUAL_COUNTS
        else palettes <= _MOST_PALETTES and not trailing
    )
    if size % INDICES < _SLACK and size < 1 << 17 and _unchanged(_rows(data)) > INDICES // 2:
        raise BadValueError("is a light table and not a palette")
    if not (with_alpha or plain):
        raise BadValueError(
            f"is cut short or in no known palette format: {size:,} bytes, and a raw palette has 768"
        )


def parse_table(data: bytes) -> Bytes:
    size = len(data)
    if size < INDICES:
        raise BadValueError(f"is cut short: {size} bytes, and a translation table has 256")
    if size >= INDICES + _SLACK:
        guess = "a palette" if size % _PALETTE == 0 else "a light table"
        hint = f" (is it {guess}?)" if size % INDICES == 0 else ""
        raise BadValueError(f"is {size:,} bytes, and a translation table has 256{hint}")
    return np.frombuffer(data, np.uint8, INDICES)


def parse_lights(data: bytes) -> Bytes:
    if (rows := _build_rows(data)) is not None:
        return rows
    count, trailing = divmod(len(data), INDICES)
    if trailing >= _SLACK or not 2 <= count <= INDICES:
        raise BadValueError(
            f"is cut short or not a light table: {len(data):,} bytes, "
            "and a light table has 2 to 256 rows of 256"
        )
    rows = _rows(data)
    if _unchanged(rows) < 12:
        raise BadValueError("has no row of full brightness, so it is not a light table")
    return rows[:_DOOM_LIGHT_ROWS] if count == _DOOM_ROWS else rows


def _rows(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8, len(data) // INDICES * INDICES).reshape(-1, INDICES)


def _unchanged(rows: Bytes) -> int:
    """How many indices the brightest row leaves as they are."""
    return int((rows == np.arange(INDICES)).sum(axis=1).max())


def _build_rows(data: bytes) -> Bytes | None:
    """The shades of a Build PALETTE.DAT: after the colours come a count, the rows and blends."""
    start = _PALETTE + 2
    count = int.from_bytes(data[_PALETTE:start], "little")
    end = start + count * INDICES
    whole = len(data) == end or 0 <= len(data) - end - _BUILD_BLENDS <= _BUILD_BLENDS
    return _rows(data[start:end]) if 2 <= count <= INDICES and whole else None
