"""The pictures that `retroblood death` reads and writes."""

import io
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

from retroblood.errors import BadValueError
from retroblood.palette.formats import read_image

CORPSE_PAUSE_MS = 1000


def load_sprite(path: Path, crop: list[int] | None, key: str | None) -> pygame.Surface:
    image = read_image(path)
    if crop:
        x, y, w, h = crop
        if not (0 <= x < x + w <= image.width and 0 <= y < y + h <= image.height):
            raise BadValueError(
                f"--crop {x} {y} {w} {h} must lie inside the {image.width}x{image.height} of {path}"
            )
        image = image.crop((x, y, x + w, y + h))
    rgba = np.array(image.convert("RGBA"))
    if key is not None:
        try:
            background = pygame.Color(key)
        except ValueError:
            raise BadValueError(f"--key must be a name or '#rrggbb', not {key!r}") from None
        rgba[(rgba[..., :3] == tuple(background)[:3]).all(2)] = 0
    alpha = rgba[..., 3]
    if image.mode != "P" or ((alpha > 0) & (alpha < 255)).any():
        return pygame.image.frombytes(rgba.tobytes(), image.size, "RGBA")
    indices = np.array(image)
    palette = np.zeros((256, 3), np.uint8)
    table = np.reshape(image.getpalette() or [], (-1, 3))
    palette[: len(table)] = table
    clear = indices[alpha == 0]
    indices[alpha == 0] = clear[:1]  # a file may have several transparent entries
    sprite = pygame.surfarray.make_surface(indices.T)
    sprite.set_palette(palette.tolist())
    if clear.size:
        sprite.set_colorkey(int(clear[0]))
    return sprite


def to_picture(frame: pygame.Surface) -> Image.Image:
    if frame.get_bitsize() != 8:
        return Image.frombytes("RGBA", frame.get_size(), pygame.image.tobytes(frame, "RGBA"))
    picture = Image.frombytes("P", frame.get_size(), pygame.image.tobytes(frame, "P"))
    picture.putpalette([part for color in frame.get_palette() for part in tuple(color)[:3]])
    picture.info["transparency"] = frame.get_at_mapped((0, 0))  # the border is always clear
    return picture


def sheet_of(frames: list[Image.Image], columns: int) -> Image.Image:
    first = frames[0]
    size = first.width * columns, first.height * -(-len(frames) // columns)
    sheet = first.crop((0, 0, 1, 1)).resize(size)  # clear, and with the frames' palette
    for number, frame in enumerate(frames):
        sheet.paste(frame, (number % columns * first.width, number // columns * first.height))
    return sheet


def save_gif(frames: list[Image.Image], seconds: float, file: io.BytesIO) -> None:
    strip = sheet_of(frames, 1)
    if strip.mode != "P":  # one palette for all the frames, so that no colour flickers
        clear = np.asarray(strip.getchannel("A")) < 128
        strip = strip.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
        colors = strip.getpalette() or []
        strip.putpalette(colors + [0] * (768 - len(colors)))
        strip.paste(255, mask=Image.fromarray(clear))
        strip.info["transparency"] = 255
    width, height = frames[0].size
    first, *rest = (strip.crop((0, y, width, y + height)) for y in range(0, strip.height, height))
    # GIF counts in hundredths of a second, and viewers slow down anything under two.
    ends = np.rint(np.linspace(0, seconds * 100, len(frames) + 1))
    delays = [10 * max(int(hundredths), 2) for hundredths in np.diff(ends)]
    delays[-1] += CORPSE_PAUSE_MS
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=delays if rest else delays[0],
        loop=0,
        disposal=2,
        optimize=False,
        transparency=strip.info["transparency"],
        background=strip.info["transparency"],
    )
