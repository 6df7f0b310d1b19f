"""What is written over the view: the help, the legends and the aim of a drag."""

import pygame
from pygame import Vector2

from retroblood.demo import text
from retroblood.demo.choices import Choices
from retroblood.demo.scene import Scene

_KEYS = (
    ("drag", "aim a splash of the preset"),
    ("B", "wound, and watch it bleed out"),
    ("E", "run the preset at the pointer"),
    ("C", "clean up"),
    ("H", "vanilla: no blood at all"),
    ("V", "the divider, which you can drag"),
    ("G", "anatomy: tint a splat's parts"),
    ("Space  .", "pause; step one tick"),
    ("arrows", "pick a setting, and change it"),
    ("gold keys", "step a menu (Shift: back)"),
    ("F2", "write the settings as TOML"),
    ("1 2 3", "dungeon, ledges, Tiled map"),
    ("Tab  F1  Esc", "the lab; this help; quit"),
)
_LEGENDS = {
    "level": "orange: walls    white: their faces    cyan: water and pits    grey: back wall"
    "    green: props    yellow: off the level",
    "store": "tiles: amount (white), kind (cyan), age (yellow)    blocks: volume / cap",
    "anatomy": "red: blob    yellow: droplets    blue: drips    violet: faint    green: pools",
}
_LINE = 18


def draw_help(view: pygame.Surface, scene: Scene) -> None:
    lines = (*scene.mouse_help, *_KEYS)
    card = pygame.Rect(0, 0, 346, _LINE * len(lines) + 16)
    card.bottomright = view.width - 8, view.height - 8
    view.fill((60, 56, 66), card, pygame.BLEND_RGB_MULT)
    pygame.draw.rect(view, text.LINE, card, 1)
    for number, (key, meaning) in enumerate(lines):
        y = card.top + 17 + number * _LINE
        text.write(view, key, text.GOLD, midright=(card.left + 96, y))
        text.write(view, meaning, midleft=(card.left + 108, y))


def draw_notes(view: pygame.Surface, notes: list[str]) -> None:
    """Stacked from the bottom left corner."""
    bottom = view.height - 8
    for note in reversed(notes):
        plate = text.tag(note[:600], wrap=max(100, view.width - 28))
        bottom -= plate.height + 2
        view.blit(plate, (8, bottom + 2))


def notes_on(choices: Choices) -> list[str]:
    notes = [_LEGENDS[name] for name in (choices.overlay, choices.config.look) if name in _LEGENDS]
    states = (
        (choices.vanilla, "Vanilla: H brings the blood back"),
        (choices.paused, "Paused: Space plays, and . steps"),
        (choices.speed != "full", f"Slow motion: {choices.speed} speed"),
    )
    return notes + [note for is_so, note in states if is_so]


def draw_aim(view: pygame.Surface, start: Vector2, end: Vector2) -> None:
    if start != end:
        barb = (start - end).normalize() * 12
        arrow = [start, end, end + barb.rotate(25), end, end + barb.rotate(-25)]
        pygame.draw.lines(view, text.PANEL, False, arrow, 4)
        pygame.draw.lines(view, text.GOLD, False, arrow, 2)
