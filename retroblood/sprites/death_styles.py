"""The four deaths: how each cuts the body, throws the pieces and spills the blood."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from retroblood.arrays import distinct
from retroblood.sprites import death_cuts as cuts
from retroblood.sprites.death_cuts import HEAD, Anatomy, Labels
from retroblood.sprites.death_pieces import Collapse, Piece, Place, Points, Pose, Times, Tumble

# The body jerks, stands a moment, drops to its knees, keels over and bounces.
KEEL_OVER = (
    Pose(0.00, (0, 0, 0, 0)),
    Pose(0.10, (0, 2, 6, 14)),
    Pose(0.26, (0, -3, -3, -6), legs=0.94),
    Pose(0.42, (-30, 8, 6, 4), legs=0.5),
    Pose(0.54, (-10, 16, 24, 38), legs=0.5, down=0.1),
    Pose(0.65, (30, 44, 56, 68), legs=0.7, down=0.45),
    Pose(0.74, (84, 90, 92, 94), legs=0.95, down=1),
    Pose(0.82, (112, 98, 86, 76), down=1),
    Pose(0.92, (90, 90, 90, 90), down=1),
)
# A half gapes from the top, peels away and slaps down.
PEEL = (
    Pose(0.00, (0, 0, 0, 0)),
    Pose(0.10, (0, 1, 4, 9)),
    Pose(0.28, (1, 4, 13, 28)),
    Pose(0.44, (4, 14, 32, 58), legs=0.92, down=0.08),
    Pose(0.58, (22, 40, 60, 82), legs=0.88, down=0.4),
    Pose(0.70, (78, 88, 94, 96), legs=0.9, down=1),
    Pose(0.78, (102, 94, 84, 74), legs=0.9, down=1),
    Pose(0.87, (96, 92, 88, 88), legs=0.9, down=1),
)


@dataclass(frozen=True)
class Gush:
    """Blood leaving a wound. Lengths are in body sizes, and times run from 0 to 1."""

    source: Callable[[Times], Place]
    start: float
    end: float
    drops: int
    aim: complex = 0  # where the drops go on the ground, on average
    scatter: float = 0.1  # and how far from that
    rise: float = 0.0
    sweep: float = 0.0  # how far the aim swings to the right while it runs
    girth: float = 0.04  # of the wound
    bulk: float = 1.0  # of the drops
    share: float = 0.0  # of the live blood, which leaves the frame's box


@dataclass
class Scene:
    """What a style has to work with, and what it decides."""

    body: Anatomy
    push: complex  # the blow's direction on the ground: of length 1, or 0 for none
    depth: float  # how far a step toward the camera moves down the screen
    bleeds: bool
    soak: float = 0.06  # how far blood creeps from a cut, in body sizes
    labels: Labels = field(init=False)
    pieces: dict[int, Piece] = field(default_factory=dict)
    gushes: list[Gush] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rng, self.size = self.body.rng, self.body.size
        coin = 1 if self.rng.random() < 0.5 else -1
        self.side = int(np.sign(self.push.real)) or coin
        x, y = self.body.x - self.body.width // 2, self.body.y - self.body.height
        self.grid: Points = (x + 0.5 + 1j * (y + 0.5)).astype(np.complex64)

    def cut(self, labels: Labels) -> dict[int, Points]:
        self.labels = labels
        return {int(n): self.grid[labels == n] for n in distinct(labels[labels >= 0])}

    def ground(self, spot: complex) -> complex:
        """A spot on the floor, in body sizes from the feet, as the camera sees it."""
        return complex(spot.real * self.size, spot.imag * self.depth * self.size)

    def on_spine(self, row: float) -> Callable[[Times], Place]:
        x, height = self.body.spine - self.body.width // 2, self.body.height - row
        return lambda t: Place(np.full(len(t), x, complex), np.full(len(t), height, float))


def burst(scene: Scene) -> None:
    body, rng, push = scene.body, scene.rng, scene.push
    scene.soak = 0.035
    parts = scene.cut(cuts.cut_joints(body))
    spine = body.spine - body.width // 2
    # Each piece has a lane, so that few land on another. The head's is in front of them all.
    lanes = [0.44, *rng.permutation(np.linspace(-0.38, 0.3, len(parts) - 1))]
    for (label, points), lane in zip(parts.items(), lanes, strict=True):
        middle = complex(points.mean())
        high = -middle.imag / body.height
        outward = (
            np.tanh((middle.real - spine) / body.width * 9) if label != HEAD else 0.5 * scene.side
        )
        throw = outward * rng.uniform(0.25 + 0.2 * high, 0.45 + 0.5 * high) + 0.3 * push * (
            0.3 + high
        )
        start = 0.1 * (high < 0.25)
        piece = scene.pieces[label] = Tumble(
            points,
            rest=scene.ground(throw + 1j * lane),
            start=start,
            lands=0.36 + 0.36 * high + rng.uniform(0, 0.08),
            rise=scene.size * rng.uniform(0.2, 0.55) * high,
            turns=np.sign(outward) * rng.uniform(0.2, 0.4 + 0.8 * high),
        )
        if high > 0.4:
            scene.gushes.append(Gush(piece.wound, 0.03, 0.4, 5, scatter=0.05, bulk=0.6))
    chest = scene.on_spine(body.neck + 0.25 * (body.height - body.neck))
    scene.gushes += [
        Gush(chest, -0.02, 0.02, 80, 0.25 * push, 0.95, 0.4, girth=0.08, bulk=1.2, share=0.8),
        Gush(chest, 0.0, 0.16, 20, 0.1 * push, 0.4, 0.16, girth=0.12, bulk=2.0, share=0.2),
    ]


def behead(scene: Scene) -> None:
    rng, side = scene.rng, scene.side
    scene.soak = 0.085
    neck = scene.on_spine(scene.body.neck)
    for label, points in scene.cut(cuts.cut_neck(scene.body)).items():
        if label == HEAD:
            head = scene.pieces[label] = Tumble(
                points,
                rest=scene.ground(side * rng.uniform(0.7, 0.85) + 0.42j + 0.15j * scene.push.imag),
                start=0,
                lands=0.62,
                rise=scene.size * rng.uniform(0.34, 0.44),
                turns=side * rng.uniform(0.8, 1.3),
            )
            scene.gushes.append(Gush(head.wound, 0.02, 0.55, 22, scatter=0.04, bulk=0.7))
            continue
        rest = scene.ground(0.06 * side + 0.12j * scene.push.imag)
        trunk = Collapse(points, KEEL_OVER, side=side, rest=rest)
        scene.pieces[label], neck = trunk, trunk.wound
    lean = 0.3 * scene.push + 0.1 * side
    if not scene.bleeds:
        scene.gushes.append(Gush(neck, -0.02, 0.02, 60, lean, 0.6, 0.3, share=1))
        return
    scene.gushes += [
        Gush(neck, -0.02, 0.02, 20, lean, 0.45, 0.2, share=0.3),
        # The last three beats of the heart.
        Gush(neck, 0.03, 0.2, 46, -0.4 * side, 0.06, 0.5, 0.25 * side, girth=0.02, share=0.3),
        Gush(neck, 0.26, 0.42, 36, 0.15 * side, 0.06, 0.36, 0.3 * side, girth=0.02, share=0.25),
        Gush(neck, 0.5, 0.68, 22, 0.2 * side, 0.08, 0.1, -0.1 * side, girth=0.02, share=0.15),
    ]


def split(scene: Scene) -> None:
    body, rng = scene.body, scene.rng
    scene.soak = 0.04
    for label, points in scene.cut(cuts.cut_middle(body)).items():
        side = 2 * label - 1
        pace = 1.0 if side == scene.side else rng.uniform(1.05, 1.1)  # one half lags
        poses = tuple(Pose(p.time * pace, p.lean, p.legs, p.down) for p in PEEL)
        rest = scene.ground(0.38 * side + 0.16j * side * scene.side + 0.12 * scene.push)
        half = scene.pieces[label] = Collapse(points, poses, side=side, rest=rest)
        scene.gushes.append(Gush(half.wound, 0.08, 0.6, 16, scatter=0.06, bulk=0.7))
    for step, down in enumerate((0.1, 0.27, 0.44, 0.6)):
        source, start = scene.on_spine(down * body.height), 0.07 * step - 0.02
        aim, rise = 0.2 * scene.push, 0.34 - 0.06 * step
        scene.gushes += [
            Gush(source, start, start + 0.14, 14, aim, 0.5, rise, girth=0.05, share=0.25),
            Gush(source, start + 0.04, start + 0.2, 5, 0, 0.14, 0.04, girth=0.06, bulk=1.7),
        ]


def strips(scene: Scene) -> None:
    body, rng, side = scene.body, scene.rng, scene.side
    scene.soak = 0.02
    slope = side * rng.uniform(0.35, 0.55)
    parts = scene.cut(cuts.cut_strips(body, slope))
    for order, (label, points) in enumerate(parts.items()):
        high = 1 - (order + 0.5) / len(parts)
        way = side if order % 2 == 0 else -side
        start = 0.2 + 0.1 * (1 - high)
        lane = 0.8 * (high - 0.4) + rng.uniform(-0.04, 0.04)
        spot = way * (0.16 + high * rng.uniform(0.38, 0.58)) + 1j * lane + 0.2 * high * scene.push
        strip = scene.pieces[label] = Tumble(
            points,
            rest=scene.ground(spot),
            start=start,
            lands=0.46 + 0.32 * high,
            rise=0.03 * scene.size,
            turns=way * rng.uniform(0, 0.45) * high,
            slide=way * scene.size * (0.04 + 0.18 * high) * (1 + 1j * slope),
        )
        aim, when = 0.55 * way + 0.2 * scene.push, 0.03 * order
        scene.gushes += [
            Gush(strip.wound, when, when + 0.08, 14, aim, 0.25, 0.1, girth=0.06, bulk=0.8, share=1),
            Gush(strip.wound, 0.2, 0.5, 5, scatter=0.1, girth=0.09, bulk=1.2),
        ]


STYLES = {"burst": burst, "behead": behead, "split": split, "strips": strips}
