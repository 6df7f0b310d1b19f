"""The shapes of sprays. Lengths are in tiles and times in seconds."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from retroblood import checks
from retroblood.config.kinds import name_or_kind
from retroblood.errors import unknown_name

MAX_SPEED = 500
MAX_COUNT = 1e15
MAX_STRENGTH = 10


def _function(name: str, value: Any) -> Any:
    if value is not None and not callable(value):
        raise checks.wrong_type(name, value, "a function of (emitter, time), or None")
    return value


type Check = Callable[[str, Any], Any]
# Each field's default, and the check that every value for it passes.
FIELDS: dict[str, tuple[Any, Check]] = {
    "count": (1, lambda name, value: checks.span(name, value, 0, MAX_COUNT)),
    "speed": ((2, 4), lambda name, value: checks.span(name, value, 0, MAX_SPEED)),
    "spread": (30, lambda name, value: checks.number(name, value, 0, 180)),
    "size": ((0.02, 0.07), lambda name, value: checks.span(name, value, 0.001, 0.5)),
    "height": (0.6, lambda name, value: checks.span(name, value, 0, 100)),
    "lift": (0, lambda name, value: checks.span(name, value, -MAX_SPEED, MAX_SPEED)),
    "volume": (0.125, lambda name, value: checks.number(name, value, 0, 255)),
    "kind": (None, lambda name, value: None if value is None else name_or_kind(name, value)),
    "direction": (None, lambda name, value: None if value is None else checks.vector(name, value)),
    "rate": (1, lambda name, value: checks.number(name, value, 0, 1000)),
    "jitter": (0, lambda name, value: checks.number(name, value, 0, 1)),
    "update": (None, _function),
}


def checked_field(name: str, value: Any, own_fields: Mapping[str, Any]) -> Any:
    """Check one field's value. A preset's own fields take anything, or a number for a number."""
    if name in FIELDS:
        return FIELDS[name][1](name, value)
    if name not in own_fields:
        raise unknown_name("preset field", name, FIELDS.keys() | own_fields.keys())
    if type(own_fields[name]) in (int, float):
        checks.number(name, value, -1e15, 1e15)
    return value


class Preset(Mapping[str, Any]):
    """A spray's fields, read-only. With an `update` function it may have fields of its own."""

    def __init__(self, /, **fields: Any) -> None:
        self._fields = {name: check(name, default) for name, (default, check) in FIELDS.items()}
        self._fields = self.merged(fields)

    def merged(self, overrides: Mapping[str, Any]) -> dict[str, Any]:
        """The fields with checked overrides laid over them."""
        fields = self._fields.copy()
        known = {**overrides, **fields} if overrides.get("update") else fields
        for name, value in overrides.items():
            fields[name] = checked_field(name, value, known)
        return fields

    def but(self, /, **overrides: Any) -> Preset:
        """A copy with some fields changed."""
        preset = Preset()
        preset._fields = self.merged(overrides)
        return preset

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"Preset({', '.join(f'{name}={value!r}' for name, value in self.items())})"


def heartbeat(emitter: Any, time: float) -> None:
    """Swing the emitter's strength, `beats` times a second."""
    pulse = 1 + emitter.swing * math.sin(math.tau * emitter.beats * time)
    emitter.strength = min(max(0.0, pulse), MAX_STRENGTH)


def slowing(emitter: Any, time: float) -> None:
    """Slow evenly to a stop over `fade` seconds."""
    if time >= emitter.fade:
        emitter.stop()
    else:
        emitter.flow = 1 - time / emitter.fade


# fmt: off
BUILT_IN_PRESETS = {
    "hit": Preset(count=(12, 18), speed=(3.6, 6), spread=26, size=(0.022, 0.1), lift=(0.5, 4.5),
                  rate=2),
    "burst": Preset(count=(40, 48), speed=(1, 6), spread=80, size=(0.017, 0.095),
                    height=(0.3, 0.9), lift=(0.5, 5.6), volume=0.04),
    "mist": Preset(count=(70, 90), speed=(0.6, 5.5), spread=38, size=(0.008, 0.022),
                   height=(0.5, 0.9), lift=(0, 2.6), volume=0.02, rate=3),
    "drip": Preset(count=1, speed=(0, 0.5), spread=180, size=(0.045, 0.075), height=0.6, volume=1,
                   rate=3, jitter=0.6),
    "trail": Preset(count=(1, 2), speed=(0.1, 1.2), spread=180, size=(0.022, 0.06), height=0.2,
                    volume=0.25, rate=12, jitter=0.4),
    "jet": Preset(count=5, speed=(6, 9.4), spread=3, size=(0.025, 0.06), height=0.8,
                  lift=(2, 2.6), volume=0.3, rate=20),
    "fountain": Preset(count=4, speed=(0.5, 1.7), spread=180, size=(0.022, 0.065), height=0.7,
                       lift=(4.8, 6.2), volume=0.35, rate=20, update=heartbeat, beats=1.3,
                       swing=0.35),
    "bleed": Preset(count=(1, 3), speed=(0.3, 2.2), spread=35, size=(0.03, 0.07), lift=(0, 1.5),
                    volume=1, rate=12, jitter=0.5, update=slowing, fade=8),
}
# fmt: on
