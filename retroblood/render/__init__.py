"""Store and drops to pixels: the only room that writes to a game's surface."""
