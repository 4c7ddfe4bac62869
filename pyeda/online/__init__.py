"""Online parameter learning: update rules, divergences and the convergence protocol.

Names load on first use, so that `pyeda update` does not wait for pandas.
"""

from pyeda.lazy import lazy_names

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
__all__ = sorted(name for names in _NAMES.values() for name in names)
__getattr__ = lazy_names(__name__, _NAMES)


def __dir__() -> list[str]:
    return __all__
