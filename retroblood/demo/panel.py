"""The lab's panel: its settings, live counts and frame cost. It is worked by keys alone."""

import pygame

import retroblood as rb
from retroblood.demo import text
from retroblood.demo.knobs import Dial, Knob

WIDTH = 300
_TOP, _FOOT, _MARGIN = 40, 184, 12
_TALLEST_ROW = 28


class Panel:
    def __init__(self, knobs: list[Knob], hint: str) -> None:
        self.knobs, self.chosen = knobs, 0
        self.area = pygame.Rect(0, 0, WIDTH, 0)
        self.hint = hint

    def row(self, number: int) -> pygame.Rect:
        height = min(_TALLEST_ROW, (self.area.height - _TOP - _FOOT) // len(self.knobs))
        return pygame.Rect(self.area.left, _TOP + number * height, WIDTH, height)

    def slot(self, number: int) -> pygame.Rect:
        """Where a knob's slider or menu goes."""
        row = self.row(number)
        return pygame.Rect(row.right - _MARGIN - 126, row.top + 1, 126, row.height - 2)

    def choose(self, steps: int) -> None:
        self.chosen = (self.chosen + steps) % len(self.knobs)

    def draw(
        self, window: pygame.Surface, title: str, blood: rb.Blood, cost: list[tuple[str, str]]
    ) -> None:
        left, right = self.area.left + _MARGIN, self.area.right - _MARGIN
        window.fill(text.PANEL, self.area)
        window.fill(text.LINE, (self.area.topleft, (1, self.area.height)))
        title = title if len(title) <= 18 else f"{title[:16]}..."
        text.write(window, title, text.BRIGHT, 26, midleft=(left, 22))
        text.write(window, "F1 help", text.GOLD, midright=(right, 22))
        for number, knob in enumerate(self.knobs):
            self._draw_knob(window, number, knob)
        top = self.row(len(self.knobs)).top + 6
        window.fill(text.LINE, (left, top, right - left, 1))
        stats = blood.stats()
        names = "drops", "marks", "tiles", "pools", "runs", "emitters", "spilled", "removed"
        for number, name in enumerate(names):
            x, y = left + number % 2 * 146, top + 15 + number // 2 * 17
            text.write(window, name, text.DIM, midleft=(x, y))
            text.write(window, f"{getattr(stats, name):,}", midright=(x + 130, y))
        for number, (name, value) in enumerate(cost, len(names) // 2):
            text.write(window, name, text.DIM, midleft=(left, top + 15 + number * 17))
            text.write(window, value, midright=(right, top + 15 + number * 17))
        hint = text.lettering(self.hint, text.DIM, 17, right - left)
        window.blit(hint, hint.get_rect(bottomleft=(left, self.area.bottom - 6)))

    def _draw_knob(self, window: pygame.Surface, number: int, knob: Knob) -> None:
        row, slot = self.row(number), self.slot(number)
        if number == self.chosen:
            window.fill(text.LINE, row)
        text.write(window, knob.key, text.GOLD, center=(row.left + 17, row.centery))
        text.write(window, knob.label, midleft=(row.left + 30, row.centery))
        if isinstance(knob, Dial):
            text.write(window, knob.text, text.BRIGHT, midright=(slot.left - 6, row.centery))
            bar = pygame.Rect(slot.left, slot.centery - 2, slot.width, 4)
            window.fill((0, 0, 0), bar)
            window.fill(text.WINE, (bar.topleft, (bar.width * knob.notch // knob.steps, 4)))
        else:
            text.write(window, knob.text, text.BRIGHT, center=slot.center)
