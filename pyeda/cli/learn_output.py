"""What `pyeda learn` prints. The text is made from the object that --json prints."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyeda.data import Table
    from pyeda.structure import LearnedStructure, LocalScores

_ENDINGS = {
    "time": "stopped at the time limit",
    "memory": "stopped at the memory limit",
    "interrupt": "interrupted",
    None: "this method seeks no proof",
}
_SHARES = ("strength", "forward", "backward", "undecided")


def outline(result: LearnedStructure) -> dict[str, Any]:
    return {"score": result.score, "arcs": result.arcs, "undecided": result.undecided_arcs}


def report(
    result: LearnedStructure, data: Table | LocalScores, arguments: argparse.Namespace
) -> dict[str, Any]:
    from pyeda.structure import LocalScores

    score, limit = arguments.score, arguments.max_parents
    if isinstance(data, LocalScores):
        score, limit = data.score, data.constraints.max_parents if limit is None else limit
    else:
        score = (score or "bic").lower()
    return {
        **outline(result),
        "bound": result.bound,
        "optimal": result.optimal,
        "stopped": result.stopped,
        "variables": result.variables,
        "rows": data.rows,
        "score_name": score,
        "max_parents": limit,
    }


def print_network(report: dict[str, Any]) -> None:
    sizes = [_counted(len(report["variables"]), "variable"), _counted(len(report["arcs"]), "arc")]
    if report["rows"] is not None:
        sizes.insert(1, _counted(report["rows"], "row"))
    if report["max_parents"] is not None:
        sizes.append(f"at most {_counted(report['max_parents'], 'parent')}")
    print(", ".join(sizes))
    score = f"{report['score_name'] or 'score'} {report['score']:.4f}"
    if report["optimal"]:
        print(f"{score}: proved optimal")
    else:
        print(f"{score}: not proved optimal ({_ENDINGS[report['stopped']]})")
        print(f"no network scores above {report['bound']:.4f}")
    if report["arcs"]:
        print()
        print("\n".join(_arc_lines(report).values()))
    if report["undecided"]:
        print("\nA -- B: the data cannot decide this direction; an equivalent network reverses it")
    joined = {name for arc in report["arcs"] for name in arc}
    if alone := [str(name) for name in report["variables"] if name not in joined]:
        print(f"\nwithout arcs: {', '.join(alone)}")


def print_confidence(report: dict[str, Any]) -> None:
    if ranked := report.get("best"):
        proof = "" if report["best_proved"] else " found (not proved)"
        print(f"\nthe best equivalence classes{proof}, and how each differs from the first:")
        first = _arc_lines(ranked[0])
        for rank, other in enumerate(ranked, 1):
            own = _arc_lines(other)
            changes = [f"with {text}" for arc, text in own.items() if arc not in first]
            changes += [f"without {text}" for arc, text in first.items() if arc not in own]
            print(f"{rank:4} {other['score']:14.4f}  {'; '.join(changes)}".rstrip())
    if "confidence" in report:
        print("\nshares of the resamples:\n" + "".join(f"{name:>10}" for name in _SHARES))
        for row in report["confidence"]:
            shares = "".join(f"{row[name]:10.2f}" for name in _SHARES)
            print(f"{shares}  {row['parent']} -> {row['child']}")


def _arc_lines(network: dict[str, Any]) -> dict[object, str]:
    """Each arc's text, under a key that equivalent networks share."""
    undecided = set(network["undecided"])
    return {
        frozenset(arc) if arc in undecided else arc: (
            f"{arc[0]} {'--' if arc in undecided else '->'} {arc[1]}"
        )
        for arc in network["arcs"]
    }


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
