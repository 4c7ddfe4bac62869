"""What `optimize` is asked for, in one form: from a function, a Problem or a problem of `ioh`."""

import math
import numbers
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyeda.eda.checks import MOST_STATES, MOST_VARIABLES, Arities, arity_array, whole_number
from pyeda.eda.objective import Problem


@dataclass(frozen=True)
class Goal:
    function: Callable[[np.ndarray], Any]
    name: str
    arities: np.ndarray
    labels: np.ndarray | None  # [variable, state]; None where a state is its own number
    vectorized: bool
    maximize: bool
    target: float | None

    @property
    def n(self) -> int:
        return len(self.arities)

    @property
    def sign(self) -> float:
        return 1.0 if self.maximize else -1.0

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """Solutions as the objective takes them, in a new array."""
        if self.labels is None:
            return codes.astype(np.int64, order="C")
        return self.labels[np.arange(self.n), codes]


def make_goal(
    objective: Any,
    n: int | None = None,
    arities: Arities | None = None,
    domains: Sequence[Iterable[Any]] | None = None,
    vectorized: bool = False,
    maximize: bool | None = None,
    target: float | None = None,
) -> Goal:
    if not callable(objective):
        raise ValueError(f"the objective must be a function or a problem, not {objective!r:.80}")
    if target is not None and (not isinstance(target, numbers.Real) or math.isnan(target)):
        raise ValueError(f"target must be a number, not {target!r}")
    name, optimum, upward = getattr(objective, "__name__", "objective"), None, True
    if isinstance(objective, Problem) or is_ioh(objective):
        if arities is not None or domains is not None:
            raise ValueError("a problem has its own variables: leave out arities and domains")
        if isinstance(objective, Problem):
            name, optimum, arities = objective.name, objective.optimum, objective.arities
            objective, vectorized = objective.function, objective.vectorized
        else:
            name, optimum, upward, domains = describe_ioh(objective)
    maximize = upward if maximize is None else maximize
    if target is None and maximize == upward:
        target = optimum
    return Goal(objective, name, *_variables(n, arities, domains), vectorized, maximize, target)


def is_ioh(objective: Any) -> bool:
    return all(hasattr(objective, name) for name in ("meta_data", "bounds", "optimum"))


def describe_ioh(problem: Any) -> tuple[str, float | None, bool, list[range]]:
    """Its name, its optimum, whether it is maximised, and its domains."""
    about, lowest, highest = problem.meta_data, problem.bounds.lb, problem.bounds.ub
    if np.asarray(lowest).dtype.kind not in "iu":
        raise ValueError(f"{about.name} has real variables; only discrete ones can be optimised")
    optimum = problem.optimum.y if math.isfinite(problem.optimum.y) else None
    domains = [range(low, int(high) + 1) for low, high in zip(lowest, highest, strict=True)]
    return about.name, optimum, about.optimization_type.name == "MAX", domains


def _variables(
    n: int | None, arities: Arities | None, domains: Sequence[Iterable[Any]] | None
) -> tuple[np.ndarray, np.ndarray | None]:
    labels = None
    if domains is not None:
        if arities is not None:
            raise ValueError("give arities or domains, not both")
        arities, labels = _label_table(domains)
    if arities is not None and np.ndim(arities) == 1:
        size = np.size(arities)
        if n not in (None, size):
            raise ValueError(f"n is {n}, but there are {size} variables")
        n = size
    if n is None:
        raise ValueError("give n, the number of variables, or their domains")
    n = whole_number("n", n, 1, MOST_VARIABLES)
    return arity_array(2 if arities is None else arities, n), labels


def _label_table(domains: Sequence[Iterable[Any]]) -> tuple[list[int], np.ndarray]:
    """Labels that are all int, all float or all bool make an array of that type; others objects."""
    lists = []
    for variable, domain in enumerate(domains):
        if isinstance(domain, str | set | frozenset) or not hasattr(domain, "__len__"):
            raise ValueError(
                f"domains must hold a list of values for each variable, not {domain!r:.80}"
            )
        whole_number(f"the size of domain {variable}", len(domain), 1, MOST_STATES)  # type: ignore[arg-type]
        lists.append(list(domain))
    sizes = [len(own) for own in lists]
    table = np.empty((len(lists), max(sizes, default=1)), object)
    for variable, own in enumerate(lists):
        for state in range(table.shape[1]):
            table[variable, state] = own[state % len(own)]
    kinds = {np.asarray(label).dtype.kind if np.isscalar(label) else "O" for label in table.flat}
    return sizes, np.array(table.tolist()) if kinds in ({"i"}, {"f"}, {"b"}) else table
