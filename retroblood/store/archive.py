"""The bytes of a save: a JSON header and tables of numbers, compressed and checksummed."""

import json
import struct
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from retroblood.arrays import Array
from retroblood.errors import BadValueError

MAGIC = b"RBLOOD\r\n"
VERSION = 1
MAX_FILE = 1 << 28
MAX_NUMBERS = 1 << 26  # in all the tables together
_PREFIX = struct.Struct("<8sIIII")  # magic, version, header bytes, body bytes, CRC-32 of both
PREFIX_SIZE = _PREFIX.size
_FLOAT = "float"
_WIDTHS: dict[int | str, int] = {width: width for width in range(1, 9)} | {_FLOAT: 8}
type Header = dict[str, Any]
type Table = dict[str, Array]  # named columns of one length
type Tables = dict[str, Table]


def require(what: str, sound: Any) -> None:
    if not sound:
        raise BadValueError(f"the save is damaged: impossible values in {what}")


def within(values: Array, low: Any, high: Any) -> bool:
    return bool(((values >= low) & (values <= high)).all())


def columns_of(tables: Tables, name: str, columns: str, kind: str = "i") -> Array:
    """The columns named in a string, as [column, row]. `kind` is "i" for whole numbers, or "f"."""
    found = [tables[name][column] for column in columns.split()]
    require(name, all(column.dtype.kind == kind for column in found))
    return np.array(found)


def table_of(columns: str, values: Any) -> Table:
    return dict(zip(columns.split(), values, strict=True))


def _encode(column: Array) -> tuple[int | str, bytes]:
    """All the lowest bytes, then all the next, so that like bytes lie together and compress."""
    form: int | str = _FLOAT
    if column.dtype.kind == "f":
        values = column.astype("<f8")
    else:
        values = column.astype("<i8")
        values = (values << 1 ^ values >> 63).view("<u8")  # small negative numbers stay small
        form = max(1, (int(values.max(initial=0)).bit_length() + 7) // 8)
    return form, values.view(np.uint8).reshape(-1, 8).T[: _WIDTHS[form]].tobytes()


def _decode(data: memoryview, rows: int, form: int | str) -> Array:
    padded, width = np.zeros((rows, 8), np.uint8), _WIDTHS[form]
    padded[:, :width] = np.frombuffer(data, np.uint8).reshape(width, rows).T
    if form == _FLOAT:
        return padded.view("<f8")[:, 0]
    values = padded.view("<u8")[:, 0]
    signed: Array = (values >> 1).view("<i8") ^ -(values & 1).view("<i8")
    return signed


def pack(header: Header, tables: Tables) -> bytes:
    numbers = sum(len(column) for table in tables.values() for column in table.values())
    # These numbers are noisy, so searching for repeats gains nothing over counting runs.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    listing, chunks = {}, []
    for name, table in tables.items():
        forms = {}
        for label, column in table.items():
            forms[label], planes = _encode(column)
            chunks += [packer.compress(planes), packer.flush(zlib.Z_BLOCK)]
        listing[name] = {"rows": len(column), "columns": forms}
    head = json.dumps(header | {"tables": listing}, separators=(",", ":")).encode()
    body = b"".join(chunks) + packer.flush()
    if numbers > MAX_NUMBERS or _PREFIX.size + len(head) + len(body) > MAX_FILE:
        raise BadValueError(
            f"there is too much blood to save ({numbers:,} numbers, and a save holds"
            f" {MAX_NUMBERS:,} in {MAX_FILE:,} bytes): clean some, or lower block_marks"
        )
    return _PREFIX.pack(MAGIC, VERSION, len(head), len(body), zlib.crc32(head + body)) + head + body


def unpack(data: bytes, most_rows: Callable[[Header], Mapping[str, int]]) -> tuple[Header, Tables]:
    """`most_rows` sees the header before anything is decompressed. It may refuse it."""
    head_size, _, checksum = _sizes(data)
    if zlib.crc32(memoryview(data)[_PREFIX.size :]) != checksum:
        raise BadValueError("the save has been altered or damaged: its checksum does not match")
    try:
        header = json.loads(data[_PREFIX.size : _PREFIX.size + head_size])
        limits = most_rows(header)
        layout = [
            (name, label, table["rows"], form)
            for name, table in header["tables"].items()
            for label, form in table["columns"].items()
        ]
        for name, _, rows, _ in layout:
            require("its sizes", type(rows) is int and 0 <= rows <= limits.get(name, MAX_NUMBERS))
        require("its sizes", sum(rows for _, _, rows, _ in layout) <= MAX_NUMBERS)
        sizes = [rows * _WIDTHS[form] for _, _, rows, form in layout]
        body = memoryview(data)[_PREFIX.size + head_size :]
        planes = memoryview(zlib.decompressobj().decompress(body, sum(sizes) + 1))
    except zlib.error, RecursionError:
        raise BadValueError("the save is damaged: it cannot be unpacked") from None
    require("its sizes", len(planes) == sum(sizes))
    tables: Tables = {}
    for (name, label, rows, form), size in zip(layout, sizes, strict=True):
        tables.setdefault(name, {})[label] = _decode(planes[:size], rows, form)
        planes = planes[size:]
    return header, tables


def size_after_prefix(prefix: bytes) -> int:
    return sum(_sizes(prefix, whole=False)[:2])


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
