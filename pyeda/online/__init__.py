"""Online parameter learning: update rules, divergences and the convergence protocol.

Names load on first use, so that `pyeda update` does not wait for pandas.
"""

import importlib
from typing import Any

_NAMES = {
    "learner": ["Learner", "load_learner", "starting_network"],
    "rules": ["AdaptiveEM", "BayesianCounting", "DecayingEM", "VotingEM"],
    "batch": ["BatchEM"],
    "intervals": ["ImpreciseDirichlet"],
    "divergence": ["kl_divergence"],
    "classifier": ["Classifier", "NaiveBayes"],
    "protocol": ["compare", "converge"],
    "trends": ["Convergence"],
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'pyeda.online' has no attribute {name!r}")
    return getattr(importlib.import_module(f"pyeda.online.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
