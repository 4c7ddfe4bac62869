"""Hierarchical if-and-only-if: each aligned block of 1, 2, 4, … equal bits is worth its length.

The optimum is n(log₂ n + 1), at all zeros and at all ones.
"""

import numpy as np

from pyeda.eda.objective import Problem


def hiff(solutions: np.ndarray) -> np.ndarray:
    ones, length = solutions.astype(np.int16), 1
    total = np.full(len(solutions), solutions.shape[1])
    while ones.shape[1] > 1:
        ones, length = ones[:, ::2] + ones[:, 1::2], 2 * length
        total += length * ((ones == 0) | (ones == length)).sum(axis=1)
    return total


def make(n: int) -> Problem:
    if n.bit_count() != 1:
        raise ValueError(f"n must be a power of two, not {n}")
    return Problem(hiff, n, optimum=n * n.bit_length())
