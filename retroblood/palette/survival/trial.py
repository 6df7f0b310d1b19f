"""Every palette, table and light level at once, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from retroblood.palette.lights import LightTable, safe_reach
from retroblood.palette.oklab import Floats
from retroblood.palette.palette import Palette
from retroblood.palette.survival.colors import DARK, is_shade_of
from retroblood.palette.translation import Translation
from retroblood.palette.values import INDICES, Bytes

type Mask = NDArray[np.bool_]

_SHADED = 0.12  # a ramp spans at least this much lightness
_GLINT = 0.9  # a lighter shade has no hue to speak of
_DRAINED = 0.18  # a table that moves a shade this far, to black or white, has recoloured it


@dataclass(frozen=True)
class Verdict:
    """What became of one ramp. The axes are palette, table and shade."""

    plain: Bytes  # [shade]: the indices drawn with no monster's table
    drawn: Bytes  # [table, shade]
    miscolored: Mask  # [palette, table, shade]: the palette has another colour there
    recolored: Mask  # [palette, table, shade]: the table is to blame
    flattened: Mask  # [palette, table]: the table keeps the hue but loses the shading
    reach: NDArray[np.int16]  # [palette, table]: light levels before all of it is black
    early: Mask  # [palette, table]: the right colour, but black sooner than the floor

    @property
    def survives(self) -> Mask:
        wrong = (self.miscolored | self.recolored).any(axis=2)
        return np.asarray(~(wrong | self.flattened | self.early))


class Trial:
    """Judges ramps of one colour. Light and hue are settled once for each palette index."""

    def __init__(
        self,
        palettes: Sequence[Palette],
        tables: Sequence[Translation],
        lights: Sequence[LightTable],
        color: Floats,
        floor: Bytes | None,
    ) -> None:
        self.palettes, self.color = palettes, color
        self.tables = np.array([table.table for table in tables or [Translation()]])
        self.lab = stack_colors(palettes)
        self.exists = np.arange(INDICES) < np.array([[len(palette)] for palette in palettes])
        self.lightness = self.lab[..., 0].astype(np.float32)
        self.matches = is_shade_of(self.lab, color) & self.exists
        self.dark = (self.lightness < DARK) & self.exists
        self.hueless = self.dark | (self.lightness > _GLINT)
        pairs = list(zip(lights, palettes, strict=True))
        self.reach = np.array([light.reach(palette) for light, palette in pairs], np.int16)
        if floor is None:
            self.floor_reach = [light.floor_reach(palette) for light, palette in pairs]
        else:
            self.floor_reach = np.sort(self.reach[:, floor])[:, (len(floor) - 1) // 2].tolist()
        needed = np.array([[safe_reach(reach)] for reach in self.floor_reach])
        self.lasts: Mask = self.reach >= needed

    def judge(self, blood: Bytes, after: Translation) -> Verdict:
        plain, drawn = after.table[blood], after.table[self.tables[:, blood]]
        was_right, is_right = self._right(plain[None]), self._right(drawn)
        was, now = self.lightness[:, plain[None]], self.lightness[:, drawn]
        drained = (np.abs(was - now) > _DRAINED) & ~self.matches[:, drawn]
        recolored = was_right & (~is_right | drained)
        flattened = (
            (np.ptp(was, axis=2) > _SHADED)
            & (np.ptp(now, axis=2) < 0.04)
            & (was_right & ~recolored).all(axis=2)
        )
        early = ~self.lasts[:, drawn].any(axis=2) & (is_right & ~recolored).all(axis=2)
        reach = self.reach[:, drawn].max(axis=2)
        return Verdict(plain, drawn, ~was_right & ~is_right, recolored, flattened, reach, early)

    def _right(self, ramps: Bytes) -> Mask:
        """Shades too dark or pale for a hue pass, if the ramp shows its colour somewhere."""
        matches = self.matches[:, ramps]
        return np.asarray(matches | (self.hueless[:, ramps] & matches.any(axis=2, keepdims=True)))


def stack_colors(palettes: Sequence[Palette]) -> Floats:
    """OKLab as `[palette, index, 3]`, with short palettes padded with black."""
    lab = np.zeros((len(palettes), INDICES, 3))
    for row, palette in zip(lab, palettes, strict=True):
        row[: len(palette)] = palette.lab[:INDICES]
    return lab
