import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyeda.eda.climbing import climb_all, climb_one
from pyeda.eda.operators import elitist, restricted_tournament, tournament, truncation


@given(st.lists(st.integers(0, 4), min_size=2, max_size=30), st.integers(0, 99))
def test_truncation_keeps_the_better_half(values, seed):
    values = np.array(values, float)
    chosen = truncation(values, np.random.default_rng(seed))
    assert len(set(chosen)) == len(chosen) == len(values) // 2
    assert sorted(values[chosen]) == sorted(values)[-len(chosen) :]


@pytest.mark.parametrize(
    ("select", "values", "expected"),
    [
        (truncation, [1, 1, 2, 1], [1 / 3, 1 / 3, 1, 1 / 3]),
        (tournament, [0, 1, 2, 3], [1 / 4, 3 / 4, 5 / 4, 7 / 4]),
        (tournament, [5, 5, 5, 5], [1, 1, 1, 1]),
    ],
)
def test_expected_copies(select, values, expected):
    rng = np.random.default_rng(0)
    chosen = np.concatenate([select(np.array(values, float), rng) for _ in range(2000)])
    assert np.bincount(chosen) / 2000 == pytest.approx(expected, abs=0.06)


def test_elitist_keeps_only_the_best():
    old, new = np.arange(4)[:, None], np.arange(4, 7)[:, None]
    rng = np.random.default_rng(0)
    solutions, values = elitist(old, np.array([1.0, 9, 3, 8]), new, np.zeros(3), rng)
    assert solutions.ravel().tolist() == [1, 4, 5, 6]
    assert values.tolist() == [9, 0, 0, 0]


@pytest.mark.parametrize(("n", "arity"), [(70, 2), (40, 5)])
def test_restricted_tournament_replaces_the_nearest_if_better(n, arity):
    rng = np.random.default_rng(1)
    old = rng.integers(arity, size=(5, n), dtype=np.uint8)
    new = old[[3, 3, 0, 1]]
    new[np.arange(4), np.arange(4)] ^= 1
    solutions, values = restricted_tournament(
        old, np.full(5, 2.0), new, np.array([3.0, 4, 1, 5]), rng, window=200
    )
    assert values.tolist() == [2, 5, 2, 4, 2]
    assert (solutions == [old[0], new[3], old[2], new[1], old[4]]).all()


@pytest.mark.parametrize("seed", range(5))
def test_climbing_ends_at_local_optima(seed):
    rng = np.random.default_rng(seed)
    arities = np.array([2, 4, 1, 3, 2], np.int32)
    landscape = rng.random(arities)

    def evaluate(codes):
        return landscape[tuple(codes.T)]

    start = rng.integers(arities, size=(20, 5), dtype=np.uint8)
    solutions, values = climb_all(start, evaluate(start), arities, evaluate, rng)
    assert (values == evaluate(solutions)).all()
    assert (values >= evaluate(start)).all()
    ends = [climb_one(x, landscape[tuple(x)], arities, evaluate, rng) for x in start]
    for x, value in [*zip(solutions, values, strict=True), *ends]:
        assert landscape[tuple(x)] == value
        assert all(landscape[(*x[:v], slice(None), *x[v + 1 :])].max() == value for v in range(5))
