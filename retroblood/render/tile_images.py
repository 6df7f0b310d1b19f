"""Stained copies of a game's tile images."""

from weakref import WeakKeyDictionary

import numpy as np
import pygame

from retroblood import checks
from retroblood.box import Box
from retroblood.checks import PointLike
from retroblood.render.frame import Frame, color_key_of
from retroblood.render.painter import Painter
from retroblood.render.pieces import Pieces
from retroblood.render.pixels import Format, format_of, offsets_of, pixels_from, steps_of
from retroblood.render.shading import Shader
from retroblood.render.shelves import FROM_AHEAD, Piece
from retroblood.render.tile_light import light_on, tile_light
from retroblood.render.tile_stains import place

_MAX_IMAGES = 8  # kept for one tile: its layers, or its frames
_CUTOUTS: WeakKeyDictionary[pygame.Surface, bool] = WeakKeyDictionary()


class TileImages:
    """Makes one frame's copies, and keeps them on their pieces."""

    def __init__(self, painter: Painter, frame: Frame, shader: Shader, pieces: Pieces) -> None:
        self._painter, self._frame, self._shader, self._pieces = painter, frame, shader, pieces
        self._unlit = None if frame.is_lit else shader

    def stained(
        self, piece: Piece, image: pygame.Surface, where: PointLike, wall: bool
    ) -> pygame.Surface:
        # The usual case, which a screenful of tiles must find quickly.
        if (
            piece.image is image
            and piece.staining is self._unlit
            and where is None
            and piece.alpha == image.get_alpha()
        ):
            return piece.stained
        frame, at = self._frame, None if where is None else place(where)
        staining: object = self._shader
        if frame.is_lit or at is not None:
            staining = staining, at, tile_light(frame, piece.tile), frame.pixel_light is None
        if not isinstance(image, pygame.Surface):
            checks.instance("image", image, pygame.Surface)
        if piece.images is None:
            piece.images = {}
        kept, alpha = piece.images.get(image), image.get_alpha()
        if not (kept and kept[0] == staining and kept[1] == alpha and frame.pixel_light is None):
            if len(piece.images) >= _MAX_IMAGES:
                del piece.images[next(iter(piece.images))]
            kept = piece.images[image] = staining, alpha, self._make(piece, image, at, wall)
        piece.image, (piece.staining, piece.alpha, piece.stained) = image, kept
        return piece.stained

    def _make(
        self, piece: Piece, image: pygame.Surface, at: tuple[int, int] | None, wall: bool
    ) -> pygame.Surface:
        pieces, shader, frame = self._pieces, self._shader, self._frame
        (width, height), (across, down) = image.get_size(), pieces.tile_size
        x, y = at or (round((width - across) / 2), round(height - down) * wall)
        left, top, right, bottom = piece.box.overlap(Box(-x, -y, width - x, height - y))
        if left >= right or top >= bottom:
            return image
        spots, codes = piece.stains(left, top, right, bottom, FROM_AHEAD)
        if not len(spots):
            return image
        stained = _copy_for(image, shader.form)
        if format_of(stained) is not shader.form:
            shader = self._painter.shader_for(stained)
        light = light_on(frame, piece, spots, left, top, right) if frame.is_lit else None
        offsets, key = offsets_of(spots, right - left, steps_of(stained)), color_key_of(stained)
        stored = pixels_from(stained, (left + x, top + y), offsets.item(-1) + 1)
        stored[offsets] = shader.shade_stored(stored[offsets], codes, light, key)
        del stored  # which unlocks it
        if self._shader.form.size == 4 and not self._shader.form.alpha and _is_cutout(image):
            stained.set_alpha(255, pygame.RLEACCEL)  # halves its blit, which repays the copy
        return stained


def _is_cutout(image: pygame.Surface) -> bool:
    """Whether it has alpha but no translucent pixel, which SDL's run-length blit would round."""
    if (known := _CUTOUTS.get(image)) is None:
        known = _CUTOUTS[image] = bool(image.get_masks()[3]) and not np.count_nonzero(
            pygame.surfarray.array_alpha(image) % 255
        )
    return known and image.get_alpha() == 255


def _copy_for(image: pygame.Surface, target: Format) -> pygame.Surface:
    """A copy that can hold the target's blood colours."""
    copy = image.copy()
    if image.get_bytesize() > 2 or image.get_masks()[3] or format_of(image) is target:
        return copy
    copy.set_alpha(None)  # or it would be blended twice
    converted = pygame.Surface(image.get_size(), pygame.SRCALPHA, 32)
    converted.blit(copy)
    converted.set_alpha(alpha if (alpha := image.get_alpha()) is not None else 255)
    return converted
