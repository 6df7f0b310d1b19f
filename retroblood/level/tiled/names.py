"""The names that people give to walls and water, and the check of the names that a game gives."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from retroblood import checks
from retroblood.errors import BadTypeError, BadValueError, unknown_name
from retroblood.level.tiled.model import ImageLayer, ObjectLayer, TiledMap

COLLISION_SHAPES = "collision shapes"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WALL = words("wall")
PLATFORM = words("platform ground terrain floor ceiling")  # solid when seen from the side
COLLISION = words(
    "collision collider collide collidable obstacle solid blocked blocker blocking impassable"
)
WATER = words("water pit lava acid hole chasm abyss river lake pond sea ocean")
# What has an outline, often on the same layer as the walls, and stops nothing.
PASSABLE = words(
    "spawn spawner spawnpoint start exit checkpoint player enemy enemie monster mob zombie npc"
    " item pickup coin gem health ammo ladder trigger portal warp teleport light camera"
)
_FILLER = words(
    "layer tile object map mask area zone box boxe shape rect point pack is deep shallow"
)
_BLOCKS_WHEN_FALSE = ("walkable=false", "passable=false")
_MOST_LISTED = 60


@lru_cache(maxsize=4096)
def meaning(label: str) -> str:
    """A label without case, plural, numbers or filler: "Collision Layer 2" means "collision"."""
    if "=" in label:
        return "solid" if label.casefold() in _BLOCKS_WHEN_FALSE else ""
    return " ".join(word for word in _stems(label) if word not in _FILLER)


@lru_cache(maxsize=4096)
def is_passable(label: str) -> bool:
    key, is_pair, value = label.partition("=")
    if is_pair:
        return value.casefold() == "false" and meaning(key) in WALL | COLLISION
    stems = meaning(label).split() or [""]
    # The last word says what a thing is: "player start" is a start, and "light pole" a pole.
    return stems[-1] in PASSABLE or ("spawn" in stems and stems[-1] not in WALL | COLLISION)


def _stems(label: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold()
    return [word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", spaced)]


def means_one_of(usual: frozenset[str], label: str) -> bool:
    stem = meaning(label)
    return stem in usual or f"{stem}s" in usual  # abyss


def as_names(argument: str, value: object) -> tuple[str, ...] | None:
    if value is None:
        return None
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    names = tuple(value) if several else (value,)  # type: ignore[arg-type]
    for name in names:
        if not isinstance(name, str):
            raise BadTypeError(
                f"{argument} must be a name from the map, several names or None,"
                f" not {repr(name)[:60]}"
            )
    return tuple(checks.text(argument, name).strip() for name in names)


def check_names(argument: str, names: tuple[str, ...], tiled_map: TiledMap) -> None:
    if not names:
        return
    labels = _labels_in(tiled_map)
    # A property that is false everywhere in this map is still a name that it has.
    plain = list(dict.fromkeys(label.partition("=")[0] for label in labels))
    known = {label.casefold() for label in [*labels, *plain]}
    for name in names:
        if name.casefold() in known:
            continue
        offered = [label for label in labels if "=" in label] if "=" in name else []
        offered = offered or plain
        if not offered:
            raise BadValueError(f"{tiled_map.name}: {argument}={name!r}: the map has no names")
        listed = offered[:_MOST_LISTED] + difflib.get_close_matches(name, offered[:10_000])
        more = len(offered) - len(set(listed))
        problem = unknown_name(f"name for {argument}", name, set(listed))
        raise BadValueError(f"{tiled_map.name}: {problem}" + (f" and {more:,} more" * bool(more)))


def _labels_in(tiled_map: TiledMap) -> list[str]:
    layers = [layer for layer in tiled_map.layers if not isinstance(layer, ImageLayer)]
    labels = [label for layer in layers for label in layer.own.labels]
    for tileset in tiled_map.tilesets:
        for tile in tileset.tiles.values():
            labels += tile.labels
            labels += [label for corner in tile.terrains for label in corner]
            labels += [label for each in tile.shapes for label in (COLLISION_SHAPES, *each.labels)]
    for layer in layers:
        if isinstance(layer, ObjectLayer):
            labels += [label for thing in layer.objects for label in thing.labels]
    return list(dict.fromkeys(labels))
