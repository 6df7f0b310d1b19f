"""`retroblood death`: bake a death as a sheet or a GIF."""

import argparse
import io
import sys
from pathlib import Path

import pygame
from PIL import Image

from retroblood.cli.death_files import load_sprite, save_gif, sheet_of, to_picture
from retroblood.config.kinds import BUILT_IN_KINDS
from retroblood.errors import BadValueError
from retroblood.files import write_bytes
from retroblood.sprites.death import DEPTHS, Death
from retroblood.sprites.death_styles import STYLES

MAX_OUTPUT_PIXELS = 64_000_000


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
    sprite = load_sprite(args.sprite, args.crop, args.key)
    if args.output.exists() and args.output.samefile(args.sprite):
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
    frames = [to_picture(f).resize((width, height), Image.Resampling.NEAREST) for f in death.frames]
    file = io.BytesIO()
    if ending == ".gif":
        save_gif(frames, death.duration, file)
    else:
        sheet_of(frames, min(args.columns or args.frames, args.frames)).save(file, "PNG")
    write_bytes(args.output, file.getvalue())
    x, y = (at * args.scale for at in death.anchor)
    print(f"{len(frames)} frames of {width}x{height}, with the feet at ({x}, {y})")
    if pygame.mask.from_surface(sprite).count() == sprite.get_width() * sprite.get_height():
        print(f"{args.sprite} has no transparency: name its background with --key", file=sys.stderr)
    return 0
