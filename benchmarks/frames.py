"""Time whole frames through each way of drawing, in each view, and under crowds.

python benchmarks/frames.py [loads] [views] [crowds] [doors] [scaling] [start]
"""

import io
import math
import os
import subprocess
import sys
from functools import partial
from itertools import product
from types import SimpleNamespace

import numpy as np
from stages import DT, SPRAYS_A_FRAME, Circles, Stage, pygame
from timing import best_of, milliseconds

HD = (1280, 720)
DROPS = {"settled": 0, "fight": 300, "brawl": 2000, "storm": 10_000}
SPRAYS = {load: SPRAYS_A_FRAME * drops / 300 for load, drops in DROPS.items()}
VIEWS = {
    "8-bit, light by tile": {"depth": 8, "light": "light"},
    "8-bit, light by pixel": {"depth": 8, "light": "pixel_light"},
    "top-down with walls": {"walls": True},
    "top-down, walls off the grid": {"walls": True, "thin_walls": True},
    "isometric, bloody walls": {"view": "isometric", "walls": True},
    "side view": {"view": "side", "walls": True},
    "scale 4": {"scale": 4},
    "zoom 1.6": {"scale": 1.6},
    "zoom 0.6": {"scale": 0.6},
    "16-bit": {"depth": 16},
    "24-bit": {"depth": 24},
}


def means(*frames, count=300):
    """Mean ms of each kind of frame. They take turns, so that noise falls on all alike."""
    times = np.array([[milliseconds(frame) for frame in frames] for _ in range(count + 60)])
    return times[60:].mean(0)


def report(name, value, unit, ratio=None, limit=None):
    against = "" if ratio is None else f"{ratio:8.2f}"
    verdict = "" if limit is None else f" (limit {limit:g}){'  MISSED' * bool(ratio > limit)}"
    print(f"  {name:44}{value:9.3f} {unit}{against}{verdict}")


def loads():
    print("Whole frames at 1280x720, and how many times quicker they are than flat circles")
    for name, sprays in SPRAYS.items():
        for way in ("backdrop", "draw_stains"):
            stage = Stage(HD).soak()
            stage = stage.use_backdrop() if way == "backdrop" else stage
            theirs, ours = means(*(partial(side.frame, sprays) for side in (Circles(HD), stage)))
            report(f"{name}, {way}, against {theirs:.2f} ms", ours, "ms", theirs / ours)


def views():
    for load, size in product(("fight", "storm"), ((640, 360), (1920, 1080))):
        print(f"A {load} at {size[0]}x{size[1]}, and its ratio to top-down draw_stains")
        for name, options in VIEWS.items():
            stages = Stage(size).soak(), Stage(size, **options).soak()
            plain, other = means(*(partial(stage.frame, SPRAYS[load]) for stage in stages))
            report(name, other, "ms", other / plain, 2)


def _pools(stage):
    for _ in range(100):
        stage.blood.pool(stage.spot())


def _emitters(stage):
    for number in range(200):
        stage.blood.emitter(stage.spot(), ("drip", "trail", "bleed", "hit")[number % 4])


def _walkers(stage):
    starts = [(stage.spot(), stage.aim()) for _ in range(500)]

    def walk():
        for walker, ((x, y), (dx, dy)) in enumerate(starts):
            stage.blood.walk(walker, (x + dx * stage.frames, y + dy * stage.frames))

    return walk


def _sprites(stage):
    image = pygame.Surface((48, 64), pygame.SRCALPHA)
    image.fill((120, 140, 110), (8, 4, 32, 58))
    skins = [stage.blood.skin(image) for _ in range(50)]
    for skin in skins * 4:
        skin.stain()
    return lambda: [skin.stained(image) for skin in skins]


def _props(stage):
    boxes = [SimpleNamespace(rect=pygame.Rect(*stage.spot(), 32, 40)) for _ in range(50)]
    props = [stage.blood.prop(box) for box in boxes]
    for prop in props * 2:
        prop.stain()

    def slide():
        for box, prop in zip(boxes, props, strict=True):
            box.rect.x += 1 if stage.frames // 40 % 2 else -1
            prop.draw(stage.screen, stage.camera())

    return slide


def _queries(stage):
    spots = [stage.spot() for _ in range(50)]
    return lambda: [stage.blood.at(spot) for spot in spots]


def _held_at_the_cap(stage):
    spots = [stage.spot() for _ in range(4)]

    def kill():
        if stage.frames % 15 == 0:
            stage.blood.kill(spots[stage.frames // 15 % 4], stage.aim())

    for _ in range(1800):
        kill()
        stage.frame()
    return kill


def crowds():
    print("Crowds at 1280x720, and their ratio to a fight of flat circles")
    for name, begin in {
        "100 pools spreading": _pools,
        "200 emitters": _emitters,
        "500 walkers": _walkers,
        "50 stained sprites": _sprites,
        "50 stained props, sliding": _props,
        "50 calls of at": _queries,
        "4 kills a second, held at the cap": _held_at_the_cap,
    }.items():
        stage = Stage(HD).soak()
        also = begin(stage) or (lambda: None)
        circles, ours = means(Circles(HD).frame, lambda s=stage, a=also: (a(), s.frame(0)))
        report(name, ours, "ms", ours / circles)


def _with_a_sliding_door(stage):
    door = pygame.Rect(stage.home[0] + 600, stage.home[1] + 350, 48, 12)
    start = door.x

    def frame():
        stage.level.remove_walls(door)
        door.x = start + 60 * math.sin(stage.frames / 30)
        stage.level.add_walls(door)
        stage.frame()

    return frame


def doors():
    print("A fight with a wall that slides, and its ratio to one without")
    for name in ("top-down with walls", "isometric, bloody walls", "side view"):
        still, sliding = (Stage(HD, **VIEWS[name]).soak() for _ in range(2))
        still, sliding = means(still.frame, _with_a_sliding_door(sliding))
        report(name, sliding, "ms", sliding / still)


def _bleed_off_screen(stage, kills):
    width, height = stage.level.terrain.bounds[2:]
    for _ in range(kills):
        stage.blood.kill((stage.dice.uniform(0, width), stage.dice.uniform(0, height / 4)))
        stage.blood.update(0.2)
    stage.blood.update(16.5)
    return stage


def scaling():
    print("Idle costs and growth")
    stage, circles = Stage(HD), Circles(HD)
    blood, screen = stage.blood, stage.screen

    def idle():
        blood.update(DT)
        blood.draw_stains(screen, (5, 5))
        blood.draw_drops(screen, (5, 5))

    ours, blit = means(idle, lambda: screen.blit(stage.floor, (-5, -5)))
    report("no blood, against one blit", ours, "ms", ours / blit, 0.1)
    sprays = partial(blood.spray, (99, 99), (1, 0), count=25), circles.spray
    # The median, because one garbage collection outweighs all of these together.
    ours, theirs = np.median([[milliseconds(spray) for spray in sprays] for _ in range(150)], 0)
    report("one spray, against the circles' 25 drops", ours, "ms", ours / theirs, 1)
    small, large = means(Stage(HD).soak().frame, Stage(HD, span=2 * math.sqrt(10)).soak().frame)
    report("ten times the level's area", large, "ms", large / small, 1.1)
    stages = (_bleed_off_screen(Stage(HD, span=8), kills).soak() for kills in (100, 1000))
    little, much = means(*(stage.frame for stage in stages))
    report("ten times the blood off screen", much, "ms", much / little, 1.1)
    few, many = Stage(HD).soak(), Stage(HD).soak()
    few, many = means(few.frame, lambda: many.frame(3.3))
    report("ten times the drops", many, "ms", many / few, 10)


def _in_new_python(code):
    setup = "import time, numpy, pygame; start = time.perf_counter()"
    script = f"{setup}; import retroblood as rb; {code}; print(time.perf_counter() - start)"
    compiled = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package is
    runs = (subprocess.check_output([sys.executable, "-c", script], env=compiled) for _ in range(5))
    return min(float(output.split()[-1]) for output in runs) * 1e3


def start():
    print("Starting, saving and loading")
    imported = _in_new_python("rb.Blood")
    report("import, beyond numpy and pygame", imported, "ms")
    for tile, view in ((8, "top-down"), (32, "top-down"), (128, "top-down"), (32, "side")):
        made = _in_new_python(f"rb.Blood(rb.Level((1024, 1024), {tile}, view={view!r}))") - imported
        report(f"first Blood, {view}, {tile}-pixel tiles", made, "ms")
    for kills in (10, 1000):
        blood, file = _bleed_off_screen(Stage(HD, span=8), kills).blood, io.BytesIO()
        blood.save(file)
        data = file.getvalue()
        report(f"save {kills} kills", best_of(3, lambda b=blood: b.save(io.BytesIO())), "ms")
        report(
            f"load {kills} kills", best_of(3, lambda b=blood, d=data: b.load(io.BytesIO(d))), "ms"
        )
        report(f"the save of {kills} kills", len(data) / 1024, "KB")


if __name__ == "__main__":
    pygame.display.init()
    pygame.display.set_mode((1, 1))
    parts = {part.__name__: part for part in (loads, views, crowds, doors, scaling, start)}
    for name in sys.argv[1:] or parts:
        parts[name]()
