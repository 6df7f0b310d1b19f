"""A check's result as a picture, or as a page that needs no other file."""

from html import escape
from pathlib import PurePath

import numpy as np

from retroblood.files import FilePath, write_bytes
from retroblood.palette import canvas
from retroblood.palette.canvas import BAD, FAINT, GOOD, INK, MARGIN, PAPER, Canvas
from retroblood.palette.indices import format_indices
from retroblood.palette.survival.results import Survival
from retroblood.palette.values import Bytes

PAGE_ENDINGS = (".html", ".htm")
_MOST_ROWS, _MOST_COLUMNS, _MOST_LINES, _MOST_SHADES = 40, 12, 60, 16
_CELL, _ROW, _NAMES = 104, 34, 150
_STYLE = f"""
body {{ background: {PAPER}; color: {INK}; font: 15px/1.5 system-ui, sans-serif; margin: 2em }}
h1 {{ font-size: 1.4em }} h2 {{ font-size: 1.1em; margin-top: 1.6em }}
td, th {{ padding: .2em .6em; text-align: left; font-weight: normal; vertical-align: top }}
th, .faint {{ color: {FAINT} }} .good {{ color: {GOOD} }} .bad {{ color: {BAD} }}
.ramp {{ display: flex; width: 96px; height: 18px }} .ramp i {{ flex: 1 }}
"""


def write_report(result: Survival, path: FilePath) -> None:
    if canvas.picture_ending(path, PAGE_ENDINGS) in PAGE_ENDINGS:
        write_bytes(path, _page(result).encode("utf-8", "replace"))
    else:
        canvas.save_picture(_picture(result).image(), path)


class _Grid:
    """The blood as each palette and table draws it. A long batch shows its worst."""

    def __init__(self, result: Survival) -> None:
        self.result = result
        self.palettes, self.tables = list(result.palettes), list(result.tables) or ["no table"]
        self.rows = self._worst(result.survives.sum(axis=1), _MOST_ROWS)
        self.columns = self._worst(result.survives.sum(axis=0), _MOST_COLUMNS)
        self.note = f"Blood {format_indices(result.blood)}, meant to be {result.color_name}."
        if len(self.rows) * len(self.columns) < result.survives.size:
            self.note += f" Shown: the worst {len(self.rows)} palettes, {len(self.columns)} tables."

    @staticmethod
    def _worst(survived: np.ndarray, most: int) -> list[int]:
        return sorted(np.argsort(survived, kind="stable")[:most].tolist())

    def shades(self, row: int, column: int) -> Bytes:
        result = self.result
        blood = np.array(result.blood)[:: -(-len(result.blood) // _MOST_SHADES)]
        if result.tables:
            blood = result.tables[self.tables[column]].table[blood]
        colors = result.palettes[self.palettes[row]].padded
        return np.asarray(colors[result.after.table[blood]])

    def verdict(self, row: int, column: int) -> tuple[str, bool]:
        good = bool(self.result.survives[row, column])
        return "survives" if good else "fails", good


def _sections(result: Survival) -> list[tuple[str, list[str]]]:
    sections = [
        ("Failures", [f"{failure.kind}: {failure.message}" for failure in result.failures]),
        ("The fix", list(result.fix.advice) if result.fix else []),
        ("Could not be read", [error.message for error in result.errors]),
    ]
    return [(title, lines) for title, lines in sections if lines]


def _page(result: Survival) -> str:
    grid = _Grid(result)
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Blood survival</title>',
        f"<style>{_STYLE}</style>",
        f'<h1 class="{"good" if result.ok else "bad"}">{escape(result.summary())}</h1>',
    ]
    if result.palettes:
        parts += [f'<p class="faint">{escape(grid.note)}</p><table><tr><th></th>']
        parts += [_heading(grid.tables[column]) for column in grid.columns]
        for row in grid.rows:
            parts += ["</tr><tr>", _heading(grid.palettes[row])]
            for column in grid.columns:
                word, good = grid.verdict(row, column)
                ramp = "".join(
                    f'<i style="background:#{rgb.tobytes().hex()}"></i>'
                    for rgb in grid.shades(row, column)
                )
                mood = "good" if good else "bad"
                parts.append(f'<td class="{mood}"><div class="ramp">{ramp}</div>{word}</td>')
        parts.append("</tr></table>")
    for title, lines in _sections(result):
        parts += [f"<h2>{title}</h2><ul>", *(f"<li>{escape(line)}</li>" for line in lines), "</ul>"]
    return "\n".join([*parts, "</html>\n"])


def _heading(name: str) -> str:
    return f'<th title="{escape(name)}">{escape(PurePath(name).name)}</th>'


def _picture(result: Survival) -> Canvas:
    grid = _Grid(result)
    left = MARGIN + _NAMES
    page = Canvas(max(left + _CELL * len(grid.columns) + MARGIN, 760))
    page.text(MARGIN, MARGIN, result.summary(), size=17, color=GOOD if result.ok else BAD)
    if result.palettes:
        top = page.paragraph(MARGIN, 46, grid.note, color=FAINT) + 30
        for across, column in enumerate(grid.columns):
            x = left + _CELL * across
            page.text(x, top - 20, PurePath(grid.tables[column]).name, width=_CELL - 8)
            for down, row in enumerate(grid.rows):
                shades, (word, good) = grid.shades(row, column), grid.verdict(row, column)
                page.picture(x, top + _ROW * down, shades[None], (96 // len(shades), 16))
                page.text(x, top + _ROW * down + 17, word, size=11, color=GOOD if good else BAD)
        for down, row in enumerate(grid.rows):
            name = PurePath(grid.palettes[row]).name
            page.text(MARGIN, top + _ROW * down, name, width=_NAMES - 10)
    for title, lines in _sections(result):
        y = page.bottom + 22
        page.text(MARGIN, y, title, size=15, color=FAINT)
        y += 24
        if len(lines) > _MOST_LINES:
            lines = [*lines[:_MOST_LINES], f"and {len(lines) - _MOST_LINES} more"]
        for line in lines:
            y = page.paragraph(MARGIN, y, line)
    return page
