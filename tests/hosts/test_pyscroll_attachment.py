import io
import weakref

import numpy as np
import pygame
import pyscroll
import pytest
import pytmx
from playing import pixels, play

import retroblood as rb
from retroblood.assets import TILES

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pyscroll")
SIZE = 320, 240
TREE = 26 * 32 + 16, 13 * 32 + 16  # under the courtyard's middle canopy
PAVING = 22 * 32, 21 * 32


class Scene:
    """A map drawn twice, on one clock: by a renderer with blood, and by one without."""

    def __init__(self, path=TILES / "courtyard.tmx", level=None, renderer=None, **options):
        pygame.display.init()
        pygame.display.set_mode(SIZE, depth=32)
        self.now = 0
        self.tmx = pytmx.load_pygame(str(path))
        self.renderer, self.plain = (self._renderer(renderer or {}) for _ in range(2))
        self.blood = rb.Blood(level or rb.Level.from_tiled(self.tmx), seed=1)
        self.attachment = self.blood.attach(self.renderer, **options)
        self.sprites = []

    def _renderer(self, options):
        data = pyscroll.TiledMapData(self.tmx)
        data._update_time = lambda: setattr(data, "_last_time", self.now)
        data.reload_animations()
        return pyscroll.BufferedRenderer(data, SIZE, **options)

    def look(self, at, zoom=None):
        for renderer in (self.renderer, self.plain):
            if zoom:
                renderer.zoom = zoom
            renderer.center(at)

    def show(self, name, visible):
        self.tmx.get_layer_by_name(name).visible = visible
        for renderer in (self.renderer, self.plain):
            renderer.redraw_tiles(renderer._buffer)

    def add_sprite(self, at, layer):
        sprite = pygame.sprite.Sprite()
        sprite.image = pygame.Surface((20, 28))
        sprite.image.fill("yellow")
        sprite.rect = sprite.image.get_rect(center=at)
        self.sprites.append((sprite, layer))

    def draw(self, renderer=None):
        group = pyscroll.PyscrollGroup(renderer or self.renderer)
        for sprite, layer in self.sprites:
            group.add(sprite, layer=layer)
        screen = pygame.Surface(SIZE, depth=32)
        group.draw(screen)
        assert len(group) == len(self.sprites)
        return pixels(screen) & 0xFFFFFF

    def vanilla(self):
        return self.draw(self.plain)

    def layers(self, names, surface):
        """Some layers at the camera, the slow and obvious way."""
        view, (width, height) = self.plain.view_rect, self.plain.data.tile_size
        cells = view.left // width, view.top // height, view.w // width + 2, view.h // height + 2
        for x, y, layer, image in self.plain.data.get_tile_images_by_rect(cells):
            if self.tmx.layers[layer].name in names:
                surface.blit(image, (x * width - view.left, y * height - view.top))
        return surface

    def expected(self):
        """Floor, stains, sprites and canopy, then the zoom."""
        self.vanilla()
        view = self.plain.view_rect
        surface = self.layers(self.attachment.floor, pygame.Surface(view.size, depth=32))
        self.blood.draw_stains(surface, view)
        for sprite, _ in self.sprites:
            surface.blit(sprite.image, sprite.rect.move(-view.left, -view.top))
        self.layers(self.attachment.canopy, surface)
        return pixels(pygame.transform.scale(surface, SIZE)) & 0xFFFFFF

    def check(self):
        frame = self.draw()
        assert np.array_equal(frame, self.expected())
        return np.count_nonzero(frame != self.vanilla())

    def soak(self, *places):
        for place in places:
            self.blood.kill(place)
            self.blood.splat(place, volume=500)
        play(self.blood, 2)


def test_the_usual_layers_are_found():
    attachment = Scene().attachment
    assert attachment.floor == ("floor", "water", "decoration", "walls")
    assert attachment.canopy == ("canopy",)


@pytest.mark.parametrize(
    ("name", "overhead"),
    [("Tree Tops", True), ("overPlayer", True), ("ROOF_2", True), ("ground cover", False)],
)
def test_a_canopy_is_known_by_whole_words(name, overhead):
    scene = Scene()
    scene.tmx.layers[4].name = name
    assert scene.blood.attach(scene.renderer).canopy == (name,) * overhead


def test_stains_lie_on_all_the_floor_layers_and_under_sprites_and_canopy():
    scene = Scene()
    scene.look(TREE)
    scene.soak(TREE, (TREE[0] - 70, TREE[1] + 40))
    scene.add_sprite((TREE[0] - 40, TREE[1] + 10), layer=3)
    assert scene.check() > 1500


def test_stains_stay_under_a_sprite_on_a_low_layer():
    scene = Scene()
    scene.look(PAVING)
    scene.soak(PAVING)
    scene.add_sprite(PAVING, layer=0)
    assert scene.check() > 500
    assert scene.attachment.floor == ("floor",)


def test_stains_survive_scrolling_jumps_zoom_drying_and_caps():
    scene = Scene()
    scene.blood.config.update(dry_time=6, block_cap=900)
    scene.attachment = scene.blood.attach(scene.renderer, drops=False)
    route = [(PAVING[0] + 23 * n, PAVING[1] - 17 * n) for n in range(18)]
    route += [*route[::-2], (300, 200), PAVING, (300, 200), TREE]
    stained = 0
    for step, place in enumerate(route):
        scene.look(place, zoom={9: 2, 12: 1.37, 20: 0.6, 25: 1}.get(step))
        scene.blood.kill(place)
        play(scene.blood, 0.4)
        scene.now += 90
        stained += scene.check()
    assert stained > 30_000


def test_stains_on_animated_tiles_take_each_frame_s_shade():
    scene = Scene(level=rb.Level((40, 30), 32))  # so that its water takes stains
    pond = 30 * 32, 8 * 32
    scene.look(pond)
    scene.soak(pond)
    frames = set()
    for _ in range(4):
        scene.now += 1000
        assert scene.check() > 500
        frames.add(scene.draw()[110:130, 150:170].tobytes())
    assert len(frames) > 1


def test_a_tile_that_the_game_changes_is_shaded_again():
    scene = Scene()
    scene.look(PAVING)
    scene.soak(PAVING)
    before = scene.draw()
    cells = scene.tmx.layers[0].data
    cells[21][22] = cells[26][22]
    for renderer in (scene.renderer, scene.plain):
        renderer.redraw_tiles(renderer._buffer)
    assert scene.check()
    assert (scene.draw() != before).any()


def test_tiles_that_the_game_paints_on_and_redraws_are_read_again():
    scene = Scene()
    scene.look(TREE)
    scene.soak(TREE, (TREE[0] - 40, TREE[1] + 10))
    scene.blood.spray(TREE, count=200)
    scene.blood.update(0.2)
    scene.attachment = scene.blood.attach(scene.renderer, floor="floor")
    scene.add_sprite((TREE[0] - 40, TREE[1] + 10), layer=0)
    scene.draw()
    for *_, image in scene.tmx.get_layer_by_name("canopy").tiles():
        image.set_alpha(60)
    for image in {image for *_, image in scene.tmx.get_layer_by_name("floor").tiles()}:
        image.fill((90, 90, 160), special_flags=pygame.BLEND_RGB_MULT)
    scene.show("canopy", True)
    frame = scene.draw()
    scene.blood.attach(scene.renderer, floor="floor")
    assert np.array_equal(frame, scene.draw())


@pytest.mark.parametrize("options", [{}, {"alpha": True}, {"clamp_camera": False}])
def test_the_toggle_clean_and_detach_restore_the_vanilla_frame(options):
    scene = Scene(renderer=options)
    data = scene.renderer.data
    scene.look(TREE, zoom=1.5)
    scene.soak(TREE)
    scene.add_sprite(TREE, layer=3)
    bloody, save = scene.draw(), io.BytesIO()
    scene.blood.save(save)
    assert (bloody != scene.vanilla()).any()
    for away, back in (
        (
            lambda: setattr(scene.blood, "visible", False),
            lambda: setattr(scene.blood, "visible", 1),
        ),
        (scene.blood.clean, lambda: scene.blood.load(io.BytesIO(save.getvalue()))),
        (scene.attachment.detach, lambda: scene.blood.attach(scene.renderer)),
    ):
        away()
        assert np.array_equal(scene.draw(), scene.vanilla())
        back()
        assert np.array_equal(scene.draw(), bloody)
    scene.blood.attach(scene.renderer).detach()
    assert scene.renderer.data is data
    assert vars(scene.renderer).keys() == vars(scene.plain).keys()


class Endless(pyscroll.PyscrollDataAdapter):
    """A map smaller than the screen, which has a tile for any cell that it is asked for."""

    tile_size, map_size, visible_tile_layers = (16, 16), (8, 6), (0,)

    def _get_tile_image(self, x, y, layer):
        tile = pygame.Surface(self.tile_size, depth=32)
        tile.fill((90 + x % 3 * 9, 100, 90 + y % 3 * 9))
        return tile


@pytest.mark.parametrize("clamp", [True, False])
@pytest.mark.parametrize(("size", "pixel_size"), [((8, 6), 3), ((12, 9), 1)])
def test_cells_off_the_map_stay_as_the_game_drew_them(clamp, size, pixel_size):
    scene = Scene()
    scene.renderer, scene.plain = (
        pyscroll.BufferedRenderer(Endless(), SIZE, clamp_camera=clamp) for _ in range(2)
    )
    scene.blood = rb.Blood(rb.Level(size, 16), config=rb.Config(pixel_size=pixel_size), seed=1)
    scene.blood.attach(scene.renderer, drops=False)
    scene.look((64, 48))
    scene.soak((126, 40), (60, 94))
    stained, view = scene.draw() != scene.vanilla(), scene.plain.view_rect
    on_map = stained[-view.top : 96 - view.top, -view.left : 128 - view.left]
    assert on_map.sum() == stained.sum() > 200
    scene.blood.visible = False
    assert np.array_equal(scene.draw(), scene.vanilla())


class Boulders(Endless):
    """Tiles that hang over the two cells to their right and below, on the floor and above it."""

    map_size, visible_tile_layers = (40, 30), (0, 1, 2)

    def __init__(self):
        super().__init__()
        self._discs = pygame.Surface((40, 40), pygame.SRCALPHA), pygame.Surface((40, 40))
        for disc, color in zip(self._discs, ("tan", "darkgreen"), strict=True):
            pygame.draw.circle(disc, color, (20, 20), 20)
        self._discs[1].set_colorkey("black", pygame.RLEACCEL)

    def _get_tile_image(self, x, y, layer):
        if not layer:
            return super()._get_tile_image(x, y, layer)
        return self._discs[layer - 1] if x % 5 == y % 5 == 2 * layer else None


def among_boulders(at):
    scene = Scene()
    scene.renderer, scene.plain = (pyscroll.BufferedRenderer(Boulders(), SIZE) for _ in range(2))
    scene.look(at)
    scene.blood = rb.Blood(rb.Level((40, 30), 16), seed=1)
    scene.blood.attach(scene.renderer, canopy=2, drops=False)
    return scene


def test_tiles_larger_than_their_cells_take_stains_and_stay_whole():
    scene = among_boulders((290, 250))
    view, tiles = scene.plain.view_rect, scene.plain.data.get_tile_images_by_rect
    for place in (262, 260), (215, 190), (350, 265), (135, 190):
        scene.blood.splat(place, volume=200)
        expected = pygame.Surface(SIZE, depth=32)
        for layers in (0, 1), (2,):
            for x, y, layer, image in tiles(scene.plain._tile_view):
                if layer in layers:
                    expected.blit(image, (16 * x - view.left, 16 * y - view.top))
            if 0 in layers:
                scene.blood.draw_stains(expected, view)
        assert np.array_equal(scene.draw(), pixels(expected) & 0xFFFFFF)
    assert (scene.draw() != scene.vanilla()).sum() > 300
    scene.blood.visible = False
    assert np.array_equal(scene.draw(), scene.vanilla())


def test_a_large_tile_keeps_its_stains_when_it_is_redrawn_round_a_sprite():
    scene = among_boulders((290, 250))
    for place in (215, 215), (222, 205):
        scene.sprites.clear()
        scene.blood.splat(place, volume=200)
        alone, bare = scene.draw(), scene.vanilla()
        scene.add_sprite((186, 182), layer=1)
        sprite = scene.vanilla() != bare
        assert sprite.any() and (alone != bare).sum() > 100
        assert np.array_equal(scene.draw(), np.where(sprite, scene.vanilla(), alone))


def test_a_sprite_on_a_stain_does_not_have_a_large_tile_redrawn_over_the_canopy():
    scene = among_boulders((290, 250))
    data = scene.renderer.data
    data.visible_tile_layers, tile_at = (0, 1, 2, 3), data._get_tile_image
    leaves = pygame.Surface((16, 16))
    # Layer 2, where sprites walk, is empty. Leaves hang over the boulder's second cell.
    data._get_tile_image = lambda x, y, layer: (
        tile_at(x, y, layer) if layer < 2 else leaves if (x, y, layer) == (13, 13, 3) else None
    )
    scene.blood.attach(scene.renderer, canopy=3)
    scene.blood.splat((200, 200), volume=200)
    scene.renderer.redraw_tiles(scene.renderer._buffer)
    alone = scene.draw()
    scene.add_sprite((186, 182), layer=2)
    assert np.count_nonzero(scene.draw() != alone) == 20 * 28


def test_large_tiles_that_are_made_anew_for_each_draw_are_not_hoarded():
    scene, made = among_boulders((290, 250)), weakref.WeakSet()
    scene.blood.splat((215, 215), volume=200)
    scene.add_sprite((186, 182), layer=1)
    first, data = scene.draw(), scene.renderer.data
    for _ in range(20):
        data._discs = [disc.copy() for disc in data._discs]
        made.add(data._discs[0])
        assert np.array_equal(scene.draw(), first)
    assert len(made) == 1


def test_a_large_tile_that_scrolls_into_view_does_not_cover_the_stains_on_it():
    scene, still = among_boulders((400, 250)), among_boulders((340, 250))
    for each in scene, still:
        each.blood.splat((215, 215), volume=400)
    for x in range(400, 339, -4):
        scene.look((x, 250))
        frame = scene.draw()
    stained = still.draw() != still.vanilla()
    assert stained.sum() > 300
    assert np.array_equal(frame[stained], still.draw()[stained])


@pytest.mark.parametrize("zoom", [1, 2, 4, 1.7])
def test_drops_are_fine_pixels_and_pass_under_the_canopy(zoom):
    scene = Scene()
    scene.look((TREE[0] - 30, TREE[1]), zoom)
    scene.blood.spray((TREE[0] - 30, TREE[1] + 20), count=300, speed=(1, 7))
    play(scene.blood, 0.15)
    frame, view = scene.draw(), scene.plain.view_rect
    screen = pygame.Surface(SIZE, depth=32)
    pygame.surfarray.blit_array(screen, (still := scene.expected()).T)
    scene.blood.draw_drops(screen, view, scale=(SIZE[0] / view.w, SIZE[1] / view.h))
    leaves = scene.layers(["canopy"], pygame.Surface(view.size, pygame.SRCALPHA))
    covered = pygame.surfarray.array_alpha(pygame.transform.scale(leaves, SIZE)).T > 127
    drops = pixels(screen) & 0xFFFFFF != still
    assert (drops & covered).sum() > 50 < (drops & ~covered).sum()
    assert np.array_equal(frame, np.where(covered, still, pixels(screen) & 0xFFFFFF))


def test_a_map_drawn_in_part_of_the_screen_keeps_its_drops_there():
    scene = Scene()
    scene.look(PAVING)
    scene.blood.spray((PAVING[0] + 150, PAVING[1]), count=200)
    play(scene.blood, 0.15)
    screen, area = pygame.Surface((500, 400), depth=32), pygame.Rect((50, 70), SIZE)
    scene.renderer.draw(screen, area)
    assert np.array_equal(pixels(screen.subsurface(area)) & 0xFFFFFF, scene.draw())
    assert screen.get_clip() == screen.get_rect()
    screen.fill(0, area)
    assert not (pixels(screen) & 0xFFFFFF).any()


def test_layers_can_be_stated_and_wrong_ones_are_listed():
    scene = Scene(floor="Decoration", canopy=[4])
    assert (scene.attachment.floor[-1], scene.attachment.canopy) == ("decoration", ("canopy",))
    scene.look(PAVING)
    scene.soak(PAVING)
    before = scene.draw()
    for options, message in (
        ({"floor": "flor"}, "did you mean 'floor'.*canopy, decoration"),
        ({"canopy": 9}, "canopy must be the name or number"),
        ({"floor": "walls", "canopy": "water"}, "above the floor"),
        ({"floor": ()}, "at least one layer"),
        ({"roof": "canopy"}, "unknown option 'roof'"),
    ):
        with pytest.raises(rb.Error, match=message):
            scene.blood.attach(scene.renderer, **options)
    with pytest.raises(rb.Error, match="BufferedRenderer"):
        scene.blood.attach(pyscroll.PyscrollGroup(scene.renderer))
    assert np.array_equal(scene.draw(), before)


def test_stains_stay_round_a_sprite_when_the_top_floor_layer_is_hidden():
    scene = Scene()
    scene.look(TREE)
    scene.soak(TREE, (TREE[0] - 40, TREE[1] + 10))
    scene.add_sprite((TREE[0] - 40, TREE[1] + 10), layer=3)
    before = scene.draw()
    scene.show("walls", False)
    assert scene.check() > 1000
    assert scene.attachment.floor == ("floor", "water", "decoration")
    scene.show("walls", True)
    assert np.array_equal(scene.draw(), before)


@pytest.mark.parametrize("options", [{}, {"floor": "walls", "canopy": "canopy"}])
def test_layers_that_were_hidden_at_first_take_their_parts_when_shown(options):
    scene, usual = Scene(), Scene()
    later = "decoration", "walls", "canopy"
    for name in later:
        scene.show(name, False)
    scene.attachment = scene.blood.attach(scene.renderer, **options)
    for each in (scene, usual):
        each.look(TREE)
        each.soak(TREE)
        each.blood.spray(TREE, count=200)
        each.blood.update(0.2)
    assert not np.array_equal(scene.draw(), usual.draw())
    for name in later:
        scene.show(name, True)
    assert np.array_equal(scene.draw(), usual.draw())
    assert (scene.attachment.floor[-1], scene.attachment.canopy) == ("walls", ("canopy",))


def test_stains_stay_under_the_canopy_of_joined_maps_when_a_sprite_is_near():
    scene = Scene()
    joined = pyscroll.data.MapAggregator((32, 32))
    joined.add_map(scene.plain.data, (0, 0))
    scene.renderer = pyscroll.BufferedRenderer(joined, SIZE)
    scene.blood.attach(scene.renderer, canopy=4)
    scene.look(TREE)
    scene.soak(TREE)
    alone = scene.draw()
    assert scene.check() > 100
    scene.add_sprite(TREE, layer=3)
    assert np.count_nonzero(scene.draw() != alone) == 20 * 28


def test_a_renderer_made_from_the_data_of_an_attached_one_shows_no_blood_and_takes_none():
    scene = Scene()
    scene.look(PAVING)
    scene.soak(PAVING)
    scene.draw()
    other = pyscroll.BufferedRenderer(scene.renderer.data, SIZE)
    other.center(PAVING)
    scene.soak((PAVING[0] + 60, PAVING[1]))
    assert np.array_equal(scene.draw(other), scene.vanilla())
    assert scene.check() > 1000


def test_a_renderer_made_from_the_data_of_an_attached_one_can_be_attached():
    scene = Scene()
    scene.look(PAVING)
    scene.soak(PAVING)
    scene.draw()
    first, scene.renderer = scene.renderer, pyscroll.BufferedRenderer(scene.renderer.data, SIZE)
    scene.blood.attach(scene.renderer)
    scene.look(PAVING)
    scene.soak((PAVING[0] + 60, PAVING[1]))
    assert scene.check() > 1000
    assert np.array_equal(scene.draw(first), scene.draw())


def test_the_game_still_reaches_its_own_data():
    scene = Scene()
    scene.look(PAVING)
    scene.soak(PAVING)
    before, data = scene.draw(), scene.renderer.data
    assert type(data) is pyscroll.TiledMapData
    assert data.tmx is scene.tmx
    scene.renderer.reload()
    assert np.array_equal(scene.draw(), before)
    scene.attachment.detach()
    assert scene.renderer.data is data


def test_a_renderer_that_writes_to_its_data_as_it_draws_reaches_the_game_s_own():
    class Noting(pyscroll.BufferedRenderer):
        def draw(self, *args):
            self.data.note = "mine"
            return super().draw(*args)

    scene = Scene()
    renderer = Noting(scene.plain.data, SIZE)
    scene.blood.attach(renderer)
    scene.draw(renderer)
    assert scene.plain.data.note == "mine"


def test_the_blood_goes_and_comes_back_with_its_map():
    scene = Scene()
    scene.look(PAVING)
    scene.soak(PAVING)
    bloody, renderer = scene.draw(), scene.renderer
    for data, frame in ((scene.plain.data, scene.vanilla()), (renderer.data, bloody)):
        renderer.data = data
        renderer.redraw_tiles(renderer._buffer)
        assert np.array_equal(scene.draw(), frame)


def test_a_real_outdoor_map(corpus):
    scene = Scene(corpus / "maps/tiled/orthogonal-outside.tmx", level=rb.Level((45, 31), 16))
    assert (scene.attachment.floor, scene.attachment.canopy) == (("Ground",), ("Fringe",))
    for step in range(8):
        place = 100 + 70 * step, 100 + 40 * step
        scene.look(place, zoom=1 + step // 3)
        scene.soak(place)
        assert scene.check() > 100
