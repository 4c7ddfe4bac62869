"""Digests of what a job can depend on, which comments and layout do not change.

A dependency is named `kind:name`:
    module:eda/ebna.py     a file of this package
    home:reports/text/...  a file of the workflow
    file:problems/mine.py  a file of the user's
    c:scoring              a folder of csrc/; after an install, `c:*` is the whole library
    package:numpy          the version of a distribution, or of `python`
"""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.util
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from pyeda.files import write_text
from pyeda.study.home import HOME, IN_CHECKOUT, PACKAGE

CSRC = HOME / "csrc"
# Parsing costs more than many jobs do, so each content is parsed once.
CACHE = Path(".snakemake", "pyeda", sys.implementation.cache_tag)
ABSENT = "absent"

_C_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S
)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def digest(*parts: bytes | str) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:20]


def python_meaning(source: bytes) -> str:
    """The syntax tree, without docstrings."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return repr(source)  # the job that imports it reports the mistake
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
    return ast.dump(tree)


def c_meaning(source: bytes) -> str:
    """The lines of code, without comments, indentation and empty lines."""
    code = _C_TOKEN.sub(lambda token: " " if token["comment"] else token[0], source.decode())
    return "\n".join(filter(None, map(str.strip, code.splitlines())))


def _digest_of_meaning(meaning: Callable[[bytes], str], source: bytes) -> str:
    entry = CACHE / digest(meaning.__name__, source)
    if not entry.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        write_text(entry, digest(meaning(source)))
    return entry.read_text()


def library_file() -> Path | None:
    spec = importlib.util.find_spec("pyeda._native._library")
    return Path(spec.origin) if spec and spec.origin else None


def files_of(dependency: str) -> list[Path]:
    kind, name = dependency.split(":", 1)
    if kind == "package":
        return []
    if dependency == "c:*":
        return list(filter(None, [library_file()]))
    if kind == "c":
        return sorted((CSRC / name).rglob("*.[ch]"))
    return [{"module": PACKAGE, "home": HOME, "file": Path()}[kind] / name]


@functools.cache
def current_digest(dependency: str) -> str:
    kind, name = dependency.split(":", 1)
    if dependency == "package:python":
        return sys.implementation.cache_tag
    try:
        if kind == "package":
            return importlib.metadata.version(name)
        content = b"\n".join(path.read_bytes() for path in files_of(dependency))
    except (OSError, importlib.metadata.PackageNotFoundError):
        return ABSENT
    if kind == "c" and name != "*":
        return _digest_of_meaning(c_meaning, content)
    return _digest_of_meaning(python_meaning, content) if name.endswith(".py") else digest(content)


@functools.cache
def package_digest() -> str:
    """Changes with any byte of the package's source."""
    files = sorted([*PACKAGE.rglob("*.py"), *CSRC.rglob("*.[ch]")])
    return digest(*(path.read_bytes() for path in files))


def name_of_file(path: Path) -> str:
    """Relative wherever possible, so that a folder can be moved with its results."""
    path = path.resolve()
    for kind, folder in (("module", PACKAGE), ("file", Path()), ("home", HOME)):
        if path.is_relative_to(folder.resolve()):
            return f"{kind}:{path.relative_to(folder.resolve()).as_posix()}"
    return f"file:{path}"


def _areas_declaring(names: set[str]) -> set[str]:
    declared = r"(pyeda_\w+)\(|\} (pyeda_\w+);"  # functions and types
    return {
        header.parent.name
        for header in CSRC.glob("*/api.h")
        if any(names.intersection(found) for found in re.findall(declared, header.read_text()))
    }


def c_dependencies(modules: Iterable[Path]) -> set[str]:
    """The folders of csrc/ that these modules call into, and those that they in turn use."""
    named = {name for path in modules for name in re.findall(r"\blib\.(\w+)", path.read_text())}
    if not named or not IN_CHECKOUT:
        return {"c:*"} if named else set()
    found: set[str] = set()
    waiting = _areas_declaring(named)
    while waiting:
        found.add(area := waiting.pop())
        code = c_meaning(b"\n".join(path.read_bytes() for path in files_of(f"c:{area}")))
        included = set(re.findall(r'#include "(?:\.\./)*(\w+)/', code))
        called = _areas_declaring(set(re.findall(r"pyeda_\w+", code)))
        waiting |= (included | called) - found
    return {f"c:{area}" for area in found} | {"home:CMakeLists.txt"}  # the compiler's flags
