import json

import pytest

from pyeda.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "def total(x): return x.sum()\n"
        "def totals(X): return X.sum(axis=1)\n"
        "def fragile(x): return x.sum() if x.sum() < 27 else float('nan')\n"
    )
    (tmp_path / "broken.py").write_text("def f(x:\n")
    (tmp_path / "small.cnf").write_text("p cnf 3 3\n1 0\n-2 0\n2 3 0\n")


def result(capsys, line, status=0):
    assert main(["optimize", *line.split(), "--json"]) == status
    return json.loads(capsys.readouterr().out)


def test_the_papers_run(capsys):
    run = result(capsys, "fourpeaks --n 12 --learner exact --population 256 --seed 1")
    assert run["value"] == run["optimum"] == 18
    assert run["evaluations"] == 256 + 255 * run["generations"]


@pytest.mark.parametrize(
    ("line", "best"),
    [
        ("trap --n 15 --param k=5 --shuffle 1 --option max_parents=4", [1] * 15),
        ("mine.py:total --n 4 --minimize", [0] * 4),
        ("mine.py:totals --n 3 --vectorized --arities 2 3 12 --algorithm ga", [1, 2, 11]),
        ("small.cnf", [1, 0, 1]),
        pytest.param("mine.py:total --n 3 --workers 2", [1] * 3, marks=pytest.mark.unsanitized),
    ],
)
def test_problems(capsys, line, best):
    assert result(capsys, f"{line} --seed 0")["best"] == best


def test_text(capsys):
    assert main(["optimize", "small.cnf"]) == 0
    assert capsys.readouterr().out.split()[:4] == ["best", "101", "value", "3"]


def test_a_failing_objective_still_prints_the_best(capsys):
    run = result(capsys, "mine.py:fragile --n 30 --seed 0", status=2)
    assert (run["value"], run["stopped"]) == (sum(run["best"]), "error")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("onemax", "--n"),
        ("mine.py:total", "--n"),
        ("twomax --n 4", "unknown problem"),
        ("mine.py:absent --n 4", "'absent'"),
        ("mine.py --n 4", "'make'"),
        ("broken.py:f --n 4", "SyntaxError"),
        ("absent.cnf", "No such file"),
        ("trap --n 8 --param k=x", "k must be"),
        ("onemax --n 8 --option size=3", "size"),
        ("onemax --n 8 --algorithm umda --learner exact", "learner"),
    ],
)
def test_bad_input_gets_one_line(capsys, line, message):
    assert main(["optimize", *line.split()]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
