"""Listing a problem's parent sets, with a cache if there is one."""

import os
from pathlib import Path

from pyeda._native.scoring import ParentSets, Scorer
from pyeda.structure.budget import Budget
from pyeda.structure.problem import Problem


def list_parent_sets(
    problem: Problem, scorer: Scorer, budget: Budget, cache: str | os.PathLike[str] | None
) -> ParentSets:
    """The lists have `unscored` if the budget ran out first."""
    if cache is None:
        return scorer.parent_sets(problem.constraints, budget)
    from pyeda.structure.cache import ScoreCache

    return ScoreCache(Path(cache), problem, scorer, budget).whole()
