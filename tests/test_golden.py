import pygame
import pytest
from golden_scenes import FOLDER, NAMES, draw
from playing import rgb


@pytest.mark.parametrize("name", NAMES)
def test_the_picture_is_exactly_the_golden_one(name):
    drawn, golden = draw(name), pygame.image.load(FOLDER / f"{name}.png")
    differing = int((rgb(drawn) != rgb(golden)).any(2).sum())
    if differing:
        both = pygame.Surface((2 * drawn.width, drawn.height), depth=32)
        both.blits([(golden, (0, 0)), (drawn, (drawn.width, 0))])
        pygame.image.save(pygame.transform.scale_by(both, 3), FOLDER / f"{name}.diff.png")
    assert not differing, f"see {name}.diff.png: golden on the left, drawn on the right"
