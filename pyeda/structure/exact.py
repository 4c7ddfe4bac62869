"""The exact learner: list the parent sets, search them, and do well when cut short."""

import os
import time
from pathlib import Path

from pyeda._native.local import Found
from pyeda._native.scoring import ParentSets, Scorer
from pyeda._native.search import search
from pyeda.structure.attempt import ENDLESS, Attempt
from pyeda.structure.listing import list_parent_sets
from pyeda.structure.lists import held_bytes, upper_bound
from pyeda.structure.problem import Problem

# Each stage's share of the time that is left when it starts.
SCORING_SHARE, LEAST_SCORING_SHARE = 0.9, 0.5
SEARCH_SHARE = 0.98
RESERVED_WALKS = 10


def learn_exactly(
    attempt: Attempt, engine: str, prune: bool, cache: str | os.PathLike[str] | None
) -> None:
    budget = attempt.budget
    share = _head_start(attempt) if budget.timed or budget.watched else 1.0
    lists = _parent_sets(attempt, share, cache)
    if lists.unscored is not None:
        attempt.cut_short()
        _make_do(attempt, lists)
        return
    folder = None if cache is None else Path(cache, "search")
    _search(attempt, lists, SEARCH_SHARE, engine, prune, folder)
    if not attempt.proved:
        if engine != "heuristic" or budget.overdue:
            attempt.cut_short()
        attempt.climb(attempt.tabu())


def _head_start(attempt: Attempt) -> float:
    """A network to fall back on: Algorithm B's, and one tabu walk from there.

    Returns the share for scoring, which is less where local search needs much time to get going.
    """
    started = time.monotonic()
    attempt.climb(attempt.tabu(restarts=0))
    now = time.monotonic()
    reserve = RESERVED_WALKS * (now - started) / max(attempt.budget.end - now, 1e-9)
    return min(max(1 - reserve, LEAST_SCORING_SHARE), SCORING_SHARE)


def _parent_sets(
    attempt: Attempt, share: float, cache: str | os.PathLike[str] | None
) -> ParentSets:
    problem, scorer, budget = attempt.task, attempt.source, attempt.budget
    if not isinstance(scorer, Scorer):
        return scorer
    assert isinstance(problem, Problem)
    if not budget.timed:
        problem.refuse_if_hopeless()
    if budget.watched:
        attempt.tighten(upper_bound(problem.unexamined(scorer)))
    budget.begin("scoring", share, may_give_up=True)
    try:
        return list_parent_sets(problem, scorer, budget, cache)
    except MemoryError:  # the table itself has taken it all
        return problem.unexamined(scorer)


def _search(
    attempt: Attempt,
    lists: ParentSets,
    share: float,
    engine: str,
    prune: bool = True,
    folder: Path | None = None,
) -> Found:
    control = attempt.budget.begin("searching", share, held_bytes(lists))
    solution = search(lists, control, engine=engine, prune=prune, folder=folder)
    found = Found(lists.sets.take(solution.choice, axis=0), solution.score)
    attempt.offer(found)
    attempt.tighten(solution.bound)
    return found


def _make_do(attempt: Attempt, lists: ParentSets) -> None:
    """Scoring did not finish, so no proof is to be had: spend what is left on a good network.

    The lists hold the small parent sets. The best ordering for them is a start that changing single
    arcs rarely reaches, and tabu search then finds the larger families.
    """
    attempt.tighten(upper_bound(lists))
    attempt.climb(attempt.tabu(), 0.6)
    if not attempt.budget.spent:
        ordered = _search(attempt, lists, 0.4, "heuristic")
        attempt.climb_from(ordered, attempt.tabu(), 0.7)
    if attempt.stopped == "time" and not attempt.budget.spent:
        attempt.climb(attempt.tabu(ENDLESS))
