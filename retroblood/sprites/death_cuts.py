"""Where a body comes apart. A cut gives each pixel the number of its piece, or -1 for none."""

import numpy as np
import pygame
from numpy.typing import NDArray

type Labels = NDArray[np.int16]
type Mask = NDArray[np.bool_]
HEAD = 0


class Anatomy:
    """The spine, neck and trunk of an upright figure, guessed from its outline."""

    def __init__(self, mask: Mask, rng: np.random.Generator, neck: int | None = None) -> None:
        self.mask, self.rng = mask, rng
        self.height, self.width = mask.shape
        self.size = max(mask.shape)
        self.grain = max(1, round(self.size / 32))  # pixels in one tooth of a ragged edge
        self.y, self.x = np.ogrid[: self.height, : self.width]
        upper = mask[: max(1, self.height * 2 // 3)].sum(0).astype(float) ** 2
        self.spine = int(np.searchsorted(upper.cumsum(), upper.sum() / 2))
        self.girth = self._girth()
        # The top of the head, which a raised weapon may overtop.
        self.crown = int((self.girth >= 0.35 * np.median(self.girth)).argmax())
        self.neck = self._neck() if neck is None else neck

    def noise(self, grain: int) -> NDArray[np.float32]:
        """Square patches, `grain` pixels wide, of values from 0 to 1."""
        coarse = self.rng.random((self.height // grain + 1, self.width // grain + 1), np.float32)
        return coarse.repeat(grain, 0).repeat(grain, 1)[: self.height, : self.width]

    def ragged(self, length: int) -> NDArray[np.float64]:
        """A jagged line's offset at each of `length` pixels."""
        teeth = self.rng.uniform(-1, 1, length // (2 * self.grain) + 2) * self.size / 36
        return np.asarray(
            np.interp(np.arange(length), np.arange(len(teeth)) * 2 * self.grain, teeth)
        )

    def head(self) -> Mask:
        """What is above the neck and joined to it, so a raised arm stays with the body."""
        skull = slice(min(self.crown, self.neck - 1), self.neck)
        middle = float(np.median(np.nonzero(self.mask[skull])[1])) if self.mask[skull].any() else 0
        widest, throat = self.girth[skull].max(), self.girth[self.neck :][:2].max(initial=0)
        # Where the head is sunk between the shoulders, the cut turns up to leave them behind.
        sunk = throat > 0.85 * widest
        half = min(max(0.3 * self.neck, 0.14 * widest), widest / 2) if sunk else widest / 2
        line = self.neck - 1.5 * np.maximum(np.abs(self.x - middle) - half, 0)
        above: Mask = self.mask & (self.y < line + 0.5 * self.ragged(self.width))
        rows, columns = np.nonzero(above)
        if not len(rows):
            return above
        start = np.argmin((columns - middle) ** 2 + (rows - (self.crown + self.neck) / 2) ** 2)
        surface = pygame.surfarray.make_surface(above.T.astype(np.uint8))
        surface.set_colorkey(0)
        joined = pygame.mask.from_surface(surface).connected_component(
            (int(columns[start]), int(rows[start]))
        )
        head = pygame.surfarray.array_red(joined.to_surface()).T > 0
        # Loose sparks, hair and halos go with the head, or they would hang in the air.
        spanned = np.flatnonzero(head.any(0))
        return np.asarray(head | above & (self.x >= spanned[0]) & (self.x <= spanned[-1]))

    def _girth(self) -> NDArray[np.int64]:
        """Each row's unbroken width through the spine."""
        sides = self.mask[:, self.spine :], self.mask[:, : self.spine][:, ::-1]
        right, left = (np.logical_and.accumulate(side, 1).sum(1) for side in sides)
        return np.asarray(left + right)

    def _neck(self) -> int:
        """The deepest notch between a head and shoulders, or a quarter of the way down."""
        girth = np.where(self.girth > 0, self.girth, self.mask.sum(1))
        girth[: self.crown] = max(girth[self.crown], 1)
        head = np.maximum.accumulate(girth)
        shoulders = np.maximum.accumulate(girth[::-1])[::-1]
        notch = (np.minimum(head, shoulders) - girth) / head
        down = (np.arange(self.height) + 0.5 - self.crown) / (self.height - self.crown)
        # A waist is a notch too, but what is above it is no ball: it has shoulders.
        lumpy = np.maximum(head / girth.cumsum() * np.arange(1, self.height + 1) - 1.35, 0)
        flare = np.maximum(1 - girth / np.maximum(np.roll(girth, -1 - self.height // 20), 1), 0)
        score = notch + 0.5 * flare - 1.5 * lumpy - 0.9 * np.abs(down - 0.23)
        score -= 0.8 * (1 - girth / np.maximum(self.mask.sum(1), 1))  # arms hang beside a waist
        # Only small sprites are drawn with heads half their height.
        score -= np.maximum(down - 0.28, 0) * (4 if self.height - self.crown > 32 else 0.5)
        score -= 9 * ((down < 0.14) | (down > 0.62))
        return max(1, int(score.argmax()))


def cut_neck(body: Anatomy) -> Labels:
    return _labels(body, ~body.head())


def cut_middle(body: Anatomy) -> Labels:
    return _labels(body, body.x >= body.spine + 0.5 + 0.7 * body.ragged(body.height)[:, None])


def cut_strips(body: Anatomy, slope: float) -> Labels:
    """Parallel slashes that fall by `slope` pixels for each one to the right; 0 is the top."""
    count = int(np.clip(body.height // 6, 2, 5))
    down = body.y - slope * (body.x - body.spine) + 0.4 * body.ragged(body.width)
    lines = (np.arange(1, count) + body.rng.uniform(-0.15, 0.15, count - 1)) * body.height / count
    return _labels(body, np.searchsorted(lines, down))


def cut_joints(body: Anatomy) -> Labels:
    """The head, each arm and leg, and the trunk in four ragged lumps."""
    hips = body.neck + 0.46 * (body.height - body.neck)
    y = body.y + (body.noise(body.grain) - 0.5) * 1.6 * body.grain + body.ragged(body.width)
    x = body.x + (body.noise(body.grain) - 0.5) * body.grain + 0.5 - body.spine
    x = x + body.ragged(body.height)[:, None]
    trunk = max(np.median(body.girth[min(body.neck, body.height - 1) : int(hips) + 1]) / 2, 2)
    down = (y - body.neck) / max(hips - body.neck, 1)
    part = np.where(down < 1, down + 0.5 * x / body.size > 0.5, 2)
    if body.size >= 24:
        part = np.where((np.abs(x) > trunk) & (down < 1.3), 3, part)
    return _labels(body, np.where(body.head(), HEAD, 1 + 2 * part + (x > 0)))


def wound_depth(labels: Labels, reach: int) -> NDArray[np.int16]:
    """Each pixel's distance from the nearest cut, counted as far as `reach`."""
    near = np.zeros(labels.shape, bool)
    for here, there in _neighbours():
        near[here] |= (labels[here] != labels[there]) & (labels[there] >= 0) & (labels[here] >= 0)
    depth = np.full(labels.shape, reach, np.int16)
    for _ in range(reach):
        depth -= near
        before = near.copy()
        for here, there in _neighbours():
            near[here] |= before[there]
    return depth


def _neighbours() -> list[tuple[tuple[slice, slice], tuple[slice, slice]]]:
    every, first, last = slice(None), slice(None, -1), slice(1, None)
    pairs = [((every, first), (every, last)), ((first, every), (last, every))]
    return pairs + [(there, here) for here, there in pairs]


def _labels(body: Anatomy, piece: NDArray[np.generic]) -> Labels:
    return np.where(body.mask, piece, -1).astype(np.int16)
