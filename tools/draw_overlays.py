"""Draw the manual's pictures of the debug overlays."""

import pygame
from contact import sets
from contact.fight import fight_in
from pictures import IMAGES, side_by_side, start_pygame


def main() -> None:
    start_pygame()
    room = sets.top_down(32)
    blood = fight_in(room)

    def panel(camera: tuple[int, int] = (0, 0), show: str = "") -> pygame.Surface:
        frame = room.image.copy()
        blood.draw_stains(frame, camera)
        if show:
            blood.draw_debug(frame, camera, show=show)
        return frame

    aligned, shifted = panel(show="level"), panel((-40, -30), "level")
    pygame.image.save(side_by_side([aligned, shifted]), IMAGES / "debug.png")
    painted, store = panel(), panel(show="store")
    blood.config.look = "anatomy"
    pygame.image.save(side_by_side([painted, panel(), store]), IMAGES / "anatomy.png")


if __name__ == "__main__":
    main()
