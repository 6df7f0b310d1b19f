"""Props and sprites that carry their own stains."""

from typing import Any

import numpy as np
import pygame

from retroblood import checks
from retroblood.arrays import Array
from retroblood.config import Config
from retroblood.config.kinds import name_or_kind
from retroblood.level import Level
from retroblood.motion.anchors import Anchor
from retroblood.motion.props import Carrier, attach
from retroblood.motion.world import World
from retroblood.render.carried import Carried
from retroblood.render.painter import Painter
from retroblood.store import removal, shapes

_OPAQUE = 127


class Prop:
    """A door, crate, lift, cart or sprite. Make one with `Blood.prop` or `Blood.skin`."""

    def __init__(
        self, carrier: Carrier, painter: Painter, image: pygame.Surface | None = None
    ) -> None:
        self._carrier, self._painter, self._image = carrier, painter, image
        self._picture = Carried(painter, carrier)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a removed prop. Give a prop a `name` to keep its stains through a save."""
        return _removed, (self.angle,)

    @property
    def angle(self) -> float:
        """Degrees anticlockwise about its centre, as `pygame.transform.rotate` takes them."""
        return self._carrier.angle

    @angle.setter
    def angle(self, degrees: float) -> None:
        self._carrier.angle = checks.number("angle", degrees, -1e9, 1e9)

    @property
    def is_stained(self) -> bool:
        return bool(len(self._carrier.records))

    def move(self, center: checks.PointLike) -> None:
        """Place a prop that was made from a plain rectangle."""
        self._carrier.center = checks.point("center", center)
        self._carrier.anchor = Anchor("center", self._carrier.center)

    def stain(
        self,
        at: checks.PointLike = None,
        *,
        size: float = 0.12,
        kind: Any = None,
        on: pygame.Surface | None = None,
    ) -> None:
        """Add a blot `size` tiles in radius, `at` a pixel of the unflipped image.

        With no place it goes on a random opaque pixel of `on`, or else of the sprite's image.
        """
        carrier, world = self._carrier, self._painter.world
        image = checks.optional("on", on, pygame.Surface)
        half = np.array(carrier.size if image is None else image.get_size()) // 2
        place = None if at is None else np.array(checks.point("at", at)) - half
        radius = checks.number("size", size, 0.001, 0.5)
        kind = None if kind is None else name_or_kind("kind", kind)
        if not (carrier.row and carrier.store is world.store):
            return
        world.catch_up()
        kind_id = world.store.kind_id(kind)
        if not world.config.gore or world.store.kind_records[kind_id].solid:
            return
        place = self._somewhere(image) if place is None else place
        blot = np.clip([round(shapes.size_for(radius))], 0, shapes.LARGEST_BLOT)
        with world.store.marks.at_limit():
            carrier.stain(place[0], place[1], blot, kind_id)
            removal.enforce_caps(world.store)

    def _somewhere(self, image: pygame.Surface | None) -> Array:
        """A random place on the figure, counted from its centre."""
        dice, anchor = self._painter.world.dice, self._carrier.anchor
        images = image, self._image, getattr(anchor and anchor.source, "image", None)
        image = next((each for each in images if isinstance(each, pygame.Surface)), None)
        if image and image.get_width() * image.get_height():
            alpha = np.minimum(
                pygame.surfarray.array_alpha(image), pygame.surfarray.array_colorkey(image)
            )
            if len(opaque := np.argwhere(alpha > _OPAQUE)):
                spot: Array = opaque[dice.integers(len(opaque))] - np.array(image.get_size()) // 2
                return spot
        return np.asarray(dice.triangular(-0.35, 0, 0.35, 2) * self._carrier.size)

    def stained(
        self, image: pygame.Surface, flip_x: bool = False, flip_y: bool = False
    ) -> pygame.Surface:
        """A copy of one frame with the stains on its opaque pixels, or the frame itself if none
        show. Say which ways the frame is flipped, and the stains flip with it."""
        checks.instance("image", image, pygame.Surface)
        self._carrier.follow()
        return self._picture.on_image(image, bool(flip_x), bool(flip_y))

    def draw(
        self,
        surface: pygame.Surface,
        camera: checks.PointLike = (0, 0),
        *,
        scale: Any = 1,
        light: Any = None,
        pixel_light: Any = None,
    ) -> None:
        """Stain the prop's turned box on a frame, after the game has drawn it there."""
        frame = self._painter.frame(surface, camera, scale, light, pixel_light)
        self._carrier.follow()
        self._picture.on_frame(frame)

    def clean(self) -> None:
        self._carrier.clean()

    def remove(self) -> None:
        """It stops catching drops, and its stains go."""
        self._carrier.remove()


def _removed(angle: float) -> Prop:
    world = World(Level((1, 1), 1), Config(), np.random.default_rng(0))
    carrier = attach(world.store, [], (0, 0, 1, 1), angle, 0, None, None)
    carrier.remove()
    return Prop(carrier, Painter(world))
