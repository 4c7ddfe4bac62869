"""Compiling a junction tree: choosing the order in which its cliques sum out the variables."""

import heapq
import math
import weakref
from collections.abc import Iterable, Set

import numpy as np

from pyeda.network.layout import Layout

_WIDEST = 31  # a clique with more variables has more than 2^31 cells
_compiled: weakref.WeakKeyDictionary[Layout, np.ndarray] = weakref.WeakKeyDictionary()


def junction_tree(layout: Layout) -> np.ndarray:
    """The order of elimination for a structure. It serves any evidence, and is found once."""
    if (order := _compiled.get(layout)) is None:
        order = _compiled[layout] = _order(layout, range(len(layout.names)), observed=set())
    return order


def junction_tree_for(layout: Layout, target: int, observed: Set[int]) -> np.ndarray:
    """An order for one query. It may be far narrower, as only ancestors matter to a query."""
    relevant = {target, *observed}
    for variable in layout.order[::-1].tolist():
        if variable in relevant:
            relevant.update(layout.parent_lists[variable])
    return _order(layout, relevant, observed)


def _order(layout: Layout, children: Iterable[int], observed: Set[int]) -> np.ndarray:
    arities = layout.arities.tolist()
    neighbours: list[set[int]] = [set() for _ in arities]
    for child in children:
        family = (child, *layout.parent_lists[child])
        _join(neighbours, {at for at in family if arities[at] > 1 and at not in observed})
    return np.array(_fewest_fill_ins(neighbours, arities), np.int32)


def _join(neighbours: list[set[int]], members: set[int]) -> None:
    for member in members:
        neighbours[member] |= members
        neighbours[member].remove(member)


def _fewest_fill_ins(neighbours: list[set[int]], arities: list[int]) -> list[int]:
    """Greedily take the variable that adds the fewest edges, then the one with the least cells."""

    def cost(variable: int) -> tuple[float, int, int]:
        around = neighbours[variable]
        if len(around) >= _WIDEST:
            return math.inf, len(around), variable
        missing = sum(len(around) - 1 - len(around & neighbours[other]) for other in around)
        return missing, math.prod(arities[other] for other in (variable, *around)), variable

    costs = {variable: cost(variable) for variable in range(len(arities))}
    queue = sorted(costs.values())
    order = []
    while costs:
        best = heapq.heappop(queue)
        variable = best[-1]
        if costs.get(variable) != best:
            continue
        del costs[variable]
        order.append(variable)
        if best[0] == math.inf:  # only evidence can make the rest tractable, so any order will do
            continue
        around = neighbours[variable]
        for other in around:
            neighbours[other].remove(variable)
        _join(neighbours, around)
        for other in around & costs.keys():
            costs[other] = cost(other)
            heapq.heappush(queue, costs[other])
    return order
