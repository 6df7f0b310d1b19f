"""Gathering palettes and tables from files, folders and objects, past any that are bad."""

import glob
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from retroblood.errors import BadTypeError, Error
from retroblood.files import FilePath
from retroblood.palette.lights import LightTable
from retroblood.palette.palette import Palette
from retroblood.palette.translation import Translation

type PaletteSource = FilePath | Palette
type TableSource = FilePath | Translation
type Palettes = PaletteSource | Iterable[PaletteSource] | Mapping[str, PaletteSource]
type Tables = TableSource | Iterable[TableSource] | Mapping[str, TableSource]
type Progress = Callable[[int, int], None]

# In a folder, a file with one of the own endings must be readable. One with a shared ending may
# be a palette, a table or lights instead. The rest are passed over.
_OWN_ENDINGS = {
    Palette: {".pal", ".gpl", ".act", ".hex", ".ase", ".aseprite", ".raw"}
    | {".png", ".gif", ".bmp", ".pcx", ".wad"},
    Translation: {".trn"},
}
_SHARED_ENDINGS = {".lmp", ".txt", ".dat", ".bin", ""}
_PROSE_NAMES = ("readme", "licen", "copying", "credits", "changelog", "authors")


@dataclass(frozen=True)
class Unreadable:
    """An input that could not be used. `message` names the file and the cause."""

    file: str
    message: str


@dataclass
class Batch[Item: (Palette, Translation)]:
    items: dict[str, Item] = field(default_factory=dict)
    errors: list[Unreadable] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def load_table(source: FilePath) -> Translation:
    """A table from a file, or from ranges given in place of one."""
    if isinstance(source, str) and ":" in source and "=" in source and not Path(source).exists():
        return Translation.from_ranges(source)
    return Translation.load(source)


def gather[Item: (Palette, Translation)](
    sources: Palettes | Tables,
    kind: type[Item],
    load: Callable[[FilePath], Item],
    progress: Progress | None = None,
) -> Batch[Item]:
    batch: Batch[Item] = Batch()
    entries: dict[str, tuple[FilePath | Item, bool]] = {}
    for name, source in _named(sources, kind):
        if isinstance(source, Palette | Translation) or (found := _search(source)) is None:
            entries[name] = source, False
        else:
            wanted = [path for path in found if _may_be(path, kind)]
            batch.skipped += sorted(map(str, set(found) - set(wanted)))
            entries |= {str(path): (path, True) for path in wanted if str(path) not in entries}
            if not wanted:
                what = "palette" if kind is Palette else "table"
                batch.errors.append(Unreadable(name, f"{name}: no {what} file is there"))
    for done, (name, (source, was_found)) in enumerate(entries.items(), 1):
        try:
            batch.items[name] = (
                source if isinstance(source, Palette | Translation) else load(source)
            )
        except Error as error:
            if was_found and _is_another_kind(Path(name), kind):
                batch.skipped.append(name)
            else:
                batch.errors.append(Unreadable(name, str(error)))
        if progress:
            progress(done, len(entries))
    return batch


def _named[Item: (Palette, Translation)](
    sources: Any, kind: type[Item]
) -> list[tuple[str, FilePath | Item]]:
    what = "palette" if kind is Palette else "table"
    if isinstance(sources, Mapping):
        named = [(str(name), source) for name, source in sources.items()]
    else:
        many = isinstance(sources, Iterable) and not isinstance(sources, str)
        listed = list(sources) if many else [sources]
        named = [
            (f"{what} {number}" if isinstance(source, kind) else str(source), source)
            for number, source in enumerate(listed, 1)
        ]
    for _, source in named:
        if not isinstance(source, str | os.PathLike | kind):
            raise BadTypeError(f"a {what} must be a path or a {kind.__name__}, not {source!r:.60}")
    return named


def _search(source: FilePath) -> list[Path] | None:
    """The files in a folder, or those that match a wildcard, which Windows leaves to us."""
    if os.path.isdir(source):  # noqa: PTH112 (to Path, an empty name is this folder)
        pattern = str(Path(glob.escape(os.fspath(source)), "**", "*"))
    elif not Path(source).exists() and set("*?") & set(os.fspath(source)):
        pattern = os.fspath(source)
    else:
        return None
    paths = map(Path, glob.glob(pattern, recursive=True))  # noqa: PTH207 (it skips hidden files)
    return sorted(path for path in paths if not path.is_dir())


def _may_be[Item: (Palette, Translation)](path: Path, kind: type[Item]) -> bool:
    ending = path.suffix.lower()
    is_prose = path.name.lower().startswith(_PROSE_NAMES)
    return ending in _OWN_ENDINGS[kind] or (ending in _SHARED_ENDINGS and not is_prose)


def _is_another_kind[Item: (Palette, Translation)](path: Path, kind: type[Item]) -> bool:
    if path.suffix.lower() not in _SHARED_ENDINGS:
        return False
    for other in (Palette, Translation, LightTable):
        try:
            if other is not kind and other.load(path) is not None:
                return True
        except Error:
            continue
    return False
