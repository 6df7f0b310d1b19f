"""A kill on a patch of flagstones, in the indices of any palette."""

from dataclasses import dataclass

import numpy as np
import pygame

from retroblood.blood import Blood
from retroblood.config import Config, Kind
from retroblood.config.kinds import MAX_SHADES
from retroblood.level import Level
from retroblood.palette import Palette, oklab
from retroblood.palette.fit import fit_ramp
from retroblood.palette.values import Bytes

SIZE = WIDTH, HEIGHT = 144, 96
_TILE, _STONE = 32, 24
_SPREADING, _DRYING = 16, 120  # seconds


@dataclass(frozen=True)
class Pool:
    """Indices as `[y, x]`: the bare floor, and the same floor under fresh and dry blood."""

    floor: Bytes
    fresh: Bytes
    dry: Bytes

    def through(self, table: Bytes, *, dry: bool = False) -> Bytes:
        """The floor with only its blood translated."""
        stained = self.dry if dry else self.fresh
        return np.where(stained != self.floor, table[stained], self.floor)


def spill(palette: Palette, ramp: Bytes) -> Pool:
    floor = _flagstones(palette, ramp)
    ground = pygame.Surface(SIZE, depth=8)
    ground.set_palette(palette.padded.tolist())
    pygame.surfarray.blit_array(ground, floor.T)
    shades = ramp[:: -(-len(ramp) // MAX_SHADES)].tolist()
    config = Config(kinds={"preview": Kind(indices=shades)}, kind="preview")
    art = pygame.surfarray.make_surface(palette.padded[floor.T])
    blood = Blood(Level.from_surface(art, _TILE), palette=palette, config=config, seed=7)
    blood.kill((WIDTH * 0.4, HEIGHT * 0.52), (1, -0.15))

    def after(seconds: int, step: int) -> Bytes:
        for _ in range(seconds // step):
            blood.update(step)
        frame = ground.copy()
        blood.draw_stains(frame)
        return np.array(frame.get_view("2"), np.uint8).T

    return Pool(floor, after(_SPREADING, 1), after(_DRYING, _DRYING))


def _flagstones(palette: Palette, ramp: Bytes) -> Bytes:
    """Bevelled stones in the palette's greys, and never in the blood's own indices."""
    others = palette.colors.copy()
    others[ramp] = (255, 0, 255)
    greys = oklab.from_oklab([(lightness, 0, 0.004) for lightness in np.linspace(0.66, 0.26, 16)])
    shades = fit_ramp(Palette(others), greys)
    random = np.random.default_rng(3)
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    x += y // _STONE % 2 * _STONE // 2
    across, down = x % _STONE, y % _STONE
    shade = random.integers(5, 9, (HEIGHT, WIDTH))[y // _STONE, x // _STONE]
    shade += random.choice([-1, 0, 0, 0, 0, 0, 1], (HEIGHT, WIDTH))[y, x // 2]
    shade[(across == 1) | (down == 1)] -= 3
    shade[(across == _STONE - 1) | (down == _STONE - 1)] += 3
    shade[(across == 0) | (down == 0)] = 15
    return np.asarray(shades[shade])
