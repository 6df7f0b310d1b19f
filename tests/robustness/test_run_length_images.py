"""SDL frees the pixels of an RLEACCEL image once it is blitted. It must serve as any other."""

import numpy as np
import pygame
import pytest
from playing import CRYPT, play

import retroblood as rb

SIDE = 200


def image_of(style, flag):
    noise = np.random.default_rng(1).integers(3, 12, (SIDE, SIDE))
    image = pygame.Surface((SIDE, SIDE), depth=8)
    image.set_palette(CRYPT.colors.tolist())
    pygame.surfarray.blit_array(image, noise)
    screen = image.copy() if style == "indexed" else pygame.Surface(image.size, depth=32)
    if style != "indexed":
        indexed, image = image, pygame.Surface(image.size, pygame.SRCALPHA * (style != "keyed"), 32)
        image.blit(indexed)
    if style != "opaque":
        image.fill(0, (0, 0, 60, SIDE))
    if style in ("indexed", "keyed"):
        image.set_colorkey(0, flag)
    else:
        image.set_alpha(255, flag)
    screen.blit(image)
    assert bool(image._pixels_address) == (not flag)
    return image


def shown(*images):
    screens = [pygame.Surface(image.size, depth=32) for image in images]
    for screen, image in zip(screens, images, strict=True):
        screen.blit(image)
    return [pygame.image.tobytes(screen, "RGB") for screen in screens]


def bloody(level=None):
    blood = rb.Blood(level or rb.Level((5, 5), 40), seed=1)
    blood.splat((100, 100), volume=400)
    return blood


def as_death(image):
    return shown(*rb.Death(image, seed=1).frames)


def as_chips(image):
    blood, screen = bloody(), pygame.Surface(image.size, depth=32)
    blood.chips((100, 100), None, image)
    play(blood, 2)
    blood.draw_stains(screen)
    return shown(screen)


def as_skin(image):
    skin = bloody().skin(image)
    skin.stain(size=0.4)
    return shown(skin.stained(image))


def as_tile(image):
    pieces = bloody().by_tile(pygame.Surface(image.size, depth=32))
    return shown(pieces.floor_image((2, 2), image))


def as_map(image):
    backdrop = bloody(rb.Level.from_surface(image, 40)).backdrop(image)
    screen = pygame.Surface(image.size, depth=32)
    backdrop.draw(screen, scale=0.4)
    backdrop.refresh((70, 70, 120, 120))
    backdrop.draw(screen)
    return shown(screen)


def as_screen(image):
    bloody().draw_stains(image)
    return shown(image)


@pytest.mark.parametrize("use", [as_death, as_chips, as_skin, as_tile, as_map, as_screen])
@pytest.mark.parametrize("style", ["indexed", "keyed", "cut out", "opaque"])
def test_it_gives_the_same_picture_as_a_plain_image(use, style):
    packed = image_of(style, pygame.RLEACCEL)
    same = use(packed) == use(image_of(style, 0))
    assert same and not packed.get_locked()


def test_it_is_translated_as_a_plain_image_is():
    table = rb.Translation(np.roll(np.arange(256), -16))
    packed, plain = (table.apply(image_of("indexed", flag)) for flag in (pygame.RLEACCEL, 0))
    assert shown(packed) == shown(plain) != shown(image_of("indexed", 0))
