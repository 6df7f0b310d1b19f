"""Pools to pixels: the tiles' bumps summed, times fixed noise, and cut into grades."""

from collections.abc import Iterator

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.faces import GROUND
from retroblood.render.bumps import Bump, Bumps
from retroblood.render.grades import BODY, FRINGE, RIM, SOLID, THIN
from retroblood.render.noise import PIECE
from retroblood.render.raster import Raster, sampled
from retroblood.render.spatter import shows_only_floor
from retroblood.render.strips import STRIP, widened
from retroblood.store.clock import BIRTH_SHIFT, GRADE_BITS

# Of the summed bumps times the noise: past these a pool is wet, thin, body and thick.
_CUTS = np.array([0.34, 27 / 64, 34 / 64, 52 / 64], np.float32)[:, None]


def pool_pieces(raster: Raster, source: Bumps, area: Box) -> Iterator[tuple[Box, Array]]:
    """The keys, [y, x], of boxes of whole strips that hold all the pools of an area."""
    # Rims look one pixel further down, so a piece needs the bumps that start just below it too.
    bumps = source.within(raster.art_under_surface(area).padded(1, 1))
    across = max(STRIP, int((PIECE - 2) * raster.zoom[0]) & -STRIP)
    down = int((PIECE - 2) * raster.zoom[1])
    for y in range(area.top, area.bottom, down) if bumps else ():
        band = Box(area.left, y, area.right, min(y + down, area.bottom))
        _, top, _, bottom = raster.art_under_surface(band)
        level = [bump for bump in bumps if bump.top <= bottom and bump.bottom > top]
        for x in range(area.left, area.right, across) if level else ():
            cell = Box(x, y, min(x + across, area.right), band.bottom)
            left, _, right, _ = raster.art_under_surface(cell)
            if held := [bump for bump in level if bump.left < right and bump.right > left]:
                spanned = Box.round_all(held).padded(0, 1)
                piece = widened(raster.surface_under_art(spanned)).overlap(cell)
                if piece.area:
                    yield piece, _enlarged(raster, piece, held)


def _enlarged(raster: Raster, piece: Box, bumps: list[Bump]) -> Array:
    if raster.is_direct:
        return _keys(raster, piece, bumps)
    x = sampled(np.arange(piece.left, piece.right), raster.zoom[0])
    y = sampled(np.arange(piece.top, piece.bottom), raster.zoom[1])
    left, top = x.item(0), y.item(0)
    keys = _keys(raster, Box(left, top, x.item(-1) + 1, y.item(-1) + 1), bumps)
    enlarged: Array = keys.take(x - left, 1, mode="clip").take(y - top, 0)
    return enlarged


def _summed(frame: Box, bumps: list[Bump]) -> tuple[Array, Array]:
    """The bumps' heights added up, and the latest birth that any gives each pixel, as a tint."""
    left, top, right, bottom = frame
    total = np.zeros((bottom - top, right - left), np.float32)
    births = np.zeros(total.shape, np.int32)
    for x0, y0, x1, y1, height, lag, birth, _ in bumps:
        if x0 < left or y0 < top or x1 > right or y1 > bottom:
            x, y = x0, y0
            x0, x1 = x0 if x0 > left else left, x1 if x1 < right else right
            y0, y1 = y0 if y0 > top else top, y1 if y1 < bottom else bottom
            if x0 >= x1 or y0 >= y1:
                continue
            own = slice(y0 - y, y1 - y), slice(x0 - x, x1 - x)
            height, lag = height[own], lag[own]
        here = slice(y0 - top, y1 - top), slice(x0 - left, x1 - left)
        sums, latest, own_births = total[here], births[here], birth - lag
        sums += height
        latest[...] = np.maximum(latest.copy(), own_births, out=own_births)  # quicker than in place
    return total, births


def _keys(raster: Raster, piece: Box, bumps: list[Bump]) -> Array:
    noise, (left, top, right, bottom) = raster.noise, piece
    frame, width = Box(left, top, right, bottom + 1), right - left
    depth, births = _summed(frame, bumps)
    column, row = left % noise.period, top % noise.period
    texels = slice(row, row + bottom - top), slice(column, column + width)
    depth *= noise.edge[row : row + bottom - top + 1, texels[1]]
    past = (depth.ravel() > _CUTS).view(np.uint8)
    wet, thin, body, thick = past[:, :-width]
    # Sums of bytes, because a look-up or a masked write for each pixel costs ten times as much.
    grade = noise.gloss[texels].ravel() * thick
    grade += body * (BODY - THIN)
    grade += thin + (FRINGE - RIM + 256)
    grade *= past[0, width:]
    grade += RIM
    if raster.store.level.view == "side":  # a ledge's lit edge is no stone top
        grade |= SOLID
    keys = births[:-1]
    keys += noise.lead[texels]
    flat = keys.ravel()
    flat += grade
    flat *= _on_floor(raster, piece, wet)
    if any(bump.kind for bump in bumps):
        spots = flat.astype(bool).nonzero()[0]
        flat[spots] += _kinds(frame, bumps, spots, noise.lead[texels]) << GRADE_BITS
    return keys


def _on_floor(raster: Raster, piece: Box, wet: Array) -> Array:
    level = raster.store.level
    if raster.art_bounds.encloses(piece) and shows_only_floor(level, raster.map_under_art(piece)):
        return wet
    spots = wet.view(bool).nonzero()[0]
    y = spots // piece.width
    x = raster.map_of_art(spots - y * piece.width + piece.left)
    wet[spots] = level.faces.at(x, raster.map_of_art(y + piece.top)) == GROUND
    return wet


def _kinds(frame: Box, bumps: list[Bump], spots: Array, lead: Array) -> Array | int:
    """Where kinds meet, the deeper one shows, along a border that the noise makes ragged."""
    kinds = sorted({bump.kind for bump in bumps})
    if len(kinds) == 1:
        return kinds[0]
    rough = (lead.take(spots) >> BIRTH_SHIFT) / 90
    depths = [
        _summed(frame, [bump for bump in bumps if bump.kind == kind])[0].take(spots)
        * (1.6 + np.cos(rough + 2.4 * kind))
        for kind in kinds
    ]
    chosen: Array = np.array(kinds, np.int32).take(np.argmax(depths, 0))
    return chosen
