"""Text palettes: JASC, GIMP, Lospec hex and Paint.NET."""

import re

import numpy as np

from retroblood.errors import BadValueError
from retroblood.palette.values import Bytes

type Lines = list[tuple[int, str]]

_LIMIT = 4 << 20
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufffd]")
_HEADER = re.compile(r"\s*(jasc-pal|gimp\s+palette)", re.IGNORECASE)
_COMMENT = ("#", ";", "//")
_RGB = re.compile(r"(\d{1,9})[\s,]+(\d{1,9})[\s,]+(\d{1,9})(?![\w.])", re.ASCII)
_GIMP_FIELD = re.compile(r"(name|columns|channels)\s*:", re.IGNORECASE)
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{8}|[0-9a-f]{6})(?![\w.:=-])", re.IGNORECASE)
_HEX_LINE = re.compile(r"\s*#?[0-9a-f]{6,8}[ \t]*[\r\n]", re.IGNORECASE)
_BROKEN_HEX = re.compile(r"#[0-9a-f]*\d[0-9a-z]*", re.IGNORECASE)
_UTF_16 = re.compile(rb"\xff\xfe(?:[\t-~]\0){3}|\xfe\xff(?:\0[\t-~]){3}|(?:[\t-~]\0){24}")


def is_text(data: bytes) -> bool:
    start = data[:1024].decode("utf-8-sig", "replace").rstrip("\0\x1a")
    if _HEADER.match(start) or _HEX_LINE.match(start) or _UTF_16.match(data):
        return True
    # A pale raw palette has no control bytes either, but it has no lines.
    has_lines = len(data) < 256 or bool(re.search(r"[\r\n]|\d:\d+ ?=", start))
    return has_lines and "\0" not in start[:64] and len(_NOT_TEXT.findall(start)) * 8 < len(start)


def decode(data: bytes) -> str:
    if len(data) > _LIMIT:
        raise BadValueError(f"is text of more than {_LIMIT:,} bytes, which is the limit")
    if _UTF_16.match(data):
        raise BadValueError("is UTF-16 text: save it as UTF-8")
    # Only colour names and comments can be in another encoding, and they are not used.
    return data.decode("utf-8-sig", "replace").rstrip("\0\x1a")


def parse_text(text: str) -> Bytes:
    lines = [(at, line.strip()) for at, line in enumerate(re.split(r"\r\n?|\n", text), 1)]
    lines = [(at, line) for at, line in lines if line]
    while lines and _NOT_TEXT.search(last := lines[-1][1]) and not _is_color(last):
        lines.pop()  # stray bytes after the last colour
    content = [(at, line) for at, line in lines if not line.startswith(_COMMENT)]
    header = _HEADER.match(content[0][1]) if content else None
    if header is None:
        return _parse_hex(lines, paint_net="paint.net" in text.lower())
    if header[1].lower() == "jasc-pal":
        return _parse_jasc(content[1:])
    return _parse_rgb([(at, line) for at, line in content[1:] if not _GIMP_FIELD.match(line)])


def _is_color(line: str) -> bool:
    return bool(_RGB.match(line) or _HEX.match(line))


def _parse_jasc(lines: Lines) -> Bytes:
    if len(lines) < 2:
        raise BadValueError("is cut short: the JASC header has no version or no count")
    at, line = lines[1]
    stated = re.fullmatch(r"(\d{1,9})\s*(?:(?:#|;|//).*)?", line, re.ASCII)
    if not stated:
        raise BadValueError(f"line {at}: expected the number of colours, not {line!r:.40}")
    count, rows = int(stated[1]), lines[2:]
    if len(rows) < count:
        raise BadValueError(f"is cut short: it promises {count} colours and has {len(rows)}")
    if len(rows) > count and _RGB.match(rows[count][1]):
        raise BadValueError(f"line {at} promises {count} colours, but more follow: correct it")
    return _parse_rgb(rows[:count])


def _parse_rgb(lines: Lines) -> Bytes:
    colors = []
    for at, line in lines:
        match = _RGB.match(line)
        if not match or max(rgb := [int(number) for number in match.groups()]) > 255:
            raise BadValueError(f"line {at}: expected three numbers from 0 to 255: {line!r:.40}")
        colors.append(rgb)
    return np.array(colors, np.uint8).reshape(-1, 3)


def _parse_hex(lines: Lines, *, paint_net: bool) -> Bytes:
    colors = []
    for at, line in lines:
        if match := _HEX.match(line):
            if _HEX.match(line[match.end() :].lstrip(" \t,")):
                raise BadValueError(f"line {at} has several colours: put one on each line")
            colors.append(bytes.fromhex(match[1]))
        elif not line.startswith(_COMMENT) or _BROKEN_HEX.fullmatch(line):
            if re.search(r"\d:\d+ ?= ?", line[:200]):
                raise BadValueError("is a translation table and not a palette")
            raise BadValueError(
                f"line {at}: expected a JASC or GIMP header or a hex colour, not {line!r:.40}"
            )
    wide = [color for color in colors if len(color) == 4]
    skip = int(paint_net or _alpha_comes_first(wide))
    rgb = b"".join(color[skip : skip + 3] if len(color) == 4 else color for color in colors)
    return np.frombuffer(rgb, np.uint8).reshape(-1, 3)


def _alpha_comes_first(colors: list[bytes]) -> bool:
    """Tell AARRGGBB from RRGGBBAA: the alpha is the end that is more often opaque."""
    first, last = (sum(color[end] == 255 for color in colors) for end in (0, 3))
    if first == last and any(color[:3] != color[1:] for color in colors):
        raise BadValueError(
            "has 8-digit colours that could be AARRGGBB or RRGGBBAA: "
            "drop the alpha, or start the file with '; Paint.NET' for the first"
        )
    return first > last
