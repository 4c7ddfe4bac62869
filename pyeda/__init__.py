"""Exact Bayesian-network learning, EBNA and online parameter learning.

Names load on first use, so that the command line starts quickly.
"""

import importlib
from typing import Any

_NAMES = {
    "data": ["read_data"],
    "network": ["Network", "read_network"],
    "structure": ["learn_structure", "score_structure"],
    "eda": ["EBNA", "optimize", "problem"],
    "online": ["VotingEM", "kl_divergence"],
}
_PACKAGE_OF = {name: package for package, names in _NAMES.items() for name in names}
__all__ = sorted(_PACKAGE_OF)


def __getattr__(name: str) -> Any:
    if name in _NAMES:
        return importlib.import_module(f"pyeda.{name}")
    if name not in _PACKAGE_OF:
        raise AttributeError(f"module 'pyeda' has no attribute {name!r}")
    value = getattr(importlib.import_module(f"pyeda.{_PACKAGE_OF[name]}"), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return __all__
