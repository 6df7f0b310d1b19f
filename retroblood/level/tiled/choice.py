"""Decides which of a map's tiles and objects are walls, and which absorb."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from retroblood.level.tiled import names
from retroblood.level.tiled.model import Labels, MapObject, ObjectLayer, Tile, TiledMap, TileLayer
from retroblood.level.tiled.names import COLLISION, COLLISION_SHAPES, PLATFORM, WALL, WATER
from retroblood.level.tiled.placement import has_outline

type Test = Callable[[str], bool]


@dataclass(frozen=True)
class Pick:
    """One object, or every cell of a layer that holds one gid."""

    layer: TileLayer | ObjectLayer
    thing: MapObject | int
    why: str
    by_layer: bool = False
    shapes: tuple[MapObject, ...] = ()  # when only these collision shapes of the tile count
    corners: tuple[int, ...] = ()  # when only these quarters of the cell count

    @property
    def key(self) -> tuple[object, object]:
        return self.layer, self.thing


@dataclass
class Choice:
    picks: list[Pick]
    basis: str
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rule:
    test: Test
    artwork_test: Test  # the test for tile layers and terrains
    all_shapes: bool = False  # every tile that has collision shapes counts
    prefers_shapes: bool = False  # a tile that counts is cut down to its collision shapes
    guessing: bool = False


def choose(
    tiled_map: TiledMap,
    walls: tuple[str, ...] | None,
    absorb: tuple[str, ...] | None,
    side_view: bool,
) -> tuple[Choice, Choice]:
    """Names given by the game come first. After that, water that blocks walking is water."""
    if absorb is None:
        is_water = partial(names.means_one_of, WATER)
        water = _search(tiled_map, Rule(is_water, is_water, guessing=True), "by the usual names")
    else:
        water = _named(tiled_map, "absorb", absorb)
    if walls is None:
        return _usual_walls(tiled_map, water, side_view), water
    solid = _named(tiled_map, "walls", walls)
    # An object called water is more exactly named than the layer of obstacles that it is on.
    wet = {pick.thing for pick in water.picks if isinstance(pick.thing, MapObject)}
    wet -= {pick.thing for pick in water.picks if pick.by_layer}
    solid.picks = [pick for pick in solid.picks if not (pick.by_layer and pick.thing in wet)]
    if absorb is None:
        taken = {pick.key for pick in solid.picks if not (pick.shapes or pick.corners)}
        water.picks = [pick for pick in water.picks if pick.key not in taken]
    return solid, water


def _named(tiled_map: TiledMap, argument: str, given: tuple[str, ...]) -> Choice:
    if not given:
        return Choice([], "as asked")
    names.check_names(argument, given, tiled_map)
    wanted = {name.casefold() for name in given}

    def test(label: str) -> bool:
        return label.casefold() in wanted

    shapes = COLLISION_SHAPES in wanted
    rule = Rule(test, test, all_shapes=shapes, prefers_shapes=shapes)
    return _search(tiled_map, rule, f"named {', '.join(map(repr, given))}")


def _usual_walls(tiled_map: TiledMap, water: Choice, side_view: bool) -> Choice:
    def search(rule: Rule) -> Choice:
        choice = _search(tiled_map, rule, "by the usual names")
        choice.picks = list(_dry(choice.picks, water.picks))
        return choice

    is_solid = partial(names.means_one_of, WALL | COLLISION)
    artwork = WALL | COLLISION | PLATFORM if side_view else WALL | COLLISION
    is_artwork = partial(names.means_one_of, artwork)
    broad = Rule(is_solid, is_artwork, all_shapes=True, prefers_shapes=True, guessing=True)
    everything = search(broad)
    if not everything.picks:
        return everything
    is_collision = partial(names.means_one_of, COLLISION)
    deliberate = search(replace(broad, artwork_test=is_collision, all_shapes=False))
    if not any(map(_is_drawn_for_collision, deliberate.picks)):
        return everything
    kept = {pick.key for pick in deliberate.picks}
    if passed := dict.fromkeys(pick.why for pick in everything.picks if pick.key not in kept):
        deliberate.notes.append(f"passed over, since collision is drawn apart: {shortlist(passed)}")
    return deliberate


def _is_drawn_for_collision(pick: Pick) -> bool:
    """Whether it shows that the map's maker drew the walls apart from their artwork.

    One crate or one door with `solid` ticked does not.
    """
    if isinstance(pick.thing, int):
        return pick.by_layer
    ticked = {label.partition("=")[0] for label in pick.thing.labels if "=" in label}
    called = [label for label in pick.thing.labels if label not in ticked and "=" not in label]
    is_called_wall = any(names.meaning(label) in WALL | COLLISION for label in called)
    return pick.by_layer or (is_called_wall and not pick.thing.gid)


def _dry(walls: list[Pick], water: list[Pick]) -> Iterator[Pick]:
    wet = {pick.key: pick for pick in water}
    for pick in walls:
        if (same := wet.get(pick.key)) is None:
            yield pick
        elif same.shapes and (rest := [each for each in pick.shapes if each not in same.shapes]):
            yield replace(pick, shapes=tuple(rest))


def _search(tiled_map: TiledMap, rule: Rule, basis: str) -> Choice:
    picks: list[Pick | None] = []
    left_out: Counter[str] = Counter()
    for layer in tiled_map.layers:
        if isinstance(layer, TileLayer):
            label = _first(rule.artwork_test, layer.own.labels)
            why = label and _layer_reason("tile", layer, label)
            picks += [_pick_tile(layer, gid, tiled_map.tile(gid), rule, why) for gid in layer.used]
        elif isinstance(layer, ObjectLayer):
            picks += _pick_objects(tiled_map, layer, rule, left_out)
    counted = [f"{label!r} ({count:,})" for label, count in left_out.most_common()]
    notes = [f"objects left out: {shortlist(counted)}"] if counted else []
    return Choice([pick for pick in picks if pick], basis, notes)


def _pick_objects(
    tiled_map: TiledMap, layer: ObjectLayer, rule: Rule, left_out: Counter[str]
) -> Iterator[Pick | None]:
    layer_label = _first(rule.test, layer.own.labels)
    plain = Tile((1, 1))
    tiles = {
        thing: tiled_map.tile(thing.gid) if thing.gid else plain
        for thing in layer.objects
        if has_outline(thing)
    }
    # Where some objects are called wall, those called something else are something else.
    is_wall = partial(names.means_one_of, WALL)
    is_mixed = bool(layer_label) and any(_first(is_wall, thing.labels) for thing in tiles)
    is_mixed &= not is_wall(layer_label)
    takes_all = names.is_passable(layer_label)  # the game asked for its triggers or ladders
    for thing, tile in tiles.items():
        labels = thing.labels + tile.labels
        why = ""
        if label := _first(rule.test, thing.labels):
            why = f"objects called {label!r}"
        elif layer_label and not takes_all and (other := _something_else(labels, is_mixed)):
            left_out[other] += 1
        elif layer_label:
            why = _layer_reason("object", layer, layer_label)
        pick = _pick_tile(layer, thing, tile, rule, why)
        yield pick and (replace(pick, by_layer=False) if label else pick)


def _something_else(labels: Labels, is_mixed: bool) -> str:
    """The label that shows that an object is not what its layer is named for, if any."""
    if _first(partial(names.means_one_of, WALL | COLLISION), labels):
        return ""
    plain = [label for label in labels if "=" not in label]
    return _first(names.is_passable, labels) or (plain[0] if is_mixed and plain else "")


def _pick_tile(
    layer: TileLayer | ObjectLayer, thing: MapObject | int, tile: Tile, rule: Rule, why: str
) -> Pick | None:
    """`why` is the reason to take it whatever its tile may be, if there is one."""
    shapes = tuple(each for each in tile.shapes if has_outline(each) and not each.gid)
    if rule.guessing and rule.prefers_shapes:
        shapes = tuple(each for each in shapes if not _first(names.is_passable, each.labels))
    preferred = shapes if rule.prefers_shapes else ()
    if why:
        return Pick(layer, thing, why, by_layer=True, shapes=preferred)
    own = thing.labels if isinstance(thing, MapObject) else ()
    if label := _first(rule.test, tile.labels):
        return Pick(layer, thing, f"tiles marked {label!r}", shapes=preferred)
    # The collision shape of a coin or an enemy is its hit box.
    if rule.guessing and shapes and _first(names.is_passable, own + tile.labels + layer.own.labels):
        shapes = ()
    if rule.all_shapes and shapes:
        return Pick(layer, thing, "the collision shapes of tiles", shapes=shapes)
    if called := tuple(each for each in shapes if _first(rule.test, each.labels)):
        label = _first(rule.test, called[0].labels)
        return Pick(layer, thing, f"collision shapes called {label!r}", shapes=called)
    found = [_first(rule.artwork_test, corner) for corner in tile.terrains]
    if any(found) and isinstance(thing, int):
        corners = () if all(found) else tuple(index for index, each in enumerate(found) if each)
        return Pick(layer, thing, f"terrain {max(found)!r}", corners=corners)
    return None


def _first(test: Test, labels: Labels) -> str:
    return next(filter(test, labels), "")


def _layer_reason(kind: str, layer: TileLayer | ObjectLayer, label: str) -> str:
    reason = f"{kind} layer {layer.name!r}"
    return reason if label == layer.name.strip() else f"{reason}, through {label!r}"


def shortlist(items: Iterable[str], most: int = 8) -> str:
    listed = list(items)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" * (len(listed) > most))
