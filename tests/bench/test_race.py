"""The peers' jobs, with stand-ins for the programs."""

import json
import time
from pathlib import Path

import pytest

from pyeda.study.bench import race
from pyeda.study.bench.corpus import Case, StoredTime
from pyeda.study.bench.process import measure
from pyeda.study.bench.standings import fastest, standings

pytestmark = pytest.mark.unsanitized

HYBRID = "GOBNILP-scores+URLearning-A*"
ALL = dict.fromkeys(["bene", "gobnilp", "urlearning"], Path())


@pytest.fixture
def case(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "x,y\nz,w\n" * 4)
    return Case(tmp_path / "t.csv", "bic", 2)


def bene_that_does(folder, body):
    (folder / "data2net.sh").write_text(f"#!/bin/sh\n{body}\n")
    (folder / "data2net.sh").chmod(0o755)
    return folder


def write_records(folder, **seconds):
    for step, value in seconds.items():
        status = "skipped" if value is None else "finished" if value > 0 else "stopped"
        record = {"status": status, "seconds": abs(value or 0), "peak_mb": 1, "parents": [[], [0]]}
        (folder / f"{step}.json").write_text(json.dumps(record))
    return [str(folder / f"{step}.json") for step in seconds]


def test_the_likely_winner_runs_first_and_scores_are_shared(case):
    stored = {
        "bene": StoredTime(1, 1, False),
        "GOBNILP": StoredTime(9, 2, True),
        HYBRID: StoredTime(3, 2, True),
    }
    steps = ["gobnilp_scores", "astar_search", "gobnilp_search", "bene", "urlearning"]
    assert race.plan(case, ALL, stored) == steps
    assert race.plan(case._replace(variables=40), ALL, stored) == steps[:3:2]
    assert race.plan(case, {"urlearning": Path()}, stored) == ["urlearning"]
    assert [race.expected_seconds(step, stored) for step in steps] == [2, 1, 7, 1, 0]


def test_a_search_has_what_its_scoring_left():
    earlier = {
        "bene": {"status": "finished", "seconds": 5},
        "urlearning": {"status": "stopped", "seconds": 1},
        "gobnilp_scores": {"status": "finished", "seconds": 2},
    }
    assert race.seconds_to_win("gobnilp_search", earlier) == 3


def test_a_peers_network_is_scored_again(case, tmp_path):
    program = bene_that_does(tmp_path, "mkdir out; printf '2\\n0\\n' > out/net; echo 123.0")
    race.run_step("bene", case, program, tmp_path / "bene.json", [], cap=60)
    assert json.loads((tmp_path / "bene.json").read_text())["parents"] == [[1], []]
    (row,) = standings(case, [tmp_path / "bene.json"], {})
    assert row["score"] == pytest.approx(-12.5 * 0.6931471805599453)  # 8 ln ½ − 3 · ½ ln 8


def test_a_slow_peer_is_stopped_with_its_children(tmp_path):
    usage = measure(["sh", "-c", "(sleep 0.5; touch alive) & wait"], tmp_path, limit=0.05)
    time.sleep(0.7)
    assert not usage.finished
    assert not (tmp_path / "alive").exists()


def test_a_failing_peer_is_an_error(case, tmp_path):
    program = bene_that_does(tmp_path, "echo no such score; exit 3")
    with pytest.raises(RuntimeError, match="no such score"):
        race.run_step("bene", case, program, tmp_path / "bene.json", [], cap=60)


def test_a_hopeless_peer_runs_only_if_it_is_the_first(case, tmp_path):
    program = bene_that_does(tmp_path, "sleep 60")
    write_records(tmp_path, urlearning=1)
    for earlier, status in ((["urlearning"], "skipped"), ([], "stopped")):
        race.run_step("bene", case, program, tmp_path / "bene.json", earlier, 0.05, 10)
        assert json.loads((tmp_path / "bene.json").read_text())["status"] == status


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ({"bene": 4, "gobnilp_scores": 1, "gobnilp_search": 2}, ("GOBNILP", "measured", 3)),
        ({"bene": 4, "gobnilp_scores": 1, "gobnilp_search": None}, ("bene", "measured", 4)),
        ({"bene": 30, "gobnilp_scores": 1, "gobnilp_search": -20}, ("GOBNILP", "stopped", 21)),
        ({"gobnilp_scores": -40, "gobnilp_search": None}, ("GOBNILP", "stopped", 40)),
        ({}, ("URLearning", "another machine", 0.5)),
    ],
)
def test_the_time_to_beat(case, tmp_path, seconds, expected):
    stored = {"URLearning": StoredTime(0.5, 0.1, True)}
    best = fastest(standings(case, write_records(tmp_path, **seconds), stored))
    assert (best["peer"], best["peer_status"], best["peer_seconds"]) == expected
