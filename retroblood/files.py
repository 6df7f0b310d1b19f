"""Bounded reads and atomic writes, with errors that name the file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from retroblood.errors import BadTypeError, BadValueError, FileError

_PIECE = 1 << 18
type FilePath = str | os.PathLike[str]


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadTypeError(f"path must be a str or a Path, not {path!r}")
    if "\0" in str(path):
        raise BadValueError(f"path {path!r} holds a NUL character, which no file name may")
    return Path(path)


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name in front of any complaint about its content."""
    try:
        yield
    except BadValueError as error:
        raise BadValueError(f"{path}: {error}") from error


def read_up_to(file: Any, size: int) -> bytes:
    """In pieces: `read` reserves all that is asked for, and may give less."""
    pieces = []
    while size and (piece := file.read(min(size, _PIECE))):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def read_bytes(path: FilePath, limit: int) -> bytes:
    """Read a whole file of at most `limit` bytes."""
    try:
        with as_path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else read_up_to(file, limit + 1)
    except OSError as error:
        raise FileError(f"{path}: cannot be read: {error.strerror}") from error
    if too_large or len(data) > limit:
        raise BadValueError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def write_bytes(path: FilePath, data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = as_path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must stay one
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {error.strerror}") from error


def _replace(target: Path, data: bytes) -> None:
    if replacing := target.exists():
        target.open("ab").close()  # renaming takes no notice that a file is read-only
    draft = target.parent / f".{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replacing:
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
