"""Playing, saving and measuring blood, whatever its level."""

import io

import numpy as np
import pygame

import retroblood as rb
from retroblood.assets import PALETTES
from retroblood.store import archive

VIEWS = ("top-down", "isometric", "side")
TICK = 0.05
CRYPT = rb.Palette.load(PALETTES / "crypt.pal")
LIGHTS = rb.LightTable.from_runs(CRYPT)


def play(blood, seconds, fps=20):
    for _ in range(round(seconds * fps)):
        blood.update(1 / fps)


def rgb(surface):
    """[y, x, channel]."""
    flat = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8)
    return flat.reshape(surface.get_height(), surface.get_width(), 3)


def pixels(surface):
    """The stored values, [y, x]."""
    return pygame.surfarray.array2d(surface).T


def saved(blood):
    file = io.BytesIO()
    blood.save(file)
    return file.getvalue()


def loaded(data, level, **options):
    blood = rb.Blood(level, **options)
    blood.load(io.BytesIO(data))
    return blood


def unpacked(data):
    """A save's header and tables."""
    return archive.unpack(data, lambda header: {})


def airborne(blood):
    """The drops in the air, as columns by name, in map pixels and seconds."""
    return unpacked(saved(blood))[1]["drops"]


def balances(blood):
    stats = blood.stats()
    parts = stats.in_air, stats.on_surfaces, stats.on_feet, stats.absorbed, stats.removed
    return min(parts) >= 0 and sum(parts) == stats.spilled


def landings(blood, seconds):
    """Play on, and return where every drop came down, (count, 2)."""
    heard = []
    stop = blood.listen(heard.append)
    play(blood, seconds)
    stop()
    places = [event.positions for event in heard if isinstance(event, rb.Landing)]
    return np.concatenate([np.zeros((0, 2)), *places])


class Thing(pygame.sprite.Sprite):
    def __init__(self, center, *groups, size=(12, 12)):
        super().__init__(*groups)
        self.rect = pygame.FRect((0, 0), size)
        self.rect.center = center
