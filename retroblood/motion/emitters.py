"""Running sources of blood."""

from typing import Any

import numpy as np

from retroblood import checks
from retroblood.config.presets import MAX_STRENGTH, Check, checked_field
from retroblood.motion.anchors import Anchor
from retroblood.motion.drops import TICK
from retroblood.motion.sprays import Sprays
from retroblood.store.store import Store

CONTROLS: dict[str, Check] = {
    "enabled": checks.flag,
    "strength": lambda name, value: checks.number(name, value, 0, MAX_STRENGTH),
    "flow": lambda name, value: checks.number(name, value, 0, MAX_STRENGTH),
    "age": checks.number,
}


class Emitter:
    """Sprays `rate` times a second. Every field of its preset is an attribute, and can change.

    So can `origin`, `enabled`, `strength` (which scales the speed), `flow` (which scales the
    rate) and `age` in seconds. A pickled or deep-copied emitter keeps its fields and is stopped.
    """

    enabled: bool
    strength: float
    flow: float
    age: float
    _fields: dict[str, Any]
    _anchor: Anchor
    _store: Store
    _sprays: Sprays
    _dice: np.random.Generator
    _owed: float
    _stopped: bool

    def __init__(
        self,
        origin: Any,
        fields: dict[str, Any],
        store: Store,
        sprays: Sprays,
        dice: np.random.Generator,
    ) -> None:
        controls = {"enabled": True, "strength": 1.0, "flow": 1.0, "age": 0.0}
        for name in CONTROLS.keys() & fields.keys():
            controls[name] = CONTROLS[name](name, fields.pop(name))
        anchor = Anchor("origin", origin)
        store.kind_id(fields["kind"])
        self.__dict__.update(controls, _fields=fields, _anchor=anchor, _owed=1.0, _stopped=False)
        self.__dict__.update(_store=store, _sprays=sprays, _dice=dice)

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["_fields"][name]
        except KeyError:
            raise AttributeError(f"an emitter has no field {name!r}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name in CONTROLS:
            self.__dict__[name] = CONTROLS[name](name, value)
        elif name == "origin":
            self.__dict__["_anchor"] = Anchor(name, value)
        else:
            value = checked_field(name, value, self._fields)
            if name == "kind" and not self._stopped:
                self._store.kind_id(value)
            self._fields[name] = value

    def __getstate__(self) -> dict[str, Any]:
        state = {name: self.__dict__[name] for name in (*CONTROLS, "_anchor")}
        return state | {"_fields": self._fields.copy(), "_stopped": True}

    @property
    def origin(self) -> Any:
        return self._anchor.source

    @property
    def running(self) -> bool:
        """False once it is stopped, or what it follows has been killed or collected."""
        return not (self._stopped or self._anchor.is_gone())

    def stop(self) -> None:
        self.__dict__["_stopped"] = True

    def emit(self) -> None:
        """Spray once, now, whatever the rate and even if not enabled."""
        position = None if self._stopped else self._anchor.position()
        if position is not None and self._store.config.gore:
            self._spray(position, 1)

    def _spray(self, position: checks.Point, times: int) -> None:
        fields, sprays = self._fields, self._sprays
        kind = self._store.kind_id(fields["kind"])
        aim = fields["direction"]
        sprays.add(sprays.make(position, aim, fields, kind, strength=self.strength, share=times))

    def tick(self) -> None:
        """Run for one tick. The simulation calls this."""
        state, fields = self.__dict__, self._fields
        position = self._anchor.position()
        if position is None:
            self.stop()
            return
        time = self.age
        state["age"] = round(time + TICK, 9)
        if fields["update"]:
            fields["update"](self, time)
        rate = fields["rate"] * self.flow
        if self._stopped or not (self.enabled and rate):
            return
        owed, times = self._owed, 0
        while owed >= 1 - 1e-9:
            times += 1
            owed -= 1 + (fields["jitter"] and fields["jitter"] * (2 * self._dice.random() - 1))
        state["_owed"] = owed + rate * TICK
        if times:
            self._spray(position, times)
