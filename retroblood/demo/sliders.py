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
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._manager = pygame_gui.UIManager(panel.area.bottomright, _THEME)
        self._dials: dict[UIHorizontalSlider, Dial] = {}
        self._menus: dict[UIDropDownMenu, Menu] = {}

    def lay_out(self) -> None:
        for widget in [*self._dials, *self._menus]:
            widget.kill()  # type: ignore[no-untyped-call]
        self._dials, self._menus = {}, {}
        self._manager.set_window_resolution(self._panel.area.bottomright)
        for number, knob in enumerate(self._panel.knobs):
            if isinstance(knob, Dial):
                slot = self._panel.slot(number).inflate(0, -6)
                self._dials[
                    UIHorizontalSlider(slot, knob.notch, (0, knob.steps), self._manager)
                ] = knob
            else:
                self._add_menu(knob)

    def handle(self, event: pygame.Event) -> None:
        self._manager.process_events(event)
        widget = getattr(event, "ui_element", None)
        if event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED and widget in self._dials:
            self._dials[widget].turn_to(round(event.value))
        elif event.type == pygame_gui.UI_DROP_DOWN_MENU_CHANGED and widget in self._menus:
            self._menus[widget].set(event.text)

    def draw(self, window: pygame.Surface, seconds: float) -> None:
        self._follow_knobs()
        self._manager.update(seconds)
        self._manager.draw_ui(window)

    def _add_menu(self, knob: Menu) -> None:
        slot = self._panel.slot(self._panel.knobs.index(knob))
        options: list[str | tuple[str, str]] = list(dict.fromkeys([*knob.options, knob.text]))
        self._menus[UIDropDownMenu(options, knob.text, slot, self._manager)] = knob

    def _follow_knobs(self) -> None:
        """Keys change the settings too, and a new preset moves four sliders."""
        for slider, dial in self._dials.items():
            if slider.get_current_value() != dial.notch and not slider.grabbed_slider:
                slider.set_current_value(dial.notch)
        for menu, knob in list(self._menus.items()):
            if menu.selected_option[0] != knob.text:
                menu.kill()  # type: ignore[no-untyped-call]
                self._add_menu(self._menus.pop(menu))
