"""Reads Tiled maps: the level's grid, its walls and what absorbs blood."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from retroblood.files import FilePath
from retroblood.level.tiled.areas import Area, areas_of
from retroblood.level.tiled.choice import choose
from retroblood.level.tiled.cover import drop_covered
from retroblood.level.tiled.frame import frame_of
from retroblood.level.tiled.names import as_names
from retroblood.level.tiled.reader import load_map
from retroblood.level.tiled.summary import describe

__all__ = ["TiledLevel", "load_map", "read_tiled"]


@dataclass(frozen=True)
class TiledLevel:
    """What a `Level` is made from. `origin` and the areas are in Tiled's own pixels."""

    size: tuple[int, int]
    tile_size: tuple[int, int]
    view: Literal["top-down", "isometric", "side"]
    origin: tuple[int, int]
    walls: list[Area]
    absorb: list[Area]
    chosen: str


def read_tiled(
    source: FilePath | object,
    walls: str | Iterable[str] | None = None,
    absorb: str | Iterable[str] | None = None,
    view: str | None = None,
) -> TiledLevel:
    """Read a .tmx or .tmj file, or a map that pytmx has loaded.

    `walls` and `absorb` each take a name or several. None finds the usual ones, and `()` is none.
    With `view="side"`, platforms and ground are among the usual walls.
    """
    wall_names, absorb_names = as_names("walls", walls), as_names("absorb", absorb)
    tiled_map = load_map(source)
    frame = frame_of(tiled_map)
    solid, water = choose(tiled_map, wall_names, absorb_names, view == "side")
    drop_covered(water, tiled_map)
    return TiledLevel(
        size=frame.size,
        tile_size=frame.tile_size,
        view="side" if view == "side" else "isometric" if frame.isometric else "top-down",
        origin=(round(frame.origin[0]), round(frame.origin[1])),
        walls=areas_of(solid.picks, tiled_map, frame),
        absorb=areas_of(water.picks, tiled_map, frame),
        chosen=f"{describe('Walls', solid)}\n{describe('Absorbing', water)}",
    )
