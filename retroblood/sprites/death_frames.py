"""Paints a death's pieces and blood into frames, all of them at once."""

import numpy as np
from numpy.typing import NDArray

from retroblood.sprites import death_gore as gore
from retroblood.sprites.death_pieces import Collapse, Points, Times
from retroblood.sprites.death_styles import Scene
from retroblood.sprites.figure import Figure

HALF = 0.49  # a hair short, so that a point between two unturned pixels falls on its own
type Values = NDArray[np.uint32]
type Layer = tuple[NDArray[np.intp], Points, Values]


def paint(
    figure: Figure, scene: Scene, t: Times, inks: Values, clear: int
) -> tuple[Values, tuple[int, int]]:
    """The frames, indexed `[n, y, x]`, in a box that holds everything, and the feet in it."""
    landed, flying = gore.drops(scene, t)
    under = [landed, gore.puddles(scene, t)] if scene.bleeds else [landed]
    layers: list[Layer] = [(frame, points, inks[ink]) for frame, points, ink in under]
    layers += _pieces(figure, scene, t, inks if scene.bleeds else None)
    layers.append((flying[0], flying[1], inks[flying[2]]))
    if not scene.depth:  # seen from the side, whatever meets the floor spreads along it
        for _, points, _ in layers:
            points.imag = np.minimum(points.imag, -0.5)

    pixels = [
        (
            frame,
            np.floor(points.real).astype(np.int32),
            np.floor(points.imag).astype(np.int32),
            value,
        )
        for frame, points, value in layers
        if points.size
    ]
    # Even about the feet, so that a flipped frame keeps its anchor.
    half = 1 + max(max(-int(x.min()), int(x.max()) + 1) for _, x, _, _ in pixels)
    above = 1 + max(-int(y.min()) for _, _, y, _ in pixels)
    below = 2 + max(-1, *(int(y.max()) for _, _, y, _ in pixels))
    frames = np.full((len(t), above + below, 2 * half), clear, np.uint32)
    for frame, x, y, value in pixels:
        index = (frame * (above + below) + above + y) * (2 * half) + (half + x)
        frames.reshape(-1)[index.ravel()] = value.ravel()  # where two meet, the later one stays
    return frames, (half, above)


def _pieces(figure: Figure, scene: Scene, t: Times, inks: Values | None) -> list[Layer]:
    skins = np.broadcast_to(figure.values.ravel(), (len(t), figure.values.size))
    if inks is not None:
        when, ink = gore.wounds(scene, figure.brightness)
        skins = np.where(t[:, None] >= when.ravel(), inks[ink.ravel()], skins)
    bends = any(isinstance(piece, Collapse) for piece in scene.pieces.values())
    source, points = _samples(scene, (1 + 1j, 1, 1j) if bends else (1 + 1j,))
    labels = scene.labels.ravel()[source]
    every = np.arange(len(t))[:, None]
    far_to_near = sorted(scene.pieces.items(), key=lambda item: (item[1].lies_at.imag, -item[0]))
    return [
        (every, piece.place(points[labels == label], t), skins[:, source[labels == label]])
        for label, piece in far_to_near
    ]


def _samples(scene: Scene, steps: tuple[complex, ...]) -> tuple[NDArray[np.intp], Points]:
    """The pixel and place of each point to paint.

    A turned grid of pixels leaves pinholes. Points halfway to each pixel's neighbours plug them,
    and go first so that they show nowhere else. They lie inside a piece, so no outline grows.
    """
    height, width = scene.labels.shape
    padded = np.full((height + 1, width + 1), -1, np.int16)
    padded[:-1, :-1] = scene.labels
    sources = []
    for step in (*steps, 0):
        x, y = int(step.real), int(step.imag)
        joined = padded[y : y + height, x : x + width] == scene.labels
        sources.append(np.flatnonzero(joined & scene.body.mask))
    source = np.concatenate(sources)
    halfway = np.repeat(np.array((*steps, 0), np.complex64) * HALF, [len(s) for s in sources])
    return source, scene.grid.ravel()[source] + halfway
