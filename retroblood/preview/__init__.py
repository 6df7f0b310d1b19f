"""The preview sheet. It sits above `Blood`, because the pool on it is the library's own."""

from retroblood.preview.sheet import preview_remap

__all__ = ["preview_remap"]
