"""The demo and its lab: a small game on the public API, and a viewer for Tiled maps."""
