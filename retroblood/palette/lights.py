"""Light tables: for each level of light, the index that every index is drawn as."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retroblood.arrays import distinct
from retroblood.errors import BadTypeError, BadValueError
from retroblood.files import FilePath, write_bytes
from retroblood.palette import formats
from retroblood.palette.palette import Palette
from retroblood.palette.runs import BLACK_LIGHTNESS
from retroblood.palette.values import INDICES, Bytes, Value, frozen_bytes

_MAX_LEVELS = 256
_SHORTEST_FLOOR_RUN = 4


def safe_reach(floor_reach: int) -> int:
    """The least reach that keeps up with a floor. The last tenth is too dark to tell apart."""
    return floor_reach - floor_reach // 10


class LightTable(Value):
    """`rows[level, index]` is the lit index. `rows` is `uint8` of shape `(levels, 256)`."""

    rows: Bytes

    def __init__(self, rows: ArrayLike) -> None:
        array = frozen_bytes("rows", rows)
        if array.shape[1:] != (INDICES,) or not 1 <= len(array) <= _MAX_LEVELS:
            raise BadValueError(f"rows must have the shape (1 to 256, 256), not {array.shape}")
        vars(self)["rows"] = array

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read Doom's COLORMAP or a WAD with one, Quake's, Build's PALETTE.DAT, or plain rows.

        The last two of Doom's 34 rows are not light, and are left out.
        """
        return cls(formats.read_lights(path))

    @classmethod
    def from_runs(cls, palette: Palette, levels: int = 16) -> Self:
        """Row 0 is full light. Each row is one more step down every run, and then black."""
        if not isinstance(palette, Palette):
            raise BadTypeError(f"palette must be a Palette, not {palette!r:.60}")
        if not isinstance(levels, int | np.integer) or not 1 <= levels <= _MAX_LEVELS:
            raise BadValueError(f"levels must be a whole number from 1 to 256, not {levels!r}")
        darker = np.full(INDICES, palette.black, np.uint8)
        for run in palette.runs:
            shades = [index for index in run if index < INDICES]
            darker[shades[:-1]] = shades[1:]
        darker[palette.black] = palette.black
        rows = [np.arange(INDICES, dtype=np.uint8)]
        while len(rows) < levels:
            rows.append(darker[rows[-1]])
        return cls(np.array(rows))

    def save(self, path: FilePath) -> None:
        """Write the rows, 256 bytes each."""
        write_bytes(path, self.rows.tobytes())

    @cached_property
    def bright_row(self) -> int:
        """The row of full brightness: the one that changes the fewest indices."""
        return int((self.rows == np.arange(INDICES)).sum(axis=1).argmax())

    @cached_property
    def dimming(self) -> range:
        """The rows from full brightness to the darkest. Rows brighter than full are left out."""
        last = len(self.rows) - 1
        shades = [len(distinct(self.rows[row])) for row in (0, last)]
        upside_down = self.bright_row > last / 2 and shades[0] < shades[1]
        return range(self.bright_row, -1, -1) if upside_down else range(self.bright_row, last + 1)

    def reach(self, palette: Palette) -> NDArray[np.intp]:
        """For each of the 256 indices, at how many of the `dimming` levels it is not yet black."""
        lightness = palette.lab[:INDICES, 0]
        shows = np.zeros(INDICES, bool)
        shows[: len(lightness)] = lightness > max(BLACK_LIGHTNESS, lightness.min())
        lit = np.logical_and.accumulate(shows[self.rows[self.dimming]])
        reach: NDArray[np.intp] = lit.sum(axis=0)
        return reach

    def floor_reach(self, palette: Palette) -> int:
        """The `reach` of an ordinary floor, which is painted in the middle of a run."""
        runs = [run for run in palette.runs if len(run) >= _SHORTEST_FLOOR_RUN] or palette.runs
        shades = [index for run in runs for index in run if index < INDICES] or [palette.black]
        return int(np.sort(self.reach(palette)[shades])[(len(shades) - 1) // 2])

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<LightTable of {len(self)} levels>"

    def _arguments(self) -> tuple[Any, ...]:
        return (self.rows,)
