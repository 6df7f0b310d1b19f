"""The demo's window: its scenes, its lab and its loop."""

import importlib.util
from collections.abc import Callable

import pygame

from retroblood.assets import TILES
from retroblood.demo import panel, signs
from retroblood.demo.choices import SPEEDS, Choices
from retroblood.demo.controls import Controls
from retroblood.demo.divider import Divider
from retroblood.demo.dungeon import Dungeon
from retroblood.demo.knobs import knobs_for
from retroblood.demo.ledges import Ledges
from retroblood.demo.map_viewer import MapViewer
from retroblood.demo.scene import Scene
lazy from retroblood.demo.sliders import Sliders

_LARGEST, _SMALLEST = (1500, 860), (800, 600)
_LONGEST_FRAME = 0.1  # seconds: after a stall the game goes on from where it was
_MESSAGE_SECONDS = 6.0
_NO_SLIDERS = "Arrow keys change these. For sliders, add the lab extra: pip install pygame-gui"


def has_display() -> bool:
    """With no screen to open, SDL does not fail: it falls back to a driver that shows nothing."""
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver().lower() not in ("offscreen", "dummy", "evdev")


class App:
    def __init__(
        self,
        choices: Choices,
        seed: int,
        viewer: MapViewer | None = None,
        size: tuple[int, int] | None = None,
    ) -> None:
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_mode(size or _window_size(), pygame.RESIZABLE)
        pygame.display.set_caption("retroblood")
        pygame.key.set_repeat(300, 50)
        self.choices, self.running = choices, True
        self.shows_lab = self.shows_help = True
        self.is_new = True  # the help makes way when play starts
        self.divider = Divider(0.15)
        self.divider.shown = viewer is None
        has_sliders = importlib.util.find_spec("pygame_gui") is not None
        hint = "Drag a slider, or use the arrow keys." if has_sliders else _NO_SLIDERS
        self.panel = panel.Panel(knobs_for(choices), hint)
        self.sliders: Sliders | None = None
        self._makers: list[Callable[[], Scene]] = [
            lambda: Dungeon(choices, seed),
            lambda: Ledges(choices, seed),
            lambda: viewer or MapViewer(TILES / "courtyard.tmx", choices, seed),
        ]
        self._scenes: dict[int, Scene] = {}
        self._layout: tuple[object, ...] = ()
        self._message, self._message_left = "", 0.0
        self.open(2 if viewer else 0)
        if has_sliders:
            self.sliders = Sliders(self.panel)
            self.sliders.lay_out()
        self.controls = Controls(self)

    @property
    def window(self) -> pygame.Surface:
        window = pygame.display.get_surface()
        assert window is not None
        return window

    def open(self, number: int) -> None:
        """Go to a scene, as it was left."""
        if number not in self._scenes:
            self._scenes[number] = self._makers[number]()
        self.scene = self._scenes[number]
        self._lay_out()

    def say(self, message: str) -> None:
        self._message, self._message_left = message, _MESSAGE_SECONDS

    def run(self) -> None:
        clock = pygame.time.Clock()
        while self.running:
            self.frame(clock.tick(60) / 1000)

    def frame(self, seconds: float) -> None:
        meter = self.scene.meter
        meter.count_frame()
        seconds = min(seconds, _LONGEST_FRAME)
        with meter.timing("whole frame"):
            for event in pygame.event.get():
                if self.sliders and self.shows_lab:
                    self.sliders.handle(event)
                self.controls.handle(event)
            self._lay_out()
            self.scene.steer(self.controls.heading, seconds)
            if seconds and not self.choices.paused:
                self.scene.update(seconds * SPEEDS[self.choices.speed])
            self._message_left -= seconds
            self._draw(seconds)
            pygame.display.flip()

    def _lay_out(self) -> None:
        width, height = self.window.size
        view = max(1, width - panel.WIDTH * self.shows_lab), height
        if self.scene.size != view:
            self.scene.fit(view)
        if self._layout != (width, height):
            self._layout = width, height
            self.panel.area = pygame.Rect(width - panel.WIDTH, 0, panel.WIDTH, height)
            self.panel.area.height = max(height, _SMALLEST[1])
            if self.sliders:
                self.sliders.lay_out()

    def _draw(self, seconds: float) -> None:
        scene, view = self.scene, self.window.subsurface((0, 0), self.scene.size)
        self.divider.draw(scene, view)
        if self.choices.overlay != "none":
            scene.blood.draw_debug(view, scene.camera, scale=scene.scale, show=self.choices.overlay)
        if aim := self.controls.aim:
            signs.draw_aim(view, *aim)
        message = [self._message] if self._message_left > 0 else []
        signs.draw_notes(view, scene.notes() + signs.notes_on(self.choices) + message)
        if self.shows_help:
            signs.draw_help(view, scene)
        if self.shows_lab:
            self.panel.draw(self.window, scene.title, scene.blood, scene.meter.readings)
            if self.sliders:
                self.sliders.draw(self.window, seconds)


def _window_size() -> tuple[int, int]:
    desktop = pygame.display.get_desktop_sizes()[0]
    width, height = (
        max(least, min(most, side * 9 // 10))
        for least, most, side in zip(_SMALLEST, _LARGEST, desktop, strict=True)
    )
    return width, height
