import numpy as np
import pygame
import pytest
from PIL import Image
from playing import rgb
from tiled_samples import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    box,
    chunked,
    layer,
    objects,
    only,
    save,
    tag,
    tileset,
)

from retroblood.demo.tiled_picture import draw_map
from retroblood.errors import BadValueError, FileError


@pytest.fixture
def art(tmp_path):
    """Four tiles of noise, as [y, x, channel]."""
    pixels = np.random.default_rng(0).integers(1, 256, (16, 64, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "art.png")
    return pixels


@pytest.mark.parametrize("flags", range(8))
def test_flipped_tiles(tmp_path, art, flags):
    gid = 2 | flags << 29
    surface, top_left = draw_map(
        save(tmp_path, tileset(), layer("a", np.array(only((2, 1)), np.uint32) * gid))
    )
    expected = art[:, 16:32].swapaxes(0, 1) if gid & FLIP_DIAGONAL else art[:, 16:32]
    expected = expected[:: -1 if gid & FLIP_Y else 1, :: -1 if gid & FLIP_X else 1]
    assert (top_left, surface.get_size()) == ((0, 0), (64, 48))
    assert (rgb(surface)[16:32, 32:48] == expected).all()


def test_the_picture_reaches_negative_chunks_and_objects_that_stick_out(tmp_path, art):
    parts = [tileset(), chunked("a", {(-4, -3): only((0, 0))}), objects("b", box(-90, -50, gid=3))]
    surface, top_left = draw_map(save(tmp_path, *parts, infinite=1))
    assert top_left == (-90, -66)
    assert (rgb(surface)[:16, :16] == art[:, 32:48]).all()
    assert (rgb(surface)[18:34, 26:42] == art[:, :16]).all()


def test_hidden_tinted_and_repeated_layers(tmp_path, art):
    image = tag("image", source="art.png")
    backdrop = tag("imagelayer", image, repeaty=1, offsety=4, tintcolor="#ff0000")
    hidden = tag("group", layer("a"), visible=0)
    surface, _ = draw_map(save(tmp_path, tileset(), backdrop, hidden))
    assert (rgb(surface) == np.roll(np.tile(art, (3, 1, 1)), 4, axis=0) * (1, 0, 0)).all()


def test_opacity_background_and_color_key(tmp_path):
    pixels = np.full((16, 16, 3), 200, np.uint8)
    pixels[0, 0] = (255, 0, 255)
    Image.fromarray(pixels).save(tmp_path / "keyed.png")
    keyed = tag("tileset", tag("image", source="keyed.png", trans="ff00ff"), firstgid=1)
    surface, _ = draw_map(save(tmp_path, keyed, layer("a", opacity=0.5), backgroundcolor="#000064"))
    assert surface.get_at((0, 0)) == (0, 0, 100, 255)
    assert np.allclose(surface.get_at((1, 1)), (100, 100, 150, 255), atol=2)


def test_a_tile_that_its_tileset_lacks_is_left_blank(tmp_path, art):
    surface, _ = draw_map(save(tmp_path, tileset(), layer("a", np.array(only((0, 0))) * 99)))
    assert not pygame.surfarray.array_alpha(surface).any()


def test_missing_damaged_and_absurd_pictures(tmp_path):
    path = save(tmp_path, tileset(), layer("a"))
    with pytest.raises(FileError, match=r"map\.tmx: needs the image .*art\.png"):
        draw_map(path)
    (tmp_path / "art.png").write_bytes(b"not a picture")
    with pytest.raises(BadValueError, match=r"art\.png is damaged"):
        draw_map(path)
    with pytest.raises(BadValueError, match="65,536 x 65,536 pixels"):
        draw_map(save(tmp_path, width=4096, height=4096))
    Image.new("RGB", (16, 16)).save(tmp_path / "art.png")
    with pytest.raises(BadValueError, match="32,767 a side"):
        draw_map(save(tmp_path, tileset(), objects("a", box(0, 0, 100_000, 9, gid=1))))
