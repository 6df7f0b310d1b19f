"""Play two game-hours and 50,000 kills, and check that the end costs what the quarter mark did.

    python benchmarks/soak.py [--scale 0.1] [--view side]

Every frame is simulated. All are drawn while it is being timed, and one a second otherwise. It
exits with 1 if memory or frame time has grown by a tenth, or if the arena had not reached its caps
by the quarter mark.
"""

import argparse
import gc
import sys
from statistics import median

from timing import milliseconds  # isort: skip (it quiets pygame, so goes first)

import numpy as np
import pygame

import retroblood as rb

SECONDS, KILLS, FPS = 2 * 3600, 50_000, 30
TILES, TILE, SCREEN = (32, 20), 32, (640, 360)
LAP = 20 * FPS  # frames in which the hero and the camera go once round
MOST_LAPS = 6  # that are timed at each mark
ALLOWED = 1.1


def arena(view: str) -> rb.Level:
    x, y = np.meshgrid(*map(np.arange, TILES))
    walls = (x % (TILES[0] - 1) == 0) | (y % (TILES[1] - 1) == 0) | ((y % 5 == 4) & (x % 8 > 4))
    tile = (2 * TILE, TILE) if view == "isometric" else TILE
    return rb.Level.from_grid(walls, tile, view=view, wall_height=TILE, back_wall=view == "side")


class Game:
    """Monsters come and go with their wounds and props, as a hero and the camera go round."""

    def __init__(self, view: str) -> None:
        self.blood = rb.Blood(arena(view), seed=1)
        self.dice = np.random.default_rng(1)
        self.screen = pygame.Surface(SCREEN)
        self.monsters = pygame.sprite.Group()
        self.frames = self.kills = self.evicted = 0
        self.blood.listen(self.hear)

    def hear(self, event: object) -> None:
        if isinstance(event, rb.LimitHit) and event.limit == "block_cap":
            self.evicted += event.count

    def spawn(self) -> None:
        blood, monster = self.blood, pygame.sprite.Sprite(self.monsters)
        place = blood.level.to_pixel(self.dice.uniform(1, np.subtract(TILES, 2)))
        monster.rect = pygame.FRect(place, (16, 16))
        blood.spray(monster.rect, self.dice.normal(size=2))
        blood.walk(monster, monster.rect)
        if self.kills % 4 == 0:
            blood.emitter(monster, "bleed")
        elif self.kills % 4 == 1:
            blood.body(monster).wound("head", self.dice.normal(size=2))
        elif self.kills % 16 == 2:
            blood.prop(monster)

    def frame(self, drawn: bool = True) -> None:
        blood = self.blood
        self.frames += 1
        while self.kills < self.frames * KILLS // (SECONDS * FPS):
            self.kills += 1
            self.spawn()
            oldest = next(iter(self.monsters))
            blood.kill(oldest.rect, self.dice.normal(size=2))
            if len(self.monsters) > 6:
                oldest.kill()
        turn = 2 * np.pi * self.frames / LAP
        hero = blood.level.to_pixel(np.multiply(TILES, 0.5 + 0.3 * np.sin([turn, 2 * turn])))
        blood.walk("hero", hero)
        blood.update(1 / FPS)
        if not drawn:
            return
        camera = hero[0] - SCREEN[0] / 2, hero[1] - SCREEN[1] / 2
        self.screen.fill((90, 88, 84))
        blood.draw_stains(self.screen, camera)
        blood.draw_drops(self.screen, camera)


def reference_work() -> None:
    """A fixed job, by which to tell a slower library from a busier machine."""
    values = np.arange(2000)
    for _ in range(40):
        values = values * 3 % 2003


def bytes_held() -> int:
    """Of every Python object, array and surface in the process. Tracing would slow each frame."""
    gc.collect()
    waiting, seen, total = gc.get_objects(), set(), 0
    while waiting:
        thing = waiting.pop()
        if id(thing) not in seen and thing is not seen and thing is not waiting:
            seen.add(id(thing))
            total += sys.getsizeof(thing)
            waiting += gc.get_referents(thing)
            if isinstance(thing, np.ndarray):
                waiting.append(thing.base)
            elif isinstance(thing, pygame.Surface) and thing.get_parent() is None:
                total += thing.get_pitch() * thing.get_height()
    return total


def measure(game: Game, mark: int, laps: int) -> dict[str, float]:
    """Play up to a frame, and give figures for the last laps before it."""
    while game.frames < mark - laps * LAP:
        game.frame(drawn=game.frames % FPS == 0)
    before = game.evicted, game.blood.stats().marks
    times, references, held = [], [], []
    while game.frames < mark:
        times.append(milliseconds(game.frame))
        references.append(milliseconds(reference_work))
        if game.frames % (LAP // 4) == 0:
            held.append(bytes_held())
    evicted, gained = game.evicted - before[0], game.blood.stats().marks - before[1]
    # The mean, since a frame with a tick costs more than one without, less the machine's hiccups.
    mean = float(np.mean(np.minimum(times, np.percentile(times, 98))))
    return {
        "kills": game.kills,
        "capped": evicted / max(1, evicted + max(0, gained)),
        "ms": mean,
        "work": mean / median(references),
        "bytes": median(held),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="the share of the full run to play")
    parser.add_argument("--view", choices=["top-down", "isometric", "side"], default="top-down")
    args = parser.parse_args()
    if not 0.02 <= args.scale <= 100:
        parser.error("--scale must be from 0.02 to 100")
    frames = round(SECONDS * FPS * args.scale)
    laps = min(MOST_LAPS, max(1, frames // 12 // LAP))
    assert rb.Blood  # imports it, so that the code is not counted as blood
    empty = bytes_held()
    game = Game(args.view)
    quarter, end = (measure(game, mark, laps) for mark in (frames // 4, frames))
    print(f"{args.view}, {frames / FPS / 60:.1f} game-minutes at {FPS} frames a second")
    for name, found in (("quarter", quarter), ("end", end)):
        print(
            f"{name:8}{found['kills']:7,} kills  {found['ms']:.2f} ms a frame"
            f"  {(found['bytes'] - empty) / 1e6:.1f} MB"
            f"  caps take {found['capped']:.0%} of what lands"
        )
    slower = end["work"] / quarter["work"]
    larger = (end["bytes"] - empty) / (quarter["bytes"] - empty)
    print(f"frame time x{slower:.3f} (beside a fixed job), memory x{larger:.3f}")
    faults = [
        fault
        for fault, found in (
            ("the caps were not reached by the quarter mark", quarter["capped"] < 0.9),
            ("frame time grew", slower > ALLOWED),
            ("memory grew", larger > ALLOWED),
        )
        if found
    ]
    print("; ".join(faults) or "passed")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
