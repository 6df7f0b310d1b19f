"""The bytes of a save: a JSON header and tables of numbers, compressed and checksummed."""

import contextlib
import json
import lzma
import struct
import zlib
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from retroblood import checks, files
from retroblood.arrays import Array
from retroblood.errors import BadValueError, FileError

MAGIC = b"RBLOOD\r\n"
VERSION = 1
MAX_FILE = 1 << 28
MAX_UNPACKED = 1 << 30
_PREFIX = struct.Struct("<8sIIII")  # magic, version, header bytes, body bytes, CRC-32 of both
_TYPES = {"i": "<i8", "f": "<f8"}
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 1 << 20, "lc": 0, "pb": 0}]
Tables = dict[str, Array]


def require(what: str, sound: Any) -> None:
    if not sound:
        raise BadValueError(f"the save is damaged: impossible values in {what}")


def table_of(tables: Tables, name: str, width: int, kind: str) -> Array:
    table = tables[name]
    require(name, table.shape[1] == width and table.dtype.kind == kind)
    return table


def _planes(table: Array) -> bytes:
    """Column by column and byte by byte, so that like bytes lie together and compress."""
    values = np.ascontiguousarray(table.T, _TYPES[table.dtype.kind])
    if table.dtype.kind == "i":
        values = values << 1 ^ values >> 63  # small negative numbers become small too
    return values[..., None].view(np.uint8).transpose(0, 2, 1).tobytes()


def _table(data: memoryview, rows: int, columns: int, kind: str) -> Array:
    planes = np.frombuffer(data, np.uint8).reshape(columns, 8, rows).transpose(2, 0, 1)
    values: Array = (
        np.ascontiguousarray(planes).reshape(-1).view(_TYPES[kind]).reshape(rows, columns)
    )
    return (values.view("<u8") >> 1).view("<i8") ^ -(values & 1) if kind == "i" else values


def pack(header: dict[str, Any], tables: Tables) -> bytes:
    listing = [[name, *table.shape, table.dtype.kind] for name, table in tables.items()]
    head = json.dumps(header | {"tables": listing}).encode()
    planes = b"".join(map(_planes, tables.values()))
    body = lzma.compress(planes, lzma.FORMAT_RAW, filters=_FILTERS)
    return _PREFIX.pack(MAGIC, VERSION, len(head), len(body), zlib.crc32(head + body)) + head + body


def unpack(data: bytes, check: Callable[[dict[str, Any]], None]) -> tuple[dict[str, Any], Tables]:
    """`check` sees the header before anything is decompressed."""
    head_size, _, checksum = _sizes(data)
    if zlib.crc32(memoryview(data)[_PREFIX.size :]) != checksum:
        raise BadValueError("the save has been altered or damaged: its checksum does not match")
    try:
        header = json.loads(data[_PREFIX.size : _PREFIX.size + head_size])
        check(header)
        sizes = [8 * rows * columns for _, rows, columns, _ in header["tables"]]
        require("its table sizes", min(sizes) >= 0 and sum(sizes) <= MAX_UNPACKED)
        unpacker = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_FILTERS)
        planes = memoryview(unpacker.decompress(data[_PREFIX.size + head_size :], sum(sizes) + 1))
    except (lzma.LZMAError, RecursionError):
        raise BadValueError("the save is damaged: it cannot be unpacked") from None
    require("its table sizes", len(planes) == sum(sizes))
    tables = {}
    for (name, *layout), size in zip(header["tables"], sizes, strict=True):
        tables[name], planes = _table(planes[:size], *layout), planes[size:]
    return header, tables


def _sizes(data: bytes, whole: bool = True) -> tuple[int, int, int]:
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise BadValueError("not a retroblood save")
    if len(data) < _PREFIX.size:
        raise BadValueError(f"the save is cut short, at {len(data)} bytes")
    _, version, head_size, body_size, checksum = _PREFIX.unpack_from(data)
    if version > VERSION:
        raise BadValueError(
            f"the save is of version {version}, newer than the {VERSION} that this release reads:"
            " upgrade retroblood"
        )
    size = _PREFIX.size + head_size + body_size
    require("its version or size", version > 0 and size <= MAX_FILE)
    if whole and len(data) < size:
        raise BadValueError(f"the save is cut short, at {len(data):,} of {size:,} bytes")
    return head_size, body_size, checksum


def write(file: files.FilePath | IO[bytes], data: bytes) -> None:
    if not hasattr(file, "write"):
        files.write_bytes(file, data)
        return
    try:
        file.write(data)
    except TypeError:
        raise checks.wrong_type("file", file, "a path, or a file opened with 'wb'") from None
    except (OSError, ValueError) as error:
        raise FileError(f"file {_name_of(file)} cannot be written: {error}") from error


def read(file: files.FilePath | IO[bytes]) -> tuple[str, bytes]:
    """A name for messages, and the bytes. An open file is read only to the end of the save."""
    if not hasattr(file, "read"):
        return str(file), files.read_bytes(file, MAX_FILE)
    try:
        if not isinstance(file.read(0), bytes):
            raise checks.wrong_type("file", file, "a path, or a file opened with 'rb'")
        data = file.read(_PREFIX.size)
        with contextlib.suppress(BadValueError):  # `unpack` will say what is wrong
            data += file.read(sum(_sizes(data, whole=False)[:2]))
    except (OSError, ValueError) as error:
        raise FileError(f"file {_name_of(file)} cannot be read: {error}") from error
    return _name_of(file), data


def _name_of(file: object) -> str:
    return str(getattr(file, "name", f"<{type(file).__name__}>"))
