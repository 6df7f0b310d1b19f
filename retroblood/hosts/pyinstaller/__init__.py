"""PyInstaller finds the hook in this folder through the package's `pyinstaller40` entry point."""

from pathlib import Path


def hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
