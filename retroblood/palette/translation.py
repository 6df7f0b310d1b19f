"""Translation tables: "draw index 230 as index 140 instead"."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from retroblood.errors import BadTypeError, BadValueError
from retroblood.files import FilePath, write_bytes
from retroblood.palette import formats
from retroblood.palette.indices import Indices, as_indices
from retroblood.palette.ranges import table_from_ranges
from retroblood.palette.surfaces import key_index, require_indexed
from retroblood.palette.values import INDICES, Bytes, Value, frozen_bytes


class Translation(Value):
    """`table[index]` is the index to draw instead. With no table, nothing changes."""

    table: Bytes

    def __init__(self, table: ArrayLike | None = None) -> None:
        array = frozen_bytes("table", np.arange(INDICES) if table is None else table)
        if array.shape != (INDICES,):
            raise BadValueError(f"table must have the shape (256,), not {array.shape}")
        vars(self)["table"] = array

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a file of 256 bytes, or a text file of ranges."""
        return cls(formats.read_table(path))

    @classmethod
    def from_ranges(cls, texts: str | Iterable[str]) -> Self:
        """Read Doom-style ranges such as `"112:127=176:191"`. Later ranges win."""
        return cls(table_from_ranges(texts))

    @classmethod
    def moving(cls, source: Indices, target: Indices) -> Self:
        """Spread the `source` indices evenly over the `target` ones, first to first."""
        old, new = as_indices("source", source), as_indices("target", target)
        table = np.arange(INDICES)
        table[old] = new[np.rint(np.linspace(0, len(new) - 1, len(old))).astype(np.intp)]
        return cls(table)

    def then(self, other: Translation) -> Translation:
        """The one table that does this and then `other`."""
        if not isinstance(other, Translation):
            raise BadTypeError(f"other must be a Translation, not {other!r:.60}")
        return Translation(other.table[self.table])

    def with_blood(self, reserved: Indices, shared: Indices) -> Translation:
        """This monster's table, followed by the move of `reserved` blood to the `shared` red."""
        return self.then(Translation.moving(reserved, shared))

    def apply[Surface](self, surface: Surface, palette: Any = None) -> Surface:
        """Return a copy of an 8-bit surface with its indices translated.

        No blit is involved, so indices that share a colour stay apart, and pixels of the colour
        key stay clear. With `palette`, the copy takes its colours and so blits index for index
        onto a screen that has them.
        """
        require_indexed(surface)
        if palette is not None and not hasattr(palette, "colors"):
            raise BadTypeError(f"palette must be a Palette, not {palette!r:.60}")
        source: Any = surface
        copy = source.copy()
        table = self.table.copy()
        if (key := key_index(source)) is not None:
            colors = np.array([tuple(color)[:3] for color in source.get_palette()], np.int32)
            distance = ((colors - colors[key]) ** 2).sum(axis=1)
            distance[key] = distance.max() + 1
            table[table == key] = distance.argmin()  # or the table would cut holes in the sprite
            table[key] = key
        if 0 not in source.get_size():
            pixels = np.asarray(copy.get_view("2"))
            pixels[...] = table[np.asarray(source.get_view("2"))]
            del pixels  # unlocks the copy
        if palette is not None:
            copy.set_palette(palette.colors[:INDICES].tolist())
        result: Surface = copy
        return result

    def save(self, path: FilePath) -> None:
        """Write the 256 bytes of a `.trn` file."""
        write_bytes(path, self.table.tobytes())

    @property
    def changed(self) -> Bytes:
        """The indices that the table moves."""
        return np.flatnonzero(self.table != np.arange(INDICES)).astype(np.uint8)

    def __repr__(self) -> str:
        return f"<Translation of {len(self.changed)} indices>"

    def _arguments(self) -> tuple[Any, ...]:
        return (self.table,)
