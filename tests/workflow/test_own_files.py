from tests.workflow.running import command, jobs_run

CONFIG = """
suite:
  problems:
    trap: {sizes: [6]}
    ones: {source: "ones.py:total", sizes: [6], options: {optimum: 6}}
  algorithms: {exact: null, gomea: null, mine: {source: "mine.py:Mine"}}
"""
ALGORITHM = """
import numpy as np

class Mine:
    def __init__(self, n, population, seed):
        self.rng, self.shape = np.random.default_rng(seed), (population, n)
    def ask(self):
        return self.rng.random(self.shape) < 0.6
    def tell(self, solutions, values):
        pass
"""


def test_editing_a_users_file_reruns_only_its_jobs(tmp_path):
    (tmp_path / "mine.yaml").write_text(CONFIG)
    (tmp_path / "ones.py").write_text("def total(x): return x.sum()")
    (tmp_path / "mine.py").write_text(ALGORITHM)
    pairs = [f"{problem}/{name}" for problem in ("ones", "trap") for name in ("mine", "random")]

    def rerun():
        jobs = jobs_run(tmp_path, command(*(f"results/suite/runs/{pair}.json" for pair in pairs)))
        return sorted(job.removeprefix("suite/runs/") for job in jobs)

    assert rerun() == pairs
    (tmp_path / "mine.py").write_text(ALGORITHM.replace("0.6", "0.7"))
    assert rerun() == ["ones/mine", "trap/mine"]
    (tmp_path / "ones.py").write_text("def total(x): return 6 - x.sum()")
    assert rerun() == ["ones/mine", "ones/random"]
