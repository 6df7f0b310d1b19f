"""The hero and the monsters."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from . import rig
from .camera import NORTH_EAST, SOUTH_EAST, shoot
from .model import UNBOUNDED, Detail, Material, Model, Place
from .palettes import BLUE, BONE, CLOTH, FLAME, FLESH, GORE, GREEN, GREY, RED, STEEL, YELLOW
from .raster import Field, Picture, sheet
from .rig import SIDES, Body, Build, Pose

PLATE = Material(STEEL, 2.5, 0.3, 4, 9)
MAIL = Material(STEEL, 6, 2)
BLADE = Material(STEEL, 0, 0.3, 2, 5)
IRON = Material(STEEL, 6, 1, 4)
GOLD = Material(YELLOW, 5, 0.4, 4)
TABARD = Material(BLUE, 8, 0.5, 0, 6)
LEATHER = Material(CLOTH, 4, 0.9)
RAGS = Material(CLOTH, 5.5, 1.8, 0, 7)
SCARLET = Material(RED, 6, 0.8, 0, 6.5)
IVORY = Material(BONE, 0.3, 0.7, 1, 8)
ROT = Material(GREEN, 1.8, 1.1, 1, 9.5, BONE)
HIDE = Material(FLESH, 4.5, 1, 3, 9)
FUR = Material(CLOTH, 7, 2)
HOLLOW = Material(GREY, 14, 0, 0, 0)
BLOOD = Material(GORE, 6, 1.8, 3, 7)


INKS = {
    ".": 0,
    "#": GREY.start + 14,
    "+": BONE.start + 5,
    "t": BONE.start,
    "o": FLAME.start + 2,
    "r": FLAME.start + 4,
    "b": GORE.start + 4,
}


def _face(model: Model, head: Place, center: Field, rows: str) -> None:
    """Features in INKS, a word for each row."""
    pixels = np.array([[INKS[ink] for ink in row] for row in rows.split()], np.uint8)
    model.details.append(Detail(center, pixels, head.axes[0]))


def _sword(model: Model, grip: Place, length: float, blade: Material, hilt: Material) -> None:
    model.limb([grip(up=-3), grip(up=2)], [1.1, 0.8], hilt)
    model.limb([grip(-3.2, 0, 2.4), grip(3.2, 0, 2.4)], [0.8, 0.8], hilt)
    model.limb([grip(up=3.5), grip(up=length - 3), grip(up=length)], [1.2, 1.05, 0.3], blade)


def _shield(model: Model, place: Place, radius: float, face: Material, rim: Material) -> None:
    model.egg(place, (UNBOUNDED, radius, radius), rim, (0.6, radius, radius))
    model.egg(place.moved(0.6), (1.5, radius - 1.1, radius - 1.1), face)
    model.egg(place.moved(-0.5), (0.6, radius - 1.1, radius - 1.1), LEATHER)
    model.egg(place.moved(1.8), 1.7, rim)


def _tatters(model: Model, body: Body, radius: float, length: float, cloth: Material) -> None:
    """Strips that hang from the waist."""
    for strip in range(9):
        hang = body.pelvis.turned(strip * 40)
        hem = hang(radius + 0.8, 0, -length * (0.6 + strip * 5 % 7 / 14))
        model.limb([hang(radius - 1, 0, 1), hem], [1.9, 0.9], cloth)


def _claws(model: Model, arm: rig.Chain, length: float, material: Material) -> None:
    for spread in (-1, 0, 1):
        tip = arm.lower(1 + length) + np.array([0, spread * 2, -1.5 + abs(spread)])
        model.limb([arm.tip, tip], [0.9, 0.45], material)


def hero(model: Model, body: Body) -> None:
    pelvis, chest, head = body[:3]
    model.egg(chest.moved(0.3, 0, -4), (4.6, 6.2, 6.6), PLATE)
    model.limb([pelvis(up=1), pelvis(up=7)], [4.2, 4.3], MAIL)
    _tatters(model, body, 4.4, 9, TABARD)
    model.egg(pelvis.moved(up=3), (5, 5.5, UNBOUNDED), LEATHER, (9, 9, 1.1))
    model.egg(pelvis.moved(5, 0, 3), 1.3, GOLD)
    for fold in range(-2, 3):
        hem = pelvis(-9.5 + abs(fold) * 0.5, fold * 3.1, -13 + fold % 2)
        cape = [chest(-2.6, fold * 1.8, 0.5), chest(-5.8, fold * 2.3, -7), hem]
        model.limb(cape, [1.7, 1.9, 2], TABARD)
    model.egg(head, (4.2, 3.9, 4.6), PLATE)
    model.egg(head.moved(up=-2.4), (4.2, 3.8, UNBOUNDED), PLATE, (9, 9, 2))
    _face(model, head, head(3.4, 0, -1.4), "##### ..#.. ..#.. ..#..")
    plume = [head(1.5, 0, 4.6), head(-2, 0, 5.8), head(-5.5, 0, 3.6), head(-7, 0, -0.5)]
    model.limb(plume, [1.1, 1.7, 1.5, 0.6], GOLD)
    for arm, leg, foot in zip(body.arms, body.legs, body.feet, strict=True):
        model.limb([arm.root, arm.joint], [2.4, 2], MAIL)
        model.limb([arm.joint, arm.tip], [2.2, 1.6], PLATE)
        model.egg(Place(arm.root, chest.axes), (3.6, 3.4, 2.9), PLATE)
        model.egg(Place(arm.tip), 1.9, LEATHER)
        model.limb([leg.root, leg.joint], [3, 2.3], MAIL)
        model.limb([leg.joint, leg.lower(0.35), leg.tip], [2.5, 2.3, 1.7], PLATE)
        model.egg(foot.moved(1.5, 0, -0.7), (3.9, 2, 1.8), LEATHER)
    _sword(model, body.grip, 23, BLADE, GOLD)
    _shield(model, body.shield, 7, TABARD, GOLD)


def zombie(model: Model, body: Body) -> None:
    pelvis, chest, head = body[:3]
    model.egg(chest.moved(0, 0, -3.5), (4.2, 5.8, 6.2), ROT)
    model.limb([pelvis(up=2), chest(0.5, 0, -8)], [3.8, 3.5], ROT)
    model.egg(chest.moved(-0.8, -2.4, -3), (4.4, 4.4, 6.8), RAGS)
    model.limb([chest(), head(-1, 0, -2)], [2.2, 1.7], ROT)
    _tatters(model, body, 3.8, 6, RAGS)
    pallor = ROT._replace(step=0.8, contrast=7.5, grit=0.7)
    model.egg(head.moved(up=0.6), (4.3, 4.2, 4.5), pallor)
    model.egg(head.moved(1.8, 0, -3.6), (2.5, 2.9, 2.8), pallor)
    _face(model, head, head(3, 0, -2.3), "##..## #t..o# .+..+. ..##.. .t##t. .b##b. ...b..")
    model.mark(head(-0.5, 2.4, 4.2), 2.3, SCARLET, 0.3)
    model.mark(chest(3.4, 2, -6), 3.2, BLOOD, 0.4)
    model.mark(chest(-3.6, 3, -4), 2.6, BLOOD, 0.4)
    for up in (-4.4, -6.8):
        model.limb([chest(4.3, 0.6, up), chest(3.2, 4, up - 0.4)], [0.6, 0.6], IVORY)
    for side, arm, leg, foot in zip(SIDES, body.arms, body.legs, body.feet, strict=True):
        model.limb([*arm], [2.3, 1.6, 1.3], ROT)
        _claws(model, arm, 0.42, ROT)
        model.limb([leg.root, leg.joint, leg.lower(0.3 - side * 0.25)], [2.9, 2.4, 2.4], RAGS)
        model.limb([leg.joint, leg.tip], [2, 1.4], ROT)
        model.egg(foot.moved(1.5, 0, -0.9), (3.6, 1.8, 1.4), ROT)
    model.limb([body.arms[0].root, body.arms[0].upper(0.7)], [2.8, 2.3], RAGS)
    model.mark(body.arms[1].lower(0.3), 2.1, BLOOD, 0.4)


def skeleton(model: Model, body: Body) -> None:
    pelvis, chest, head = body[:3]
    model.limb([pelvis(-1), chest(-2.2, 0, -5), chest(-1), head(-1, 0, -2)], [1.1] * 4, IVORY)
    model.egg(chest.moved(0.3, 0, -4.8), (2.7, 4.2, 5.6), HOLLOW)
    skull = IVORY._replace(contrast=6, grit=0.3)
    model.egg(head.moved(up=0.8), (4.3, 4.6, 4.3), skull)
    model.egg(head.moved(1.8, 0, -3), (2.3, 2.8, 3), skull)
    _face(
        model, head, head(2.8, 0, -1.9), "+##.##+ .#r.r#. .##.##. ...#... +.....+ .t#t#t. ..+++.."
    )
    model.limb([chest(3, 0, -0.5), chest(3.7, 0, -5)], [0.7, 0.6], IVORY)
    _tatters(model, body, 2.8, 7, SCARLET)
    for side, arm, leg, foot in zip(SIDES, body.arms, body.legs, body.feet, strict=True):
        for up, wide in ((-2.6, 4.8), (-6, 5), (-9.4, 3.8)):
            rib = [(-2.4, 0, up + 0.6), (-1.4, wide, up), (2, wide * 0.85, up), (3.6, 0.8, up)]
            model.limb([chest(f, side * r, u) for f, r, u in rib], [0.56] * 4, IVORY)
        model.limb([chest(2, 0, 0.3), arm.root], [0.7, 0.9], IVORY)
        model.egg(pelvis.moved(0, side * 2.2, 2), (2.2, 2.1, 1.7), IVORY)
        for chain, girth in ((arm, 0.9), (leg, 1.1)):
            points = [chain.root, chain.upper(0.4), chain.upper(0.8), chain.joint]
            radii = [girth * swell for swell in (1.7, 0.95, 1, 1.6, 1, 0.9, 1.4)]
            model.limb([*points, chain.lower(0.25), chain.lower(0.8), chain.tip], radii, IVORY)
        model.egg(foot.moved(1.8, 0, -1.1), (3.2, 1.5, 1), IVORY)
    _sword(model, body.grip, 19, BLADE._replace(step=2.5, grit=1.5), LEATHER)
    _shield(model, body.shield, 5.4, RAGS, IRON)


def brute(model: Model, body: Body) -> None:
    pelvis, chest, head = body[:3]
    model.egg(chest.moved(-1, 0, -3), (6.4, 9.4, 7.8), HIDE)
    model.egg(pelvis.moved(1.2, 0, 5), (5.8, 6.2, 6), HIDE)
    model.egg(chest.moved(-1.5, 0, 2), (4.6, 5.6, 4), FUR)
    _tatters(model, body, 6, 9, SCARLET)
    model.egg(pelvis.moved(0.6, 0, 1.6), (6.7, 7.2, UNBOUNDED), FUR, (9, 9, 1.3))
    model.egg(pelvis.moved(7, 0, 1.4), (1.4, 2, 2.2), IVORY)
    model.egg(head.moved(-2.4, 0, -1.4), (4, 6, 6.4), FUR)
    model.egg(head, (4.6, 4.6, 4.6), HIDE._replace(step=3, grit=0.4))
    model.egg(head.moved(2, 0, -3.2), (3.2, 4.2, 3), HIDE._replace(step=3, grit=0.4))
    _face(model, head, head(4.6, 0, -1.6), "##...## .oo#oo. ....... t.+.+.t t#####t .#t#t#.")
    for up in (3, -1, -5):
        model.limb([chest(-5.5, 0, up), chest(-10, 0, up + 2.5)], [1.4, 0.3], IVORY)
    for side, arm, leg, foot in zip(SIDES, body.arms, body.legs, body.feet, strict=True):
        horn = [(0, 3.2, 2.4), (0, 7, 3.4), (1.4, 8.8, 6.8), (3.2, 7.4, 10.6)]
        model.limb([head(f, side * r, u) for f, r, u in horn], [1.9, 1.6, 1.1, 0.35], IVORY)
        model.egg(chest.moved(3.4, side * 4, -3), (3.2, 4.4, 3.6), HIDE)
        model.egg(Place(arm.root), 4.4, HIDE)
        points = [arm.root, arm.upper(0.55), arm.joint, arm.lower(0.35), arm.tip]
        model.limb(points, [3, 3.7, 2.7, 3.3, 2.2], HIDE)
        model.limb([arm.lower(0.62), arm.lower(0.72)], [3.1, 3], IRON)
        model.egg(Place(arm.lower(1.08)), 2.9, HIDE)
        model.limb([leg.root, leg.upper(0.5), leg.joint], [4, 4.2, 3.1], HIDE)
        model.limb([leg.lower(0.15), leg.lower(0.5), leg.tip], [3.2, 3.2, 2.1], FUR)
        model.egg(foot.moved(1.2, 0, -0.6), (3.7, 2.8, 2), Material(GREY, 8, 0.5, 3))
    grip = body.grip
    model.limb([grip(up=-4), grip(up=8), grip(up=17)], [1.1, 1.4, 3.3], Material(GREY, 7, 1, 4, 6))
    for spike in range(8):
        stud = grip.turned(spike * 135).moved(up=12 + spike)
        model.limb([stud(2), stud(5.4)], [1, 0.3], BLADE)


class Figure(NamedTuple):
    dress: Callable[[Model, Body], None]
    build: Build
    stance: Pose
    stride: float
    arm_swing: float
    bleeds: bool = True
    armed: bool = True


FIGURES = {
    "hero": Figure(
        hero,
        Build(leg=26, back=16, arm=18, shoulders=6.8, hips=3, head=(0.8, 0, 6.6)),
        Pose(hands=((0.5, -0.1, -0.5), (0.3, 0.25, -0.65)), swing=50),
        stride=9,
        arm_swing=0.2,
    ),
    "zombie": Figure(
        zombie,
        Build(leg=25, back=17, arm=20, shoulders=6, hips=2.8, head=(2.4, 0, 7.4)),
        Pose(hands=((0.8, -0.15, -0.45), (0.85, 0.15, -0.25)), lean=11, tilt=-6, crouch=1.5),
        stride=7,
        arm_swing=0.08,
        armed=False,
    ),
    "skeleton": Figure(
        skeleton,
        Build(leg=26, back=17, arm=19, shoulders=6, hips=2.8, head=(1.4, 0, 7.2)),
        Pose(hands=((0.45, -0.3, -0.55), (0.1, 0.62, -0.5)), lean=6, swing=42, aside=115),
        stride=9,
        arm_swing=0.2,
        bleeds=False,
    ),
    "brute": Figure(
        brute,
        Build(leg=23, back=19, arm=22, shoulders=10.5, hips=4.4, head=(4.4, 0, 7)),
        Pose(
            hands=((0.3, -0.25, -0.75), (0.1, 0.42, -0.72)),
            feet=((3, -7, 0), (-3, 7, 0)),
            lean=13,
            crouch=2,
            swing=58,
            aside=115,
        ),
        stride=8,
        arm_swing=0.25,
    ),
}


def _frame(figure: Figure, pose: Pose, facing: float) -> Picture:
    # Turning the head a little towards the eye shows both of its own.
    glance = 28
    if facing == NORTH_EAST:
        # From behind, a weapon held out to the side would point straight at the eye.
        glance, pose = 10, replace(pose, aside=min(pose.aside, 35))
    body = rig.posed(figure.build, pose, glance)
    model = Model()
    figure.dress(model, body)
    if pose.fallen:
        for face in model.details:
            face.pixels[np.isin(face.pixels, FLAME.indices)] = INKS["#"]
    if pose.fallen and figure.bleeds:
        for spot in ((4, -2, -2), (4.6, 0, -6), (4, 2, -10)):
            model.mark(body.chest(*spot), 3.4, BLOOD, 0.5)
    return shoot(model, facing)


def frames(name: str) -> Picture:
    """A row for each facing: two idle frames, six of walking, four of attack, and the corpse."""
    figure = FIGURES[name]
    poses = [
        *rig.idle(figure.stance),
        *rig.walk(figure.stance, figure.stride, figure.arm_swing),
        *rig.attack(figure.stance, both_hands=not figure.armed),
        rig.CORPSE,
    ]
    facings = (SOUTH_EAST, NORTH_EAST)
    return sheet([_frame(figure, pose, facing) for facing in facings for pose in poses], len(poses))
