"""Optimisation with EBNA and its rivals, and benchmark problems.

Names load on first use, so that a workflow job imports, and depends on, only what it runs.
"""

import importlib
from typing import Any

_NAMES = {
    "algorithms.base": ["Algorithm"],
    "algorithms.ebna": ["EBNA"],
    "algorithms.mixing": ["NetworkMixing"],
    "algorithms.stepwise": ["Stepwise"],
    "algorithms.umda": ["UMDA"],
    "algorithms.tree": ["ChowLiu"],
    "algorithms.genetic": ["GeneticAlgorithm"],
    "algorithms.random_search": ["RandomSearch"],
    "algorithms.gomea": ["GOMEA"],
    "catalogue": ["source_files"],
    "objective": ["Problem", "problem"],
    "evaluation": ["ObjectiveError"],
    "iohanalyzer": ["write_iohanalyzer"],
    "optimizer": ["Interrupted", "optimize"],
    "result": ["Run"],
    "plain": ["PlainRun", "make_algorithm", "run_plain"],
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
