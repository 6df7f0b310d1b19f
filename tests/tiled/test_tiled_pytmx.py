import numpy as np
import pytest
from tiled_samples import (
    FLIP_DIAGONAL,
    FLIP_X,
    ROOM,
    Level,
    box,
    cells,
    layer,
    objects,
    only,
    plain,
    properties,
    save,
    tag,
    tile,
    tileset,
)

from retroblood.level.tiled import read_tiled

pytmx = pytest.importorskip("pytmx")

ART = tileset(tile(0, box(0, 0, 8, 4, id=1)), tile(1, inner=properties(water=True)))
GROUND = layer("ground", [[1, 1 | FLIP_X, 1 | FLIP_DIAGONAL, 0], [2, 0, 0, 0], [0, 0, 0, 2]])
THINGS = objects(
    "things",
    box(3, 20, 9, 7, id=2, name="wall", rotation=20),
    box(20, 20, 0, 0, tag("polygon", points="0,0 9,2 3,8"), id=3, type="wall"),
    box(40, 40, 32, 32, id=4, gid=1),
)
NAMES = ["collision shapes", "wall"]


@pytest.mark.parametrize("invert_y", [True, False])
@pytest.mark.parametrize("file_is_gone", [True, False])
def test_a_held_map_equals_its_file(tmp_path, invert_y, file_is_gone):
    path = save(tmp_path, ART, GROUND, THINGS)
    expected = read_tiled(path, walls=NAMES)
    held = pytmx.TiledMap(str(path), invert_y=invert_y)
    if file_is_gone:
        path.unlink()
    assert len(expected.walls) == 6
    assert plain(read_tiled(held, walls=NAMES)) == plain(expected)


def test_what_pytmx_forgets_comes_from_the_file(tmp_path):
    (tmp_path / "post.tx").write_text(tag("template", box(0, 0, 5, 5)), encoding="utf-8")
    things = [box(0, 0, 30, 20, tag("ellipse"), id=1), tag("object", template="post.tx", x=40, y=9)]
    path = save(tmp_path, tag("group", objects("a", *things), name="Collision", offsetx=7))
    found = read_tiled(pytmx.TiledMap(str(path)))
    assert plain(found) == plain(read_tiled(path))
    assert found.walls[1] == (47, 9, 5, 5)
    assert len(found.walls[0].points) > 8


def test_the_games_changes_are_seen(tmp_path):
    held = pytmx.TiledMap(str(save(tmp_path, tileset(), layer("walls"), objects("pit", box(0, 0)))))
    held.get_layer_by_name("walls").data[0][0] = 0
    held.get_layer_by_name("pit")[0].x = 32
    held.get_layer_by_name("pit")[0].y = 16
    level = Level.from_tiled(held)
    assert cells(level.is_wall) == (np.array(ROOM) - only((0, 0))).tolist()
    assert cells(level.is_absorbing) == only((2, 1))
