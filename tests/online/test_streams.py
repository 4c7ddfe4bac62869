import copy
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyeda.data import MISSING, write_data
from pyeda.network import Network, random_network
from pyeda.online import VotingEM, load_learner
from pyeda.online.registry import RULES
from tests.online import oracles
from tests.online.test_rules import OwnVoting

FIXTURE = Path(__file__).with_name("learner-v1.json")


def bits(learner):
    return learner.cases, learner.network.probabilities.tobytes()


@pytest.fixture(scope="module")
def truth():
    return random_network(24, states=(2, 6), seed=1)


@pytest.mark.parametrize("rule", [*RULES.values(), OwnVoting])
def test_any_split_and_a_resumed_state_give_the_same_bits(rule, truth, tmp_path):
    cases = oracles.cases_of(truth, 1500, missing=0.0005)
    cases.codes[700:760][np.random.default_rng(0).random((60, 24)) < 0.3] = MISSING
    whole = rule(truth.uniform()).update(cases)
    singly = rule(truth.uniform())
    for row in range(cases.rows):
        singly.update(cases.take(slice(row, row + 1)))
    assert bits(singly) == bits(whole)
    first = rule(truth.uniform()).update(cases.take(slice(733)))
    first.save(tmp_path / "state.json")
    saved = bits(first)
    resumed = load_learner(tmp_path / "state.json", rule if rule is OwnVoting else None)
    assert bits(resumed) == saved
    for twin in (resumed, copy.deepcopy(first), pickle.loads(pickle.dumps(first))):
        assert bits(twin.update(cases.take(slice(733, None)))) == bits(whole)
    assert bits(first) == saved


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("rate", [0.01, 0.9, 1])
def test_runs_of_cases_equal_single_ones_on_every_kernel(kernel, rate, order):
    """Tables too many, too long and too wide for one tile, and states that hardly ever come."""
    truth = random_network(
        70, max_parents=5, mean_parents=3, states=(2, 5), concentration=0.1, seed=2
    )
    cases = oracles.cases_of(truth, 1200)
    cases = replace(cases, codes=np.asarray(cases.codes, order=order))
    singly = VotingEM(truth.uniform(), rate)
    for row in range(cases.rows):
        singly.update(cases.take(slice(row, row + 1)))
    assert bits(VotingEM(truth.uniform(), rate).update(cases)) == bits(singly)


def test_long_tables_pause_and_go_on(truth):
    for rows, missing in ((400_000, 0), (30_000, 0.6)):
        cases = oracles.cases_of(truth, rows, missing)
        parts = VotingEM(truth, 1e-5)
        for first in range(0, rows, 5000):
            parts.update(cases.take(slice(first, first + 5000)))
        assert bits(VotingEM(truth, 1e-5).update(cases)) == bits(parts)


def test_every_form_of_the_cases_gives_the_same_bits(truth, tmp_path):
    table = oracles.cases_of(truth, 40, missing=0.1)
    frame = table.to_frame()
    write_data(table, tmp_path / "cases.csv")
    shuffled = frame[frame.columns[::-1]].assign(patient=range(40))
    records = frame.astype(object).to_dict("records")
    forms = [
        [frame],
        [shuffled],
        [frame.astype(object)],
        [tmp_path / "cases.csv"],
        [records],
        records,
        [{name: state for name, state in one.items() if not pd.isna(state)} for one in records],
        [shuffled.iloc[row] for row in range(40)],
        [shuffled.iloc[[row]] for row in range(40)],
        [frame.astype("string").iloc[[row]] for row in range(40)],
        [frame[:0], frame[:1], frame[1:]],
    ]
    expected = bits(VotingEM(truth.uniform()).update(table))
    for parts in forms:
        learner = VotingEM(truth.uniform())
        for part in parts:
            learner.update(part)
        assert bits(learner) == expected


@pytest.mark.parametrize("marker", ["", "?", "NA", "N/A", "NaN"])
def test_a_marker_is_unobserved_unless_it_is_a_state(marker):
    start = Network.from_tables({"A": ["x", "y"], "B": ["x", marker]})
    case = {"A": marker, "B": marker}
    for cases in ([case, case], pd.DataFrame([case, case])):
        assert VotingEM(start, 0.5).update(cases).probabilities.tolist() == [0.5, 0.5, 0.125, 0.875]


def test_an_absent_variable_is_unobserved_and_reported_once(recwarn):
    network = oracles.two_variables()
    learner = VotingEM(network)
    for rows in (2, 1, 3):
        learner.update(pd.DataFrame({"B": ["b1"] * rows}))
    assert [str(warning.message) for warning in recwarn] == [
        "the data have no column for 'A': unobserved throughout"
    ]
    assert bits(learner) == bits(VotingEM(network).update([{"B": "b1"}] * 6))
    assert len(recwarn) == 1
    with pytest.warns(UserWarning, match="no column for 'A'"):
        VotingEM(network).update({"typo": "a0", "B": "b1"})
    with pytest.raises(ValueError, match="none of the columns"):
        learner.update({"typo": "a0"})


@pytest.mark.parametrize("rule", [*RULES.values(), OwnVoting])
@pytest.mark.parametrize("form", ["frame", "records", "file"])
def test_an_unknown_state_is_named_and_loses_nothing(rule, form, tmp_path):
    network = oracles.two_variables()
    good = network.sample(9, seed=1).astype(object)
    bad = good.copy()
    bad.loc[6, "B"], bad.loc[8, "A"] = "b7", "a7"
    bad.to_csv(tmp_path / "bad.csv", index=False)
    learner = rule(network)
    with pytest.raises(ValueError, match=r"row 7\b.*'B'.*'b7'"):
        learner.update(
            {"frame": bad, "records": bad.to_dict("records"), "file": tmp_path / "bad.csv"}[form]
        )
    assert bits(learner) == bits(rule(network).update(good[:6]))
    assert bits(learner.update(good[6:])) == bits(rule(network).update(good))


@pytest.mark.parametrize("rule", [RULES["voting"], RULES["batch"], OwnVoting])
def test_an_impossible_case_is_named_and_loses_nothing(rule, tmp_path):
    network = oracles.two_variables(b=(0, 0))
    cases = pd.DataFrame({"A": ["a0", None, None, "a1"], "B": ["b0", "b0", "b1", "b0"]})
    cases.to_csv(tmp_path / "cases.csv", index=False)
    for data, place in ((cases, ""), (tmp_path / "cases.csv", r" \(line 4\)")):
        learner = rule(network)
        with pytest.raises(ValueError, match=f"row 3: .*probability zero in this network{place}"):
            learner.update(data)
        assert bits(learner) == bits(rule(network).update(cases[:2]))


def test_a_complete_case_may_contradict_the_start():
    learner = VotingEM(oracles.two_variables(b=(0, 0)), 0.25).update({"A": "a1", "B": "b1"})
    assert learner.network.table("B").tolist() == [[1, 0], [0.75, 0.25]]


def test_a_network_that_was_read_does_not_change():
    learner = VotingEM(oracles.two_variables(), 0.5)
    earlier = learner.network
    learner.update({"A": "a1"})
    assert (earlier.table("A")[1], learner.network.table("A")[1]) == (0.5, 0.75)


def test_version_1_still_opens():
    """Counting, with a prior of 2, after three cases (a1, b1)."""
    learner = load_learner(FIXTURE).update({"A": "a1", "B": "b0"})
    assert learner.cases == 4
    assert learner.network.table("B").tolist() == [[0.5, 0.5], [2 / 6, 4 / 6]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "cannot be resumed"),
        (lambda text: text.replace('"cases": 3', '"cases": 4'), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "version 2"),
        (lambda text: "[1, 2]", "another kind of file"),
    ],
)
def test_a_bad_state_is_refused(change, message, tmp_path):
    (tmp_path / "state.json").write_text(change(FIXTURE.read_text()))
    with pytest.raises(ValueError, match=message):
        load_learner(tmp_path / "state.json")


def test_a_state_never_names_code_to_run(tmp_path):
    OwnVoting(oracles.two_variables()).save(tmp_path / "state.json")
    with pytest.raises(ValueError, match="OwnVoting is not a built-in rule"):
        load_learner(tmp_path / "state.json")
    with pytest.raises(ValueError, match="saved by OwnVoting, not VotingEM"):
        load_learner(tmp_path / "state.json", VotingEM)


def test_a_shallow_copy_learns_apart():
    network = random_network(4, seed=1)
    learner = VotingEM(network.uniform())
    copy.copy(learner).update(network.sample(50, seed=1))
    assert (learner.probabilities == network.uniform().probabilities).all()
