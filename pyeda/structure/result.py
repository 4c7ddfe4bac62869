"""A learned structure."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyeda._native.local import Found
from pyeda._native.scoring import Constraints, unpack_sets
from pyeda.data import Label, Table
from pyeda.network import Network
from pyeda.structure.constraints import Arc, irreversible_matrix, matrix_arcs


class LearnedStructure:
    """A network's arcs and score, and how far from the best it can be.

    `stopped` is None when the method ran to its end, else "time", "memory" or "interrupt". `table`
    is the data as it was learned from, or None when there were only local scores.
    """

    def __init__(
        self,
        names: tuple[Label, ...],
        table: Table | None,
        constraints: Constraints,
        found: Found,
        shift: int,
        bound: int | Callable[[], int],
        stopped: str | None = None,
    ) -> None:
        self.table, self.stopped, self._constraints = table, stopped, constraints
        self.score = math.ldexp(found.score, -shift)
        self._names, self._found, self._shift, self._bound = names, found, shift, bound

    @property
    def variables(self) -> list[Label]:
        return list(self._names)

    @property
    def bound(self) -> float:
        """No network that keeps the constraints scores higher."""
        return math.ldexp(self._exact_bound(), -self._shift)

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no network that keeps the constraints is better."""
        return self._found.score >= self._exact_bound()

    @property
    def parent_matrix(self) -> np.ndarray:
        """True at [child, parent] for each arc."""
        return unpack_sets(self._found.sets, len(self._names))

    @functools.cached_property
    def arcs(self) -> list[Arc]:
        """(parent, child) pairs."""
        return matrix_arcs(self._names, self.parent_matrix)

    @functools.cached_property
    def undecided_arcs(self) -> list[Arc]:
        """The arcs that point the other way in some equivalent network within the constraints."""
        from pyeda.network import undecided_arcs

        fixed = irreversible_matrix(self._constraints, len(self._names))
        return matrix_arcs(self._names, undecided_arcs(self.parent_matrix, fixed))

    @functools.cached_property
    def network(self) -> Network:
        """With probabilities estimated from the data by Laplace's rule."""
        if self.table is None:
            raise ValueError(
                "local scores hold no cases to estimate probabilities from: "
                "use Network.fit(data, result.arcs)"
            )
        return Network.fit(self.table, self.parent_matrix)

    def _exact_bound(self) -> int:
        if callable(self._bound):
            self._bound = self._bound()
        return self._bound

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_bound": self._exact_bound()}

    def __repr__(self) -> str:
        proof = "optimal" if self.optimal else f"bound {self.bound:.4f}"
        return (
            f"<LearnedStructure of {len(self._names)} variables and {len(self.arcs)} arcs: "
            f"score {self.score:.4f}, {proof}>"
        )
