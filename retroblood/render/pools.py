"""Pools to art pixels: the tiles' bumps summed, times fixed noise, and cut into grades."""

import math
from functools import lru_cache

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.faces import GROUND
from retroblood.level.rays import cast
from retroblood.level.terrain import WALL
from retroblood.render.grades import BODY, FRINGE, POOL_LEAD, RIM, THICK, THIN
from retroblood.render.noise import PIECE
from retroblood.render.raster import Raster
from retroblood.render.spatter import KEY, shows_only_floor
from retroblood.store.clock import LONG_DRY, tint_of
from retroblood.store.puddles import FULL, VISIBLE, Splash, radius_of, skirt_of

_EDGE = 0.34  # of the summed bumps times the noise
_AT_RADIUS = 0.42  # the height of a lone bump at its visible radius
# Forty sizes of bump, evenly spaced in radius.
_SIZES = np.rint(np.linspace(VISIBLE**0.5, FULL**0.5, 40) ** 2).astype(int)
_DRAWN_AMOUNTS = _SIZES[_SIZES.searchsorted(np.arange(FULL + 1), "right") - 1].tolist()
_CUTS = np.array([0.42, 0.52, 0.8])
_DEPTH_STEPS = 64
_GRADE_AT = np.array([FRINGE, THIN, BODY, THICK], np.int32)[
    _CUTS.searchsorted(np.arange(_DEPTH_STEPS + 1) / _DEPTH_STEPS)
]
_SHADOW_RAYS = 64
_NO_PIXELS = np.zeros((0, 4), np.int32)
_Bump = tuple[Splash, Box, Array]


@lru_cache(maxsize=256)
def _bump(across: float, down: float, radius: float, skirt: float) -> Array:
    across, down = across * skirt, down * skirt
    x, y = np.arange(-int(across), int(across) + 1), np.arange(-int(down), int(down) + 1)
    falloff = np.maximum(1 - (x / across) ** 2 - (y[:, None] / down) ** 2, 0)
    at_radius = (1 - (radius / skirt) ** 2) ** 2
    bump: Array = (falloff * falloff * (_AT_RADIUS / at_radius)).astype(np.float32)
    return bump


def _bump_of(raster: Raster, splash: Splash) -> _Bump:
    across, down = raster.store.puddles.unit
    amount = _DRAWN_AMOUNTS[splash.amount]
    bump = _bump(across / raster.grain, down / raster.grain, radius_of(amount), skirt_of(amount))
    height, width = bump.shape
    left, top = splash.x // raster.grain - width // 2, splash.y // raster.grain - height // 2
    return splash, Box(left, top, left + width, top + height), bump


def _fenced(raster: Raster, splash: Splash, box: Box, bump: Array) -> Array:
    """A bump less what a wall hides from its centre."""
    level = raster.store.level
    terrain = level.terrain
    if level.view != "side" and not terrain.has_thin_wall(raster.map_under_art(box)):
        return bump
    x = raster.map_of_art(np.arange(box.left, box.right)) - splash.x
    y = raster.map_of_art(np.arange(box.top, box.bottom))[:, None] - splash.y
    if level.view == "side":  # it soaks down from the ledge, as far along as the air is open
        blocked = terrain.at(np.arange(x[0], x[-1] + 1) + splash.x, np.array([splash.y])) & WALL
        walls = blocked.nonzero()[0] + x[0]
        first, end = walls[walls < 0].max(initial=x[0] - 1), walls[walls > 0].min(initial=x[-1] + 1)
        return np.where((x > first) & (x < end) & (y > 0), bump, np.float32(0))
    length = math.hypot(x[-1], y[-1, 0]) + 2
    ends = length * np.exp(1j * math.tau * np.arange(_SHADOW_RAYS) / _SHADOW_RAYS)
    x0, y0 = np.full(_SHADOW_RAYS, splash.x + 0.5), np.full(_SHADOW_RAYS, splash.y + 0.5)
    hits = cast(terrain, x0, y0, x0 + ends.real, y0 + ends.imag)
    free = np.full(_SHADOW_RAYS, length)
    free[hits.ray] = np.hypot(hits.x - splash.x, hits.y - splash.y) + 0.4
    free = np.minimum(free, np.roll(free, -1))
    sector = np.floor(np.arctan2(y, x) * (_SHADOW_RAYS / math.tau)).astype(np.int64)
    return np.where(x * x + y * y <= (free * free)[sector], bump, np.float32(0))


def pool_pixels(raster: Raster, art: Box) -> Array:
    """The pixels of all pools within a box of art pixels, as rows of (x, y, key, 0)."""
    reach = art.padded(1, 1)
    # Sorted, because floats summed in another order could round another way.
    near = raster.store.puddles.near(raster.map_under_art(reach.padded(1, 1)), shown_only=True)
    bumps = []
    for splash in sorted(puddle.splash for puddle in near if puddle.splash):
        _, box, bump = _bump_of(raster, splash)
        if box.overlap(reach).area:
            bumps.append((splash, box, _fenced(raster, splash, box, bump)))
    pieces = [
        _piece(raster, piece, [bump for bump in bumps if bump[1].overlap(piece.padded(1, 1)).area])
        for piece in cover([box.overlap(art) for _, box, _ in bumps])
    ]
    return np.concatenate(pieces) if len(pieces) > 1 else pieces[0] if pieces else _NO_PIXELS


def cover(boxes: list[Box]) -> list[Box]:
    """A few small boxes that cover the given ones, and never each other."""
    cells: dict[tuple[int, int], Box] = {}
    boxes = [box for box in boxes if box.area]
    if not boxes:
        return []
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    for box in boxes:
        for row in range((box.top - top) // PIECE, (box.bottom - 1 - top) // PIECE + 1):
            for column in range((box.left - left) // PIECE, (box.right - 1 - left) // PIECE + 1):
                x, y = left + column * PIECE, top + row * PIECE
                part = box.overlap(Box(x, y, x + PIECE, y + PIECE))
                cells[column, row] = part.union(cells.get((column, row), part))
    return list(cells.values())


def _summed(frame: Box, bumps: list[_Bump], weights: list[float] | None = None) -> Array:
    total = np.zeros((frame.height, frame.width), np.float32 if weights is None else np.float64)
    for index, (_, box, bump) in enumerate(bumps):
        both = box.overlap(frame)
        part = bump[both.within(box)]
        total[both.within(frame)] += part if weights is None else part * np.float64(weights[index])
    return total


def _piece(raster: Raster, piece: Box, bumps: list[_Bump]) -> Array:
    level, noise = raster.store.level, raster.noise
    frame = Box(piece.left, piece.top, piece.right + 1, piece.bottom + 1)  # rims look one further
    bumps = [bump for bump in bumps if bump[1].overlap(frame).area]
    total = _summed(frame, bumps)
    left, top = frame.left % noise.period, frame.top % noise.period
    depth = total * noise.edge[top : top + frame.height, left : left + frame.width]
    wet = depth > _EDGE
    inner = wet.copy()
    inner[-1], inner[:, -1] = False, False
    spot = np.flatnonzero(inner)
    y = spot // frame.width
    x, y = spot - y * frame.width + frame.left, y + frame.top
    if not shows_only_floor(level, raster.map_under_art(piece)):
        shown = level.faces.at(raster.map_of_art(x), raster.map_of_art(y)) == GROUND
        spot, x, y = spot[shown], x[shown], y[shown]
    texel = (y & noise.period - 1) * noise.period + (x & noise.period - 1)
    grade = _GRADE_AT.take((depth.take(spot) * _DEPTH_STEPS).astype(np.int32), mode="clip")
    grade = np.where(grade == THICK, noise.gloss.take(texel), grade)
    grade[~wet.take(spot + frame.width)] = RIM
    birth = _births(frame, bumps, total, spot) + POOL_LEAD - noise.head_start.take(texel)
    pixels = np.zeros((len(spot), 4), np.int32)
    pixels[:, 0], pixels[:, 1] = x, y
    pixels[:, KEY] = tint_of(birth, _kinds(frame, bumps, spot, texel, noise.head_start)) | grade
    return pixels


def _births(frame: Box, bumps: list[_Bump], total: Array, spot: Array) -> Array | int:
    """The bumps' births, blended. Beside fresh blood an ancient stain counts as merely dry."""
    births = [splash.birth for splash, _, _ in bumps]
    if min(births) == max(births):
        return births[0]
    if max(births) - min(births) <= LONG_DRY:
        blend = _summed(frame, bumps, [float(birth) for birth in births]).take(spot)
    else:
        newest = np.zeros(total.shape)
        blend = np.zeros(total.shape)
        parts = [(s, bump[box.overlap(frame).within(box)], box) for s, box, bump in bumps]
        for splash, part, box in parts:
            here = newest[box.overlap(frame).within(frame)]
            np.maximum(here, splash.birth * (part > 0), out=here)
        for splash, part, box in parts:
            area = box.overlap(frame).within(frame)
            blend[area] += part * np.maximum(newest[area] - LONG_DRY, splash.birth)
        blend = blend.take(spot)
    rounded: Array = (blend / total.take(spot) + 0.5).astype(np.int32)
    return rounded


def _kinds(frame: Box, bumps: list[_Bump], spot: Array, texel: Array, rough: Array) -> Array | int:
    """Where kinds meet, the deeper one shows, along a border that the noise makes ragged."""
    kinds = sorted({splash.kind for splash, _, _ in bumps})
    if len(kinds) == 1:
        return kinds[0]
    depths = [
        _summed(frame, [bump for bump in bumps if bump[0].kind == kind]).take(spot)
        * (rough.take((texel + 7717 * kind) % len(rough)) + 100)
        for kind in kinds
    ]
    chosen: Array = np.take(kinds, np.argmax(depths, 0))
    return chosen
