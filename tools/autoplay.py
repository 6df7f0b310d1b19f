"""Plays a game in examples/ with no display: a steady clock, and a hand that attacks."""

import os
import random
from collections.abc import Callable
from functools import partialmethod
from pathlib import Path
from typing import Any
from unittest import mock

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

import pygame
from pygame import Vector2

import retroblood as rb

EXAMPLES = Path(__file__).parents[1] / "examples"
MARK = "  # blood"
type Game = dict[str, Any]


def _nearest(me: Vector2, others: list[Vector2]) -> Vector2:
    return min((Vector2(other) - me for other in others), key=Vector2.length, default=Vector2(1, 0))


def _target(name: str, game: Game) -> Vector2:
    """Where on the screen to click, so as to attack the nearest enemy."""
    if name == "platformer":
        me = Vector2(game["player"].rect.center)
        return (me + _nearest(me, [e.rect.center for e in game["enemies"]]) - game["scroll"]) * 4
    if "player" in game:
        me, enemies = game["player"], [e["pos"] for e in game.get("zombies") or game["ogres"]]
    else:
        me, enemies = game["hero"].pos, [zombie.pos for zombie in game["zombies"]]
    return Vector2(game["screen"].get_rect().center) + _nearest(me, enemies)


class _Held(set[int]):
    __getitem__ = set.__contains__


def play(
    name: str,
    frames: int,
    *,
    fps: int = 30,
    vanilla: bool = False,
    each_frame: Callable[[int, Game], object] = lambda frame, game: None,
) -> Game:
    """Run an example to its own exit, and return its globals. `vanilla` drops the blood lines."""
    path = EXAMPLES / f"{name}.py"
    lines = path.read_text(encoding="utf-8").splitlines()
    if vanilla:
        lines = [line for line in lines if not line.endswith(MARK)]
    game: Game = {"__name__": "__main__"}
    mouse, held, count = Vector2(), _Held(), iter(range(1, frames + 1))

    def flip() -> None:
        frame = next(count, frames)
        each_frame(frame, game)
        mouse.update(_target(name, game))
        held.clear()
        if frame % (2 * fps) > 1.5 * fps:  # a few steps every two seconds, round a square
            held.add([pygame.K_d, pygame.K_s, pygame.K_a, pygame.K_w][frame // (2 * fps) % 4])
        if frame >= frames - 1:
            pygame.event.post(pygame.Event(pygame.QUIT))
        elif frame % (fps // 3) == 0:
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=tuple(mouse), button=1))

    random.seed(3)
    pygame.display.quit()  # which empties the event queue
    with (
        mock.patch.object(rb.Blood, "__init__", partialmethod(rb.Blood.__init__, seed=1)),
        mock.patch("pygame.display.flip", flip),
        mock.patch("pygame.time.Clock", lambda: mock.Mock(tick=lambda _: 1000 / fps)),
        mock.patch("pygame.mouse.get_pos", lambda: tuple(mouse)),
        mock.patch("pygame.key.get_pressed", lambda: held),
        mock.patch("time.time", lambda: 0.0),  # holds pyscroll's animations still
    ):
        exec(compile("\n".join(lines), path, "exec"), game)
    return game
