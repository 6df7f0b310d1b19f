"""Python seldom looks for cycles among old objects, so a level in one would stay for long."""

import gc
import io
import weakref

import pygame
import pyscroll
import pytest
import pytmx
from playing import VIEWS, Thing, play, saved
from rooms import fight, floor, frame, room

import retroblood as rb
from retroblood.assets import TILES

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pyscroll")


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def use_everything(blood):
    at, screen, sprite = blood.level.to_pixel, floor(), floor((16, 24))
    ogre, heard = Thing(at((5, 5))), []
    blood.listen(heard.append)
    blood.emitter(ogre, "fountain")
    blood.body(ogre).wound("torso", (1, 0))
    crate, skin = blood.prop(Thing(at((6, 3))), name="crate"), blood.skin(sprite)
    crate.stain()
    skin.stain()
    blood.kill(ogre.rect, death=rb.Death(sprite))
    blood.walk(ogre, ogre.rect)
    frame(fight(blood))
    frame(blood, scale=0.7)
    crate.draw(screen)
    skin.stained(sprite)
    blood.backdrop(floor()).draw(screen)
    pieces = blood.by_tile(screen)
    pieces.floor((4, 7))
    pieces.floor_image((4, 7), sprite)
    blood.draw_debug(screen)
    assert blood.at(at((4, 7)), 1)


@pytest.mark.parametrize("view", VIEWS)
def test_a_blood_that_is_dropped_goes_at_once(view):
    blood = rb.Blood(room(view), seed=1)
    use_everything(blood)
    watched = weakref.ref(blood.level), weakref.ref(blood.store)
    del blood
    assert [watch() for watch in watched] == [None, None]


@pytest.mark.parametrize("view", VIEWS)
def test_what_a_load_replaces_goes_by_the_next_frame(view):
    blood = rb.Blood(room(view), seed=1)
    use_everything(blood)
    replaced = weakref.ref(blood.store)
    blood.load(io.BytesIO(saved(blood)))
    blood.by_tile(floor())
    assert replaced() is None


def courtyard():
    screen = pygame.display.set_mode((320, 240), depth=32)
    tmx = pytmx.load_pygame(str(TILES / "courtyard.tmx"))
    renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(tmx), screen.size)
    blood = rb.Blood(rb.Level.from_tiled(tmx), seed=1)
    attachment = blood.attach(renderer)
    blood.kill((700, 670))
    play(blood, 0.3)
    renderer.center((700, 670))
    renderer.draw(screen, screen.get_rect())
    return renderer, attachment, weakref.ref(blood.store)


def test_a_renderer_that_is_dropped_goes_at_once_with_its_blood():
    renderer, attachment, store = courtyard()
    watch = weakref.ref(renderer)
    del attachment
    assert store() is not None
    del renderer
    assert (watch(), store()) == (None, None)


def test_a_renderer_keeps_nothing_of_a_blood_that_was_detached():
    _renderer, attachment, store = courtyard()
    attachment.detach()
    del attachment
    assert store() is None


def test_what_outlives_its_renderer_can_be_detached_and_says_why_it_cannot_draw():
    renderer, attachment, _ = courtyard()
    draw = renderer.draw
    del renderer
    attachment.detach()
    with pytest.raises(rb.Error, match="the renderer has gone"):
        draw(floor(), pygame.Rect(0, 0, 320, 240))
