"""Functions and classes in a user's own file, named as `file.py:name`."""

import hashlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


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
