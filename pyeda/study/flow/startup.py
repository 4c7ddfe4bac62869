"""What happens before the first job: a fresh library, and recovery from a killed run."""

import contextlib
import fcntl
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from pyeda._native.digest import source_digest
from pyeda.study.flow.digests import CSRC, library_file
from pyeda.study.flow.records import FOLDER
from pyeda.study.home import HOME, IN_CHECKOUT

_STATE = Path(".snakemake")
_DRAFTS = "." + "[0-9a-f]" * 12 + ".*"  # the names that pyeda.files gives to unfinished files


def library_is_stale() -> bool:
    """Reads the library without loading it, as a loaded one could not be replaced."""
    if not IN_CHECKOUT:
        return False
    library = library_file()
    if library is None or not library.exists():
        return True
    flags_changed = (HOME / "CMakeLists.txt").stat().st_mtime > library.stat().st_ctime
    return flags_changed or source_digest(CSRC).encode() not in library.read_bytes()


def rebuild_library() -> None:
    print("The C sources have changed: rebuilding the library.", file=sys.stderr)
    uv = shutil.which("uv") or shutil.which("uv", path=HOME / ".uv" / "bin")
    if uv:
        command = [uv, "pip", "install", "--python", sys.executable, "--reinstall"]
    else:
        command = [sys.executable, "-m", "pip", "install"]
    if importlib.util.find_spec("scikit_build_core"):
        command.append("--no-build-isolation")  # compiles only what has changed
    subprocess.run([*command, "--quiet", "--no-deps", "--editable", HOME], check=True)
    importlib.invalidate_caches()


def keep_metadata_with_results() -> None:
    """Snakemake takes a result whose metadata is lost for current, so the two stay together."""
    _STATE.mkdir(exist_ok=True)
    for name in ("metadata", "incomplete"):
        link, folder = _STATE / name, FOLDER / name
        folder.mkdir(parents=True, exist_ok=True)
        if link.is_dir() and not link.is_symlink():  # another workflow has run here
            shutil.copytree(link, folder, dirs_exist_ok=True)
            shutil.rmtree(link)
        with contextlib.suppress(FileExistsError):
            link.symlink_to(os.path.relpath(folder.absolute(), _STATE.resolve()))


def clear_up_after_killed_run() -> None:
    """Remove Snakemake's locks and unfinished files, unless another run is alive here.

    Every run holds a shared lock that the system releases when it ends, however it ends.
    """
    alive = os.open(_STATE / "alive", os.O_RDWR | os.O_CREAT, 0o666)  # open until the end
    try:
        fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        pass
    except OSError:
        return  # a file system without locks: only Snakemake's own protect it
    else:
        locks = list(_STATE.glob("locks/*.lock"))
        drafts = list(filter(Path.is_file, Path("results").rglob(_DRAFTS))) if locks else []
        for path in drafts + locks:
            path.unlink(missing_ok=True)
    fcntl.flock(alive, fcntl.LOCK_SH)
