"""A store to a header and tables of numbers, and back."""

from dataclasses import asdict

import numpy as np

from retroblood.arrays import Array, distinct
from retroblood.config import Kind
from retroblood.errors import BadValueError
from retroblood.level import Level
from retroblood.store import shapes
from retroblood.store.archive import Header, Table, Tables, columns_of, require, table_of, within
from retroblood.store.blocks import BLOCK_BITS
from retroblood.store.clock import SHOWN_BIRTH, Clock, birth_of, kind_of, tint_of
from retroblood.store.marks import MAX_WIDTH, ON_PROP, UNITS, Z
from retroblood.store.puddles import FULL, VISIBLE, Splash
from retroblood.store.store import Store

_MARKS = "u v x y z family size pose birth fed kind units bulk prop"
_TILES = "u v x y amount kind birth fed lag_x lag_y lag_amount lag_birth shown waiting"
# Rows go block by block, so these columns are stored as differences from the row before.
_DELTAS = ("u", "v", "fed")
_LARGEST = {shapes.STAR: shapes.LARGEST_STAR, shapes.TRAIL: shapes.TRAIL_STEPS}


def _describe(level: Level) -> Header:
    return {
        "size": list(level.size),
        "tile_size": list(level.tile_size),
        "view": level.view,
        "origin": list(level.origin),
    }


def most_rows(header: Header, level: Level) -> dict[str, int]:
    """The most that this level can hold. A save from another is refused."""
    for name, ours in _describe(level).items():
        if (theirs := header["level"][name]) != ours:
            raise BadValueError(
                f"saved from a level whose {name} is {theirs!s:.40}, and this one's is {ours}"
            )
    across, down = level.size
    blocks = -(-across >> BLOCK_BITS) * -(-down >> BLOCK_BITS) + len(header["props"])
    return {"tiles": across * down, "marks": 2 * blocks * MAX_WIDTH}


def _in_order(table: Table, clock: list[int], *keys: Array) -> Table:
    table["birth"] = table["birth"] - _expected_births(table["fed"], clock)
    order = np.lexsort(keys[::-1])
    return {
        name: np.diff(column[order], prepend=0) if name in _DELTAS else column[order]
        for name, column in table.items()
    }


def _pace(store: Store) -> int:
    """How far the drying clock's `fine` goes in a tick."""
    clock = Clock()
    before = clock.fine
    clock.advance(1, store.config.dry_time)
    return clock.fine - before


def _expected_births(fed: Array, clock: list[int]) -> Array:
    """Most stains were born when they were last fed, so a save holds only the difference."""
    tick, fine, pace = clock
    expected: Array = np.maximum(fine - (tick - fed) * pace >> 16, 0)
    return expected


def _summed(tables: Tables, name: str, columns: str, clock: list[int]) -> Array:
    values, names = columns_of(tables, name, columns), columns.split()
    require(name, within(values, -(2**32), 2**32))
    deltas = np.isin(names, _DELTAS)
    values[deltas] = values[deltas].cumsum(1)
    values[names.index("birth")] += _expected_births(values[names.index("fed")], clock)
    return values


def take(store: Store, prop_rows: list[int]) -> tuple[Header, Tables]:
    """Props that are not among `prop_rows` are left out, and their blood counts as removed."""
    clock = [store.clock.tick, store.clock.fine, _pace(store)]
    marks, left_out = _take_marks(store, prop_rows, clock)
    ledger = store.ledger
    header = {
        "level": _describe(store.level),
        "clock": clock,
        "ledger": {
            "absorbed": ledger.absorbed,
            "removed": ledger.removed + left_out,
            "evicted": ledger.evicted,
        },
        "fade": store.fade_order,
        "block_marks": store.marks.limit,
        "kinds": [
            {"name": kind if isinstance(kind, str) else None} | asdict(record)
            for kind, record in zip(store.kinds, store.kind_records, strict=True)
        ],
    }
    return header, {"marks": marks, "tiles": _take_tiles(store, clock)}


def _take_marks(store: Store, prop_rows: list[int], clock: list[int]) -> tuple[Table, int]:
    marks, projection = store.marks, store.level.projection
    slots = marks.oldest_first(marks.slots())
    records = marks.records[slots].astype(np.int64)
    prop_of_row = np.zeros(len(store.blocks), np.int64)
    prop_of_row[prop_rows] = np.arange(1, len(prop_rows) + 1)
    prop = prop_of_row[marks.rows_of(slots)]
    kept = (records[:, Z] != ON_PROP) | (prop > 0)
    x, y, z, shape, tint, fed, units, bulk = records[kept].T
    prop = prop[kept]
    homes = store.blocks.homes_of(records[kept], *projection.tile_of(x, y))
    u, v = np.where(prop, 0, homes >> BLOCK_BITS << BLOCK_BITS)
    left, top = (np.where(prop, 0, side) for side in projection.frame_of(u, v))
    parts = shapes.family_of(shape), shapes.size_of(shape), shapes.pose_of(shape)
    columns = u, v, x - left, y - top, z, *parts, birth_of(tint), fed, kind_of(tint), units, bulk
    table = _in_order(table_of(_MARKS, (*columns, prop)), clock, prop, v, u)
    return table, int(records[~kept, UNITS].sum())


def _take_tiles(store: Store, clock: list[int]) -> Table:
    rows = []
    for puddle in store.puddles.tiles.values():
        x, y, amount, birth = puddle.x, puddle.y, puddle.amount, puddle.birth
        left, top = store.level.projection.frame_of(puddle.u, puddle.v)
        shown = puddle.splash or Splash(x, y, amount, 0, birth & SHOWN_BIRTH)
        truth = puddle.u, puddle.v, x - left, y - top, amount, puddle.kind, birth, puddle.fed
        lag = x - shown.x, y - shown.y, amount - shown.amount, (birth & SHOWN_BIRTH) - shown.birth
        rows.append((*truth, *lag, puddle.splash is not None, store.puddles.is_unshown(puddle)))
    table = table_of(_TILES, np.array(rows, np.int64).reshape(-1, len(_TILES.split())).T)
    u, v = table["u"], table["v"]
    return _in_order(table, clock, v >> BLOCK_BITS, u >> BLOCK_BITS, v, u)


def require_on_level(what: str, level: Level, x: Array, y: Array) -> tuple[Array, Array]:
    """Returns the tiles of some map pixels."""
    require(what, within(x, -(2**25), 2**25) and within(y, -(2**25), 2**25))
    u, v = level.projection.tile_of(x, y)
    require(what, level.terrain.tiles.holds(u, v).all())
    return u, v


def restore(store: Store, header: Header, tables: Tables, prop_rows: list[int]) -> None:
    """Fill a new store. The caller works out what was spilled, once the air is filled too."""
    tick, fine, pace = clock = [int(part) for part in header["clock"]]
    require("the clock", 0 <= pace < 2**24)
    require("the clock", 0 <= tick < 2**31 - 2**25 and store.clock.fine <= fine < 2**36)
    store.clock.set(tick, fine)
    for kind in header["kinds"]:
        name, record = kind["name"], Kind(kind["color"], kind["indices"], kind["solid"])
        require("kinds", name is None or isinstance(name, str))
        store.add_kind(record if name is None else name, store.config.kinds.get(name, record))
    if header["fade"]:
        ordered, ticks = map(int, header["fade"])
        require("the fade", ordered <= tick and abs(ordered) < 2**31 and 0 <= ticks < 2**24)
        store.fade_order = ordered, ticks
    for name in ("absorbed", "removed", "evicted"):
        total = header["ledger"][name]
        require("the ledger", type(total) is int and total >= 0)
        setattr(store.ledger, name, total)
    _restore_tiles(store, _summed(tables, "tiles", _TILES, clock))
    _restore_marks(store, _summed(tables, "marks", _MARKS, clock), prop_rows)
    if header.get("block_marks") != store.marks.limit:  # or else any surplus goes in its own time
        store.marks.trim()


def _require_dates(what: str, store: Store, kind: Array, birth: Array, fed: Array) -> None:
    require(what, within(kind, 0, len(store.kinds) - 1))
    require(what, within(birth, 0, store.clock.now) and within(fed, -(2**31), store.clock.tick))


def _restore_tiles(store: Store, table: Array) -> None:
    u, v, x, y, amount, kind, birth, fed, lag_x, lag_y, lag_amount, lag_birth, shown, _ = table
    level = store.level
    require("tiles", level.terrain.tiles.holds(u, v).all())
    table[2:4] += level.projection.frame_of(u, v)
    require("tiles", np.array_equal(require_on_level("tiles", level, x, y), (u, v)))
    require("tiles", len(distinct(v << 16 | u)) == len(u) and within(amount, 1, FULL))
    _require_dates("tiles", store, kind, birth, fed)
    require("tiles", within((amount - lag_amount)[shown != 0], VISIBLE, FULL))
    require("tiles", within((birth & SHOWN_BIRTH) - lag_birth, -64, store.clock.now))
    lagging = (x - lag_x)[shown != 0], (y - lag_y)[shown != 0]
    require_on_level("tiles", level, *lagging)
    require("tiles", within(abs(table[8:10].T), 0, level.projection.frame_size))
    for row in table.T.tolist():
        _restore_tile(store, dict(zip(_TILES.split(), row, strict=True)))


def _restore_tile(store: Store, row: dict[str, int]) -> None:
    puddles = store.puddles
    puddle = puddles.open(row["x"], row["y"], row["u"], row["v"], row["kind"])
    assert puddle is not None
    puddles.fill(puddle, row["amount"])
    puddle.birth, puddle.fed = row["birth"], row["fed"]
    if row["shown"]:
        x, y, amount = (row[name] - row[f"lag_{name}"] for name in ("x", "y", "amount"))
        birth = (puddle.birth & SHOWN_BIRTH) - row["lag_birth"]
        puddles.set_splash(puddle, Splash(x, y, amount, puddle.kind, birth))
    if row["waiting"]:
        puddles.show_later(puddle)


def _restore_marks(store: Store, table: Array, prop_rows: list[int]) -> None:
    u, v, x, y, z, family, size, pose, birth, fed, kind, units, bulk, prop = table
    level, marks = store.level, store.marks
    require("marks", within(family, 0, shapes.CHIP) and within(pose, 0, 255))
    largest = [_LARGEST.get(each, shapes.LARGEST_BLOT) for each in range(shapes.CHIP + 1)]
    require("marks", within(size, 0, np.take(largest, family)))
    _require_dates("marks", store, kind, birth, fed)
    require("marks", within(units, 0, 2**31 - 1) and within(bulk, 0, 2**16))
    require("marks", within(prop, 0, len(prop_rows)) and ((z == ON_PROP) == (prop > 0)).all())
    require("marks", within(z, ON_PROP, 2**14) and within(table[2:4], -(2**12), 2**12))
    require("marks", level.terrain.tiles.holds(u, v).all())
    on_level = prop == 0
    table[2:4] += np.array(level.projection.frame_of(u, v)) * on_level
    rows = np.array([0, *prop_rows])[prop]
    tiles = require_on_level("marks", level, *table[2:4, on_level])
    shape, tint = shapes.shape_of(family, size, pose), tint_of(birth, kind)
    records = np.column_stack([x, y, z, shape, tint, fed, units, bulk]).astype(np.int32)
    rows[on_level] = store.blocks.rows_of_marks(records[on_level], *tiles)
    by_age = fed.argsort(kind="stable")
    rows, records = rows[by_age], records[by_age]
    # A block with more marks than there is now room for keeps its newest.
    lists = marks.lists_of(rows, records)
    by_list = lists.argsort(kind="stable")
    newer = np.empty(len(rows), np.intp)
    newer[by_list] = lists[by_list].searchsorted(lists[by_list], "right") - 1 - np.arange(len(rows))
    kept = newer < (MAX_WIDTH if marks.unbounded else marks.width)
    store.ledger.removed += int(records[~kept, UNITS].sum())
    marks.restore(rows[kept], records[kept])
    store.apply_settings()
