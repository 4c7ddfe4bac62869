"""What is to be learned: a complete table, a score and constraints."""

import hashlib
import math
import numbers
from collections import Counter
from typing import NamedTuple

import numpy as np

from pyeda._native.control import Control
from pyeda._native.library import ffi, lib
from pyeda._native.scoring import MOST_VARIABLES, SCORES, Constraints, ParentSets, Scorer
from pyeda.data import Table
from pyeda.data.labels import quoted
from pyeda.structure.checks import one_of
from pyeda.structure.constraints import allowed_matrix, required_matrix

LIBRARY_DIGEST: str = ffi.string(lib.SOURCE_DIGEST).decode()
PENALISED_SCORES = ("bic", "aic", "hqc")
PRIOR_SCORES = ("bdeu", "bdq", "loo")
COUNTING_SCORES = ("fnml", "qnml", "loo")
ESS_RANGE = (1e-6, 1e9)
# Of all rows together. Weights that add up to one are shares, and would leave BIC no penalty.
LEAST_WEIGHT, MOST_WEIGHT = 1.001, 1e12
# Without a penalty that ends each branch, about this many families, or families times rows, are
# hours of work.
MOST_FAMILIES = 10**10
MOST_FAMILY_ROWS = 10**14


class Problem(NamedTuple):
    table: Table
    score: str
    ess: float
    constraints: Constraints

    def scorer(self, control: Control) -> Scorer:
        scorer = Scorer(self.table.native, self.score, self.ess, control)
        if self.constraints.required is not None:
            self.check_range(scorer, self.constraints.required, "required")
        return scorer

    def check_range(self, scorer: Scorer, sets: np.ndarray, kind: str) -> None:
        """Refuse parents whose score is too low for the fixed point."""
        lowest = lowest_score(len(sets))
        for child, name in enumerate(self.table.names):
            if scorer.family(child, sets[child]) <= lowest:
                raise ValueError(
                    f"the {kind} parents of {quoted(name)} make its table so large that its score "
                    f"falls below the limit of {math.ldexp(lowest, -scorer.shift):.3g}"
                )

    def unexamined(self, scorer: Scorer) -> ParentSets:
        """Lists made in no time: their `unscored` bounds every parent set."""
        return scorer.parent_sets(self.constraints, Control(threads=1, time_limit=0))

    def key(self) -> str:
        """Equal for problems with the same local scores, whatever the names of their variables.

        It covers the C library too, as another version may round or cut shards differently.
        """
        table, constraints = self.table, self.constraints
        ess = self.ess if self.score in PRIOR_SCORES else None
        arrays = (table.weights, constraints.required, constraints.allowed)
        present = [array is not None for array in arrays]
        facts = (self.score, ess, constraints.max_parents, table.rows, table.arities.tolist())
        digest = hashlib.sha256(repr((LIBRARY_DIGEST, facts, present)).encode())
        for column in table.codes.T:
            digest.update(np.ascontiguousarray(column).data)
        for array in arrays:
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def refuse_if_hopeless(self, jobs: int = 1) -> None:
        """Ask for a parent limit where listing the parent sets would never end."""
        if self.score in PENALISED_SCORES or self.constraints.max_parents is not None:
            return
        size = len(self.table.names)
        free = allowed_matrix(self.constraints, size) & ~required_matrix(self.constraints, size)
        choices = Counter((free & (self.table.arities > 1)).sum(axis=1).tolist())
        most = jobs * min(MOST_FAMILIES, MOST_FAMILY_ROWS // self.table.rows)
        families = sum(count << candidates for candidates, count in choices.items())
        if families <= most:
            return
        limit = 1
        while limit < 5 and _families_within(choices, limit + 1) <= most // 100:
            limit += 1
        raise ValueError(
            f"{self.score} cannot be pruned enough for {size} variables without a parent limit: "
            f"there are about 10^{math.log10(families):.0f} parent sets. Give max_parents "
            f"(--max-parents {limit} is within reach) or a time limit, or use the score bic"
        )


def make_problem(
    table: Table, score: str | None, ess: float | None, constraints: Constraints
) -> Problem:
    score = "bic" if score is None else one_of(score, "the score", SCORES)
    low, high = ESS_RANGE
    if ess is None:
        ess = 1.0
    elif not isinstance(ess, float | numbers.Real) or not low <= ess <= high:
        raise ValueError(f"ess must be a positive number, from {low:g} to {high:g}, not {ess!r}")
    if not table.rows:
        raise ValueError("the table has no complete rows")
    if table.weights is not None:
        _check_weights(table.weights, score)
    return Problem(table, score, float(ess), constraints)


def _check_weights(weights: np.ndarray, score: str) -> None:
    if not LEAST_WEIGHT <= weights.sum() <= MOST_WEIGHT and (weights != 1).any():
        raise ValueError(
            f"the weights add up to {weights.sum():g}, but they count as numbers of cases: scale "
            f"them so that their sum is the size of the sample (at most {MOST_WEIGHT:g})"
        )
    if score in COUNTING_SCORES and (weights % 1).any():
        raise ValueError(f"the score {score} counts cases, so the weights must be whole numbers")


def lowest_score(variables: int) -> int:
    """Of a family, in fixed point. Lower ones are clamped to it."""
    return -(2**60 // variables)


def check_size(variables: int) -> None:
    if not 1 <= variables <= MOST_VARIABLES:
        raise ValueError(
            f"there are {variables:,} variables; structure learning takes 1 to {MOST_VARIABLES:,}"
        )


def _families_within(choices: Counter[int], limit: int) -> int:
    return sum(
        count * math.comb(candidates, size)
        for candidates, count in choices.items()
        for size in range(limit + 1)
    )
