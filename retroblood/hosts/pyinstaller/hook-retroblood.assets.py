"""Bundles the package's own palettes and art, for a game that imports `retroblood.assets`."""

from retroblood.assets import PALETTES, TILES

datas = [(str(folder), f"retroblood/data/{folder.name}") for folder in (PALETTES, TILES)]
