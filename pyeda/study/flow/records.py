"""What each job really used when it last ran, and the values that it asked to keep.

Snakemake does not follow imports. So a job records the code that it loaded, as a compiler's
dependency file does, and its rule has a parameter, the stamp, that stays the same for exactly as
long as that code does. A record is two lines of JSON: stamp and digests; then the kept values.
"""

import json
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pyeda.files import write_text
from pyeda.study.flow import digests

FOLDER = Path("results", ".jobs")
FORMAT = 1
# Their releases can change numbers or pictures.
_DISTRIBUTIONS = ("numpy", "scipy", "pandas", "matplotlib", "networkx", "ioh")
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class Record(NamedTuple):
    stamp: str
    uses: dict[str, str]
    kept: dict[str, Any]


def record_path(job: str) -> Path:
    return FOLDER / f"{job}.jsonl"


def read_record(job: str, *, with_kept: bool = False) -> Record | None:
    """None when it is absent, damaged or of another format: the job then starts afresh."""
    try:
        with record_path(job).open(encoding="utf-8") as lines:
            head = json.loads(lines.readline())
            kept = json.loads(lines.readline()) if with_kept else {}
        return Record(head["stamp"], head["uses"], kept) if head["format"] == FORMAT else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def write_record(job: str, record: Record) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    head = {"format": FORMAT, "stamp": record.stamp, "uses": record.uses}
    lines = [json.dumps(head, sort_keys=True), json.dumps(record.kept)]
    write_text(record_path(job), "\n".join(lines) + "\n")


def stamp_for(job: str) -> str:
    """The job's last stamp if nothing that it used has changed, else one that it never had.

    No chance enters, because a cluster node works the stamp out again and must get the same.
    """
    record = read_record(job)
    if record is None:
        return digests.package_digest()
    current = {name: digests.current_digest(name) for name in record.uses}
    if current == record.uses:
        return record.stamp
    return digests.digest(record.stamp, json.dumps(current, sort_keys=True))


def loaded_dependencies(other_files: Iterable[Path]) -> set[str]:
    """The source files, C areas and libraries that this process has loaded."""
    files = set(other_files)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and not name.startswith("__"):
            is_installed = file.startswith(_INSTALLED) or "site-packages" in file
            if name.partition(".")[0] == "pyeda" or not is_installed:
                files.add(Path(file))
    names = {path: digests.name_of_file(path) for path in files}
    ours = [path for path, name in names.items() if name.startswith("module:") and path.exists()]
    libraries = {f"package:{name}" for name in _DISTRIBUTIONS if name in sys.modules}
    return {*names.values(), *digests.c_dependencies(ours), *libraries, "package:python"}


def digest_as_loaded(dependency: str, started: float) -> str:
    """A file edited while the job ran may differ from what ran, so it matches nothing."""
    value = digests.current_digest(dependency)
    files = filter(Path.exists, digests.files_of(dependency))
    return "edited" if any(path.stat().st_mtime > started for path in files) else value
