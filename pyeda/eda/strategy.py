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
PATIENCE = 5
LOCAL_SEARCHES = (False, "first", True)


def default_budget(n: int) -> int:
    return min(max(100 * n * n, 10_000), 2_000_000)


def choose_learner(arities: np.ndarray, population: int) -> str:
    """Exact while its proof costs a few milliseconds a generation; otherwise Algorithm B."""
    n = len(arities)
    return "exact" if n <= 16 or (n <= 24 and population <= 128) else "local"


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
            options = {"selection": "tournament", "replacement": "restricted", **options}
        if self.algorithm == "ebna":
            options = {"learner": choose_learner(self.goal.arities, size), **options}
        algorithm = make_algorithm(self.algorithm, self.goal, size, seed, **options)
        return algorithm, np.random.default_rng(climbing_seed)

    def climbs(self, generation: int) -> bool:
        return generation == 0 if self.local_search == "first" else bool(self.local_search)

    def gives_up(self, generations: Sequence[Generation]) -> bool:
        """Whether a population, whose history this is, should make way for a larger one."""
        if self.population is not None or not generations:
            return False
        last = generations[-1]
        if math.isclose(last.population_mean, last.population_best, rel_tol=1e-12):
            return True
        earlier = generations[:-PATIENCE]
        return bool(earlier) and last.population_best <= max(row.population_best for row in earlier)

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
