"""Time the one frame after a change, through each way of drawing and in each view.

The room is 15% blood, at 1280x720. A cell gives milliseconds, and in brackets that cost in mean
frames of the flat circles' fight, which are timed straight afterwards. Words on the command line
choose rows.
"""

import io
import math
import pickle
import sys
from functools import cache

import numpy as np
import pyscroll
from frames import HD, VIEWS, means
from hosts import Paving, zoomed
from stages import Circles, Stage, pygame, rb
from timing import milliseconds

from retroblood.assets import PALETTES

LIMIT = 12


def _jump(stage):
    home = stage.home
    for step in range(1, 7):  # more places than there are cached views
        stage.home = home[0] + 1500 * step, home[1]
        stage.draw()
    stage.home = home


def _toggle(stage):
    stage.blood.visible = False
    for _ in range(120):
        stage.frame()
    stage.blood.visible = True


def _zoom(stage):
    stage.scale += 0.1


def _repalette(stage):
    name = ("caves", "furnace", "ossuary")[stage.dice.randrange(3)]
    colors = rb.Palette.load(PALETTES / f"{name}.pal").colors.copy()
    colors[-1] = stage.dice.randrange(256)
    stage.blood.palette = rb.Palette(colors)


def _load(stage):
    file = io.BytesIO()
    stage.blood.save(file)
    stage.blood.load(io.BytesIO(file.getvalue()))


def _new_level(stage):
    """A copy of a level has yet to work out anything about its walls."""
    stage.blood = pickle.loads(pickle.dumps(stage.blood))


def _whole_frame(stage):
    return stage


def _through_pyscroll(stage):
    renderer = pyscroll.BufferedRenderer(Paving(), HD)
    stage.blood.attach(renderer, canopy=1)

    def draw():
        if renderer.zoom != stage.scale:
            renderer.zoom = stage.scale
        renderer.center(np.add(stage.camera(), np.divide(renderer.view_rect.size, 2)).tolist())
        renderer.draw(stage.screen, stage.screen.get_rect())

    stage.draw = draw
    return stage


@cache
def _flagstone(scale):
    return zoomed("top_down", (32, 32), 1, scale)[0].convert()


def _places(start, length, step):
    """Each tile along a side of the screen, and where it starts."""
    tiles = range(int(start / step), int((start + length) / step) + 1)
    return [(tile, round(tile * step) - start) for tile in tiles]


def _by_tile(stage, draw_tile):
    def draw():
        camera, step, image = stage.camera(), 32 * stage.scale, _flagstone(stage.scale)
        pieces = stage.blood.by_tile(stage.screen, camera, scale=stage.scale)
        left, top = (math.floor(side * stage.scale) for side in camera)
        columns = _places(left, HD[0], step)
        for v, y in _places(top, HD[1], step):
            for u, x in columns:
                draw_tile(pieces, (u, v), image, (x, y))
        pieces.drops()

    stage.draw = draw
    return stage


def _as_images(stage):
    def draw_tile(pieces, tile, image, at):
        stage.screen.blit(pieces.floor_image(tile, image), at)

    return _by_tile(stage, draw_tile)


def _on_the_surface(stage):
    def draw_tile(pieces, tile, image, at):
        stage.screen.blit(image, at)
        pieces.floor(tile, at)

    return _by_tile(stage, draw_tile)


CHANGES = {
    "camera jump": _jump,
    "zoom step": _zoom,
    "`load`": _load,
    "new level": _new_level,
    "`visible`": _toggle,
    "palette": _repalette,
}
WAYS = {
    "`draw_stains`": _whole_frame,
    "`backdrop`": Stage.use_backdrop,
    "pyscroll": _through_pyscroll,
    "`floor_image`": _as_images,
    "`floor`": _on_the_surface,
}


def _cell(times):
    ours, theirs = np.transpose(times)
    ratio = np.median(ours / theirs)
    return f"{np.median(ours):.1f} ({ratio:.0f})" + " MISSED" * bool(ratio > LIMIT)


def _after(change, way, options, circles):
    stage, times = way(Stage(HD, **options).soak(0.15)), []
    stage.draw()
    for _ in range(5):
        change(stage)
        if change is _new_level:
            way(stage)
        times.append((milliseconds(stage.draw), *means(circles, count=30)))
    return _cell(times)


def _slowest_of_a_walk(way, options, circles):
    stage = Stage(HD, span=4, **options)
    x, y = stage.home
    for screens in (1, 0, -1):
        stage.home = x + screens * HD[0] / stage.scale, y
        stage.soak(0.15)
    way(stage)
    times = []
    for step in range(0, 2 * HD[0], 4):
        stage.home = x + (step - HD[0]) / stage.scale, y
        times.append(milliseconds(stage.draw))
    return _cell([(max(times[1:]), *means(circles))])


def main(wanted):
    pygame.display.set_mode((1, 1), depth=32)
    circles = Circles(HD).frame
    rows = {name: (way, {}) for name, way in WAYS.items()}
    rows |= {name: (_whole_frame, options) for name, options in VIEWS.items()}
    print(f"| limit {LIMIT} | {' | '.join(CHANGES)} | long walk |")
    print("|" + " --- |" * (len(CHANGES) + 2))
    for name, (way, options) in rows.items():
        if not wanted or any(word in name for word in wanted):
            cells = [_after(change, way, options, circles) for change in CHANGES.values()]
            cells.append(_slowest_of_a_walk(way, options, circles))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
