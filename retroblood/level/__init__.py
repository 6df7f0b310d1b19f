"""Geometry: projections, walls, water, pits, ray casts and Tiled maps. Knows nothing of blood."""

from retroblood.level.level import Level
from retroblood.level.regions import Polygon, Tiles

__all__ = ["Level", "Polygon", "Tiles"]
