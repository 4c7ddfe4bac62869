"""Edit a copy of the project, and see exactly which jobs run again."""

import shutil

import pytest

from tests.workflow.checkout import copy_checkout
from tests.workflow.running import command, differences, jobs_run, results

TARGETS = ("figure1", "figure5", "online_table1")
ONEMAX = {"ebna/generations/onemax-10-exact", "ebna/generations/onemax-10-local", "ebna/figure1"}
BOARD = {
    "ebna/generations/checkerboard-9-exact",
    "ebna/generations/checkerboard-9-local",
    "ebna/figure5",
}
ONLINE = {"online/runs/paper", "online/table1"}
NEW_FUNCTION = "\nint {0}(void);\nint {0}(void) {{ return 1; }}\n"
COUNT_RUNS = """
def make(n):
    return Problem(_counted, n, optimum=n - 1)

def _counted(solutions):
    print("evaluated", len(solutions))
    return solutions[:, 1:].sum(axis=1)
"""


@pytest.mark.skipif(not shutil.which("uv"), reason="no uv on the PATH; `make test` puts it there")
def test_each_edit_runs_exactly_its_jobs_and_leaves_nothing_stale(tmp_path):
    project = copy_checkout(tmp_path / "project")
    arguments = command(*TARGETS, python=project / ".venv/bin/python", snakefile="Snakefile")

    def after(additions):
        for name, text in additions.items():
            with (project / name).open("a") as file:
                file.write(text)
        return jobs_run(project, arguments)

    def first_c_file(area):
        return min((project / "csrc" / area).glob("*.c"))

    assert after({}) == ONEMAX | BOARD | ONLINE
    first = results(project)

    comments = {
        "pyeda/eda/algorithms/ebna.py": "# A comment.\n",
        "config/config.yaml": "# A comment.\n",
        first_c_file("counting"): "/* A comment. */\n",
    }
    assert after(comments) == set()
    plot = "plots.COLOURS = plots.COLOURS[::-1]\n"
    assert after({"pyeda/study/experiment_plots.py": plot}) == {"ebna/figure1", "ebna/figure5"}
    assert after({"pyeda/eda/problems/onemax.py": COUNT_RUNS}) == ONEMAX
    assert after({"pyeda/online/rules.py": "NEW = 1\n"}) == ONLINE
    assert after({first_c_file("online"): NEW_FUNCTION.format("online_new")}) == ONLINE
    assert after({first_c_file("scoring"): NEW_FUNCTION.format("scoring_new")}) == ONEMAX | BOARD

    shutil.rmtree(project / ".snakemake")  # as people do, and it must hide no change
    (project / "mine.yaml").write_text("ebna: {generations: {populations: [20, 30, 60, 100]}}")
    assert after({}) == ONEMAX | BOARD
    evaluated = (project / "logs/ebna/generations/onemax-10-exact.log").read_text().splitlines()
    assert set(evaluated) == {"evaluated 30", "evaluated 29"}  # the other sizes were not run again
    assert evaluated.count("evaluated 30") == 5

    last = results(project)
    assert {"results/ebna/figure1.csv", "results/ebna/figure5.png"} <= set(differences(first, last))
    for folder in ("results", ".snakemake"):
        shutil.rmtree(project / folder)
    assert after({}) == ONEMAX | BOARD | ONLINE
    assert differences(last, results(project)) == []
