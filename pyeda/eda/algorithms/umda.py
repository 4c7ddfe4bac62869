"""The univariate marginal distribution algorithm: EBNA with a network that has no arcs."""

from typing import Any

import numpy as np

from pyeda.data import Table
from pyeda.eda.algorithms.ebna import EBNA
from pyeda.eda.checks import Seed


def no_arcs(table: Table, previous: np.ndarray) -> np.ndarray:
    return np.zeros_like(previous)


class UMDA(EBNA):
    def __init__(self, n: int, population: int, seed: Seed = None, **options: Any) -> None:
        super().__init__(n, population, no_arcs, seed, **options)
