"""The lab's settings: what each is called, how far it goes, and where its value is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from retroblood.demo.choices import DEATHS, IN_TURN, PALETTES, SPEEDS, TABLES, Choices

_OFF = "none"


@dataclass(eq=False)
class Menu:
    """One of several names. `key` steps through them."""

    label: str
    key: str
    options: Sequence[str]
    get: Callable[[], str]
    set: Callable[[str], None]

    @property
    def text(self) -> str:
        return self.get()

    def nudge(self, steps: int) -> None:
        now = self.options.index(self.get()) if self.get() in self.options else -1
        self.set(self.options[(now + steps) % len(self.options)])


@dataclass(eq=False)
class Dial:
    """A number from `low` to `high`, in `step`s."""

    label: str
    low: float
    high: float
    step: float
    get: Callable[[], float]
    set: Callable[[float], None]
    key = ""

    @property
    def steps(self) -> int:
        return round((self.high - self.low) / self.step)

    @property
    def notch(self) -> int:
        return min(max(round((self.get() - self.low) / self.step), 0), self.steps)

    @property
    def text(self) -> str:
        return f"{round(self.get(), 3):g}"

    def turn_to(self, notch: int) -> None:
        self.set(round(self.low + self.step * min(max(notch, 0), self.steps), 6))

    def nudge(self, steps: int) -> None:
        self.turn_to(self.notch + steps)


type Knob = Menu | Dial


def knobs_for(choices: Choices) -> list[Knob]:
    config = choices.config

    def choice(label: str, key: str, name: str, options: Sequence[str]) -> Menu:
        return Menu(
            label, key, options, lambda: getattr(choices, name), lambda v: setattr(choices, name, v)
        )

    def named(key: str, name: str, options: Sequence[str]) -> Menu:
        def get() -> str:
            value = getattr(config, name) or _OFF
            return value if isinstance(value, str) else "custom"

        return Menu(
            name, key, options, get, lambda v: setattr(config, name, None if v == _OFF else v)
        )

    def setting(name: str, low: float, high: float, step: float) -> Dial:
        def get() -> Any:
            return high if getattr(config, name) is None else getattr(config, name)

        return Dial(name, low, high, step, get, lambda value: setattr(config, name, value))

    def field(name: str, low: float, high: float, step: float) -> Dial:
        """A field of the chosen preset. A range moves by its top, and keeps its proportion."""

        def get() -> Any:
            value = config.presets[choices.preset][name]
            return value[1] if isinstance(value, tuple) else value

        def put(top: float) -> None:
            preset = config.presets[choices.preset]
            old = preset[name]
            new: Any = top
            if isinstance(old, tuple):
                new = min(top, round(top * old[0] / old[1], 4)) if old[1] else top, top
            config.presets[choices.preset] = preset.but(**{name: new})

        return Dial(name, low, high, step, get, put)

    return [
        choice("preset", "P", "preset", list(config.presets)),
        field("count", 1, 120, 1),
        field("speed", 0.2, 16, 0.2),
        field("spread", 0, 180, 2),
        field("size", 0.01, 0.25, 0.005),
        named("K", "kind", list(config.kinds)),
        named("R", "recolor", [_OFF, *config.kinds]),
        named("L", "look", ["painted", "glossy", "grim", "thick", "anatomy"]),
        setting("gore", 0, 4, 0.1),
        setting("gravity", 2, 40, 1),
        setting("drag", 0, 5, 0.1),
        setting("pool_volume", 0, 2000, 50),
        setting("pool_time", 0, 30, 1),
        setting("dry_time", 5, 180, 5),
        setting("block_cap", 100, 4000, 100),
        choice("death", "X", "death", [IN_TURN, *DEATHS]),
        choice("palette", "N", "palette", PALETTES),
        choice("monsters", "M", "table", TABLES),
        choice("overlay", "O", "overlay", [_OFF, "level", "store"]),
        choice("time", "T", "speed", list(SPEEDS)),
    ]
