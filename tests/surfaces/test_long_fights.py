"""Conservation and no tunnelling, with all the violence on one side of a barrier."""

import io

import numpy as np
import pytest
from playing import balances, play
from surface_scenes import blood_on, picture, stained

import retroblood as rb
from retroblood.render.stamps import stamps_for
from retroblood.store import shapes

Y, X = np.indices((384, 512), np.int64)


def arena(view, barrier):
    """A level, the ground beyond its barrier, and the pixels that show only what is beyond."""
    height = 0 if view == "side" else 24
    tile = (64, 32) if view == "isometric" else 32
    size = (8, 8) if view == "isometric" else (16, 12)
    level = rb.Level(size, tile, view=view, wall_height=height, back_wall=view == "side" or None)
    u, v = level.projection.tile_of(X, Y)
    if barrier == "thin":
        level.add_walls([(261, 0, 1, 384)])
        beyond = X > 261
    elif barrier == "shelf":
        level.add_walls([(0, 150, 512, 1)])
        beyond = Y > 150
    else:  # tiles that touch only at their corners
        level.add_walls(np.eye(*size[::-1], dtype=bool))
        beyond = u > v
    clutter = [(150, 100, 50, 9), (90, 60, 3, 50)]
    level.add_walls(clutter + [(0, 380, 512, 4)] * (view == "side"))
    level.add_absorb([(170, 120, 30, 20)])
    return level, beyond


def brawl(blood, dice, places, blows):
    for _ in range(blows):
        pos, aim = places[dice.integers(len(places))], dice.normal(size=2)
        match dice.integers(6):
            case 0:
                blood.kill(pos, aim)
            case 1:
                blood.spray(pos, aim, speed=(20, 500), spread=180, volume=2, size=(0.02, 0.3))
            case 2:
                blood.splat(pos, aim, volume=int(dice.integers(1, 500)))
            case 3:
                blood.pool(pos, volume=900, seconds=2, kind="green")
            case _:
                blood.spray(pos, aim, count=30, volume=1)
        play(blood, 0.15)
        assert balances(blood)


def places_near(level, beyond):
    """Open ground within two tiles of the barrier, on the near side."""
    close = np.roll(beyond, (-50, -50), (0, 1)) | np.roll(beyond, (50, -50), (0, 1))
    spots = np.argwhere((close & ~beyond)[20:330, :450])[::23, ::-1] + (0, 20)
    on_level = [
        s
        for s in spots
        if all(0 <= t < n for t, n in zip(level.to_tile(s), level.size, strict=True))
    ]
    return [spot for spot in on_level if not level.is_wall(spot)]


@pytest.mark.parametrize("barrier", ["thin", "shelf", "corners"])
@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
def test_blood_is_conserved_and_never_crosses_a_barrier(view, barrier):
    level, beyond = arena(view, barrier)
    blood, dice = blood_on(level), np.random.default_rng(4)
    places = places_near(level, beyond)
    for _ in range(3):
        brawl(blood, dice, places, 30)
        shown = stained(blood)
        assert shown.sum() > 1000
        # A face stands above its foot, so it may show in front of ground that is beyond.
        faces = level.faces.at(X, Y)
        ground = np.where(faces > level.wall_height, 0, faces.clip(0)) * (view != "side")
        assert not (shown & beyond[(Y + ground).clip(0, 383), X]).any()
    u, v = level.projection.tile_of(X[~beyond], Y[~beyond])
    amounts = blood.store.amount.copy()
    on_level = (u >= 0) & (u < level.size[0]) & (v >= 0) & (v < level.size[1])
    assert amounts.any()
    amounts[v[on_level], u[on_level]] = 0
    assert not amounts.any()


@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
def test_a_fight_goes_on_the_same_after_a_save_among_runs_and_drips(view):
    level, beyond = arena(view, "corners")
    first, second, saved = blood_on(level), blood_on(level), io.BytesIO()
    places = places_near(level, beyond)
    brawl(first, np.random.default_rng(1), places, 25)
    picture(first)
    first.save(saved)
    second.load(io.BytesIO(saved.getvalue()))
    for blood in (first, second):
        brawl(blood, np.random.default_rng(2), places, 25)
    assert first.stats() == second.stats()
    assert (picture(first) == picture(second)).all()


@pytest.mark.parametrize("family", [shapes.BLOT, shapes.CRUST, shapes.TRAIL])
def test_no_wall_mark_has_a_pixel_beyond_its_reach(family):
    largest = shapes.TRAIL_STEPS if family == shapes.TRAIL else shapes.LARGEST_BLOT
    shape = shapes.shape_of(family, np.array([[3], [14], [22], [largest]]), np.arange(256)).ravel()
    reach = stamps_for(24.0, 24.0, 24.0, False).reach(shape)
    assert (reach <= shapes.reach_of(shape) * 24 + 1).all()
