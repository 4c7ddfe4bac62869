"""A run as the paper makes and counts it: one population, and every sample is an evaluation."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from pyeda.eda import catalogue
from pyeda.eda.checks import Seed, call_with_options
from pyeda.eda.objective import Problem, lowest_success

# The figure of the population that must rise, and within how many generations.
STOP_RULES = {
    "budget": None,
    "stall": ("mean", 1),
    "slow-stall": ("mean", 3),
    "best-stall": ("best", 3),
}


class Domain(Protocol):
    @property
    def n(self) -> int: ...
    @property
    def arities(self) -> np.ndarray: ...


class Record(NamedTuple):
    """What was learned from one population. `selected` is None if the algorithm does not tell."""

    selected: np.ndarray | None
    parent_matrix: np.ndarray


@dataclass
class PlainRun:
    solved: bool = False
    generations: int = 0  # the first population is generation 0
    evaluations: int = 0
    value: float = -math.inf
    trace: list[tuple[int, float]] = field(default_factory=list)  # (evaluations, a new best value)
    records: list[Record] = field(default_factory=list)


def make_algorithm(
    name: Any, problem: Domain, population: int, seed: Seed = None, **options: Any
) -> Any:
    """A built-in algorithm by its name, "file.py:Class", or a class, set up for a problem."""
    if name in catalogue.LEARNERS:
        options = {"learner": name, **options}
    if (problem.arities != 2).any():
        options["arities"] = problem.arities
    make = name if callable(name) else catalogue.algorithm_class(name)
    label = getattr(name, "__name__", str(name))
    return call_with_options(label, make, n=problem.n, population=population, seed=seed, **options)


def run_plain(
    problem: Problem,
    algorithm: Any,
    *,
    max_evaluations: int | None = 10_000,
    max_generations: int | None = None,
    stop: str = "budget",
    record: bool = False,
) -> PlainRun:
    """Run until the optimum is found or the next batch would pass a limit.

    With `stop="stall"` the run also fails as soon as its population's mean value does not rise.
    "slow-stall" waits three generations for that, and "best-stall" for a new best value.
    With `record`, `records[t]` holds the network learned from population t, the last one included.
    """
    if stop not in STOP_RULES:
        raise ValueError(f"stop must be one of {', '.join(STOP_RULES)}, not {stop!r}")
    if max_evaluations is None and max_generations is None and problem.optimum is None:
        raise ValueError(f"the optimum of {problem.name} is not known, so the run needs a limit")
    budget = math.inf if max_evaluations is None else max_evaluations
    last = math.inf if max_generations is None else max_generations
    success = lowest_success(problem.optimum)
    run, completed, stalled = PlainRun(), -1, False
    rule, levels = STOP_RULES[stop], []
    ask, evaluate, tell = _steps_of(problem, algorithm)

    while not run.solved and not stalled and completed < last:
        solutions = ask()
        if run.evaluations + len(solutions) > budget:
            break
        values = evaluate(solutions)
        tell(solutions, values)
        run.evaluations += len(values)
        run.generations = completed + 1
        if (best := float(values[values.argmax()])) > run.value:
            run.value, run.solved = best, best >= success
            run.trace.append((run.evaluations, best))

        # An algorithm that asks several times a generation counts its generations itself.
        if getattr(algorithm, "generation", completed + 1) > completed:
            completed += 1
            if record and (network := getattr(algorithm, "network", None)) is not None:
                run.records.append(
                    Record(getattr(algorithm, "selected", None), network.parent_matrix)
                )
            if rule is not None:
                own = getattr(algorithm, "values", values)
                levels.append(
                    run.value if rule[0] == "best" else float(np.add.reduce(own)) / len(own)
                )
                stalled = _stalled(levels, patience=rule[1])
    return run


def _steps_of(problem: Problem, algorithm: Any) -> tuple[Callable[..., Any], ...]:
    """The package's own algorithms make valid solutions, and checks are a sixth of a generation."""
    own = type(algorithm).__module__.startswith("pyeda.eda.algorithms.")
    if own and np.array_equal(algorithm.arities, problem.arities):
        return algorithm.ask_codes, problem.evaluate, algorithm.tell_codes
    return partial(ask_some, algorithm), problem, algorithm.tell


def _stalled(levels: list[float], patience: int) -> bool:
    earlier = levels[:-patience]
    return bool(earlier) and lowest_success(max(levels[-patience:])) <= max(earlier)


def ask_some(algorithm: Any) -> np.ndarray:
    solutions = algorithm.ask()
    if np.ndim(solutions) != 2 or not len(solutions):
        raise ValueError(
            f"{type(algorithm).__name__}.ask() must return at least one solution, one a row, "
            f"not the shape {np.shape(solutions)}"
        )
    return solutions
