"""The blood inside a death's frames: wounds, drops and puddles. Each is given in inks."""

import numpy as np
from numpy.typing import NDArray

from retroblood.arrays import ragged
from retroblood.sprites.death_cuts import wound_depth
from retroblood.sprites.death_inks import BODY, CLOT, DARK, GLINT, LIGHT
from retroblood.sprites.death_pieces import Points, Times
from retroblood.sprites.death_styles import Scene

type Inks = NDArray[np.uint8]
# Pixels to paint in order, as the frame, place and ink of each.
type Dabs = tuple[NDArray[np.intp], Points, Inks]
ALL_LANDED = 0.97
GRAVITY = 11.0  # body sizes, over the death's length squared


def wounds(scene: Scene, brightness: NDArray[np.float32]) -> tuple[Times, Inks]:
    """When blood reaches each pixel of the body, and the ink that it turns."""
    body = scene.body
    soak = max(scene.soak * scene.size, 0.8)
    reach = int(2.2 * soak) + 2
    depth = wound_depth(scene.labels, reach)
    patches = body.noise(2 * body.grain) + body.noise(body.grain)
    runs = scene.rng.random(body.width // body.grain + 1).repeat(body.grain)[: body.width] ** 3
    soaked = depth / (soak * (0.15 + 0.6 * patches + runs))
    for label, piece in scene.pieces.items():  # a small piece would vanish under a full soaking
        soaked[scene.labels == label] *= max(1, 0.42 * scene.size / piece.length)
    when = np.where(depth < reach, (soaked - 0.2) * 0.9, np.inf)
    # The sprite's own light and shade carry through the blood, as a floor's do.
    visible = brightness[body.mask]
    relief = (brightness - visible.mean()) / (visible.std() + 8)
    ink = BODY + 0.7 - 0.7 * relief + 0.5 * (body.noise(1) - 0.5)
    raw = LIGHT - 0.25 + 1.3 * body.noise(body.grain) + 0.9 * body.noise(1)
    ink = np.where(depth < max(1, body.grain // 2), raw, np.maximum(ink, LIGHT))
    return when, np.clip(ink, GLINT, CLOT).astype(np.uint8)


def drops(scene: Scene, t: Times) -> tuple[Dabs, Dabs]:
    """The drops, or chips, that have landed, and those in the air."""
    rng, size, liquid = scene.rng, scene.size, scene.bleeds
    counts = [
        max(1, round(g.drops * min(size / 56, (size / 56) ** 0.5) * (1 if liquid else 0.25)))
        for g in scene.gushes
    ]
    births = [np.linspace(g.start, g.end, n) for g, n in zip(scene.gushes, counts, strict=True)]
    places = [g.source(born) for g, born in zip(scene.gushes, births, strict=True)]
    settings = [
        (g.aim.real, g.aim.imag, g.scatter, g.sweep, g.rise, g.girth, g.bulk) for g in scene.gushes
    ]
    aim_x, aim_y, scatter, sweep, rise, girth, bulk = np.repeat(settings, counts, 0).T
    born = np.concatenate(births)
    dice = rng.random((7, len(born)))

    within = size * girth * np.sqrt(dice[0]) * np.exp(2j * np.pi * dice[1])
    origin = np.concatenate([place.ground for place in places]) + 0.7 * within.real
    height = np.maximum(np.concatenate([place.height for place in places]) + within.imag, 0.5)
    throw = aim_x + 1j * aim_y + scatter * dice[2] ** 0.7 * np.exp(2j * np.pi * dice[3])
    swing = np.concatenate([np.linspace(-1, 1, n) for n in counts])
    throw = throw + sweep * (swing + 0.5j * np.sin(2.5 * swing))
    throw = size * (throw.real + 0.7j * scene.depth * throw.imag)
    # A wide spray goes up and down alike, and a jet keeps together.
    climb = np.sqrt(2 * GRAVITY * rise) * (1 - np.minimum(0.1 + 1.6 * scatter, 1.3) * dice[4])
    airtime = (climb + np.sqrt(climb**2 + 2 * GRAVITY * height / size)) / GRAVITY
    hang = np.maximum(climb * airtime * size + height, 0)
    airtime = np.minimum(airtime, ALL_LANDED - born)
    radius = min(size / 60, (size / 60) ** 0.6) * bulk * (0.45 + 1.3 * dice[5] ** 2.5)

    def position(drop: NDArray[np.intp], flown: Times) -> NDArray[np.complex128]:
        lift = (1 - flown) * (height[drop] + flown * hang[drop])
        return np.asarray(
            origin[drop]
            + throw[drop] * (0.6 * flown + 0.4 * (1 - (1 - flown) ** 3))
            - 1j * (lift + 0.5)
        )

    flown = (t[:, None] - born) / airtime
    frame, drop = np.nonzero((flown >= 1) & (dice[6] < (0.55 if liquid else 1)))
    spot = position(drop, np.ones(len(drop)))
    if liquid:
        ink = (BODY + (dice[5] > 0.35)).astype(np.uint8)[drop]
        landed = _discs(frame, spot, radius[drop] * 1.2, ink, flat=0.5 * bool(scene.depth) + 0.1)
    else:
        landed = _chips(frame, spot, dice[5, drop] * 9, dice[6, drop], size)

    frame, drop = np.nonzero((flown >= 0) & (flown < 1))
    flown = flown[frame, drop]
    head = position(drop, flown)
    if not liquid:
        return landed, _chips(
            frame, head, dice[5, drop] * 9 + (1 - flown) * 12, dice[6, drop], size
        )
    fat = radius[drop] * (1.25 - 0.5 * flown)
    tail = position(drop, np.maximum(flown - 0.03 / airtime[drop], 0))
    big, wet = fat > 1.0, (fat > 1.5) & (dice[6, drop] < 0.4)
    streak = np.linspace(0, 1, min(size // 14 + 2, 16))[1:]
    layers = [
        *((frame, head + (tail - head) * back, fat * (0.85 - 0.6 * back), DARK) for back in streak),
        (frame[big], head[big] + (0.4 + 0.8j) * max(1, size / 80), fat[big], DARK),
        (frame, (2 * head + tail) / 3, fat * 0.75, BODY),
        (frame, head, fat, BODY),
        (frame[big], (head - (0.25 + 0.3j) * fat)[big], fat[big] * 0.5, LIGHT),
        (frame[wet], (head - (0.4 + 0.45j) * fat)[wet], fat[wet] * 0.2, GLINT),
    ]
    inks = np.repeat([layer[3] for layer in layers], [len(layer[0]) for layer in layers])
    frame, spot, fat = (np.concatenate([layer[n] for layer in layers]) for n in range(3))
    return landed, _discs(frame, spot, fat, inks.astype(np.uint8))


def puddles(scene: Scene, t: Times) -> Dabs:
    """The blood that spreads from under each piece once it is down."""
    size, pieces = scene.size, list(scene.pieces.values())
    middles = np.array([0.3 * np.mean([p.lies_at for p in pieces])] + [p.bleeds_at for p in pieces])
    widths = np.array([0.25 * size] + [0.3 * p.length + 0.05 * size for p in pieces])
    middles = middles.real + 1j * (middles.imag - 0.015 * size) * bool(scene.depth)
    starts = np.array([0.3] + [p.lands - 0.04 for p in pieces])
    flat = 0.12 + 0.55 * scene.depth
    x = (
        np.arange(int((middles.real - 1.4 * widths).min()), (middles.real + 1.4 * widths).max())
        + 0.5
    )
    reach = 1.4 * flat * widths
    y = np.arange(int((middles.imag - reach).min()) - 1, (middles.imag + reach).max()) + 0.5
    arrives = np.full((len(y), len(x)), np.inf)
    # Slow waves along both axes push the rim in and out.
    waves = scene.rng.uniform(0, 2 * np.pi, 4)
    u, v = x / size, y[:, None] / size / flat
    ripple = np.sin(17 * u + waves[0] + 1.5 * np.sin(13 * v + waves[1]))
    ripple = ripple + np.sin(19 * v + waves[2] + 1.5 * np.sin(29 * u + waves[3]))
    for middle, width, start in zip(middles, widths, starts, strict=True):
        away = ((x - middle.real) / width) ** 2 + ((y[:, None] - middle.imag) / (flat * width)) ** 2
        arrives = np.minimum(arrives, start + (1 - start) * away * (1 + 0.22 * ripple))
    row, column = np.nonzero(arrives < 1)
    frame, pixel = np.nonzero(t[:, None] > arrives[row, column])
    row, column = row[pixel], column[pixel]
    below = np.vstack([arrives[1:], np.full((1, len(x)), np.inf)])
    sheen = np.where(np.abs(ripple - 1.1) < 0.22, BODY, DARK)
    ink = np.where(below[row, column] >= t[frame], CLOT, sheen[row, column])
    return frame, (x[column] + 1j * y[row]).astype(np.complex64), ink.astype(np.uint8)


def _discs(
    frame: NDArray[np.intp], spot: NDArray[np.complex128], radius: Times, ink: Inks, flat: float = 1
) -> Dabs:
    """Round dabs, each at least a pixel. `flat` is their height over their width."""
    reach = int(radius.max(initial=0)) + 1
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    # Off centre, so that a growing disc goes through 2x1 and 2x2 rather than a cross.
    away = np.hypot(x - 0.3, (y - 0.2) / flat)
    order = np.argsort(away, kind="stable")
    counts = np.maximum(np.searchsorted(away[order], radius), 1)
    step = ragged(counts)
    points = np.repeat(spot, counts) + (x + 1j * y)[order][step]
    return np.repeat(frame, counts), points.astype(np.complex64), np.repeat(ink, counts)


def _chips(
    frame: NDArray[np.intp], spot: NDArray[np.complex128], angle: Times, dice: Times, size: int
) -> Dabs:
    """Splinters, turned by `angle`, that are paler at one end."""
    along = np.linspace(0, 1, size // 12 + 2)
    length = size / 15 * dice**2
    sliver = (length * (np.cos(angle) - 1j * np.abs(np.sin(angle))))[:, None] * along
    ink = (dice[:, None] * 97 % 3 + 1.9 * along).astype(np.uint8).ravel()
    thick = np.full(len(ink), size / 110)
    return _discs(np.repeat(frame, len(along)), (spot[:, None] + sliver).ravel(), thick, ink)
