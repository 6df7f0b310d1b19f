"""One scene drawn twice: vanilla on the left of a line, and bloody on the right."""

import pygame

from retroblood.demo import text
from retroblood.demo.scene import Scene

_GRIP = 14  # pixels either side of the line


class Divider:
    def __init__(self, share: float) -> None:
        self.share = share  # of the view's width that is vanilla
        self.shown = True

    def grips(self, x: float, width: int) -> bool:
        return self.shown and abs(x - self.share * width) <= _GRIP

    def move_to(self, x: float, width: int) -> None:
        self.share = pygame.math.clamp(x / width, 0, 1)

    def draw(self, scene: Scene, view: pygame.Surface) -> None:
        vanilla = scene.choices.vanilla
        x = round(self.share * view.width) if self.shown and not vanilla else None
        scene.blood.visible = not vanilla
        scene.draw(view)
        if x:
            view.set_clip((0, 0, x, view.height))
            scene.blood.visible = False
            scene.draw(view)
            scene.blood.visible = True
            view.set_clip(None)
        if x is not None:
            self._draw_line(view, x)

    def _draw_line(self, view: pygame.Surface, x: int) -> None:
        middle = view.height // 2
        pygame.draw.line(view, text.PANEL, (x, 0), (x, view.height), 3)
        pygame.draw.line(view, text.BRIGHT, (x, 0), (x, view.height))
        pygame.draw.circle(view, text.PANEL, (x, middle), 13)
        pygame.draw.circle(view, text.BRIGHT, (x, middle), 13, 1)
        for side in (-1, 1):
            arrow = (x + 9 * side, middle), (x + 3 * side, middle - 5), (x + 3 * side, middle + 5)
            pygame.draw.polygon(view, text.BRIGHT, arrow)
        left, right = text.tag("vanilla", text.PLAIN), text.tag("retroblood")
        view.blit(left, left.get_rect(topright=(x - 6, 8)))
        view.blit(right, (x + 7, 8))
