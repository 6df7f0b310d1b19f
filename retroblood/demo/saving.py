"""Writing files into the working folder without replacing any."""

import copy
import itertools
import os
from pathlib import Path

from retroblood.demo.choices import Choices


def unused_path(stem: str, suffix: str) -> Path:
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in itertools.count(1))
    return Path(next(name for name in names if not os.path.lexists(name))).absolute()


def save_settings(choices: Choices) -> Path:
    config, path = copy.copy(choices.config), unused_path("blood", ".toml")
    if config.look == "anatomy":  # a view for the lab, which no game wants to load
        config.look = choices.look_under_anatomy
    config.save(path)
    return path
