"""The facade that games call. It checks arguments and wires the rooms together."""

import functools
import io
import warnings
import weakref
from collections.abc import Callable, Mapping
from typing import IO, Any

import numpy as np
import pygame

from retroblood import checks
from retroblood.box import Box
from retroblood.checks import Point, PointLike, RectLike
from retroblood.config import Config, Kind, Preset
from retroblood.config.kinds import name_or_kind
from retroblood.files import FilePath
from retroblood.level import Level
from retroblood.motion import blows, props
from retroblood.motion.bodies import Body, Limb
from retroblood.motion.emitters import CONTROLS, Emitter
from retroblood.motion.events import Event
from retroblood.motion.world import World
from retroblood.palette import LightTable, Palette
from retroblood.render.backdrop import Backdrop
from retroblood.render.painter import Painter
from retroblood.sprites.props import Prop
from retroblood.stats import Sample, Stats, sample_at, stats_of
from retroblood.store.store import Store
lazy from retroblood.hosts.pyscroll import Attachment
lazy from retroblood.motion import saves
lazy from retroblood.render.by_tile import TileFrame, tile_frame
lazy from retroblood.render.debug import draw_debug
lazy from retroblood.sprites.chips import bone_of
lazy from retroblood.sprites.death import Death

MAX_VOLUME = 10_000
_SUSPECT_UPDATES = 10


def _direction(value: PointLike) -> Point | None:
    return None if value is None else checks.vector("direction", value)


class Blood:
    """All the blood of one level. Positions are map pixels; presets are in tiles and seconds."""

    def __init__(
        self,
        level: Level,
        *,
        palette: Palette | None = None,
        lights: LightTable | None = None,
        config: Config | None = None,
        seed: int | None = None,
    ) -> None:
        checks.instance("level", level, Level)
        config = Config() if config is None else checks.instance("config", config, Config)
        if seed is not None:
            seed = checks.whole("seed", seed, -(2**128), 2**128) % 2**129
        self._world = World(level, config, np.random.Generator(np.random.PCG64(seed)))
        self._painter = Painter(self._world)
        self.palette, self.lights = palette, lights
        self._painter.warm()
        self._listeners: list[Callable[[Event], object]] = []
        self._whole_updates = 0

    @property
    def level(self) -> Level:
        return self._world.level

    @property
    def store(self) -> Store:
        """The tiles' `amount`, `color` and `age`."""
        self._world.catch_up()
        return self._world.store

    @property
    def config(self) -> Config:
        return self._world.config

    @config.setter
    def config(self, config: Config) -> None:
        self._world.use(checks.instance("config", config, Config))

    @property
    def visible(self) -> bool:
        """Off, nothing is drawn and the blood goes on underneath."""
        return self._painter.visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        is_bit = checks.is_integer(visible) and visible in (0, 1)
        self._painter.visible = bool(visible) if is_bit else checks.flag("visible", visible)

    @property
    def palette(self) -> Palette | None:
        """Set it when the level's palette changes. The blood already there keeps its colour."""
        return self._painter.palette

    @palette.setter
    def palette(self, palette: Palette | None) -> None:
        self._painter.palette = checks.optional("palette", palette, Palette)

    @property
    def lights(self) -> LightTable | None:
        return self._painter.lights

    @lights.setter
    def lights(self, lights: LightTable | None) -> None:
        self._painter.lights = checks.optional("lights", lights, LightTable)

    def spray(
        self,
        pos: PointLike,
        direction: PointLike = None,
        preset: str | Preset = "hit",
        **overrides: Any,
    ) -> None:
        """Throw drops from a wound. `overrides` replace the preset's fields for this call."""
        origin, fields = checks.point("pos", pos), self._fields(preset, overrides)
        aim = fields["direction"] if direction is None else checks.vector("direction", direction)
        if (kind := self._begin(fields["kind"])) is not None:
            sprays = self._world.sprays
            sprays.add(sprays.make(origin, aim, fields, kind))

    def kill(
        self,
        pos: PointLike,
        direction: PointLike = None,
        *,
        death: Death | None = None,
        **overrides: Any,
    ) -> None:
        """A burst, then a pool from under the body. With a `Death`, the burst follows its cuts."""
        origin, aim = checks.point("pos", pos), _direction(direction)
        fields, world = self._fields("burst", overrides), self._world
        wanted = fields["kind"]
        if death is not None:
            checks.instance("death", death, Death)
            wanted = wanted or death.kind_in(world.config)
        if (kind := self._begin(wanted)) is None:
            return
        if death is None:
            blows.burst(world, origin, aim, fields, kind)
        else:
            blows.spurt(world, origin, aim, fields, kind, death.spurts)
        with world.store.marks.at_limit():
            blows.pour(world, origin, kind, world.config.pool_volume, world.config.pool_time)

    def chips(
        self, pos: PointLike, direction: PointLike, sprite: pygame.Surface, **overrides: Any
    ) -> None:
        """A hit on something that does not bleed: chips of the sprite's brightest colour."""
        self.spray(pos, direction, "hit", **{"count": (5, 9), "kind": bone_of(sprite)} | overrides)

    def pool(
        self,
        pos: PointLike,
        *,
        kind: Any = None,
        volume: int | None = None,
        seconds: float | None = None,
    ) -> None:
        """A pool that spreads for `seconds`. 255 units of `volume` cover a tile."""
        origin, config = checks.point("pos", pos), self.config
        volume = checks.whole(
            "volume", config.pool_volume if volume is None else volume, 0, MAX_VOLUME
        )
        seconds = checks.number("seconds", config.pool_time if seconds is None else seconds, 0, 120)
        if (kind_id := self._begin(_kind(kind))) is not None:
            with self._world.store.marks.at_limit():
                blows.pour(self._world, origin, kind_id, volume, seconds)

    def splat(
        self,
        pos: PointLike,
        direction: PointLike = None,
        *,
        kind: Any = None,
        volume: int = 90,
        dry: bool = False,
    ) -> None:
        """A stain at once. `dry` lays an old one, for when a level is built."""
        origin, aim = checks.point("pos", pos), _direction(direction)
        volume, dry = checks.whole("volume", volume, 0, MAX_VOLUME), checks.flag("dry", dry)
        if (kind_id := self._begin(_kind(kind))) is not None and volume:
            with self._world.store.marks.at_limit():
                blows.splat(self._world, origin, aim, kind_id, volume, dry)

    def walk(self, walker: object, pos: PointLike) -> None:
        """Call every frame with the walker's feet. Wet blood leaves prints behind it."""
        x, y = checks.point("pos", pos)
        if self._world.config.gore:
            self._world.tracks.move(walker, x, y, False)

    def drag(self, thing: object, pos: PointLike) -> None:
        """Like `walk`, for something dragged. Wet blood leaves a smear behind it."""
        x, y = checks.point("pos", pos)
        if self._world.config.gore:
            self._world.tracks.move(thing, x, y, True)

    def emitter(self, origin: Any, preset: str | Preset, **overrides: Any) -> Emitter:
        """A running source on a point, an object with `.rect` or `.pos`, or a function."""
        controls = {name: overrides.pop(name) for name in CONTROLS.keys() & overrides.keys()}
        fields, world = self._fields(preset, overrides), self._world
        emitter = Emitter(origin, fields | controls, world.store, world.sprays, world.dice)
        world.sources.append(emitter)
        return emitter

    def body(
        self,
        origin: Any,
        *,
        volume: float = 5000,
        heart_rate: float = 80,
        limbs: Mapping[str, Limb] | None = None,
        kind: Any = None,
    ) -> Body:
        """A body that bleeds from its wounds. With no `limbs` it is a humanoid."""
        world = self._world
        body = Body(origin, volume, heart_rate, limbs, _kind(kind), world.store, world.sprays)
        world.sources.append(body)
        return body

    def prop(
        self,
        source: Any,
        *,
        angle: float = 0,
        height: float = 1.5,
        base: float | None = None,
        name: str | None = None,
    ) -> Prop:
        """A box that catches drops up to `height` tiles and carries their stains.

        `source` is a rectangle, or an object whose `.rect` it follows. For art that stands
        upright, `base` is how many pixels at the bottom of the rectangle are its footprint.
        A `name` lets it keep its stains through a save.
        """
        world = self._world
        carrier = props.attach(world.store, world.carriers, source, angle, height, base, name)
        return Prop(carrier, self._painter)

    def skin(self, sprite: Any, *, name: str | None = None) -> Prop:
        """Stains for a sprite, which catches no drops: `stain` it, and draw `stained(frame)`."""
        image = sprite if isinstance(sprite, pygame.Surface) else None
        source = sprite if image is None else image.get_rect()
        carrier = props.attach(self._world.store, self._world.carriers, source, 0, 0, None, name)
        skin = Prop(carrier, self._painter, image)
        if name is None and not hasattr(source, "rect"):  # nothing else would ever end it
            carrier.holder = weakref.ref(skin)
        return skin

    def clean(self, rect: RectLike = None) -> None:
        """Wipe a rectangle of map pixels, or everything, drops in the air included."""
        box = None if rect is None else Box.around(*checks.rectangle("rect", rect))
        self._world.catch_up()
        if box is None or box.area:
            self._world.clean(box)
        self._raise_errors()

    def fade(self, seconds: float | None = None) -> None:
        """Fade every stain away, starting now, over `seconds` or the `fade_time` setting."""
        seconds = self.config.fade_time if seconds is None else seconds
        self._world.fade(checks.number("seconds", seconds, 0, 600))

    def update(self, dt: float) -> None:
        """Advance by the seconds since the last call."""
        if not (type(dt) is float and 0 <= dt < 2):
            dt = checks.number("dt", dt)
            self._suspect_milliseconds(dt)
        elif self._whole_updates > 0:
            self._whole_updates = 0
        world = self._world
        world.catch_up()
        if world.config.gore:
            world.advance(dt)
        else:
            world.idle()
        if world.events or world.errors:
            self._tell_listeners()

    def turn(self, turns: int = 1, seconds: float = 1.0) -> None:
        """Advance a turn-based game by whole turns, each of `seconds`, and let drops land."""
        seconds = checks.whole("turns", turns, 0, 10**9) * checks.number("seconds", seconds, 0, 1e6)
        world = self._world
        world.catch_up()
        if world.config.gore and turns:
            world.take_turn(seconds)
        else:
            world.idle()
        self._tell_listeners()

    def draw_stains(
        self,
        surface: pygame.Surface,
        camera: PointLike = (0, 0),
        *,
        scale: Any = 1,
        light: Any = None,
        pixel_light: Any = None,
    ) -> None:
        """Draw after the map and before the sprites, on a floor repainted since the last call."""
        self._painter.draw_stains(self._painter.frame(surface, camera, scale, light, pixel_light))

    def draw_drops(
        self,
        surface: pygame.Surface,
        camera: PointLike = (0, 0),
        *,
        scale: Any = 1,
        light: Any = None,
        pixel_light: Any = None,
    ) -> None:
        """Draw after the sprites, and before fog or night."""
        self._painter.draw_drops(self._painter.frame(surface, camera, scale, light, pixel_light))

    def backdrop(self, image: pygame.Surface) -> Backdrop:
        """For a map that is one image: its `draw` is the quickest way to a bloody floor."""
        return Backdrop(image, self._painter)

    def by_tile(
        self,
        surface: pygame.Surface,
        camera: PointLike = (0, 0),
        *,
        scale: Any = 1,
        light: Any = None,
        pixel_light: Any = None,
    ) -> TileFrame:
        """One frame's blood in pieces, for a game that sorts its tiles and sprites by depth."""
        frame = self._painter.frame(surface, camera, scale, light, pixel_light)
        return tile_frame(self._painter, frame)

    def attach(self, renderer: Any, **options: Any) -> Attachment:
        """Make a pyscroll renderer draw the stains and drops as part of its map."""
        return Attachment(self._painter, renderer, **options)

    def draw_debug(
        self,
        surface: pygame.Surface,
        camera: PointLike = (0, 0),
        *,
        scale: Any = 1,
        show: str = "level",
    ) -> None:
        """Overlay the "level" (walls, water, props) or the "store" (tile bytes, block caps)."""
        draw_debug(self._world, self._painter.frame(surface, camera, scale, None, None), show)

    def at(self, pos: PointLike, radius: float = 0) -> Sample:
        """How much blood is at a place or within `radius` tiles, of what kind, and is it wet."""
        position, radius = checks.point("pos", pos), checks.number("radius", radius, 0, 8192)
        self._world.catch_up()
        return sample_at(self._world, position, radius)

    def stats(self) -> Stats:
        self._world.catch_up()
        return stats_of(self._world)

    def listen(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Hear of each `Landing` and `LimitHit` after the update. Returns a way to stop."""
        if not callable(listener):
            raise checks.wrong_type("listener", listener, "a function of one event")
        entry = functools.partial(listener)  # its own, should one function listen twice
        self._listeners.append(entry)
        self._world.listen()

        def stop() -> None:
            if entry in self._listeners:
                self._listeners.remove(entry)
            if not self._listeners:
                self._world.events = None

        return stop

    def save(self, file: FilePath | IO[bytes]) -> None:
        """Write everything that a player would see, to a path or a binary file."""
        self._world.catch_up()
        saves.save(self._world, file)

    def load(self, file: FilePath | IO[bytes]) -> None:
        """Replace the blood with a save's.

        Emitters, bodies and props must be made again, and the store's arrays read again.
        """
        world = saves.load(file, self.level, self.config)
        self._world.retire()
        self._world = world
        self._painter.use(world)
        if self._listeners:
            world.listen()

    def __reduce__(self) -> tuple[Any, ...]:
        self._world.catch_up()
        saved = saves.to_bytes(self._world)
        return _revive, (self.level, self.palette, self.lights, self.config, self.visible, saved)

    def _fields(self, preset: str | Preset, overrides: Mapping[str, Any]) -> dict[str, Any]:
        presets = self._world.config.presets
        if type(preset) is str and preset in presets.data:  # type: ignore[attr-defined]
            preset = presets.data[preset]  # type: ignore[attr-defined]
        elif not isinstance(preset, Preset):
            preset = presets[checks.choice("preset", preset, presets)]
        return preset.merged(overrides)

    def _begin(self, kind: str | Kind | None) -> int | None:
        """The last check of a blow. Returns its kind's number, or None if there is no gore."""
        world = self._world
        world.catch_up()
        number = world.store.kind_id(kind)
        return number if world.config.gore else None

    def _suspect_milliseconds(self, dt: float) -> None:
        if self._whole_updates >= 0 and dt not in (0, 1):  # an uncapped clock gives those too
            plausible = 2 <= dt <= 250 and dt.is_integer()
            self._whole_updates = self._whole_updates + 1 if plausible else 0
        if self._whole_updates == _SUSPECT_UPDATES:
            self._whole_updates = -1
            warnings.warn(
                f"dt is {dt:g}, which looks like milliseconds from clock.tick(). update() takes"
                " seconds: pass clock.tick(60) / 1000, or use turn() in a turn-based game",
                RuntimeWarning,
                stacklevel=3,
            )

    def _tell_listeners(self) -> None:
        world = self._world
        events = world.events or []
        if events:
            world.events = []
        for event in events:
            for listener in list(self._listeners):
                world.guarded(listener, event)
        self._raise_errors(world)

    def _raise_errors(self, world: World | None = None) -> None:
        errors = (world or self._world).errors
        if errors:
            del errors[1:]
            raise errors.pop()


def _kind(kind: Any) -> str | Kind | None:
    return None if kind is None else name_or_kind("kind", kind)


def _revive(
    level: Level,
    palette: Palette | None,
    lights: LightTable | None,
    config: Config,
    visible: bool,
    saved: bytes,
) -> Blood:
    blood = Blood(level, palette=palette, lights=lights, config=config)
    blood.visible = visible
    blood.load(io.BytesIO(saved))
    return blood
