"""A sprite's visible pixels as arrays, and arrays as surfaces of that sprite's kind."""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from retroblood import checks
from retroblood.arrays import distinct
from retroblood.errors import BadValueError
from retroblood.locking import locked

MAX_SURFACE_PIXELS = 2048 * 2048
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Figure:
    """The smallest box that holds what shows of a sprite. Arrays are indexed `[y, x]`.

    `values` are pixels as the surface stores them, so copying one never changes its colour.
    """

    def __init__(self, sprite: pygame.Surface) -> None:
        width, height = checks.instance("sprite", sprite, pygame.Surface).get_size()
        if not 0 < width * height <= MAX_SURFACE_PIXELS:
            raise BadValueError(
                f"sprite is {width}x{height}: it must have 1 to {MAX_SURFACE_PIXELS:,} pixels"
            )
        self.sprite = sprite
        self.indexed = sprite.get_bitsize() == 8
        self.palette = [(c.r, c.g, c.b) for c in sprite.get_palette()] if self.indexed else []
        shown, self._key = _shown_and_key(sprite)
        rows, columns = np.flatnonzero(shown.any(1)), np.flatnonzero(shown.any(0))
        if not len(rows):
            raise BadValueError("sprite is wholly transparent: it needs a visible pixel")
        left, top = int(columns[0]), int(rows[0])
        self.rect = pygame.Rect(left, top, int(columns[-1]) + 1 - left, int(rows[-1]) + 1 - top)
        self.mask = np.ascontiguousarray(shown[top : self.rect.bottom, left : self.rect.right])
        with locked(sprite):
            part = sprite.subsurface(self.rect)
            self.values = pygame.surfarray.array2d(part).T.astype(np.uint32)
            self.colors = pygame.surfarray.array3d(part).swapaxes(0, 1)
        self.brightness = self.colors @ LUMA

    def unused_indices(self) -> list[int]:
        """Palette entries of an 8-bit sprite that neither a pixel nor the colour key needs."""
        free = np.bincount(self.values[self.mask], minlength=256) == 0
        if self._key is not None:
            free[self._key] = False
        return [int(index) for index in np.flatnonzero(free)]

    def value_of(self, color: Sequence[int]) -> int:
        """The stored value of an opaque colour on a true-colour sprite."""
        return self.sprite.map_rgb((*color, 255)) & 0xFFFFFFFF

    def clear_value(self, inks: NDArray[np.uint32]) -> int:
        """The value for transparent pixels, which is none of the sprite's nor of `inks`."""
        if self.sprite.get_masks()[3]:
            return 0
        if self._key is not None and self._key not in inks:
            return self._key
        taken = {*distinct(self.values[self.mask]).tolist(), *inks.tolist()}
        spares = (
            range(256)
            if self.indexed
            else (self.value_of((255 - n // 256, n % 256, 255)) for n in range(256 * 256))
        )
        for value in spares:
            if value not in taken:
                return value
        raise BadValueError(
            "sprite leaves no colour free for transparency: give it an alpha channel"
        )

    def surfaces(self, frames: NDArray[np.uint32], clear: int) -> tuple[pygame.Surface, ...]:
        """Turn `frames[n, y, x]` into surfaces like the sprite, with `self.palette`."""
        has_alpha = bool(self.sprite.get_masks()[3])
        size = frames.shape[:0:-1]
        if self.indexed:
            blank = pygame.Surface(size, 0, 8)
            blank.set_palette(self.palette)
        else:
            flags = pygame.SRCALPHA if has_alpha else 0
            blank = pygame.Surface(size, flags, self.sprite.get_bitsize(), self.sprite.get_masks())
        if not has_alpha:
            blank.set_colorkey(clear)
        if (alpha := self.sprite.get_alpha()) not in (None, 255):
            blank.set_alpha(alpha)
        surfaces = tuple(blank.copy() for _ in frames)
        for surface, frame in zip(surfaces, frames, strict=True):
            pygame.surfarray.blit_array(surface, frame.T)
        return surfaces


def _shown_and_key(sprite: pygame.Surface) -> tuple[NDArray[np.bool_], int | None]:
    """Which pixels show, and the stored value of the colour key if any pixel has it."""
    shown = np.ones(sprite.get_size()[::-1], bool)
    key = None
    if sprite.get_colorkey() is not None:
        shown = pygame.surfarray.array_colorkey(sprite).T > 0
        if not shown.all():
            # Read from a pixel, because a palette may hold the key's colour more than once.
            y, x = divmod(int(shown.argmin()), shown.shape[1])
            key = sprite.get_at_mapped((x, y)) & 0xFFFFFFFF
    if sprite.get_masks()[3]:
        alpha = pygame.surfarray.array_alpha(sprite).T * shown
        shown = alpha > alpha.max() // 2  # a ghost has a body; a soft shadow is not part of one
    return shown, key
