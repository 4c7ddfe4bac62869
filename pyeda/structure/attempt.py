"""One run of a learner: the best network so far, and the best bound."""

import functools

import numpy as np

from pyeda._native.local import Found, Tabu, local_search
from pyeda._native.scoring import ParentSets, Scorer
from pyeda._native.search import search
from pyeda.structure.budget import Budget
from pyeda.structure.constraints import Arcs, starting_sets
from pyeda.structure.lists import has_subsets, upper_bound
from pyeda.structure.problem import Problem, lowest_score
from pyeda.structure.result import LearnedStructure
from pyeda.structure.scores import LocalScores

PATIENCE = 30
RESTARTS_PER_VARIABLE, MOST_DEFAULT_RESTARTS = 10, 1000
ENDLESS = 2**62


class Attempt:
    best: Found | None = None
    bound: int | None = None
    stopped: str | None = None

    def __init__(self, task: Problem | LocalScores, budget: Budget, seed: int = 0) -> None:
        self.task, self.budget, self.seed = task, budget, seed
        self.source: Scorer | ParentSets
        if isinstance(task, Problem):
            self.source = scorer = task.scorer(budget)
            self.names, budget.shift = task.table.names, scorer.shift
        else:
            self.source = task.lists
            self.names, budget.shift = task.names, task.shift

    @property
    def proved(self) -> bool:
        return self.best is not None and self.best.score == self.bound

    def offer(self, found: Found) -> None:
        """The later of equal networks is kept, so a proof's does not depend on what came before."""
        if self.best is None or found.score >= self.best.score:
            self.best, self.budget.score = found, found.score

    def tighten(self, bound: int) -> None:
        self.bound = self.budget.bound = bound if self.bound is None else min(self.bound, bound)

    def cut_short(self) -> None:
        self.stopped = self.stopped or self.budget.cause()

    def tabu(self, restarts: int | None = None, patience: int | None = None) -> Tabu:
        if restarts is None:
            restarts = min(RESTARTS_PER_VARIABLE * len(self.names), MOST_DEFAULT_RESTARTS)
        patience = PATIENCE if patience is None else patience
        return Tabu(min(patience, ENDLESS), min(restarts, ENDLESS), self.seed)

    def climb(
        self, tabu: Tabu | None = None, share: float = 1.0, start: Arcs | None = None
    ) -> bool:
        """Local search from the best so far, or else `start`. Returns whether it ran to its end."""
        return self.climb_from(self.best or self._starting_sets(start), tabu, share)

    def climb_from(self, start: np.ndarray | Found, tabu: Tabu | None, share: float) -> bool:
        control = self.budget.begin("local search", share)
        found, finished = local_search(self.source, self.task.constraints, control, start, tabu)
        if found.score <= lowest_score(len(self.names)) and isinstance(self.source, Scorer):
            assert isinstance(self.task, Problem)
            self.task.check_range(self.source, found.sets, "starting")
        self.offer(found)
        return finished

    def _starting_sets(self, start: Arcs | None) -> np.ndarray:
        sets, lists = starting_sets(self.names, self.task.constraints, start), self.source
        if isinstance(lists, Scorer) or has_subsets(lists, sets):
            return sets
        if start is not None:
            raise ValueError("these local scores do not cover the starting network")
        # Another program's lists need not hold the empty set.
        return lists.sets[search(lists, Budget(threads=1, time_limit=0)).choice]

    def result(self) -> LearnedStructure:
        assert self.best is not None
        task, budget = self.task, self.budget
        return LearnedStructure(
            self.names,
            task.table if isinstance(task, Problem) else None,
            task.constraints,
            self.best,
            budget.shift,
            functools.partial(_quick_bound, task) if self.bound is None else self.bound,
            "interrupt" if budget.interrupted else None if self.proved else self.stopped,
        )


def _quick_bound(task: Problem | LocalScores) -> int:
    if isinstance(task, Problem):
        return upper_bound(task.unexamined(task.scorer(Budget(threads=1))))
    return upper_bound(task.lists)
