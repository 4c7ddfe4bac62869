"""The dense search with too little memory for its table."""

import errno
import gzip
import multiprocessing
import resource
import signal
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from pyeda._native.control import Control
from pyeda._native.search import search
from tests.search.lists import check_network, make_lists, optimum, random_lists

FIXTURE = Path(__file__).with_name("version-1.subsets.gz")
HEADER = struct.Struct("16s4Q")
MEMORY = 3 * 2**19


def fixture_lists():
    def entries(v):
        return {((v + 1) % 14,): 3 + v, tuple(sorted({(v + 5) % 14, (v + 13) % 14})): 20 - v, (): 0}

    return make_lists([entries(v) for v in range(14)])


@pytest.fixture(scope="module")
def lists():
    return random_lists(np.random.default_rng(1), 22, entries=40, spread=5, required=True)


@pytest.fixture(scope="module")
def expected(lists):
    return search(lists, Control(), prune=False)


def spill(lists, folder, memory=MEMORY, **limits):
    return search(lists, Control(memory=memory, **limits), prune=False, folder=folder)


def assert_same(solution, expected):
    assert solution.optimal
    assert solution.choice.tolist() == expected.choice.tolist()


def interrupt(lists, folder):
    """Leaves a file of at least a megabyte."""
    for seconds in 0.001 * 1.3 ** np.arange(40):
        solution = spill(lists, folder, time_limit=seconds)
        for path in folder.iterdir():
            if path.stat().st_size > 2**20:
                return path, solution
    raise AssertionError("no file was written")


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    return child


@pytest.mark.parametrize(("memory", "threads"), [(MEMORY, 1), (MEMORY, 8), (6 * 2**20, 3)])
def test_the_network_is_the_same_as_in_memory(lists, expected, tmp_path, memory, threads):
    assert_same(spill(lists, tmp_path / "new", memory, threads=threads), expected)
    assert not list((tmp_path / "new").iterdir())


def test_without_a_folder_nothing_is_left_behind(lists, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    spill(lists, None, time_limit=0.005)
    assert_same(spill(lists, None), expected)
    assert not list(tmp_path.iterdir())


def test_a_stopped_search_resumes_with_other_memory(lists, expected, tmp_path):
    _, stopped = interrupt(lists, tmp_path)
    check_network(lists, stopped)
    assert stopped.score <= expected.score <= stopped.bound
    assert_same(spill(lists, tmp_path, 4 * MEMORY), expected)


@pytest.mark.parametrize("damage", ["flip", "cut", "zero", "shift"])
def test_damage_is_repaired(lists, expected, tmp_path, damage):
    path, _ = interrupt(lists, tmp_path)
    content = bytearray(path.read_bytes())
    slab = 8 * 2**13 + 8
    if damage == "flip":
        content[HEADER.size + 7 :: 4096] = b"\x0f" * len(content[HEADER.size + 7 :: 4096])
    elif damage == "cut":
        del content[100_001:]
    elif damage == "zero":
        content[: HEADER.size + 2 * slab] = bytes(HEADER.size + 2 * slab)
    else:
        del content[HEADER.size : HEADER.size + slab]
    path.write_bytes(content)
    assert_same(spill(lists, tmp_path), expected)


def test_damage_during_the_run_is_repaired(tmp_path):
    lists = random_lists(np.random.default_rng(2), 25, entries=10)
    damaged = []

    def damage_once(progress):
        if not damaged and progress.done:
            damaged.extend(tmp_path.iterdir())
            with damaged[0].open("r+b") as file:
                file.write(b"\x0f" * 2**22)

    solution = spill(lists, tmp_path, 2**22, on_progress=damage_once)
    assert damaged
    assert solution.bound == solution.score == search(lists, Control()).score


def test_the_file_of_other_lists_is_not_trusted(lists, expected, tmp_path):
    other = random_lists(np.random.default_rng(3), 22, entries=40)
    theirs, _ = interrupt(other, tmp_path / "other")
    ours, _ = interrupt(lists, tmp_path / "own")
    assert theirs.name != ours.name
    theirs.replace(ours)
    assert_same(spill(lists, ours.parent), expected)


def test_runs_that_share_a_folder_do_not_harm_each_other(lists, expected, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        for solution in pool.map(lambda n: spill(lists, tmp_path, n * MEMORY), (1, 2, 4)):
            assert_same(solution, expected)


@pytest.mark.unsanitized
def test_a_killed_search_resumes(lists, expected, tmp_path):
    for delay in np.random.default_rng(4).uniform(0.002, 0.03, 8):
        child = in_child(lambda: spill(lists, tmp_path))
        time.sleep(delay)
        child.kill()
        child.join()
    assert_same(spill(lists, tmp_path), expected)


@pytest.mark.unsanitized
def test_a_full_disk_is_a_clear_error(lists, tmp_path):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
        with pytest.raises(OSError, match="too full") as caught:
            spill(lists, tmp_path)
        assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, str(tmp_path))

    child = in_child(fill_the_disk)
    child.join()
    assert child.exitcode == 0
    assert not list(tmp_path.iterdir())


def test_a_hopeless_table_is_not_begun(tmp_path):
    """It would take 8.8 TB."""
    lists = random_lists(np.random.default_rng(5), 40, entries=300, spread=10**6)
    solution = search(lists, Control(memory=2**21), engine="order", folder=tmp_path)
    check_network(lists, solution)
    assert not solution.optimal
    with pytest.raises(OSError, match="too full"):
        spill(lists, tmp_path, 2**24)
    assert not list(tmp_path.iterdir())


def test_a_file_of_version_1_is_resumed(tmp_path):
    content = gzip.decompress(FIXTURE.read_bytes())
    magic, version, key, variables, slab_bits = HEADER.unpack_from(content)
    assert (magic.rstrip(b"\0"), version, variables, slab_bits) == (b"pyeda subsets\n", 1, 14, 10)
    # With files limited to the header, writing any slab again would fail.
    (tmp_path / f"{key:016x}.subsets").write_bytes(content)

    def resume():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (HEADER.size, HEADER.size))
        solution = spill(fixture_lists(), tmp_path, 120_000)
        assert solution.score == solution.bound == optimum(fixture_lists())

    child = in_child(resume)
    child.join()
    assert child.exitcode == 0
    assert not list(tmp_path.iterdir())
