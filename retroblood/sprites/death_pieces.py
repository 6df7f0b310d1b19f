"""How the pieces of a body move.

A point is a complex number, x + iy, in pixels from the feet with y down, so that turning is
multiplying. Time runs from 0, the blow, to 1, the corpse. Every path is a formula of time, so
the number of frames changes neither the motion nor the corpse.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Points = NDArray[np.complex64]
type Times = NDArray[np.float64]
QUARTER_TURN = math.pi / 2
SETTLE = 0.16  # from first touching the ground to lying still


def progress(t: Times, start: float, end: float) -> Times:
    return np.minimum(np.maximum((t - start) / (end - start), 0.0), 1.0)


@dataclass(frozen=True)
class Place:
    """Where something is at each of some times: a point on the ground, and a height above it."""

    ground: NDArray[np.complex128]
    height: Times


class Tumble:
    """A rigid piece that is thrown, spins, bounces once and lies on its long side."""

    def __init__(
        self,
        points: Points,
        *,
        rest: complex,
        start: float,
        lands: float,
        rise: float,
        turns: float,
        slide: complex = 0,
    ) -> None:
        """`rise` is how far its arc bows upward. It slides by `slide` before it drops."""
        self.center = complex(points.mean())
        self.rest, self.start, self.lands, self.rise = rest, start, lands, rise
        self.slide = slide
        local = points - self.center
        moment = complex((local * local).sum())
        oblong = abs(moment) > 0.25 * float((np.abs(local) ** 2).sum())
        # Its long axis. Something round, such as a head, comes to rest on its ear.
        self.axis = float(np.angle(moment)) / 2 if oblong else QUARTER_TURN
        flat = round((turns * math.tau + self.axis) / math.pi) * math.pi - self.axis
        square = round(flat / QUARTER_TURN) * QUARTER_TURN
        # A quarter turn moves pixels without resampling them, which keeps the corpse legible.
        self.angle = square if abs(square - flat) < 0.3 else flat
        self.rest_height = float((local * np.exp(1j * self.angle)).imag.max()) + 0.5
        self.lies_at, self.bleeds_at = rest, rest - 0.4j * self.rest_height
        self.length = 2 * float(np.abs(local).max()) + 1

    def wound(self, t: Times) -> Place:
        flown = progress(t, self.start, self.lands)
        settled = progress(t, self.lands, self.lands + SETTLE)
        slid = self.slide * progress(t, 0, self.start + 0.1) ** 1.5
        # The blast is spent early, so the throw is quick at first, and it ends in a short skid.
        gone = 0.88 * flown * (1.5 - 0.5 * flown) + 0.12 * settled * (2 - settled)
        ground = (self.center.real + slid.real) * (1 - gone) + self.rest * gone
        fall = (-self.center.imag - slid.imag - self.rest_height) * (1 - flown**2)
        bounce = (0.2 * self.rise - 0.05 * self.center.imag) * 4 * settled * (1 - settled)
        return Place(ground, self.rest_height + fall + self.rise * 4 * flown * (1 - flown) + bounce)

    def place(self, points: Points, t: Times) -> Points:
        """Where each point is drawn at each time, indexed `[time, point]`."""
        settled = progress(t, self.lands, self.lands + SETTLE)
        turned = 0.88 * progress(t, self.start, self.lands) + 0.12 * settled
        turn = np.exp(1j * self.angle * turned).astype(np.complex64)
        drawn: Points = turn[:, None] * (points - self.center)
        middle = self.wound(t)
        height = np.maximum(middle.height, drawn.imag.max(1) + 0.5)
        drawn += (middle.ground - 1j * height).astype(np.complex64)[:, None]
        return drawn


@dataclass(frozen=True)
class Pose:
    """A body at one moment of its fall."""

    time: float
    lean: tuple[float, float, float, float]  # degrees from upright: feet, knees, hips, top
    legs: float = 1.0  # their length, which shrinks as they fold away from the camera
    down: float = 0.0  # from 0, standing, to 1, lying


class Collapse:
    """A piece that stands on the ground, and bends along its spine as it goes down."""

    def __init__(
        self, points: Points, poses: tuple[Pose, ...], *, side: int, rest: complex
    ) -> None:
        """It falls toward `side`, -1 or 1, and its middle comes to lie near `rest`."""
        top, bottom = float(points.imag.min()), float(points.imag.max())
        rows = round(bottom - top) + 1
        crown = points[points.imag <= top + rows / 12]
        self.base = complex(points.real.mean(), bottom)
        self.tip = float(crown.real.mean()) - self.base.real
        breadth = 3.5 * float(points.real.std()) + 1  # of its bulk, whatever it holds out
        # Something wider than it is tall would stand up by falling over, so it slumps.
        topples = rows > 0.7 * breadth
        self.squash = 0.9 if topples else 0.45
        # Arms that stick out go limp, and end no farther than this from the spine.
        self.limp = max(0.3 * rows, 1.0) if topples else 4 * breadth
        along = np.linspace(0, 1, 2 * rows - 1)  # in half pixels, from the feet up
        lean = np.array([np.interp(along, (0.1, 0.36, 0.62, 0.95), pose.lean) for pose in poses])
        self.leans = np.radians(lean) * side * (1 if topples else 0.12)
        self.steps = 0.5 * np.array([np.interp(along, (0.3, 0.45), (p.legs, 1)) for p in poses])
        self.times = [pose.time for pose in poses]
        self.downs = [pose.down for pose in poses]
        self.lands = self.times[self.downs.index(1)]
        self.lies_at, self.length = rest, rows if topples else breadth
        self.bleeds_at = rest + side * topples * 0.22 * rows
        self.shift = rest - side * topples * 0.45 * rows - self.base.real
        # The near arm must not prop it up. It lies in front or, seen from the side, is crushed.
        self.overhang = 0.7 * topples

    def wound(self, t: Times) -> Place:
        spine, across, down = self._bend(t)
        tip = spine[:, -1] + self.tip * across[:, -1]
        ground = self.base.real + tip.real + self.shift * down
        return Place(ground, np.maximum(-tip.imag, 0) + 1 + 0.1 * self.length * down)

    def place(self, points: Points, t: Times) -> Points:
        spine, across, down = self._bend(t)
        local = points - self.base
        row = np.rint(-2 * local.imag).astype(np.intp)
        slack = self.limp * np.tanh(local.real / self.limp) - local.real
        out = local.real + down.astype(np.float32)[:, None] * slack
        drawn: Points = spine[:, row] + across[:, row] * out
        drawn.imag *= (1 + (self.squash - 1) * down**2)[:, None]
        sunk = (
            drawn.imag.max(1) * (1 - self.overhang * down)
            - self.base.imag * (1 - down)
            + 0.5 * down
        )
        sunk += 0.01  # keeps the points between rows off the boundary between two pixels
        drawn += (self.base.real + self.shift * down - 1j * sunk).astype(np.complex64)[:, None]
        return drawn

    def _bend(self, t: Times) -> tuple[Points, Points, Times]:
        """The spine, the direction across it, both `[time, half row]`, and how far down it is."""
        at = np.interp(t, self.times, np.arange(len(self.times)))
        weights = np.maximum(1 - np.abs(at[:, None] - np.arange(len(self.times))), 0)
        lean = (weights @ self.leans).astype(np.float32)
        across = np.cos(lean) + 1j * np.sin(lean)
        steps = -1j * across * (weights @ self.steps).astype(np.float32)
        return steps.cumsum(1) - steps[:, :1], across, weights @ self.downs


type Piece = Tumble | Collapse
