"""Real maps, against Tiled's own renders and against two other readers."""

import json

import numpy as np
import pygame
import pytest
from PIL import Image
from tiled_samples import Level, plain

from retroblood.demo.tiled_picture import draw_map
from retroblood.level.regions import Polygon
from retroblood.level.tiled import load_map, read_tiled
from retroblood.level.tiled.model import ObjectLayer, TileLayer

BEVY = "bevy_ecs_tiled/maps/"
# Tiled's render starts at the first chunk, less the furthest that any layer is offset.
RENDER_CORNERS = {
    BEVY + "isometric/infinite_diamond.tmx": (-3712, -1760),
    BEVY + "orthogonal/infinite.tmx": (-512, -1008),
    BEVY + "hexagonal/infinite_pointy_top_even.tmx": (-440, -537),
}


@pytest.fixture(scope="module")
def maps(corpus):
    return corpus / "maps"


@pytest.fixture(scope="module")
def facts(maps):
    facts = json.loads((maps / "expected.json").read_text(encoding="utf-8"))
    assert len(facts) == 19
    return facts


def layers(tiled_map, kind):
    return [layer for layer in tiled_map.layers if isinstance(layer, kind)]


def render_of(maps, facts, name):
    """Tiled's render, and a function from map pixels to its pixels."""
    with Image.open(maps / facts[name]["render"]) as image:
        pixels = np.array(image.convert("RGBA")).astype(int)
    corner = RENDER_CORNERS.get(name, (0, 0))
    return pixels, lambda points: (np.asarray(points) - corner) * facts[name]["render_scale"]


def test_every_map_loads_whole(maps, facts):
    for name, fact in facts.items():
        tiled_map = load_map(maps / name)
        gids = np.concatenate([layer.gids.ravel() for layer in layers(tiled_map, TileLayer)])
        assert np.count_nonzero(gids) == fact["cells"], name
        assert np.count_nonzero(gids >> 28) == fact["flipped"], name
        assert sum(len(each.objects) for each in layers(tiled_map, ObjectLayer)) == fact["objects"]
        assert list(Level.from_tiled(maps / name).tile_size) == fact["tile"], name


@pytest.mark.parametrize(
    "name",
    [
        "tiled/isometric_grass_and_water.tmx",
        "tiled/isometric_staggered_grass_and_water.tmx",
        "tiled/hexagonal-mini.tmx",
        "tiled/perspective_walls.tmx",
        "dottiled/map-with-flippingflags/map-with-flippingflags.tmx",
    ],
)
def test_maps_of_tiles_alone_are_drawn_as_tiled_draws_them(maps, facts, name):
    expected, _ = render_of(maps, facts, name)
    surface, top_left = draw_map(maps / name)
    ours = Image.new("RGBA", expected.shape[1::-1])
    drawn = Image.frombytes("RGBA", surface.get_size(), pygame.image.tobytes(surface, "RGBA"))
    ours.paste(drawn, top_left)
    ours = np.array(ours).astype(int)
    assert np.abs(ours[..., 3] - expected[..., 3]).max() <= 3
    assert np.abs(ours - expected)[expected[..., 3] == 255].max() <= 3


@pytest.mark.parametrize(
    "name",
    [
        BEVY + "orthogonal/multiple_layers_with_colliders.tmx",
        BEVY + "orthogonal/infinite.tmx",
        BEVY + "hexagonal/finite_flat_top_odd.tmx",
        BEVY + "hexagonal/infinite_pointy_top_even.tmx",
        "tiled/hexagonal-mini.tmx",
        "tiled/isometric_grass_and_water.tmx",
        "tiled/isometric_staggered_grass_and_water.tmx",
    ],
)
def test_tile_layers_as_walls_cover_what_tiled_paints(maps, facts, name):
    names = [layer.name for layer in layers(load_map(maps / name), TileLayer)]
    level = Level.from_tiled(maps / name, walls=names, absorb=())
    pixels, to_render = render_of(maps, facts, name)
    corner = -to_render((0, 0))
    colored = (np.ptp(pixels[..., :3], axis=-1) > 12) & (pixels[..., 3] == 255)
    for mask, is_wall in ((colored, True), (pixels[..., 3] == 0, False)):
        places = np.argwhere(mask)[:, ::-1]
        sample = np.random.default_rng(0).choice(places, 300) + 0.5 + corner
        # The art's own edges are ragged.
        assert np.mean([level.is_wall(point) == is_wall for point in sample]) > 0.95


@pytest.mark.parametrize(
    "name", ["tiled/isometric_grass_and_water.tmx", "tiled/orthogonal-outside.tmx"]
)
def test_water_is_where_tiled_paints_it_blue(maps, facts, name):
    level = Level.from_tiled(maps / name)
    pixels, _ = render_of(maps, facts, name)
    sample = np.random.default_rng(0).choice(np.argwhere(pixels[..., 3] == 255), 500)
    red, green, blue, _ = pixels[tuple(sample.T)].T
    wet = np.array([level.is_absorbing(point[::-1] + 0.5) for point in sample])
    assert wet.mean() > 0.15
    assert np.mean(wet == ((blue > green) & (blue > red))) > 0.9


@pytest.mark.parametrize(
    "name",
    [BEVY + "hexagonal/finite_flat_top_odd.tmx", BEVY + "hexagonal/infinite_pointy_top_even.tmx"],
)
def test_objects_lie_on_the_outlines_that_tiled_draws(maps, facts, name):
    pixels, to_render = render_of(maps, facts, name)
    grey = (np.ptp(pixels[..., :3], axis=-1) < 60) & (pixels[..., 3] > 200)
    found = read_tiled(maps / name, walls="Object Layer 1")
    corners = [each.points if isinstance(each, Polygon) else [each[:2]] for each in found.walls]
    assert len(corners) >= 2
    for x, y in to_render(np.concatenate(corners)).astype(int):
        assert grey[y - 1 : y + 2, x - 1 : x + 2].any()


def every_layer(tiled_map):
    return [layer.name for layer in layers(tiled_map, TileLayer | ObjectLayer)]


def test_json_and_xml_twins_agree(maps):
    for name in ("map-with-flippingflags", "map-with-many-layers"):
        xml, as_json = (maps / "dottiled" / name / f"{name}.{end}" for end in ("tmx", "tmj"))
        for layer in every_layer(load_map(xml)):
            ours, twin = (read_tiled(path, walls=layer).walls for path in (xml, as_json))
            assert len(ours) == len(twin)
            for one, other in zip(ours, twin, strict=True):
                one, other = (getattr(r, "grid", getattr(r, "points", r)) for r in (one, other))
                assert np.allclose(one, other, atol=0.01)


def test_pytmx_agrees(maps, facts):
    pytmx = pytest.importorskip("pytmx")
    readable = [name for name, fact in facts.items() if fact["loaders"]["pytmx 3.32"] == "ok"]
    assert len(readable) == 7
    for name in readable:
        held = pytmx.TiledMap(str(maps / name))
        for walls in (None, *every_layer(load_map(maps / name))):
            assert plain(read_tiled(held, walls)) == plain(read_tiled(maps / name, walls)), name


def flatten(their_layers):
    for layer in their_layers:
        yield from flatten(layer.layers) if hasattr(layer, "layers") else [layer]


def test_pytiled_parser_agrees(maps, facts):
    parser = pytest.importorskip("pytiled_parser")
    names = [name for name in facts if facts[name]["loaders"]["pytiled-parser 2.2.9"] == "ok"]
    assert len(names) == 17
    for name in names:
        theirs = {layer.name: layer for layer in flatten(parser.parse_map(maps / name).layers)}
        tiled_map = load_map(maps / name)
        for layer in layers(tiled_map, TileLayer):
            other = theirs[layer.name]
            pieces = [(chunk.coordinates, chunk.data) for chunk in other.chunks or ()]
            expected = {}
            for corner, rows in pieces or [((0, 0), other.data or [[]])]:
                expected |= filled(corner, np.array(rows))
            assert filled(layer.start, layer.gids) == expected, name
        for layer in layers(tiled_map, ObjectLayer):
            for ours, other in zip(layer.objects, theirs[layer.name].tiled_objects, strict=True):
                assert (ours.position, ours.rotation) == (other.coordinates, other.rotation)
                assert ours.points == tuple(getattr(other, "points", ()))


def filled(corner, gids):
    return {(corner[0] + x, corner[1] + y): gids[y, x] for y, x in np.argwhere(gids)}
