"""Listing a problem's parent sets, through the disk if there is a cache or too little memory."""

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
        lists = scorer.parent_sets(problem.constraints, budget)
        if lists.unscored is None or budget.halted:
            return lists
    import tempfile

    from pyeda.structure.cache import ScoreCache

    if cache is not None:
        return ScoreCache(Path(cache), problem, scorer, budget).whole()
    with tempfile.TemporaryDirectory(prefix="pyeda-") as folder:
        return ScoreCache(Path(folder), problem, scorer, budget).in_shards() or lists
