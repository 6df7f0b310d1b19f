"""Random games played through the whole public API, with what always holds checked at each step.

The default is seeded and quick. For a long search with fresh luck:

    RETROBLOOD_PROFILE=long pytest tests/robustness/test_state_machine.py
"""

import copy
import io
import math
import os
import pickle
import random
from functools import cache

import numpy as np
import pygame
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from playing import CRYPT, LIGHTS, TICK, VIEWS, Thing, balances, pixels, saved, unpacked
from rooms import TILE, floor, room

import retroblood as rb
from retroblood.config import BUILT_IN_PRESETS
from retroblood.config.config import LOOKS

PROFILES = {
    "quick": {"max_examples": 2, "stateful_step_count": 25, "derandomize": True},
    "long": {"max_examples": 150, "stateful_step_count": 80, "derandomize": False},
}
DEPTHS = (8, 16, 24, 32, "alpha")
SIZE = (200, 150)
BONE = rb.Kind((220, 210, 180), solid=True)

# Blows fall left of a wall one pixel thick. What lies right of it must stay clean.
FENCE = {"top-down": 10 * TILE + 8, "side": 10 * TILE + 8, "isometric": 17 * TILE}
shares = st.tuples(st.integers(0, 40), st.integers(0, 40)).map(lambda p: (p[0] / 40, p[1] / 40))
directions = st.none() | st.tuples(st.integers(-3, 3), st.integers(-3, 3))
kinds = st.sampled_from([None, None, "green", "black", (150, 40, 160), BONE])
presets = st.sampled_from(sorted(BUILT_IN_PRESETS))
overrides = st.fixed_dictionaries(
    {"kind": kinds},
    optional={
        "count": st.sampled_from([0, 0.5, 40, 300]),
        "speed": st.sampled_from([0, 12, (0, 500)]),
        "spread": st.sampled_from([0, 180]),
        "height": st.sampled_from([0, 3]),
        "size": st.sampled_from([0.001, 0.5]),
        "volume": st.sampled_from([0, 3, 255]),
    },
)
SETTINGS = {
    "gore": ["none", 0.3, "normal", "normal", "torrents"],
    "kind": ["red", "blue"],
    "recolor": [None, "yellow"],
    "look": LOOKS,
    "pixel_size": [1, 2, 5],
    "floor_brightness": [None, (20, 90)],
    "max_drops": [0, 30, 600],
    "block_cap": [None, 1, 200, 1500],
    "block_marks": [1, 16, 128],
    "gravity": [0, 16, 500],
    "drag": [0, 0.8, 50],
    "slant": [0, 2],
    "pool_volume": [0, 600, 3000],
    "pool_time": [0, 2],
    "print_tiles": [0, 8],
    "wall_pooling": [0, 1],
    "ceiling_pooling": [0, 1],
    "drip_rate": [0, 20],
    "dry_time": [1, 90],
    "lifetime": [None, 0, 1],
    "fade_time": [0, 1],
}
changes = st.one_of(
    [st.fixed_dictionaries({name: st.sampled_from(values)}) for name, values in SETTINGS.items()]
)
MISTAKES = [
    lambda blood: blood.spray((math.nan, 0), kind="yellow"),
    lambda blood: blood.spray((40, 40), kind="yellow", count=-1),
    lambda blood: blood.kill((40, 40), (math.inf, 0)),
    lambda blood: blood.pool((40, 40), kind="purple"),
    lambda blood: blood.emitter((40, 40), "drip", kind="yellow", strength=-1),
    lambda blood: blood.body((40, 40), kind="yellow", heart_rate="fast"),
    lambda blood: blood.update(-1),
    lambda blood: blood.clean((0, 0, math.nan, 9)),
    lambda blood: blood.config.update(block_cap=1, gravity=-1),
    lambda blood: blood.load(io.BytesIO(saved(blood)[:-1])),
]


@cache
def figure():
    sprite = pygame.Surface((10, 20), pygame.SRCALPHA)
    sprite.fill((200, 190, 160), (2, 6, 6, 14))
    sprite.fill((120, 160, 90), (3, 0, 4, 6))
    return sprite


@cache
def death(style):
    return rb.Death(figure(), style, frames=3)


def contents(blood):
    """All that a save holds, but for the part of a tick, which sums of floats blur."""
    header, tables = unpacked(saved(blood))
    columns = {(name, key): tables[name][key].tobytes() for name in tables for key in tables[name]}
    return header | columns | {"between": None}


class Game:
    """A `Blood` and the handles that a game would keep."""

    def __init__(self, view, palette, seed):
        level = room(view)
        level.add_walls([(FENCE[view], -100, 1, 500)])
        self.blood = rb.Blood(level, palette=palette, lights=LIGHTS, seed=seed)
        self.blood.config.max_drops = 600
        self.group = pygame.sprite.Group()
        self.things, self.sources, self.props = [], [], []

    def thing(self, pos):
        self.things.append(Thing(pos, self.group))
        return self.things[-1]


class Machine(RuleBasedStateMachine):
    """`game` is drawn at every step. Its twin gets the same calls, at another frame rate."""

    view = depth = None

    @initialize(seed=st.integers(0, 99), paletted=st.booleans())
    def start(self, seed, paletted):
        self.palette = CRYPT if paletted or self.depth == 8 else None
        self.game, self.twin = (Game(self.view, self.palette, seed) for _ in range(2))
        self.camera, self.scale = (FENCE[self.view] - 170, 5), 1
        self.heard = []
        self.blood.listen(self.heard.append)
        self.image = floor((400, 200), self.depth)
        self.backdrop = self.blood.backdrop(self.image)
        self.dice = random.getstate(), np.random.get_state()[1].tobytes()  # noqa: NPY002
        self.both(lambda game: game.blood.kill(self.place((0.6, 0.5)), (1, -1)))
        self.update(7, 3)

    @property
    def blood(self):
        return self.game.blood

    def both(self, call):
        for game in (self.game, self.twin):
            call(game)

    def place(self, share):
        """On the floor, in walls, in water or off the map, but never beyond the fence."""
        right = FENCE[self.view] - 2 * TILE
        return right - share[0] * (right + 10), share[1] * 190 - 10

    def draw(self, blood, camera=None, surface=None, **options):
        surface = surface or floor(SIZE, self.depth)
        for draw in (blood.draw_stains, blood.draw_drops):
            draw(surface, camera or self.camera, **{"scale": self.scale} | options)
        assert not surface.get_locked()
        return pixels(surface)

    @rule(at=shares, aim=directions, preset=presets, fields=overrides)
    def spray(self, at, aim, preset, fields):
        self.both(lambda game: game.blood.spray(self.place(at), aim, preset, **fields))

    @rule(at=shares, aim=directions, kind=kinds, style=st.sampled_from([None, "behead", "strips"]))
    def kill(self, at, aim, kind, style):
        options = {"kind": kind, "death": style and death(style)}
        self.both(lambda game: game.blood.kill(self.place(at), aim, **options))

    @rule(at=shares, aim=directions)
    def chips(self, at, aim):
        self.both(lambda game: game.blood.chips(self.place(at), aim, figure()))

    @rule(at=shares, kind=kinds, volume=st.sampled_from([0, 5, 400, 4000]), time=st.integers(0, 2))
    def pool(self, at, kind, volume, time):
        options = {"kind": kind, "volume": volume, "seconds": time}
        self.both(lambda game: game.blood.pool(self.place(at), **options))

    @rule(at=shares, aim=directions, kind=kinds, volume=st.integers(0, 900), dry=st.booleans())
    def splat(self, at, aim, kind, volume, dry):
        options = {"kind": kind, "volume": volume, "dry": dry}
        self.both(lambda game: game.blood.splat(self.place(at), aim, **options))

    @rule(start=shares, end=shares, how=st.sampled_from(["walk", "drag"]), who=st.integers(0, 1))
    def walk(self, start, end, how, who):
        for share in np.linspace(start, end, 12):
            for game in (self.game, self.twin):
                getattr(game.blood, how)(who, self.place(share))

    @rule(at=shares, aim=directions, preset=presets, kind=kinds)
    def emitter(self, at, aim, preset, kind):
        for game in (self.game, self.twin):
            origin = game.thing(self.place(at))
            game.sources.append(game.blood.emitter(origin, preset, direction=aim, kind=kind))
            game.sources[-1].emit()

    @rule(at=shares, aim=directions, size=st.sampled_from([0.5, 9, 200]), kind=kinds)
    def body(self, at, aim, size, kind):
        for game in (self.game, self.twin):
            game.sources.append(game.blood.body(game.thing(self.place(at)), kind=kind))
            game.sources[-1].wound("right arm", aim, size)

    @rule(at=shares, angle=st.sampled_from([0, 30]), named=st.booleans(), skin=st.booleans())
    def prop(self, at, angle, named, skin):
        for game in (self.game, self.twin):
            thing, name = game.thing(self.place(at)), f"prop {len(game.props)}" if named else None
            blood = game.blood
            made = blood.skin(thing, name=name) if skin else blood.prop(thing, name=name)
            made.angle = angle
            made.stain()
            game.props.append(made)

    @precondition(lambda self: self.game.things)
    @rule(which=st.integers(0, 9), to=st.none() | shares)
    def move_or_kill_a_thing(self, which, to):
        for game in (self.game, self.twin):
            thing = game.things[which % len(game.things)]
            if to is None:
                thing.kill()
            else:
                thing.rect.center = self.place(to)
            game.blood.update(TICK)

    @precondition(lambda self: self.game.sources)
    @rule(which=st.integers(0, 9))
    def stop_a_source(self, which):
        self.both(lambda game: game.sources[which % len(game.sources)].stop())

    @precondition(lambda self: self.game.props)
    @rule(which=st.integers(0, 9), action=st.sampled_from(["stain", "clean", "remove"]))
    def use_a_prop(self, which, action):
        which %= len(self.game.props)
        self.both(lambda game: getattr(game.props[which], action)())
        before = pixels(figure())
        self.game.props[which].stained(figure())
        self.game.props[which].draw(floor(SIZE, self.depth), self.camera, scale=self.scale)
        assert np.array_equal(pixels(figure()), before)

    @rule(ticks=st.integers(0, 20), frames=st.sampled_from([1, 3, 7]))
    def update(self, ticks, frames):
        self.blood.update(0)
        before, self.heard[:] = self.blood.stats(), []
        for _ in range(frames):
            self.blood.update(ticks * TICK / frames)
        self.twin.blood.update(ticks * TICK)
        after = self.blood.stats()
        capped = any(getattr(event, "limit", None) == "block_cap" for event in self.heard)
        fading = self.blood.config.lifetime is not None or self.blood.store.fade_order or self.faded
        if not (capped or fading or after.props < before.props):
            assert after.marks >= before.marks
        self.faded = bool(self.blood.store.fade_order)

    faded = False

    @rule(ticks=st.integers(1, 6))
    def tick(self, ticks):
        self.update(ticks, 1)

    @rule(seconds=st.sampled_from([1.5, 60, 3600, 1e6]), by_turn=st.booleans())
    def pause(self, seconds, by_turn):
        self.both(lambda g: g.blood.turn(1, seconds) if by_turn else g.blood.update(seconds))

    @rule(at=st.none() | shares, size=st.integers(0, 70))
    def clean(self, at, size):
        self.both(lambda game: game.blood.clean(at and (*self.place(at), size, size)))
        if at is None:
            assert np.array_equal(self.draw(self.blood), pixels(floor(SIZE, self.depth)))
        elif size:
            surface = floor((size, size), self.depth)
            self.blood.draw_stains(surface, self.place(at))
            assert np.array_equal(pixels(surface), pixels(floor((size, size), self.depth)))

    @rule(seconds=st.sampled_from([None, 0, 0.5]))
    def fade(self, seconds):
        self.both(lambda game: game.blood.fade(seconds))
        self.faded = True

    @rule(change=changes)
    def change_a_setting(self, change):
        self.both(lambda game: game.blood.config.update(**change))

    @rule(
        at=shares,
        size=st.sampled_from([(3, 20), (16, 16)]),
        change=st.sampled_from(["add_walls", "remove_walls", "add_absorb", "remove_absorb"]),
    )
    def change_the_level(self, at, size, change):
        # Away from the outer wall, or drops could leave the map and go round the fence.
        x, y = self.blood.level.to_pixel((3 + 3 * at[0], 3 + 3.5 * at[1]))
        self.both(lambda game: getattr(game.blood.level, change)([(x - 8, y, *size)]))

    @rule(at=shares, scale=st.sampled_from([1, 1, 2, 0.5, (1.5, 1.25)]))
    def move_the_camera(self, at, scale):
        self.camera, self.scale = (at[0] * 251 - 60, at[1] * 151 - 60), scale

    @rule(at=shares, radius=st.sampled_from([0, 1, 100]))
    def ask(self, at, radius):
        sample = self.blood.at(self.place(at), radius)
        assert sample == self.twin.blood.at(self.place(at), radius)
        assert 0 <= sample.amount <= self.blood.stats().on_surfaces

    @rule(mistake=st.sampled_from(MISTAKES))
    def make_a_mistake(self, mistake):
        before = saved(self.blood), copy.copy(self.blood.config)
        with pytest.raises(rb.Error):
            mistake(self.blood)
        assert (saved(self.blood), self.blood.config) == before

    @rule()
    def save_and_load(self):
        before = self.draw(self.blood)
        self.both(lambda game: game.blood.load(io.BytesIO(saved(game.blood))))
        assert np.array_equal(self.draw(self.blood), before)

    @rule(ticks=st.integers(1, 30))
    def a_copy_plays_on_alike(self, ticks):
        for game in (self.game, self.twin):  # these belong to the game, and no copy has them
            for source in game.sources:
                source.stop()
            for prop in game.props:
                prop.remove()
        if not self.blood.stats().walkers:
            clone = pickle.loads(pickle.dumps(self.blood))
            for blood in (clone, self.blood, self.twin.blood):
                blood.update(ticks * TICK)
            assert np.array_equal(self.draw(clone), self.draw(self.blood))

    @rule()
    def hide(self):
        self.blood.visible = False
        assert np.array_equal(self.draw(self.blood), pixels(floor(SIZE, self.depth)))
        self.blood.visible = True

    @rule(step=st.tuples(st.integers(0, 40), st.integers(0, 40)))
    def scrolling_moves_the_picture(self, step):
        frames = []
        for x, y in ((0, 0), step):
            surface = floor(SIZE, self.depth)
            surface.fill(surface.get_at_mapped((0, 0)))
            frames.append(self.draw(self.blood, (20 + x, 10 + y), surface, scale=1))
        height, width = SIZE[1] - step[1], SIZE[0] - step[0]
        assert np.array_equal(frames[0][step[1] :, step[0] :], frames[1][:height, :width])

    @rule(clip=st.tuples(*[st.integers(0, 120)] * 4))
    def clip(self, clip):
        surface = floor(SIZE, self.depth)
        surface.set_clip(clip)
        expected = pixels(surface)
        inside = np.s_[clip[1] : clip[1] + clip[3], clip[0] : clip[0] + clip[2]]
        expected[inside] = self.draw(self.blood)[inside]
        assert np.array_equal(self.draw(self.blood, surface=surface), expected)

    @rule(at=st.tuples(st.integers(0, 200), st.integers(0, 50)))
    def the_backdrop_is_a_blit_and_a_draw(self, at):
        quick, plain = floor(SIZE, self.depth), floor(SIZE, self.depth)
        self.backdrop.draw(quick, at)
        plain.blit(self.image, (-at[0], -at[1]))
        self.blood.draw_stains(plain, at)
        assert pygame.image.tobytes(quick, "RGB") == pygame.image.tobytes(plain, "RGB")
        assert np.array_equal(pixels(self.image), pixels(floor((400, 200), self.depth)))

    @precondition(lambda self: self.palette)
    @rule(row=st.integers(0, 15))
    def light(self, row):
        self.draw(self.blood, light=np.full(self.blood.level.size[::-1], row))
        self.draw(self.blood, pixel_light=np.full(SIZE[::-1], row))
        if self.depth == 8:
            table, first, second = LIGHTS.rows[row], floor(SIZE, 8), floor(SIZE, 8)
            lit_floor = table[pixels(first)]
            pygame.surfarray.blit_array(second, lit_floor.T)
            self.blood.draw_stains(first, self.camera)
            self.blood.draw_stains(second, self.camera, light=row)
            expected = np.where(lit_floor == CRYPT.black, lit_floor, table[pixels(first)])
            assert np.array_equal(pixels(second), expected)

    @rule()
    def drawing_tile_by_tile_gives_the_same_floor(self):
        level, whole, pieced = self.blood.level, self.image.copy(), self.image.copy()
        self.blood.draw_stains(whole)
        pieces = self.blood.by_tile(pieced)
        for tile in np.ndindex(level.size):
            pieces.floor(tile)
            pieces.wall(tile)
        assert np.array_equal(pixels(pieced), pixels(whole))
        pieces.drops()

    @rule(show=st.sampled_from(["level", "store"]))
    def draw_an_overlay(self, show):
        surface = floor(SIZE, self.depth)
        self.blood.draw_debug(surface, self.camera, scale=self.scale, show=show)
        assert not surface.get_locked()

    @invariant()
    def volume_is_conserved(self):
        stats = self.blood.stats()
        assert balances(self.blood), stats
        assert stats.on_surfaces >= self.blood.store.amount.sum()
        assert stats.drops <= self.blood.config.max_drops

    @invariant()
    def drawing_and_frame_rate_change_nothing(self):
        assert contents(self.blood) == contents(self.twin.blood)
        assert (random.getstate(), np.random.get_state()[1].tobytes()) == self.dice  # noqa: NPY002

    @invariant()
    def a_draw_shows_the_store_as_it_is(self):
        assert np.array_equal(self.draw(self.blood), self.draw(copy.deepcopy(self.blood)))

    @invariant()
    def nothing_is_beyond_the_fence_or_on_the_water(self):
        level, surface = self.blood.level, self.image.copy()
        self.blood.draw_stains(surface)
        y, x = (pixels(surface) != pixels(self.image)).nonzero()
        if self.blood.config.pixel_size == 1:  # a coarser pixel may straddle an edge
            # From off the map a drop can go round, but only to the outside of the outer wall.
            u, v = level.projection.tile_of(x, y)
            indoors = (u > 0) & (u < 11) & (v > 0) & (v < 9)
            assert (x[indoors] <= FENCE[self.view]).all()
            water = level.terrain.at(x, y) & 3 == 2
            in_front = level.terrain.at(x[water], y[water] + np.arange(TILE + 1)[:, None]) & 1
            assert not water.any() or (self.view != "side" and in_front.any(0).all())


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("view", VIEWS)
def test_what_always_holds(view, depth):
    profile = PROFILES[os.environ.get("RETROBLOOD_PROFILE", "quick")]
    # The name seeds the quick profile, so each case plays games of its own.
    machine = type(f"Machine_{view}_{depth}", (Machine,), {"view": view, "depth": depth})
    run_state_machine_as_test(
        machine,
        settings=settings(
            **profile,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate] + [Phase.shrink] * (not profile["derandomize"]),
        ),
    )
