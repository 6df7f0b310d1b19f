"""Writing palettes: raw, JASC, GIMP, hex and PNG."""

import io

import numpy as np
lazy from PIL import Image

from retroblood.errors import BadValueError, unknown_name
from retroblood.files import FilePath, as_path, write_bytes
from retroblood.palette.values import INDICES, Bytes

_SWATCH = 8


def _raw(colors: Bytes) -> bytes:
    if len(colors) > INDICES:
        raise BadValueError(f"format 'raw' holds 256 colours, not {len(colors)}: use 'gimp'")
    return colors.tobytes().ljust(3 * INDICES, b"\0")


def _act(colors: Bytes) -> bytes:
    return _raw(colors) + len(colors).to_bytes(2, "big") + b"\xff\xff"


def _jasc(colors: Bytes) -> bytes:
    rows = [f"{red} {green} {blue}" for red, green, blue in colors]
    return "\r\n".join(["JASC-PAL", "0100", str(len(colors)), *rows, ""]).encode()


def _gimp(colors: Bytes) -> bytes:
    rows = [f"{r:3} {g:3} {b:3}\tIndex {index}" for index, (r, g, b) in enumerate(colors)]
    return "\n".join(["GIMP Palette", "Name: retroblood", "Columns: 16", "#", *rows, ""]).encode()


def _hex(colors: Bytes) -> bytes:
    return (colors.tobytes().hex("\n", 3) + "\n").encode()


def _png(colors: Bytes) -> bytes:
    if len(colors) > INDICES:
        image = Image.fromarray(colors[None])
    else:
        image = Image.fromarray(np.arange(len(colors), dtype=np.uint8)[None])
        image.putpalette(colors.tobytes())
    file = io.BytesIO()
    image.resize((len(colors) * _SWATCH, _SWATCH), Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()


_WRITERS = {"raw": _raw, "act": _act, "jasc": _jasc, "gimp": _gimp, "hex": _hex, "png": _png}
_BY_ENDING = {f".{name}": name for name in ("raw", "act", "hex", "png")} | {
    ".lmp": "raw",
    ".pal": "jasc",
    ".gpl": "gimp",
}


def write_palette(path: FilePath, colors: Bytes, format: str | None) -> None:
    if format is None:
        ending = as_path(path).suffix.lower()
        if ending not in _BY_ENDING:
            raise BadValueError(
                f"{path}: the ending names no format: use {', '.join(_BY_ENDING)}, or give format="
            )
        format = _BY_ENDING[ending]
    if format not in _WRITERS:
        raise unknown_name("format", format, _WRITERS)
    write_bytes(path, _WRITERS[format](colors))
