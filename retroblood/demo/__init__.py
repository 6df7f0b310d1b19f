"""The demo, and the viewer for a Tiled map."""
