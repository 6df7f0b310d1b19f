"""Draw the pictures in docs/hooking.md: the middle of each example after a short fight."""

from autoplay import play
from pictures import IMAGES, to_pillow

# name: frames to play, and the part of the screen to keep
SHOTS = {
    "big_map": (244, (200, 160, 560, 315)),
    "chunky": (604, (200, 100, 560, 315)),
    "scrolling": (304, (200, 110, 560, 315)),
    "isometric": (334, (200, 150, 560, 315)),
    "platformer": (334, (440, 560, 560, 315)),
    "eight_bit": (244, (200, 130, 560, 315)),
}


def main() -> None:
    for name, (frames, area) in SHOTS.items():
        part = play(name, frames)["screen"].subsurface(area)
        to_pillow(part).save(IMAGES / f"hook-{name}.png", optimize=True)


if __name__ == "__main__":
    main()
