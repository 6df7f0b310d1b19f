"""Palettes held in pictures: an indexed image's table, or a strip or grid of swatches."""

import io
import re
import warnings

import numpy as np
lazy from PIL import Image, UnidentifiedImageError

from retroblood.errors import BadValueError
from retroblood.palette.values import INDICES, Bytes

_FORMATS = ("PNG", "GIF", "BMP", "PCX", "TIFF", "WEBP", "JPEG", "TGA")
_MAGIC = re.compile(
    rb"\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|\xff\xd8\xff[\xdb-\xef]|BM.{12}.\0\0\0",
    re.DOTALL,
)
_PCX = re.compile(rb"\x0a[\x00\x02-\x05]\x01[\x01\x02\x04\x08]")
_MAX_PIXELS = 4096 * 4096


def is_image(data: bytes) -> bool:
    pcx = _PCX.match(data) and len(data) % (3 * INDICES)  # its four bytes could be dark colours
    return bool(_MAGIC.match(data) or pcx) or data.endswith(b"TRUEVISION-XFILE.\0")


def open_image(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height <= _MAX_PIXELS:
                image.load()
                return image
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError as error:
        raise BadValueError(f"is not a readable picture ({', '.join(_FORMATS)})") from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise BadValueError(f"is a picture that is cut short or damaged: {error}") from error
    raise BadValueError(f"is a picture of more than {_MAX_PIXELS:,} pixels, which is the limit")


def parse_image(data: bytes) -> Bytes:
    image = open_image(data)
    if image.format == "JPEG":
        raise BadValueError("is a JPEG, which does not keep exact colours: use a PNG")
    if image.mode in ("P", "PA"):
        table = np.array(image.getpalette() or [], np.uint8).reshape(-1, 3)
        return _in_strip_order(table, np.asarray(image.getchannel(0)))
    if image.mode == "L" and image.format in ("BMP", "PCX"):  # Pillow drops a table of greys
        return np.arange(INDICES, dtype=np.uint8).repeat(3).reshape(-1, 3)
    grid = _cells(np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0])
    cells = grid.ravel()
    rgba = cells.view(np.uint8).reshape(-1, 4)
    # Swatches seldom repeat, apart from the padding at the end.
    unpadded = len(np.trim_zeros(cells != cells[-1], "b"))
    if min(grid.shape) > 1 and (unpadded > 4096 or 2 * len(np.unique(cells)) < unpadded):
        raise BadValueError("is a picture with no palette: use an indexed one, or even swatches")
    return rgba[: len(np.trim_zeros(rgba[:, 3], "b")), :3]


def _cells(pixels: np.ndarray) -> np.ndarray:
    """One pixel from each swatch, taking the swatches to be of one size."""
    steps = []
    for lines in (pixels, pixels.T):
        edges = np.flatnonzero((lines[1:] != lines[:-1]).any(axis=1)) + 1
        steps.append(np.gcd.reduce(np.append(edges, len(lines))))
    return np.ascontiguousarray(pixels[:: steps[0], :: steps[1]])


def _in_strip_order(table: Bytes, pixels: Bytes) -> Bytes:
    """PNG optimisers shuffle and pad a strip's table, so there the picture is the truth."""
    grid = _cells(pixels)
    shown = grid.ravel()
    if min(grid.shape) > 1 or len(shown) < 2 or shown.max() >= len(table):
        return table
    unused = np.delete(table, shown, axis=0)
    is_strip = len(np.unique(shown)) == len(shown) and not unused.any()
    return table[shown] if is_strip or not len(unused) else table
