"""Random search: every generation is uniform."""

import numpy as np

from pyeda.eda.algorithms.base import Algorithm


class RandomSearch(Algorithm):
    def propose(self) -> np.ndarray:
        return self.uniform(self.population - 1)
