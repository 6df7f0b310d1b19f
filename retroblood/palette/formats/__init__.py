"""Palette, table and light files. The content picks the reader, never the name."""

lazy from PIL.Image import Image

from retroblood.errors import BadValueError
from retroblood.files import FilePath, naming, read_bytes
from retroblood.palette.formats import chunks, images, raw, text
from retroblood.palette.formats.writers import write_palette
from retroblood.palette.ranges import table_from_ranges
from retroblood.palette.values import INDICES, Bytes

__all__ = ["check_bits", "read_image", "read_lights", "read_palette", "read_table", "write_palette"]

_FILE_LIMIT = 64 << 20  # room for a whole game's WAD
_TABLE_LIMIT = 64 << 10
_MAX_COLORS = 65536


def _read(path: FilePath, limit: int) -> bytes:
    data = read_bytes(path, limit)
    if not data:
        raise BadValueError(f"{path}: the file is empty")
    return data


def check_bits(bits: int | None) -> None:
    if bits not in (None, 6, 8):
        raise BadValueError(f"bits must be 6, 8 or None, not {bits!r}")


def read_palette(path: FilePath, bits: int | None = None) -> Bytes:
    check_bits(bits)
    data = _read(path, _FILE_LIMIT)
    with naming(path):
        colors = _parse_palette(data, bits)
        if not 1 <= len(colors) <= _MAX_COLORS:
            raise BadValueError(f"holds {len(colors):,} colours; a palette has 1 to 65,536")
        return colors


def _parse_palette(data: bytes, bits: int | None) -> Bytes:
    if chunks.is_wad(data):
        return raw.parse_raw(chunks.wad_lump(data, "PLAYPAL")[: 3 * INDICES], bits or 8)
    if images.is_image(data):
        return images.parse_image(data)
    if data.startswith(b"RIFF"):
        return chunks.parse_riff(data)
    if chunks.is_aseprite(data):
        return chunks.parse_aseprite(data)
    if data.startswith(b"ASEF"):
        raise BadValueError("Adobe Swatch Exchange files are not read: export an ACT file")
    if text.is_text(data):
        return text.parse_text(text.decode(data))
    return raw.parse_raw(data, bits)


def read_image(path: FilePath) -> Image:
    data = read_bytes(path, _FILE_LIMIT)
    with naming(path):
        return images.open_image(data)


def read_table(path: FilePath) -> Bytes:
    data = _read(path, _TABLE_LIMIT)
    with naming(path):
        if text.is_text(data) and (len(data) != INDICES or b"=" in data):
            content = text.decode(data)
            if "=" not in content:
                raise BadValueError("is text, but has no range such as 112:127=176:191")
            return table_from_ranges(content)
        return raw.parse_table(data)


def read_lights(path: FilePath) -> Bytes:
    data = _read(path, _FILE_LIMIT)
    with naming(path):
        if chunks.is_wad(data):
            data = chunks.wad_lump(data, "COLORMAP")
        elif text.is_text(data) or images.is_image(data):
            raise BadValueError("is text or a picture, but a light table is rows of 256 bytes")
        return raw.parse_lights(data)
