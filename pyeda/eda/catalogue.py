"""Where each problem and algorithm lives: in a module of this package, or in a user's file.

Nothing is imported until it is asked for, so a workflow job depends only on the files it uses.
"""

import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

_FOLDER = Path(__file__).parent
PROBLEMS = tuple(sorted(path.stem for path in (_FOLDER / "problems").glob("[!_]*.py")))
LEARNERS = ("exact", "local", "warm", "tabu")
ALGORITHMS = {
    **dict.fromkeys(("ebna", *LEARNERS), ("ebna", "EBNA")),
    "umda": ("umda", "UMDA"),
    "tree": ("tree", "ChowLiu"),
    "ga": ("genetic", "GeneticAlgorithm"),
    "random": ("random_search", "RandomSearch"),
    "gomea": ("gomea", "GOMEA"),
}


def split_reference(reference: str) -> tuple[Path, str] | None:
    """("file.py", "name") for "file.py:name"; the name may be absent. None for other text."""
    if reference.endswith(".py"):
        return Path(reference), ""
    file, separator, name = reference.rpartition(".py:")
    return (Path(f"{file}.py"), name) if separator else None


def load_file(path: Path) -> ModuleType:
    """Run a user's Python file as a module, once for each content that it has."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    path = path.resolve()
    source = path.read_bytes()
    name = f"pyeda_user_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        module = ModuleType(name)
        module.__file__ = str(path)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # as for a script, its neighbours can be imported
        sys.modules[name] = module
        try:
            # Python's bytecode cache would miss an edit of the same size within a second.
            exec(compile(source, path, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            raise ValueError(f"{path} cannot be loaded: {error!r}") from error
    return sys.modules[name]


def load_name(path: Path, name: str) -> Any:
    found = getattr(load_file(path), name, None)
    if not callable(found):
        raise ValueError(f"{path} defines no function or class named {name!r}")
    return found


class FileFunction:
    """A function in a user's file. Sent to another process, it loads the file there."""

    def __init__(self, path: Path, name: str) -> None:
        self._function = load_name(path, name)
        self._reference = (path.resolve(), name)

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return FileFunction, self._reference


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
