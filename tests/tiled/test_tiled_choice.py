import pytest
from tiled_samples import (
    FULL,
    ROOM,
    Level,
    box,
    cells,
    layer,
    level_of,
    objects,
    only,
    properties,
    save,
    tag,
    tile,
    tileset,
)

from retroblood.errors import BadValueError
from retroblood.level.tiled import read_tiled

NOTHING = only()
MIXED = [[1, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 3]]


@pytest.mark.parametrize(
    "name",
    ["wall", "Walls", "COLLISION", "obstacles", "solid", "CollisionLayer", "wall_tiles 2"],
)
def test_usual_wall_layers(tmp_path, name):
    level = level_of(tmp_path, layer("ground", FULL), layer(name, visible=0))
    assert cells(level.is_wall) == ROOM
    assert f"tile layer {name!r} (7 tiles)" in level.chosen


@pytest.mark.parametrize("name", ["water", "Pits", "LAVA", "abyss", "Deep Water"])
def test_usual_absorbing_layers(tmp_path, name):
    level = level_of(tmp_path, layer("ground", FULL), layer(name))
    assert (cells(level.is_absorbing), cells(level.is_wall)) == (ROOM, NOTHING)


@pytest.mark.parametrize("name", ["ground", "wallpaper", "Wall Shadows", "water bottles", "spit"])
def test_a_map_with_no_usual_name_has_no_walls(tmp_path, name):
    found = read_tiled(save(tmp_path, layer(name)))
    assert (found.walls, found.absorb) == ([], [])
    assert found.chosen == "Walls, by the usual names: none\nAbsorbing, by the usual names: none"


def test_ground_is_solid_only_from_the_side(tmp_path):
    path = save(tmp_path, layer("Platforms"))
    assert cells(Level.from_tiled(path, view="side").is_wall) == ROOM
    assert cells(Level.from_tiled(path).is_wall) == NOTHING


def test_an_empty_tuple_means_none(tmp_path):
    found = read_tiled(save(tmp_path, layer("walls"), layer("water")), walls=(), absorb=())
    assert (found.walls, found.absorb) == ([], [])


STONE = {
    "tile layer": [layer("Stone", only((0, 0)))],
    "layer class": [layer("a", only((0, 0)), class_="Stone")],
    "layer property": [layer("a", only((0, 0)), inner=properties(Stone=True))],
    "group": [tag("group", layer("a", only((0, 0))), name="Stone")],
    "object layer": [objects("Stone", box(0, 0), box(24, 24, 0, 0, tag("point")))],
    "object name": [objects("a", box(0, 0, name="Stone"), box(16, 0, name="other"))],
    "object type": [objects("a", box(0, 0, type="Stone"), box(16, 0))],
    "object class": [objects("a", box(0, 0, class_="Stone"), box(16, 0))],
    "tile class": [tileset(tile(0, type="Stone")), layer("a", MIXED)],
    "tile property": [
        tileset(tile(0, inner=properties(Stone=True)), tile(1, inner=properties(Stone=False))),
        layer("a", MIXED),
    ],
    "property value": [tileset(tile(0, inner=properties(material="stone"))), layer("a", MIXED)],
    "tile object": [tileset(tile(0, type="Stone")), objects("a", box(0, 16, gid=1))],
    "shape name": [
        tileset(tile(0, box(4, 4, 8, 8, name="Stone")), tile(1, box(0, 0))),
        layer("a", MIXED),
    ],
}


@pytest.mark.parametrize("way", STONE)
def test_every_way_of_naming_serves_walls_and_water(tmp_path, way):
    assert cells(level_of(tmp_path, *STONE[way], walls="sTONE").is_wall) == only((0, 0))
    level = level_of(tmp_path, *STONE[way], absorb=["sTONE"])
    assert (cells(level.is_absorbing), cells(level.is_wall)[0][0]) == (only((0, 0)), 0)


def test_several_names_and_property_values(tmp_path):
    art = tileset(tile(0, inner=properties(walkable=False)), tile(2, inner=properties(depth=3)))
    assert cells(level_of(tmp_path, art, layer("a", MIXED)).is_wall) == only((0, 0))
    level = level_of(tmp_path, art, layer("a", MIXED), walls=("walkable=false", "depth=3"))
    assert cells(level.is_wall) == only((0, 0), (3, 2))


@pytest.mark.parametrize("walls", [None, "obstacles", "wall"])
def test_only_the_walls_of_a_mixed_layer_count(tmp_path, walls):
    things = [box(0, 0, name="wall"), box(16, 0, name="player"), box(32, 0, name="shotgun")]
    level = level_of(
        tmp_path,
        layer("walls", FULL) * (walls is None),
        objects("obstacles", *things),
        walls=walls,
    )
    assert cells(level.is_wall) == only((0, 0))
    assert ("left out: 'player' (1), 'shotgun' (1)" in level.chosen) == (walls != "wall")


def test_furniture_on_a_collision_layer_counts_and_spawn_points_do_not(tmp_path):
    things = [box(0, 0, name="table"), box(16, 0), box(32, 0, name="light pole")]
    things += [box(0, 16, name="Player Start"), box(16, 16, inner=properties(solid=False))]
    level = level_of(tmp_path, objects("collision", *things))
    assert cells(level.is_wall) == only((0, 0), (1, 0), (2, 0))


@pytest.mark.parametrize(
    "collision", [objects("Collision", box(16, 16)), layer("Collision", only((1, 1)))]
)
def test_collision_is_preferred_to_wall_artwork(tmp_path, collision):
    level = level_of(tmp_path, layer("Walls"), collision)
    assert cells(level.is_wall) == only((1, 1))
    assert "passed over, since collision is drawn apart: tile layer 'Walls'" in level.chosen


def test_an_empty_collision_layer_or_one_solid_crate_does_not_unseat_the_walls(tmp_path):
    crate = objects("things", box(32, 16, name="crate", inner=properties(solid=True)))
    level = level_of(tmp_path, layer("Walls"), objects("Collision"), crate)
    assert cells(level.is_wall) == [[1, 1, 1, 1], [1, 0, 1, 0], [1, 0, 0, 1]]


def test_collision_shapes_count_but_hit_boxes_do_not(tmp_path):
    parts = [tileset(tile(0, box(0, 0))), layer("a", only((0, 0))), layer("Coins", only((2, 0)))]
    assert cells(level_of(tmp_path, *parts).is_wall) == only((0, 0))
    level = level_of(tmp_path, *parts, walls="Collision Shapes")
    assert cells(level.is_wall) == only((0, 0), (2, 0))


def test_water_that_blocks_walking_is_water(tmp_path):
    art = tileset(tile(0, box(0, 0), type="water"))
    pond = objects("obstacles", box(32, 0, name="water"), box(48, 0))
    for walls in (None, "obstacles"):
        level = level_of(tmp_path, art, layer("a", MIXED), pond, walls=walls)
        assert cells(level.is_wall) == only((3, 0))
        assert cells(level.is_absorbing) == only((0, 0), (2, 0))
    level = level_of(tmp_path, layer("water"), walls="water")
    assert (cells(level.is_wall), cells(level.is_absorbing)) == (ROOM, NOTHING)


def test_an_island_on_a_sea_layer_is_dry(tmp_path):
    sea = [[1 - gid for gid in row] for row in ROOM]
    level = level_of(tmp_path, layer("Water", FULL), layer("Land"), layer("Clouds", FULL))
    assert cells(level.is_absorbing) == sea
    assert "dry under higher layers: 7 of 'Water'" in level.chosen


def test_a_water_layer_that_shows_nowhere_is_a_marker(tmp_path):
    assert cells(level_of(tmp_path, layer("Water"), layer("Art", FULL)).is_absorbing) == ROOM
    level = level_of(tmp_path, layer("Water", visible=0), layer("Art", only((0, 0))))
    assert cells(level.is_absorbing) == ROOM


def test_an_unknown_name_lists_the_names_there_are(tmp_path):
    art = tileset(tile(0, box(0, 0), inner=properties(hot=False)))
    path = save(tmp_path, art, layer("Ground"), objects("Things", box(0, 0, name="fence")))
    with pytest.raises(BadValueError) as refusal:
        read_tiled(path, walls=["ground", "fences"])
    assert str(refusal.value) == (
        f"{path}: unknown name for walls 'fences': did you mean 'fence'?"
        " choose from Ground, Things, collision shapes, fence, hot"
    )
    assert read_tiled(path, absorb="hot").absorb == []
