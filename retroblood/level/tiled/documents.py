"""Opens the files of one map, and holds the map as a whole to its limits."""

import json
from pathlib import Path

from retroblood.errors import BadValueError, FileError
from retroblood.files import read_bytes
from retroblood.level.tiled.fields import Fields
from retroblood.level.tiled.tmx import parse_xml

MOST_BYTES = 64 * 2**20
MOST_CELLS = 4 * 4096 * 4096
MOST_POINTS = 2_000_000

_BEFORE_CONTENT = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"  # blanks and byte order marks


class Documents:
    def __init__(self) -> None:
        self._opened: dict[Path, Fields] = {}
        self._bytes = self._cells = self._points = 0

    def open(self, path: Path, kind: str) -> Fields:
        """Read a map, tileset or template, as XML or JSON."""
        if path not in self._opened:
            self._opened[path] = self._parse(path, kind)
        document = self._opened[path]
        if (found := document.text("type", kind)) != kind:
            raise document.error(f"holds a {found[:40]!r}, where a Tiled {kind} is needed")
        return document

    def follow(self, fields: Fields, key: str, kind: str) -> Fields:
        """Read the file that `key` names."""
        try:
            return self.open(fields.path(key), kind)
        except FileError as error:
            raise FileError(f"{fields.file}: needs the {kind} {error}") from error

    def allow_cells(self, count: int, fields: Fields) -> None:
        """Call before making room for cells, which a few bytes of file can ask for."""
        self._cells += count
        if self._cells > MOST_CELLS:
            raise fields.error(f"the map's layers pass the limit of {MOST_CELLS:,} cells in all")

    def allow_points(self, count: int, fields: Fields) -> None:
        """Call for each object, since a template repeats its points at every use."""
        self._points += count
        if self._points > MOST_POINTS:
            raise fields.error(f"the map's objects pass the limit of {MOST_POINTS:,} points")

    def _parse(self, path: Path, kind: str) -> Fields:
        data = read_bytes(path, MOST_BYTES)
        self._bytes += len(data)
        if self._bytes > MOST_BYTES:
            raise BadValueError(f"{path}: the map's files pass the limit of {MOST_BYTES:,} bytes")
        first = data.lstrip(_BEFORE_CONTENT)[:1]
        if not first:
            raise BadValueError(f"{path}: the file is empty")
        if first not in (b"<", b"{"):
            raise BadValueError(f"{path}: not a Tiled {kind}: it must be Tiled's XML or JSON")
        try:
            return Fields(parse_xml(data.lstrip()) if first == b"<" else json.loads(data), path)
        except ValueError as error:
            raise BadValueError(f"{path}: not a readable Tiled {kind}: {error}") from error
        except RecursionError:
            raise BadValueError(f"{path}: nested too deeply to be a Tiled {kind}") from None
