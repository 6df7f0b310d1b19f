"""`retroblood check`: does the blood keep its colour everywhere?"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import Progress as Bar

from retroblood.cli import BAD_INPUT
from retroblood.cli.output import refuse_overwrite, say
from retroblood.cli.palette_options import add_palette_options, option_files, palette_options
from retroblood.errors import Error
from retroblood.palette import Survival, check_survival
from retroblood.palette.indices import format_indices
from retroblood.palette.survival.inputs import Progress

_FAILED = 1
_SHOWN = 8  # failures of each kind
_PATIENCE = 0.3  # seconds before a progress bar is worth drawing


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("palettes", nargs="+", metavar="PALETTE", help="level palettes: files or folders")
    add_palette_options(parser, "--tables", "--table")
    add("--floor", metavar="16-31", help="the floor's indices (default: the middle of a run)")
    add("--fix", metavar="FILE.trn", help="write the proposed fix, to check with --after")
    add("--report", metavar="FILE", help="write a picture (.png) or a page (.html)")
    add("--json", action="store_true", help="print only JSON")
    parser.epilog = "Exits 0 when all survive, 1 when any fails, and 2 for unreadable input."


def run(args: argparse.Namespace) -> int:
    try:
        result = _check(args)
    except Error as error:
        if not args.json:
            raise
        say(json.dumps({"ok": False, "errors": [{"file": None, "message": str(error)}]}))
        return BAD_INPUT
    written, unwritten = _write_outputs(result, args)
    errors = [vars(error) for error in result.errors] + unwritten
    if args.json:
        outcome = {"ok": result.ok and not errors, "errors": errors, "written": written}
        say(json.dumps(result.as_dict() | outcome))
    else:
        if result.palettes:
            _print_summary(result, written)
            if args.fix and not (result.fix and result.fix.table):
                why = "no table can mend this" if result.failures else "nothing needs fixing"
                say(f"No fix was written: {why}.")
        for entry in errors:
            print(f"retroblood check: {entry['message']}", file=sys.stderr)
    return BAD_INPUT if errors else _FAILED if result.failures else 0


def _check(args: argparse.Namespace) -> Survival:
    with _progress_bar(shown=not args.json and sys.stderr.isatty()) as progress:
        return check_survival(
            args.palettes, floor=args.floor, progress=progress, **palette_options(args)
        )


@contextmanager
def _progress_bar(*, shown: bool) -> Iterator[Progress | None]:
    """A bar that appears only once the run has proved long."""
    started = time.monotonic()
    bar = Bar(console=Console(stderr=True), transient=True)
    task = bar.add_task("Reading")
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            if not bar.live.is_started and time.monotonic() - started >= _PATIENCE:
                stack.enter_context(bar)
            bar.update(task, completed=done, total=total)

        yield advance if shown else None


def _write_outputs(
    result: Survival, args: argparse.Namespace
) -> tuple[dict[str, str], list[dict[str, str]]]:
    """Write what was asked for. A file that cannot be written does not cost the verdict."""
    writers = {"report": result.save_report}
    if result.fix and result.fix.table:
        writers["fix"] = result.fix.table.save
    inputs = [*result.palettes, *result.tables, *args.palettes, *option_files(args)]
    written, errors = {}, []
    for option, write in writers.items():
        if path := getattr(args, option):
            try:
                refuse_overwrite(f"--{option}", path, inputs)
                write(path)
                written[option] = path
            except Error as error:
                errors.append({"file": path, "message": str(error)})
    return written, errors


def _print_summary(result: Survival, written: dict[str, str]) -> None:
    def ramp(shades: tuple[str, ...]) -> list[tuple[str, str]]:
        some = [shades[len(shades) * step // 8] for step in range(8)]
        return [*((" ", f"on {shade}") for shade in some), (" ", "")] * bool(Console().color_system)

    say(f"Blood {format_indices(result.blood)}, meant to be {result.color_name} ({result.color})")
    for kind in ("table", "palette", "shadow"):
        failures = [failure for failure in result.failures if failure.kind == kind]
        for failure in failures[:_SHOWN]:
            say((f"  {kind:8}", "bold red"), *ramp(failure.shades), failure.message)
        if len(failures) > _SHOWN:
            more = len(failures) - _SHOWN
            say((f"  {kind:8}and {more} more, which --json and --report list", "dim"))
    say((result.summary(), "bold red" if result.failures else "bold green"))
    if fix := result.fix:
        for line in fix.advice:
            say(("  fix     ", "bold yellow"), line)
        again = f"--blood {format_indices(fix.paint)}"
        if "fix" in written:
            say(f"Wrote {written['fix']}. Check it with: {again} --after {written['fix']}")
        elif fix.table and len(fix.table.changed):
            say(("--fix FILE.trn writes that move as a table.", "dim"))
    if "report" in written:
        say(f"Wrote {written['report']}.")
