"""Props and sprites that carry their own stains."""

from typing import Any

import numpy as np
import pygame

from retroblood import checks
from retroblood.config.kinds import name_or_kind
from retroblood.motion.anchors import Anchor
from retroblood.motion.props import Carrier
from retroblood.render.carried import Carried
from retroblood.render.painter import Painter
from retroblood.store import removal, shapes

_UNITS_OF_A_STAIN = 1


class Prop:
    """A door, crate, lift, cart or sprite. Make one with `Blood.prop` or `Blood.skin`."""

    def __init__(self, carrier: Carrier, painter: Painter) -> None:
        self._carrier, self._painter = carrier, painter
        self._picture = Carried(painter, carrier)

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

    def stain(self, at: checks.PointLike = None, *, size: float = 0.12, kind: Any = None) -> None:
        """Add a blot `size` tiles in radius, `at` a pixel of the unflipped image or at random."""
        carrier, world = self._carrier, self._painter.world
        half = np.array(carrier.size) // 2
        place = None if at is None else np.array(checks.point("at", at)) - half
        radius = checks.number("size", size, 0.001, 0.5)
        world.catch_up()
        kind_id = world.store.kind_id(None if kind is None else name_or_kind("kind", kind))
        if not (world.config.gore and carrier.row and carrier.store is world.store):
            return
        if place is None:
            place = half * world.dice.triangular(-0.7, 0, 0.7, 2)
        blot = np.clip([round(shapes.size_for(radius))], 0, shapes.LARGEST_BLOT)
        world.store.ledger.spilled += _UNITS_OF_A_STAIN
        carrier.stain(
            place[:1], place[1:], blot, np.array([kind_id]), np.array([_UNITS_OF_A_STAIN])
        )
        removal.enforce_caps(world.store)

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
