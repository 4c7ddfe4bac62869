"""Checkerboard (Echegoyen, Lozano, Santana and Larrañaga 2007, section V-A).

On an s × s grid, each inner cell earns 1 for each of its four neighbours that differs from it.
The optimum is 4(s − 2)².
"""

import math

from pyeda.eda.additive import Additive
from pyeda.eda.objective import Problem


def make(n: int) -> Problem:
    side = math.isqrt(n)
    if side * side != n or side < 3:
        raise ValueError(f"n must be a square of at least 9, not {n}")
    inner = [row * side + column for row in range(1, side - 1) for column in range(1, side - 1)]
    pairs = [(cell, cell + step) for cell in inner for step in (-side, -1, 1, side)]
    return Additive(pairs, [0, 1, 1, 0]).problem(n, optimum=len(pairs))
