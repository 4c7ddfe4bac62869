"""Where each problem and algorithm lives: in a module of this package, or in a user's file.

Nothing is imported until it is asked for, so a workflow job depends only on the files it uses.
"""

import importlib
from pathlib import Path
from typing import Any

from pyeda.user_code import load_name, split_reference

_FOLDER = Path(__file__).parent
PROBLEMS = tuple(sorted(path.stem for path in (_FOLDER / "problems").glob("[!_]*.py")))
LEARNERS = ("exact", "local", "warm", "tabu")
ALGORITHMS = {
    **dict.fromkeys(("ebna", *LEARNERS), ("ebna", "EBNA")),
    "mixing": ("mixing", "NetworkMixing"),
    "umda": ("umda", "UMDA"),
    "tree": ("tree", "ChowLiu"),
    "ga": ("genetic", "GeneticAlgorithm"),
    "random": ("random_search", "RandomSearch"),
    "gomea": ("gomea", "GOMEA"),
}


def problem_module(name: str) -> str:
    if name not in PROBLEMS:
        raise ValueError(
            f"unknown problem {name!r}: choose from {', '.join(PROBLEMS)}, or give file.py:function"
        )
    return f"pyeda.eda.problems.{name}"


def algorithm_module(name: str) -> str:
    if name not in ALGORITHMS:
        raise ValueError(
            f"unknown algorithm {name!r}: choose from {', '.join(ALGORITHMS)} or file.py:Class"
        )
    return f"pyeda.eda.algorithms.{ALGORITHMS[name][0]}"


def algorithm_class(name: str) -> Any:
    if reference := split_reference(name):
        return load_name(*reference)
    return getattr(importlib.import_module(algorithm_module(name)), ALGORITHMS[name][1])


def source_files(problem: str | None = None, algorithm: str | None = None) -> list[Path]:
    """The files that define a problem and an algorithm, without those that they import."""
    files = []
    for name, module_of in ((problem, problem_module), (algorithm, algorithm_module)):
        if name is None:
            continue
        if reference := split_reference(name):
            files.append(reference[0])
        else:
            files.append(_FOLDER.joinpath(*module_of(name).split(".")[2:]).with_suffix(".py"))
    return files
