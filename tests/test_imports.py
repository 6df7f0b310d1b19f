"""An import takes many frames' time, so a game must not pay for those that it has no use for."""

import subprocess
import sys

import pytest

UNUSED = ("numpy.ma", "PIL", "rich", "xml", "tomllib")
GAME = """
import io, sys, pygame, retroblood as rb
from retroblood.assets import PALETTES, TILES

view, depth = sys.argv[1], int(sys.argv[2])
palette = rb.Palette.load(PALETTES / "crypt.pal")
tile = (64, 32) if view == "isometric" else 32
grid = [[x in (0, 7) or y == 7 for x in range(8)] for y in range(8)]
level = rb.Level.from_grid(grid, tile, view=view)
blood = rb.Blood(level, palette=palette, lights=rb.LightTable.from_runs(palette), seed=1)
screen, middle = pygame.Surface((512, 256), depth=depth), level.to_pixel((4, 4))
if depth == 8:
    screen.set_palette(palette.colors.tolist())
zombie = pygame.image.load(TILES / "zombie.png").subsurface(0, 0, 96, 96)
crate = blood.prop(pygame.Rect(middle[0] + 10, middle[1] - 20, 20, 40))
for style in ("burst", "behead", "split", "strips"):
    blood.kill(middle, (1, 0), death=rb.Death(zombie, style))
for _ in range(20):
    blood.update(0.1)
    screen.fill("gray")
    blood.draw_stains(screen, light=1)
    blood.draw_drops(screen)
    crate.draw(screen)
    screen.fill("gray")
    pieces = blood.by_tile(screen, scale=0.7)
    for number in range(64):
        pieces.floor(divmod(number, 8))
file = io.BytesIO()
blood.save(file)
blood.load(io.BytesIO(file.getvalue()))
print(*sys.modules)
"""


@pytest.mark.parametrize(("view", "depth"), [("top-down", 8), ("isometric", 32), ("side", 32)])
def test_a_game_imports_nothing_that_it_does_not_use(view, depth):
    command = [sys.executable, "-c", GAME, view, str(depth)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    imported = run.stdout.split()
    assert "retroblood.motion.saves" in imported
    assert [name for name in UNUSED if name in imported] == []
