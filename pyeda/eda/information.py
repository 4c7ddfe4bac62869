"""Entropies of pairs of variables, for the algorithms that learn a tree."""

import numpy as np

_UNIT = 2**24


def joint_entropies(solutions: np.ndarray, arities: np.ndarray) -> np.ndarray:
    """H(X_i, X_j) in nats; the diagonal holds H(X_i)."""
    rows = len(solutions)
    counts = np.arange(rows + 1)
    # Rounded, so that sums are exact and equal entropies tie on every machine.
    n_log_n = np.round(counts * np.log(np.maximum(counts, 1)) * _UNIT).astype(np.int64)
    indicators = [(solutions == state).astype(np.float32) for state in range(arities.max())]
    total = np.zeros((len(arities), len(arities)), np.int64)
    for some in indicators:
        for others in indicators:
            total += n_log_n[(some.T @ others).astype(np.intp)]
    return (n_log_n[rows] - total) / (rows * _UNIT)


def mutual_information(joint: np.ndarray) -> np.ndarray:
    alone = joint.diagonal()
    return alone[:, None] + alone[None, :] - joint
