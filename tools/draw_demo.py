"""Draw the picture in docs/demo.md."""

import pygame
from pictures import IMAGES, to_pillow
from PIL import Image

from retroblood.demo.app import App
from retroblood.demo.choices import Choices

PICTURE = IMAGES / "lab.png"


def main() -> None:
    app = App(Choices(), 3, size=(1200, 720))
    app.shows_help, app.divider.share = False, 0.1
    scene = app.scene
    scene.respawns = False
    zombie, brute, skeleton = scene.monsters[:3]
    cues = {
        10: lambda: scene.kill(zombie.pos),
        40: lambda: scene.kill(skeleton.pos),
        90: lambda: scene.throw(scene.at(2.4, 5), scene.at(2.4, 2)),
        200: lambda: scene.click(scene.at(5, 2)),
        300: lambda: scene.click(scene.at(4.4, 5.4)),
        330: lambda: scene.kill(brute.pos),
        400: lambda: scene.splash(scene.at(3, 5.4), pygame.Vector2(0, -1)),
    }
    clock = pygame.time.Clock()
    for frame in range(416):
        cues.get(frame, lambda: None)()
        clock.tick(60)  # in real time, so that the costs on the panel are true
        app.frame(1 / 60)
    image = to_pillow(app.window)
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        PICTURE, optimize=True
    )


if __name__ == "__main__":
    main()
