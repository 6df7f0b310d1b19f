"""`retroblood demo`: play the demo, record it, or click blood onto a Tiled map."""

import argparse
import contextlib
import secrets
from pathlib import Path

import retroblood as rb
from retroblood.cli.output import say
from retroblood.errors import BadValueError
lazy from retroblood.demo import script
lazy from retroblood.demo.app import App, has_display
lazy from retroblood.demo.choices import Choices
lazy from retroblood.demo.map_viewer import MapViewer
lazy from retroblood.demo.recording import record
lazy from retroblood.demo.saving import unused_path

_MAP_OPTIONS = ("view", "walls", "absorb", "wall_height")
_RECORDED_SEED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("map", nargs="?", type=Path, metavar="MAP", help="a Tiled map (.tmx or .tmj) to open")
    add("--record", type=Path, metavar="fight.gif", help="write a scripted fight (.gif or .png)")
    add("--settings", metavar="blood.toml", help="start from settings that the lab wrote")
    add("--seed", type=int, help="for the blood and the monsters")
    add = parser.add_argument_group("for a MAP").add_argument
    add("--view", choices=("top-down", "isometric", "side"), help="side, for a platformer")
    add("--walls", action="append", metavar="NAME", help="a layer, object or property; repeatable")
    add("--absorb", action="append", metavar="NAME", help="the same, for water and pits")
    add("--wall-height", type=int, metavar="PIXELS", help="of the walls' front faces")


def run(args: argparse.Namespace) -> int:
    options = {name: vars(args)[name] for name in _MAP_OPTIONS if vars(args)[name] is not None}
    if options and args.map is None:
        flag = next(iter(options)).replace("_", "-")
        raise BadValueError(f"--{flag} is for a Tiled map: give one, as in: demo level.tmx")
    choices = Choices(rb.Config.load(args.settings) if args.settings else rb.Config())
    plays = args.record is None and has_display()
    usual_seed = secrets.randbits(32) if plays else _RECORDED_SEED
    seed = usual_seed if args.seed is None else args.seed
    viewer = MapViewer(args.map, choices, seed, **options) if args.map else None
    if viewer:
        say(viewer.blood.level.chosen)
    if plays:
        with contextlib.suppress(KeyboardInterrupt):
            App(choices, seed, viewer).run()
        return 0
    path = args.record or unused_path("fight", ".gif")
    if args.record is None:
        say("There is no display to open a window on, so the fight is recorded instead.")
    frames = script.map_fight(viewer, seed) if viewer else script.dungeon_fight(choices, seed)
    record(frames, script.FPS, path)
    say(f"Wrote {path}")
    return 0
