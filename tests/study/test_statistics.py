import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyeda.study import statistics
from pyeda.study.claims import FAILS, HOLDS, UNDECIDED, Claim, judge
from pyeda.study.seeds import seed_for

RNG = np.random.default_rng(1)
FIRST, SECOND = RNG.normal(5, 1, 12), RNG.normal(4, 3, 20)


def assert_agrees(finding, result):
    assert finding.p == pytest.approx(result.pvalue)
    assert (finding.low, finding.high) == pytest.approx(tuple(result.confidence_interval()))


def test_t_tests_agree_with_scipy():
    assert_agrees(statistics.mean_of("", FIRST, above=4.5), stats.ttest_1samp(FIRST, 4.5))
    difference = statistics.difference_of_means("", FIRST, SECOND, below=0)
    assert_agrees(difference, stats.ttest_ind(FIRST, SECOND, equal_var=False))
    assert not difference.supports


def test_rank_test_agrees_with_scipy():
    first, second = FIRST.round(), SECOND.round()
    found = statistics.superiority("", first, second, above=0.5)
    assert found.p == pytest.approx(stats.brunnermunzel(first, second).pvalue)
    assert found.estimate == pytest.approx(stats.mannwhitneyu(first, second).statistic / 240)


def test_two_runs_against_two_decide_nothing():
    assert statistics.superiority("", [3, 4], [1, 2], above=0.5).p > 0.05
    assert statistics.ratio_of_means("", [[16, 16]], [[32, 32]], below=1).p > 0.05
    assert statistics.ratio_of_means("", [[16] * 25], [[32] * 25], below=1).p < 1e-6


def test_ratio_interval_covers_the_truth_as_often_as_it_says():
    rng = np.random.default_rng(2)
    found = [
        statistics.ratio_of_means("", rng.gamma(4, 2, (2, 25)), rng.gamma(4, 1, (2, 25)), above=1)
        for _ in range(1000)
    ]
    assert 0.93 < np.mean([each.low < 2 < each.high for each in found]) < 0.97


def test_holm():
    adjusted = statistics.holm([0.04, 0.01, math.nan, 0.011, 0.5])
    np.testing.assert_allclose(adjusted, [0.12, 0.05, math.nan, 0.05, 1])


def test_summary_band_is_students():
    (row,) = statistics.summarise(pd.DataFrame({"g": 0, "x": FIRST}), ["g"], "x").itertuples()
    expected = stats.t.interval(0.95, 11, FIRST.mean(), stats.sem(FIRST))
    assert (row.low, row.high) == pytest.approx(expected)


def normal(estimate, **claimed):
    return statistics.from_estimate("", estimate, 1, math.inf, effect="", **claimed)


@pytest.mark.parametrize(
    ("findings", "verdict"),
    [
        ([normal(3, above=0)], HOLDS),
        ([normal(-3, above=0)], FAILS),
        ([normal(1, above=0)], UNDECIDED),
        ([normal(0, above=-3, below=3)], HOLDS),
        ([normal(0, above=-1, below=1)], UNDECIDED),  # no difference found is not equivalence
        ([normal(4, above=-1, below=1)], FAILS),
        ([normal(2.1, above=0)], HOLDS),
        ([normal(2.1, above=0)] * 2, UNDECIDED),  # the correction
        ([normal(9, above=0), normal(0, above=0)], UNDECIDED),
        ([normal(9, above=0), normal(0, above=0), normal(-9, above=0)], FAILS),
        ([statistics.fact("", 0.11, effect="", above=0.105, below=0.115)], HOLDS),
        ([statistics.fact("", math.nan, effect="", above=0)], UNDECIDED),
        ([statistics.mean_of("", [7], above=0)], UNDECIDED),
        ([statistics.ratio_of_means("", [[math.nan] * 3], [[1, 2]], above=1)], UNDECIDED),
    ],
)
def test_verdicts(findings, verdict):
    assert set(judge([Claim("key", "", findings)])["claim_verdict"]) == {verdict}


def test_seeds_follow_identity_and_never_change():
    assert seed_for(1, "a", np.int64(2)) == seed_for(1, "a", 2) == 7206417918070876358
    assert len({seed_for(1, 23), seed_for(12, 3), seed_for("1", 23), seed_for(23, 1)}) == 4
