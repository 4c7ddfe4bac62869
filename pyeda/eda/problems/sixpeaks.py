"""SixPeaks: FourPeaks with a low threshold t, by default n/10.

It has four optima of 2n − t − 1, and two local ones at all zeros and all ones.
"""

from pyeda.eda.objective import Problem
from pyeda.eda.problems import fourpeaks


def make(n: int, t: int | None = None) -> Problem:
    return fourpeaks.make(n, n // 10 if t is None else t)
