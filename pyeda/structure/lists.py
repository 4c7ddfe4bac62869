"""Operations on lists of parent sets."""

from collections.abc import Sequence

import numpy as np

from pyeda._native.control import Control
from pyeda._native.scoring import Constraints, ParentSets


def held_bytes(lists: ParentSets) -> int:
    return lists.scores.nbytes + lists.sets.nbytes


def upper_bound(lists: ParentSets) -> int:
    """The score if every variable could have its best parents, cycles or not."""
    best = lists.scores[lists.first[:-1]]
    return int((best if lists.unscored is None else np.maximum(best, lists.unscored)).sum())


def has_subsets(lists: ParentSets, sets: np.ndarray) -> bool:
    """Whether each variable has an entry within its row of `sets`."""
    outside = (lists.sets & ~sets.repeat(np.diff(lists.first), axis=0)).any(axis=1)
    return not np.logical_and.reduceat(outside, lists.first[:-1]).any()


def united(parts: Sequence[ParentSets]) -> ParentSets:
    """All the parts' entries, less those that a subset beats. The parts must be complete."""
    pieces = [
        (part, slice(part.first[child], part.first[child + 1]))
        for child in range(parts[0].variables)
        for part in parts
    ]
    return ParentSets(
        np.sum([part.first for part in parts], axis=0),
        np.concatenate([part.scores[entries] for part, entries in pieces]),
        np.concatenate([part.sets[entries] for part, entries in pieces]),
    ).tidy(Control())


def restricted(lists: ParentSets, constraints: Constraints) -> ParentSets:
    """The entries that keep a parent limit and use no forbidden arc.

    Earlier pruning stays safe: a set was dropped for a subset, which is legal whenever the set is.
    That does not hold for required arcs.
    """
    keep = np.ones(len(lists.scores), bool)
    if constraints.max_parents is not None:
        keep &= np.bitwise_count(lists.sets).sum(axis=1) <= constraints.max_parents
    if constraints.allowed is not None:
        allowed = constraints.allowed.repeat(np.diff(lists.first), axis=0)
        keep &= ~(lists.sets & ~allowed).any(axis=1)
    if keep.all():
        return lists
    first = np.concatenate([[0], keep.cumsum()])[lists.first]
    return ParentSets(first, lists.scores[keep], lists.sets[keep], lists.unscored)
