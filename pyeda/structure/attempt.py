"""One run of a learner: the best network so far, and the best bound."""

import functools

import numpy as np

from pyeda._native.local import Found, Tabu, local_search
from pyeda._native.scoring import ParentSets, Scorer
from pyeda.structure.budget import Budget
from pyeda.structure.constraints import starting_sets
from pyeda.structure.lists import upper_bound
from pyeda.structure.problem import Problem, lowest_score
from pyeda.structure.result import LearnedStructure
from pyeda.structure.scores import LocalScores

PATIENCE = 30
RESTARTS_PER_VARIABLE = 10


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

    def offer(self, found: Found) -> None:
        if self.best is None or found.score > self.best.score:
            self.best = found

    def tighten(self, bound: int) -> None:
        self.bound = bound if self.bound is None else min(self.bound, bound)

    def cut_short(self) -> None:
        self.stopped = self.stopped or self.budget.cause()

    def tabu(self, restarts: int | None = None, patience: int | None = None) -> Tabu:
        if restarts is None:
            restarts = RESTARTS_PER_VARIABLE * len(self.names)
        return Tabu(PATIENCE if patience is None else patience, restarts, self.seed)

    def climb(
        self, tabu: Tabu | None = None, share: float = 1.0, start: np.ndarray | None = None
    ) -> bool:
        """Local search from `start`, or from the best so far. Returns whether it ran to its end."""
        constraints = self.task.constraints
        if start is None:
            start = starting_sets(self.names, constraints) if self.best is None else self.best.sets
        control = self.budget.begin("local search", share)
        found, finished = local_search(self.source, constraints, control, start, tabu)
        if found.score <= lowest_score(len(start)) and isinstance(self.source, Scorer):
            assert isinstance(self.task, Problem)
            self.task.check_range(self.source, found.sets, "starting")
        self.offer(found)
        return finished

    def result(self) -> LearnedStructure:
        assert self.best is not None
        task, budget = self.task, self.budget
        proved = self.best.score == self.bound
        return LearnedStructure(
            self.names,
            task.table if isinstance(task, Problem) else None,
            self.best,
            budget.shift,
            functools.partial(_quick_bound, task) if self.bound is None else self.bound,
            "interrupt" if budget.interrupted else None if proved else self.stopped,
        )


def _quick_bound(task: Problem | LocalScores) -> int:
    if isinstance(task, Problem):
        return upper_bound(task.unexamined(task.scorer(Budget(threads=1))))
    return upper_bound(task.lists)
