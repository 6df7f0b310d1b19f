"""One frame's blood in pieces, for games that draw their tiles among their sprites."""

import copy
import math
from bisect import bisect_right
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from retroblood import checks
from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.checks import PointLike
from retroblood.render.frame import Frame, color_key_of
from retroblood.render.painter import Painter
from retroblood.render.pieces import (
    CLAIM,
    FROM_AHEAD,
    FROM_BEHIND,
    OWN,
    Layout,
    Piece,
    Pieces,
    Tile,
    X,
    Y,
)
from retroblood.render.pixels import Pixels, format_of, steps_of
from retroblood.render.shading import Shader
from retroblood.render.views import Views
from retroblood.store.store import Store

_DRIFT = 64  # pixels round the view, since rounding may carry a game's tiles into it
_BORDER = 4  # and at a whole scale
_MAX_IMAGES = 8  # kept for one tile: its layers, or its frames


class _Kept:
    """What one painter's frames hand on to the next."""

    def __init__(self, store: Store) -> None:
        self.store, self.views = store, Views(store, Pieces)
        self._shader: Shader | None = None
        self._inks = np.zeros(0, np.uint32)

    def shade_once(self, shader: Shader, floor: Array, shaded: Array) -> None:
        """Where pieces overlap, leave the blood that the first one drew."""
        if shader is not self._shader:
            self._shader, self._inks = shader, floor[:0]
        np.copyto(shaded, floor, where=self._is_ink(floor))
        drawn = shaded.compress(shaded != floor)
        if not self._is_ink(drawn).all():
            self._inks = np.union1d(self._inks, drawn)

    def _is_ink(self, values: Array) -> Array:
        if not len(self._inks):
            return np.zeros(len(values), bool)
        found: Array = self._inks.take(self._inks.searchsorted(values), mode="clip") == values
        return found


_KEPT: WeakKeyDictionary[Painter, _Kept] = WeakKeyDictionary()
_CUTOUTS: WeakKeyDictionary[pygame.Surface, bool] = WeakKeyDictionary()


def tile_frame(painter: Painter, frame: Frame) -> "TileFrame":
    kept = _KEPT.get(painter)
    if kept is None or kept.store is not painter.store:
        kept = _KEPT[painter] = _Kept(painter.store)
    return TileFrame(painter, frame, kept)


class TileFrame:
    """Make one each frame with `Blood.by_tile`. A tile is the level's (x, y)."""

    def __init__(self, painter: Painter, frame: Frame, kept: _Kept) -> None:
        self._painter, self._frame, self._kept = painter, frame, kept
        self._floors: dict[Tile, Piece] = {}
        self._walls: dict[Tile, Piece] = {}
        if painter.shows_stains() and frame.view.area:
            self._find_stains()
        self._strokes = strokes = painter.drop_strokes(frame)
        self._depths: list[float] = [] if strokes is None else strokes.depth.tolist()
        self._drops_drawn = self._entries_drawn = 0

    def _find_stains(self) -> None:
        frame, view = self._frame, self._frame.view
        self._rounded = rounded = any(side % 1 for side in frame.scale)
        self._claim = FROM_BEHIND if rounded else OWN  # what lies ahead is not drawn yet
        wider = copy.copy(frame)
        wider.view = view.padded(*(_DRIFT if rounded else _BORDER,) * 2)
        self._pieces = pieces = self._kept.views.of(wider)
        pieces.follow(wider.view)
        self._floors, self._walls = pieces.floors, pieces.walls
        self._shader, self._key = self._painter.shader_for(frame.surface), frame.color_key
        self._steps, self._shading = steps_of(frame.surface), (self._shader, self._key)
        self._unlit = None if frame.is_lit else self._shader
        self._shift = frame.corner[0] - view.left, frame.corner[1] - view.top
        self._clip = view.moved(*self._shift)

    def floor(self, tile: PointLike, at: PointLike = None) -> None:
        """Stain a floor tile that has just been drawn.

        `at` is the top-left of the rectangle round the tile's ground, where the game put it on
        the surface. Without it, the camera and the scale say where.
        """
        if piece := self._floors.get(tile if type(tile) is tuple else _tile(tile)):
            self._draw(piece, self._pieces.floor_box, at)

    def wall(self, tile: PointLike, at: PointLike = None, *, face: str | None = None) -> None:
        """Stain a wall that has just been drawn, or only its "left" or "right" `face`.

        `at` is as for a floor tile in its place.
        """
        if face is not None:
            checks.choice("face", face, ("left", "right"))
        if piece := self._walls.get(tile if type(tile) is tuple else _tile(tile)):
            piece = piece if face is None else piece.face(face, self._pieces.tile_size[0])
            self._draw(piece, self._pieces.wall_box, at)

    def floor_image(
        self, tile: PointLike, image: pygame.Surface, at: PointLike = None
    ) -> pygame.Surface:
        """The image to draw for a floor tile: a stained copy, or `image` itself if it is clean.

        `at` is where the tile's ground rectangle lies in the image: by default, at the top.
        Copies are kept by the image's identity, so to change a tile's art, pass a new Surface.
        """
        piece = self._floors.get(tile if type(tile) is tuple else _tile(tile))
        if piece is None:
            return image
        kept = piece.images.get(image)
        if kept and kept[0] is self._unlit and at is None:
            return kept[1]  # the usual case, which a screenful of tiles must find quickly
        return self._stained(piece, self._pieces.floor_box, image, at, 0)

    def wall_image(
        self, tile: PointLike, image: pygame.Surface, at: PointLike = None
    ) -> pygame.Surface:
        """Like `floor_image`, for a wall. By default its ground is at the image's bottom."""
        piece = self._walls.get(tile if type(tile) is tuple else _tile(tile))
        return self._stained(piece, self._pieces.wall_box, image, at, 1) if piece else image

    def drops(self, depth: float = math.inf) -> None:
        """Draw the drops not yet drawn that are over ground no nearer than `depth`, a map y."""
        if type(depth) is not int and not (type(depth) is float and depth == depth):  # not NaN
            depth = checks.number("depth", depth, -math.inf, math.inf)
        count = bisect_right(self._depths, depth, self._drops_drawn)
        if count > self._drops_drawn and self._strokes is not None:
            end = int(self._strokes.ends[count - 1])
            self._strokes.draw(self._frame, self._entries_drawn, end)
            self._drops_drawn, self._entries_drawn = count, end

    def _draw(self, piece: Piece, box: Box, at: PointLike) -> None:
        if at is None:
            x, y = piece.origin[0] + self._shift[0], piece.origin[1] + self._shift[1]
        else:
            x, y = _place(at)
        left, top, right, bottom = self._clip
        if x + box[0] < left or y + box[1] < top or x + box[2] > right or y + box[3] > bottom:
            box = box.overlap(Box(left - x, top - y, right - x, bottom - y))
            if not box.area:
                return
        layout = self._layout(piece, box, self._steps, self._claim)
        with Pixels(self._frame.surface, (x + box[0], y + box[1])) as pixels:
            floor = pixels.read(layout.offsets)
            light: Array | int | None = None
            shading: object = self._shading
            if self._frame.is_lit:
                light = self._light(piece, layout)
                shading = shading, object() if isinstance(light, np.ndarray) else light
            seen = floor.tobytes()
            if shading != piece.shading or seen != piece.floor:
                piece.shading, piece.floor = shading, seen
                codes = self._pieces.changes.codes_at(layout.spots)
                piece.shaded = self._shader.shade(floor, codes, light, self._key)
                if self._rounded:
                    self._kept.shade_once(self._shader, floor, piece.shaded)
            pixels.write(layout.offsets, piece.shaded)

    def _stained(
        self, piece: Piece, box: Box, image: pygame.Surface, at: PointLike, low: int
    ) -> pygame.Surface:
        frame = self._frame
        at = None if at is None else _place(at)
        staining: object = self._shader
        if frame.is_lit or at is not None:
            staining = staining, at, self._tile_light(piece)
        kept = piece.images.get(image)
        if kept and kept[0] == staining and frame.pixel_light is None:
            return kept[1]
        stained = _copy_for(checks.instance("image", image, pygame.Surface), frame.surface)
        (width, height), (across, down) = image.get_size(), self._pieces.tile_size
        x, y = at or (round((width - across) / 2), round(height - down) * low)
        box = box.overlap(Box(-x, -y, width - x, height - y))
        if box.area:
            layout = self._layout(piece, box, steps_of(stained), FROM_AHEAD)
            shader = self._shader
            if format_of(stained) is not shader.form:
                shader = self._painter.shader_for(stained)
            codes = self._pieces.changes.codes_at(layout.spots)
            lit, key = self._light(piece, layout) if frame.is_lit else None, color_key_of(stained)
            with Pixels(stained, (x + box.left, y + box.top)) as pixels:
                shaded = shader.shade(pixels.read(layout.offsets), codes, lit, key)
                pixels.write(layout.offsets, shaded)
        if self._shader.form.size == 4 and not self._shader.form.alpha and _is_cutout(image):
            stained.set_alpha(255, pygame.RLEACCEL)  # halves its blit, which repays the copy
        if len(piece.images) >= _MAX_IMAGES:
            del piece.images[next(iter(piece.images))]
        piece.images[image] = staining, stained
        return stained

    def _layout(self, piece: Piece, box: Box, steps: tuple[int, int], claim: int) -> Layout:
        """The pixels in a box that have at least some claim, with offsets from its corner."""
        setup = box, steps, claim
        if piece.layout is None or piece.layout.setup != setup:
            pixels, pieces = piece.pixels, self._pieces
            left, top = piece.origin[0] + box.left, piece.origin[1] + box.top
            if box is not pieces.floor_box and box is not pieces.wall_box:
                inside = box.moved(*piece.origin).holds(pixels[X], pixels[Y])
                pixels = pixels.compress(inside & (pixels[CLAIM] >= claim), 1)
            elif claim:
                pixels = pixels.compress(pixels[CLAIM] >= claim, 1)
            x, y = pixels[X], pixels[Y]
            offsets = y * steps[0] + (x if steps[1] == 1 else x * steps[1])
            offsets -= top * steps[0] + left * steps[1]
            piece.layout = Layout(setup, pixels, pieces.changes.spots_of(x, y), offsets)
            piece.shading = None
        return piece.layout

    def _tile_light(self, piece: Piece) -> int | None:
        light = self._frame.light
        if not isinstance(light, np.ndarray):
            return light
        (u, v), (rows, columns) = piece.tile, light.shape
        return int(light[min(max(v, 0), rows - 1), min(max(u, 0), columns - 1)])

    def _light(self, piece: Piece, layout: Layout) -> Array | int | None:
        if self._frame.pixel_light is None:
            return self._tile_light(piece)
        return self._frame.light_at(None, layout.pixels[X], layout.pixels[Y])


def _tile(tile: Any) -> Tile:
    x, y = checks.vector("tile", tile)
    return math.floor(x), math.floor(y)


def _place(at: PointLike) -> tuple[int, int]:
    """Fractions are dropped, as `blit` drops them."""
    if type(at) is tuple and len(at) == 2 and type(at[0]) is type(at[1]) is int:
        return at
    x, y = checks.point("at", at, "topleft")
    return int(x), int(y)


def _is_cutout(image: pygame.Surface) -> bool:
    """Whether it has alpha but no translucent pixel, which SDL's run-length blit would round."""
    if (known := _CUTOUTS.get(image)) is None:
        known = _CUTOUTS[image] = bool(image.get_masks()[3]) and not np.count_nonzero(
            pygame.surfarray.array_alpha(image) % 255
        )
    return known and image.get_alpha() == 255


def _copy_for(image: pygame.Surface, target: pygame.Surface) -> pygame.Surface:
    """A copy that can hold the target's blood colours."""
    if format_of(image) is format_of(target) or image.get_masks()[3]:
        return image.copy()
    converted = pygame.Surface(image.get_size(), pygame.SRCALPHA, 32)
    converted.blit(image, (0, 0))
    return converted
