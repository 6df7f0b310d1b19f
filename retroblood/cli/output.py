"""What a command prints, and the guard on what it writes."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.text import Text

from retroblood.errors import BadValueError


def say(*parts: str | tuple[str, str]) -> None:
    """Print one line of plain or (text, style) parts. A file's name is never markup."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # nor need it fit the console's code page
        sys.stdout.reconfigure(errors="backslashreplace")
    Console(soft_wrap=True).print(Text.assemble(*parts))


def refuse_overwrite(option: str, output: str, inputs: Iterable[str | None]) -> None:
    if Path(output).exists():
        for path in map(Path, filter(None, inputs)):
            if path.exists() and path.samefile(output):
                raise BadValueError(f"{output}: is an input, so {option} will not replace it")
