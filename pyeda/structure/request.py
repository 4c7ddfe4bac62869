"""From the arguments of a public function to a problem, or to local scores that can answer it."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from pyeda._native.scoring import Constraints, pack_sets
from pyeda.data import Data, Label, encode
from pyeda.data.labels import listing
from pyeda.structure.constraints import (
    Arcs,
    Tiers,
    allowed_matrix,
    describe_arcs,
    make_constraints,
    required_matrix,
)
from pyeda.structure.lists import restricted
from pyeda.structure.problem import Problem, check_size, make_problem
from pyeda.structure.scores import LocalScores, holds_scores, read_scores

Source: TypeAlias = "Data | LocalScores"


def open_task(
    data: Source,
    score: str | None = None,
    ess: float | None = None,
    max_parents: int | None = None,
    required: Arcs | None = (),
    forbidden: Arcs | None = (),
    tiers: Tiers | None = (),
    weights: Any = None,
    missing: str | None = None,
    bins: int | None = None,
    ignore: Sequence[Label] = (),
) -> Problem | LocalScores:
    if isinstance(data, str | os.PathLike) and holds_scores(data):
        data = read_scores(data)
    if isinstance(data, LocalScores):
        if weights is not None or missing not in (None, "error") or bins is not None or ignore:
            raise ValueError("weights, missing, bins and ignore apply to cases, not local scores")
        _check_same_score(data, score, ess)
        return _narrowed(
            data, make_constraints(data.names, required, forbidden, tiers, max_parents)
        )
    if missing not in (None, "error", "drop", "state"):
        raise ValueError(f"missing must be drop or state, not {missing!r}")
    table = encode(data, missing=missing or "error", bins=bins, weights=weights, ignore=ignore)
    check_size(len(table.names))
    constraints = make_constraints(table.names, required, forbidden, tiers, max_parents)
    return make_problem(table, score, ess, constraints)


def open_problem(data: Source, purpose: str, **options: Any) -> Problem:
    task = open_task(data, **options)
    if isinstance(task, LocalScores):
        raise ValueError(f"{purpose} needs the cases themselves, not their local scores")
    return task


def _check_same_score(scores: LocalScores, score: str | None, ess: float | None) -> None:
    if scores.score is None and (score is not None or ess is not None):
        warnings.warn(
            "the file does not name its score: its values are used as they are", stacklevel=4
        )
    if scores.score is not None and score is not None and str(score).lower() != scores.score:
        raise ValueError(f"these local scores are {scores.score}, not {score}")
    if scores.ess is not None and ess is not None and ess != scores.ess:
        raise ValueError(f"these local scores were computed with ess {scores.ess:g}, not {ess}")


def _narrowed(scores: LocalScores, asked: Constraints) -> LocalScores:
    """The scores under their own constraints and those asked for now."""
    scores.require_whole()
    own, names, size = scores.constraints, scores.names, len(scores.names)
    if (new := required_matrix(asked, size) & ~required_matrix(own, size)).any():
        raise ValueError(
            f"these local scores lack the parent sets that requiring {describe_arcs(names, new)} "
            "may need: require arcs when the scores are computed, or learn from the cases"
        )
    limits = [limit for limit in (own.max_parents, asked.max_parents) if limit is not None]
    if limits and limits[-1] > limits[0]:
        raise ValueError(f"these local scores stop at {limits[0]} parents, not {limits[-1]}")
    if asked.allowed is None and asked.max_parents is None:
        return scores
    allowed = pack_sets(allowed_matrix(own, size) & allowed_matrix(asked, size))
    both = Constraints(own.required, allowed, min(limits, default=None))
    lists = restricted(scores.lists, both)
    if bare := [names[child] for child in np.flatnonzero(np.diff(lists.first) == 0)]:
        raise ValueError(f"the constraints leave no parent set for {listing(bare)}")
    return replace(scores, lists=lists, constraints=both, key=None)
