"""Draw the manual's pictures of the debug overlays."""

import os
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from contact import sets
from contact.fight import fight_in

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save_row(name: str, panels: list[pygame.Surface]) -> None:
    width, height = panels[0].size
    row = pygame.Surface(((width + 4) * len(panels) - 4, height), depth=32)
    row.blits([(panel, ((width + 4) * place, 0)) for place, panel in enumerate(panels)])
    pygame.image.save(row, IMAGES / name)


if __name__ == "__main__":
    pygame.font.init()
    pygame.display.set_mode((1, 1))
    room = sets.top_down(32)
    blood = fight_in(room)

    def panel(camera: tuple[int, int] = (0, 0), show: str = "") -> pygame.Surface:
        frame = room.image.copy()
        blood.draw_stains(frame, camera)
        if show:
            blood.draw_debug(frame, camera, show=show)
        return frame

    save_row("debug.png", [panel(show="level"), panel((-40, -30), "level")])
    painted, store = panel(), panel(show="store")
    blood.config.look = "anatomy"
    save_row("anatomy.png", [painted, panel(), store])
