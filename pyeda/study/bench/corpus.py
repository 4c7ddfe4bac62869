"""The benchmark corpus: its cases, their known optima, and the peers' stored times."""

import csv
import functools
from pathlib import Path
from typing import NamedTuple

BDEU_PARENTS = 3


class Case(NamedTuple):
    """A table to learn from: under BIC with no parent limit, or under BDeu with three."""

    table: Path
    score: str
    variables: int
    optimum: float | None = None

    @property
    def name(self) -> str:
        return f"{self.table.stem}.{self.score}"

    @property
    def max_parents(self) -> int | None:
        return BDEU_PARENTS if self.score == "bdeu" else None


class StoredTime(NamedTuple):
    """Measured on another machine. Unless `finished`, the peer was stopped at this time."""

    seconds: float
    scoring_seconds: float
    finished: bool


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@functools.cache
def read_cases(corpus: Path) -> dict[str, Case]:
    """By name; `optimum` is None where none has been proved. Empty without a corpus."""
    cases = [
        Case(
            corpus / f"{row['dataset']}.csv",
            row["score"].lower(),
            int(row["variables"]),
            float(row["optimum"]) if row["proven"] == "yes" else None,
        )
        for row in _rows(corpus / "optima.tsv")
    ]
    return {case.name: case for case in cases}


@functools.cache
def stored_times(corpus: Path, case: str) -> dict[str, StoredTime]:
    """The exact peers' times on a case, by peer."""
    return {
        row["peer"]: StoredTime(
            float(row["cpu_seconds"]), float(row["of_which_scoring"]), row["status"] == "optimal"
        )
        for row in _rows(corpus / "peer_times.tsv")
        if f"{row['dataset']}.{row['score'].lower()}" == case
        and not row["status"].startswith("greedy")
    }
