"""A page of labels and swatches that is as tall as what is drawn on it."""

import io
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from retroblood.errors import BadValueError
from retroblood.files import FilePath, as_path, write_bytes
from retroblood.palette.values import Bytes

PAPER, INK, FAINT = "#1b191e", "#ece6dc", "#9a94a0"
GOOD, BAD = "#7fc47a", "#ff8a70"
MARGIN = 20
PICTURE_ENDINGS = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".webp")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _legible(text: str) -> str:
    """Pillow's own font has only ASCII, so drop accents and mark what is left."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(letter if " " <= letter <= "~" else "?" for letter in letters)


class Canvas:
    def __init__(self, width: int) -> None:
        self.width = width
        self.bottom = 0
        self._strokes: list[Callable[[Image.Image], object]] = []

    def text(
        self, x: int, y: int, text: str, *, size: int = 13, color: str = INK, width: int = 0
    ) -> None:
        """Write a label. One wider than `width` loses its start, as a path best can."""
        font, label = _font(size), _legible(text)[-400:]
        while len(label) > 4 and font.getlength(label) > (width or self.width - MARGIN - x):
            label = "..." + label[4:]
        self._add(y + size, lambda page: ImageDraw.Draw(page).text((x, y), label, color, font))

    def paragraph(self, x: int, y: int, text: str, *, color: str = INK) -> int:
        """Write wrapped text, and return the y below it."""
        lines = [""]
        for word in _legible(text).split():
            if lines[-1] and _font(13).getlength(lines[-1] + word) > self.width - MARGIN - x:
                lines.append("")
            lines[-1] += word + " "
        for row, line in enumerate(lines):
            self.text(x, y + 18 * row, line.rstrip(), color=color)
        return y + 18 * len(lines)

    def picture(self, x: int, y: int, pixels: Bytes, scale: int | tuple[int, int] = 1) -> None:
        """Draw RGB or RGBA `[y, x, channel]`, each pixel as a hard-edged block."""
        across, down = (scale, scale) if isinstance(scale, int) else scale
        image = Image.fromarray(np.ascontiguousarray(pixels)).convert("RGBA")
        size = image.width * across, image.height * down

        def paste(page: Image.Image) -> None:
            large = image.resize(size, Image.Resampling.NEAREST)
            page.paste(large, (x, y), large)

        self._add(y + size[1], paste)

    def box(self, x: int, y: int, width: int, height: int, color: str) -> None:
        area = x, y, x + width, y + height
        self._add(y + height, lambda page: page.paste(color, area))

    def image(self) -> Image.Image:
        page = Image.new("RGB", (self.width, self.bottom + MARGIN), PAPER)
        for stroke in self._strokes:
            stroke(page)
        return page

    def _add(self, bottom: int, stroke: Callable[[Image.Image], object]) -> None:
        self.bottom = max(self.bottom, bottom)
        self._strokes.append(stroke)


def picture_ending(path: FilePath, others: tuple[str, ...] = ()) -> str:
    """The ending of a path that a picture, or one of `others`, can be saved to."""
    ending = as_path(path).suffix.lower()
    if ending not in PICTURE_ENDINGS + others:
        raise BadValueError(f"{path}: the name must end in {', '.join(others + PICTURE_ENDINGS)}")
    return ending


def save_picture(image: Image.Image, path: FilePath) -> None:
    kind, file = Image.registered_extensions().get(picture_ending(path)), io.BytesIO()
    try:
        image.save(file, kind)
    except (ValueError, OSError) as error:  # such as a page too tall for the format
        raise BadValueError(f"{path}: cannot be written ({error}): use .png") from error
    write_bytes(path, file.getvalue())
