"""The errors raised for bad input."""

import difflib
from collections.abc import Iterable


class Error(Exception):
    """Base of every error raised for bad input."""


class BadValueError(Error, ValueError):
    """An argument, or a file's content, has a value that will not do."""


class BadTypeError(Error, TypeError):
    """An argument is of the wrong type."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


def unknown_name(what: str, name: object, known: Iterable[str]) -> BadValueError:
    """Build the error for a name that matches nothing, with the nearest match."""
    names = sorted(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}? " if nearest else ""
    return BadValueError(f"unknown {what} {name!r}: {hint}choose from {', '.join(names)}")
