"""Pools to pixels: the tiles' bumps summed, times fixed noise, and cut into grades."""

from collections.abc import Iterable, Iterator

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.level.faces import GROUND
from retroblood.render.bumps import Bumps
from retroblood.render.grades import BODY, FRINGE, RIM, SOLID, THIN
from retroblood.render.noise import ROUGHEST
from retroblood.render.patches import Canvas, canvases, patches_of
from retroblood.render.raster import Raster
from retroblood.render.spatter import shows_only_floor
from retroblood.render.strips import LANES, STRIP, STRIP_BITS, any_lane
from retroblood.store.clock import BIRTH_SHIFT, GRADE_BITS

# Of the summed bumps times the noise: past these a pool is wet, thin, body and thick.
_CUTS = np.array([0.34, 27 / 64, 34 / 64, 52 / 64], np.float32)[:, None, None]
_WET = _CUTS[0].reshape(())
_MAYBE_WET = np.array(0.999 * _WET / ROUGHEST, np.float32)
type Stained = tuple[Array, Array, Array]  # strips: their columns, their rows and their keys


def pool_strips(raster: Raster, source: Bumps, areas: Iterable[Box]) -> Iterator[Stained]:
    """All the pools of some areas of whole strips."""
    for canvas in canvases(patch for area in areas for patch in patches_of(source, area)):
        yield _wet_strips(raster, canvas)


def _wet_strips(raster: Raster, canvas: Canvas) -> Stained:
    noise, (heights, births) = raster.noise, canvas.summed()
    index, below, columns, rows = canvas.locate(any_lane(heights > _MAYBE_WET))
    texels = noise.strips_at(columns, rows)
    depth = heights.take(index, 0)
    depth *= noise.edge.take(texels, 0)
    places = np.array([index, below, columns, rows, texels])
    reached = any_lane(depth > _WET).nonzero()[0]
    index, below, columns, rows, texels = places.take(reached, 1)
    wet, thin, body, thick = (depth.take(reached, 0) > _CUTS).view(np.uint8)
    depth = heights.take(below, 0)
    depth *= noise.edge[noise.across :].take(texels, 0)
    # Sums of bytes, because a look-up or a masked write for each pixel costs ten times as much.
    grade = noise.gloss.take(texels, 0)
    grade *= thick
    grade += body * (BODY - THIN)
    grade += thin + (FRINGE - RIM + 256)
    grade *= (depth > _WET).view(np.uint8)
    grade += RIM
    if raster.store.level.view == "side":  # a ledge's lit edge is no stone top
        grade |= SOLID
    keys, lead = births.take(index, 0), noise.lead.take(texels, 0)
    keys += lead
    keys += grade
    if kinds := canvas.kinds():
        keys += _kinds(canvas, kinds, index, lead) << GRADE_BITS
    if not all(_is_all_floor(raster, patch.art) for patch in canvas.patches):
        _keep_to_floor(raster, wet.view(bool), columns, rows)
    keys *= wet
    return columns, rows, keys


def _is_all_floor(raster: Raster, art: Box) -> bool:
    level = raster.store.level
    return raster.art_bounds.encloses(art) and shows_only_floor(level, raster.map_under_art(art))


def _keep_to_floor(raster: Raster, wet: Array, columns: Array, rows: Array) -> None:
    faces, lefts = raster.store.level.faces, columns << STRIP_BITS
    if raster.grain == 1:
        wet &= faces.runs_at(lefts, rows, STRIP) == GROUND
    else:
        x, y = raster.map_of_art(lefts[:, None] + LANES), raster.map_of_art(rows[:, None])
        wet &= faces.at(x, y) == GROUND


def _kinds(canvas: Canvas, kinds: list[int], index: Array, lead: Array) -> Array | int:
    """Where kinds meet, the deeper one shows, along a border that the noise makes ragged."""
    if len(kinds) == 1:
        return kinds[0]
    rough = (lead >> BIRTH_SHIFT) / 90
    depths = [
        canvas.summed(kind)[0].take(index, 0) * (1.6 + np.cos(rough + 2.4 * kind)) for kind in kinds
    ]
    chosen: Array = np.array(kinds, np.int32).take(np.argmax(depths, 0))
    return chosen
