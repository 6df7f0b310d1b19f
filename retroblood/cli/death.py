"""`retroblood death`: bake a death as a sheet or a GIF."""

import argparse
import io
import os
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from retroblood.config.kinds import BUILT_IN_KINDS
from retroblood.errors import BadValueError
from retroblood.files import read_bytes, write_bytes
from retroblood.palette.formats.images import open_image

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from retroblood.sprites.death import DEPTHS, Death
from retroblood.sprites.death_styles import STYLES

MAX_FILE_BYTES = 64 << 20
MAX_OUTPUT_PIXELS = 64_000_000
CORPSE_PAUSE_MS = 1000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sprite", type=Path, help="a picture of one standing figure, or a sheet with --crop")
    add("-o", "--output", type=Path, required=True, help="a .png sheet or a .gif to write")
    add("--style", default="burst", help=f"{', '.join(STYLES)} (default: burst)")
    add("--frames", type=int, default=12, help="how many frames (default: 12)")
    add("--seed", type=int, default=0, help="another number gives another death (default: 0)")
    add("--direction", type=float, nargs=2, metavar=("X", "Y"), help="of the blow, with y down")
    add("--bones", action="store_true", help="no blood: throw chips of the brightest pixels")
    add("--color", default="red", help=f"{', '.join(BUILT_IN_KINDS)} or '#rrggbb' (default: red)")
    add("--indices", help="an 8-bit sprite's blood, palest first, such as 48-59 (default: found)")
    add("--view", default="top-down", help=f"{', '.join(DEPTHS)} (default: top-down)")
    add("--neck", type=int, metavar="ROW", help="where the head comes off (default: guessed)")
    add("--crop", type=int, nargs=4, metavar=("X", "Y", "W", "H"), help="one cell of a sheet")
    add("--key", metavar="COLOR", help="the sprite's background, if that is not transparent")
    add("--duration", type=float, default=1.0, help="seconds that a GIF takes (default: 1)")
    add("--columns", type=int, help="frames in each row of a sheet (default: all)")
    add("--scale", type=int, default=1, help="enlarge by this whole number (default: 1)")


def run(args: argparse.Namespace) -> int:
    ending = args.output.suffix.lower()
    if ending not in (".png", ".gif"):
        raise BadValueError(f"{args.output}: the output must end in .png or .gif")
    for name in ("scale", "columns"):
        if (value := getattr(args, name)) is not None and value < 1:
            raise BadValueError(f"--{name} must be 1 or more, not {value}")
    sprite = _load(args.sprite, args.crop, args.key)
    if os.path.exists(args.output) and args.output.samefile(args.sprite):  # noqa: PTH110
        raise BadValueError(f"{args.output}: is the sprite itself: choose another name")
    death = Death(
        sprite,
        args.style,
        frames=args.frames,
        seed=args.seed,
        direction=args.direction,
        bleeds=not args.bones,
        color=args.color,
        indices=args.indices,
        duration=args.duration,
        view=args.view,
        neck=args.neck,
    )
    width, height = (side * args.scale for side in death.corpse.get_size())
    if width * height * args.frames > MAX_OUTPUT_PIXELS:
        raise BadValueError(
            f"--scale {args.scale} makes more than {MAX_OUTPUT_PIXELS:,} pixels: use a smaller one"
        )
    frames = [_picture(f).resize((width, height), Image.Resampling.NEAREST) for f in death.frames]
    file = io.BytesIO()
    if ending == ".gif":
        _save_gif(frames, death.duration, file)
    else:
        _sheet(frames, min(args.columns or args.frames, args.frames)).save(file, "PNG")
    write_bytes(args.output, file.getvalue())
    x, y = (at * args.scale for at in death.anchor)
    print(f"{len(frames)} frames of {width}x{height}, with the feet at ({x}, {y})")
    if pygame.mask.from_surface(sprite).count() == sprite.get_width() * sprite.get_height():
        print(f"{args.sprite} has no transparency: name its background with --key", file=sys.stderr)
    return 0


def _load(path: Path, crop: list[int] | None, key: str | None) -> pygame.Surface:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        image = open_image(data)
    except BadValueError as error:
        raise BadValueError(f"{path}: {error}") from error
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


def _picture(frame: pygame.Surface) -> Image.Image:
    if frame.get_bitsize() != 8:
        return Image.frombytes("RGBA", frame.get_size(), pygame.image.tobytes(frame, "RGBA"))
    picture = Image.frombytes("P", frame.get_size(), pygame.image.tobytes(frame, "P"))
    picture.putpalette([part for color in frame.get_palette() for part in tuple(color)[:3]])
    picture.info["transparency"] = frame.get_at_mapped((0, 0))  # the border is always clear
    return picture


def _sheet(frames: list[Image.Image], columns: int) -> Image.Image:
    first = frames[0]
    size = first.width * columns, first.height * -(-len(frames) // columns)
    sheet = first.crop((0, 0, 1, 1)).resize(size)  # clear, and with the frames' palette
    for number, frame in enumerate(frames):
        sheet.paste(frame, (number % columns * first.width, number // columns * first.height))
    return sheet


def _save_gif(frames: list[Image.Image], seconds: float, file: io.BytesIO) -> None:
    strip = _sheet(frames, 1)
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
