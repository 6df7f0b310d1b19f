"""Frames to a GIF, or the last of them to a PNG."""

import io
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import pygame
from PIL import Image

from retroblood import files
from retroblood.errors import BadValueError, FileError

_LAST_FRAME_MS = 1200


def record(frames: Iterable[pygame.Surface], fps: int, path: Path) -> None:
    """The path is checked before the first frame is asked for."""
    suffix = path.suffix.lower()
    if suffix not in (".gif", ".png"):
        raise BadValueError(f"{path}: --record needs a name that ends in .gif or .png")
    if not path.parent.is_dir():
        raise FileError(f"{path}: cannot be written: there is no folder {path.parent}")
    data = io.BytesIO()
    if suffix == ".png":
        _image(deque(frames, maxlen=1)[0]).save(data, "PNG", optimize=True)
    else:
        first, *rest = _in_one_palette([_image(frame) for frame in frames])
        times = [1000 // fps] * len(rest) + [_LAST_FRAME_MS]
        first.save(data, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    files.write_bytes(path, data.getvalue())


def _image(frame: pygame.Surface) -> Image.Image:
    if frame.get_bitsize() > 8:
        return Image.frombytes("RGB", frame.size, pygame.image.tobytes(frame, "RGB"))
    image = Image.frombytes("P", frame.size, pygame.image.tobytes(frame, "P"))
    image.putpalette([channel for color in frame.get_palette() for channel in color[:3]])
    return image


def _in_one_palette(images: list[Image.Image]) -> list[Image.Image]:
    """So that a pixel that does not change is not stored again."""
    if images[0].mode == "P":
        return images
    palette = images[-1].quantize(255, Image.Quantize.FASTOCTREE)
    return [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]
