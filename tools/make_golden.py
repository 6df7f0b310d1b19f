"""Write the tests' golden images again. Look at each before you commit it."""

import os
import sys
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from golden_scenes import FOLDER, NAMES, draw

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in NAMES:
        pygame.image.save(draw(name), FOLDER / f"{name}.png")
