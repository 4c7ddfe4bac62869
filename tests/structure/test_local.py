"""Algorithm B and tabu search."""

import functools

import numpy as np
import pytest

from pyeda import learn_structure, score_structure
from pyeda.network import random_network
from pyeda.structure import local_scores
from tests.scoring.oracle import packed, scorer_for
from tests.structure import oracle


def exact_family_scorer(table, score="bic"):
    scorer, size = scorer_for(table.codes, table.arities, score), len(table.names)

    @functools.cache
    def family(child, mask):
        return scorer.family(child, packed([v for v in range(size) if mask >> v & 1], size))

    return family


@pytest.mark.parametrize("score", ["bic", "bdeu", "k2"])
def test_algorithm_b_adds_the_best_arc_each_time(score):
    for seed in range(25):
        table = oracle.make_table(seed, 2 + seed % 7, [20, 64, 200][seed % 3])
        result = learn_structure(table, score, "local")
        masks = oracle.masks_of(result.parent_matrix)
        assert masks == oracle.algorithm_b(exact_family_scorer(table, score), len(masks))
        assert result.score == pytest.approx(
            oracle.total(oracle.family_scorer(table, score), masks)
        )


@pytest.mark.parametrize("options", [{}, {"restarts": 0, "patience": 0}])
def test_no_single_change_improves_on_tabu_search(options):
    for seed in range(25):
        table = oracle.make_table(seed, 2 + seed % 7, 150)
        family = exact_family_scorer(table)
        masks = oracle.masks_of(learn_structure(table, method="tabu", **options).parent_matrix)
        assert oracle.is_acyclic(masks)
        best_neighbour = max(oracle.total(family, other) for other in oracle.neighbours(masks))
        assert oracle.total(family, masks) >= best_neighbour


@pytest.mark.parametrize("stored", [False, True])
def test_the_methods_rank_as_they_should_and_their_bounds_are_true(stored):
    optima_by_tabu = optima_by_adding = 0
    for seed in range(30):
        table = random_network(10, states=(2, 3), seed=seed).sample_table(500, seed)
        source = local_scores(table) if stored else table
        local, tabu, exact = (learn_structure(source, method=m) for m in ("local", "tabu", "exact"))
        assert local.score <= tabu.score <= exact.score <= min(local.bound, tabu.bound)
        for result in (local, tabu):
            assert score_structure(table, result.arcs) == pytest.approx(result.score)
            assert result.score == exact.score or not result.optimal
            assert result.stopped is None
        optima_by_adding += local.score == exact.score
        optima_by_tabu += tabu.score == exact.score
    assert optima_by_adding < 25 <= optima_by_tabu


def test_a_search_sets_out_from_the_given_network():
    table = oracle.make_table(3, 9, 300)
    best = learn_structure(table)
    assert learn_structure(table, method="local", start=best.arcs).arcs == best.arcs
    assert learn_structure(table, method="tabu", start=best.parent_matrix).score == best.score

    noise = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 10)
    assert learn_structure(noise, method="local", start=[(0, 1)]).arcs == [(0, 1)]
    assert learn_structure(noise, method="tabu", start=[(0, 1)]).arcs == []


def test_the_seed_settles_tabu_search():
    table = random_network(30, seed=1).sample_table(200, 1)
    found = [
        learn_structure(table, method="tabu", restarts=5, seed=seed).arcs for seed in (1, 1, 2)
    ]
    assert found[0] == found[1] != found[2]


@pytest.mark.parametrize("variables", [64, 65, 200])
@pytest.mark.parametrize("method", ["local", "tabu"])
def test_wide_tables(variables, method):
    table = random_network(variables, seed=variables).sample_table(200, 1)
    result = learn_structure(table, method=method, restarts=20)
    assert oracle.is_acyclic(oracle.masks_of(result.parent_matrix))
    assert result.score == pytest.approx(score_structure(table, result.arcs))
    assert score_structure(table, []) < result.score < result.bound
