"""The univariate marginal distribution algorithm: EBNA with a network that has no arcs."""

import numpy as np

from pyeda.data import Table
from pyeda.eda.algorithms.fixed import FixedLearnerEBNA


def no_arcs(table: Table, previous: np.ndarray) -> np.ndarray:
    return np.zeros_like(previous)


class UMDA(FixedLearnerEBNA):
    fixed_learner = staticmethod(no_arcs)
