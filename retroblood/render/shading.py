"""Shading tables: (light, kind, grade, dryness, floor) to the value that a surface stores."""

from functools import cached_property
from typing import Any

import numpy as np

from retroblood.arrays import Array
from retroblood.config import Kind
from retroblood.palette import LightTable, Palette
from retroblood.palette.fit import fit_ramp
from retroblood.palette.oklab import to_oklab
from retroblood.palette.ramps import BASE, SHADES, shades_of
from retroblood.render.looks import BARE, PART_COLORS, shades_for
from retroblood.render.pixels import Format, brightness_of, from_channels
from retroblood.render.relief import Relief

DROP_SHADES = np.array([5, 10, 1, 6])  # body, rim, highlight, streak
_GLOOM = 0.21  # a drop is never lit so dimly that its body is less light than this
_TOO_DARK_TO_DARKEN = 0.24
_CAMOUFLAGE = 0.075  # in OKLab: a floor this close to the blood's colour would hide it


class Shader:
    """The tables for one pixel format, palette and set of kinds. The hot loops only index them."""

    def __init__(
        self,
        form: Format,
        kinds: list[Kind],
        look: str,
        relief: Relief,
        palette: Palette | None,
        lights: LightTable | None,
    ) -> None:
        self.form = form
        self._kinds, self._look, self._relief = kinds, look, relief
        self._palette, self._lights = palette, lights
        self._ramps = [self._ramp(kind) for kind in kinds]
        # No colour sets every bit, unless 16-bit white, which `_stored` steps aside from.
        self._bare = np.array(np.iinfo(form.dtype).max, form.dtype)

    def _ramp(self, kind: Kind) -> Array:
        """Sixteen palette indices or, with no palette, sixteen colours."""
        palette = self._palette
        if palette is None:
            return shades_of(kind.color)
        if kind.indices is None:
            wanted = shades_of(kind.color)
            return fit_ramp(palette, wanted, lights=self._lights, floor=self._relief.color)
        indices = np.array(kind.indices, np.uint8)
        indices = indices[np.argsort(-brightness_of(palette.padded[indices]), kind="stable")]
        spread: Array = indices[np.linspace(0, len(indices) - 1, SHADES).round().astype(int)]
        return spread

    def _stored(self, inks: Array) -> Array:
        """Indices or colours, as the surface stores them."""
        if self.form.indexed:
            return inks.astype(np.uint8)
        rgb = inks if self._palette is None else self._palette.padded
        packed: Array = np.minimum(self.form.pack(rgb), self._bare - 1)
        return packed if self._palette is None else packed.take(inks)

    def _contrast_shift(self, ramp: Array) -> float:
        """On a floor of the blood's own colour, go darker, or lighter if it is dark already."""
        if self._relief.color is None:
            return 0
        body = ramp[BASE + 1]
        blood = to_oklab(body if self._palette is None else self._palette.padded[body])
        floor = to_oklab(self._relief.color)
        if np.linalg.norm(blood - floor) > _CAMOUFLAGE:
            return 0
        return 3 if floor[0] > _TOO_DARK_TO_DARKEN else -4

    @cached_property
    def _inks(self) -> tuple[Array, Array]:
        """[row, unlit floor] -> an index or a colour, and whether the floor shows instead."""
        inks, bare = [], []
        for kind, ramp in zip(self._kinds, self._ramps, strict=True):
            shift = self._contrast_shift(ramp) + self._relief.gloom
            slots = shades_for(self._look, self._relief.height, kind.solid, shift)
            ink = ramp[np.minimum(slots, SHADES - 1)]
            if self._look == "anatomy":
                for parts, color in PART_COLORS.items():
                    ink[list(parts)] = self._palette.nearest(color) if self._palette else color
            inks.append(ink.reshape(-1, *ink.shape[2:]))
            bare.append((slots == BARE).reshape(-1, 256))
        return np.concatenate(inks), np.concatenate(bare)

    def _table(self, inks: Array, bare: Array) -> Array:
        floor = np.arange(256, dtype=np.uint8) if self.form.indexed else self._bare
        return np.where(bare, floor, self._stored(inks)).ravel()

    @cached_property
    def _unlit(self) -> Array:
        return self._table(*self._inks)

    @cached_property
    def _lit(self) -> Array:
        """Undo the light, take the floor's shade onto the ramp, and light it again."""
        assert self._palette is not None
        assert self._lights is not None
        inks, bare = self._inks
        brightness = brightness_of(self._palette.padded)
        black: Any = ~self._palette.padded.any(1) if self.form.indexed else np.arange(256) == 0
        if self.form.indexed:
            black[self._palette.black] = True
        tables = []
        for row in self._lights.rows:
            before = _before_light(row, brightness, self.form.indexed)
            tables.append(self._table(row.take(inks.take(before, 1)), bare.take(before, 1) | black))
        return np.concatenate(tables)

    def shade(
        self, floor: Array, codes: Array, light: Array | int | None = None, key: int | None = None
    ) -> Array:
        """The values of stained pixels. `key` is a colour key, which stays as it is."""
        index = self.form.floor_of(floor) + codes
        if light is None:
            values: Array = self._unlit.take(index, mode="wrap")
        else:
            index += light * self._inks[1].size
            values = self._lit.take(index, mode="wrap")
        if not self.form.indexed:
            inked = values != self._bare
            if self.form.alpha:
                alpha = floor & self.form.dtype(self.form.alpha)
                inked &= alpha != 0
                values |= alpha
            values -= floor  # a masked copy would guess wrong at every edge of a stain
            values *= inked
            values += floor
        if key is not None:
            np.copyto(values, floor, where=floor == key)
        return values

    def shade_stored(
        self, floor: Array, codes: Array, light: Array | int | None = None, key: int | None = None
    ) -> Array:
        """Like `shade`, from and to pixels exactly as wide as the surface stores them."""
        if self.form.size != 3:
            return self.shade(floor, codes, light, key)
        packed = from_channels(floor.view(np.uint8).reshape(-1, 3).T)
        values = self.shade(packed.reshape(floor.shape), codes, light, key)
        return self.form.narrowed(values)

    def _drop_inks(self, inks: Array) -> Array:
        stored: Array = self._stored(inks) | self.form.dtype(self.form.alpha * (self.form.size > 1))
        return self.form.narrowed(stored.ravel())

    @cached_property
    def drops(self) -> Array:
        """[kind, part] flat."""
        return self._drop_inks(np.array(self._ramps)[:, DROP_SHADES])

    @cached_property
    def lit_drops(self) -> Array:
        """[light, kind, part] flat. In gloom a drop keeps the dimmest light that still shows it."""
        assert self._palette is not None
        assert self._lights is not None
        lit = self._lights.rows[:, np.array(self._ramps)[:, DROP_SHADES]]
        lightness = to_oklab(self._palette.padded)[lit[..., 0], 0]
        for kind, levels in enumerate(lightness.T):
            readable = levels >= min(_GLOOM, levels.max())
            dimmest = np.where(readable, levels, np.inf).argmin()
            lit[~readable, kind] = lit[dimmest, kind]
        return self._drop_inks(lit)


def _before_light(row: Array, brightness: Array, indexed: bool) -> Array:
    """For each lit floor value, what it most likely was before this row of light."""
    if not indexed:
        lit = brightness[row]
        shows = lit > 0
        dimmed = lit[shows].sum() / max(1, brightness[shows].sum())
        unlit: Array = np.minimum(np.arange(256) / max(dimmed, 0.01), 255).astype(np.int64)
        return unlit
    # Tables that are not made of runs merge indices, and then the middle one is the best guess.
    order = np.lexsort((brightness, row))
    first, end = (row[order].searchsorted(np.arange(256), side) for side in ("left", "right"))
    return np.where(end > first, order[np.minimum((first + end) // 2, 255)], np.arange(256))
