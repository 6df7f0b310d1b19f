"""Draw the manual's pictures of views, looks, caps, saves, loads and Tiled maps."""

import io
import math

import numpy as np
import pygame
from contact import sets
from contact.fight import fight_in, stage
from pictures import IMAGES, frame, play, side_by_side, start_pygame

import retroblood as rb
from retroblood.assets import TILES
from retroblood.demo.tiled_picture import draw_map

PANEL = pygame.Rect(0, 0, 320, 224)


def cropped(picture: pygame.Surface) -> pygame.Surface:
    return picture.subsurface(PANEL.move_to(center=picture.get_rect().center))


def views() -> list[pygame.Surface]:
    return [cropped(stage(view(32))) for view in (sets.top_down, sets.isometric, sets.side)]


def looks() -> list[pygame.Surface]:
    room = sets.top_down(32)
    names = ("painted", "glossy", "grim", "thick")
    return [stage(room, look=look).subsurface(80, 20, 190, 180) for look in names]


def caps() -> list[pygame.Surface]:
    room, panels = sets.top_down(32), []
    for cap in (rb.Config().block_cap, None):
        blood = rb.Blood(room.level, seed=1, config=rb.Config(block_cap=cap))
        for kill in range(40):
            blood.kill((160, 140), (math.cos(kill), math.sin(kill)))
            play(blood, 0.5)
        play(blood, 10)
        panels.append(frame(blood, room.image))
    return panels


def saves() -> list[pygame.Surface]:
    crypt, caves = (sets.isometric(32, name, indexed=True) for name in ("crypt", "caves"))
    saved, file = fight_in(crypt), io.BytesIO()
    saved.save(file)
    loaded = rb.Blood(caves.level, palette=caves.palette)
    loaded.load(io.BytesIO(file.getvalue()))
    return [cropped(frame(saved, crypt.image)), cropped(frame(loaded, caves.image))]


def loads() -> list[pygame.Surface]:
    """A panel is a thirteenth of a 1280x720 screen, and gets that share of the drops."""
    room, panels, dice = sets.flat((120, 116, 108)), [], np.random.default_rng(1)
    room.image.fill((120, 116, 108))
    for sprays_a_tick in (0.08, 0.5, 2.6):
        blood = rb.Blood(rb.Level.from_surface(room.image, 32), seed=1)
        for tick in range(60):
            for _ in range(int((tick + 1) * sprays_a_tick) - int(tick * sprays_a_tick)):
                blood.spray(dice.random(2) * PANEL.size, dice.normal(size=2), count=25)
            blood.update(0.05)
        panels.append(frame(blood, room.image))
    return panels


def tiled() -> list[pygame.Surface]:
    path, area = TILES / "courtyard.tmx", pygame.Rect(160, 160, 960, 640)
    plain = pygame.transform.smoothscale_by(draw_map(path)[0].subsurface(area).convert(32), 0.5)
    found = plain.copy()
    rb.Blood(rb.Level.from_tiled(path)).draw_debug(found, area, scale=0.5)
    return [plain, found]


if __name__ == "__main__":
    start_pygame()
    for draw in (views, looks, caps, saves, loads, tiled):
        pygame.image.save(side_by_side(draw()), IMAGES / f"{draw.__name__}.png")
