import itertools
from collections import defaultdict

import numpy as np

from pyeda.network import Network, structural_hamming_distance, undecided_arcs


def all_dags(size):
    seen = set()
    for chosen in itertools.product([False, True], repeat=size * (size - 1) // 2):
        lower = np.zeros((size, size), bool)
        lower[np.tril_indices(size, -1)] = chosen
        for order in itertools.permutations(range(size)):
            matrix = lower[np.ix_(order, order)]
            if matrix.tobytes() not in seen:
                seen.add(matrix.tobytes())
                yield matrix


def skeleton_and_v_structures(matrix):
    skeleton = matrix | matrix.T
    colliders = (
        matrix[:, :, None] & matrix[:, None, :] & ~skeleton & ~np.eye(len(matrix), dtype=bool)
    )
    return skeleton.tobytes(), colliders.tobytes()


def test_undecided_arcs_are_those_that_an_equivalent_dag_reverses():
    classes = defaultdict(list)
    for matrix in all_dags(5):
        classes[skeleton_and_v_structures(matrix)].append(matrix)
    assert len(classes) == 8782
    for members in classes.values():
        reversed_somewhere = np.any(members, axis=0).T
        for matrix in {0: members[0], len(members) - 1: members[-1]}.values():
            assert (undecided_arcs(matrix) == matrix & reversed_somewhere).all()
    rng = np.random.default_rng(1)
    for members in classes.values():
        for _ in range(len(members) // 4):
            matrix = members[rng.integers(len(members))]
            fixed = matrix & (rng.random(matrix.shape) < 0.3)
            keeping = [other for other in members if other[fixed].all()]
            assert (undecided_arcs(matrix, fixed) == matrix & np.any(keeping, axis=0).T).all()


def network(names, *arcs):
    return Network.from_tables({name: [0, 1] for name in names}, map(tuple, arcs))


def test_structural_hamming_distance():
    chain, backward = network("abc", "ab", "bc"), network("cab", "cb", "ba")
    collider = network("abc", "ab", "cb")
    assert structural_hamming_distance(chain, backward) == 0
    assert structural_hamming_distance(chain, backward, equivalence=False) == 2
    assert structural_hamming_distance(chain, collider) == 2
    assert structural_hamming_distance(chain, collider, equivalence=False) == 1
    assert structural_hamming_distance(chain.parent_matrix, network("abc", "ac").parent_matrix) == 3
    assert (chain.undecided_arcs, collider.undecided_arcs) == (chain.arcs, [])
