"""Draw the same fight on many floors, to judge the look.

python tools/contact_sheet.py FOLDER [--corpus FOLDER_OF_OTHER_ART]
"""

import argparse
from pathlib import Path

import pygame
from contact import sets
from contact.fight import SECONDS, stage
from pictures import start_pygame

PANEL = (640, 448)
PALETTE_NAMES = ("crypt", "ossuary", "caves", "furnace")


def sheet(panels: dict[str, pygame.Surface], columns: int) -> pygame.Surface:
    """Each panel is enlarged by a whole number, and cropped."""
    rows = -(-len(panels) // columns)
    page = pygame.Surface((columns * PANEL[0], rows * PANEL[1]), depth=32)
    font = pygame.Font(None, 22)
    for number, (name, panel) in enumerate(panels.items()):
        panel = pygame.transform.scale_by(panel.convert(32), -(-PANEL[0] // panel.width))
        crop = pygame.Rect((0, 0), PANEL).move_to(center=panel.get_rect().center)
        corner = number % columns * PANEL[0], number // columns * PANEL[1]
        page.blit(panel, corner, crop)
        page.blit(font.render(f" {name} ", True, "white", "black"), corner)
    return page


def fights(*places: sets.Set) -> dict[str, pygame.Surface]:
    return {place.name: stage(place) for place in places}


def own_sheets() -> dict[str, pygame.Surface]:
    crypt, room = sets.isometric(indexed=True), sets.top_down(32)
    kinds = {kind: stage(room, kind=kind) for kind in ("red", "green", "blue", "black", "yellow")}
    looks = {look: stage(room, look=look) for look in ("painted", "glossy", "grim", "thick")}
    palettes = fights(*(sets.isometric(32, name, indexed=True) for name in PALETTE_NAMES))
    pages = {
        "palettes": sheet(palettes, 2),
        "states": sheet({state: stage(crypt, state) for state in SECONDS}, 2),
        "kinds": sheet(kinds | fights(sets.flat((170, 160, 120))), 3),
        "looks": sheet(looks, 2),
    }
    for view in (sets.top_down, sets.isometric, sets.side):
        pages[f"sizes-{view.__name__}"] = sheet(fights(*map(view, (8, 16, 32, 128))), 2)
    return pages


def corpus_sheet(corpus: Path) -> pygame.Surface:
    doom = corpus / "art" / "freedoom"
    pairs = (
        ("rrock13", "brick1"),
        ("flat1_1", "stonew1"),
        ("flat5_7", "wall48_2"),
        ("blood1", "brick"),
    )
    places = [sets.textured(doom / f"flats/{a}.png", doom / f"patches/{b}.png") for a, b in pairs]
    places.append(sets.kenney(corpus / "art" / "kenney-iso-dungeon"))
    places.append(
        sets.tiled_map(corpus / "maps/tiled/orthogonal-outside.tmx", (60, 40), (320, 224))
    )
    return sheet(fights(*places), 3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", type=Path, help="Freedoom, Kenney and Tiled's example art")
    args = parser.parse_args()
    start_pygame()
    pages = own_sheets() | ({"corpus": corpus_sheet(args.corpus)} if args.corpus else {})
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, page in pages.items():
        pygame.image.save(page, args.folder / f"{name}.png")
