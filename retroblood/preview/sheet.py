"""A labelled sheet of one palette: its runs, its light, and what each table does to it."""

from collections.abc import Iterable
from pathlib import PurePath

import numpy as np
from PIL.Image import Image

from retroblood.errors import BadValueError
from retroblood.files import FilePath
from retroblood.palette import LightTable, Palette, Survival, Translation, check_survival
from retroblood.palette.canvas import (
    BAD,
    FAINT,
    GOOD,
    INK,
    MARGIN,
    PAPER,
    Canvas,
    picture_ending,
    save_picture,
)
from retroblood.palette.indices import Indices, format_indices
from retroblood.palette.survival.colors import Color
from retroblood.palette.survival.inputs import Tables
from retroblood.palette.values import INDICES, Bytes
from retroblood.preview import pool
from retroblood.preview.sprite import load_sprite

_WIDTH = 1112
_MOST_TABLES = 100
_PANEL = 192  # the side of a small palette, and the height of a pool or a sprite
_SPRITE_WIDTH = 160
_GAP = 24


def preview_remap(
    palette: FilePath | Palette,
    tables: Tables = (),
    *,
    blood: Indices | None = None,
    sprite: FilePath | None = None,
    output: FilePath | None = None,
    color: Color | None = None,
    lights: FilePath | LightTable | None = None,
    after: FilePath | Translation | None = None,
    runs: Iterable[Indices] | None = None,
    bits: int | None = None,
) -> Image:
    """Draw the sheet, save it to `output` if that is given, and return it as a Pillow image.

    `sprite` is a picture to show through each table. The rest is as for `check_survival`.
    """
    if output is not None:
        picture_ending(output)
    if isinstance(palette, Palette):
        named = {"palette": palette}
    else:
        named = {str(palette): Palette.load(palette, bits=bits, runs=runs)}
    result = check_survival(named, tables, blood=blood, color=color, lights=lights, after=after)
    if result.errors:
        raise BadValueError(result.errors[0].message)
    if len(result.tables) > _MOST_TABLES:
        raise BadValueError(f"a sheet holds {_MOST_TABLES} tables, not {len(result.tables)}")
    image = _Sheet(result, sprite).draw()
    if output is not None:
        save_picture(image, output)
    return image


class _Sheet:
    def __init__(self, result: Survival, sprite: FilePath | None) -> None:
        self.result, self.page = result, Canvas(_WIDTH)
        ((self.name, self.palette),) = result.palettes.items()
        self.lights = result.lights[self.name]
        self.colors = self.palette.padded
        self.count = min(len(self.palette), INDICES)
        self.blood = np.array(result.blood, np.uint8)
        room = _SPRITE_WIDTH, _PANEL
        self.sprite = None if sprite is None else load_sprite(sprite, self.palette, room)
        self.pool = pool.spill(self.palette, self.blood)

    def draw(self) -> Image:
        self.page.text(MARGIN, MARGIN, PurePath(self.name).name, size=22)
        self.page.text(MARGIN, 50, self.result.summary(), color=GOOD if self.result.ok else BAD)
        self._palette()
        self._light()
        self._pools()
        if self.sprite and not self.result.tables:
            self._sprite(MARGIN, self._heading("The sprite"), self.result.after.table)
        for name, table in self.result.tables.items():
            self._table(name, table)
        return self.page.image()

    def _heading(self, title: str, note: str = "", color: str = FAINT) -> int:
        y = self.page.bottom + 22
        self.page.box(MARGIN, y, _WIDTH - 2 * MARGIN, 1, "#3a3640")
        self.page.text(MARGIN, y + 10, title, size=16)
        return self.page.paragraph(MARGIN, y + 32, note, color=color) + 6

    def _label(self, x: int, y: int, text: str) -> None:
        self.page.text(x, y, text, size=11, color=FAINT)

    def _grid(self, x: int, y: int, table: Bytes, cell: int, marked: Iterable[int]) -> None:
        """The palette, sixteen to a row, as `table` draws it."""
        shown = np.arange(INDICES) < self.count
        rgba = np.column_stack([self.colors[table], 255 * shown]).astype(np.uint8)
        self.page.picture(x, y, rgba.reshape(16, 16, 4)[: -(-self.count // 16)], cell)
        for index in marked:
            if index < self.count:
                row, column = divmod(int(index), 16)
                left, top = x + column * cell + cell // 2, y + row * cell + cell // 2
                self.page.box(left - 2, top - 2, 4, 4, PAPER)
                self.page.box(left - 1, top - 1, 2, 2, INK)

    def _palette(self) -> None:
        runs = [run for run in self.palette.runs if len(run) > 1 and max(run) < INDICES]
        note = f"{len(self.palette)} colours, {len(runs)} runs of shades, each brightest first. "
        top = self._heading("Palette", note + f"Dots mark the blood, {format_indices(self.blood)}.")
        self._grid(MARGIN + 28, top, Translation().table, 20, self.blood)
        for row in range(-(-self.count // 16)):
            self._label(MARGIN, top + 20 * row + 3, str(16 * row))
        columns = 2 if len(runs) <= 32 else 3
        rows, width = max(-(-len(runs) // columns), 1), 690 // columns
        for number, run in enumerate(runs):
            x, y = 400 + number // rows * width, top + number % rows * 20
            self._label(x, y + 1, format_indices(run))
            shades = self.colors[run][:: -(-len(run) // (width - 66))]
            self.page.picture(x + 56, y, shades[None], (min((width - 66) // len(shades), 16), 16))

    def _light(self) -> None:
        rows = self.lights.rows
        drawn = np.array(list(dict.fromkeys(self.result.after.table[self.blood].tolist())))
        drawn = drawn[:: -(-len(drawn) // 32)]
        spoilt = [f for f in self.result.failures if f.kind != "table"]
        note = "; ".join(_says(failure.message, failure.file) for failure in spoilt)
        top = self._heading(
            "The blood at every light level",
            note or f"Row {self.lights.bright_row} is full light.",
            BAD if note else FAINT,
        )
        left, cell = MARGIN + 40, min((_WIDTH - 2 * MARGIN - 40) // len(rows), 64)
        for row in range(0, len(rows), -(-26 // cell)):
            self._label(left + row * cell + 2, top, str(row))
        height = 12 if len(drawn) <= 16 else 6
        self.page.picture(left, top + 16, self.colors[rows[:, drawn].T], (cell, height))
        for number in range(0, len(drawn), 12 // height):
            self._label(MARGIN, top + 15 + number * height, str(drawn[number]))
        y = self.page.bottom + 6
        stone = np.bincount(self.pool.floor.ravel()).argmax()
        self._label(MARGIN, y, "floor")
        self.page.picture(left, y, self.colors[rows[:, stone]][None], (cell, 12))

    def _pools(self) -> None:
        top = self._heading("A pool on a floor", "Drawn by the library, in the blood's indices.")
        after = self.result.after.table
        fresh = self.pool.through(after)
        row = self.lights.dimming[self.lights.floor_reach(self.palette) // 2]
        panels = {
            "fresh": fresh,
            "dry": self.pool.through(after, dry=True),
            f"fresh, in the shadow of row {row}": self.lights.rows[row][fresh],
        }
        for number, (label, indices) in enumerate(panels.items()):
            x = MARGIN + number * (2 * pool.WIDTH + _GAP)
            self._label(x, top, label)
            self.page.picture(x, top + 18, self.colors[indices], 2)

    def _table(self, name: str, table: Translation) -> None:
        whole = table.then(self.result.after)
        faults = [_says(f.message, name) for f in self.result.failures if f.file == name]
        changes = f"Changes {len(whole.changed)} entries, marked with dots. "
        top = self._heading(
            PurePath(name).name, changes + " ".join(faults), BAD if faults else FAINT
        )
        x = MARGIN
        for label, shown in (("before", Translation()), ("after", whole)):
            self._label(x, top, label)
            self._grid(x, top + 18, shown.table, _PANEL // 16, whole.changed.tolist())
            x += _PANEL + _GAP
        self._label(x, top, "its blood")
        self.page.picture(x, top + 18, self.colors[self.pool.through(whole.table)], 2)
        x += 2 * pool.WIDTH + _GAP
        self._sprite(x, top, whole.table)

    def _sprite(self, x: int, y: int, table: Bytes) -> None:
        if not self.sprite:
            return
        height, width = self.sprite.indices.shape
        scale = min(_SPRITE_WIDTH // width, _PANEL // height, 6)
        for label, colors in (("sprite before", self.colors), ("after", self.colors[table])):
            self._label(x, y, label)
            self.page.box(x, y + 18, _SPRITE_WIDTH, _PANEL, "#4a4552")
            left, top = (_SPRITE_WIDTH - width * scale) // 2, (_PANEL - height * scale) // 2
            self.page.picture(x + left, y + 18 + top, self.sprite.painted(colors), scale)
            x += _SPRITE_WIDTH + 8


def _says(message: str, file: str) -> str:
    words = message.removeprefix(f"{file}: ")
    return words[:1].upper() + words[1:]
