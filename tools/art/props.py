"""Things that stand in an isometric room, and the torch on its wall."""

import numpy as np

from .camera import ANCHOR, NORTH_EAST, SOUTH_EAST, shoot
from .model import UNBOUNDED, Material, Model, Place
from .palettes import BRICK, FLAME, SLATE, WOOD
from .raster import Picture, chance, noise, over, paint, sheet

BAND = Material(BRICK, 7, 0.8, 4, 6)
BEAM = Material(WOOD, 3.6, 0.7, 0, 6.5)
GAP = Material(WOOD, 13, 0, 0, 1)
FLAME_FRAMES = 6


def _plank(number: int) -> Material:
    return BEAM._replace(step=4.4 + float(chance(number)) * 1.8)


def crate() -> Model:
    model, middle = Model(), Place().moved(up=11)
    model.box(middle, 9.6, GAP)
    for quarter in range(4):
        face = middle.turned(quarter * 90)
        for plank in range(4):
            across = plank * 5 - 7.5
            model.box(face.moved(9.6, across), (0.5, 2, 10), _plank(plank + quarter * 4))
        model.box(face.moved(10, 10), (1.4, 1.4, 11), BEAM)
        model.box(face.moved(10.2).turned(roll=45), (0.8, 1.4, 13), BEAM)
        for up in (-9.7, 9.7):
            model.box(face.moved(10, 0, up), (1.3, 10, 1.4), BEAM)
            model.box(face.moved(10, 10, up), 1.8, BAND)
        model.box(middle.moved(0, quarter * 5 - 7.5, 9.8), (10, 1.9, 0.5), _plank(quarter + 20))
    return model


def barrel() -> Model:
    model, middle = Model(), Place().moved(up=12)
    model.egg(middle, (9.4, 9.4, 20), GAP, (20, 20, 11))
    for stave in range(7):
        model.egg(middle.turned(stave * 180 / 7), (10, 10, 21), _plank(stave), (20, 1.75, 12))
    for up, radius in ((-8.5, 9.6), (-3, 10.3), (4, 10.2), (9.5, 9.3)):
        model.egg(middle.moved(up=up), (radius, radius, UNBOUNDED), BAND, (20, 20, 0.8))
    model.egg(middle.moved(up=12), (7, 7, UNBOUNDED), GAP, (20, 20, 0.1))
    for plank, half in enumerate((4.5, 6.2, 4.5)):
        model.box(middle.moved(0, plank * 4 - 4, 12), (half, 1.6, 0.3), _plank(plank))
    return model


def cart() -> Model:
    model, bed = Model(), Place().moved(up=11)
    model.box(bed.moved(up=-1), (16, 9.5, 0.5), GAP)
    for plank in range(4):
        model.box(bed.moved(0, plank * 5 - 7.5), (16, 2, 0.6), _plank(plank))
    for side in (-1, 1):
        for rail in range(3):
            up = 2 + rail * 4
            model.box(bed.moved(0, side * 10, up), (17, 0.7, 1.6), _plank(rail + side + 9))
            model.box(bed.moved(side * 16, 0, up), (0.7, 10, 1.6), _plank(rail + side + 19))
        for forward in (-16, 16):
            model.box(bed.moved(forward, side * 10.4, 6), (1.2, 1.2, 7.4), BEAM)
        model.limb([bed(14, side * 8, -1), bed(31, side * 7, 1)], [1.2, 1], BEAM)
        model.limb([bed(15, side * 8, -1), bed(16, side * 8, -10)], [1.2, 1], BEAM)
        hub = bed.moved(-3, side * 13.5, -1)
        rim = [hub.turned(pitch=turn)(9) for turn in range(0, 361, 20)]
        model.limb(rim, [1.4] * len(rim), BAND)
        for spoke in rim[:-1:3]:
            model.limb([hub(), spoke], [1, 0.8], BEAM._replace(step=2))
        model.egg(hub, 2.4, BAND)
    return model


def pillar() -> Model:
    """A column broken off at head height."""
    model, stone = Model(), Material(SLATE, 3.5, 1.1)
    model.box(Place().moved(up=2.5), (11.5, 11.5, 2.5), stone._replace(step=4.5))
    model.egg(Place().moved(up=6.5), (10.6, 10.6, 3), stone)
    model.egg(Place().moved(up=25), (7.4, 7.4, UNBOUNDED), stone, (9, 9, 19))
    for flute in range(12):
        top = 47 - 5 * np.cos(flute * np.pi / 6 + 0.4) + float(chance(flute)) * 3
        around = Place().turned(flute * 30)
        model.limb([around(6.6, 0, 8), around(6.2, 0, top)], [1.9, 1.8], stone)
    return model


def furniture() -> Picture:
    """Crate, barrel and pillar, then the cart facing south-east and north-east."""
    views = [(build(), SOUTH_EAST) for build in (crate, barrel, pillar, cart)]
    views.append((cart(), NORTH_EAST))
    return sheet([shoot(model, facing, BRICK) for model, facing in views], len(views))


def _flame(frame: int) -> Picture:
    """Fire that stands on (16, 19) of a 32x40 frame, and loops as its noise rises."""
    y, x = np.indices((40, 32))
    up = (19.5 - y) / 17
    gusts, tongues = (
        np.roll(noise((36, 32), size, seed), -frame * 6, 0)[y % 36, x]
        for size, seed in (((7, 32), 90), ((6, 2.5), 91))
    )
    across = (x - 15.5 + gusts * up * 3) / 5.2
    heat = 1.05 - np.hypot(across * (1 + up * 0.7), (up - 0.2) * np.where(up < 0.2, 3.4, 1.15))
    heat += tongues * np.clip(up, 0, 0.7) * 0.5
    return paint(FLAME, 10 - heat * 12) * (heat > 0.08)


def torches() -> Picture:
    """A row for a wall's south-west face, and a row for its south-east face."""
    model, cup = Model(), Place()
    model.box(cup.moved(-7, 0, -11), (0.6, 2.2, 5), BAND._replace(step=9))
    model.limb([cup(-7, 0, -8), cup(-1, 0, -6)], [0.9, 0.9], BAND)
    model.limb([cup(-4, 0, -16), cup(0, 0, -2)], [1, 1.8], BEAM)
    model.egg(cup.moved(up=-1), (3.4, 3.4, 4), BAND, (9, 9, 2))
    y, x = ANCHOR
    holders = [
        shoot(model, facing, BRICK)[y - 20 : y + 20, x - 16 : x + 16]
        for facing in (180 - SOUTH_EAST, SOUTH_EAST)
    ]
    flames = [_flame(frame) for frame in range(FLAME_FRAMES)]
    return sheet([over(holder, flame) for holder in holders for flame in flames], FLAME_FRAMES)
