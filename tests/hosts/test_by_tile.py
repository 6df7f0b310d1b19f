import io
from functools import cache

import numpy as np
import pygame
import pytest
from playing import CRYPT, LIGHTS, pixels, play
from rooms import fight, floor, room

import retroblood as rb
from retroblood.assets import TILES

SIZE = 360, 200


def all_tiles(level):
    width, height = level.size
    return sorted(((x, y) for x in range(width) for y in range(height)), key=sum)


def in_pieces(blood, surface, camera=(0, 0), **options):
    pieces = blood.by_tile(surface, camera, **options)
    for tile in all_tiles(blood.level):
        pieces.floor(tile)
        pieces.wall(tile)
    if blood.level.view == "isometric":
        for depth in range(0, 200, 7):
            pieces.drops(depth)
        pieces.drops()
    else:  # only in isometric view does `draw_drops` put overlapping drops in order of depth
        blood.draw_drops(surface, camera, **options)
    assert not surface.get_locked()
    return pixels(surface)


def at_once(blood, surface, camera=(0, 0), **options):
    blood.draw_stains(surface, camera, **options)
    blood.draw_drops(surface, camera, **options)
    return pixels(surface)


def assert_same(blood, depth=32, camera=(0, 0), size=SIZE, **options):
    whole = at_once(blood, floor(size, depth), camera, **options)
    assert np.array_equal(in_pieces(blood, floor(size, depth), camera, **options), whole)
    return np.count_nonzero(whole != pixels(floor(size, depth)))


@pytest.mark.parametrize("depth", [8, 16, 24, 32, "alpha"])
@pytest.mark.parametrize("scale", [1, 2, (3, 2)])
def test_pieces_add_up_to_the_whole_frame(depth, scale):
    blood = fight(rb.Blood(room("isometric"), seed=1))
    assert blood.stats().drops
    assert assert_same(blood, depth, (91, 13), scale=scale) > 100


@pytest.mark.parametrize("view", ["top-down", "isometric", "side"])
def test_pieces_follow_a_changing_level_and_a_roaming_camera(view):
    blood = fight(rb.Blood(room(view), config=rb.Config(dry_time=4, block_cap=500), seed=2))
    play(blood, 3)
    save = io.BytesIO()
    blood.save(save)
    changes = {
        3: lambda: blood.clean((40, 40, 130, 30)),
        6: lambda: blood.level.remove_walls(rb.Tiles([[1, 1, 1]], (1, 0))),
        9: lambda: blood.load(io.BytesIO(save.getvalue())),
        12: lambda: setattr(blood.config, "recolor", "blue"),
        15: lambda: setattr(blood.config, "pixel_size", 2),
    }
    stained = 0
    for step in range(26):
        changes.get(step, int)()
        blood.splat(blood.level.to_pixel((2 + step % 8, 2 + step % 6)))
        play(blood, 0.5)
        camera = 35 * abs(step % 16 - 8) - 60, 9 * (step % 7)
        stained += assert_same(blood, camera=camera, size=(200, 160), scale=3)
    assert stained > 10_000


@pytest.mark.parametrize("depth", [8, 32])
def test_light_is_the_same_as_in_the_whole_frame(depth):
    blood = fight(rb.Blood(room("isometric"), palette=CRYPT, lights=LIGHTS, seed=3))
    dice = np.random.default_rng(0)
    for _ in range(2):
        assert assert_same(blood, depth, light=int(dice.integers(4)))
        assert assert_same(blood, depth, light=dice.integers(0, 4, (10, 12)))
        assert assert_same(blood, depth, pixel_light=dice.integers(0, 4, SIZE[::-1]))


@pytest.mark.parametrize("pixel_size", [2, 4])
def test_large_pixels_that_lap_onto_a_wall_have_its_light(pixel_size):
    level = rb.Level((8, 8), (64, 32), view="isometric", wall_height=16)
    level.add_walls(rb.Tiles([[1]], at=(4, 4)))
    config = rb.Config(pixel_size=pixel_size)
    blood = rb.Blood(level, palette=CRYPT, lights=LIGHTS, config=config, seed=1)
    blood.pool(level.to_pixel((3, 3)), volume=3000, seconds=0)
    assert assert_same(blood, light=np.arange(8).repeat(8).reshape(8, 8))


@pytest.mark.parametrize("depth", [8, 16, 24, 32, "alpha"])
@pytest.mark.parametrize("lit", [False, True])
def test_settled_pieces_notice_every_change(depth, lit):
    blood = fight(rb.Blood(room("isometric"), palette=CRYPT, lights=LIGHTS, seed=1))
    play(blood, 3)
    dice, size = np.random.default_rng(0), (203, 131)
    light = dice.integers(0, 4, (10, 12)) if lit else None
    ground = floor((700, 500), depth)
    for step in range(110):
        if step % 11 == 10:
            ground.fill(dice.integers(40, 200, 3).tolist(), (*dice.integers(150, 330, 2), 90, 5))
            if lit:
                light[dice.integers(10)] = dice.integers(4)
        if step % 33 == 32:
            blood.splat(blood.level.to_pixel((4, 3 + step // 33)))
        camera = 150 - abs(step - 55) * 3, 40 - abs(step - 40)
        frames = []
        for draw in (in_pieces, at_once):
            screen = ground.subsurface(camera[0] + 100, camera[1] + 150, *size).copy()
            screen.set_clip((9, 7, 170, 110) if step % 20 == 19 else None)
            frames.append(draw(blood, screen, camera, light=light))
        assert np.array_equal(*frames)


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
def test_pieces_cover_the_whole_frame_s_stains_at_a_fractional_zoom(depth):
    blood = fight(rb.Blood(rb.Level((12, 10), (32, 16), view="isometric"), seed=1))
    play(blood, 3)
    for _ in range(10):  # long enough to settle
        assert assert_same(blood, depth, (20, 5), scale=1.3) > 100


@pytest.mark.parametrize("view", ["top-down", "isometric"])
def test_tiles_larger_than_the_screen_are_drawn_as_the_camera_crosses_them(view):
    blood = fight(rb.Blood(room(view), seed=1))
    x, y = blood.level.to_pixel((4, 4))
    blood.splat((x, y), volume=900)
    cameras = [(x - 14 + 1.5 * step, y - 9 + step) for step in range(16)]
    assert sum(assert_same(blood, 32, camera, (120, 90), scale=50) for camera in cameras) > 50_000


@pytest.mark.parametrize("tile_size", [(32, 16), (6, 40), (40, 6)])
def test_large_pixels_that_lap_over_the_level_s_edge_go_to_the_nearest_tile(tile_size):
    level = rb.Level((5, 5), tile_size, view="isometric")
    blood = rb.Blood(level, config=rb.Config(pixel_size=7), seed=1)
    for along in range(5):
        for tile in (0.2, along), (4.8, along), (along, 0.2), (along, 4.8):
            blood.splat(level.to_pixel(tile), volume=250)
    assert assert_same(blood, camera=(-20, -20), size=(250, 250)) > 1000


def test_a_tile_that_has_been_cleaned_has_its_own_image_back():
    blood, image = fight(rb.Blood(room(), seed=1)), floor((16, 16))
    assert blood.by_tile(floor(SIZE)).floor_image((4, 7), image) is not image
    blood.clean((40, 90, 60, 60))
    pieces = blood.by_tile(floor(SIZE))
    assert pieces.floor_image((4, 7), image) is image
    assert any(pieces.floor_image(tile, image) is not image for tile in all_tiles(blood.level))


@pytest.mark.parametrize("gap", [0, 100, 170, 240, 330])
def test_both_halves_of_a_split_screen_may_be_begun_before_either_is_drawn(gap):
    blood = rb.Blood(rb.Level((40, 8), 16), seed=1)
    for x in range(20, 640, 30):
        blood.splat((x, 60))
    for step in range(6):
        cameras = (10 * step, 0), (10 * step + gap, 0)
        halves = [floor((200, 120)) for _ in cameras]
        frames = [blood.by_tile(*pair) for pair in zip(halves, cameras, strict=True)]
        for pieces, half, camera in zip(frames, halves, cameras, strict=True):
            for tile in all_tiles(blood.level):
                pieces.floor(tile)
            assert np.array_equal(pixels(half), at_once(blood, floor((200, 120)), camera))


def test_pieces_keep_to_the_clip_of_a_subsurface():
    blood = fight(rb.Blood(room("isometric"), seed=1))
    frames = []
    for draw in (in_pieces, at_once):
        screen = floor(SIZE)
        part = screen.subsurface(30, 20, 300, 170)
        part.set_clip(150, 70, 71, 43)
        draw(blood, part)
        frames.append(pixels(screen))
    assert np.array_equal(*frames)
    assert (frames[0] != pixels(floor(SIZE))).any()


@pytest.mark.parametrize("scale", [1, 3])
def test_a_wall_s_two_faces_can_be_drawn_apart(scale):
    level = rb.Level(
        (8, 8), (32, 16), view="isometric", walls=rb.Tiles([[1]], (3, 3)), wall_height=32
    )
    blood, corner = rb.Blood(level, seed=1), level.to_pixel((3, 3))

    def stains(*faces):
        screen = floor((200, 240))
        pieces = blood.by_tile(screen, (corner[0] - 30, 0), scale=scale)
        for face in faces:
            pieces.wall((3, 3), face=face)
        return pixels(screen) - pixels(floor((200, 240)))

    for _ in range(2):
        blood.spray(level.to_pixel((4, 4)), (0, -1), count=60)
        play(blood, 1)
        left, right = stains("left"), stains("right")
        assert left.any()
        assert right.any()
        assert not left[:, 30 * scale :].any()
        assert not right[:, : 30 * scale].any()
        assert np.array_equal(stains("left", "right"), stains(None))


def test_a_tile_keeps_a_stained_copy_of_each_of_its_images():
    blood = fight(rb.Blood(room(), seed=1))
    images = floor((16, 16)), floor((16, 16), "alpha")
    first, again = (
        [blood.by_tile(floor(SIZE)).floor_image((4, 7), image) for image in images] for _ in "12"
    )
    assert first == again
    assert len({*first, *images}) == 4


def test_hidden_blood_leaves_the_frame_and_the_images_alone():
    blood = fight(rb.Blood(room("isometric"), seed=1))
    blood.visible = False
    assert np.array_equal(in_pieces(blood, floor(SIZE)), pixels(floor(SIZE)))
    image = floor((32, 16))
    assert blood.by_tile(floor(SIZE)).floor_image((4, 7), image) is image


def test_a_slice_holds_only_the_drops_behind_its_depth():
    blood = rb.Blood(rb.Level((12, 12), (32, 16), view="isometric"), seed=1)
    blood.spray((100, 90), speed=0.1, count=5)
    blood.spray((260, 110), speed=0.1, count=5)
    play(blood, 0.1)
    screen = floor(SIZE)
    pieces = blood.by_tile(screen)
    for depth, far, near in ((80, False, False), (100, True, False), (100, False, False)):
        screen.blit(floor(SIZE), (0, 0))
        pieces.drops(depth)
        drawn = pixels(screen) != pixels(floor(SIZE))
        assert (drawn[:, :180].any(), drawn[:, 180:].any()) == (far, near)
    pieces.drops()
    assert (pixels(screen) != pixels(floor(SIZE)))[:, 180:].any()


@cache
def art(name, width, height, depth):
    image = pygame.image.load(TILES / name).subsurface(0, 0, width, height).copy()
    if depth == 8:
        return image
    converted = pygame.Surface((width, height), pygame.SRCALPHA)
    converted.blit(image, (0, 0))
    return converted


@pytest.mark.parametrize(("image_depth", "depth"), [(8, 8), (8, 32), (32, 32)])
def test_stained_images_give_the_whole_frame_and_are_copies(image_depth, depth):
    grid = np.zeros((8, 8), bool)
    grid[0] = grid[:, 0] = True
    level = rb.Level.from_grid(grid, (64, 32), view="isometric", wall_height=64)
    blood = rb.Blood(level, seed=4)
    ground, wall = art("iso_floor.png", 64, 32, image_depth), art("iso_wall.png", 64, 96, 32)
    wall = art("iso_wall.png", 64, 96, 8) if image_depth == 8 else wall
    originals = pixels(ground), pixels(wall)
    for _ in range(3):
        blood.kill(level.to_pixel((2, 2)), (0, -1), count=120)
        play(blood, 2)
        plain, stained = floor((512, 330), depth), floor((512, 330), depth)
        pieces = blood.by_tile(stained, (0, -64))
        for x, y in all_tiles(level):
            left, top = 224 + 32 * (x - y), 64 + 16 * (x + y)
            if grid[y, x]:
                plain.blit(wall, (left, top - 64))
                stained.blit(pieces.wall_image((x, y), wall), (left, top - 64))
            else:
                plain.blit(ground, (left, top))
                stained.blit(pieces.floor_image((x, y), ground), (left, top))
        blood.draw_stains(plain, (0, -64))
        # SDL's blitters leave different values in a 32-bit pixel's unused byte.
        assert not ((pixels(stained) ^ pixels(plain)).astype(int) & 0xFFFFFF).any()
    assert pieces.wall_image((1, 0), wall) is not wall
    assert all(map(np.array_equal, originals, (pixels(ground), pixels(wall)), strict=True))


def test_a_stained_image_keeps_its_soft_edges():
    blood = fight(rb.Blood(room(), seed=1))
    image = floor((16, 16), "alpha")
    pygame.surfarray.pixels_alpha(image)[:] = np.arange(256).reshape(16, 16)
    stained = blood.by_tile(floor(SIZE)).floor_image((4, 7), image)
    assert np.array_equal(*map(pygame.surfarray.array_alpha, (image, stained)))
    clean = pixels(image) == pixels(stained)
    assert not clean.all()
    screens = floor((16, 16)), floor((16, 16))
    for screen, tile in zip(screens, (image, stained), strict=True):
        screen.blit(tile, (0, 0))
    assert np.array_equal(*(pixels(screen)[clean] for screen in screens))


@pytest.mark.parametrize("image_depth", [8, 16, 24, 32, "alpha"])
@pytest.mark.parametrize("kind", ["floor", "wall"])
def test_a_stained_image_fades_with_the_game_s_own(image_depth, kind):
    level = rb.Level((4, 4), 32, wall_height=32, walls=[(32, 32, 32, 32)] * (kind == "wall"))
    blood, image = rb.Blood(level, seed=1), floor((32, 32), image_depth)
    blood.spray((48, 80), (0, -1), count=40, speed=(2, 5))
    blood.turn()

    def shown(alpha, stained):
        image.set_alpha(alpha)
        screen = pygame.Surface((128, 128), depth=32)
        image_for = getattr(blood.by_tile(screen), f"{kind}_image")
        screen.blit(image_for((1, 1), image) if stained else image)
        return pygame.surfarray.array3d(screen).astype(int)

    solid = shown(255, True)
    clean = (solid == shown(255, False)).all(2)
    assert not clean.all()
    assert abs(shown(128, True) - shown(128, False))[clean].max() <= 2  # SDL's blitters round
    assert abs(shown(128, True) - solid / 2).max() <= 2
    assert np.array_equal(shown(255, True), solid)


def test_stained_images_follow_a_palette_that_fades():
    blood = fight(rb.Blood(room(), palette=CRYPT, seed=1))
    screen, image = floor(SIZE, 8), floor((16, 16), 8)
    frames = []
    for colors in (CRYPT.colors, CRYPT.colors // 2):
        for surface in (screen, image):
            surface.set_palette(colors.tolist())
        screen.blit(blood.by_tile(screen).floor_image((4, 7), image))
        frames.append(pixels(screen)[:16, :16])
    assert not np.array_equal(frames[0], pixels(image))
    assert np.array_equal(*frames)


GREY = 110, 110, 110


def rounding_game(blood, zoom, how, rounded, middle):
    """Draws 128 by 64 tiles a rounded step apart, round one tile."""
    across, down = rounded(64 * zoom), rounded(32 * zoom)
    diamond = pygame.Surface((2 * across, 2 * down), pygame.SRCALPHA)
    corners = [(across, -1), (2 * across + 1, down), (across, 2 * down), (-2, down)]
    pygame.draw.polygon(diamond, GREY, corners)  # a little fat, as real tiles are
    screen = pygame.Surface((6 * across, 6 * down), depth=32)
    centre = np.array(screen.get_size()) // 2
    camera = blood.level.to_pixel(middle) - centre / zoom + 30 / zoom  # it has drifted
    pieces = blood.by_tile(screen, camera, scale=zoom)
    for x, y in sorted(((x, y) for x in range(-4, 5) for y in range(-4, 5)), key=sum):
        tile, at = (middle[0] + x, middle[1] + y), ((x - y + 2) * across, (x + y + 2) * down)
        if how == "image":
            screen.blit(pieces.floor_image(tile, diamond), at)
        else:
            screen.blit(diamond, at)
            pieces.floor(tile, at)
    return pygame.surfarray.array3d(screen).swapaxes(0, 1)


@pytest.mark.parametrize("how", ["surface", "image"])
@pytest.mark.parametrize("rounded", [int, round])
@pytest.mark.parametrize("zoom", [0.3, 0.55, 0.9, 1.3, 2.9])
def test_a_game_that_rounds_gets_no_gaps_double_shading_or_drift(zoom, rounded, how):
    level = rb.Level((60, 60), (128, 64), view="isometric")
    blood = rb.Blood(level, config=rb.Config(block_cap=None, floor_brightness=(90, 130)), seed=5)
    middle = 52, 47
    blood.splat(level.to_pixel(middle), volume=3000)
    picture = rounding_game(blood, zoom, how, rounded, middle)
    height, width = picture.shape[:2]
    whole = pygame.Surface((width, height), depth=32)
    whole.fill(GREY)
    camera = level.to_pixel(middle) - np.array([width, height]) / 2 / zoom
    blood.draw_stains(whole, camera, scale=zoom)
    expected = pygame.surfarray.array3d(whole).swapaxes(0, 1)

    def colors(array):
        return set(np.unique(array.astype(int) @ [1 << 16, 1 << 8, 1]).tolist())

    assert colors(picture) <= colors(expected)
    bloody, wanted = (picture != GREY).any(2), (expected != GREY).any(2)
    reach = 4  # the two are lined up in the middle, and round differently for three steps each way
    near = np.lib.stride_tricks.sliding_window_view(wanted, (2 * reach + 1,) * 2)
    bloody = bloody[reach:-reach, reach:-reach]
    deep = near.all((2, 3))
    assert deep.sum() > 1.5 * 128 * 64 / 2 * zoom**2  # so it spans a whole tile's edges
    assert bloody[deep].all()
    assert not bloody[~near.any((2, 3))].any()


def test_tiles_and_places_may_be_any_kind_of_pair():
    blood = fight(rb.Blood(room(), seed=1))
    frames = []
    for tile, at in (((4, 7), (9, 5)), (pygame.Vector2(4, 7), pygame.Rect(9, 5, 16, 16))):
        frames.append(screen := floor((40, 40)))
        blood.by_tile(screen, (55, 107)).floor(tile, at)
    assert np.array_equal(*map(pixels, frames))
    assert (pixels(screen) != pixels(floor((40, 40))))[5:21, 9:25].any()


def test_bad_arguments_are_named():
    pieces = fight(rb.Blood(room(), seed=1)).by_tile(floor(SIZE))
    for name, call in {
        "tile": lambda: pieces.floor(7),
        "at": lambda: pieces.floor((4, 7), "here"),
        "image": lambda: pieces.floor_image((4, 7), None),
        "face": lambda: pieces.wall((0, 0), face=1),
        "depth": lambda: pieces.drops(float("nan")),
    }.items():
        with pytest.raises(rb.Error, match=f"^{name} must be"):
            call()
