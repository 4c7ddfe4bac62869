from pyeda._native.control import SUPPORTED_KERNELS
from tests.workflow.running import command, differences, jobs_run, results

TARGETS = ("figure4", "figure8", "table1")
CONFIG = "ebna: {critical: {cases: [{function: f3deceptive, n: 9}]}}"


def test_cores_kernels_and_hashing_change_no_byte(tmp_path):
    found = []
    kernels = SUPPORTED_KERNELS * 2 if len(SUPPORTED_KERNELS) == 1 else SUPPORTED_KERNELS
    for index, kernel in enumerate(kernels):
        (folder := tmp_path / str(index)).mkdir()
        (folder / "mine.yaml").write_text(CONFIG)
        arguments = command(*TARGETS, cores=2 if index else 1)
        jobs_run(folder, arguments, PYEDA_KERNEL=kernel, PYTHONHASHSEED=str(index))
        found.append(results(folder))
    assert {f"results/ebna/{name}.csv" for name in TARGETS} <= set(found[0])
    assert [differences(found[0], other) for other in found[1:]] == [[]] * (len(found) - 1)
