"""A two-legged body and its poses."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .model import Place
from .raster import Field

type Point = tuple[float, float, float]
SIDES = (-1, 1)


@dataclass(frozen=True)
class Pose:
    """Pairs are (left, right). Hands are measured from their shoulders, in arm lengths."""

    hands: tuple[Point, Point]
    feet: tuple[Point, Point] = ((3, -4, 0), (-3, 4, 0))
    lean: float = 4
    twist: float = 0
    tilt: float = 0
    crouch: float = 1
    lunge: float = 0
    # Degrees that the weapon is tipped forward from upright, and turned to the right.
    swing: float = 50
    aside: float = -12
    fallen: bool = False


class Build(NamedTuple):
    leg: float
    back: float
    arm: float
    shoulders: float
    hips: float
    head: Point


class Chain(NamedTuple):
    """Shoulder, elbow and hand, or hip, knee and ankle."""

    root: Field
    joint: Field
    tip: Field

    def upper(self, part: float) -> Field:
        return self.root + (self.joint - self.root) * part

    def lower(self, part: float) -> Field:
        return self.joint + (self.tip - self.joint) * part


class Body(NamedTuple):
    pelvis: Place
    chest: Place
    head: Place
    arms: list[Chain]
    legs: list[Chain]
    feet: list[Place]
    # Up is along the weapon.
    grip: Place
    shield: Place


def _bend(root: Field, tip: Field, length: float, towards: Field) -> Chain:
    span = float(np.linalg.norm(tip - root))
    along, span = (tip - root) / span, min(span, length)
    out = towards - along * (towards @ along)
    out *= np.sqrt(length**2 - span**2) / 2 / np.linalg.norm(out)
    return Chain(root, root + along * span / 2 + out, root + along * span)


def posed(build: Build, pose: Pose, glance: float) -> Body:
    """The joints of a body whose head is turned `glance` degrees to its right."""
    ground = Place()
    if pose.fallen:
        ground = ground.moved(build.leg, 0, 3).turned(pitch=-90)
    pelvis = ground.moved(pose.lunge, 0, build.leg + 2 - pose.crouch).turned(pose.twist * 0.3)
    chest = pelvis.turned(pose.twist * 0.7, pose.lean, pose.tilt).moved(up=build.back)
    head = Place(chest(*build.head), ground.axes)
    head = head.turned(glance + pose.twist * 0.2, pose.lean * 0.15 - 18, pose.tilt * 1.5)
    arms, legs, feet = [], [], []
    for side, hand, foot in zip(SIDES, pose.hands, pose.feet, strict=True):
        shoulder = chest(0, side * build.shoulders)
        wrist = shoulder + np.multiply(hand, build.arm) @ ground.axes
        elbow = (0.1, side, 0.3) if pose.fallen else (-0.7, side * 0.6, -0.6)
        arms.append(_bend(shoulder, wrist, build.arm, np.array(elbow) @ ground.axes))
        knee = np.array([1, side * (2 if pose.fallen else 0.25), 0]) @ ground.axes
        ankle = ground.moved(*foot)(up=2.2)
        legs.append(_bend(pelvis(0, side * build.hips), ankle, build.leg, knee))
        feet.append(Place(legs[-1].tip, ground.axes).turned(side * 14, foot[2] * 7))
    grip = Place(arms[1].tip, ground.axes).turned(90 if pose.fallen else pose.aside, pose.swing)
    shield = Place(arms[0].tip, ground.axes).turned(0 if pose.fallen else -12, -8).moved(2)
    return Body(pelvis, chest, head, arms, legs, feet, grip, shield)


def idle(stance: Pose) -> list[Pose]:
    breath = replace(stance, crouch=stance.crouch + 0.9, lean=stance.lean + 2)
    return [stance, replace(breath, swing=stance.swing + 4)]


def walk(stance: Pose, stride: float, arm_swing: float) -> list[Pose]:
    poses = []
    for frame in range(6):
        turn = (frame + 0.25) * np.pi / 3
        ahead, lift = float(np.cos(turn)), float(np.sin(turn))
        left_foot, right_foot = (
            (side * ahead * stride, foot[1] * 0.8, max(0, -side * lift) * 4.5)
            for side, foot in zip(SIDES, stance.feet, strict=True)
        )
        left, right = (
            (hand[0] - side * ahead * arm_swing, hand[1], hand[2])
            for side, hand in zip(SIDES, stance.hands, strict=True)
        )
        poses.append(
            replace(
                stance,
                hands=(left, right),
                feet=(left_foot, right_foot),
                lean=stance.lean + 4,
                twist=ahead * 10,
                tilt=stance.tilt - lift * 3,
                crouch=stance.crouch + ahead**2 * 1.6 - 0.4,
            )
        )
    return poses


def attack(stance: Pose, *, both_hands: bool = False) -> list[Pose]:
    """Draw back, raise, strike and follow through."""
    keys: list[tuple[Point, float, float, float, float]] = [
        # The right hand, then swing, lean, twist and lunge.
        ((0.15, 0.45, 0.3), -10, -4, 20, -1),
        ((0.05, 0.5, 0.65), -42, -10, 26, -2),
        ((0.92, -0.1, -0.05), 80, 14, -22, 4),
        ((0.65, 0.0, -0.55), 112, 20, -26, 5),
    ]
    left_foot, right_foot = stance.feet
    return [
        replace(
            stance,
            hands=((hand[0], -hand[1], hand[2]) if both_hands else stance.hands[0], hand),
            feet=((max(3, lunge * 2.4), left_foot[1], 0), (-5, right_foot[1], 0)),
            swing=swing,
            aside=-12 if swing > 0 else -50,
            lean=stance.lean + lean,
            twist=twist * (0.3 if both_hands else 1),
            lunge=lunge,
            crouch=stance.crouch + max(0, lunge) * 0.6,
        )
        for hand, swing, lean, twist, lunge in keys
    ]


CORPSE = Pose(
    hands=((0, -0.65, 0.4), (0, 0.55, -0.7)),
    feet=((0, -5, 5), (0, 9, 0)),
    lean=0,
    tilt=-9,
    crouch=0,
    swing=160,
    fallen=True,
)
