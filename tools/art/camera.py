"""A model as an indexed sprite, seen from the isometric angle and lit from the upper left."""

import numpy as np

from .model import Limb, Model, Solid
from .palettes import GREY, Run
from .raster import Field, Picture, chance, over

FRAME, ANCHOR = (96, 96), (72, 48)  # (y, x)
SOUTH_EAST, NORTH_EAST = 45.0, -45.0
SAMPLES = 3
FAR = -999.0
# View space is (right, down, towards the eye).
LIGHT = np.array([-0.55, -0.6, 0.58])
GLINT = np.array([-0.31, -0.34, 0.888])
BOUNCE = np.array([0.9, -0.2, 0.1])


def _view(facing: float) -> Field:
    """The matrix from model to view space, looking down at 30 degrees."""
    cos, sin = np.cos(np.radians(facing)), np.sin(np.radians(facing))
    ground = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return np.asarray(ground @ np.array([[1, 0, 0], [0, 0.5, 0.866], [0, -0.866, 0.5]]))


def _bounds(part: Solid | Limb, view: Field) -> tuple[Field, Field]:
    if isinstance(part, Limb):
        ends = part.ends @ view
        return ends.min(0) - max(part.radii), ends.max(0) + max(part.radii)
    axes = part.place.axes @ view
    reach = np.minimum(
        np.minimum(part.radii, part.half_sizes) @ abs(axes), np.sqrt(part.radii**2 @ axes**2)
    )
    return part.place.origin @ view - reach, part.place.origin @ view + reach


def _trace_limb(limb: Limb, view: Field, eye: Field) -> tuple[Field, Field]:
    start, end = limb.ends @ view
    axis, offset, (first, last) = end - start, eye - start, limb.radii
    flat = axis[:2] @ axis[:2] + 1e-6
    along = offset[..., :2] @ axis[:2] / flat
    aside = (offset[..., :2] ** 2).sum(-1) - along**2 * flat
    # A ray meets a tube that slopes towards the eye further up than where it passes the axis.
    radius = first + (last - first) * np.clip(along, 0, 1)
    along += np.sqrt(np.maximum(radius**2 - aside, 0) / (flat * (axis @ axis))) * axis[2]
    along = np.clip(along, 0, 1)
    radius = first + (last - first) * along
    normal = offset - along[..., None] * axis
    inside = radius**2 - (normal[..., :2] ** 2).sum(-1)
    normal[..., 2] = np.sqrt(np.maximum(inside, 0))
    return np.where(inside > 0, start[2] + along * axis[2] + normal[..., 2], FAR), normal


def _trace_solid(solid: Solid, view: Field, eye: Field) -> tuple[Field, Field]:
    axes = solid.place.axes @ view
    start, ray = (eye - solid.place.origin @ view) @ axes.T, axes[:, 2] + 1e-9
    squash = solid.radii**-2
    a, b, c = ray**2 @ squash, start @ (ray * squash), start**2 @ squash - 1
    root = np.sqrt(np.maximum(b * b - a * c, 0))
    faces = solid.half_sizes / abs(ray)
    fronts = faces - start / ray
    curved, flat = (root - b) / a, fronts.min(-1)
    depth = np.minimum(curved, flat)
    back = np.maximum((-root - b) / a, (fronts - 2 * faces).max(-1))
    normal = np.where(
        (curved < flat)[..., None],
        (start + depth[..., None] * ray) * squash,
        np.diag(np.sign(ray))[fronts.argmin(-1)],
    )
    return np.where(depth > back, depth, FAR), normal @ axes


def shoot(model: Model, facing: float, outline: Run = GREY) -> Picture:
    """A FRAME-sized sprite with the model's origin at ANCHOR."""
    view = _view(facing)
    bounds = np.array([_bounds(part, view) for part in model.parts])[..., 1::-1]
    low = np.floor(bounds.min((0, 1))).astype(int) - 1
    high = np.ceil(bounds.max((0, 1))).astype(int) + 1
    shape = tuple((high - low) * SAMPLES)
    y, x = (np.indices(shape) + 0.5) / SAMPLES + low[:, None, None]
    eye = np.stack([x, y, np.zeros(shape)], -1)

    depth, normal, owner = np.full(shape, FAR), np.zeros((*shape, 3)), np.zeros(shape, int)
    windows = ((bounds - low) * SAMPLES).astype(int)
    for number, part in enumerate(model.parts):
        (top, left), (bottom, right) = windows[number]
        box = np.s_[top : bottom + 1, left : right + 1]
        if isinstance(part, Limb):
            hit, facet = _trace_limb(part, view, eye[box])
        else:
            hit, facet = _trace_solid(part, view, eye[box])
        # The margin settles ties between parts that share a joint the same way on every machine.
        nearer = hit > depth[box] + 1e-4
        depth[box][nearer], normal[box][nearer], owner[box][nearer] = (
            hit[nearer],
            facet[nearer],
            number,
        )

    solid = depth > FAR
    owner, normal = owner[solid], normal[solid]
    normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
    point = np.stack([x[solid], y[solid], depth[solid]], -1)
    # Grit is fixed to each part, so it does not crawl as the part moves.
    roots = [p.ends[0] if isinstance(p, Limb) else p.place.origin for p in model.parts]
    cell = np.floor((point - (roots @ view)[owner])[:, :2] / 1.5 + 0.37)
    grain = chance(owner, *cell.T) * 2 - 1
    for number, mark in enumerate(model.marks, len(model.parts)):
        reach = mark.radius * (1 + grain * mark.ragged)
        owner[((point - mark.center @ view) ** 2).sum(-1) < reach**2] = number
    materials = [part.material for part in model.parts] + [mark.material for mark in model.marks]
    step, grit, gloss, contrast = np.array([material[1:5] for material in materials])[owner].T

    shadow = np.zeros(len(owner))
    padded = np.pad(depth, 12, constant_values=FAR)
    rows, columns = np.nonzero(solid)
    for down, right in [(-3, -2), (-6, -5), (-10, -9), (-3, 0), (0, 3), (3, 0), (0, -3)]:
        rise = padded[rows + 12 + down, columns + 12 + right] - point[:, 2]
        shadow += np.clip((rise - np.hypot(down, right) * 0.45) / 2, 0, 1) * 0.11
    lit = np.clip(normal @ LIGHT * 0.85 + 0.17, 0, 1) + np.clip(normal @ BOUNCE - 0.6, 0, 1) * 0.7
    steps = step + contrast * (1 - lit * (1 - shadow) + shadow * 0.3) + grain * grit
    steps -= gloss * np.clip(normal @ GLINT, 0, 1) ** 18
    both_runs = np.array([(m.run, m.shaded or m.run) for m in materials])
    start, length = both_runs[owner, (steps + grain * 2 > 6).astype(int)].T

    # A pixel takes the run that most of its samples have, and their mean shade.
    size = tuple(high - low)
    pixel = rows // SAMPLES * size[1] + columns // SAMPLES
    runs, first, which = np.unique(start, return_index=True, return_inverse=True)
    slot, slots = pixel * len(runs) + which, size[0] * size[1] * len(runs)
    votes = np.bincount(slot, minlength=slots).reshape(*size, -1)
    total = np.bincount(slot, steps, slots).reshape(*size, -1)
    mean = np.clip(total / np.maximum(votes, 1), 0, 14.4)
    indices = runs + np.floor((mean + 0.5) * length[first] / 16 + 1e-6)
    chosen = np.take_along_axis(indices, votes.argmax(-1)[..., None], -1)[..., 0]
    covered = votes.sum(-1) >= 4
    rim = np.roll(covered, 1, 0) | np.roll(covered, 1, 1)
    sprite = over(rim * np.uint8(outline.start + 14), (chosen * covered).astype(np.uint8))
    for center, pixels, normal in model.details:
        if (normal @ view)[2] < 0.3:
            continue
        right, down, near = center @ view
        top, left = np.floor((down, right) - low - np.divide(pixels.shape, 2) + 0.5).astype(int)
        box = np.s_[top : top + len(pixels), left : left + pixels.shape[1]]
        front = depth[1::SAMPLES, 1::SAMPLES][box]
        sprite[box] = over(sprite[box], pixels * ((front > FAR) & (front < near + 3.5)))
    return np.pad(sprite, np.transpose([low + ANCHOR, np.subtract(FRAME, high + ANCHOR)]))
