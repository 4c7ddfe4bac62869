"""How each step of bene, GOBNILP and URLearning is called, and how its network is read.

A step prepares its input in `folder`, untimed, and returns its usage with the parents of each
variable (None if it was stopped or only scores). Variables are named V0, V1, ... by column.
"""

import csv
import math
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pyeda.study.bench.corpus import Case
from pyeda.study.bench.process import Usage, measure

Outcome = tuple[Usage, list[list[int]] | None]


@dataclass(frozen=True)
class Task:
    case: Case
    program: Path  # GOBNILP's executable, or the folder of bene's or URLearning's
    scores: Path  # GOBNILP's local scores, written by one step and read by two
    folder: Path
    limit: float


def _codes(table: Path) -> list[tuple[int, ...]]:
    with table.open(newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    columns = []
    for column in zip(*rows, strict=True):
        code = {state: index for index, state in enumerate(sorted(set(column)))}
        columns.append([code[state] for state in column])
    return list(zip(*columns, strict=True))


def _write_rows(path: Path, rows: list, delimiter: str) -> None:
    path.write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows))


def _write_table(task: Task) -> int:
    codes = _codes(task.case.table)
    names = [f"V{variable}" for variable in range(task.case.variables)]
    _write_rows(task.folder / "table.csv", [names, *codes], ",")
    return len(codes)


def _parents(families: list[tuple[str, str]]) -> list[list[int]]:
    parents = {int(child): re.findall(r"V(\d+)", text) for child, text in families}
    return [list(map(int, parents[child])) for child in range(len(parents))]


def bene(task: Task) -> Outcome:
    codes = _codes(task.case.table)
    states = [range(max(column) + 1) for column in zip(*codes, strict=True)]
    _write_rows(task.folder / "table.vd", [[f"V{v}", *s] for v, s in enumerate(states)], "\t")
    _write_rows(task.folder / "table.idt", codes, " ")
    score = "BIC" if task.case.score == "bic" else "1"
    limit = [] if task.case.max_parents is None else ["-m", str(task.case.max_parents)]
    command = [task.program / "data2net.sh", "table.vd", "table.idt", score, "out", *limit]
    usage = measure(command, task.folder, task.limit)
    if not usage.finished:
        return usage, None
    masks = map(int, (task.folder / "out/net").read_text().split())
    return usage, [[v for v in range(len(states)) if mask >> v & 1] for mask in masks]


def _gobnilp(task: Task, settings: dict[str, object], form: str, source: Path | str) -> Usage:
    lines = [f"gobnilp/{name} = {value}\n" for name, value in settings.items()]
    (task.folder / "gobnilp.set").write_text("".join(lines))
    return measure([task.program, f"-f={form}", source], task.folder, task.limit)


def gobnilp_scores(task: Task) -> Outcome:
    rows = _write_table(task)
    # No larger parent set can be optimal under BIC. GOBNILP's own default is three.
    provable_size = math.floor(math.log2(2 * rows / math.log2(rows) + 1))
    settings: dict[str, object] = {
        "delimiter": '","',
        "scoring/arities": "FALSE",
        "scoring/score_type": '"BIC"' if task.case.score == "bic" else '"BDeu"',
        "scoring/palim": task.case.max_parents or provable_size,
        "onlyscores": "TRUE",
        "outputfile/scores": '"scores.jkl"',
    }
    usage = _gobnilp(task, settings, "dat", "table.csv")
    if usage.finished:
        shutil.move(task.folder / "scores.jkl", task.scores)
    return usage, None


def gobnilp_search(task: Task) -> Outcome:
    usage = _gobnilp(task, {}, "jkl", task.scores.resolve())
    if not usage.finished:
        return usage, None
    if "optimal solution found" not in usage.output:
        raise RuntimeError(f"GOBNILP ended without a proof:\n{usage.output}")
    return usage, _parents(re.findall(r"^V(\d+)<-(\S*)", usage.output, re.MULTILINE))


def _astar(task: Task, limit: float) -> Outcome:
    usage = measure([task.program / "astar", "scores.pss", "-n", "out.net"], task.folder, limit)
    if not usage.finished:
        return usage, None
    network = (task.folder / "out.net").read_text()
    return usage, _parents(re.findall(r"potential \( V(\d+) ([^)]*)\)", network))


def astar_search(task: Task) -> Outcome:
    """URLearning's A* on GOBNILP's scores."""
    lines = ["META pss_version = 0.1"]
    for line in task.scores.read_text().splitlines()[1:]:
        first, _, *parents = line.split()
        lines.append(f"VAR {first}" if first.startswith("V") else " ".join([first, *parents]))
    (task.folder / "scores.pss").write_text("\n".join(lines) + "\n")
    return _astar(task, task.limit)


def urlearning(task: Task) -> Outcome:
    _write_table(task)
    options = ["-s", "-f", task.case.score, "-p", str(task.case.max_parents or 0)]
    command = [task.program / "score", "table.csv", "scores.pss", *options]
    scoring = measure(command, task.folder, task.limit)
    if not scoring.finished:
        return scoring, None
    search, parents = _astar(task, task.limit - scoring.wall_seconds)
    both = search._replace(
        cpu_seconds=scoring.cpu_seconds + search.cpu_seconds,
        wall_seconds=scoring.wall_seconds + search.wall_seconds,
        peak_mb=search.peak_mb and max(search.peak_mb, scoring.peak_mb or 0),
    )
    return both, parents


# Each step, with the config key of the program that it needs.
STEPS: dict[str, tuple[Callable[[Task], Outcome], str]] = {
    "bene": (bene, "bene"),
    "gobnilp_scores": (gobnilp_scores, "gobnilp"),
    "gobnilp_search": (gobnilp_search, "gobnilp"),
    "astar_search": (astar_search, "urlearning"),
    "urlearning": (urlearning, "urlearning"),
}
PEERS = {
    "bene": ("bene",),
    "GOBNILP": ("gobnilp_scores", "gobnilp_search"),
    "GOBNILP-scores+URLearning-A*": ("gobnilp_scores", "astar_search"),
    "URLearning": ("urlearning",),
}
