"""The EBNA paper's three experiments, for any problem and any algorithm.

Each returns plain rows. `remember` is `Job.remember` in the workflow, where it spares the runs
that were made before.
"""

import functools
import json
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from pyeda.eda import make_algorithm, problem, run_plain
from pyeda.study.seeds import seed_for

Row = dict[str, Any]
Remember = Callable[..., Any]
TRIES_PER_NETWORK_RUN = 50


class Pairing(NamedTuple):
    """A problem and an algorithm, each by its name or as `file.py:name`."""

    problem: str
    n: int
    algorithm: str
    problem_options: dict[str, Any] | None = None
    algorithm_options: dict[str, Any] | None = None


class Limits(NamedTuple):
    """With `stop="stall"` a run also fails as soon as its mean fitness does not rise."""

    max_evaluations: int | None = 10_000
    max_generations: int | None = None
    stop: str = "budget"


@functools.lru_cache(maxsize=8)
def _built(name: str, n: int, options: str) -> Any:
    return problem(name, n, **json.loads(options))


def problem_of(pairing: Pairing) -> Any:
    return _built(pairing.problem, pairing.n, json.dumps(pairing.problem_options or {}))


def _run(pairing: Pairing, population: int, seed: int, limits: Limits, record: bool = False) -> Any:
    objective, options = problem_of(pairing), pairing.algorithm_options or {}
    algorithm = make_algorithm(
        pairing.algorithm, objective, population=population, seed=seed, **options
    )
    return run_plain(objective, algorithm, record=record, **limits._asdict())


def one_run(pairing: Pairing, population: int, seed: int, limits: Limits) -> Row:
    run = _run(pairing, population, seed, limits)
    return {
        "solved": bool(run.solved),
        "generations": int(run.generations),
        "evaluations": int(run.evaluations),
        "value": float(run.value),
        "trace": [[int(evaluations), float(value)] for evaluations, value in run.trace],
    }


def generation_runs(
    pairing: Pairing,
    populations: Iterable[int],
    runs: int,
    seed: int,
    limits: Limits,
    remember: Remember = operator.call,
) -> list[Row]:
    """`runs` runs at each population. Algorithms get the same seeds, so their runs are paired."""
    rows = []
    for population in populations:
        for run in range(runs):
            own_seed = seed_for(seed, "generations", pairing.problem, pairing.n, population, run)
            result = remember(one_run, pairing, population, own_seed, limits)
            rows.append({"population": population, "run": run, **result})
    return rows


def successes_in_a_row(
    pairing: Pairing, population: int, seed: int, limits: Limits, wanted: int
) -> int:
    """How many runs find the optimum before the first fails, up to `wanted`."""
    for run in range(wanted):
        if not _run(pairing, population, seed_for(seed, population, run), limits).solved:
            return run
    return wanted


def smallest_population(
    is_enough: Callable[[int], bool], start: int, largest: int, bisect: float | None = None
) -> int | None:
    """Double from `start` until it is enough; None if that passes `largest`.

    With `bisect`, then halve the last step until it is at most that share of the population.
    """
    too_small, population = None, start
    while population <= largest and not is_enough(population):
        too_small, population = population, 2 * population
    if population > largest:
        return None
    while bisect and too_small and population - too_small > max(1, bisect * population):
        middle = (too_small + population) // 2
        too_small, population = (too_small, middle) if is_enough(middle) else (middle, population)
    return population


def critical_populations(
    pairing: Pairing,
    repeats: int,
    seed: int,
    limits: Limits,
    start: int = 16,
    successes: int = 20,
    bisect: float | None = None,
    remember: Remember = operator.call,
) -> list[Row]:
    """The population at which `successes` runs in a row find the optimum; None when censored."""
    if (largest := limits.max_evaluations) is None:
        raise ValueError("the search for a critical population needs max_evaluations")

    def search(repeat: int) -> Row:
        identity = (pairing.problem, pairing.n, pairing.algorithm, repeat)
        own_seed, streaks = seed_for(seed, "critical", *identity), []

        def is_enough(size: int) -> bool:
            streaks.append(remember(successes_in_a_row, pairing, size, own_seed, limits, successes))
            return streaks[-1] == successes

        population = smallest_population(is_enough, start, largest, bisect)
        runs = sum(min(streak + 1, successes) for streak in streaks)
        return {"repeat": repeat, "population": population, "runs": runs}

    return [search(repeat) for repeat in range(repeats)]


def networks_of_run(pairing: Pairing, population: int, seed: int, limits: Limits) -> Row | None:
    """The [parent, child] arcs learned from each population; None unless the run qualifies."""
    run = _run(pairing, population, seed, limits, record=True)
    if not run.solved or run.generations <= 1:
        return None
    networks = [np.argwhere(record.parent_matrix.T).tolist() for record in run.records]
    return {"generations": int(run.generations), "networks": networks}


def network_runs(
    pairing: Pairing,
    population: int,
    runs: int,
    seed: int,
    limits: Limits,
    remember: Remember = operator.call,
) -> list[Row]:
    """The first `runs` successful runs of more than one generation; fewer if they are rare."""
    rows: list[Row] = []
    identity = (pairing.problem, pairing.n, pairing.algorithm, population)
    for run in range(runs * TRIES_PER_NETWORK_RUN):
        own_seed = seed_for(seed, "networks", *identity, run)
        if result := remember(networks_of_run, pairing, population, own_seed, limits):
            rows.append({"run": run, **result})
        if len(rows) == runs:
            break
    return rows
