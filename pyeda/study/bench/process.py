"""The time and memory of another program."""

import os
import resource
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Usage(NamedTuple):
    finished: bool
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float | None
    output: str


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Sequence[object], folder: Path, limit: float | None = None) -> Usage:
    """Run `command` in `folder`, stopping it after `limit` seconds. A failure raises."""
    # A child inherits our own peak memory, so a small program in between has to report it.
    gnu_time = shutil.which("time")
    peak_file = folder.resolve() / "peak"
    prefix = [gnu_time, "-f", "%M", "-o", str(peak_file)] if gnu_time else []
    before, start = _children_seconds(), time.perf_counter()
    with subprocess.Popen(
        [*prefix, *map(str, command)],
        cwd=folder,
        env=os.environ | ONE_THREAD,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
    ) as process:
        try:
            output, _ = process.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            wall = time.perf_counter() - start
            return Usage(False, wall, wall, None, "")
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    wall = time.perf_counter() - start
    if process.returncode != 0:
        raise RuntimeError(f"{command[0]} failed with status {process.returncode}:\n{output}")
    peak = int(peak_file.read_text()) / 1024 if gnu_time else None
    return Usage(True, _children_seconds() - before, wall, peak, output)
