"""The suite's chapter: a section for each problem."""

import math
from typing import Any

import pandas as pd

from pyeda.study.flow.job import Job
from pyeda.study.report.chapter import write_chapter
from pyeda.study.suite import measures


def standings(comparison: pd.DataFrame) -> pd.DataFrame:
    """The algorithms at the largest size, best first."""
    n = comparison["n"].max()
    times, tests = measures.running_times(comparison), measures.rank_tests(comparison)
    times = times[times["n"] == n].sort_values("ert", kind="stable")
    tests = tests[tests["n"] == n]
    losers = tests["first"].where(tests["quicker"] == tests["second"], tests["second"])
    columns = {
        "Algorithm": times["learner"],
        "Population": times["population"],
        "Solved": [f"{row.solved} of {row.runs}" for row in times.itertuples()],
        "Expected evaluations": times["ert"].replace(math.inf, math.nan),
        "Quicker than": [", ".join(losers[tests["quicker"] == name]) for name in times["learner"]],
    }
    return pd.DataFrame(columns)


def chapter(job: Job, design: dict[str, Any], problems: list[str]) -> None:
    sections = []
    for name in problems:
        results = measures.read_results(job.input[f"runs_{name}"])
        comparison, networks = results["comparison"], results["networks"]
        sections.append(
            {
                "name": name,
                "n": int(comparison["n"].max()),
                "standings": standings(comparison),
                "with_networks": list(networks["learner"].unique()) if len(networks) else [],
            }
        )
    values = {"design": design, "sections": sections, "targets": measures.TARGETS}
    write_chapter(job.output[0], "Algorithms compared", **values)
