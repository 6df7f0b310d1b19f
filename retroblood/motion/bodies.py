"""Bodies that bleed from their wounds, in time with the heart, until they are empty."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from retroblood import checks
from retroblood.checks import Point
from retroblood.config import Kind, Preset
from retroblood.level.rays import in_sight
from retroblood.motion.anchors import Anchor
from retroblood.motion.drops import TICK
from retroblood.motion.sprays import Sprays
from retroblood.store.store import Store

ML_PER_UNIT = 5
BULLET = 9.0  # mm: the hole for which the figures below hold
FLOW = 170.0  # ml a second through that hole, at a pressure of 1
JET_SPEED = 6.0  # tiles a second, likewise
JET_SPREAD = 7.0  # degrees, likewise
SWING = 0.6  # of the pressure, either way, with each beat
RELIEF = 0.15  # how much each other such hole takes off a wound's pressure
_DROPS_PER_UNIT = 2.5
_TELEPORT = 40  # tiles a second: no limb moves faster, so no drop inherits more
_WOUND = Preset(size=(0.025, 0.075))


@dataclass(frozen=True)
class Limb:
    """`offset` (tiles across the ground) and `height` place it relative to the body's origin.

    An `origin` of its own makes it follow that instead. `pressure` scales the body's.
    """

    pressure: float = 1.0
    height: float = 0.6
    offset: Point = (0.0, 0.0)
    origin: Any = None

    def __post_init__(self) -> None:
        checks.number("pressure", self.pressure, 0, 10)
        checks.number("height", self.height, 0, 100)
        offset = tuple(
            checks.number("offset", n, -100, 100) for n in checks.vector("offset", self.offset)
        )
        object.__setattr__(self, "offset", offset)
        if self.origin is not None and not isinstance(self.origin, Anchor):
            object.__setattr__(self, "origin", Anchor("origin", self.origin))


HUMANOID = {
    "head": Limb(1.3, 1.0),
    "torso": Limb(1.0, 0.65),
    "left arm": Limb(0.7, 0.6, (-0.2, 0)),
    "right arm": Limb(0.7, 0.6, (0.2, 0)),
    "left leg": Limb(0.45, 0.25, (-0.1, 0)),
    "right leg": Limb(0.45, 0.25, (0.1, 0)),
}


@dataclass(eq=False)
class Wound:
    """Its `size` and `direction` can change while it bleeds."""

    limb: str
    size: float  # the hole's diameter in mm
    direction: Point | None
    owed: float = 0.0  # ml that have flowed but do not yet make a whole unit

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "size":
            value = checks.number(name, value, 0.5, 200)
        elif name == "direction" and value is not None:
            value = checks.vector(name, value)
        super().__setattr__(name, value)

    @property
    def area(self) -> float:
        return (self.size / BULLET) ** 2


class Body:
    """Make one with `Blood.body`. Volumes are in ml, and five make one unit of the store.

    A pickled or deep-copied body keeps its volume and wounds, and is stopped.
    """

    def __init__(
        self,
        origin: Any,
        volume: float,
        heart_rate: float,
        limbs: Mapping[str, Limb] | None,
        kind: str | Kind | None,
        store: Store,
        sprays: Sprays,
    ) -> None:
        self._anchor = Anchor("origin", origin)
        self.capacity = self._volume = checks.number("volume", volume, ML_PER_UNIT, 1e7)
        self.heart_rate = heart_rate
        if not (limbs is None or (isinstance(limbs, Mapping) and limbs)):
            raise checks.wrong_type("limbs", limbs, "a dictionary of names and Limbs")
        self.limbs = {
            checks.text("limbs", name): checks.instance("limbs", limb, Limb)
            for name, limb in (limbs or HUMANOID).items()
        }
        store.kind_id(kind)
        self.wounds: list[Wound] = []
        self._stopped = False
        self._kind, self._store, self._sprays = kind, store, sprays
        self._beat = 0.0
        self._places: dict[str, Point] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_store": None, "_sprays": None, "_stopped": True}

    @property
    def running(self) -> bool:
        """False once it is stopped, or what it follows has been killed or collected."""
        return not (self._stopped or self._anchor.is_gone())

    @property
    def volume(self) -> float:
        """The ml left. Set it to heal, or to restore a saved game."""
        return self._volume

    @volume.setter
    def volume(self, ml: float) -> None:
        self._volume = checks.number("volume", ml, 0, self.capacity)

    @property
    def heart_rate(self) -> float:
        """Beats a minute. At 0 the pressure is steady."""
        return self._heart_rate

    @heart_rate.setter
    def heart_rate(self, beats: float) -> None:
        self._heart_rate = checks.number("heart_rate", beats, 0, 600)

    @property
    def pressure(self) -> float:
        """The share of blood left, pulsing with the beat."""
        pulse = 1 + SWING * math.sin(math.tau * self._beat) * bool(self._heart_rate)
        return self._volume / self.capacity * pulse

    def pressure_at(self, wound: Wound) -> float:
        """The body's pressure times the limb's, less what the other wounds take from it."""
        return self._pressure_at(wound, sum(other.area for other in self.wounds))

    def _pressure_at(self, wound: Wound, open_area: float) -> float:
        others = max(0, open_area - wound.area)
        return self.pressure * self.limbs[wound.limb].pressure / (1 + RELIEF * others)

    def wound(
        self, limb: str | None = None, direction: checks.PointLike = None, size: float = BULLET
    ) -> Wound:
        """Open a hole `size` mm across, which bleeds towards `direction`."""
        usual = "torso" if "torso" in self.limbs else next(iter(self.limbs))
        name = checks.choice("limb", usual if limb is None else limb, self.limbs)
        wound = Wound(name, size, direction)
        self.wounds.append(wound)
        return wound

    def heal(self, wound: Wound | None = None) -> None:
        """Close one wound, or all."""
        checks.optional("wound", wound, Wound)
        self.wounds = [other for other in self.wounds if wound and other is not wound]

    def stop(self) -> None:
        self._stopped = True

    def tick(self) -> None:
        """Run for one tick. The simulation calls this."""
        origin = self._anchor.position()
        if origin is None:
            self.stop()
            return
        self._beat = (self._beat + self._heart_rate / 60 * TICK) % 1
        before = self._places
        wounds = self.wounds if self._volume else []
        self._places = {name: self._place(name, origin) for name in {w.limb: 0 for w in wounds}}
        open_area = sum(wound.area for wound in wounds)
        for wound in wounds:
            place = self._places[wound.limb]
            self._bleed(wound, self._pressure_at(wound, open_area), place, before.get(wound.limb))

    def _place(self, name: str, origin: Point) -> Point:
        limb, level = self.limbs[name], self._store.level
        if limb.origin and (own := limb.origin.position()):
            return own  # type: ignore[no-any-return]
        across, down = level.projection.unit
        # In side view the origin is the middle of the body, and height is simply up the screen.
        up = (limb.height - 0.6) * down if level.view == "side" else 0
        place = origin[0] + limb.offset[0] * across, origin[1] + limb.offset[1] * down - up
        # An arm held against a thin wall must not bleed on its far side.
        return place if place == origin or in_sight(level.terrain, *origin, *place) else origin

    def _bleed(self, wound: Wound, pressure: float, place: Point, last: Point | None) -> None:
        wound.owed += FLOW * wound.area * math.sqrt(pressure) * TICK
        units = int(min(wound.owed, self._volume) / ML_PER_UNIT)
        if not units:
            if wound.owed >= self._volume:  # the dregs, too few for a unit
                self._volume = wound.owed = 0.0
            return
        wound.owed %= ML_PER_UNIT
        self._volume -= units * ML_PER_UNIT
        narrowness = BULLET / wound.size
        speed = min(JET_SPEED * pressure * math.sqrt(narrowness), 40)
        last = last or place
        carry = (place[0] - last[0]) / TICK, (place[1] - last[1]) / TICK
        if math.hypot(*carry) > _TELEPORT * self._store.rise:
            carry = 0.0, 0.0
        count = min(units * (1 + (_DROPS_PER_UNIT - 1) * min(pressure, 1)), 60)
        fields = _WOUND.merged(
            {
                "count": count,
                "speed": (0.85 * speed, 1.15 * speed),
                "lift": (0.15 * speed, 0.3 * speed),
                "spread": min(180, JET_SPREAD / narrowness),
                "height": self.limbs[wound.limb].height,
            }
        )
        kind, sprays = self._store.kind_id(self._kind), self._sprays
        sprays.add(sprays.make(place, wound.direction, fields, kind, carry=carry, volume=units))
