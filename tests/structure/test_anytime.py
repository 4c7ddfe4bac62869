"""Runs that are cut short, and runs under a memory limit."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from pyeda import learn_structure, score_structure
from pyeda.data import write_data
from pyeda.network import random_network
from pyeda.structure import METHODS, local_scores
from tests.structure import oracle

# No machine lists this table's parent sets before a test is over.
WIDE = random_network(150, mean_parents=2, seed=1).sample_table(3000, 1)


def check_network(result, table):
    assert oracle.is_acyclic(oracle.masks_of(result.parent_matrix))
    assert result.score == pytest.approx(score_structure(table, result.arcs))


def press_ctrl_c(progress):
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("cached", [False, True])
def test_the_optimum_lies_between_score_and_bound_whenever_time_ends(method, cached, tmp_path):
    table = random_network(16, mean_parents=2.5, seed=2).sample_table(2000, 2)
    constraints = {"required": [("X1", "X2")], "forbidden": [("X3", "X4")]}
    optimum = learn_structure(table, **constraints).score
    for limit in [0, *np.geomspace(1e-5, 0.03, 25)]:
        cache = tmp_path / str(limit) if cached else None
        result = learn_structure(table, method=method, time_limit=limit, cache=cache, **constraints)
        check_network(result, table)
        assert ("X1", "X2") in result.arcs
        assert ("X3", "X4") not in result.arcs
        assert result.score <= optimum <= result.bound
        assert result.optimal == (result.score == result.bound)
        assert result.stopped in (None, "time")
        assert result.optimal or result.stopped or method != "exact"


@pytest.mark.parametrize("method", ["exact", "tabu"])
def test_ctrl_c_gives_the_best_network_so_far_or_is_raised(method):
    options = {"method": method, "restarts": 10**12, "progress": press_ctrl_c}
    result = learn_structure(WIDE, **options)
    check_network(result, WIDE)
    assert (result.stopped, result.optimal) == ("interrupt", False)
    assert score_structure(WIDE, []) < result.score < result.bound
    with pytest.raises(KeyboardInterrupt):
        learn_structure(WIDE, on_interrupt="raise", **options)


def test_ctrl_c_leaves_no_half_done_scores():
    with pytest.raises(KeyboardInterrupt):
        local_scores(WIDE, progress=press_ctrl_c)


def test_an_error_in_a_callback_is_not_swallowed():
    with pytest.raises(ZeroDivisionError):
        learn_structure(WIDE, progress=lambda progress: 1 / 0)


def test_the_memory_limit_gives_a_network_and_a_bound():
    table = random_network(40, seed=3).sample_table(300, 3)
    result = learn_structure(table, "loo", ess=1000, max_parents=8, memory="1M")
    assert (result.stopped, result.optimal) == ("memory", False)
    local = learn_structure(table, "loo", "local", ess=1000, max_parents=8)
    assert local.score <= result.score < result.bound


def test_a_table_too_wide_for_the_memory_still_gets_an_answer():
    table = random_network(1000, seed=3).sample_table(30, 3)
    result = learn_structure(table, method="local", memory="1M")
    check_network(result, table)
    assert result.stopped == "memory"


def test_a_table_too_long_for_the_memory_still_gets_an_answer():
    table = random_network(24, states=4, seed=3).sample_table(400_000, 3)
    result = learn_structure(table, memory="1M", time_limit=0.5)
    assert result.score == pytest.approx(score_structure(table, result.arcs))
    assert result.score < result.bound


# The child reports its own peak: the kernel's figure for a child includes its parent's.
MEASURED = """
import re, sys
from pyeda.cli import main
main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
FULL_SIZE = "PYEDA_FULL_SIZE" in os.environ


@pytest.fixture
def unpruned(tmp_path):
    """A command whose layers do not fit in its memory, that limit in kB, and the optimum."""
    variables, megabytes = (28, 256) if FULL_SIZE else (24, 64)
    table = random_network(variables, seed=4).sample_table(300, 4)
    write_data(table, tmp_path / "cases.csv")
    options = ["--no-prune", "--json", f"--memory={megabytes}M", f"--cache={tmp_path / 'cache'}"]
    command = [sys.executable, "-c", MEASURED, "learn", tmp_path / "cases.csv", *options]
    return command, megabytes * 1024, learn_structure(tmp_path / "cases.csv").score


def finish(command):
    report, peak = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    return json.loads(report), int(peak)


@pytest.mark.unsanitized
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("kills", [0, 5])
def test_a_search_keeps_the_memory_limit_and_survives_being_killed(unpruned, kills):
    command, limit, optimum = unpruned
    moments = random.Random(0)
    for _ in range(kills):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            time.sleep(moments.uniform(0.2, 5 if FULL_SIZE else 0.7))
            process.kill()
    report, peak = finish(command)
    assert (report["score"], report["optimal"]) == (optimum, True)
    assert peak <= limit
