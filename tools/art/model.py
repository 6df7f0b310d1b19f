"""Small 3D models built of simple solids. Coordinates are (forward, right, up), in pixels."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .palettes import Run
from .raster import Field, Picture

UNBOUNDED = 1000.0


class Material(NamedTuple):
    """A run, the step it has in full light, and how its surface breaks that up."""

    run: Run
    step: float
    grit: float = 0.6
    gloss: float = 0.0
    # How many steps darker it is on the side away from the light.
    contrast: float = 7.5
    # A duller run that takes over in the shade.
    shaded: Run | None = None


@dataclass(frozen=True)
class Place:
    """A position with axes of its own, which are the rows of `axes`."""

    origin: Field = field(default_factory=lambda: np.zeros(3))
    axes: Field = field(default_factory=lambda: np.eye(3))

    def __call__(self, forward: float = 0, right: float = 0, up: float = 0) -> Field:
        return np.asarray(self.origin + np.array([forward, right, up]) @ self.axes)

    def moved(self, forward: float = 0, right: float = 0, up: float = 0) -> Place:
        return Place(self(forward, right, up), self.axes)

    def turned(self, yaw: float = 0, pitch: float = 0, roll: float = 0) -> Place:
        """Turned right, then bowed forward, then tipped right, in degrees."""
        axes = self.axes.copy()
        for degrees, (a, b) in ((yaw, (0, 1)), (pitch, (2, 0)), (roll, (2, 1))):
            cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            axes[a], axes[b] = axes[a] * cos + axes[b] * sin, axes[b] * cos - axes[a] * sin
        return Place(self.origin, axes)


class Solid(NamedTuple):
    """What lies inside both an ellipsoid and a box about one place."""

    place: Place
    radii: Field
    half_sizes: Field
    material: Material


class Limb(NamedTuple):
    """A ball swept from one point and radius to another."""

    ends: Field
    radii: tuple[float, float]
    material: Material


class Mark(NamedTuple):
    """Paint on whatever surface is within `radius` of a point."""

    center: Field
    radius: float
    material: Material
    ragged: float


class Detail(NamedTuple):
    """Pixels placed one by one, as a face is too small to survive shading. 0 leaves one alone."""

    center: Field
    pixels: Picture
    facing: Field


@dataclass
class Model:
    parts: list[Solid | Limb] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)

    def egg(
        self, place: Place, radii: ArrayLike, material: Material, within: ArrayLike = UNBOUNDED
    ) -> None:
        """An ellipsoid, cut flat `within` these distances of its middle."""
        self.parts.append(
            Solid(place, np.full(3, radii, float), np.full(3, within, float), material)
        )

    def box(self, place: Place, half_sizes: ArrayLike, material: Material) -> None:
        self.egg(place, UNBOUNDED, material, half_sizes)

    def limb(self, points: list[Field], radii: list[float], material: Material) -> None:
        """A tube through the points, with a radius at each."""
        for i in range(len(points) - 1):
            self.parts.append(Limb(np.array(points[i : i + 2]), (radii[i], radii[i + 1]), material))

    def mark(self, center: Field, radius: float, material: Material, ragged: float = 0) -> None:
        self.marks.append(Mark(center, radius, material, ragged))
