import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import pyeda
from pyeda.cli import main
from pyeda.network import Network, random_network
from pyeda.online import load_learner
from tests.online import oracles

OWN_RULE = """
from pyeda.online import Learner

class Half(Learner):
    def step(self, joint, parents):
        self.probabilities += 0.5 * (joint - parents * self.probabilities)
"""


@pytest.fixture(autouse=True)
def cases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    network = oracles.two_variables()
    network.write("start.bif")
    frame = oracles.cases_of(network, 100, missing=0.2).to_frame().dropna(how="all")
    for name, rows in {"all": frame, "first": frame[:40], "rest": frame[40:]}.items():
        rows.to_csv(f"{name}.csv", index=False)
    return frame


def command(text):
    return main(text.split())


def cells(path):
    return pyeda.read_network(path).probabilities.tolist()


def test_query(capsys):
    assert command("query start.bif A --given B=b1") == 0
    assert capsys.readouterr().out == "a0  0.1\na1  0.9\n"
    Network.from_tables({"a=b": [">=7", "<7"], "c": ["x"]}).write("odd.json")
    assert command("query odd.json a=b --given a=b=>=7 --given c=x --json") == 0
    assert json.loads(capsys.readouterr().out)["posterior"] == {">=7": 1, "<7": 0}


def test_query_classifies_a_table(capsys):
    Path("new.csv").write_text("id,B\n1,b1\n2,\n")
    assert command("query start.bif A --data new.csv") == 0
    assert capsys.readouterr().out == "A,P(a0),P(a1)\na1,0.1,0.9\na0,0.5,0.5\n"


def test_update_equals_the_library(cases, capsys):
    assert command("update start.bif all.csv --rate 0.1 -o out.bif --json") == 0
    assert json.loads(capsys.readouterr().out)["cases"] == len(cases)
    expected = pyeda.VotingEM(oracles.two_variables(), 0.1).update(cases).probabilities
    assert cells("out.bif") == pytest.approx(expected, abs=1e-15)


@pytest.mark.parametrize("rule", ["adaptive --rate 0.2", "counting:forgetting=0.1", "own.py:Half"])
def test_two_halves_give_the_bytes_of_one_run(rule):
    Path("own.py").write_text(OWN_RULE)
    options = f"--rule {rule} --start random"
    assert command(f"update start.bif all.csv {options} -o one.bif --state one.json") == 0
    for half in ("first", "rest"):
        assert command(f"update start.bif {half}.csv {options} -o two.bif --state two.json") == 0
    for suffix in ("bif", "json"):
        assert Path(f"one.{suffix}").read_bytes() == Path(f"two.{suffix}").read_bytes()


def test_a_bad_case_keeps_what_came_before_and_the_run_can_go_on(capsys):
    Path("bad.csv").write_text(Path("first.csv").read_text() + "a0,b9\na0,b0\n")
    assert command("update start.bif bad.csv -o kept.bif") == 2
    message = capsys.readouterr().err
    assert all(part in message for part in ("row 41", "'B'", "'b9'", "kept.bif", "--skip 40"))
    assert command("update start.bif first.csv -o first.bif") == 0
    assert cells("kept.bif") == cells("first.bif")
    assert command("update kept.bif all.csv --skip 40 -o kept.bif") == 0
    assert command("update start.bif all.csv -o all.bif") == 0
    assert cells("kept.bif") == cells("all.bif")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("query start.bif A --given B", "VARIABLE=STATE"),
        ("query start.bif A --given B=b0 B=b1", "two different states"),
        ("query start.bif A --memory lots", "lots"),
        ("update start.bif all.csv", "nothing would be kept"),
        ("update start.bif all.csv -o out.csv", "file name ends in"),
        ("update start.bif all.csv -o out.png", "would lose"),
        ("update start.bif none.csv -o out.bif", "none.csv"),
        ("update start.bif all.csv -o out.bif --rate 2", "`rate`"),
        ("update start.bif all.csv -o out.bif --rule counting --rate 0.1", "prior, forgetting"),
        ("update start.bif all.csv -o out.bif --rule none.py:Rule", "none.py"),
        ("update start.bif all.csv -o out.json --state out.json", "same file"),
        ("update start.bif all.csv --state state.json --rate 0.3", "settings differ"),
        ("update start.bif all.csv --state state.json --rule counting", "saved by VotingEM"),
        ("update other.json all.csv --state state.json", "other variables"),
        ("update start.bif all.csv --state other.json", "another kind of file"),
        ("converge start.bif --data all.csv --sizes 500", "more than"),
        ("converge start.bif -o out.bif", "-o writes"),
    ],
)
def test_bad_requests_write_nothing(words, message, capsys):
    pyeda.VotingEM(oracles.two_variables()).save("state.json")
    random_network(3, seed=1).write("other.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert command(words) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_converge(cases, capsys):
    words = "converge start.bif --rates 0.01,0.3 --rules counting --sizes 20 80"
    assert command(f"{words} --data all.csv --json") == 0
    row = json.loads(capsys.readouterr().out)["summary"][3]
    model = pyeda.VotingEM(oracles.two_variables().uniform(), 0.3).update(cases[:80]).network
    assert (row["algorithm"], row["cases"]) == ("voting:rate=0.3", 80)
    assert row["mean"] == pytest.approx(pyeda.kl_divergence(cases[:80], model))
    assert command(f"{words} -o out.csv -o out.svg") == 0
    assert "1. counting" in capsys.readouterr().out
    assert len(pd.read_csv("out.csv")) == 6
    assert "<svg" in Path("out.svg").read_text()


@pytest.mark.unsanitized
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_live_stream_is_saved_as_it_goes_and_when_it_is_stopped(stop):
    words = "update start.bif - --state state.json --save-every 0"
    with subprocess.Popen(
        [sys.executable, "-m", "pyeda", *words.split()],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(Path("first.csv").read_bytes())
        process.stdin.flush()
        for _ in range(6000):
            if Path("state.json").exists() or process.poll() is not None:
                break
            time.sleep(0.02)
        process.send_signal(stop)
        assert "40 cases learned are kept" in process.stderr.read().decode()
    assert load_learner("state.json").cases == 40


@pytest.mark.unsanitized
def test_a_source_that_is_suspended_on_a_full_pipe_loses_no_case(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    words = "sample start.bif --rows 400000 --seed 1"
    assert command(f"{words} -o sample.csv") == 0
    source = [sys.executable, "-m", "pyeda", *words.split()]
    with subprocess.Popen(source, stdout=subprocess.PIPE) as process:
        head = process.stdout.read(100_000)  # the middle of one long write
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert head + process.stdout.read() == Path("sample.csv").read_bytes()
