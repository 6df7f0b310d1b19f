"""Whether blood keeps its colour through palettes, monsters' tables and shadow."""

from retroblood.palette.survival.check import check_survival
from retroblood.palette.survival.results import Failure, Fix, Survival

__all__ = ["Failure", "Fix", "Survival", "check_survival"]
