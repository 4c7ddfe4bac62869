import itertools

import numpy as np
import pandas as pd
import pytest

import pyeda
from pyeda.data import MISSING, Table
from pyeda.network import Network
from pyeda.online import (
    AdaptiveEM,
    BatchEM,
    BayesianCounting,
    DecayingEM,
    ImpreciseDirichlet,
    Learner,
    VotingEM,
    starting_network,
)
from tests.online import oracles


class OwnVoting(Learner):
    def __init__(self, network, rate=0.05):
        super().__init__(network, rate=rate)

    def step(self, joint, parents):
        self.probabilities += self.settings["rate"] * (joint - parents * self.probabilities)


def problems(count, rows=25):
    for seed, missing in itertools.product(range(count), (0, 0.05, 0.4)):
        truth = oracles.small_network(seed, most=5)
        yield starting_network(truth, "random", seed), oracles.cases_of(truth, rows, missing, seed)


def test_voting_is_the_unbiased_rule():
    for start, cases in problems(25):
        expected = start
        for case in cases.codes:
            joint, theta = oracles.expected_counts(expected, case), expected.probabilities
            step = joint - oracles.row_sums(start, joint) * theta
            expected = start.with_probabilities(theta + 0.2 * step)
        for rule in (VotingEM, OwnVoting):
            found = rule(start, rate=0.2).update(cases).network
            np.testing.assert_allclose(found.probabilities, expected.probabilities, atol=1e-12)


def test_decaying_and_counting_follow_their_formulas():
    def evidence(theta, case):
        joint = oracles.expected_counts(start.with_probabilities(theta), case)
        joint *= oracles.informative_cells(start, case)
        return joint, oracles.row_sums(start, joint)

    for start, cases in problems(12):
        decayed = counted = start.probabilities
        visits, counts = np.zeros((2, len(decayed)))
        for case in cases.codes:
            joint, parents = evidence(decayed, case)
            decayed = decayed + 0.5 * 3 / (3 + visits) * (joint - parents * decayed)
            visits += parents
            joint, parents = evidence(counted, case)
            counts = counts * (1 - 0.1 * parents) + joint
            counted = (counts + 4 * start.probabilities) / (oracles.row_sums(start, counts) + 4)
        found = DecayingEM(start, rate=0.5, delay=3).update(cases).probabilities
        np.testing.assert_allclose(found, decayed, atol=1e-12)
        found = BayesianCounting(start, prior=4, forgetting=0.1).update(cases).probabilities
        np.testing.assert_allclose(found, counted, atol=1e-12)


@pytest.mark.parametrize("rate", [0.05, 0.3])
def test_means_and_variances_match_the_closed_forms(rate):
    """Each of many unconnected variables is one repeat."""
    repeats, steps, truth = 4000, 20, 0.8
    start = Network.from_tables({at: [0, 1] for at in range(repeats)})
    cases = (np.random.default_rng(1).random((steps, repeats)) < truth).astype(np.uint8)
    table = Table.from_codes(cases, start.layout.arities)
    found = VotingEM(start, rate).update(table).probabilities[1::2]
    mean = truth + (1 - rate) ** steps * (0.5 - truth)
    variance = rate / (2 - rate) * truth * (1 - truth) * (1 - (1 - rate) ** (2 * steps))
    assert found.mean() == pytest.approx(mean, abs=4 * np.sqrt(variance / repeats))
    assert found.var() == pytest.approx(variance, rel=4 * np.sqrt(2 / repeats))


def test_the_divergence_levels_off_where_the_closed_form_says():
    variables, rate = 1000, 0.01
    states = {at: [0, 1] for at in range(variables)}
    truth = Network.from_tables(states, tables=dict.fromkeys(states, (0.3, 0.7)))
    learner = VotingEM(truth.uniform(), rate)
    for seed in (1, 2):
        learner.update(truth.sample_table(1500, seed))
        plateau = variables * rate / (2 * (2 - rate))
        assert pyeda.kl_divergence(truth, learner.network) == pytest.approx(plateau, rel=0.15)


@pytest.mark.parametrize(
    "rule", [lambda start: VotingEM(start, 0.0005), DecayingEM, BayesianCounting, BatchEM]
)
def test_missing_parents_do_not_bias_the_result(rule):
    truth = oracles.two_variables()
    cases = truth.sample(100_000, seed=1)
    cases["A"] = cases["A"].mask(np.random.default_rng(2).random(len(cases)) < 0.2)
    found = rule(truth.uniform()).update(cases).network.table("B")[:, 1]
    np.testing.assert_allclose(found, [0.1, 0.9], atol=0.015)


def test_the_adaptive_rate_settles_and_wakes_up():
    before, after = oracles.two_variables(), oracles.two_variables(b=(0.9, 0.1))
    adaptive, decaying = AdaptiveEM(before.uniform()), DecayingEM(before.uniform())
    for learner in (adaptive, decaying):
        learner.update(before.sample(20_000, seed=1))
        assert pyeda.kl_divergence(before, learner.network) < 0.005
        learner.update(after.sample(2000, seed=2))
    assert pyeda.kl_divergence(after, adaptive.network) < 0.02
    assert pyeda.kl_divergence(after, decaying.network) > 0.5


def test_batch_em_counts_complete_cases():
    truth = oracles.small_network(7)
    cases = oracles.cases_of(truth, 40)
    found = BatchEM(truth.uniform(), prior=0).update(cases).network
    np.testing.assert_allclose(found.probabilities, Network.fit(cases, truth, 0).probabilities)


def test_batch_em_ends_at_a_fixed_point_of_textbook_em():
    for start, cases in problems(6, rows=40):
        found = BatchEM(start, tolerance=1e-11).update(cases).network
        counts = sum(oracles.expected_counts(found, case) for case in cases.codes)
        counts += 2 * start.probabilities
        expected = counts / oracles.row_sums(start, counts)
        np.testing.assert_allclose(found.probabilities, expected, atol=1e-9)


def test_batch_em_says_when_it_stops_early():
    truth = oracles.two_variables()
    learner = BatchEM(truth.uniform(), iterations=2).update(oracles.cases_of(truth, 100, 0.4))
    with pytest.warns(UserWarning, match="before it had converged"):
        assert learner.network.table("B")[1, 1] > 0.5


def test_intervals_are_the_extremes_over_all_completions():
    for seed in range(30):
        truth = oracles.small_network(seed, most=3)
        cases, layout = oracles.cases_of(truth, 4, 0.3, seed), truth.layout
        gaps = np.nonzero(cases.codes == MISSING)
        lowers, uppers = [], []
        for filling in itertools.product(*map(range, layout.arities[gaps[1]])):
            codes = cases.codes.copy()
            codes[gaps] = filling
            counts = layout.count(Table.from_codes(codes, layout.arities))
            lowers.append(counts / (oracles.row_sums(truth, counts) + 2))
            uppers.append((counts + 2) / (oracles.row_sums(truth, counts) + 2))
        learner = ImpreciseDirichlet(truth.uniform()).update(cases)
        lower, upper = learner.bounds()
        single = truth.uniform().probabilities == 1
        np.testing.assert_allclose(lower, np.where(single, 1, np.min(lowers, axis=0)))
        np.testing.assert_allclose(upper, np.max(uppers, axis=0))
        point = learner.network.probabilities
        assert ((lower <= point) & (point <= upper)).all()


def test_intervals_by_name():
    cases = pd.DataFrame({"A": ["a1"] * 8, "B": ["b1"] * 6 + ["b0"] * 2})
    found = ImpreciseDirichlet(oracles.two_variables()).update(cases).intervals("B")
    assert found.loc[("a1", "b1")].tolist() == [0.6, 0.8]
    assert found.loc[("a0", "b1")].tolist() == [0, 1]


def test_a_state_that_never_comes_stays_possible_and_an_impossible_one_impossible():
    learner = VotingEM(oracles.two_variables(b=(0, 0.5)), rate=0.9)
    learner.update(pd.DataFrame({"A": ["a0", "a1"] * 1000, "B": "b0"}))
    assert learner.network.table("B")[0, 1] == 0
    assert learner.network.query("A", {"B": "b1"}).tolist() == [0, 1]


def test_the_largest_variable():
    start = Network.from_tables({"A": range(255), "B": range(255)}, [("A", "B")])
    cases = pd.DataFrame({"A": [254, None, 0], "B": [254, 0, None]})
    found = VotingEM(start, 0.5).update(cases).network
    np.testing.assert_allclose(
        found.probabilities, OwnVoting(start, 0.5).update(cases).probabilities
    )
    assert found.table("B")[254, 254] > 0.4


@pytest.mark.parametrize("rate", [-0.1, 1.5, float("nan"), "fast", None])
def test_a_bad_rate_is_refused(rate):
    with pytest.raises(ValueError, match="`rate` must be a number at least 0 and at most 1"):
        VotingEM(oracles.two_variables(), rate)


def test_a_rule_that_breaks_its_tables_is_named():
    with pytest.raises(ValueError, match="OwnVoting holds a row that is no distribution"):
        OwnVoting(oracles.two_variables(), rate=3).update({"A": "a0", "B": "b0"})
