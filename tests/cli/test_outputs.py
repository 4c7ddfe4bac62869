"""An output never replaces an input, and an old output is no obstacle."""

import pytest

from pyeda import random_network, read_network, write_data
from pyeda.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    network = random_network(3, seed=1)
    network.write("network.bif")
    for name in ("cases.csv", "cases.xlsx"):
        write_data(network.sample(50, seed=1), name)


@pytest.mark.parametrize(
    "command",
    [
        "converge network.bif --data cases.csv -o ./cases.csv",
        "update network.bif cases.csv --state cases.csv",
        "scores cases.xlsx#cases -o cases.xlsx",
    ],
)
def test_an_input_is_not_overwritten(tmp_path, capsys, command):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert main(command.split()) == 2
    assert "would overwrite the input" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("data", ["-", "cases.xlsx#cases"])
def test_an_old_output_is_replaced_whatever_the_input(tmp_path, monkeypatch, data):
    with (tmp_path / "cases.csv").open() as cases:
        monkeypatch.setattr("sys.stdin", cases)
        assert main(["learn", data, "--max-parents", "0", "-o", "network.bif"]) == 0
    assert read_network("network.bif").arcs == []
