"""The batch check: does blood keep its colour on every level, monster and light?"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from retroblood.errors import BadValueError
from retroblood.files import FilePath
from retroblood.palette.formats import check_bits
from retroblood.palette.indices import Indices, as_indices
from retroblood.palette.lights import LightTable
from retroblood.palette.palette import Palette
from retroblood.palette.runs import stated_runs
from retroblood.palette.survival.blame import Blame
from retroblood.palette.survival.colors import Color, color_name, infer_color, parse_color, to_hex
from retroblood.palette.survival.inputs import (
    Batch,
    Palettes,
    Progress,
    Tables,
    Unreadable,
    gather,
    load_table,
)
from retroblood.palette.survival.results import Survival
from retroblood.palette.survival.search import best_ramp, propose_fix
from retroblood.palette.survival.trial import Trial, stack_colors
from retroblood.palette.translation import Translation
from retroblood.palette.values import INDICES

_MAX_CASES = 1_000_000
_MAX_SHADE_CASES = 32_000_000


def check_survival(
    palettes: Palettes,
    tables: Tables = (),
    *,
    blood: Indices | None = None,
    color: Color | None = None,
    lights: FilePath | LightTable | None = None,
    after: FilePath | Translation | None = None,
    floor: Indices | None = None,
    runs: Iterable[Indices] | None = None,
    bits: int | None = None,
    progress: Progress | None = None,
) -> Survival:
    """Judge blood through every palette, monster's table and light level.

    `palettes` and `tables` are files, folders or objects, or a mapping of names to them. One that
    cannot be read is listed in the result's `errors`, and the rest are still judged.

    `blood` is its indices, and without it the best ramp is found. `color` is what it should look
    like. `lights` defaults to each palette's runs. `after` is a table applied after each monster's.
    `floor` is the floor's indices. `runs` and `bits` go to `Palette.load`. `progress(done, total)`
    is called as files are read, first for the palettes and then for the tables.
    """
    ramp = None if blood is None else as_indices("blood", blood)
    ground = None if floor is None else as_indices("floor", floor)
    wanted = None if color is None else parse_color(color)
    if not isinstance(lights, LightTable | None):
        lights = LightTable.load(lights)
    if not isinstance(after, Translation):
        after = Translation() if after is None else load_table(after)
    # Refused once here, or every file would be blamed for them.
    runs = None if runs is None else stated_runs(runs, INDICES)
    check_bits(bits)
    levels = gather(palettes, Palette, partial(Palette.load, bits=bits, runs=runs), progress)
    monsters = gather(tables, Translation, load_table, progress)
    if not levels.items and not levels.errors:
        raise BadValueError("palettes is empty: give at least one file, folder or Palette")
    for what, indices in (("blood", ramp), ("floor", ground)):
        if indices is not None:
            _drop_too_short(levels, what, int(indices.max()))
    if len(after.changed):  # a fix is often saved beside the monsters' tables
        for name in [name for name, table in monsters.items.items() if table == after]:
            monsters.skipped.append(name)
            del monsters.items[name]
    cases = len(levels.items) * max(len(monsters.items), 1)
    if cases > (limit := min(_MAX_CASES, _MAX_SHADE_CASES // (32 if ramp is None else len(ramp)))):
        raise BadValueError(f"{cases:,} pairs of palette and table: check {limit:,} at a time")

    named, read = levels.items, {*levels.items, *monsters.items}
    lit = {name: lights or LightTable.from_runs(palette) for name, palette in named.items()}
    if wanted is None and ramp is not None and named:
        wanted = infer_color(stack_colors(list(named.values()))[:, after.table[ramp]])
    wanted = parse_color("red") if wanted is None else wanted
    result = Survival(
        palettes=named,
        tables=monsters.items,
        lights=lit,
        after=after,
        blood=() if ramp is None else tuple(ramp.tolist()),
        color=to_hex(wanted),
        color_name=color_name(wanted),
        survives=np.zeros((0, 0), bool),
        failures=(),
        fix=None,
        errors=(*levels.errors, *monsters.errors),
        skipped=tuple(sorted({*levels.skipped, *monsters.skipped} - read)),
    )
    if not named:
        return result
    lighting = list(lit.values())
    trial = Trial(list(named.values()), list(monsters.items.values()), lighting, wanted, ground)
    ramp = best_ramp(trial, after) if ramp is None else ramp
    verdict = trial.judge(ramp, after)
    failures = Blame(trial, verdict, ramp, list(named), list(monsters.items), lighting).failures()
    return replace(
        result,
        blood=tuple(ramp.tolist()),
        survives=verdict.survives,
        failures=failures,
        fix=propose_fix(trial, ramp, result.color_name) if failures else None,
    )


def _drop_too_short(levels: Batch[Palette], what: str, highest: int) -> None:
    for name, palette in list(levels.items.items()):
        if highest >= len(palette):
            cause = f"{what} index {highest} is out of range: it has {len(palette)} colours"
            levels.errors.append(Unreadable(name, f"{name}: {cause}"))
            del levels.items[name]
