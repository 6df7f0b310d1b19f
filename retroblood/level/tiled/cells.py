"""Decodes a tile layer's cells, whole or in chunks."""

import base64
import zlib
lazy from compression import zstd

import numpy as np

from retroblood.level.level import MAX_TILES
from retroblood.level.tiled.documents import Documents
from retroblood.level.tiled.fields import LARGEST_NUMBER, Fields
from retroblood.level.tiled.model import Gids

_FARTHEST_CHUNK = 2**20
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_COMPRESSIONS = ("", "zlib", "gzip", "zstd")


def read_cells(
    layer: Fields, map_size: tuple[int, int], infinite: bool, documents: Documents
) -> tuple[tuple[int, int], Gids]:
    """The layer's first cell, and its gids as [y, x]."""
    if "chunks" not in layer:
        if infinite and not layer.values.get("data"):
            return (0, 0), np.zeros((0, 0), np.uint32)
        return (0, 0), _decode(layer, layer, map_size, documents)
    pieces = []
    for chunk in layer.children("chunks", "chunk"):
        x, y = (chunk.whole(key, 0, -_FARTHEST_CHUNK, _FARTHEST_CHUNK) for key in "xy")
        gids = _decode(chunk, layer, (16, 16), documents)
        if gids.any():
            pieces.append((x, y, gids))
    left = min((x for x, _, _ in pieces), default=0)
    top = min((y for _, y, _ in pieces), default=0)
    width = max((x + gids.shape[1] for x, _, gids in pieces), default=0) - left
    height = max((y + gids.shape[0] for _, y, gids in pieces), default=0) - top
    if max(width, height) > MAX_TILES:
        raise layer.error(
            f"its chunks span {width:,} x {height:,} tiles, and the limit is"
            f" {MAX_TILES:,} a side; look for a stray tile far from the rest"
        )
    documents.allow_cells(max(0, width * height - sum(piece[2].size for piece in pieces)), layer)
    whole = np.zeros((height, width), np.uint32)
    for x, y, gids in pieces:
        whole[y - top :, x - left :][: gids.shape[0], : gids.shape[1]] = gids
    return (left, top), whole


def _decode(holder: Fields, layer: Fields, size: tuple[int, int], documents: Documents) -> Gids:
    width = holder.whole("width", size[0], most=MAX_TILES)
    height = holder.whole("height", size[1], most=MAX_TILES)
    count = width * height
    documents.allow_cells(count, holder)
    if layer.choice("encoding", ("csv", "base64")) == "base64":
        gids = _unpack(holder, layer, count)
    else:
        gids = _listed(holder)
    if gids.size != count:
        found = f"more than {count:,}" if gids.size > count else f"{gids.size:,}"
        raise holder.error(f"holds {found} cells, where {width} x {height} needs {count:,}")
    return gids.reshape(height, width)


def _listed(holder: Fields) -> Gids:
    data = holder.values.get("data") or []
    wanted = f"whole numbers from 0 to {LARGEST_NUMBER:,}, with commas between them"
    try:
        if isinstance(data, str):
            line = " ".join(data.split()).rstrip(",")
            data = np.loadtxt([line], delimiter=",", comments=None, ndmin=1) if line else []
        values = np.asarray(data, np.float64)
    except ValueError, TypeError, OverflowError:
        raise holder.refuse("data", wanted) from None
    with np.errstate(invalid="ignore"):
        gids = values.astype(np.uint32)
    if values.ndim != 1 or (gids != values).any():
        raise holder.refuse("data", wanted)
    return gids


def _unpack(holder: Fields, layer: Fields, count: int) -> Gids:
    compression = layer.text("compression")
    if compression not in _COMPRESSIONS:
        raise layer.error(
            f"{compression[:40]!r} compression is not read; in Tiled's Map Properties, set Tile"
            " Layer Format to CSV, or to Base64 (uncompressed, zlib, gzip or Zstandard)"
        )
    text, is_zstd = "".join(holder.text("data").split()), compression == "zstd"
    damage = zstd.ZstdError if is_zstd else zlib.error  # some Pythons are built without zstd
    try:
        data = base64.b64decode(text, validate=True)
        if compression:
            # Stopping one cell past the layer's size shows an excess without unpacking it.
            inflater = zstd.ZstdDecompressor() if is_zstd else zlib.decompressobj(_ZLIB_OR_GZIP)
            data = inflater.decompress(data, 4 * count + 4)
            if len(data) <= 4 * count and not inflater.eof:
                raise ValueError("it is cut short")
        return np.frombuffer(data, "<u4")
    except (ValueError, damage) as error:
        raise holder.error(f"its {compression or 'base64'} data is damaged: {error}") from error
