"""The pictures that must not change by accident."""

from pathlib import Path

import numpy as np
import pygame
from arena import SIZE, crypt, fight, floor_of, lights, picture

FOLDER = Path(__file__).parent / "golden"


def _dry():
    blood = fight("top-down")
    blood.update(120)
    return picture(blood)


def _torch_lit():
    y, x = np.ogrid[: SIZE[1], : SIZE[0]]
    rows = (np.hypot(x - 128, y - 80) // 14).astype(np.uint8)
    floor = floor_of("8")
    pygame.surfarray.blit_array(floor, lights().rows[rows.T, pygame.surfarray.array2d(floor)])
    blood = fight("isometric", palette=crypt(), lights=lights())
    blood.draw_stains(floor, pixel_light=rows)
    blood.draw_drops(floor, pixel_light=rows)
    return floor


SCENES = {
    "top-down": lambda: picture(fight("top-down")),
    "isometric": lambda: picture(fight("isometric")),
    "side": lambda: picture(fight("side")),
    "dry": _dry,
    "torch-lit-8-bit": _torch_lit,
    "scale-4": lambda: picture(fight("top-down"), camera=(80, 50), scale=4),
}
