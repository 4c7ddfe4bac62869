"""The choices that `optimize` makes for the user: populations, restarts, the learner, local search.

None depends on the clock, so a seed fixes the whole run.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyeda.eda import catalogue
from pyeda.eda.checks import MOST_POPULATION_CELLS
from pyeda.eda.goal import Goal
from pyeda.eda.plain import make_algorithm
from pyeda.eda.result import Generation

FIRST_POPULATION = 16
GROWTH = 2
# A population ends when, for PATIENCE generations, its best has not risen and its mean has added
# no more than SLOW_GAIN to what it had gained before.
PATIENCE = 5
MIXING_PATIENCE = 2  # a generation of mixing tries each solution about n times
_MIXERS = ("mixing", "gomea")
SLOW_GAIN = 0.1
LOCAL_SEARCHES = (False, "best", "first", "all")
# Restricted replacement keeps rare building blocks alive until the network has found them. That
# also does the job of Laplace's correction, whose noise then only breaks good blocks.
_NICHING = {"selection": "tournament", "replacement": "restricted", "prior": 0.1}
_EXACT_WORK = 2**22


def default_budget(n: int) -> int:
    return min(max(100 * n * n, 10_000), 2_000_000)


def default_algorithm(population: int | None, options: dict[str, Any]) -> str:
    """EBNA for the paper's plain run, and for whoever sets one of its sampling parts."""
    sampling = population is not None or options.keys() & {*_NICHING, "ties"}
    return "ebna" if sampling else "mixing"


def default_local_search(algorithm: Any, population: int | None) -> bool | str:
    """Mixing gains by starting from local optima; for a sampler they cost more than they save."""
    return population is None and ("first" if algorithm in _MIXERS else "best")


def choose_learner(n: int, population: int) -> str:
    """Exact while even its worst case, all subsets in all rows, takes milliseconds."""
    return "exact" if 2**n * population <= _EXACT_WORK else "local"


@dataclass(frozen=True)
class Strategy:
    """With a `population`, one run of the plain algorithm; without, restarts with growing ones."""

    goal: Goal
    algorithm: Any
    population: int | None
    local_search: bool | str
    seed: int
    options: dict[str, Any]

    def size(self, restart: int) -> int:
        if self.population is not None:
            return self.population
        return min(FIRST_POPULATION * GROWTH**restart, MOST_POPULATION_CELLS // 64 // self.goal.n)

    def start(self, restart: int) -> tuple[Any, np.random.Generator]:
        """The algorithm of one population, and the generator for its local search."""
        size, options = self.size(restart), self.options
        seed, climbing_seed = (
            np.random.SeedSequence([self.seed, restart]).generate_state(2).tolist()
        )
        if self.population is not None:
            seed = self.seed
        elif self.algorithm in ("ebna", *catalogue.LEARNERS, "tree"):
            options = _NICHING | options
        if self.algorithm in ("ebna", "mixing"):
            options = {"learner": choose_learner(self.goal.n, size), **options}
        algorithm = make_algorithm(self.algorithm, self.goal, size, seed, **options)
        return algorithm, np.random.default_rng(climbing_seed)

    def climbs_all(self, generation: int) -> bool:
        return self.local_search == "all" or (self.local_search == "first" and generation == 0)

    def gives_up(self, generations: Sequence[Generation]) -> bool:
        """Whether a population, whose history this is, should make way for a larger one."""
        if self.population is not None or not generations:
            return False
        last = generations[-1]
        if math.isclose(last.population_mean, last.population_best, rel_tol=1e-12):
            return True
        patience = MIXING_PATIENCE if self.algorithm in _MIXERS else PATIENCE
        if len(generations) <= patience:
            return False
        earlier, recent = generations[:-patience], generations[-patience:]
        if max(row.population_best for row in recent) > max(row.population_best for row in earlier):
            return False
        level = max(row.population_mean for row in earlier)
        gain = last.population_mean - level
        return gain <= SLOW_GAIN * max(level - generations[0].population_mean, 0)

    def enumerates(self, restart: int) -> bool:
        """Whether to try every solution, as another population would look at as many."""
        space = math.prod(self.goal.arities.tolist())
        return self.population is None and space <= 4 * self.size(restart) * self.goal.n

    @property
    def has_plain_state(self) -> bool:
        """A user's algorithm or part may hold any state, which only a replay can rebuild."""
        named = isinstance(self.algorithm, str) and self.algorithm in catalogue.ALGORITHMS
        return named and not any(map(callable, self.options.values()))

    def describe(self) -> dict[str, Any]:
        """What a checkpoint must agree with, as JSON holds it."""
        goal = self.goal
        return {
            "n": goal.n,
            "arities": goal.arities.tolist(),
            "domains": None if goal.labels is None else [_plain(own) for own in goal.labels.flat],
            "minimize": not goal.maximize,
            "algorithm": _plain(self.algorithm),
            "population": self.population,
            "local_search": self.local_search,
            "seed": self.seed,
            **{name: _plain(own) for name, own in self.options.items() if name != "threads"},
        }


def _plain(value: Any) -> str:
    """Text that is the same in every process, which the address in a default repr is not."""
    if value is None or isinstance(value, str | int | float | np.generic):
        return str(value)
    return getattr(value, "__name__", type(value).__name__)
