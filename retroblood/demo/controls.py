"""What each key and mouse button does."""

from collections.abc import Callable

import pygame
from pygame import Vector2

import retroblood as rb
from retroblood.demo.saving import save_settings
lazy from retroblood.demo.app import App

_WALK = {pygame.K_w: (0, -1), pygame.K_a: (-1, 0), pygame.K_s: (0, 1), pygame.K_d: (1, 0)}
_DRAG = 14  # pixels, before which a press is still a click
_TICK = 1 / 20


class Controls:
    def __init__(self, app: App) -> None:
        self._app = app
        self._pointer = Vector2(app.scene.size) / 2
        self._held: set[int] = set()
        self._pressed_at: Vector2 | None = None  # on the map, which may scroll during a drag
        self._pressed_spot = Vector2()
        self._holds_divider = False
        choices, panel = app.choices, app.panel
        self._repeating: dict[int, Callable[[], object]] = {
            pygame.K_UP: lambda: panel.choose(-1),
            pygame.K_DOWN: lambda: panel.choose(1),
            pygame.K_LEFT: lambda: self._nudge(panel.chosen, -1),
            pygame.K_RIGHT: lambda: self._nudge(panel.chosen, 1),
            pygame.K_PERIOD: self._step,
        }
        self._once: dict[int, Callable[[], object]] = {
            pygame.K_ESCAPE: lambda: _flip(app, "running"),
            pygame.K_TAB: lambda: _flip(app, "shows_lab"),
            pygame.K_F1: self._toggle_help,
            pygame.K_F2: self._save,
            pygame.K_SPACE: lambda: _flip(choices, "paused"),
            pygame.K_h: lambda: _flip(choices, "vanilla"),
            pygame.K_v: lambda: _flip(app.divider, "shown"),
            pygame.K_g: choices.toggle_anatomy,
            pygame.K_b: lambda: app.scene.wound(self._pointed_at),
            pygame.K_e: lambda: app.scene.emit(self._pointed_at),
            pygame.K_c: lambda: app.scene.clean(),
            pygame.K_1: lambda: app.open(0),
            pygame.K_2: lambda: app.open(1),
            pygame.K_3: lambda: app.open(2),
        }
        for key in (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS):
            self._once[key] = lambda: app.scene.zoom(1, Vector2(app.scene.size) / 2)
        for key in (pygame.K_MINUS, pygame.K_KP_MINUS):
            self._once[key] = lambda: app.scene.zoom(-1, Vector2(app.scene.size) / 2)

    @property
    def heading(self) -> Vector2:
        return sum((Vector2(_WALK[key]) for key in self._held & _WALK.keys()), Vector2())

    @property
    def aim(self) -> tuple[Vector2, Vector2] | None:
        """The ends of the drag that is under way, on the view."""
        if self._pressed_at is None or self._pointer.distance_to(self._pressed_spot) < _DRAG:
            return None
        scene = self._app.scene
        return (self._pressed_at - scene.camera) * scene.scale, self._pointer

    @property
    def _pointed_at(self) -> Vector2:
        return self._app.scene.to_map(self._pointer)

    def handle(self, event: pygame.Event) -> None:
        app = self._app
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._pointer = Vector2(event.pos)
        over_view = self._pointer.x < app.scene.size[0]
        match event.type:
            case pygame.QUIT:
                app.running = False
            case pygame.KEYDOWN:
                self._key(event.key, event.mod)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.MOUSEBUTTONDOWN if over_view:
                self._press(event.button)
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                self._release()
            case pygame.MOUSEMOTION if self._holds_divider:
                app.divider.move_to(self._pointer.x, app.scene.size[0])
            case pygame.MOUSEMOTION if event.buttons[1]:
                app.scene.pan(Vector2(event.rel))
            case pygame.MOUSEWHEEL if over_view:
                app.scene.zoom(event.y, self._pointer)

    def _key(self, key: int, modifiers: int) -> None:
        is_repeat = key in self._held
        self._held.add(key)
        if key in (*_WALK, pygame.K_b, pygame.K_e):
            self._start_playing()
        if key in self._repeating:
            self._repeating[key]()
        elif is_repeat or modifiers & (pygame.KMOD_ALT | pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return
        elif key in self._once:
            self._once[key]()
        for number, knob in enumerate(self._app.panel.knobs):
            if knob.key and key == ord(knob.key.lower()):
                self._nudge(number, -1 if modifiers & pygame.KMOD_SHIFT else 1)

    def _nudge(self, number: int, steps: int) -> None:
        app, knob = self._app, self._app.panel.knobs[number]
        app.panel.chosen = number
        knob.nudge(steps)
        if not app.shows_lab:
            app.say(f"{knob.label}: {knob.text}")

    def _press(self, button: int) -> None:
        app = self._app
        self._start_playing()
        if button == pygame.BUTTON_RIGHT:
            app.scene.kill(self._pointed_at)
        elif button != pygame.BUTTON_LEFT:
            return
        elif app.divider.grips(self._pointer.x, app.scene.size[0]) and not app.choices.vanilla:
            self._holds_divider = True
        else:
            self._pressed_at, self._pressed_spot = self._pointed_at, self._pointer

    def _release(self) -> None:
        if self._pressed_at is not None and self.aim:
            self._app.scene.throw(self._pressed_at, self._pointed_at)
        elif self._pressed_at is not None:
            self._app.scene.click(self._pressed_at)
        self._pressed_at, self._holds_divider = None, False

    def _start_playing(self) -> None:
        if self._app.is_new:
            self._app.is_new = self._app.shows_help = False

    def _toggle_help(self) -> None:
        self._app.is_new = False
        _flip(self._app, "shows_help")

    def _step(self) -> None:
        self._app.choices.paused = True
        self._app.scene.update(_TICK)

    def _save(self) -> None:
        try:
            path = save_settings(self._app.choices)
        except rb.Error as error:
            self._app.say(str(error))
        else:
            self._app.say(f'Wrote {path}\nIn a game: config=rb.Config.load("{path.name}")')


def _flip(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))
