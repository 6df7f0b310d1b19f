"""Pools to art pixels: the tiles' bumps summed, times fixed noise, and cut into grades."""

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.faces import GROUND
from retroblood.render.bumps import UNREACHED, Bump, Bumps
from retroblood.render.grades import BODY, FRINGE, RIM, SOLID, THICK, THIN
from retroblood.render.noise import PIECE
from retroblood.render.raster import Raster
from retroblood.render.spatter import KEY, shows_only_floor
from retroblood.store.clock import BIRTH_SHIFT, GRADE_BITS

_EDGE = 0.34  # of the summed bumps times the noise
_CUTS = np.array([0.42, 0.52, 0.8])
_DEPTH_STEPS = 64
_GRADE_AT = np.array([FRINGE, THIN, BODY, THICK], np.int32)[
    _CUTS.searchsorted(np.arange(_DEPTH_STEPS + 1) / _DEPTH_STEPS)
]
_NO_PIXELS = np.zeros((0, 4), np.int32)


def pool_pixels(raster: Raster, source: Bumps, art: Box) -> Array:
    """The pixels of all pools within a box of art pixels, as rows of (x, y, key, 0)."""
    bumps = source.within(art.padded(1, 1))
    # Rims look one pixel further down, so a piece needs the bumps that start just below it too.
    boxes = [Box(x0, y0 - 1, x1, y1).overlap(art) for _, (x0, y0, x1, y1), _, _ in bumps]
    pieces = [_piece(raster, piece, [bumps[i] for i in held]) for piece, held in cover(boxes)]
    return np.concatenate(pieces) if len(pieces) > 1 else pieces[0] if pieces else _NO_PIXELS


def cover(boxes: list[Box]) -> list[tuple[Box, list[int]]]:
    """A few small boxes that cover the given ones and never each other, and which each touches."""
    solid = [(index, box) for index, box in enumerate(boxes) if box.area]
    if not solid:
        return []
    left, top = min(box.left for _, box in solid), min(box.top for _, box in solid)
    cells: dict[tuple[int, int], list[int]] = {}
    for index, (x0, y0, x1, y1) in solid:
        for row in range((y0 - top) // PIECE, (y1 - 1 - top) // PIECE + 1):
            for column in range((x0 - left) // PIECE, (x1 - 1 - left) // PIECE + 1):
                cells.setdefault((left + column * PIECE, top + row * PIECE), []).append(index)
    pieces = []
    for (x, y), held in cells.items():
        lefts, tops, rights, bottoms = zip(*(boxes[index] for index in held), strict=True)
        spanned = Box(min(lefts), min(tops), max(rights), max(bottoms))
        pieces.append((spanned.overlap(Box(x, y, x + PIECE, y + PIECE)), held))
    return pieces


def _summed(frame: Box, bumps: list[Bump]) -> tuple[Array, Array]:
    """The bumps' heights added up, and the latest birth that any gives each pixel."""
    left, top, right, bottom = frame
    total = np.zeros((bottom - top, right - left), np.float32)
    births = np.full(total.shape, -UNREACHED, np.int32)
    for splash, (x0, y0, x1, y1), height, lag in bumps:
        if x0 < left or y0 < top or x1 > right or y1 > bottom:
            part = Box(x0, y0, x1, y1).overlap(frame)
            own = part.within(Box(x0, y0, x1, y1))
            (x0, y0, x1, y1), height, lag = part, height[own], lag[own]
        here = slice(y0 - top, y1 - top), slice(x0 - left, x1 - left)
        sums, latest = total[here], births[here]
        sums += height
        np.maximum(latest, splash.birth - lag, out=latest)
    return total, births


def _piece(raster: Raster, piece: Box, bumps: list[Bump]) -> Array:
    level, noise, (left, top, right, bottom) = raster.store.level, raster.noise, piece
    frame, width = Box(left, top, right, bottom + 1), right - left
    depth, births = _summed(frame, bumps)
    column, row = left % noise.period, top % noise.period
    depth *= noise.edge[row : row + frame.height, column : column + width]
    wet = (depth > _EDGE).ravel()
    spot = wet[:-width].nonzero()[0]
    y = spot // width
    if not shows_only_floor(level, raster.map_under_art(piece)):
        x = raster.map_of_art(spot - y * width + left)
        shown = level.faces.at(x, raster.map_of_art(y + top)) == GROUND
        spot, y = spot.compress(shown), y.compress(shown)
    texel = y * (noise.edge.shape[1] - width) + (row * noise.edge.shape[1] + column)
    texel += spot
    finish = noise.finish.take(texel, mode="wrap")
    grade = _GRADE_AT.take((depth.take(spot) * _DEPTH_STEPS).astype(np.intp), mode="clip")
    keys = np.maximum(births.take(spot), 0) << BIRTH_SHIFT
    keys += finish & -(1 << BIRTH_SHIFT)
    grade ^= (grade == THICK) * (finish & (1 << GRADE_BITS) - 1)
    grade[~wet[width:].take(spot)] = RIM
    keys += grade | SOLID if level.view == "side" else grade  # a ledge's lit edge is no stone top
    keys += _kinds(frame, bumps, spot, finish) << GRADE_BITS
    pixels = np.zeros((len(spot), 4), np.int32)
    pixels[:, 0], pixels[:, 1], pixels[:, KEY] = spot - y * width + left, y + top, keys
    return pixels


def _kinds(frame: Box, bumps: list[Bump], spot: Array, finish: Array) -> Array | int:
    """Where kinds meet, the deeper one shows, along a border that the noise makes ragged."""
    kinds = sorted({bump.splash.kind for bump in bumps})
    if len(kinds) == 1:
        return kinds[0]
    rough = (finish >> BIRTH_SHIFT) / 90
    depths = [
        _summed(frame, [bump for bump in bumps if bump.splash.kind == kind])[0].take(spot)
        * (1.6 + np.cos(rough + 2.4 * kind))
        for kind in kinds
    ]
    chosen: Array = np.array(kinds, np.int32).take(np.argmax(depths, 0))
    return chosen
