"""What a blood pixel is, before the floor and the light give it a colour."""

import numpy as np

from retroblood.arrays import Array, scramble
from retroblood.store.clock import BIRTH_SHIFT, DRY, GRADE_BITS, kind_of

# A pixel's key is its stain's tint plus one of these. Where stains of one age overlap, the
# higher grade wins.
CLEAN, FAINT, DROPLET, DRIP, BLOB, CORE, GLINT = range(7)
# Of pools. Stone can show through the first three, and setting SOLID gives grades where it cannot.
FRINGE, THIN, RIM, _, BODY, SHEEN, THICK, CURL = range(8, 16)
SOLID = BODY - FRINGE
GRADES = 1 << GRADE_BITS

STAGES = 4  # fresh, settled, drying, dry
UNEVENNESS = 700  # steps of the drying clock by which a pixel may be ahead of its stain
POOL_LEAD = 768  # a pool's key is this much younger than it is, so wet pools swallow marks
NEVER = 1 << 30
_STAGE_STEPS = 644
_FIRST_STAGE_AT = DRY - (STAGES - 1) * _STAGE_STEPS
_DRYING_STEP = 16  # pools and marks take turns to dry, two of these steps at a time
_LOW_BITS = BIRTH_SHIFT + 4


def _head_starts() -> Array:
    """By a key's low bits: marks dry unevenly by their birth, and pools give back their lead."""
    keys = np.arange(1 << _LOW_BITS)
    ahead = scramble(keys >> BIRTH_SHIFT, 3) * UNEVENNESS
    starts = np.where(keys % GRADES >= FRINGE, POOL_LEAD, ahead) - _FIRST_STAGE_AT
    starts[keys % GRADES == CLEAN] = -NEVER  # so that a clean pixel keeps the code 0
    return starts.astype(np.int32)


_HEAD_STARTS = _head_starts()
_IS_POOL = np.arange(1 << _LOW_BITS) % GRADES >= FRINGE
_HEAD_STARTS_BY_TURN = [
    _HEAD_STARTS - np.int32(_DRYING_STEP) * waiting for waiting in (~_IS_POOL, _IS_POOL)
]
_STAGE_AT = (np.arange(STAGES * _STAGE_STEPS) // _STAGE_STEPS).astype(np.int32)
_STAGE_CODES = _STAGE_AT << 8
_ROWS = ((np.arange(1 << _LOW_BITS) & (1 << BIRTH_SHIFT) - 1) * STAGES << 8).astype(np.int32)
_STAGE_ENDS = np.array([_STAGE_STEPS, 2 * _STAGE_STEPS, 3 * _STAGE_STEPS, NEVER], np.int32)


def drawn_time(now: int) -> int:
    return now & -_DRYING_STEP


def pool_time(time: int) -> int:
    """When pools last had their turn. At any other drawn time it is the marks'."""
    return time & -2 * _DRYING_STEP


def topmost(marks: Array, pools: Array, mixed: bool) -> Array:
    """A wet pool swallows marks, but only those of its own kind if kinds are `mixed`."""
    pools |= np.minimum(marks, SOLID)  # its thin edge must not punch holes in them
    if not mixed:
        return np.maximum(marks, pools, out=pools)
    foreign = (kind_of(marks ^ pools) != 0) & (marks > 0)
    return np.where(marks + foreign * np.int32(POOL_LEAD << BIRTH_SHIFT) > pools, marks, pools)


def _ages(head_starts: Array, keys: Array, low: Array, now: int) -> Array:
    ages: Array = head_starts.take(low, mode="wrap")
    ages -= keys >> BIRTH_SHIFT
    ages += now
    return ages


def codes_of(keys: Array, now: int) -> Array:
    """Each pixel's row in a shading table, times 256. A key of 0 gives 0."""
    low = np.bitwise_and(keys, (1 << _LOW_BITS) - 1, dtype=np.intp)
    head_starts = _HEAD_STARTS_BY_TURN[now != pool_time(now)]
    codes: Array = _STAGE_CODES.take(_ages(head_starts, keys, low, now), mode="clip")
    codes += _ROWS.take(low, mode="wrap")
    return codes


def next_stage_at(keys: Array, now: int) -> Array:
    """When each pool pixel next dries a stage: about NEVER if it is dry or clean."""
    now = pool_time(now)
    ages = _ages(_HEAD_STARTS, keys, keys & (1 << _LOW_BITS) - 1, now).clip(None, _STAGE_ENDS[-2])
    due: Array = _STAGE_ENDS.take(_STAGE_AT.take(ages, mode="clip")) - ages + now
    return due
