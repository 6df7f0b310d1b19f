import runpy
import shutil

from retroblood import assets
from retroblood.hosts.pyinstaller import hook_dirs


def test_the_hook_puts_the_art_where_a_frozen_game_looks(tmp_path):
    (folder,) = hook_dirs()
    for source, target in runpy.run_path(f"{folder}/hook-retroblood.assets.py")["datas"]:
        shutil.copytree(source, tmp_path / target)
    frozen = runpy.run_path(shutil.copy(assets.__file__, tmp_path / "retroblood"))
    assert (frozen["TILES"] / "hero.png").is_file()
    assert (frozen["PALETTES"] / "crypt.pal").is_file()
    assert frozen["TILES"].is_relative_to(tmp_path)
