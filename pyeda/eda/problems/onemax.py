"""OneMax: the number of ones (Echegoyen, Lozano, Santana and Larrañaga 2007, eq. 3)."""

import numpy as np

from pyeda.eda.objective import Problem


def onemax(solutions: np.ndarray) -> np.ndarray:
    return solutions.sum(axis=1, dtype=np.uint16)


def make(n: int) -> Problem:
    return Problem(onemax, n, optimum=n, interactions=np.zeros((n, n), bool), takes_bytes=True)
