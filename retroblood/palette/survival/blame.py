"""Turning a verdict into failures: one for each file at fault, not one for each case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np

from retroblood.palette import oklab
from retroblood.palette.indices import format_indices
from retroblood.palette.lights import LightTable
from retroblood.palette.survival.colors import color_name, to_hex, typical
from retroblood.palette.survival.results import Failure
from retroblood.palette.survival.trial import Mask, Trial, Verdict
from retroblood.palette.values import Bytes


@dataclass(frozen=True)
class Blame:
    trial: Trial
    verdict: Verdict
    blood: Bytes
    palettes: Sequence[str]
    tables: Sequence[str]
    lights: Sequence[LightTable]

    def failures(self) -> tuple[Failure, ...]:
        return (*self._of_tables(), *self._of_palettes(), *self._of_shadow())

    def _of_tables(self) -> Iterator[Failure]:
        recolored = self.verdict.recolored
        spoilt = recolored.any(axis=2) | self.verdict.flattened
        for table in np.flatnonzero(spoilt.any(axis=0)).tolist():
            palette = int(spoilt[:, table].argmax())
            flat = bool(self.verdict.flattened[palette, table])
            found = self._facts(palette, table, recolored[palette, table] | flat)
            if flat:
                found["became_name"] = "one flat " + found["became_name"]
            yield _failure(
                "table",
                self.tables[table],
                f"recolours {_where(found)} to {found['became_name']} ({found['became']})",
                palettes=tuple(compress(self.palettes, spoilt[:, table])),
                tables=(self.tables[table],),
                **found,
            )

    def _of_palettes(self) -> Iterator[Failure]:
        spoilt = np.asarray(self.verdict.miscolored.any(axis=2))
        # Show the palette's own colours, through a table that leaves them alone if there is one.
        moved = (self.verdict.drawn != self.verdict.plain).sum(axis=1)
        for palette in np.flatnonzero(spoilt.any(axis=1)).tolist():
            table = int(np.where(spoilt[palette], moved, np.inf).argmin())
            shades = self.verdict.miscolored[palette, table]
            found = self._facts(palette, None, shades)
            yield _failure(
                "palette",
                self.palettes[palette],
                f"has {found['became_name']} ({found['became']}) at {_where(found)}",
                palettes=(self.palettes[palette],),
                tables=tuple(compress(self.tables, spoilt[palette])),
                **found,
            )

    def _of_shadow(self) -> Iterator[Failure]:
        verdict = self.verdict
        for palette in np.flatnonzero(verdict.early.any(axis=1)).tolist():
            early = verdict.early[palette]
            table = int(np.where(early, verdict.reach[palette], np.inf).argmin())
            reach = int(verdict.reach[palette, table])
            lights = self.lights[palette]
            row = lights.dimming[reach]
            found = self._facts(palette, table, np.ones(len(self.blood), bool))
            lit = self.trial.lab[palette, lights.rows[row, verdict.drawn[table]]]
            found |= {"became": to_hex(typical(lit)), "became_name": "black"}
            moved = (verdict.drawn[table] != verdict.plain).any()
            through = f" through {self.tables[table]}" if moved else ""
            yield _failure(
                "shadow",
                self.palettes[palette],
                f"{_where(found)} goes black{through} at darkness {reach}, "
                f"and the floor not until {self.trial.floor_reach[palette]}",
                palettes=(self.palettes[palette],),
                tables=tuple(compress(self.tables, early)),
                level=row,
                **found,
            )

    def _facts(self, palette: int, table: int | None, shades: Mask) -> dict[str, Any]:
        drawn = self.verdict.plain if table is None else self.verdict.drawn[table]
        lab = self.trial.lab[palette, drawn]
        became = typical(lab[shades])
        exists = self.trial.exists[palette, drawn[shades]].any()
        return {
            "indices": tuple(self.blood[shades].tolist()),
            "drawn_as": tuple(drawn[shades].tolist()),
            "became": to_hex(became),
            "became_name": color_name(became) if exists else "nothing, past the palette's end",
            "shades": tuple(f"#{rgb.tobytes().hex()}" for rgb in oklab.from_oklab(lab)),
        }


def _where(found: dict[str, Any]) -> str:
    painted, drawn = format_indices(found["indices"]), format_indices(found["drawn_as"])
    return painted if painted == drawn or len(drawn) > 24 else f"{painted} (drawn as {drawn})"


def _failure(
    kind: Literal["table", "palette", "shadow"], file: str, says: str, **facts: Any
) -> Failure:
    return Failure(kind, file, message=f"{file}: {says}", **facts)
