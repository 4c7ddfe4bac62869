"""The exact learner: list the parent sets, search them, and do well when cut short."""

import os
from pathlib import Path

from pyeda._native.local import Found
from pyeda._native.scoring import ParentSets, Scorer
from pyeda._native.search import search
from pyeda.structure.attempt import Attempt
from pyeda.structure.listing import list_parent_sets
from pyeda.structure.lists import held_bytes
from pyeda.structure.problem import Problem

# Each stage's share of the time that is left when it starts.
SCORING_SHARE = 0.85
SEARCH_SHARE = 0.98


def learn_exactly(
    attempt: Attempt, engine: str, prune: bool, cache: str | os.PathLike[str] | None
) -> None:
    task, source, budget = attempt.task, attempt.source, attempt.budget
    if budget.timed:
        attempt.climb()  # whatever follows, the answer is no worse than Algorithm B's
    if isinstance(source, Scorer):
        assert isinstance(task, Problem)
        if not budget.timed:
            task.refuse_if_hopeless()
        lists = list_parent_sets(task, source, budget.begin("scoring", SCORING_SHARE), cache)
    else:
        lists = source
    if lists.unscored is not None:
        attempt.cut_short()
        _make_do(attempt, lists)
        return
    folder = None if cache is None else Path(cache, "search")
    if not _search(attempt, lists, SEARCH_SHARE, engine, prune, folder):
        if engine != "heuristic" or budget.overdue:
            attempt.cut_short()
        attempt.climb(attempt.tabu())


def _search(
    attempt: Attempt,
    lists: ParentSets,
    share: float,
    engine: str,
    prune: bool = True,
    folder: Path | None = None,
) -> bool:
    control = attempt.budget.begin("searching", share, held_bytes(lists))
    solution = search(lists, control, engine=engine, prune=prune, folder=folder)
    found = Found(lists.sets.take(solution.choice, axis=0), solution.score)
    if solution.score == solution.bound:
        # Among equal networks, the proof's is the one that does not depend on the time limit.
        attempt.best, attempt.bound = found, solution.bound
        return True
    attempt.offer(found)
    attempt.tighten(solution.bound)
    return False


def _make_do(attempt: Attempt, lists: ParentSets) -> None:
    """Scoring did not finish, so no proof is to be had: spend what is left on a good network."""
    attempt.climb(attempt.tabu(), 0.4)
    _search(attempt, lists, 0.7, "heuristic")
    attempt.climb(attempt.tabu())
