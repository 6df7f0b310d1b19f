"""Retro, palette-indexed blood for tile-based pygame games."""

from retroblood.errors import Error

__all__ = ["Error"]
