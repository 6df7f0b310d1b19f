"""Finding the best ramp for blood, and the fix for a ramp that fails."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from retroblood.palette import oklab
from retroblood.palette.indices import format_indices
from retroblood.palette.palette import Palette
from retroblood.palette.survival.results import Fix
from retroblood.palette.survival.trial import Mask, Trial
from retroblood.palette.translation import Translation
from retroblood.palette.values import INDICES, Bytes

_ENOUGH_SHADES = 8
_FINALISTS = 12
_GLINT = 0.3  # how much lighter than the blood's colour a found ramp may start
_ALL = np.arange(INDICES)


def best_ramp(trial: Trial, after: Translation) -> Bytes:
    """The ramp that survives most often, and of those the fullest and truest."""
    ramps = {
        ramp.tobytes(): ramp
        for row, palette in enumerate(trial.palettes)
        for ramp in _ramps(trial, palette, trial.matches[row], trial.dark[row], trim=True)
    }
    still, shared = _unmoved(trial), _everywhere(trial.matches)
    for usable in (still, shared, still & shared):
        for whole in list(ramps.values())[:_FINALISTS]:  # part of a run may do where all fails
            for part in np.split(whole, np.flatnonzero(np.diff(usable[whole])) + 1):
                if len(part) >= 3 and usable[part[0]]:
                    ramps[part.tobytes()] = part
    if len(after.changed):
        ramps[b""] = after.changed
    found = [ramp for ramp in ramps.values() if trial.exists[:, ramp].all(axis=1).any()]
    if not found:
        shortest = min(trial.palettes, key=len)
        return shortest.nearest(oklab.from_oklab(trial.color)[None])

    def promise(ramp: Bytes) -> tuple[float, float]:
        shown = trial.matches[:, after.table[ramp]].mean()
        return shown * (0.05 + (trial.tables[:, ramp] == ramp).all(axis=1).mean()), len(ramp)

    def merit(ramp: Bytes) -> tuple[bool, bool, float, float]:
        share = float(trial.judge(ramp, after).survives.mean())
        return share == 1 and len(ramp) >= 3, len(ramp) >= 3, share, _quality(trial, ramp)

    return max(sorted(found, key=promise, reverse=True)[:_FINALISTS], key=merit)


def propose_fix(trial: Trial, blood: Bytes, name: str) -> Fix:
    """Reserve indices that no table touches, and move them to a run that every palette shares."""
    aimed_at = np.isin(_ALL, trial.tables[trial.tables != _ALL])
    untouched = _unmoved(trial) & ~aimed_at & trial.exists.all(axis=0)
    paint = blood if _unmoved(trial)[blood].all() else _spare(trial, untouched, len(blood))
    shared = _shared_ramp(trial)
    advice, step, table = [], None, None
    target = shared[:0]

    if not len(paint):
        advice.append("Every index is touched by some table: leave a few alone for the blood.")
    elif paint is not blood:
        advice.append(
            f"Paint the blood in {format_indices(paint)}, which no table touches, "
            "and use those for nothing else on a monster."
        )
    elif not _unmoved(trial).all():
        advice.append(f"Keep the blood in {format_indices(paint)}, which no table touches.")
    if not len(shared):
        advice.append(f"No index is {name} in every palette: give them all one run of it.")
    elif not len(safe := np.flatnonzero(_starts(trial)[shared])):
        advice.append(
            f"{format_indices(shared)} is {name} in every palette, but goes black before the "
            "floor: give its run more shades."
        )
    else:
        run = next(run for run in trial.palettes[0].runs if shared[safe[-1]] in run)
        step = run.index(shared[safe[-1]])
        advice.append(
            f"{format_indices(shared)} is {name} in every palette. To last in shadow, start no "
            f"later than index {shared[safe[-1]]}, step {step} of its run."
        )
        if len(paint):
            target, table = _move(trial, blood, paint, shared)
            if len(table.changed):
                advice.append(
                    f"After the monster's table, move {format_indices(paint)} "
                    f"to {format_indices(target)}."
                )
    return Fix(
        untouched=tuple(np.flatnonzero(untouched).tolist()),
        paint=tuple(paint.tolist()),
        shared_run=tuple(shared.tolist()),
        safe_step=step,
        target=tuple(target.tolist()),
        table=table,
        advice=tuple(advice),
    )


def _everywhere(mask: Mask) -> Mask:
    return np.asarray(mask.all(axis=0))


def _unmoved(trial: Trial) -> Mask:
    return _everywhere(trial.tables == _ALL)


def _starts(trial: Trial) -> Mask:
    """The indices that have the blood's colour and last in shadow, in every palette."""
    return _everywhere(trial.matches & trial.lasts)


def _stretches(palette: Palette, usable: Mask) -> Iterator[Bytes]:
    """The unbroken parts of runs that are usable, each from bright to dark."""
    flags = usable.tolist() + [False] * len(palette)
    for run in palette.runs:
        for is_usable, part in groupby(run, key=flags.__getitem__):
            if is_usable:
                yield np.array(list(part), np.uint8)


def _ramps(trial: Trial, palette: Palette, matches: Mask, dark: Mask, *, trim: bool) -> list[Bytes]:
    """The ramps of the blood's colour. Where it has no run, its loose shades make one."""
    lightness = palette.lab[:INDICES, 0]
    if trim:
        deep = matches.copy()
        deep[: len(lightness)] &= lightness < trial.color[0] + _GLINT
        matches = deep if deep.any() else matches
    ramps = [ramp for ramp in _stretches(palette, matches | dark) if matches[ramp].any()]
    if matches.any() and max(map(len, ramps)) < 3:
        loose = np.flatnonzero(matches)
        ramps.append(loose[np.argsort(-lightness[loose], kind="stable")].astype(np.uint8))
    return ramps


def _quality(trial: Trial, ramp: Bytes) -> float:
    """Higher for a ramp that has shades to spare and passes close to the blood's colour."""
    nearest = np.linalg.norm(trial.lab[:, ramp] - trial.color, axis=2).min(axis=1).mean()
    return float(min(len(ramp), _ENOUGH_SHADES) / _ENOUGH_SHADES - 5 * nearest)


def _shared_ramp(trial: Trial) -> Bytes:
    matches, passable = _everywhere(trial.matches), _everywhere(trial.matches | trial.dark)
    lasting = _starts(trial)
    return max(
        _ramps(trial, trial.palettes[0], matches, passable, trim=False),
        key=lambda ramp: (bool(lasting[ramp].any()), _quality(trial, ramp)),
        default=np.zeros(0, np.uint8),
    )


def _spare(trial: Trial, untouched: Mask, shades: int) -> Bytes:
    """Untouched indices to paint in, at best ones that an artist already sees as blood."""
    usable = untouched & (_ALL > 0)  # index 0 is usually the clear one
    return max(
        (part[:shades] for part in _stretches(trial.palettes[0], usable)),
        key=lambda part: (
            len(part) >= min(shades, 3),
            round(float(trial.matches[:, part].mean(axis=1).max()), 1),
            len(part),
        ),
        default=np.zeros(0, np.uint8),
    )


def _move(trial: Trial, blood: Bytes, paint: Bytes, shared: Bytes) -> tuple[Bytes, Translation]:
    """Map `paint` onto the part of `shared` that is as light as the blood was, or as is safe."""
    if trial.judge(paint, Translation()).survives.all():
        return paint, Translation()
    truest = trial.matches[:, blood].sum(axis=1).argmax()
    was, run = trial.lightness[truest, blood], trial.lightness[:, shared].mean(axis=0)
    starts = np.flatnonzero(_starts(trial)[shared])
    first = int(starts[np.abs(run[starts] - min(was.max(), trial.color[0] + _GLINT)).argmin()])
    last = max(int(np.abs(run - was.min()).argmin()), first + min(len(paint), 4) - 1)
    target = shared[first : last + 1]
    # Indices may be given in any order, and the lightest must stay the lightest.
    by_lightness = paint[np.argsort(-trial.lightness[truest, paint], kind="stable")]
    return target, Translation.moving(by_lightness, target)
