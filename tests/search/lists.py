"""Random lists of parent sets, and slow, plainly right ways to find their best networks."""

import itertools

import numpy as np

from pyeda._native.scoring import ParentSets, pack_sets, unpack_sets


def make_lists(families):
    """From one {parents as a tuple: score} for each variable. Nothing is pruned."""
    variables = len(families)
    ranked = [
        sorted(scores.items(), key=lambda item: (-item[1], len(item[0]), item[0][::-1]))
        for scores in families
    ]
    entries = [entry for one_list in ranked for entry in one_list]
    members = np.zeros((len(entries), variables), bool)
    for row, (parents, _) in enumerate(entries):
        members[row, list(parents)] = True
    first = np.cumsum([0, *map(len, ranked)], dtype=np.int64)
    return ParentSets(first, np.array([s for _, s in entries], np.int64), pack_sets(members))


def random_lists(rng, variables, entries=None, required=None, spread=None):
    """Larger sets tend to score more. A small spread makes ties the rule; a large one nears the
    limit of the fixed point. With `required`, some lists have no empty set."""
    entries = entries or int(rng.choice([2, 4, 10, 30, 100]))
    spread = spread or int(rng.choice([2, 10, 10**6, 2**57 // variables]))
    required = rng.random() < 0.3 if required is None else required
    ordering = rng.permutation(variables).tolist()
    families = []
    for child in range(variables):
        earlier = ordering[: ordering.index(child)]
        always = (
            {int(rng.choice(earlier))} if required and earlier and rng.random() < 0.3 else set()
        )
        base = int(rng.integers(-4 * spread, spread))
        scores = {tuple(always): base}
        drawn = rng.integers(variables, size=(entries, 4)).tolist()
        sizes = rng.integers(1, 5, size=entries).tolist()
        for members, size, gain in zip(drawn, sizes, rng.random(entries).tolist(), strict=True):
            parents = tuple(sorted({*members[:size], *always} - {child}))
            scores.setdefault(parents, base + 1 + int(gain * spread * (1 + size / 2)))
        families.append(scores)
    return make_lists(families)


def optimum(lists):
    """The dynamic programme over all subsets, with no pruning. None if there is no DAG."""
    variables = lists.variables
    none = -(2**62)
    subsets = np.arange(2**variables)
    local = np.full((variables, 2**variables), none)
    for child, table in enumerate(local):
        entries = slice(lists.first[child], lists.first[child + 1])
        np.maximum.at(table, lists.sets[entries, 0].astype(np.int64), lists.scores[entries])
    for parent in range(variables):
        halves = local.reshape(variables, -1, 2, 2**parent)
        np.maximum(halves[:, :, 0], halves[:, :, 1], out=halves[:, :, 1])
    best = np.where(subsets == 0, 0, none)
    sizes = np.bitwise_count(subsets)
    sinks = np.arange(variables)[:, None]
    for size in range(1, variables + 1):
        layer = subsets[sizes == size]
        rest = layer ^ (1 << sinks)
        total = best[rest] + local[sinks, rest]
        best[layer] = np.where((rest < layer) & (total > none // 2), total, none).max(axis=0)
    return int(best[-1]) if best[-1] > none else None


def is_acyclic(parents):
    left = np.ones(len(parents), bool)
    while (sources := left & ~parents[:, left].any(axis=1)).any():
        left &= ~sources
    return not left.any()


def all_networks(lists):
    """Brute force: the score and the parent matrix of every DAG that the lists allow."""
    members = unpack_sets(lists.sets, lists.variables)
    for choice in itertools.product(*itertools.starmap(range, itertools.pairwise(lists.first))):
        if is_acyclic(parents := members[list(choice)]):
            yield int(lists.scores[list(choice)].sum()), parents


def check_network(lists, solution):
    choice = solution.choice
    assert ((lists.first[:-1] <= choice) & (choice < lists.first[1:])).all()
    assert is_acyclic(unpack_sets(lists.sets[choice], lists.variables))
    assert lists.scores[choice].sum() == solution.score <= solution.bound
