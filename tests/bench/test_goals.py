import math

import numpy as np
import pandas as pd
import pytest

from pyeda.study.bench import climbers, goals, layouts


def ratios(*cases):
    return pd.DataFrame(cases, columns=["ratio", "peer_status", "proved"])


@pytest.mark.parametrize(
    ("cases", "mean", "least"),
    [
        ([(4, "measured", True), (100, "measured", True)], 20, 4),
        ([(4, "stopped", True), (100, "measured", True)], 20, 4),
        ([(1, "stopped", True), (4, "measured", True)], math.nan, math.nan),
        ([(1, "measured", True), (4, "stopped", True)], math.nan, 1),
        ([(math.nan, "measured", False), (100, "stopped", True)], 0, 0),
        ([(50, "another machine", True)], math.nan, math.nan),
    ],
)
def test_only_what_was_measured_decides_a_goal(cases, mean, least):
    findings = goals._mean_and_least("x", ratios(*cases), 10, 2)
    assert [each.estimate for each in findings] == pytest.approx([mean, least], nan_ok=True)


def test_bounds_and_quoted_times_are_marked():
    rows = [
        ("a", 40, 0.002, True, 20.0, "stopped", 1e4),
        ("b", 40, 2, False, 1, "another machine", math.nan),
    ]
    columns = ["case", "variables", "seconds", "proved", "peer_seconds", "peer_status", "ratio"]
    assert layouts.shown("search", pd.DataFrame(rows, columns=columns)).to_numpy().tolist() == [
        ["a", 40, "2.00 ms", "≥ 20.0 s", "≥ 10,000"],
        ["b", 40, "2.00 s, no proof", "1.00 s †", "–"],
    ]


@pytest.mark.unsanitized
def test_pgmpy_climbs_on_its_own_scores():
    scores = pytest.importorskip("pgmpy.structure_score")
    codes = np.random.default_rng(1).integers(0, [2, 3, 4], (30, 3))
    frame = pd.DataFrame(codes, columns=list("abc")).astype(str).astype("category")
    columns = {name: pd.Categorical(frame[name]) for name in frame}
    for parents in [(), ("a",), ("c", "a")]:
        expected = scores.BIC(frame).local_score("b", parents)
        assert climbers.family_bic(columns, "b", parents) == pytest.approx(expected)
