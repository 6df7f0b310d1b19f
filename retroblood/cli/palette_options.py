"""The options that `check` and `preview` share."""

import argparse
from typing import Any


def add_palette_options(parser: argparse.ArgumentParser, *table_flags: str) -> None:
    add = parser.add_argument
    add(
        *table_flags,
        dest="tables",
        nargs="+",
        action="extend",
        default=[],
        metavar="TABLE",
        help="monsters' tables: files, folders, or ranges such as 112:127=176:191",
    )
    add("--blood", metavar="48-59", help="the blood's indices (default: find the best ramp)")
    add("--color", help="what it should be: red, green, blue, black, yellow or #rrggbb")
    add("--lights", metavar="FILE", help="a light table (default: shadow steps down each run)")
    add("--after", metavar="TABLE", help="a table to apply after each monster's, such as a fix")
    add("--runs", metavar="0-15,16-23", help="state runs of shades (default: find them)")
    add("--bits", type=int, choices=(6, 8), help="the depth of raw palettes (default: guess)")


def palette_options(args: argparse.Namespace) -> dict[str, Any]:
    """The shared options, as keywords for `check_survival` or `preview_remap`."""
    names = "tables", "blood", "color", "lights", "after", "runs", "bits"
    return {name: getattr(args, name) for name in names}


def option_files(args: argparse.Namespace) -> list[str | None]:
    """Those of the shared options that may name a file to read."""
    return [*args.tables, args.lights, args.after]
