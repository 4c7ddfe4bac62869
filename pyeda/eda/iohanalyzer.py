"""Runs in the folder format that IOHanalyzer reads, as the `ioh` package's logger writes it."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pyeda.eda.result import Run
from pyeda.files import write_text

_FORMAT_VERSION = "0.4.2"  # of `ioh`, whose files the tests compare with ours


def write_iohanalyzer(
    runs: Iterable[Run],
    folder: str | os.PathLike[str],
    algorithm: str = "pyeda",
    function_ids: Mapping[str, int] | None = None,
) -> None:
    """Write one algorithm's runs, of any problems and sizes, into a folder of their own.

    Problems are numbered from 1 in the order of their names, unless `function_ids` numbers them.
    """
    groups: dict[str, dict[int, list[Run]]] = {}
    for run in runs:
        if run.best is None:
            raise ValueError("a run without any evaluation cannot be exported")
        groups.setdefault(run.problem, {}).setdefault(len(run.best), []).append(run)
    ids = function_ids or {name: number for number, name in enumerate(sorted(groups), 1)}
    if unnumbered := sorted(groups.keys() - ids.keys()):
        raise ValueError(f"function_ids has no number for {', '.join(unnumbered)}")

    for name, by_size in groups.items():
        directions = {run.maximize for own in by_size.values() for run in own}
        if len(directions) > 1:
            raise ValueError(f"some runs of {name} maximise and others minimise")
        stem = f"f{ids[name]}_{re.sub(r'[^A-Za-z0-9]+', '-', name)}"
        Path(folder, f"data_{stem}").mkdir(parents=True, exist_ok=True)
        scenarios = []
        for n, own in sorted(by_size.items()):
            path = f"data_{stem}/IOHprofiler_f{ids[name]}_DIM{n}.dat"
            write_text(Path(folder, path), "".join(map(_improvements, own)))
            scenarios.append({"dimension": n, "path": path, "runs": [*map(_summary, own)]})
        index = {
            "version": _FORMAT_VERSION,
            "suite": "pyeda",
            "function_id": ids[name],
            "function_name": name,
            "maximization": directions.pop(),
            "algorithm": {"name": algorithm, "info": "pyeda"},
            "attributes": ["evaluations", "raw_y"],
            "scenarios": scenarios,
        }
        write_text(Path(folder, f"IOHprofiler_{stem}.json"), json.dumps(index, default=str) + "\n")


def _improvements(run: Run) -> str:
    """Each new best value, and a last line that gives the run's length."""
    rows = run.trace
    if rows[-1][0] < run.evaluations:
        rows = [*rows, (run.evaluations, run.value)]
    return "evaluations raw_y\n" + "".join(f"{count} {value!r}\n" for count, value in rows)


def _summary(run: Run) -> dict[str, Any]:
    solution = [] if run.best is None else run.best.tolist()
    best = {"evals": run.trace[-1][0], "y": run.value, "x": solution}
    return {"instance": 1, "evals": run.evaluations, "best": best}
