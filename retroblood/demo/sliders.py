"""pygame-gui's sliders and menus, laid over the panel's rows. Only the `lab` extra has them."""

import pygame
import pygame_gui
from pygame_gui.elements import UIDropDownMenu, UIHorizontalSlider

from retroblood.demo.knobs import Dial, Menu
from retroblood.demo.panel import Panel

_FLAT = {"shadow_width": "0", "border_width": "1"}
_THEME = {
    "defaults": {
        "colours": {
            "normal_bg": "#2c2932",
            "hovered_bg": "#4a4552",
            "selected_bg": "#700e18",
            "active_bg": "#700e18",
            "dark_bg": "#0e0c11",
            "normal_border": "#3e3a44",
            "normal_text": "#f6eed2",
        }
    },
    "button": {"misc": _FLAT},
    "selection_list": {"misc": _FLAT},
    "drop_down_menu": {"misc": _FLAT},
    "horizontal_slider": {
        "misc": _FLAT | {"enable_arrow_buttons": "0", "sliding_button_width": "14"}
    },
    "horizontal_slider.#sliding_button": {
        "colours": {"normal_bg": "#941a1e", "hovered_bg": "#c42c26"}
    },
}


class Sliders:
    """A widget that the mouse has moved sets its knob. Otherwise the widget follows the knob."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._manager = pygame_gui.UIManager(panel.area.bottomright, _THEME)
        # Each knob's widget, and what that showed on the last frame.
        self._dials: dict[Dial, tuple[UIHorizontalSlider, int]] = {}
        self._menus: dict[Menu, tuple[UIDropDownMenu, str]] = {}

    def lay_out(self) -> None:
        for widget, _ in [*self._dials.values(), *self._menus.values()]:
            widget.kill()  # type: ignore[no-untyped-call]
        self._manager.set_window_resolution(self._panel.area.bottomright)
        for number, knob in enumerate(self._panel.knobs):
            if isinstance(knob, Dial):
                slot = self._panel.slot(number).inflate(0, -6)
                slider = UIHorizontalSlider(slot, knob.notch, (0, knob.steps), self._manager)
                self._dials[knob] = slider, knob.notch
            else:
                self._add_menu(knob)

    def handle(self, event: pygame.Event) -> None:
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):  # the keys are the panel's
            self._manager.process_events(event)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._jump(event.pos)

    def draw(self, window: pygame.Surface, seconds: float) -> None:
        self._manager.update(seconds)
        for dial, (slider, shown) in self._dials.items():
            if slider.get_current_value() != shown:
                dial.turn_to(round(slider.get_current_value()))
            elif dial.notch != shown:
                slider.set_current_value(dial.notch)
            self._dials[dial] = slider, dial.notch
        for knob, (menu, name) in self._menus.items():
            if menu.selected_option[0] != name:
                knob.set(menu.selected_option[0])
            if knob.text != name:
                menu.kill()  # type: ignore[no-untyped-call]
                self._add_menu(knob)
        self._manager.draw_ui(window)

    def _jump(self, spot: tuple[int, int]) -> None:
        """pygame-gui ignores a click on a slider's track."""
        if any(
            menu.current_state is menu.menu_states["expanded"] for menu, _ in self._menus.values()
        ):
            return
        for dial, (slider, _) in self._dials.items():
            track, thumb = slider.get_abs_rect(), slider.sliding_button
            if track.collidepoint(spot) and not (thumb and thumb.rect.collidepoint(spot)):
                dial.turn_to(round((spot[0] - track.left) / track.width * dial.steps))

    def _add_menu(self, knob: Menu) -> None:
        slot = self._panel.slot(self._panel.knobs.index(knob))
        options: list[str | tuple[str, str]] = list(dict.fromkeys([*knob.options, knob.text]))
        self._menus[knob] = UIDropDownMenu(options, knob.text, slot, self._manager), knob.text
