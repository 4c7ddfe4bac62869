"""The univariate marginal distribution algorithm: EBNA with a network that has no arcs."""

import numpy as np

from pyeda.data import Table
from pyeda.eda.algorithms.ebna import EBNA
from pyeda.eda.checks import Arities, Seed
from pyeda.eda.operators import Replacement, Selection


def no_arcs(table: Table, previous: np.ndarray) -> np.ndarray:
    return np.zeros_like(previous)


class UMDA(EBNA):
    def __init__(
        self,
        n: int,
        population: int,
        seed: Seed = None,
        *,
        arities: Arities = 2,
        selection: str | Selection = "truncation",
        replacement: str | Replacement = "elitist",
        prior: float = 1.0,
    ) -> None:
        super().__init__(
            n,
            population,
            no_arcs,
            seed,
            arities=arities,
            selection=selection,
            replacement=replacement,
            prior=prior,
        )
