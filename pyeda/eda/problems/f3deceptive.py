"""Deceptive blocks of three bits (Echegoyen, Lozano, Santana and Larrañaga 2007, eq. 4).

The optimum is n/3, at all ones.
"""

from pyeda.eda.additive import unitation_blocks
from pyeda.eda.objective import Problem


def make(n: int) -> Problem:
    return unitation_blocks(n, by_ones=[9, 8, 0, 10], divisor=10)
