"""Binary containers: Doom WADs, RIFF palettes and Aseprite files."""

import struct
from typing import Any

import numpy as np

from retroblood.errors import BadValueError
from retroblood.palette.values import INDICES, Bytes, from_6_bit

_ASEPRITE_HEADER, _ASEPRITE_FRAME_HEADER = 128, 16
_PALETTE_CHUNK, _OLD_CHUNK, _OLD_6_BIT_CHUNK = 0x2019, 0x0004, 0x0011
_MOST_ENTRIES = 65536


def _take(data: bytes, start: int, size: int) -> bytes:
    if start + size > len(data):
        raise BadValueError(f"is cut short: it needs {start + size:,} bytes and has {len(data):,}")
    return data[start : start + size]


def _unpack(layout: str, data: bytes, start: int) -> tuple[Any, ...]:
    return struct.unpack(layout, _take(data, start, struct.calcsize(layout)))


def is_wad(data: bytes) -> bool:
    return data.startswith((b"IWAD", b"PWAD"))


def wad_lump(data: bytes, name: str) -> bytes:
    """The last lump of a name, which is the one that the game uses."""
    count, start = _unpack("<II", data, 4)
    directory = np.frombuffer(
        _take(data, start, 16 * count), [("start", "<u4"), ("size", "<u4"), ("name", "u1", 8)]
    )
    wanted = np.frombuffer((name.encode() + b"\0")[:8], np.uint8)
    letters = directory["name"][:, : len(wanted)] & 0xDF  # upper case
    lumps = directory[(letters == wanted).all(axis=1)]
    if not len(lumps):
        raise BadValueError(f"is a WAD with no {name} lump")
    return _take(data, int(lumps[-1]["start"]), int(lumps[-1]["size"]))


def parse_riff(data: bytes) -> Bytes:
    if _take(data, 8, 4) != b"PAL ":
        raise BadValueError(f"is a RIFF file of the type {data[8:12]!r}, not a palette")
    start = 12
    for _ in range(_MOST_ENTRIES):
        kind, size = _unpack("<4sI", data, start)
        if kind == b"data":
            (count,) = _unpack("<H", data, start + 10)
            return np.frombuffer(_take(data, start + 12, 4 * count), np.uint8).reshape(-1, 4)[:, :3]
        start += 8 + size + size % 2
    raise BadValueError("is a RIFF palette with no data chunk")


def is_aseprite(data: bytes) -> bool:
    return data[4:6] == b"\xe0\xa5" and data[12:14] in (b"", b"\x08\0", b"\x10\0", b"\x20\0")


def parse_aseprite(data: bytes) -> Bytes:
    """The palette of the first frame."""
    (frame_size,) = _unpack("<I", data, _ASEPRITE_HEADER)
    start, end = _ASEPRITE_HEADER + _ASEPRITE_FRAME_HEADER, _ASEPRITE_HEADER + frame_size
    old = None
    for _ in range(_MOST_ENTRIES):
        if start >= end:
            break
        size, kind = _unpack("<IH", data, start)
        if size < 6:
            raise BadValueError(f"is damaged: a chunk of {size} bytes at byte {start:,}")
        if kind == _PALETTE_CHUNK:
            return _aseprite_palette(data, start + 6)
        if kind in (_OLD_CHUNK, _OLD_6_BIT_CHUNK):
            old = (start + 6, kind)
        start += size
    if old is None:
        raise BadValueError("is an Aseprite file with no palette")
    colors = _old_aseprite_palette(data, old[0])
    return colors if old[1] == _OLD_CHUNK else from_6_bit(colors)


def _aseprite_palette(data: bytes, start: int) -> Bytes:
    count, first, last = _unpack("<III8x", data, start)
    if not first <= last < count <= _MOST_ENTRIES:
        raise BadValueError(f"is damaged: entries {first} to {last} of a palette of {count}")
    colors = np.zeros((count, 3), np.uint8)
    start += 20
    for index in range(first, last + 1):
        flags, *rgb = _unpack("<H3Bx", data, start)
        colors[index] = rgb
        start += 6
        if flags & 1:  # a name follows
            start += 2 + _unpack("<H", data, start)[0]
    return colors


def _old_aseprite_palette(data: bytes, start: int) -> Bytes:
    (packets,) = _unpack("<H", data, start)
    start += 2
    rgb = bytearray()
    for _ in range(min(packets, INDICES)):
        skipped, count = _unpack("BB", data, start)
        size = 3 * (count or INDICES)
        rgb += bytes(3 * skipped) + _take(data, start + 2, size)
        start += 2 + size
    return np.frombuffer(rgb, np.uint8).reshape(-1, 3)
