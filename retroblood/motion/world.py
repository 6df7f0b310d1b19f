"""The simulation: a fixed clock, and the order in which things move on each tick."""

import math
import weakref
from collections.abc import Callable

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.config import Config
from retroblood.level import Level
from retroblood.motion import drops as air
from retroblood.motion import props
from retroblood.motion.bodies import Body
from retroblood.motion.emitters import Emitter
from retroblood.motion.events import Event, Landing, LimitHit
from retroblood.motion.floors import Floors
from retroblood.motion.pools import Pools
from retroblood.motion.runs import Runs, ticks_due
from retroblood.motion.sprays import Sprays
from retroblood.motion.tracks import Tracks
from retroblood.motion.walls import Walls, flown
from retroblood.store import removal
from retroblood.store.clock import TICKS_PER_SECOND
from retroblood.store.store import Store

_SLACK = 1e-6  # of a tick: summed floats would otherwise lose one a second at 30 and 120 fps
_TRIM_AFTER = 0.3 - _SLACK  # of a tick: at 60 fps, the frame after it
_DOWNPOUR = 2500  # drops: with more, four ticks' evictions would make a frame stutter
_SETTLING_TICKS = 3 * TICKS_PER_SECOND
_LONGEST_PAUSE = 1 << 24  # ticks
_LAST_TICK = 1 << 30  # years of pauses would otherwise overflow a mark's 32 bits
_EVERY_PERIOD = 3360  # ticks: a multiple of every period that a chore has


class World:
    def __init__(self, level: Level, config: Config, dice: np.random.Generator) -> None:
        self.level, self.config, self.dice = level, config, dice
        self.store = store = Store(level, config)
        self.drops = air.Drops(store)
        self.sprays = Sprays(store, dice)
        self.pools = Pools(store, dice)
        self.floors = Floors(store, self.pools)
        self.runs = Runs(store, dice, self.floors)
        self.pools.edges = weakref.proxy(self.runs)  # a cycle would keep old levels in memory
        self.walls = Walls(store, dice, self.floors, self.runs)
        self.tracks = Tracks(store)
        self.sources: list[Emitter | Body] = []
        self.carriers: list[props.Carrier] = []
        self.between = 0.0  # how far time has gone towards the next tick, from 0 to 1
        self.events: list[Event] | None = None  # a list only while someone listens
        self.errors: list[Exception] = []  # raised by the game's own functions during a tick
        self._settings = config.revision
        self._terrain = level.terrain.revision
        self._limits_told = 0, 0

    def catch_up(self) -> None:
        """Take in whatever the game has changed in the settings or the level."""
        terrain = self.level.terrain
        if self._settings == self.config.revision and self._terrain == terrain.revision:
            return
        self.store.marks.trim()
        if self._terrain != terrain.revision:
            for changed in terrain.changed_since(self._terrain):
                removal.prune(self.store, changed)
        if self._settings != self.config.revision:
            self.store.config = self.config
            self.store.apply_settings()
            self.drops.apply_settings()
            removal.enforce_caps(self.store, everywhere=True)
            self.sprays.clip()
        self._settings, self._terrain = self.config.revision, terrain.revision
        self.drops.aim()

    def use(self, config: Config) -> None:
        self.config, self._settings = config, -1
        self.catch_up()

    def advance(self, seconds: float) -> None:
        due = self.between + min(seconds * TICKS_PER_SECOND, _LONGEST_PAUSE)
        ticks = int(due + _SLACK)
        self.between = due - ticks
        if ticks:
            played = min(ticks, TICKS_PER_SECOND + 1)
            for _ in range(played):
                self._tick()
            if ticks > played:
                self._skip(ticks - played)
        if self.between > _TRIM_AFTER:
            self._trim_if_due()
        self._tell_limits()

    def _trim_if_due(self) -> None:
        """Evict marks before the next tick, on a frame of its own if there is one.

        Calls that change marks trim them first and last, so when this happens decides nothing.
        """
        period = 2 if len(self.drops) > _DOWNPOUR else removal.CHORE_TICKS
        if self.store.clock.tick % period == 0:
            self.store.marks.trim()

    def take_turn(self, seconds: float) -> None:
        """Time passes, and then whatever is still in the air lands."""
        self.advance(seconds)
        with self.store.marks.at_limit():
            self.tracks.tread()
            self._settle(_SETTLING_TICKS)
        self._tell_limits()

    def idle(self) -> None:
        """With no gore nothing runs, but what the game has finished with must still be let go."""
        self.sources = [source for source in self.sources if source.running]
        self._follow_props()

    def _settle(self, most: int) -> int:
        """Tick with no new blood until nothing moves. Returns how many ticks that took."""
        for ticks in range(most):
            if not (
                len(self.drops) or self.runs.active or self.sprays.drops or self.sprays.delayed
            ):
                return ticks
            self._tick(sources=False)
        return most

    def _skip(self, ticks: int) -> None:
        """After a long pause, finish what was moving in bounded work, and let the rest dry."""
        ticks -= self._settle(min(ticks, _SETTLING_TICKS))
        while ticks:
            stride = ticks
            if self.pools.active:
                longest = max(pool.ticks for pool in self.pools.active)
                stride = min(ticks, max(TICKS_PER_SECOND, longest // 16))
            self.store.pass_time(stride)
            self.pools.spread(everywhere=True)
            self.runs.settle()
            removal.enforce_caps(self.store, everywhere=True)
            ticks -= stride
        removal.fade(self.store, everywhere=True)
        self.tracks.forget_idle()
        self.store.refresh_ages()
        self.launch_waiting()
        waiting = self.pools.active or self.sprays.delayed or self.store.fade_order
        if self.store.clock.tick > _LAST_TICK and not waiting:
            self.tracks.clear()
            self.store.wind_back_ticks(_LAST_TICK // 2 // _EVERY_PERIOD * _EVERY_PERIOD)

    def _tick(self, sources: bool = True) -> None:
        store = self.store
        self._trim_if_due()
        if self.sources and sources:
            self._run_sources()
        store.pass_time(1)
        tick = store.clock.tick
        caught = self._move_props() if self.carriers else 0
        due = ticks_due(tick, len(self.drops))
        if arrivals := self.drops.arrive(may_wait=tick % 2 == 1 and not caught):
            self._land(*arrivals)
        self.tracks.tread()
        if self.pools.active:
            self.pools.spread()
        if self.runs.active and due:
            self.runs.advance(due)
        if self.walls.dripping and due:
            self.walls.drip(due)
        self.runs.settle()
        store.puddles.show_due(tick)
        if store.marks.crowded:
            removal.enforce_caps(store)
        removal.fade(store)
        if tick % TICKS_PER_SECOND == 0:
            self.tracks.forget_idle()
            store.refresh_ages()
        if (launched := self.sprays.launch()) is not None:
            self.runs.waiting.append(launched)
        self.launch_waiting()

    def launch_waiting(self) -> None:
        self.drops.aim(*self.runs.waiting)
        self.runs.waiting.clear()

    def guarded(self, action: Callable[..., object], *arguments: object) -> None:
        """The game's own code runs here. If it raises, the tick is finished before it hears."""
        try:
            action(*arguments)
        except Exception as error:
            self.errors.append(error)

    def _run_sources(self) -> None:
        for source in list(self.sources):
            if source.running:
                self.guarded(source.tick)
        self.sources = [source for source in self.sources if source.running]
        self.catch_up()

    def _follow_props(self) -> None:
        for carrier in list(self.carriers):
            self.guarded(carrier.follow)
        self.carriers = [carrier for carrier in self.carriers if carrier.row]

    def _move_props(self) -> int:
        """Returns how many drops they caught."""
        self._follow_props()
        catching = [carrier for carrier in self.carriers if carrier.anchor and carrier.height]
        if not (catching and len(self.drops)):
            return 0
        caught = props.catch(self.store, catching, self.drops)
        self._tell("prop", caught)
        return int(caught.shape[1])

    def _land(self, drops: Array, outcome: Array) -> None:
        if self.level.view == "side":
            met = self.walls.strike_side(drops, outcome)
            for surface, group in met if self.events is not None else ():
                self._tell(surface, group)
            return
        if len((outcome > air.LANDED).nonzero()[0]):
            struck, down = (outcome >= air.STRUCK).nonzero()[0], outcome == air.LANDED
            self._tell("wall", drops.take(struck, 1))
            if len(lost := (outcome == air.LOST).nonzero()[0]):
                self.store.ledger.removed += air.volume_of(drops.take(lost, 1))
            down[self.walls.strike_upright(drops, struck)] = True
            drops = drops.compress(down, 1)
        if drops.size:
            landed, swallowed = self.floors.land(drops)
            if self.events is not None:
                self._tell("floor", flown(landed))
                self._tell("absorb", flown(swallowed))

    def _tell(self, surface: str, drops: Array) -> None:
        if self.events is not None and drops.size:
            positions = drops[: air.Z].T.astype(np.float64)
            x, y = positions[drops[air.SIZE].argmax()].tolist()
            self.events.append(Landing(surface, len(positions), (x, y), positions))

    @property
    def limits_hit(self) -> tuple[int, int]:
        return self.sprays.clipped + self.drops.clipped, self.store.ledger.evicted

    def listen(self) -> None:
        if self.events is None:
            self.events, self._limits_told = [], self.limits_hit

    def _tell_limits(self) -> None:
        if self.events is None:
            return
        names = ("max_drops", "block_cap")
        for name, total, told in zip(names, self.limits_hit, self._limits_told, strict=True):
            if total > told:
                self.events.append(LimitHit(name, total - told))
        self._limits_told = self.limits_hit

    def retire(self) -> None:
        """Another world has taken this one's place, so what the game holds of it stops."""
        for source in self.sources:
            source.stop()
        for carrier in self.carriers:
            carrier.remove()

    def clean(self, box: Box | None) -> None:
        """Wipe a box of map pixels and stop the pools that start in it, or wipe everything."""
        self.store.marks.trim()
        removal.clean(self.store, box)
        self.store.refresh_ages()
        if box is None:
            self.pools.active.clear()
            self.runs.active.clear()
            self.walls.dripping.clear()
            self.sprays.clear()
            self.tracks.clear()
            self.drops.keep(slice(0))
            self.drops.aim()
            return
        self.pools.active = [p for p in self.pools.active if not box.holds(*np.array([p.x, p.y]))]
        for carrier in self.carriers:
            self.guarded(carrier.follow)
            carrier.clean(box)

    def fade(self, seconds: float) -> None:
        self.pools.active.clear()
        self.runs.active.clear()
        self.store.marks.trim()
        removal.order_fade(self.store, math.ceil(seconds * TICKS_PER_SECOND))
