"""What a game can ask about its blood."""

from retroblood.stats.counts import Stats, stats_of
from retroblood.stats.sample import Sample, sample_at

__all__ = ["Sample", "Stats", "sample_at", "stats_of"]
