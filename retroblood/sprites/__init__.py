"""Stains on sprites, deaths and bone chips."""
