"""A list of colours, cut into runs of shades."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retroblood.errors import BadTypeError, BadValueError
from retroblood.files import FilePath, naming
from retroblood.palette import formats
from retroblood.palette.indices import Indices
from retroblood.palette.oklab import to_oklab
from retroblood.palette.runs import find_runs
from retroblood.palette.surfaces import require_indexed
from retroblood.palette.values import INDICES, Bytes, Value, frozen_bytes

_BATCH = 2048  # colours matched at once, which keeps the distance table small


class Palette(Value):
    """Colours by index. `colors` is `uint8` of shape `(n, 3)`; an alpha column is dropped.

    `runs` states runs of shades, as `"48-59"` or `range(48, 60)`. The rest are found.
    """

    colors: Bytes

    def __init__(self, colors: ArrayLike, runs: Iterable[Indices] | None = None) -> None:
        if isinstance(colors, str):
            raise BadTypeError(f"colors must be RGB rows, not {colors!r:.60}: try Palette.load")
        array = frozen_bytes("colors", colors)
        if array.ndim != 2 or array.shape[1] not in (3, 4) or not len(array):
            raise BadValueError(f"colors must have the shape (n, 3), not {array.shape}")
        vars(self)["colors"] = frozen_bytes("colors", array[:, :3])
        if runs is not None:
            vars(self)["runs"] = find_runs(self.lab, runs)

    @classmethod
    def load(
        cls, path: FilePath, *, bits: int | None = None, runs: Iterable[Indices] | None = None
    ) -> Self:
        """Read a palette file of any known format, chosen by its content.

        A raw file with no byte over 63 is taken as 6-bit VGA. `bits=8` or `bits=6` overrides that.
        """
        colors = formats.read_palette(path, bits)
        with naming(path):
            return cls(colors, runs)

    @classmethod
    def from_surface(cls, surface: Any, *, runs: Iterable[Indices] | None = None) -> Self:
        """Take the palette of an 8-bit pygame surface."""
        require_indexed(surface)
        return cls([tuple(color) for color in surface.get_palette()], runs)

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write `raw`, `jasc`, `gimp`, `hex` or `png`, by default as the path's ending suggests."""
        formats.write_palette(path, self.colors, format)

    @cached_property
    def lab(self) -> NDArray[np.float64]:
        """The colours in OKLab."""
        lab = to_oklab(self.colors)
        lab.flags.writeable = False
        return lab

    @cached_property
    def padded(self) -> Bytes:
        """Exactly 256 colours, black past the palette's end, so that any index can be drawn."""
        return frozen_bytes("colors", np.pad(self.colors, ((0, INDICES), (0, 0)))[:INDICES])

    @cached_property
    def runs(self) -> tuple[range, ...]:
        """Every index in exactly one run, each ordered from its brightest to its darkest."""
        return find_runs(self.lab)

    @cached_property
    def black(self) -> int:
        """The index of the darkest colour."""
        return int(self.lab[:INDICES, 0].argmin())

    def nearest(self, rgb: ArrayLike) -> Bytes:
        """The index, below 256, of the closest colour to each of `rgb`, which is `[..., 3]`."""
        array = np.asarray(rgb)
        if array.shape[-1:] != (3,) or array.dtype.kind not in "iuf":
            raise BadValueError(f"rgb must be numbers of the shape (..., 3), not {rgb!r:.60}")
        packed = np.rint(array.clip(0, 255)).astype(np.int32) @ np.array([1 << 16, 1 << 8, 1])
        distinct, where = np.unique(packed.ravel(), return_inverse=True)
        wanted = to_oklab(distinct[:, None] >> np.array([16, 8, 0]) & 255)
        # Of equal colours the first wins, whatever the rounding of the sums.
        firsts = np.unique(self.colors[:INDICES], axis=0, return_index=True)[1]
        lab = self.lab[firsts]
        found = np.empty(len(wanted), np.uint8)
        for start in range(0, len(wanted), _BATCH):
            distance = (lab**2).sum(axis=1) - 2 * wanted[start : start + _BATCH] @ lab.T
            found[start : start + _BATCH] = firsts[distance.argmin(axis=1)]
        return found[where].reshape(array.shape[:-1])

    def __len__(self) -> int:
        return len(self.colors)

    def __repr__(self) -> str:
        return f"<Palette of {len(self)} colors>"

    def _arguments(self) -> tuple[Any, ...]:
        return self.colors, self.runs
