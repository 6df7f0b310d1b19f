"""A save's bytes to and from a path or an open file."""

import contextlib
from typing import IO

from retroblood import checks, files
from retroblood.errors import BadValueError, FileError
from retroblood.store.archive import MAX_FILE, PREFIX_SIZE, size_after_prefix


def write(file: files.FilePath | IO[bytes], data: bytes) -> None:
    if not hasattr(file, "write"):
        files.write_bytes(file, data)
        return
    try:
        file.write(data)
    except TypeError:
        raise checks.wrong_type("file", file, "a path, or a file opened with 'wb'") from None
    except (OSError, ValueError) as error:
        raise FileError(f"file {_name_of(file)} cannot be written: {error}") from error


def read(file: files.FilePath | IO[bytes]) -> tuple[str, bytes]:
    """A name for messages, and the bytes. An open file is read only to the end of the save."""
    if not hasattr(file, "read"):
        return str(file), files.read_bytes(file, MAX_FILE)
    try:
        if not isinstance(file.read(0), bytes):
            raise checks.wrong_type("file", file, "a path, or a file opened with 'rb'")
        data = files.read_up_to(file, PREFIX_SIZE)
        with contextlib.suppress(BadValueError):  # `unpack` will say what is wrong
            data += files.read_up_to(file, size_after_prefix(data))
    except (OSError, ValueError) as error:
        raise FileError(f"file {_name_of(file)} cannot be read: {error}") from error
    return _name_of(file), data


def _name_of(file: object) -> str:
    return str(getattr(file, "name", f"<{type(file).__name__}>"))
