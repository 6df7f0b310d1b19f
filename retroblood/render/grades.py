"""What a blood pixel is, before the floor and the light give it a colour."""

import numpy as np

from retroblood.arrays import Array
from retroblood.store.clock import BIRTH_SHIFT, DRY, GRADE_BITS, kind_of

# A pixel's key is its stain's tint plus one of these. Where stains of one age overlap, the
# higher grade wins.
CLEAN, FAINT, DROPLET, DRIP, BLOB, CORE, GLINT = range(7)
# Of pools. Stone can show through the first three, and setting SOLID gives grades where it cannot.
FRINGE, THIN, RIM, _, BODY, SHEEN, THICK, CURL = range(8, 16)
SOLID = BODY - FRINGE
GRADES = 1 << GRADE_BITS

STAGES = 4  # dry, drying, settled, fresh
ROWS = STAGES << BIRTH_SHIFT  # the most that a shading table has for one light
FLOOR_BITS = 8  # of a place in a row
UNEVENNESS = 600  # of the drying clock: how far a pixel may be ahead of its stain
POOL_LEAD = 768  # a pool's key is this much younger than it is, so wet pools swallow marks
_STEP_BITS = 5
DRYING_STEP = 1 << _STEP_BITS  # of the drying clock: a picture dries this much at a time
_STAGE_STEPS = 22


def drawn_time(now: int) -> int:
    return now & -DRYING_STEP


def topmost(marks: Array, pools: Array, mixed: bool) -> Array:
    """A wet pool swallows marks, but only those of its own kind if kinds are `mixed`."""
    pools |= -marks >> 31 & SOLID  # its thin edge must not punch holes in them
    if not mixed:
        return np.maximum(marks, pools, out=pools)
    foreign = (kind_of(marks ^ pools) != 0) & (marks > 0)
    return np.where(marks + foreign * np.int32(POOL_LEAD << BIRTH_SHIFT) > pools, marks, pools)


def wetness(keys: Array, now: int) -> Array:
    """How many drying steps each pixel has to go, as a byte. A key of 0 gives 0.

    No stain is born later than a step after `now`, so none has more than the last stage's.
    """
    births = keys >> BIRTH_SHIFT
    # Marks dry unevenly by the low bits of their birth, and pools give back their lead.
    ahead = births * 7
    ahead &= 15
    ahead *= UNEVENNESS // 15
    lead = keys & FRINGE
    lead *= POOL_LEAD // FRINGE
    np.maximum(ahead, lead, out=ahead)
    births += DRY + DRYING_STEP - 1 - now
    births -= np.minimum(ahead, births, out=ahead)  # no less than 0, and quicker than `clip`
    births >>= _STEP_BITS
    steps: Array = births.astype(np.uint8)
    return steps


def stages_of(wet: Array) -> Array:
    stages: Array = (wet + (_STAGE_STEPS - 1)) // _STAGE_STEPS
    return stages


def codes_of(keys: Array, wet: Array) -> Array:
    """Each pixel's row in a shading table, times 256. A key of 0 gives 0."""
    codes: Array = keys & (1 << BIRTH_SHIFT) - 1
    codes *= STAGES
    codes += stages_of(wet)
    codes <<= FLOOR_BITS
    return codes
