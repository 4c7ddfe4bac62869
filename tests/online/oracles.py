"""Slow and plainly right: everything by enumerating the joint distribution."""

import itertools

import numpy as np

from pyeda.data import MISSING, Table
from pyeda.network import Network


def small_network(seed, most=6, zeros=0.0):
    """Variables in no topological order, one to five states, and perhaps impossible states."""
    rng = np.random.default_rng(seed)
    names = [f"v{at}" for at in range(rng.integers(1, most + 1))]
    arities = rng.choice([1, 2, 2, 2, 3, 3, 4, 5], len(names))
    states = {name: [f"s{k}" for k in range(r)] for name, r in zip(names, arities, strict=True)}
    pairs = list(itertools.combinations(rng.permutation(names).tolist(), 2))
    arcs = [pairs[at] for at in rng.permutation(len(pairs)) if rng.random() < 0.5]
    shapes = Network.from_tables(states, arcs)
    tables = {}
    for name in names:
        cells = rng.exponential(size=shapes.table(name).shape)
        cells *= (rng.random(cells.shape) >= zeros) | (cells == cells.max(-1, keepdims=True))
        tables[name] = cells / cells.sum(-1, keepdims=True)
    return Network.from_tables(states, arcs, tables)


def families(network):
    return [(*parents, child) for child, parents in enumerate(network.layout.parent_lists)]


def joint_of(network):
    operands = []
    for name, family in zip(network.variables, families(network), strict=True):
        operands += [network.table(name), list(family)]
    return np.einsum(*operands, list(range(len(network.variables))))


def restricted(joint, case):
    """The joint distribution with zeros wherever it disagrees with the case."""
    for variable, code in enumerate(case):
        if code != MISSING:
            joint = joint * (np.indices(joint.shape)[variable] == code)
    return joint


def marginal(joint, variables):
    return np.einsum(joint, list(range(joint.ndim)), list(variables))


def expected_counts(network, case):
    """P(state, parents | case) for all cells, flat."""
    posterior = restricted(joint_of(network), case)
    posterior = posterior / posterior.sum()
    return np.concatenate([marginal(posterior, family).ravel() for family in families(network)])


def informative_cells(network, case):
    """True in the tables of the observed variables and their ancestors."""
    found = {variable for variable, code in enumerate(case) if code != MISSING}
    for _ in case:
        found |= {parent for child in found for parent in network.layout.parent_lists[child]}
    return np.repeat([at in found for at in range(len(case))], np.diff(network.layout.table_start))


def row_sums(network, cells):
    parts = []
    for variable, arity in enumerate(network.layout.arities):
        rows = cells[network.layout.cells(variable)].reshape(-1, arity)
        parts.append(rows.sum(axis=1).repeat(arity))
    return np.concatenate(parts)


def cases_of(network, rows, missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    codes = network.sample_codes(rows, rng)
    codes[rng.random(codes.shape) < missing] = MISSING
    layout = network.layout
    return Table(layout.names, layout.states, codes, layout.arities)


def two_variables(a=0.5, b=(0.1, 0.9)):
    """A -> B, with P(A = 1) and P(B = 1 | A)."""
    tables = {"A": [1 - a, a], "B": [[1 - p, p] for p in b]}
    return Network.from_tables({"A": ["a0", "a1"], "B": ["b0", "b1"]}, [("A", "B")], tables)


def grid(side):
    names = {(i, j): f"x{i}_{j}" for i in range(side) for j in range(side)}
    arcs = [
        (names[above], name)
        for (i, j), name in names.items()
        for above in ((i - 1, j), (i, j - 1))
        if above in names
    ]
    return Network.from_tables({name: ["0", "1"] for name in names.values()}, arcs)
