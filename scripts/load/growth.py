"""Tells a leak from noise in a series of evenly spaced samples."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple


class Trend(NamedTuple):
    early: float
    late: float
    peak: float

    def grew(self, allowance: float) -> bool:
        return self.late - self.early > allowance


def trend(samples: Sequence[float]) -> Trend:
    """Compares the second quarter with the last. The first is warm-up, in which caches fill.

    Medians pass over bursts and saw teeth. A steady leak shows as half of all that it leaked.
    """
    quarter = len(samples) // 4
    if not quarter:
        raise ValueError("A trend needs four samples")
    return Trend(median(samples[quarter : 2 * quarter]), median(samples[-quarter:]), max(samples))
