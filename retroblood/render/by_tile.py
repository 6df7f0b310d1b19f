"""One frame's blood in pieces, for games that draw their tiles among their sprites."""

import math
from bisect import bisect_right
from typing import Any
from weakref import WeakKeyDictionary

import pygame

from retroblood import checks
from retroblood.checks import PointLike
from retroblood.render.frame import Frame
from retroblood.render.painter import Painter
from retroblood.render.pieces import Pieces
from retroblood.render.shelves import Piece, Tile
from retroblood.render.tile_images import TileImages
from retroblood.render.tile_stains import Inks, TileStains
from retroblood.render.views import Views
from retroblood.store.store import Store

_DRIFT = 64  # pixels round the view, since rounding may carry a game's tiles into it
_BORDER = 4  # and at a whole scale


class _Kept:
    """What one painter's frames hand on to the next."""

    def __init__(self, store: Store) -> None:
        self.store, self.views, self.inks = store, Views(store, Pieces), Inks()


_KEPT: WeakKeyDictionary[Painter, _Kept] = WeakKeyDictionary()


def tile_frame(painter: Painter, frame: Frame) -> TileFrame:
    kept = _KEPT.get(painter)
    if kept is None or kept.store is not painter.store:
        kept = _KEPT[painter] = _Kept(painter.store)
    return TileFrame(painter, frame, kept)


class TileFrame:
    """Make one each frame with `Blood.by_tile`. A tile is the level's (x, y)."""

    def __init__(self, painter: Painter, frame: Frame, kept: _Kept) -> None:
        self._frame = frame
        self._floors: dict[Tile, Piece] = {}
        self._walls: dict[Tile, Piece] = {}
        strokes = painter.drop_strokes(frame)
        if painter.shows_stains() and not frame.is_empty:
            self._find_stains(painter, kept)
        self._depths: list[float] = []
        self._next_depth = math.inf
        self._drops_drawn = self._entries_drawn = 0
        if strokes is not None and len(strokes.depth):
            self._strokes, self._depths = strokes, strokes.depth.tolist()
            self._next_depth = self._depths[0]

    def _find_stains(self, painter: Painter, kept: _Kept) -> None:
        frame, view = self._frame, self._frame.view
        inks = kept.inks if frame.scale[0] % 1 or frame.scale[1] % 1 else None
        margin = _DRIFT if inks else _BORDER
        frame.view = wider = view.padded(margin, margin)  # for a moment: a copy is slow to make
        pieces = kept.views.of(frame)
        frame.view = view
        pieces.follow(wider)
        self._floors, self._walls = pieces.floors.pieces, pieces.walls.pieces
        shader = painter.shader_for(frame.surface)
        if shader.form.indexed:
            pieces.follow_palette(frame.surface.get_palette())
        self._tile_width = pieces.tile_size[0]
        self._images = TileImages(painter, frame, shader, pieces)
        self._stains = TileStains(frame, shader, pieces, inks)

    def floor(self, tile: PointLike, at: PointLike = None) -> None:
        """Stain a floor tile that has just been drawn.

        `at` is the top-left of the rectangle round the tile's ground, where the game put it on
        the surface. Without it, the camera and the scale say where.
        """
        if piece := self._floors.get(tile if type(tile) is tuple else _tile(tile)):
            self._stains.draw(piece, at)

    def wall(self, tile: PointLike, at: PointLike = None, *, face: str | None = None) -> None:
        """Stain a wall that has just been drawn, or only its "left" or "right" `face`.

        `at` is as for a floor tile in its place.
        """
        if face is not None:
            checks.choice("face", face, ("left", "right"))
        if piece := self._walls.get(tile if type(tile) is tuple else _tile(tile)):
            self._stains.draw(piece if face is None else piece.face(face, self._tile_width), at)

    def floor_image(
        self, tile: PointLike, image: pygame.Surface, at: PointLike = None
    ) -> pygame.Surface:
        """The image to draw for a floor tile: a stained copy, or `image` itself if it is clean.

        `at` is where the tile's ground rectangle lies in the image: by default, at the top.
        Copies are kept by the image's identity, so to change a tile's art, pass a new Surface.
        """
        piece = self._floors.get(tile if type(tile) is tuple else _tile(tile))
        return image if piece is None else self._images.stained(piece, image, at, False)

    def wall_image(
        self, tile: PointLike, image: pygame.Surface, at: PointLike = None
    ) -> pygame.Surface:
        """Like `floor_image`, for a wall. By default its ground is at the image's bottom."""
        piece = self._walls.get(tile if type(tile) is tuple else _tile(tile))
        return image if piece is None else self._images.stained(piece, image, at, True)

    def drops(self, depth: float = math.inf) -> None:
        """Draw the drops not yet drawn that are over ground no nearer than `depth`, a map y."""
        if type(depth) is not int and not (type(depth) is float and depth == depth):  # not NaN
            depth = checks.number("depth", depth, -math.inf, math.inf)
        if depth < self._next_depth or self._drops_drawn == len(self._depths):
            return
        strokes, depths, start = self._strokes, self._depths, self._entries_drawn
        self._drops_drawn = count = bisect_right(depths, depth, self._drops_drawn)
        self._next_depth = depths[count] if count < len(depths) else math.inf
        self._entries_drawn = end = strokes.ends.item(count - 1)
        strokes.draw(self._frame, start, end)


def _tile(tile: Any) -> Tile:
    x, y = checks.vector("tile", tile)
    return math.floor(x), math.floor(y)
