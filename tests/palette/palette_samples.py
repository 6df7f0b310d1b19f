"""Palettes and files made for the tests."""

import io
import struct

import numpy as np
from PIL import Image

from retroblood.assets import PALETTES
from retroblood.palette import LightTable, Palette, Translation, oklab

LEVELS = {path.stem: Palette.load(path) for path in sorted(PALETTES.glob("*.pal"))}
MONSTERS = {path.stem: Translation.load(path) for path in sorted(PALETTES.glob("*.trn"))}
CRYPT = LEVELS["crypt"]
FEW = np.array([(20, 12, 28), (208, 70, 72), (9, 120, 255), (255, 255, 254), (68, 36, 52)], "u1")


def shades(pale, body, dark, count=16):
    lab = oklab.to_oklab([pale, body, dark])
    stops = [0, (count - 1) // 2, count - 1]
    return oklab.from_oklab(np.transpose([np.interp(range(count), stops, part) for part in lab.T]))


RED = shades((205, 85, 85), (112, 14, 24), (34, 4, 8))
GREEN = shades((130, 200, 100), (40, 105, 24), (8, 30, 6))
BLUE = shades((100, 140, 220), (24, 50, 130), (6, 10, 38))
GREY = shades((220, 220, 220), (110, 110, 110), (16, 16, 16))


def lines(template, colors=FEW):
    return [template.format(*color) for color in colors.tolist()]


def text(*rows):
    return ("\n".join(rows) + "\n").encode()


def wad(**lumps):
    body, directory = b"", b""
    for name, data in lumps.items():
        directory += struct.pack("<II8s", 12 + len(body), len(data), name.encode())
        body += data
    return b"PWAD" + struct.pack("<II", len(lumps), 12 + len(body)) + body + directory


def riff(colors):
    data = struct.pack("<HH", 0x300, len(colors)) + np.pad(colors, ((0, 0), (0, 1))).tobytes()
    body = b"PAL " + b"note\3\0\0\0abc\0" + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def aseprite(colors, old=False):
    if old:
        kind, body = 0x0004, struct.pack("<HBB", 1, 0, len(colors)) + colors.tobytes()
    else:
        kind, body = 0x2019, struct.pack("<III8x", len(colors), 0, len(colors) - 1)
        body += b"".join(b"\1\0" + color.tobytes() + b"\xff\3\0red" for color in colors)
    chunk = struct.pack("<IH", 6 + len(body), kind) + body
    frame = struct.pack("<IHH8x", 16 + len(chunk), 0xF1FA, 1) + chunk
    return struct.pack("<IHHHHH114x", 128 + len(frame), 0xA5E0, 1, 4, 4, 8) + frame


def build_dat(colors, rows):
    return (colors >> 2).tobytes() + struct.pack("<H", len(rows)) + rows.tobytes() + bytes(65536)


def picture(pixels, palette=None, format="PNG", **options):
    image, file = Image.fromarray(np.ascontiguousarray(pixels, np.uint8)), io.BytesIO()
    if palette is not None:
        image.putpalette(palette.tobytes())
    image.save(file, format, **options)
    return file.getvalue()


JASC = text("JASC-PAL", "0100", "5", *lines("{} {} {}"))
GIMP = text("GIMP Palette", "Name: Few", "Columns: 4", "#", *lines("{:3} {:3} {:3}\tUntitled"))
HEX = text(*lines("{:02x}{:02x}{:02x}"))
PAINT_NET = text("; Paint.NET Palette File", *lines("80{:02X}{:02X}{:02X}"))
TEXTS = {"jasc": JASC, "gimp": GIMP, "hex": HEX, "paint.net": PAINT_NET}
RAW = CRYPT.colors.tobytes()
ROWS = LightTable.from_runs(CRYPT, 32).rows
_SPRITE = np.random.default_rng(0).integers(0, 256, (9, 9))

FILES = {name: (data, FEW) for name, data in TEXTS.items()} | {
    "raw": (RAW, CRYPT.colors),
    "raw and trailing bytes": (RAW + b"\r\n", CRYPT.colors),
    "raw with alpha": (np.pad(CRYPT.colors, ((0, 0), (0, 1))).tobytes(), CRYPT.colors),
    "act": (FEW.tobytes().ljust(768, b"\0") + b"\0\5\xff\xff", FEW),
    "playpal": (RAW + bytes(13 * 768), CRYPT.colors),
    "wad": (wad(PLAYPALS=bytes(768), PLAYPAL=RAW * 14, COLORMAP=ROWS.tobytes()), CRYPT.colors),
    "build": (build_dat(CRYPT.colors, ROWS), CRYPT.colors & 0xFC | CRYPT.colors >> 6),
    "riff": (riff(FEW), FEW),
    "aseprite": (aseprite(FEW), FEW),
    "old aseprite": (aseprite(FEW, old=True), FEW),
    "indexed png": (picture(_SPRITE, CRYPT.colors), CRYPT.colors),
    "indexed pcx": (picture(_SPRITE, CRYPT.colors, "PCX"), CRYPT.colors),
    "indexed bmp": (picture(_SPRITE, CRYPT.colors, "BMP"), CRYPT.colors),
    "strip": (picture(FEW[None].repeat(8, 0).repeat(12, 1)), FEW),
    "upright strip": (picture(FEW[:, None].repeat(4, 0).repeat(4, 1)), FEW),
    "strip with a shuffled table": (picture([[4, 3, 2, 1, 0]], FEW[::-1]), FEW),
    "grid": (picture(CRYPT.colors.reshape(16, 16, 3).repeat(3, 0).repeat(3, 1)), CRYPT.colors),
}
