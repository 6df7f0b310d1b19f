"""What a check found, as records that turn into JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from retroblood.files import FilePath
from retroblood.palette.lights import LightTable
from retroblood.palette.palette import Palette
from retroblood.palette.survival.inputs import Unreadable
from retroblood.palette.survival.trial import Mask
from retroblood.palette.translation import Translation
lazy from retroblood.palette.survival.report import write_report


@dataclass(frozen=True)
class Failure:
    """One file's way of spoiling the blood."""

    kind: Literal["table", "palette", "shadow"]
    file: str
    indices: tuple[int, ...]  # as painted
    drawn_as: tuple[int, ...]  # after the tables
    became: str  # such as "#7f7f7f"
    became_name: str  # such as "grey"
    shades: tuple[str, ...]  # the whole ramp as it is drawn
    palettes: tuple[str, ...]
    tables: tuple[str, ...]
    message: str
    level: int | None = None  # for shadow, the first row of the light table where it is black


@dataclass(frozen=True)
class Fix:
    """What to use instead. `table` goes after the monster's, and is None if nothing will do."""

    untouched: tuple[int, ...]  # every index that no table moves or moves anything to
    paint: tuple[int, ...]  # where to paint the blood
    shared_run: tuple[int, ...]  # the blood's colour in every palette
    safe_step: int | None  # the last step of its run at which blood may start
    target: tuple[int, ...]  # where `table` moves the blood
    table: Translation | None
    advice: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Survival:
    """The result of `check_survival`. It is true when `ok` is."""

    palettes: dict[str, Palette]
    tables: dict[str, Translation]
    lights: dict[str, LightTable] = field(repr=False)  # by palette
    after: Translation
    blood: tuple[int, ...]
    color: str
    color_name: str
    survives: Mask = field(repr=False)  # [palette, table], with one column if there is no table
    failures: tuple[Failure, ...]
    fix: Fix | None
    errors: tuple[Unreadable, ...]
    skipped: tuple[str, ...]

    @property
    def ok(self) -> bool:
        """Whether every input was read and the blood survives them all."""
        return not self.failures and not self.errors

    @property
    def light_levels(self) -> int:
        return max((len(lights.dimming) for lights in self.lights.values()), default=0)

    def __bool__(self) -> bool:
        return self.ok

    def summary(self) -> str:
        """The verdict in one sentence."""
        if not self.palettes:
            return "No palette could be checked."
        counts = [(len(self.palettes), "palette"), (len(self.tables), "table")]
        counts.append((self.light_levels, "light level"))
        scope = " x ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts if count)
        if not self.failures:
            return f"The blood survives {scope}."
        failed = int((~self.survives).sum())
        return f"The blood fails in {failed:,} of {self.survives.size:,} cases ({scope})."

    def save_report(self, path: FilePath) -> None:
        """Write a self-contained page (`.html`) or a picture (`.png`)."""
        write_report(self, path)

    def as_dict(self) -> dict[str, Any]:
        """What `retroblood check --json` prints."""
        fix = None
        if self.fix:
            table = self.fix.table and self.fix.table.table.tolist()
            fix = {**vars(self.fix), "table": table}
        return {
            "ok": self.ok,
            "blood": self.blood,
            "color": self.color,
            "palettes": list(self.palettes),
            "tables": list(self.tables),
            "light_levels": self.light_levels,
            "cases": self.survives.size,
            "survived": int(self.survives.sum()),
            "failures": [dict(vars(failure)) for failure in self.failures],
            "fix": fix,
            "errors": [asdict(error) for error in self.errors],
            "skipped": self.skipped,
        }
