"""Exact Bayesian-network learning, EBNA and online parameter learning.

Names load on first use, so that the command line starts quickly.
"""

from pyeda.lazy import lazy_names

_NAMES = {
    "data": ["read_data", "write_data"],
    "network": ["Network", "random_network", "read_network", "structural_hamming_distance"],
    "structure": [
        "arc_confidence",
        "best_structures",
        "learn_structure",
        "local_scores",
        "read_scores",
        "score_structure",
    ],
    "eda": ["EBNA", "Problem", "optimize", "problem"],
    "online": ["Learner", "NaiveBayes", "VotingEM", "converge", "kl_divergence", "load_learner"],
}
__all__ = sorted(name for names in _NAMES.values() for name in names)
__getattr__ = lazy_names(__name__, _NAMES)


def __dir__() -> list[str]:
    return __all__
