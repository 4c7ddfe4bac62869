"""Optimisation with EBNA and its rivals, and benchmark problems.

Names load on first use, so that a workflow job imports, and depends on, only what it runs.
"""

from pyeda.lazy import lazy_names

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
__all__ = sorted(name for names in _NAMES.values() for name in names)
__getattr__ = lazy_names(__name__, _NAMES)


def __dir__() -> list[str]:
    return __all__
