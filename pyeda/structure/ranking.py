"""The best few networks, which show how clear the winner is."""

from collections.abc import Callable
from typing import Any

from pyeda._native.scoring import ParentSets, Scorer
from pyeda.data import Data
from pyeda.structure.attempt import Attempt
from pyeda.structure.budget import Budget, Progress
from pyeda.structure.checks import whole_number
from pyeda.structure.exact import learn_exactly
from pyeda.structure.k_best import best_networks
from pyeda.structure.lists import held_bytes
from pyeda.structure.request import open_problem
from pyeda.structure.result import LearnedStructure


class RankedStructures(list[LearnedStructure]):
    """Best first. If `proved`, no class that is left out scores more than the last network."""

    proved = False


def best_structures(
    data: Data,
    k: int,
    score: str = "bic",
    *,
    threads: int | None = None,
    time_limit: float | None = None,
    memory: int | str | None = None,
    progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> RankedStructures:
    """A network for each of the k best equivalence classes, or for all if there are fewer.

    `options` are the score's, the constraints and how to read the table, as in `learn_structure`.
    A limit or Ctrl-C gives the best classes found so far, and `proved` is then false.
    """
    k = whole_number(k, "the number of networks", 1)
    budget = Budget(threads, memory, time_limit, progress)
    budget.absorbs_interrupt = True
    problem = open_problem(data, "ranking networks", score=score, **options)
    attempt = Attempt(problem, budget)
    learn_exactly(attempt, "auto", True, None)
    ranked = RankedStructures([attempt.result()])
    if not attempt.proved or budget.interrupted:
        return ranked

    def make_lists(margin: int) -> ParentSets:
        assert isinstance(attempt.source, Scorer)
        budget.stage = "scoring"
        lists = attempt.source.parent_sets(problem.constraints, budget, margin=margin)
        budget.stage = "searching"
        budget.count_memory(2 * held_bytes(lists))  # the ranking holds a narrowed copy too
        return lists

    networks, proved = best_networks(make_lists, k, budget.shift, budget.begin("searching"))
    stopped = None if proved else budget.cause()
    optimum = networks[0].score
    if optimum != attempt.bound:  # cut short before it had found the winner again
        ranked[0].stopped = stopped
        return ranked
    table, constraints = problem.table, problem.constraints
    ranked[:] = [
        LearnedStructure(table.names, table, constraints, found, budget.shift, optimum, stopped)
        for found in networks
    ]
    ranked.proved = proved
    return ranked
