"""What a command prints, and the guard on what it writes."""

import io
import os
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from retroblood.errors import BadValueError


def say(*parts: str | tuple[str, str]) -> None:
    """Print one line of plain or (text, style) parts. A file's name is never markup."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # nor need it fit the console's code page
        sys.stdout.reconfigure(errors="backslashreplace")
    Console(soft_wrap=True).print(Text.assemble(*parts))


def refuse_overwrite(option: str, output: str, inputs: Iterable[str | None]) -> None:
    if os.path.exists(output):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        for path in filter(None, inputs):
            if os.path.exists(path) and os.path.samefile(path, output):  # noqa: PTH110, PTH121
                raise BadValueError(f"{output}: is an input, so {option} will not replace it")
