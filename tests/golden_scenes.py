"""The pictures that must not change by accident: the contact sheet's fight, on our own art."""

from pathlib import Path

import pygame
from contact import sets
from contact.fight import fight_in, stage

FOLDER = Path(__file__).parent / "golden"


def _enlarged():
    room = sets.top_down(32)
    frame = pygame.transform.scale_by(room.image.subsurface(110, 80, 96, 72), 4)
    blood = fight_in(room, "in flight")
    blood.draw_stains(frame, (110, 80), scale=4)
    blood.draw_drops(frame, (110, 80), scale=4)
    return frame


_SCENES = {
    "top-down": lambda: stage(sets.top_down(32)),
    "isometric": lambda: stage(sets.isometric(), "in flight"),
    "side": lambda: stage(sets.side(32)),
    "dry-green": lambda: stage(sets.flat((170, 160, 120)), "dry", kind="green"),
    "torch-lit-8-bit": lambda: stage(sets.isometric(indexed=True), "in gloom"),
    "scale-4": _enlarged,
}
NAMES = tuple(_SCENES)


def draw(name):
    pygame.display.set_mode((1, 1))
    return _SCENES[name]()
