"""A store to a header and tables of numbers, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np

from retroblood.arrays import Array
from retroblood.config import Kind
from retroblood.errors import BadValueError
from retroblood.level import Level
from retroblood.store import shapes
from retroblood.store.archive import Tables, require, table_of
from retroblood.store.clock import birth_of, kind_of, tint_of
from retroblood.store.marks import BULK, FED, MAX_WIDTH, ON_PROP, SHAPE, TINT, UNITS, X, Y, Z
from retroblood.store.puddles import FULL, VISIBLE, Splash
from retroblood.store.store import Store

_MARK_COLUMNS, _TILE_COLUMNS = 12, 12
# Columns stored as differences from the row before, since neighbours in time are alike.
_MARK_DELTAS, _TILE_DELTAS = [0, 1, 6, 7], [0, 1, 4, 5]
_LARGEST = np.array([shapes.LARGEST_STAR, 27, 27, shapes.TRAIL_STEPS, 20, 20, 20, -1])


def _describe(level: Level) -> dict[str, Any]:
    return {
        "size": list(level.size),
        "tile_size": list(level.tile_size),
        "view": level.view,
        "origin": list(level.origin),
    }


def check_level(header: dict[str, Any], level: Level) -> None:
    for name, ours in _describe(level).items():
        if (theirs := header["level"][name]) != ours:
            raise BadValueError(
                f"saved from a level whose {name} is {theirs}, and this one's is {ours}"
            )


def _with_deltas(table: Array, columns: list[int]) -> Array:
    table[:, columns] = np.diff(table[:, columns], axis=0, prepend=0)
    return table


def _summed(table: Array, columns: list[int]) -> Array:
    table[:, columns] = table[:, columns].cumsum(0)
    return table


def take(store: Store, prop_rows: list[int]) -> tuple[dict[str, Any], Tables]:
    """Props that are not among `prop_rows` are left out, and their blood counts as removed."""
    marks = store.marks
    slots = marks.oldest_first(marks.slots())
    records = marks.records[slots].astype(np.int64)
    prop_of_row = np.zeros(len(store.blocks), np.int64)
    prop_of_row[prop_rows] = np.arange(1, len(prop_rows) + 1)
    prop = prop_of_row[slots // marks.width]
    kept = (records[:, Z] != ON_PROP) | (prop > 0)
    ledger = asdict(store.ledger)
    ledger["removed"] += int(records[~kept, UNITS].sum())
    x, y, z, shape, tint, fed, units, bulk = records[kept].T
    parts = shapes.family_of(shape), shapes.size_of(shape), shapes.pose_of(shape)
    columns = [x, y, z, *parts, birth_of(tint), fed, kind_of(tint), units, bulk, prop[kept]]
    tiles = []
    for puddle in store.puddles.tiles.values():
        truth = puddle.x, puddle.y, puddle.amount, puddle.kind, puddle.birth, puddle.fed
        shown = puddle.splash or Splash(puddle.x, puddle.y, puddle.amount, 0, puddle.birth & -64)
        lag = puddle.x - shown.x, puddle.y - shown.y, puddle.amount - shown.amount
        flags = puddle.splash is not None, store.puddles.is_unshown(puddle)
        tiles.append((*truth, *lag, (puddle.birth & -64) - shown.birth, *flags))
    header = {
        "level": _describe(store.level),
        "clock": [store.clock.tick, store.clock.fine],
        "ledger": ledger,
        "fade": store.fade_order,
        "kinds": [
            {"name": kind if isinstance(kind, str) else None} | asdict(record)
            for kind, record in zip(store.kinds, store.kind_records, strict=True)
        ],
    }
    tile_table = np.array(tiles, np.int64).reshape(-1, _TILE_COLUMNS)
    return header, {
        "marks": _with_deltas(np.column_stack(columns), _MARK_DELTAS),
        "tiles": _with_deltas(tile_table, _TILE_DELTAS),
    }


def require_on_level(what: str, level: Level, x: Array, y: Array) -> tuple[Array, Array]:
    require(what, (abs(x) < 2**25).all() and (abs(y) < 2**25).all())
    u, v = level.projection.tile_of(x, y)
    require(what, level.terrain.tiles.holds(u, v).all())
    return u, v


def _within(values: Array, low: Any, high: Any) -> bool:
    return bool(((values >= low) & (values <= high)).all())


def restore(store: Store, header: dict[str, Any], tables: Tables, prop_rows: list[int]) -> None:
    """Fill a new store."""
    tick, fine = map(int, header["clock"])
    require("the clock", 0 <= tick < 2**31 and store.clock.fine <= fine < 2**36)
    store.clock.set(tick, fine)
    for kind in header["kinds"]:
        name, record = kind["name"], Kind(kind["color"], kind["indices"], kind["solid"])
        require("kinds", name is None or isinstance(name, str))
        store.add_kind(record if name is None else name, store.config.kinds.get(name, record))
    if header["fade"]:
        ordered, ticks = map(int, header["fade"])
        require("the fade", 0 <= ordered <= tick and 0 <= ticks < 2**24)
        store.fade_order = ordered, ticks
    for name in asdict(store.ledger):
        setattr(store.ledger, name, int(header["ledger"][name]))
    _restore_tiles(store, _summed(table_of(tables, "tiles", _TILE_COLUMNS, "i"), _TILE_DELTAS))
    marks = _summed(table_of(tables, "marks", _MARK_COLUMNS, "i"), _MARK_DELTAS)
    _restore_marks(store, marks, prop_rows)


def _restore_tiles(store: Store, table: Array) -> None:
    x, y, amount, kind, birth, fed, lag_x, lag_y, lag_amount, lag_birth, shown, _ = table.T
    clock, puddles = store.clock, store.puddles
    u, v = require_on_level("tiles", store.level, x, y)
    require("tiles", _within(amount, 1, FULL) and _within(kind, 0, len(store.kinds) - 1))
    require("tiles", _within(birth, 0, clock.now) and _within(fed, 0, clock.tick))
    require("tiles", _within((amount - lag_amount)[shown != 0], VISIBLE, FULL))
    require("tiles", _within(birth - lag_birth, 0, clock.now + 64))
    require("tiles", _within(lag_x, -512, 512) and _within(lag_y, -512, 512))
    require("tiles", len(np.unique(v << 16 | u)) == len(table))
    for place, row in zip(np.column_stack([x, y, u, v]).tolist(), table.tolist(), strict=True):
        puddle = puddles.open(*place, row[3])  # type: ignore[call-arg]
        assert puddle is not None
        puddles.fill(puddle, row[2])
        puddle.birth, puddle.fed = row[4:6]
        if row[10]:
            lagging = puddle.x - row[6], puddle.y - row[7], puddle.amount - row[8]
            puddles.set_splash(puddle, Splash(*lagging, row[3], (puddle.birth & -64) - row[9]))
        if row[11]:
            puddles.show_later(puddle)


def _restore_marks(store: Store, table: Array, prop_rows: list[int]) -> None:
    x, y, z, family, size, pose, birth, fed, kind, units, bulk, prop = table.T
    clock = store.clock
    require("marks", _within(family, 0, 7) and _within(size, 0, _LARGEST[family]))
    require("marks", _within(pose, 0, 255) and _within(kind, 0, len(store.kinds) - 1))
    require("marks", _within(birth, 0, clock.now) and _within(fed, 0, clock.tick))
    require("marks", _within(units, 0, 2**30) and _within(bulk, 0, 2**16))
    require("marks", _within(prop, 0, len(prop_rows)) and ((z == ON_PROP) == (prop > 0)).all())
    require("marks", _within(z, ON_PROP, 2**14) and _within(table[prop > 0, :2], -(2**12), 2**12))
    rows = np.array([0, *prop_rows])[prop]
    on_level = prop == 0
    tiles = require_on_level("marks", store.level, x[on_level], y[on_level])
    rows[on_level] = store.blocks.rows_of(*tiles)
    records = np.empty((len(table), 8), np.int32)
    records[:, X], records[:, Y], records[:, Z] = x, y, z
    records[:, SHAPE], records[:, TINT] = shapes.shape_of(family, size, pose), tint_of(birth, kind)
    records[:, FED], records[:, UNITS], records[:, BULK] = fed, units, bulk
    fullest = int(np.bincount(rows).max(initial=0))
    require("marks", fullest <= MAX_WIDTH)
    store.marks.set_width(max(store.marks.width, fullest))
    store.marks.restore(rows, records)
    store.apply_settings()
