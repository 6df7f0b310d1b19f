"""A world to named tables of numbers and back. `store.archive` turns those into bytes."""

import dataclasses
from typing import IO, Any

import numpy as np

from retroblood.arrays import Array
from retroblood.config import Config
from retroblood.errors import BadValueError
from retroblood.files import FilePath
from retroblood.level import Level
from retroblood.motion import drops as air
from retroblood.motion.pools import Pool
from retroblood.motion.props import MAX_SIDE, Carrier
from retroblood.motion.runs import Run
from retroblood.motion.world import World
from retroblood.store import archive, removal, save_files, snapshot
from retroblood.store.archive import Header, Table, Tables, columns_of, require, table_of, within
from retroblood.store.clock import LONG_DRY

_DROPS = "x y z vx vy vz size kind units age"
_RANGES = ("angle", "speed", "height", "lift", "size")
_SPRAYS = " ".join(
    ["x y kind carry_x carry_y count volume"]
    + [f"{end}_{name}" for end in ("least", "most") for name in _RANGES]
)
_MOST_DROPS = 1_000_000
_FAR = 2**25


def to_bytes(world: World) -> bytes:
    carriers = [carrier for carrier in world.carriers if carrier.row and carrier.name]
    header, tables = snapshot.take(world.store, [carrier.row for carrier in carriers])
    header["ledger"]["removed"] += world.tracks.volume  # walkers belong to the game
    dice = world.dice.bit_generator.state
    header |= {
        "between": world.between,
        "dice": dice["state"] | {key: dice[key] for key in ("has_uint32", "uinteger")},
        "props": [[each.name, *each.size, *each.was] for each in carriers],
    }
    delayed = [(due, *spray) for due, spray in world.sprays.delayed]
    tables |= {
        "drops": table_of(_DROPS, world.drops.state),
        "sprays": _from_rows(_SPRAYS, list(world.sprays.waiting), np.float64),
        "delayed": _from_rows(f"due {_SPRAYS}", delayed, np.float64),
        "pools": _from_records(Pool, world.pools.active),
        "runs": _from_records(Run, world.runs.active),
        "dripping": _from_rows("x y", list(world.walls.dripping), np.int64),
    }
    return archive.pack(header, tables)


def _from_rows(columns: str, rows: list[Any], dtype: type) -> Table:
    return table_of(columns, np.array(rows, dtype).reshape(-1, len(columns.split())).T)


def _saved_fields(record: Any) -> list[str]:
    """A field that is left out of the repr is a cache."""
    return [field.name for field in dataclasses.fields(record) if field.repr]


def _from_records(record: Any, records: list[Any]) -> Table:
    names = _saved_fields(record)
    rows = [[getattr(each, name) for name in names] for each in records]
    return _from_rows(" ".join(names), rows, np.int64)


def _to_records(record: Any, tables: Tables, name: str) -> list[Any]:
    """By name, so that a field that is newer than the save takes its default."""
    names = [field for field in _saved_fields(record) if field in tables[name]]
    values = columns_of(tables, name, " ".join(names))
    require(name, within(values, -(2**31), 2**31))
    return [record(**dict(zip(names, row, strict=True))) for row in values.T.tolist()]


def save(world: World, file: FilePath | IO[bytes]) -> None:
    save_files.write(file, to_bytes(world))


def load(file: FilePath | IO[bytes], level: Level, config: Config) -> World:
    """A new world, so that a refused file changes nothing."""
    name, data = save_files.read(file)
    in_the_air = dict.fromkeys(("drops", "sprays"), _MOST_DROPS)
    try:
        header, tables = archive.unpack(
            data, lambda head: snapshot.most_rows(head, level) | in_the_air
        )
        world = World(level, config, np.random.Generator(np.random.PCG64(0)))
        _restore(world, header, tables)
    except BadValueError as error:
        raise BadValueError(f"{name}: {error}") from None
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise BadValueError(f"{name}: the save is damaged ({error!r:.80})") from None
    return world


def _restore(world: World, header: Header, tables: Tables) -> None:
    store = world.store
    for name, width, height, seen, (x, y) in header["props"]:
        require("props", isinstance(name, str) and 1 <= width <= MAX_SIDE >= height >= 1)
        require("props", abs(x) < _FAR and abs(y) < _FAR)
        world.carriers.append(Carrier(store, name, (int(width), int(height))))
        world.carriers[-1].was = int(seen), (float(x), float(y))
    snapshot.restore(store, header, tables, [carrier.row for carrier in world.carriers])
    world.between = float(header["between"])
    require("the clock", -1e-3 < world.between < 1)
    dice = header["dice"]
    require("the dice", dice["inc"] % 2 == 1)  # with an even step they can stick on one number
    world.dice.bit_generator.state = dice | {"bit_generator": "PCG64", "state": dice}
    _restore_air(world, tables)
    _restore_flows(world, tables)
    ledger, in_air = store.ledger, world.drops.volume + world.sprays.volume
    ledger.spilled = in_air + store.volume + ledger.absorbed + ledger.removed
    # The game may have moved walls or changed settings since it saved.
    removal.prune(store, world.level.terrain.bounds)
    world.sprays.clip()
    world.drops.aim()


def _restore_air(world: World, tables: Tables) -> None:
    sprays, drops = world.sprays, columns_of(tables, "drops", _DROPS, "f")
    require("drops", within(drops, -(2**30), 2**30) and within(drops[air.SIZE], -64, 64))
    require("drops", _counts(drops[air.KIND], len(world.store.kinds)))
    require("drops", _counts(drops[air.UNITS], 2**24))
    require("drops", within(drops[air.VX : air.VZ + 1], -(2**23), 2**23))
    world.drops.state = drops.astype(np.float32)
    waiting = columns_of(tables, "sprays", _SPRAYS, "f").T
    delayed = columns_of(tables, "delayed", f"due {_SPRAYS}", "f").T
    require("sprays", np.isfinite(waiting).all() and np.isfinite(delayed).all())
    require("sprays", sprays.are_sound(waiting) and sprays.are_sound(delayed[:, 1:]))
    sprays.restore(waiting)
    sprays.delayed = [(int(row[0]), tuple(row[1:])) for row in delayed.tolist()]


def _counts(values: Array, end: int) -> bool:
    return within(values, 0, end - 1) and not (values % 1).any()


def _restore_flows(world: World, tables: Tables) -> None:
    store = world.store
    tick = store.clock.tick
    for name in ("pools", "runs", "dripping"):
        snapshot.require_on_level(name, world.level, *columns_of(tables, name, "x y"))
    world.pools.active = _to_records(Pool, tables, "pools")
    for pool in world.pools.active:
        require("pools", 0 <= pool.kind < len(store.kinds) and 0 <= pool.age <= LONG_DRY)
        require("pools", 0 <= pool.seed < 2**30 and pool.cursor >= 0 and 0 <= pool.ticks < 2**16)
        require("pools", pool.start <= tick and 0 <= pool.poured <= pool.due(tick) < 2**16)
        require("pools", pool.volume < 2**16)
    world.runs.active = _to_records(Run, tables, "runs")
    for run in world.runs.active:
        require("runs", max(map(abs, dataclasses.astuple(run))) < _FAR)
    places = columns_of(tables, "dripping", "x y").T.tolist()
    world.walls.dripping = dict.fromkeys(map(tuple, places))
