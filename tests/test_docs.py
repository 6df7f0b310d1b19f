"""The manual's code runs, and its links lead somewhere."""

import re
from pathlib import Path

import pygame
import pytest

import retroblood as rb

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


def blocks_of(page):
    return re.findall(r"^```python\n(.*?)^```", TEXTS[page], re.DOTALL | re.MULTILINE)


def a_game():
    """What the README takes the reader's game to have."""
    screen = pygame.display.set_mode((320, 240))
    map_image = pygame.Surface((640, 480))
    map_image.fill((90, 90, 90))
    hero, enemy, bullet = (pygame.sprite.Sprite() for _ in range(3))
    hero.pos, enemy.pos, bullet.vel = (90, 100), (150, 100), (5, 0)
    wall_rects, camera, dt = [pygame.Rect(250, 0, 20, 200)], (0, 0), 0.2
    return locals()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda p: p.name)
def test_the_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pygame.init()
    names = a_game() if page.name == "README.md" else {}
    for block in blocks_of(page):
        exec(compile(block, str(page), "exec"), names)
    if page.name == "README.md":
        assert any(pygame.image.tobytes(names["screen"], "RGB"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", TEXTS[page], flags=re.DOTALL | re.MULTILINE)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in TEXTS[PAGES[0]]] == []


def test_the_api_page_names_everything_public():
    members = [name for name in vars(rb.Blood) if not name.startswith("_")]
    text = TEXTS[ROOT / "docs" / "api.md"]
    assert [name for name in rb.__all__ + members if not re.search(rf"`\.?{name}\b", text)] == []
    assert all(getattr(rb, name) for name in rb.__all__)
