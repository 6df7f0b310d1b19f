import random

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from retroblood.assets import PALETTES, TILES
from retroblood.errors import Error
from retroblood.palette.ramps import shades_of
from retroblood.palette.translation import Translation
from retroblood.sprites.chips import brightest_color
from retroblood.sprites.death import Death

STYLES = ["burst", "behead", "split", "strips"]
KINDS = ["indexed", "rgba", "bgra", "keyed32", "keyed24", "keyed16"]
HEAD, SHIRT, LEGS, KEY = (248, 252, 0), (0, 0, 248), (0, 128, 0), (248, 0, 248)
every_style = pytest.mark.parametrize("style", STYLES)


def doll(kind="rgba"):
    """A figure with no red in it. Its feet are at (30, 62), and its neck is rows 16 to 18."""
    size = (64, 66)
    if kind == "indexed":
        sprite = pygame.Surface(size, 0, 8)
        colors = [KEY, HEAD, SHIRT, LEGS] + [(n, n, n) for n in range(4, 256)]
        colors[48:60] = [(220 - 15 * n, 40 - 3 * n, 36 - 2 * n) for n in range(12)]
        sprite.set_palette(colors)
    elif kind in ("rgba", "bgra"):
        masks = (0xFF, 0xFF00, 0xFF0000)[:: 1 if kind == "rgba" else -1]
        sprite = pygame.Surface(size, pygame.SRCALPHA, 32, (*masks, 0xFF000000))
    else:
        sprite = pygame.Surface(size, 0, int(kind[-2:]))
    if not sprite.get_masks()[3]:
        sprite.fill(KEY)
        sprite.set_colorkey(KEY)
    for color, *boxes in [
        (HEAD, (24, 4, 12, 12), (28, 16, 4, 3)),
        (SHIRT, (21, 19, 18, 21), (14, 19, 32, 4), (14, 19, 4, 20), (42, 19, 4, 20)),
        (LEGS, (21, 40, 8, 22), (31, 40, 8, 22)),
    ]:
        for box in boxes:
            sprite.fill(color, box)
    return sprite


def shown(frame):
    """Where a frame covers what it is blitted on, `[x, y]`."""
    pictures = []
    for ground in ("black", "white"):
        screen = pygame.Surface(frame.get_size(), 0, 32)
        screen.fill(ground)
        screen.blit(frame, (0, 0))
        pictures.append(pygame.surfarray.array3d(screen).astype(int))
    return (pictures[1] - pictures[0]).max(2) < 128


def where(frame, color):
    return (np.abs(pygame.surfarray.array3d(frame) - np.array(color)) < 8).all(2) & shown(frame)


def reds(frame):
    r, g, b = pygame.surfarray.array3d(frame).astype(int).transpose(2, 0, 1)
    return (r > 1.5 * g) & (r > 1.5 * b) & shown(frame)


def colors_in(*frames):
    return {tuple(c) for f in frames for c in pygame.surfarray.array3d(f)[shown(f)].tolist()}


def indices_in(*frames):
    return {i for f in frames for i in pygame.surfarray.array2d(f)[shown(f)].tolist()}


def content(*frames):
    return [(frame.get_size(), pygame.image.tobytes(frame, "RGBA")) for frame in frames]


@every_style
@pytest.mark.parametrize("kind", KINDS)
def test_frames_are_of_the_sprites_kind_and_colors(style, kind):
    sprite = doll(kind)
    before = content(sprite)
    death = Death(sprite, style, frames=5)
    assert content(sprite) == before
    assert not sprite.get_locked()
    for frame in death.frames:
        assert (frame.get_bitsize(), frame.get_masks()) == (
            sprite.get_bitsize(),
            sprite.get_masks(),
        )
        assert reds(frame).any()
        assert where(frame, SHIRT).any()
        assert where(frame, LEGS).any()
    assert len(colors_in(*death.frames) - colors_in(sprite)) <= 5


@every_style
def test_any_number_of_frames_ends_in_the_same_corpse(style):
    corpses = set()
    for count in (1, 2, 7, 12, 31):
        death = Death(doll(), style, frames=count)
        assert len(death.frames) == count
        assert len({frame.get_size() for frame in death.frames}) == 1
        box = death.corpse.get_bounding_rect()
        corpses.add((box.move(death.offset).topleft, *content(death.corpse.subsurface(box))))
    assert len(corpses) == 1


@every_style
def test_the_seed_alone_decides(style):
    python, numpy = random.getstate(), np.random.get_state()[1:3]  # noqa: NPY002
    first, other, again = (content(*Death(doll(), style, seed=s).frames) for s in (4, -4, 4))
    assert first == again != other
    assert random.getstate() == python
    np.testing.assert_equal(np.random.get_state()[1:3], numpy)  # noqa: NPY002


@every_style
def test_the_first_frame_lies_exactly_on_the_sprite(style):
    sprite = doll()
    death = Death(sprite, style, bleeds=False)
    assert (death.offset[0] + death.anchor[0], death.offset[1] + death.anchor[1]) == (30, 62)
    drawn = pygame.Surface(sprite.get_size(), pygame.SRCALPHA)
    drawn.blit(death.frames[0], death.offset)
    assert shown(drawn)[shown(sprite)].all()
    assert where(drawn, LEGS).sum() > 0.95 * where(sprite, LEGS).sum()
    assert not (where(drawn, SHIRT) & ~where(sprite, SHIRT)).any()  # too dark to be a chip


@every_style
@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
def test_pieces_land_stay_and_keep_inside_the_box(style, view):
    for seed in range(3):
        death = Death(doll(), style, seed=seed, view=view, frames=40, bleeds=False)
        assert content(death.frames[-2]) == content(death.corpse)
        inside = death.corpse.get_rect().inflate(-2, -2)
        assert all(inside.contains(frame.get_bounding_rect()) for frame in death.frames)
        body = where(death.corpse, SHIRT) | where(death.corpse, LEGS)
        assert death.anchor[1] - np.nonzero(body)[1].min() < (24 if view == "side" else 34)


@every_style
@pytest.mark.parametrize("bleeds", [True, False])
def test_nothing_goes_through_the_floor_in_side_view(style, bleeds):
    for seed in range(4):
        death = Death(doll(), style, view="side", seed=seed, bleeds=bleeds, direction=(1, 1))
        assert max(f.get_bounding_rect().bottom for f in death.frames) == death.anchor[1]


@every_style
def test_cut_edges_are_bloody(style):
    block = pygame.Surface((24, 60), pygame.SRCALPHA)
    block.fill(SHIRT)
    death = Death(block, style)
    x, y = -death.offset[0], -death.offset[1]
    first = reds(death.frames[0])[x : x + 24, y : y + 60]
    assert 0.01 < first.mean() < 0.6
    if style == "split":
        assert first[9:15].any(0).all()
    if style == "strips":
        assert first.any(1).all()


@pytest.mark.parametrize("width", [16, 30])
def test_bending_opens_no_pinholes(width):
    # A beheading has one bending piece, so no gap between two can pass for a hole.
    block = pygame.Surface((width, 60), pygame.SRCALPHA)
    block.fill(SHIRT)
    for frame in Death(block, "behead", bleeds=False, frames=20).frames[5:]:
        on = shown(frame)
        around = sum(
            np.roll(on, (x, y), (0, 1)).astype(int) for x in (-1, 0, 1) for y in (-1, 0, 1)
        )
        assert not (~on & (around == 8)).any()


@pytest.mark.parametrize("side", [-1, 1])
def test_the_head_comes_off_whole_and_follows_the_blow(side):
    death = Death(doll(), "behead", direction=(side * 300, 0), bleeds=False)
    heights = [np.median(np.nonzero(where(f, HEAD))[1]) for f in death.frames]
    assert min(heights) < heights[0] - 5
    assert heights[-1] > death.anchor[1] - 8
    x = np.nonzero(where(death.corpse, HEAD))[0] - death.anchor[0]
    assert (side * x > 30).sum() >= 144


def test_a_stated_neck_moves_the_cut():
    assert Death(doll(), "behead").spurts[0].height == pytest.approx(62 - 17, abs=2)
    assert Death(doll(), "behead", neck=36).spurts[0].height == pytest.approx(62 - 36, abs=2)


@every_style
def test_true_color_blood_is_shades_of_the_ramp(style):
    death = Death(doll(), style, color=(90, 20, 140))
    blood = colors_in(*death.frames) - {HEAD, SHIRT, LEGS}
    assert len(blood) >= 4
    assert blood <= set(map(tuple, shades_of((90, 20, 140)).tolist()))
    assert set(np.unique(pygame.surfarray.array_alpha(death.frames[4]))) == {0, 255}


@pytest.mark.parametrize(
    ("indices", "allowed"),
    [(None, range(48, 60)), (range(100, 104), range(100, 104)), ("7", [7]), ("0", [0])],
)
def test_indexed_blood_keeps_to_its_indices(indices, allowed):
    sprite = doll("indexed")
    death = Death(sprite, indices=indices)
    assert set() < indices_in(*death.frames) - {1, 2, 3} <= set(allowed)
    assert all(frame.get_palette() == sprite.get_palette() for frame in death.frames)


def test_blood_on_our_zombie_survives_every_table():
    sprite = pygame.image.load(TILES / "zombie.png").subsurface(0, 0, 96, 96)
    blood = sorted(indices_in(*Death(sprite).frames) - indices_in(sprite))
    tables = [Translation.load(path).table for path in PALETTES.glob("*.trn")]
    assert blood
    assert set(blood) <= set(range(48, 60))
    assert {tuple(table[blood]) for table in tables} == {tuple(blood)}


def test_reds_elsewhere_in_the_palette_are_found():
    sprite = doll("indexed")
    colors = list(sprite.get_palette())
    colors[48:60], colors[200:212] = colors[200:212], colors[48:60]
    sprite.set_palette(colors)
    death = Death(sprite)
    assert set() < indices_in(*death.frames) - {1, 2, 3} <= set(range(200, 212))
    assert list(death.corpse.get_palette()) == colors


def test_a_palette_without_red_gains_it_in_spare_entries():
    sprite = doll("indexed")
    for index in range(48, 60):
        sprite.set_palette_at(index, (200 - index, 170 - index, 120 - index))
    before = sprite.get_palette()
    corpse = Death(sprite).corpse
    assert reds(corpse).sum() > 300
    assert corpse.get_palette()[:48] == before[:48]
    assert sprite.get_palette() == before


def test_a_key_whose_color_is_in_the_palette_twice():
    sprite = doll("indexed")
    pixels = pygame.surfarray.pixels2d(sprite)
    pixels[pixels == 0] = 247
    pixels[pixels == 3] = 0
    del pixels
    sprite.set_palette_at(247, KEY)
    sprite.set_colorkey(247)
    assert indices_in(Death(sprite, bleeds=False).corpse) == {0, 1, 2}


@every_style
@pytest.mark.parametrize("kind", ["indexed", "rgba"])
def test_skeletons_throw_their_own_pixels_and_no_blood(style, kind):
    death = Death(doll(kind), style, bleeds=False)
    assert colors_in(*death.frames) == {HEAD, SHIRT, LEGS}
    assert death.chip_color == HEAD
    assert len(pygame.mask.from_surface(death.frames[3]).connected_components()) > 6


def test_the_brightest_color_is_neither_a_glint_nor_the_background():
    sprite = doll()
    sprite.set_at((30, 30), "white")
    sprite.fill((255, 255, 255, 0), (0, 0, 10, 66))
    sprite.fill(HEAD, (21, 19, 18, 4))
    assert brightest_color(sprite) == HEAD


def test_a_ghost_keeps_its_alpha():
    sprite = doll()
    sprite.fill((255, 255, 255, 90), special_flags=pygame.BLEND_RGBA_MULT)
    assert set(np.unique(pygame.surfarray.array_alpha(Death(sprite).corpse))) == {0, 90, 255}


@every_style
def test_spurts_share_out_the_blood_in_order(style):
    death = Death(doll(), style, duration=2.0, direction=(1, 0))
    times = [spurt.time for spurt in death.spurts]
    assert times == sorted(times)
    assert times[0] == 0
    assert times[-1] < 2
    assert sum(spurt.share for spurt in death.spurts) == pytest.approx(1)
    assert all(0 < spurt.height < 60 for spurt in death.spurts)
    assert sum(spurt.share * spurt.direction[0] for spurt in death.spurts) > 0


def test_frame_at_gives_each_frame_an_equal_turn():
    death = Death(doll(), frames=10, duration=0.7)
    assert tuple(death.frame_at(0.07 * n) for n in range(10)) == death.frames
    assert death.frame_at(-1) is death.frames[0]
    assert death.frame_at(float("inf")) is death.corpse


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(
    arrays(bool, st.tuples(st.integers(1, 40), st.integers(1, 40))).filter(np.any),
    st.sampled_from(STYLES),
    st.sampled_from(["top-down", "side"]),
    st.booleans(),
    st.integers(-(2**63), 2**63),
)
def test_any_shape_dies(mask, style, view, bleeds, seed):
    sprite = pygame.Surface(mask.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels_alpha(sprite)[mask] = 255
    death = Death(sprite, style, frames=3, view=view, bleeds=bleeds, seed=seed)
    assert all(frame.get_bounding_rect() for frame in death.frames)
    assert max(death.corpse.get_size()) < 4 * max(mask.shape) + 10


@every_style
@pytest.mark.parametrize("depth", [8, 16, 24, 32])
@pytest.mark.parametrize("size", [(1, 1), (20, 30)])
def test_a_sprite_with_no_transparency_gets_some(style, depth, size):
    sprite = pygame.Surface(size, 0, depth)
    sprite.fill((255, 0, 255))
    death = Death(sprite, style, bleeds=False)
    assert colors_in(*death.frames) == colors_in(sprite)
    assert not shown(death.corpse)[0].any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"style": "behed"}, "did you mean 'behead'"),
        ({"style": ["burst"]}, "style must be a str"),
        ({"view": "iso"}, "isometric"),
        ({"frames": 0}, "frames must be a whole number from 1 to 256, not 0"),
        ({"frames": 2.5}, "frames must be a whole number"),
        ({"seed": "a"}, "seed must be a whole number"),
        ({"direction": 3}, "direction must be"),
        ({"direction": (float("nan"), 0)}, "direction must be"),
        ({"direction": (float("inf"), 0)}, "direction"),
        ({"duration": 0}, "duration must be"),
        ({"color": (300, 0, 0)}, "color must be"),
        ({"color": "gren"}, "did you mean 'green'"),
        ({"bleeds": "no"}, "bleeds must be True or False"),
        ({"indices": [256]}, "indices"),
        ({"neck": 64}, "5 to 61, not 64"),
        ({"sprite": "zombie.png"}, "sprite must be a Surface"),
        ({"sprite": pygame.Surface((0, 4))}, "is 0x4"),
        ({"sprite": pygame.Surface((4, 4), pygame.SRCALPHA)}, "wholly transparent"),
        ({"sprite": pygame.Surface((600, 9))}, "limit is 512"),
        ({"sprite": pygame.Surface((9, 512)), "frames": 17}, "at most 16"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(Error, match=message):
        Death(**{"sprite": doll(), **arguments})


@every_style
@pytest.mark.parametrize("name", ["possa1", "trooa1", "sarga1"])
def test_real_monsters_bleed_red(corpus, name, style):
    sprite = pygame.image.load(corpus / "art" / "freedoom" / "sprites" / f"{name}.png")
    corpse = Death(sprite, style).corpse
    assert (reds(corpse) & (pygame.surfarray.array_green(corpse) < 40)).sum() > 200
    for index in indices_in(sprite):
        assert corpse.get_palette_at(index) == sprite.get_palette_at(index)
