"""The study's chapter of the report."""

from typing import Any

import pandas as pd

from pyeda.study.claims import Claim
from pyeda.study.flow.job import Job
from pyeda.study.report.chapter import write_chapter
from pyeda.study.statistics import Finding, mean_of
from pyeda.study.structure.results import LEARNER_NAMES, read_runs


def write(job: Job, settings: dict[str, Any]) -> None:
    runs = read_runs(job.input.runs)
    sampled = runs[runs["kind"] != "table"]
    rivals = settings["rivals"] if len(sampled) else []
    claims = [claim for rival in rivals for claim in _claims(sampled, rival)]
    exact = runs[runs["learner"] == "exact"]
    known = exact.dropna(subset="true_score")
    write_chapter(
        job.output[0],
        "What does exact structure learning buy?",
        claims,
        settings=settings,
        tables=len(exact),
        proved=int(exact["proved"].sum()),
        sampled=len(known),
        above_truth=int((known["score"] > known["true_score"] + 1e-6).sum()),
        overview=_overview(runs),
    )


def _claims(runs: pd.DataFrame, rival: str) -> list[Claim]:
    name = LEARNER_NAMES[rival]
    return [
        Claim(
            f"score-{rival}",
            f"{name} ends below the exact learner's score.",
            _against_exact(runs, rival, "gap", "score gap (nats)"),
        ),
        Claim(
            f"structure-{rival}",
            f"{name} ends further from the true network than the exact learner.",
            _against_exact(runs, rival, "shd", "excess structural Hamming distance"),
        ),
    ]


def _against_exact(runs: pd.DataFrame, rival: str, measure: str, effect: str) -> list[Finding]:
    """Tables from one repeat share a network or cases, so each repeat is one observation."""
    findings = []
    for source, own in runs.groupby("source"):
        means = own.pivot_table(measure, index="repeat", columns="learner")
        findings.append(mean_of(str(source), means[rival] - means["exact"], effect=effect, above=0))
    return findings


def _overview(runs: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Source": source,
            "Learner": LEARNER_NAMES[str(learner)],
            "Reaches the best": f"{(own['gap'] == 0).sum()} of {len(own)}",
            "Mean gap (nats)": own["gap"].mean(),
            "Distance to the best": own["shd_to_best"].mean(),
            "Distance to the truth": own["shd"].mean(),
            "Median CPU time (ms)": 1000 * own["seconds"].median(),
        }
        for (_, source, learner), own in runs.groupby(["kind", "source", "learner"], sort=False)
    )
