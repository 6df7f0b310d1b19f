import numpy as np
import pygame
import pytest
from playing import TICK, airborne, balances, landings, play
from rooms import bloody, field, frame

import retroblood as rb
from retroblood.assets import TILES
from retroblood.sprites.chips import brightest_color


def sprite(name="zombie"):
    return pygame.image.load(TILES / f"{name}.png").subsurface(0, 0, 96, 96)


@pytest.mark.parametrize("style", ["burst", "behead", "split", "strips"])
def test_the_live_layer_throws_blood_when_and_where_the_death_opens(style):
    death = rb.Death(sprite(), style, direction=(1, 0))
    blood, (x, y) = field(gravity=0)
    blood.kill((x, y), (1, 0), death=death, count=1000, lift=0)
    for tick in range(1, 22):
        blood.update(TICK)
        due = [spurt for spurt in death.spurts if max(1, round(spurt.time * 20)) == tick]
        drops = airborne(blood)
        places = np.array([drops["x"] - x, drops["y"] - y, drops["z"]]).T[drops["age"] == 0]
        assert len(places) == pytest.approx(1000 * sum(s.share for s in due), abs=len(due))
        for spurt in due:
            assert abs(places - (*spurt.offset, spurt.height)).sum(1).min() < 0.01


def test_blood_leaves_the_box_and_a_pool_follows_in_the_deaths_colour():
    death = rb.Death(sprite(), "burst", color="green")
    blood, middle = field(tile=64)
    blood.kill(middle, death=death)
    box = death.corpse.get_rect(topleft=np.subtract(middle, death.anchor).tolist())
    assert sum(not box.collidepoint(*place) for place in landings(blood, 16).tolist()) > 10
    assert blood.at(middle).kind == "green"
    assert blood.stats().on_surfaces >= blood.config.pool_volume
    assert balances(blood)


def test_a_kind_given_to_the_kill_wins():
    blood, middle = field()
    blood.kill(middle, death=rb.Death(sprite()), kind="blue")
    assert blood.store.kinds == ["blue"]


def test_a_death_does_not_bleed_through_a_wall_beside_it():
    blood, (x, y) = field()
    blood.level.add_walls([(x + 2, 0, 1, 2000)])
    blood.kill((x, y), (1, 0), death=rb.Death(sprite(), "behead", direction=(1, 0)))
    assert landings(blood, 3)[:, 0].max() < x + 2


@pytest.mark.parametrize("blow", ["chips", "kill"])
def test_a_skeleton_throws_chips_of_itself_and_no_blood(blow):
    bones = sprite("skeleton")
    blood, middle = field(tiles=8)
    if blow == "chips":
        blood.chips(middle, (1, 0), bones, count=30)
    else:
        blood.kill(middle, death=rb.Death(bones, bleeds=False))
    play(blood, 3)
    stats, chips = blood.stats(), bloody(blood, (256, 256))
    assert (stats.spilled, stats.pools, stats.tiles) == (0, 0, 0)
    assert stats.marks >= 25
    assert not blood.at(middle, 5)
    before = pygame.surfarray.array3d(frame(blood, (256, 256)))[chips.T].astype(int)
    assert abs(before - brightest_color(bones)).max(1).min() < 24
    blood.config.recolor = "green"
    blood.update(3600)
    assert np.array_equal(pygame.surfarray.array3d(frame(blood, (256, 256)))[chips.T], before)


def test_every_frame_of_a_skeleton_does_not_use_up_the_kinds():
    sheet = pygame.image.load(TILES / "skeleton.png")
    blood, middle = field()
    for column in range(12):
        blood.chips(middle, None, sheet.subsurface(96 * column, 0, 96, 96))
    assert len(blood.store.kinds) <= 3
    assert 12 * 5 <= blood.stats().drops <= 12 * 9
