"""The generators of everything in palettes/ and tiles/."""
