"""One job of the workflow, as the function that a rule names sees it."""

import json
import os
import pkgutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pyeda.study.flow import digests, records

INTERPRETER_MB = 250
CHECKPOINT_SECONDS = 20

Value = TypeVar("Value")
_files_used: set[Path] = set()


def uses(path: str | os.PathLike[str]) -> Path:
    """Run the present job again when this file changes. Imports and inputs need no mention."""
    _files_used.add(Path(path))
    return Path(path)


class Job:
    """`input`, `output` and `wildcards` are Snakemake's; `memory` is in bytes, for the library."""

    def __init__(self, snakemake: Any) -> None:
        self.input, self.output = snakemake.input, snakemake.output
        self.wildcards = snakemake.wildcards
        self.threads: int = snakemake.threads
        granted = snakemake.resources.get("mem_mb")
        self.memory: int | None = max(granted - INTERPRETER_MB, 64) * 10**6 if granted else None
        self._name, stamp = snakemake.params[0]["job"], snakemake.params[0]["stamp"]
        self._started = self._saved = time.time()
        last = records.read_record(self._name, with_kept=True)
        # Kept values were made by code that this run may not load, so its uses carry over.
        still_good = last is not None and last.stamp == stamp and last.kept
        self._record = last if last and still_good else records.Record(stamp, {}, {})

    def remember(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Value:
        """Call a module's function, unless this job did so before with the same code.

        The arguments must settle the value, and both must be JSON: tuples come back as lists.
        """
        call = json.dumps([function.__module__, function.__name__, args, kwargs], sort_keys=True)
        key, kept = digests.digest(call), self._record.kept
        if key not in kept:
            kept[key] = json.dumps(function(*args, **kwargs))
            if time.time() - self._saved > CHECKPOINT_SECONDS:
                self.save_record()
        return json.loads(kept[key])

    def save_record(self) -> None:
        for dependency in records.loaded_dependencies(_files_used) - set(self._record.uses):
            self._record.uses[dependency] = records.digest_as_loaded(dependency, self._started)
        records.write_record(self._name, self._record)
        self._saved = time.time()


def _end_with(parent: int) -> None:
    """A job that outlived a killed Snakemake could overwrite the results of the next."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)


def run(snakemake: Any) -> None:
    """Call the rule's function. What it prints goes to the log."""
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    with Path(snakemake.log[0]).open("w") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
    job, call = Job(snakemake), snakemake.params[0]
    pkgutil.resolve_name(call["function"])(job, **call["settings"])
    job.save_record()
