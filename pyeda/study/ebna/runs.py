"""The jobs that run EBNA. Each takes a function, a size and a learner from its wildcards."""

import json
from typing import Any

from pyeda.files import write_text
from pyeda.study import experiments
from pyeda.study.experiments import Limits, Pairing, Row
from pyeda.study.flow.job import Job


def _pairing(job: Job, ties: str) -> Pairing:
    names = job.wildcards
    return Pairing(names.function, int(names.n), names.learner, None, {"ties": ties})


def _write(job: Job, rows: list[Row], **constant: Any) -> None:
    names = job.wildcards
    head = {"function": names.function, "n": int(names.n), "learner": names.learner, **constant}
    write_text(job.output[0], json.dumps([head | row for row in rows]))


def generations(
    job: Job, seed: int, ties: str, populations: list[int], runs: int, max_generations: int
) -> None:
    pairing, limits = _pairing(job, ties), Limits(None, max_generations)
    _write(job, experiments.generation_runs(pairing, populations, runs, seed, limits, job.remember))


def critical(
    job: Job, seed: int, ties: str, repeats: int, max_evaluations: int, start: int, successes: int
) -> None:
    limits = Limits(max_evaluations, stop=job.wildcards.stop)
    rows = experiments.critical_populations(
        _pairing(job, ties), repeats, seed, limits, start, successes, remember=job.remember
    )
    _write(job, rows, stop=limits.stop)


def networks(job: Job, seed: int, ties: str, runs: int, max_evaluations: int) -> None:
    pairing, population = _pairing(job, ties), int(job.wildcards.population)
    limits = Limits(max_evaluations)
    _write(job, experiments.network_runs(pairing, population, runs, seed, limits, job.remember))
