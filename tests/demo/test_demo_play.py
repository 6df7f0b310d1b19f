import random

import numpy as np
import pygame
import pytest
from demo_player import Player, red
from pygame import Vector2

from retroblood.demo import art, dungeon_plan
from retroblood.demo.choices import DEATHS, PALETTES, TABLES
from retroblood.demo.lighting import GLOW, light_table
from retroblood.demo.routes import route


@pytest.fixture
def player():
    return Player()


def around(player, pos, reach):
    x, y = player.spot_of(pos)
    return player.view()[int(x - reach) : int(x + reach), int(y - reach) : int(y + reach)]


def test_clicks_kill_a_monster_which_bloodies_floor_and_wall_and_comes_back(player):
    zombie = player.alone_with("zombie")
    clean = red(player.view())
    for _ in range(3):
        player.click_on(zombie)
        player.wait(1)
    assert player.scene.corpses == [zombie]
    player.wait(1)
    x, y = (red(player.view()) & ~clean).nonzero()
    floor = [player.scene.to_map(Vector2(int(a), int(b))) for a, b in zip(x, y, strict=True)][::7]
    on_wall = sum(player.blood.level.is_wall(pos) for pos in floor)
    assert on_wall > 10 and len(floor) - on_wall > 100
    player.wait(4)
    assert [monster.name for monster in player.scene.monsters] == ["zombie"]


def test_a_hit_stains_the_monster(player):
    zombie = player.alone_with("zombie")
    player.click_on(zombie)
    player.wait(1)
    plain = art.indices(zombie.dress(zombie.pose()))
    assert (art.indices(zombie.sprite().image) != plain).sum() > 5


def test_the_divider_joins_the_vanilla_frame_to_the_bloody_one(player):
    player.click_on(player.alone_with("brute", (4, 4)), button=3)
    player.wait(3)
    bloody = player.view()
    player.press("h")
    vanilla = player.view()
    assert red(bloody).sum() > 3 * red(vanilla).sum()
    player.press("h", "v")
    player.drag((0.15 * 800, 300), (420, 300))
    split, rows = player.view(), slice(40, 320)
    assert np.array_equal(split[:415, rows], vanilla[:415, rows])
    assert np.array_equal(split[425:, rows], bloody[425:, rows])
    assert (vanilla != bloody)[:415, rows].any() and (vanilla != bloody)[425:, rows].any()


def test_the_knight_walks_round_the_pit_and_leaves_prints(player):
    player.alone_with("zombie", (12, 1))
    scene = player.scene
    scene.hero.pos = scene.at(6.8, 8.5)
    player.blood.splat(scene.hero.pos + Vector2(0, 4), volume=700)
    player.wait(0.2)
    marks, goal = player.blood.stats().marks, scene.at(11, 9.6)
    player.click(player.spot_of(goal))
    for _ in range(80):
        player.wait(0.05)
        assert not player.blood.level.is_absorbing(scene.hero.pos)
    assert scene.hero.pos.distance_to(goal) < 8
    assert player.blood.stats().marks >= marks + 4


def test_the_knight_finds_his_way_between_any_two_tiles(player):
    scene, dice = player.scene, random.Random(2)
    scene.monsters.clear()
    scene.furniture = [thing for thing in scene.furniture if thing.fixed]
    floor = [(x, y) for y, x in np.argwhere(dungeon_plan.PLAN == ".").tolist()]
    floor = [tile for tile in floor if tile not in dungeon_plan.PILLARS]
    for _ in range(8):
        scene.hero.pos, goal = (scene.at(*tile) for tile in dice.sample(floor, 2))
        scene.click(goal)
        player.wait(7)
        assert scene.hero.pos.distance_to(goal) < 8


def test_keys_walk_until_a_wall(player):
    player.alone_with("zombie", (12, 1))
    start = Vector2(player.scene.hero.pos)
    player.post(pygame.KEYDOWN, key=pygame.K_w, mod=0)
    player.app.frame(0)
    player.wait(4)
    assert player.scene.hero.pos.y < start.y - 30
    assert player.scene.can_stand(player.scene.hero.pos)


def test_each_death_looks_different_and_a_skeleton_throws_only_chips(player):
    corpses = set()
    for style in DEATHS:
        player.press("x")
        assert player.app.choices.death == style
        zombie = player.alone_with("zombie")
        player.scene.dice.seed(1)
        player.click_on(zombie, button=3)
        player.wait(1.2)
        corpses.add(art.indices(zombie.sprite().image).tobytes())
    assert len(corpses) == len(DEATHS)
    player.click_on(player.alone_with("skeleton"), button=3)
    player.wait(2)
    assert player.blood.stats().marks > 5 and not player.blood.store.amount.any()


def test_a_wounded_monster_bleeds_out(player):
    brute = player.alone_with("brute", (4, 6))
    player.press("b")
    player.wait(3)
    assert brute in player.scene.monsters and brute.blood_left < 0.95
    assert "ml left" in player.scene.notes()[0]
    player.wait(25)
    assert brute in player.scene.corpses and player.blood.stats().on_surfaces > 600


def test_blood_stays_red_through_every_palette_and_table(player):
    zombie = player.alone_with("zombie", (4, 6))
    pool = player.scene.at(6, 3)
    player.blood.splat(pool, volume=500)
    painted = np.isin(art.indices(zombie.pose()), art.PAINTED_BLOOD)
    floors, monsters = set(), set()
    for _ in PALETTES:
        player.press("n")
        assert red(around(player, pool, 12)).mean() > 0.7
        floors.add(around(player, player.scene.at(2, 4), 8).tobytes())
    for _ in TABLES:
        player.press("m")
        indices = art.indices(zombie.sprite().image)
        assert painted.any() and np.isin(indices[painted], range(227, 237)).all()
        monsters.add(indices.tobytes())
    assert (len(floors), len(monsters)) == (len(PALETTES), len(TABLES))


def test_the_picture_holds_only_the_palette_and_the_torches_flicker(player):
    player.click_on(player.scene.monsters[0], button=3)
    player.wait(0.3)
    colors = player.view() @ [1 << 16, 1 << 8, 1]
    assert np.isin(colors, art.palette("crypt").colors.astype(int) @ [1 << 16, 1 << 8, 1]).all()
    lighting = dungeon_plan.scenery().lighting
    assert 0.01 < (lighting.plane(0) != lighting.plane(0.13)).mean() < 0.3


def test_light_moves_short_runs_by_half_steps_and_spares_flames():
    rows = light_table("crypt").rows
    assert (rows[:, 128:136] == np.arange(128, 136)).all()
    assert rows[GLOW + 4, [20, 30, 137, 143, 0]].tolist() == [24, 0, 139, 0, 0]


def test_a_wall_hides_a_monster_behind_it(player):
    zombie = player.alone_with("zombie", (1, 8))
    player.scene.follows_hero, player.scene.focus = False, Vector2(zombie.pos)
    player.scene.aim_camera()
    feet, head = zombie.pos - (0, 6), zombie.pos - (0, 38)
    with_it = around(player, feet, 10), around(player, head, 10)
    player.scene.monsters.clear()
    assert np.array_equal(around(player, feet, 10), with_it[0])
    assert not np.array_equal(around(player, head, 10), with_it[1])


def test_the_side_room_drips_from_its_ceiling_and_spills_off_its_ledge(player):
    player.press("2")
    player.scene.monsters.clear()
    player.wait(2)
    landings = []
    player.blood.listen(landings.append)
    player.wait(8)
    columns = {
        int(x // 32) for event in landings for x, y in event.positions if abs(y - 12 * 32) < 4
    }
    assert columns & {8, 9} and 11 in columns


def test_a_route_stops_beside_what_it_cannot_reach():
    floor = {(x, y) for x in range(3) for y in range(3)} - {(1, 0), (1, 1)}
    assert route(floor, (0, 0), (2, 0)) == [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]
    assert route(floor, (0, 0), (-5, 2))[-1] == (0, 2)
    assert route(floor, (0, 0), (0, 0)) == []


def test_random_keys_and_clicks_never_break_it(player):
    dice = random.Random(4)
    keys = [*"pkrlxnmothvgbec123wasd.-=", "space", "tab", "f1", "up", "down", "left", "right"]
    for _ in range(60):
        player.press(*dice.sample(keys, 3))
        spots = [(dice.uniform(-20, 1100), dice.uniform(-20, 720)) for _ in range(2)]
        player.drag(spots[0], dice.choice(spots), dice.choice([1, 1, 2, 3]))
        player.wait(0.2)
        stats = player.blood.stats()
        held = stats.in_air + stats.on_surfaces + stats.on_feet + stats.absorbed + stats.removed
        assert stats.spilled == held
    player.press("escape")
    assert not player.app.running
