"""The workflow on a real one-node Slurm: `make test-cluster`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pyeda.cli import main

pytestmark = pytest.mark.skipif(
    "PYEDA_TEST_SLURM" not in os.environ, reason="needs the Slurm that `make test-cluster` starts"
)

QUICK = ["--configfile", "config/quick.yaml", "--", "ebna", "online", "structure", "beyond"]
# This Slurm has no accounting database, and its file system no latency.
PROFILES = {
    "slurm": [
        "--slurm-status-command=squeue",
        "--slurm-no-account",
        "--slurm-init-seconds-before-status-checks=1",
    ],
    "generic": [],
}
KILLED_RULES = """

rule hungry:
    output:
        "results/hungry",
    resources:
        mem_mb=megabytes(150),
        runtime=minutes(),
    shell:
        "{sys.executable} -c \\"import time; kept = b'x' * 450_000_000; time.sleep(4)\\";"
        "echo {resources.mem_mb} > {output}"


rule slow:
    output:
        "results/slow",
    resources:
        mem_mb=megabytes(),
        runtime=minutes(1),
    shell:  # the first attempt moves its own deadline forward, so that we need not wait for it
        "if [ {resources.runtime} = 5 ]; then"
        " scontrol update JobId=$SLURM_JOB_ID EndTime=now+2; sleep 200; fi;"
        "echo {resources.runtime} > {output}"
"""


def snakemake(folder, *arguments, profile=None):
    options = [f"--cores={os.cpu_count()}", "--latency-wait=2", "--seconds-between-status-checks=1"]
    if profile:
        options += [f"--profile=workflow/profiles/{profile}", *PROFILES[profile]]
    environment = os.environ | {"PYEDA_SCHEDULER": "slurm", "PYEDA_LATENCY_SECONDS": "2"}
    command = [sys.executable, "-m", "snakemake", *options, *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=1800)


def job_states():
    listed = ["squeue", "--noheader", "--states=all", "--format=%i %T"]
    return dict(map(str.split, subprocess.check_output(listed, text=True).splitlines()))


def tables(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("results/**/*.csv")}


@pytest.fixture(scope="module")
def local_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    main(["init", str(folder)])
    snakemake(folder, *QUICK)
    return tables(folder)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_cluster_gives_the_tables_of_a_local_run(profile, local_tables, tmp_path):
    main(["init", str(tmp_path)])
    before = job_states()
    snakemake(tmp_path, *QUICK, profile=profile)

    states = [state for job, state in job_states().items() if job not in before]
    assert len(states) > 10
    assert set(states) <= {"COMPLETED", "COMPLETING"}
    assert list(tmp_path.glob("results/structure/cases/*/shard-1-of-*.scores"))
    assert Path("results/ebna/table1.csv") in local_tables
    assert tables(tmp_path) == local_tables


@pytest.mark.parametrize("profile", PROFILES)
def test_a_killed_job_is_retried_with_more(profile, tmp_path):
    main(["init", str(tmp_path)])
    with (tmp_path / "Snakefile").open("a") as snakefile:
        snakefile.write("\nimport sys\n" + KILLED_RULES)
    before = job_states()
    snakemake(tmp_path, "--", "hungry", "slow", profile=profile)

    assert (tmp_path / "results/hungry").read_text() == "800\n"
    assert (tmp_path / "results/slow").read_text() == "10\n"
    assert "TIMEOUT" in [state for job, state in job_states().items() if job not in before]
