"""The `structure` target on a user's own files."""

import subprocess
import sys

import pandas as pd
import pytest
import yaml

from pyeda import Network, learn_structure
from pyeda.study.home import SNAKEFILE
from tests.structure.test_commands import CASES

pytestmark = pytest.mark.unsanitized
NETWORK = Network.from_tables(
    {"<b>x</b>": ["NA", "None"], "y": ["0", "1"]},
    [("<b>x</b>", "y")],
    {"y": [[0.95, 0.05], [0.05, 0.95]]},
)


def snakemake(folder, **settings):
    (folder / "mine.yaml").write_text(yaml.safe_dump({"structure": {"random": None, **settings}}))
    command = ["-m", "snakemake", "-c1", "-s", SNAKEFILE, "--configfile", "mine.yaml"]
    return subprocess.run(
        [sys.executable, *command, "--", "structure"], cwd=folder, capture_output=True, text=True
    )


def test_the_study_runs_on_a_users_network_and_table(tmp_path):
    NETWORK.write(tmp_path / "mine.json")
    CASES.assign(id=range(len(CASES))).to_csv(tmp_path / "my cases.csv", index=False)
    table = {"path": "my cases.csv", "ignore": ["id"], "shards": 2}
    done = snakemake(
        tmp_path, repeats=1, rows=[200], networks={"1": "mine.json"}, tables={"2": table}
    )
    assert done.returncode == 0, done.stderr

    runs = pd.read_csv(tmp_path / "results/structure/runs.csv").set_index(["kind", "learner"])
    assert runs["proved"].all()
    assert runs.loc["network", "shd"].tolist() == [0] * 5
    for method in ("exact", "local"):
        expected = learn_structure(CASES, method=method).score
        assert runs.loc[("table", method), "score"] == pytest.approx(expected)
    assert "What does exact" in (tmp_path / "results/report.html").read_text()


def test_a_missing_file_is_named_before_any_job(tmp_path):
    done = snakemake(tmp_path, tables={"survey": {"path": "absent.csv"}})
    assert "structure.tables.survey.path: there is no file absent.csv" in done.stdout + done.stderr
    assert not (tmp_path / "results/structure").exists()
