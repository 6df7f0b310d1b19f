"""`retroblood preview`: a sheet of a palette and its remaps."""

import argparse

from retroblood.cli.output import refuse_overwrite, say
from retroblood.cli.palette_options import add_palette_options, option_files, palette_options
lazy from retroblood.preview import preview_remap


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("palette", metavar="PALETTE", help="a palette file")
    add_palette_options(parser, "--table", "--tables")
    add("--sprite", metavar="IMAGE", help="a picture to show through each table")
    add("-o", "--output", required=True, metavar="sheet.png", help="where to write the sheet")


def run(args: argparse.Namespace) -> int:
    refuse_overwrite("--output", args.output, [args.palette, args.sprite, *option_files(args)])
    preview_remap(args.palette, sprite=args.sprite, output=args.output, **palette_options(args))
    say(f"Wrote {args.output}.")
    return 0
