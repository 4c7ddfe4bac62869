"""The benchmark's chapter of the report."""

from pathlib import Path

from pyeda.study.bench import goals, layouts
from pyeda.study.flow.job import Job
from pyeda.study.report.chapter import write_chapter
from pyeda.study.tables import read_csv


def chapter(job: Job, absent: list[str], captions: dict[str, str]) -> None:
    tables = {Path(path).stem: read_csv(path) for path in job.input.tables}
    write_chapter(
        job.output[0],
        "Speed and memory",
        goals.claims(tables),
        shown={name: layouts.shown(name, frame) for name, frame in tables.items()},
        others=[(read_csv(path), caption) for path, caption in captions.items()],
        absent=absent,
    )
