"""A death animation cut from a sprite's own pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from retroblood import checks
from retroblood.config import BUILT_IN_KINDS, Config, Kind
from retroblood.errors import BadValueError
from retroblood.palette.indices import Indices
from retroblood.sprites.chips import bone_kind, chip_color, chip_values
from retroblood.sprites.death_cuts import Anatomy
from retroblood.sprites.death_frames import paint
from retroblood.sprites.death_inks import CLOT, Color, blood_inks
from retroblood.sprites.death_styles import STYLES, Scene
from retroblood.sprites.figure import Figure

MAX_FRAMES = 256
MAX_SIDE = 512
MAX_WORK = 16 * MAX_SIDE**2  # frames times the visible sprite's longer side, squared
# How far down the screen a step toward the camera goes.
DEPTHS = {"top-down": 0.6, "isometric": 0.5, "side": 0.0}


@dataclass(frozen=True)
class Spurt:
    """Blood, or chips of bone, for the live layer to throw beyond the frames' box."""

    time: float  # seconds after the kill
    offset: tuple[float, float]  # on the ground, in sprite pixels from the feet
    height: float  # in sprite pixels above that spot
    direction: tuple[float, float] | None  # on the ground, of length 1; None is all round
    share: float  # of all that this death throws


class Death:
    """The frames of one death. The sprite is only read, and no display is needed.

    `style` is "burst", "behead", "split" or "strips". `direction` is the blow's, in screen
    space. `color` is a built-in kind's name or a colour.
    With `bleeds=False` there is no blood, and chips of the sprite's brightest pixels fly.
    On an 8-bit sprite `indices` names the blood's palette entries, palest first. Left out, they
    are 48-59 if those look like `color`, else the palette's nearest shades, else spare entries.
    `neck` is the sprite's row at which the head comes off, for when the guess is wrong.

    Draw a frame at `feet - death.anchor`, or at `death.offset` from the sprite's top-left.
    """

    def __init__(
        self,
        sprite: pygame.Surface,
        style: str = "burst",
        *,
        frames: int = 12,
        seed: int = 0,
        direction: checks.PointLike | None = None,
        bleeds: bool = True,
        color: Sequence[int] | pygame.Color | str = "red",
        indices: Indices | None = None,
        duration: float = 1.0,
        view: str = "top-down",
        neck: int | None = None,
    ) -> None:
        self.style = checks.choice("style", style, STYLES)
        self.bleeds = checks.flag("bleeds", bleeds)
        self.duration = checks.number("duration", duration, 0.001, 600)
        self.color = _color(color)
        frames = checks.whole("frames", frames, 1, MAX_FRAMES)
        depth = DEPTHS[checks.choice("view", view, DEPTHS)]
        rng = np.random.default_rng(checks.whole("seed", seed, -(2**64), 2**64) + 2**64)
        push = _push(direction)
        figure = Figure(sprite)
        _check_size(figure.rect, frames)
        if neck is not None:
            top, bottom = figure.rect.top, figure.rect.bottom
            neck = checks.whole("neck", neck, top + 1, bottom - 1) - top

        inks = blood_inks(figure, self.color, indices) if bleeds else chip_values(figure, CLOT + 1)
        clear = figure.clear_value(inks)
        scene = Scene(Anatomy(figure.mask, rng, neck), push, depth, self.bleeds)
        STYLES[style](scene)
        times = np.linspace(0, 1, frames) if frames > 1 else np.ones(1)
        pixels, self.anchor = paint(figure, scene, times, inks, clear)
        self.frames = figure.surfaces(pixels, clear)
        self.offset = (figure.rect.centerx - self.anchor[0], figure.rect.bottom - self.anchor[1])
        self.chip_color = chip_color(figure)
        self.spurts = _spurts(scene, self.duration * (frames - 1) / frames)

    @property
    def corpse(self) -> pygame.Surface:
        """The last frame."""
        return self.frames[-1]

    def kind_in(self, config: Config) -> str | Kind:
        """What the live layer throws: chips, or the kind of blood that has this colour."""
        if not self.bleeds:
            return bone_kind(self.chip_color)
        names = (name for name, kind in config.kinds.items() if kind.color == self.color)
        return next(names, None) or Kind(self.color)

    def frame_at(self, seconds: float) -> pygame.Surface:
        """The frame that shows this long after the kill. From `duration` on it is the corpse."""
        share = min(
            max(checks.number("seconds", seconds, -math.inf, math.inf) / self.duration, 0), 1
        )
        return self.frames[min(int(share * len(self.frames) + 1e-9), len(self.frames) - 1)]


def _spurts(scene: Scene, last_frame_at: float) -> tuple[Spurt, ...]:
    gushes = sorted((gush for gush in scene.gushes if gush.share), key=lambda gush: gush.start)
    total = sum(gush.share for gush in gushes)
    spurts = []
    for gush in gushes:
        time = max(gush.start, 0.0)
        place = gush.source(np.array([time]))
        ground, aim = complex(place.ground[0]), complex(gush.aim)
        direction = (aim.real / abs(aim), aim.imag / abs(aim)) if aim else None
        offset, height = (ground.real, ground.imag), float(place.height[0])
        spurts.append(Spurt(time * last_frame_at, offset, height, direction, gush.share / total))
    return tuple(spurts)


def _check_size(visible: pygame.Rect, frames: int) -> None:
    side = max(visible.size)
    if side > MAX_SIDE:
        raise BadValueError(
            f"sprite shows {visible.w}x{visible.h} pixels, and the limit is {MAX_SIDE} a side: "
            "scale it down, or take one frame if it is a sheet"
        )
    if frames * side**2 > MAX_WORK:
        raise BadValueError(
            f"frames is {frames}, and a sprite of {visible.w}x{visible.h} may have at most "
            f"{MAX_WORK // side**2}"
        )


def _push(direction: checks.PointLike | None) -> complex:
    x, y = (0, 0) if direction is None else checks.vector("direction", direction)
    longer = max(abs(x), abs(y))
    return complex(x / longer, y / longer) / math.hypot(x / longer, y / longer) if longer else 0j


def _color(color: Sequence[int] | pygame.Color | str) -> Color:
    if isinstance(color, str) and not color.startswith("#"):
        return BUILT_IN_KINDS[checks.choice("color", color, BUILT_IN_KINDS)].color
    return checks.color("color", color)
