import hashlib
import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyeda.network import Network, random_network


def garden():
    return Network.from_tables(
        {"wet": ["no", "damp", "soaked"], "rain": ["no", "yes"], "hose": ["off", "on"]},
        [("hose", "wet"), ("rain", "wet"), ("rain", "hose")],
        {
            "rain": [0.75, 0.25],
            "hose": [[0.5, 0.5], [0.9, 0.1]],
            "wet": [[1, 0, 0], [0.1, 0.6, 0.3], [0.2, 0.8, 0], [0, 0.25, 0.75]],
        },
    )


def joint(network, case):
    return math.prod(
        network.probability(name, state, {parent: case[parent] for parent in network.parents(name)})
        for name, state in case.items()
    )


def test_a_network_built_by_hand():
    network = garden()
    assert network.parents("wet") == ["hose", "rain"]
    assert network.probability("wet", "damp", {"rain": "no", "hose": "on"}) == 0.8
    assert network.table("wet")[0, 1].tolist() == [0.1, 0.6, 0.3]
    assert network.free_parameters == 11
    assert network.uniform().table("wet")[0, 0].tolist() == [1 / 3] * 3
    copy = pickle.loads(pickle.dumps(network))
    assert copy.sample(9, seed=1).equals(network.sample(9, seed=1))
    with pytest.raises(ValueError, match="read-only"):
        network.table("rain")[0] = 1


AB = {"a": [0, 1], "b": [0, 1]}
MANY = {name: [0, 1] for name in range(40)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Network.from_tables(AB, [("a", "b"), ("b", "a")]), "cycle: 'a' -> 'b' -> 'a'"),
        (lambda: Network.from_tables(AB, [("a", "a")]), "cycle"),
        (lambda: Network.from_tables(AB, [("a", "c")]), "no variable 'c'"),
        (lambda: Network.from_tables(AB, [("a", "b")] * 2), "twice"),
        (lambda: Network.from_tables({"a": [1, "1"]}), "'1' occurs twice"),
        (lambda: Network.from_tables({"a": range(256)}), "1 to 255"),
        (lambda: Network.from_tables(AB, [], {"a": [0.5, 0.6]}), "sums to 1.1"),
        (lambda: Network.from_tables(AB, [], {"a": [np.nan, 1]}), "no probability"),
        (lambda: Network.from_tables(AB, [], {"a": [1]}), "shape"),
        (
            lambda: Network.from_tables(MANY, [(at, 0) for at in range(1, 40)]),
            "limit of 67,108,864",
        ),
        (lambda: garden().probability("hose", "on"), "parents of 'hose'"),
        (lambda: garden().probability("rain", "maybe"), "no state 'maybe'"),
        (lambda: garden().sample(-1), "rows"),
        (lambda: Network.fit(np.eye(2, dtype=int), [], prior=-1), "prior"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_fitting_counts_and_leaves_unseen_rows_uniform():
    frame = pd.DataFrame({"a": pd.Categorical(list("xxxy"), list("xyz")), "b": [0, 0, 1, None]})
    exact = Network.fit(frame, [("a", "b")], prior=0)
    assert exact.table("a").tolist() == [0.75, 0.25, 0]
    assert exact.table("b").tolist() == [[2 / 3, 1 / 3], [0.5, 0.5], [0.5, 0.5]]
    for structure in (exact, exact.parent_matrix):
        assert Network.fit(frame, structure).table("b")[0].tolist() == [0.6, 0.4]


@pytest.mark.parametrize("network", [garden(), random_network(4, states=(1, 6), seed=5)])
def test_samples_follow_the_joint_distribution(network):
    rows = 200_000
    counts = network.sample(rows, seed=3).value_counts()
    cases = list(itertools.product(*map(network.states, network.variables)))
    seen = np.array([counts.get(case, 0) for case in cases])
    expected = rows * np.array(
        [joint(network, dict(zip(network.variables, case, strict=True))) for case in cases]
    )
    assert not seen[expected == 0].any()
    common = expected > 5
    statistic = ((seen - expected)[common] ** 2 / expected[common]).sum()
    assert stats.chi2.sf(statistic, common.sum()) > 0.001


def test_draws_are_independent_across_rows_and_variables():
    codes = Network.from_tables(MANY).sample_table(20_000, seed=0).codes
    correlations = np.corrcoef(np.hstack([codes[1:], codes[:-1]]).T) - np.eye(80)
    assert abs(correlations).max() < 4.5 / math.sqrt(20_000)


def test_a_seed_names_one_sample_everywhere(kernel):
    whole = garden().sample_table(3000, seed=7).codes
    assert hashlib.sha256(whole.tobytes()).hexdigest()[:16] == "5d665b379fc915cf"
    assert (garden().sample_table(1500, seed=7, first_row=777).codes == whole[777:2277]).all()
    assert (garden().sample_table(3000, seed=8).codes != whole).any()


def test_log_likelihood_matches_by_name():
    network = garden()
    frame = network.sample(50, seed=2)
    expected = sum(math.log(joint(network, case)) for case in frame.to_dict("records"))
    assert network.log_likelihood(frame.astype(str).iloc[:, ::-1]) == pytest.approx(expected)
    impossible = pd.DataFrame({"wet": ["damp"], "rain": ["no"], "hose": ["off"]})
    assert network.log_likelihood(impossible) == -math.inf


def test_a_long_chain():
    size = 20_000
    network = Network.from_tables(
        {name: [0, 1] for name in range(size)}, [(name + 1, name) for name in range(size - 1)]
    )
    assert network.layout.order.tolist() == list(range(size))[::-1]


def test_random_networks_keep_to_what_was_asked():
    network = random_network(400, max_parents=4, mean_parents=2, states=(2, 3), seed=1)
    assert network.parent_matrix.sum(axis=1).max() == 4
    assert len(network.arcs) == pytest.approx(800, rel=0.1)
    assert set(network.layout.arities) == {2, 3}
    assert all(np.allclose(network.table(name).sum(-1), 1) for name in network.variables)
    assert random_network(9, seed=1).arcs == random_network(9, seed=1).arcs


def test_to_networkx():
    graph = garden().to_networkx()
    assert set(graph.edges) == set(garden().arcs)
    assert graph.nodes["hose"]["table"].tolist() == [[0.5, 0.5], [0.9, 0.1]]
    assert graph.edges["rain", "hose"]["undecided"]
