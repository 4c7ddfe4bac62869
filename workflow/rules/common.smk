# What every rule is made of, and the checks that come before any job.

import math
import os
import subprocess
from pathlib import Path

from snakemake.exceptions import WorkflowError

from pyeda._native.machine import default_threads
from pyeda.study.flow import digests, records, startup
from pyeda.study.flow.config import mistakes_in
from pyeda.study.flow.job import INTERPRETER_MB

JOB = str(HOME / "workflow" / "scripts" / "job.py")


def refuse_config(mistakes):
    """Stop if there are any. Each mistake reads `key: what is wrong`."""
    if mistakes:
        raise WorkflowError("\n  ".join(["The config has mistakes:", *mistakes]))


def evaluated(value, wildcards):
    return value(wildcards) if callable(value) else value


def call(function, **settings):
    """A rule's params: JOB calls `module:function` with the job and these keyword arguments.

    A setting is a value or a function of the wildcards. The job runs again when a setting
    changes, or any code that it loaded the last time.
    """

    def params(wildcards):
        owner = next(each for each in workflow.rules if params in list(each.params))
        job = f"{owner.name}-{digests.digest(repr(sorted(wildcards.items())))}"
        values = {name: evaluated(value, wildcards) for name, value in settings.items()}
        stamp = records.stamp_for(job)
        return {"function": function, "settings": values, "job": job, "stamp": stamp}

    return params


def megabytes(size=250):
    """mem_mb: the interpreter's and the work's, which doubles with each attempt."""
    return lambda wildcards, attempt: math.ceil(
        (INTERPRETER_MB + evaluated(size, wildcards)) * 2 ** (attempt - 1)
    )


def minutes(length=1):
    """runtime: an estimate, with room for a slow node, doubled with each attempt."""
    return lambda wildcards, attempt: math.ceil(
        (2 + 3 * evaluated(length, wildcards)) * 2 ** (attempt - 1)
    )


def batches(name, size):
    """group: on a cluster, up to `size` of the rule's jobs are submitted as one."""

    def group(wildcards):
        settings = workflow.group_settings  # absent while the Snakefile is being read
        if settings is not None:
            settings.group_components = {name: size, **settings.group_components}
        return name

    return group


def figure_files(stem):
    return {suffix: f"{stem}.{suffix}" for suffix in ("png", "pdf", "csv")}


def table_files(stem):
    return {suffix: f"{stem}.{suffix}" for suffix in ("csv", "md", "tex")}


def chapter_of(study):
    return f"results/{study}/chapter.json"


def reported_studies():
    """Those that are asked for now, and those that were built here before."""
    targets = set(workflow.dag_settings.targets)
    if "all" in targets or not targets & set(STUDIES):
        targets |= set(MAIN_STUDIES) & set(config)
    return [study for study in STUDIES if study in targets or Path(chapter_of(study)).exists()]


def prepare():
    refuse_config(mistakes_in(config))
    # A job's threads are the library's to use; idle pools for linear algebra only slow its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not workflow.is_main_process:
        return
    asked = workflow.resource_settings
    if asked.cores is None and asked.nodes is None:
        asked.cores = workflow.global_resources["_cores"] = default_threads()
    if startup.library_is_stale():
        try:
            startup.rebuild_library()
        except subprocess.CalledProcessError:
            raise WorkflowError("The C library did not build: see above.") from None


def open_folder():
    """Last, so that a config with a mistake leaves nothing behind."""
    if workflow.is_main_process:
        startup.keep_metadata_with_results()
        startup.clear_up_after_killed_run()


prepare()
