"""Textures fixed to the map, which give pools their ragged rims, curls and uneven drying."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.render.grades import BODY, CURL, POOL_LEAD, SHEEN, THICK, UNEVENNESS
from retroblood.render.strips import STRIP
from retroblood.store.clock import BIRTH_SHIFT

_ROUGHNESS, _SPREADS = 0.42, (-1.8, 2.4)
ROUGHEST = math.exp(_ROUGHNESS * _SPREADS[1])  # the most that `edge` holds


class Noise(NamedTuple):
    """Each texture is [strip, lane], and repeats its first row after its last."""

    across: int  # strips in a row. It and the number of rows are powers of two.
    edge: Array  # multiplies the summed bumps
    lead: Array  # added to a pool's key, so that each pixel dries in its own time
    gloss: Array  # added to the grade of a pool's body where it is thick

    def strips_at(self, columns: Array, rows: Array) -> Array:
        strips: Array = rows & self.across * STRIP - 1
        strips *= self.across
        strips += columns & self.across - 1
        return strips


@lru_cache(maxsize=4)
def noise_for(across: float, down: float) -> Noise:
    """For a floor with so many pixels to a tile."""
    period = 128 if across <= 12 else 256 if across <= 64 else 512
    rows, columns = np.fft.fftfreq(period)[:, None], np.fft.rfftfreq(period)
    cycles = np.sqrt((columns * across) ** 2 + (rows * down) ** 2)  # to a tile

    def field(salt: int, *bands: tuple[float, float]) -> Array:
        """Noise of unit spread, from (wavelength in tiles, weight) bands."""
        lengths = [max(wavelength, 2.2 / across) for wavelength, _ in bands]
        keys = np.flatnonzero(cycles < 2.6 / min(lengths))  # the rest are too faint to matter
        strength = np.zeros(len(keys))
        for length, (_, weight) in zip(lengths, bands, strict=True):
            waves = cycles.take(keys) * length
            band = waves * np.exp(-waves * waves)
            strength += band * (weight / np.sqrt((band * band).sum()))
        spectrum = np.zeros(cycles.shape, complex)
        spectrum.put(keys, strength * np.exp(2j * np.pi * scramble(keys, salt)))
        values: Array = np.fft.irfft2(spectrum, (period, period))
        return values / float(values.std())

    rough = field(1, (0.7, 1), (0.3, 0.65), (0.11, 0.36))
    edge = np.exp(_ROUGHNESS * rough.clip(*_SPREADS)).astype(np.float32)
    curl_length = max(0.55, 13 / across)  # on small tiles finer curls would read as dirt
    swirl = field(2, (curl_length, 1), (curl_length / 2, 0.25))
    patches = field(3, (1.2 * curl_length, 1), (1.4, 0.5))
    above = swirl > 0.2
    # Only the rims that face the light, up and to the left, so that they read as reflections.
    curl = above & ~(np.roll(above, 1, 0) & np.roll(above, 1, 1))
    for depth in range(2, int(across / 30) + 1):  # on large tiles they swell towards their middle
        curl |= above & ~np.roll(above, depth, 0) & (patches > 0.3 * depth - 0.8)
    gloss = np.select(
        [curl & (patches + 0.3 * rough > 0.15), curl & (patches > -1)], [CURL, SHEEN], THICK
    )
    ahead = ((0.5 + 0.5 * np.tanh(0.72 * patches.T + 0.45 * rough)) * UNEVENNESS).astype(np.int32)
    layers = edge, (POOL_LEAD - ahead) << BIRTH_SHIFT, (gloss - BODY).astype(np.uint8)
    textures = (np.vstack([layer, layer[:1]]).reshape(-1, STRIP) for layer in layers)
    return Noise(period // STRIP, *textures)
