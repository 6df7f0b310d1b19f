"""The `retroblood` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from retroblood.errors import Error

COMMANDS = {
    "demo": "play or record the demo, or click blood onto a Tiled map",
    "check": "check that blood keeps its colour through palettes, tables and light",
    "preview": "draw a sheet of a palette and its remaps",
    "death": "bake a death from a sprite's own pixels",
}
BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="retroblood", description="Retro blood for pygame.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:  # import only what this run needs
            module = importlib.import_module(f"retroblood.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return int(args.run(args))
    except Error as error:
        print(f"retroblood {args.command}: {error}", file=sys.stderr)
        return BAD_INPUT
