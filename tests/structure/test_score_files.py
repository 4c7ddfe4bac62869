"""Score files, .jkl files and shards."""

import gzip
import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyeda import learn_structure
from pyeda._native.control import SUPPORTED_KERNELS
from pyeda.structure import local_scores, merge_scores, read_scores
from tests.scoring.oracle import entries
from tests.structure import oracle

TABLE = oracle.make_table(11, 10, 200)
FIXTURE = Path(__file__).with_name("version1.scores")
JKL = "3\nA 2\n-1.5 1 B\n-4 0\nB 2\n-1 2 C A\n-3.25 0\nC 1\n-2e0 0\n"


def named(*names):
    return pd.DataFrame(TABLE.codes[:, : len(names)], columns=names)


def read_bytes(folder, name, content):
    (folder / name).write_bytes(content)
    return read_scores(folder / name)


@pytest.mark.parametrize("name", ["x.scores", "x.anything", "x.jkl", "x.JKL.gz"])
@pytest.mark.parametrize("variables", [1, 10, 70])
def test_learning_from_a_file_gives_the_same_optimum(tmp_path, name, variables):
    table = oracle.make_table(variables, variables, 200)
    scores = local_scores(table, "bdeu", ess=2, max_parents=2, tiers=[[v] for v in table.names])
    scores.write(tmp_path / name)
    direct, stored = learn_structure(scores), learn_structure(tmp_path / name)
    assert stored.optimal
    assert stored.score == pytest.approx(direct.score, abs=1e-9)
    assert len(read_scores(tmp_path / name)) == len(scores)


def test_a_file_of_the_first_version_opens():
    scores = read_scores(FIXTURE)
    assert (scores.names, scores.score, scores.rows) == (("rain", "wet", "é, <5"), "bic", 40)
    result = learn_structure(scores)
    assert result.arcs == [("rain", "wet")]
    assert result.score == pytest.approx(30 * np.log(3 / 4) + 10 * np.log(1 / 4) - 1.5 * np.log(40))


def test_names_are_kept_or_nothing_is_written(tmp_path):
    names = ("None", "(0, 1]", "é", "01", "a\nb")
    scores = local_scores(named(*names))
    scores.write(tmp_path / "x.scores")
    assert read_scores(tmp_path / "x.scores").names == names
    with pytest.raises(ValueError, match=r"cannot hold names with spaces \('\(0, 1\]'"):
        scores.write(tmp_path / "x.jkl")
    assert [path.name for path in tmp_path.iterdir()] == ["x.scores"]


def test_any_damage_is_noticed(tmp_path):
    content = FIXTURE.read_bytes()
    for place in range(len(content)):
        flipped = content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]
        for damaged in (flipped, content[:place]):
            with pytest.raises(ValueError, match="damaged"):
                read_bytes(tmp_path, "x.scores", damaged)


def test_a_good_checksum_does_not_make_bad_content_trusted(tmp_path):
    body, refused = FIXTURE.read_bytes()[:-32], 0
    for place in range(len(body)):
        for bit in (1, 8, 128):
            forged = body[:place] + bytes([body[place] ^ bit]) + body[place + 1 :]
            try:
                scores = read_bytes(tmp_path, "x.scores", forged + hashlib.sha256(forged).digest())
                assert oracle.is_acyclic(oracle.masks_of(learn_structure(scores).parent_matrix))
            except ValueError:
                refused += 1
    assert refused > len(body)


def test_another_version_is_refused(tmp_path):
    body = FIXTURE.read_bytes()[:-32].replace(b"version 1", b"version 2")
    with pytest.raises(ValueError, match="another version"):
        read_bytes(tmp_path, "x.scores", body + hashlib.sha256(body).digest())


@pytest.mark.parametrize(
    "text",
    [
        JKL,
        "\ufeff" + JKL.replace("\n", "\r\n"),
        JKL.replace("\n", " \n\n").replace(" ", "\t"),
        JKL.strip(),
        JKL.replace("-1.5 1 B\n-4 0", "-4 0\n-1.5 1 B"),
        JKL.replace("C 1\n", "C 3\n-inf 1 A\n-7 1 B\n"),
    ],
)
def test_jkl_as_people_save_it(tmp_path, text):
    result = learn_structure(read_bytes(tmp_path, "x.jkl", text.encode()))
    assert (result.score, result.arcs, result.optimal) == (-6.75, [("B", "A")], True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (JKL, "", "line 1 must hold the number of variables"),
        ("3\n", "4\n", "ends after 3 of its 4 variables"),
        ("3\n", "2\n", "line 8 comes after the last"),
        ("3\n", "99999\n", "4,096"),
        ("C 1", "C 2", "ends within the parent sets of 'C'"),
        ("A 2", "A", "line 2 must hold a variable"),
        ("C 1", "A 1", "'A' occurs twice"),
        ("1 B", "1 Z", "line 3: 'Z' is no variable"),
        ("1 B", "2 B", "line 3 must hold a score"),
        ("-1.5", "nan", "line 3 must hold a score"),
        ("-1.5", "-1,5", "line 3 must hold a score"),
        ("1 B", "1 A", "its own parent"),
        ("C A", "C C", "repeats a parent"),
        ("-4 0", "-4 1 B", "line 4 gives a parent set a second score"),
        ("-2e0", "-inf", "'C' has no parent set"),
        ("-4 0", "-1e30 0", "the limit is"),
    ],
)
def test_a_broken_jkl_file_is_explained(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=f"x.jkl: .*{message}"):
        read_bytes(tmp_path, "x.jkl", JKL.replace(old, new, 1).encode())


def test_a_cut_off_archive_is_explained(tmp_path):
    with pytest.raises(ValueError, match=r"x\.jkl\.gz: "):
        read_bytes(tmp_path, "x.jkl.gz", gzip.compress(JKL.encode())[:-9])


@given(st.integers(0, len(JKL)), st.integers(0, 4), st.text("ABC012-.e \n\x00²", max_size=5))
def test_a_mangled_jkl_file_gives_a_network_or_a_message(tmp_path_factory, place, cut, text):
    content = (JKL[:place] + text + JKL[place + cut :]).encode()
    try:
        result = learn_structure(read_bytes(tmp_path_factory.getbasetemp(), "x.jkl", content))
    except ValueError:
        return
    assert oracle.is_acyclic(oracle.masks_of(result.parent_matrix))


@pytest.mark.parametrize("method", ["exact", "local", "tabu"])
def test_lists_without_an_empty_set(tmp_path, method):
    forced = read_bytes(tmp_path, "x.jkl", b"2\nA 1\n-1 1 B\nB 2\n-1 1 A\n-2 0\n")
    assert learn_structure(forced, method=method, time_limit=1e6).arcs == [("B", "A")]
    with pytest.raises(ValueError, match="no parent set for 'A'"):
        learn_structure(forced, method=method, max_parents=0)
    cyclic = read_bytes(tmp_path, "x.jkl", b"2\nA 1\n-1 1 B\nB 1\n-1 1 A\n")
    with pytest.raises(ValueError, match="no acyclic network"):
        learn_structure(cyclic, method=method)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "bic"}, "are bdeu, not bic"),
        ({"ess": 5}, "ess 1, not 5"),
        ({"max_parents": 3}, "stop at 2 parents, not 3"),
        ({"required": [(0, 1)]}, "requiring '0' -> '1'"),
        ({"bins": 3}, "apply to cases"),
    ],
)
def test_stored_scores_answer_only_what_they_can(options, message):
    with pytest.raises(ValueError, match=message):
        learn_structure(local_scores(TABLE, "bdeu", max_parents=2), **options)


@pytest.mark.parametrize("shards", [2, 7, 100])
@pytest.mark.parametrize("options", [{}, {"score": "bdeu", "required": [(0, 1)], "max_parents": 3}])
def test_merged_shards_are_the_whole(shards, options):
    parts = [local_scores(TABLE, shard=shard, shards=shards, **options) for shard in range(shards)]
    assert entries(merge_scores(parts[::-1]).lists) == entries(local_scores(TABLE, **options).lists)


def test_shards_from_different_machines_fit(monkeypatch):
    table, parts = oracle.make_table(3, 20, 300), []
    for shard, kernel in enumerate(SUPPORTED_KERNELS * 2):
        monkeypatch.setenv("PYEDA_KERNEL", kernel)
        shards = 2 * len(SUPPORTED_KERNELS)
        parts.append(local_scores(table, shard=shard, shards=shards, threads=1 + shard))
    assert entries(merge_scores(parts).lists) == entries(local_scores(table).lists)


def test_only_a_full_set_of_matching_shards_is_merged_or_used(tmp_path):
    first, second, third = (local_scores(TABLE, shard=shard, shards=3) for shard in range(3))
    stranger = local_scores(TABLE.take(slice(1, None)), shard=2, shards=3)
    for parts, message in [
        ([first, third], "missing: 2"),
        ([first, second, second], "shard 2 of 3 is given twice"),
        ([first, second, stranger], "shard 3 does not belong"),
        ([], "no shards"),
    ]:
        with pytest.raises(ValueError, match=message):
            merge_scores(parts)
    for use in (learn_structure, lambda shard: shard.write(tmp_path / "x.jkl")):
        with pytest.raises(ValueError, match="only shard 1 of 3"):
            use(first)
