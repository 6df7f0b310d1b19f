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
from retroblood.motion.sprays import SPRAY_FIELDS
from retroblood.motion.world import World
from retroblood.store import archive, removal, snapshot
from retroblood.store.archive import Tables, require, table_of
from retroblood.store.clock import LONG_DRY

_POOL_FIELDS = [field.name for field in dataclasses.fields(Pool) if field.name != "spots"]
_RUN_FIELDS = len(dataclasses.fields(Run))
_FAR = 2**25


def to_bytes(world: World) -> bytes:
    carriers = [carrier for carrier in world.carriers if carrier.row and carrier.name]
    header, tables = snapshot.take(world.store, [carrier.row for carrier in carriers])
    header["ledger"]["removed"] += world.tracks.volume  # walkers belong to the game
    header |= {
        "between": world.between,
        "dice": world.dice.bit_generator.state["state"],
        "spare_bits": [world.dice.bit_generator.state[key] for key in ("has_uint32", "uinteger")],
        "props": [[carrier.name, *carrier.size] for carrier in carriers],
    }
    pools = [[getattr(pool, name) for name in _POOL_FIELDS] for pool in world.pools.active]
    delayed = [(due, *spray) for due, spray in world.sprays.delayed]
    tables |= {
        "drops": world.drops.state.T,
        "sprays": np.array(world.sprays.waiting, np.float64).reshape(-1, SPRAY_FIELDS),
        "delayed": np.array(delayed, np.float64).reshape(-1, 1 + SPRAY_FIELDS),
        "pools": _rows(pools, len(_POOL_FIELDS)),
        "runs": _rows([dataclasses.astuple(run) for run in world.runs.active], _RUN_FIELDS),
        "dripping": _rows(list(world.walls.dripping), 2),
    }
    return archive.pack(header, tables)


def _rows(rows: list[Any], width: int) -> Array:
    return np.array(rows, np.int64).reshape(-1, width)


def save(world: World, file: FilePath | IO[bytes]) -> None:
    archive.write(file, to_bytes(world))


def load(file: FilePath | IO[bytes], level: Level, config: Config) -> World:
    """A new world, so that a refused file changes nothing."""
    name, data = archive.read(file)
    try:
        header, tables = archive.unpack(data, lambda head: snapshot.check_level(head, level))
        world = World(level, config, np.random.Generator(np.random.PCG64(0)))
        _restore(world, header, tables)
    except BadValueError as error:
        raise BadValueError(f"{name}: {error}") from None
    except (KeyError, TypeError, ValueError, OverflowError, IndexError) as error:
        raise BadValueError(f"{name}: the save is damaged ({error!r:.80})") from None
    return world


def _restore(world: World, header: dict[str, Any], tables: Tables) -> None:
    store = world.store
    for name, width, height in header["props"]:
        require("props", isinstance(name, str) and 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE)
        world.carriers.append(Carrier(store, name, (int(width), int(height))))
    snapshot.restore(store, header, tables, [carrier.row for carrier in world.carriers])
    world.between = float(header["between"])
    require("the clock", -1e-3 < world.between < 1)
    has_spare, spare = header["spare_bits"]
    world.dice.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": header["dice"],
        "has_uint32": has_spare,
        "uinteger": spare,
    }
    _restore_air(world, tables)
    _restore_flows(world, tables)
    # The game may have moved walls or changed settings since it saved.
    removal.prune(store, world.level.terrain.bounds)
    world.sprays.clip()
    world.drops.aim()


def _restore_air(world: World, tables: Tables) -> None:
    kinds = len(world.store.kinds)
    drops = table_of(tables, "drops", air.FIELDS, "f").astype(np.float32)
    require("drops", (abs(drops) < 2**30).all() and _counts(drops[:, air.KIND], kinds))
    require("drops", _counts(drops[:, air.UNITS], 2**24) and (abs(drops[:, air.SIZE]) < 64).all())
    require("drops", (abs(drops[:, air.VX : air.VZ + 1]) < 2**23).all())
    world.drops.state = np.ascontiguousarray(drops.T)
    waiting = table_of(tables, "sprays", SPRAY_FIELDS, "f")
    delayed = table_of(tables, "delayed", 1 + SPRAY_FIELDS, "f")
    require("sprays", world.sprays.are_sound(waiting) and world.sprays.are_sound(delayed[:, 1:]))
    world.sprays.restore(waiting)
    world.sprays.delayed = [(int(row[0]), tuple(row[1:])) for row in delayed.tolist()]


def _counts(values: Array, end: int) -> bool:
    return bool(((values >= 0) & (values < end) & (values % 1 == 0)).all())


def _restore_flows(world: World, tables: Tables) -> None:
    store = world.store
    for row in table_of(tables, "pools", len(_POOL_FIELDS), "i").tolist():
        pool = Pool(*row)
        require("pools", 0 <= pool.kind < len(store.kinds) and 0 <= pool.age <= LONG_DRY)
        require("pools", 0 <= pool.poured <= pool.due(store.clock.tick) <= pool.volume < 2**16)
        require("pools", 0 <= pool.seed < 2**30 and pool.cursor >= 0 and pool.ticks >= 0)
        require("pools", pool.start <= store.clock.tick and max(abs(pool.x), abs(pool.y)) < _FAR)
        world.pools.active.append(pool)
    runs, dripping = (
        table_of(tables, "runs", _RUN_FIELDS, "i"),
        table_of(tables, "dripping", 2, "i"),
    )
    snapshot.require_on_level("runs", world.level, *runs.T[:2])
    snapshot.require_on_level("dripping", world.level, *dripping.T)
    world.runs.active = [Run(*row) for row in runs.tolist()]
    require("runs", (abs(runs) < _FAR).all() and all(run.pace > 0 for run in world.runs.active))
    world.walls.dripping = dict.fromkeys(map(tuple, dripping.tolist()))
