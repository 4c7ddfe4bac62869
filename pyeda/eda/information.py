"""Entropies of pairs of variables, and the dependence that they show."""

import numpy as np

_UNIT = 2**24


def _n_log_n(rows: int) -> np.ndarray:
    """Rounded, so that sums are exact and equal entropies tie on every machine."""
    counts = np.arange(rows + 1)
    return np.round(counts * np.log(np.maximum(counts, 1)) * _UNIT).astype(np.int64)


def joint_entropies(solutions: np.ndarray, arities: np.ndarray) -> np.ndarray:
    """H(X_i, X_j) in nats; the diagonal holds H(X_i)."""
    rows = len(solutions)
    n_log_n = _n_log_n(rows)
    indicators = [(solutions == state).astype(np.float32) for state in range(arities.max())]
    total = np.zeros((len(arities), len(arities)), np.int64)
    for some in indicators:
        for others in indicators:
            total += n_log_n[(some.T @ others).astype(np.intp)]
    return (n_log_n[rows] - total) / (rows * _UNIT)


def mutual_information(joint: np.ndarray) -> np.ndarray:
    alone = joint.diagonal()
    return alone[:, None] + alone[None, :] - joint


def pair_dependence(solutions: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """I(X; Y) / H(X, Y), from 0 to 1, for the pairs of variables first[i] and second[i]."""
    columns = np.ascontiguousarray(solutions.T, np.uint16)
    alone, joint = _entropies(columns), _entropies(columns[first] << 8 | columns[second])
    return (alone[first] + alone[second] - joint) / np.maximum(joint, 1)


def _entropies(columns: np.ndarray) -> np.ndarray:
    """Of each row, in some fixed unit. Sorting counts states however many there may be."""
    ordered, n_log_n = np.sort(columns, axis=1), _n_log_n(columns.shape[1])
    opens_run = np.ones(columns.shape, bool)
    opens_run[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(opens_run)
    terms = np.zeros(columns.shape, np.int64)
    terms.flat[starts] = n_log_n[np.diff(starts, append=columns.size)]
    return n_log_n[-1] - terms.sum(axis=1)
