"""Write the tests' golden images again. Look at each before you commit it."""

import sys
from pathlib import Path

import pygame

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from golden_scenes import FOLDER, SCENES

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, draw in SCENES.items():
        pygame.image.save(draw(), FOLDER / f"{name}.png")
