"""The k best networks, and the bootstrap."""

import itertools

import numpy as np
import pandas as pd
import pytest

from pyeda import learn_structure
from pyeda.structure import arc_confidence, best_structures
from tests.structure import oracle
from tests.structure.test_anytime import WIDE, press_ctrl_c
from tests.structure.test_commands import CASES
from tests.structure.test_constraints import keep, random_constraints


def class_of(masks):
    arcs = oracle.arcs_of(masks)
    edges = frozenset(map(frozenset, arcs))
    pairs = itertools.permutations(arcs, 2)
    return edges, frozenset((a, b, c) for (a, c), (b, d) in pairs if c == d and {a, b} not in edges)


@pytest.mark.parametrize("score", ["bic", "k2"])
def test_the_best_classes_under_constraints_agree_with_brute_force(score):
    dags = oracle.all_dags(4)
    classes = np.array([hash(class_of(masks)) for masks in dags.tolist()])
    for seed in range(12):
        table = oracle.make_table(seed, 4, 80)
        if table.arities.min() == 1:  # a variable of one state is never given arcs
            continue
        constraints = random_constraints(np.random.default_rng(seed), 4)
        scores = pd.Series(oracle.dag_scores(oracle.family_scorer(table, score), 4), classes)
        expected = scores[keep(dags, **constraints)].groupby(level=0).max().nlargest(8)
        ranked = best_structures(table, 8, score, **constraints)
        assert ranked.proved
        assert [result.score for result in ranked] == pytest.approx(list(expected), abs=1e-6)
        assert len({class_of(oracle.masks_of(each.parent_matrix)) for each in ranked}) == len(
            ranked
        )
        assert [each.optimal for each in ranked] == [
            each.score == ranked[0].score for each in ranked
        ]


def test_a_ranking_that_is_cut_short_claims_no_proof():
    for limit in (0, 1e-3, 0.01, 0.1):
        ranked = best_structures(CASES, 10**6, time_limit=limit)
        assert not ranked.proved
        assert ranked[0].score <= learn_structure(CASES).score <= ranked[0].bound


def test_the_bootstrap_tells_decided_arcs_from_undecided_ones():
    frame = arc_confidence(CASES, 20, seed=1)
    sure = frame[:3].sort_values("parent").to_numpy().tolist()
    assert sure[:2] == [["A", "C", 1, 1, 0, 0], ["B", "C", 1, 1, 0, 0]]
    assert ({*sure[2][:2]}, sure[2][2]) == ({"D", "t:E"}, 1)
    assert sure[2][-1] > 0.7
    assert (frame["strength"][3:] < 0.5).all()
    assert frame.attrs["proved"] == 20
    pd.testing.assert_frame_equal(frame, arc_confidence(CASES, 20, seed=1, threads=1))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_bootstrap_agrees_with_the_sampling_distribution(weighted):
    counts, rows = np.array([13, 7, 7, 13]), np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    cells = np.random.default_rng(0).multinomial(40, counts / 40, 20000).reshape(-1, 2, 2)
    independent = cells.sum(axis=1, keepdims=True) * cells.sum(axis=2, keepdims=True) / 40
    gains = (cells * np.log(np.maximum(cells, 1) / independent)).sum(axis=(1, 2))
    expected = (gains > np.log(40) / 2).mean()
    data, weights = (rows, counts) if weighted else (rows.repeat(counts, axis=0), None)
    (strength,) = arc_confidence(data, 1000, weights=weights)["strength"]
    assert strength == pytest.approx(expected, abs=0.05)


def test_the_bootstrap_keeps_constraints_given_once():
    frame = arc_confidence(CASES, 3, forbidden=iter([("A", "C"), ("C", "A")]))
    assert not any({row.parent, row.child} == {"A", "C"} for row in frame.itertuples())


def test_ctrl_c_ends_the_bootstrap():
    calls = itertools.count()  # the first comes before the learner starts
    with pytest.raises(KeyboardInterrupt):
        arc_confidence(WIDE, 2, progress=lambda state: next(calls) and press_ctrl_c(state))
