"""A layered drawing of an acyclic graph: arcs point down, and few of them cross.

An arc that spans several layers gets a bend in each, which takes up room there as a node does.
"""

import bisect
import graphlib
import itertools
import statistics
from collections.abc import Sequence
from typing import NamedTuple

MAX_BENDS = 200_000
_NODE_GAP, _BEND_WIDTH = 14.0, 7.0
_SWEEP_BUDGET = 400_000


class Drawing(NamedTuple):
    """Places are for the nodes and then the bends."""

    x: list[float]
    layer: list[int]
    routes: list[list[int]]  # each arc's places, from parent to child


def arrange(widths: Sequence[float], arcs: Sequence[tuple[int, int]]) -> Drawing:
    layer = _assign_layers(len(widths), arcs)
    if sum(layer[child] - layer[parent] - 1 for parent, child in arcs) > MAX_BENDS:
        raise ValueError("the network is too tangled to draw; write it as .dot")
    routes = []
    for parent, child in arcs:
        between = range(layer[parent] + 1, layer[child])
        routes.append([parent, *range(len(layer), len(layer) + len(between)), child])
        layer += between
    above: list[list[int]] = [[] for _ in layer]
    below: list[list[int]] = [[] for _ in layer]
    for upper, lower in itertools.chain.from_iterable(map(itertools.pairwise, routes)):
        above[lower].append(upper)
        below[upper].append(lower)
    room = [width + _NODE_GAP for width in widths] + [_BEND_WIDTH] * (len(layer) - len(widths))
    x = [0.0] * len(layer)
    right, loose = 0.0, []
    for part in sorted(_connected_parts(above, below), key=len, reverse=True):
        if len(part) == 1:
            loose += part
            continue
        rows: list[list[int]] = [[] for _ in range(max(layer[place] for place in part) + 1)]
        for place in part:
            rows[layer[place]].append(place)
        _align(_untangle(rows, above, below), above, below, room, x)
        shift = right - min(x[place] - room[place] / 2 for place in part)
        for place in part:
            x[place] += shift
        right = max(x[place] + room[place] / 2 for place in part)
    _shelve(loose, room, right, max(layer) + 1 if arcs else 0, x, layer)
    return Drawing(x, layer, routes)


def _assign_layers(size: int, arcs: Sequence[tuple[int, int]]) -> list[int]:
    parents: dict[int, list[int]] = {node: [] for node in range(size)}
    children: list[list[int]] = [[] for _ in range(size)]
    for parent, child in arcs:
        parents[child].append(parent)
        children[parent].append(child)
    try:
        order = list(graphlib.TopologicalSorter(parents).static_order())
    except graphlib.CycleError:
        raise ValueError("arcs that form a cycle can be drawn only at given positions") from None
    layer = [0] * size
    for node in order:
        layer[node] = max((layer[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):  # moving down shortens at least as many arcs as it lengthens
        if children[node] and len(children[node]) >= len(parents[node]):
            layer[node] = min(layer[child] for child in children[node]) - 1
    return layer


def _connected_parts(above: list[list[int]], below: list[list[int]]) -> list[list[int]]:
    """Each in depth-first order, which keeps the branches of a tree apart."""
    seen, parts = set(), []
    for first in range(len(above)):
        part, stack = [], [first]
        while stack:
            if (place := stack.pop()) not in seen:
                seen.add(place)
                part.append(place)
                stack += reversed(above[place] + below[place])
        if part:
            parts.append(part)
    return parts


def _sweeps(rows: list[list[int]], most: int) -> int:
    return max(2, min(most, _SWEEP_BUDGET // sum(map(len, rows))))


def _untangle(
    rows: list[list[int]], above: list[list[int]], below: list[list[int]]
) -> list[list[int]]:
    """Sort each row by where its neighbours are, downward and upward in turn; keep the best."""
    rank = {place: (at + 0.5) / len(row) for row in rows for at, place in enumerate(row)}
    best, fewest = [list(row) for row in rows], _crossings(rows, below, rank)
    for sweep in range(_sweeps(rows, 24)):
        near = below if sweep % 2 else above
        for row in reversed(rows) if sweep % 2 else rows:
            row.sort(
                key=lambda place: statistics.fmean([rank[at] for at in near[place] or [place]])
            )
            rank.update((place, (at + 0.5) / len(row)) for at, place in enumerate(row))
        for row in rows:
            _swap_neighbours(row, above, below, rank)
        if (crossings := _crossings(rows, below, rank)) < fewest:
            best, fewest = [list(row) for row in rows], crossings
    return best


def _swap_neighbours(
    row: list[int], above: list[list[int]], below: list[list[int]], rank: dict[int, float]
) -> None:
    for at in range(len(row) - 1):
        left, right = row[at], row[at + 1]
        saved = sum(
            (rank[a] > rank[b]) - (rank[a] < rank[b])
            for near in (above, below)
            for a in near[left]
            for b in near[right]
        )
        if saved > 0:
            row[at], row[at + 1] = right, left
            rank[left], rank[right] = rank[right], rank[left]


def _crossings(rows: list[list[int]], below: list[list[int]], rank: dict[int, float]) -> int:
    crossings = 0
    for row in rows:
        ends: list[float] = []
        for place in row:
            for end in sorted(rank[lower] for lower in below[place]):
                crossings += len(ends) - bisect.bisect(ends, end)
                bisect.insort(ends, end)
    return crossings


def _align(
    rows: list[list[int]],
    above: list[list[int]],
    below: list[list[int]],
    room: list[float],
    x: list[float],
) -> None:
    """Move each place toward its neighbours, as far as its row's order and room allow."""
    for row in rows:
        _pack(row, [0.0] * len(row), room, x)
    for sweep in range(_sweeps(rows, 40)):
        for row in reversed(rows) if sweep % 2 else rows:
            wishes = [statistics.fmean([x[at] for at in above[own] + below[own]]) for own in row]
            _pack(row, wishes, room, x)


def _pack(row: list[int], wishes: list[float], room: list[float], x: list[float]) -> None:
    """The places nearest to the wishes, in least squares: those that would overlap move as one."""
    ends = itertools.accumulate(room[place] for place in row)
    offsets = [end - room[place] / 2 for end, place in zip(ends, row, strict=True)]
    groups: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while groups and groups[-1][0] / groups[-1][1] > total / count:
            earlier = groups.pop()
            total, count = total + earlier[0], count + earlier[1]
        groups.append((total, count))
    shifts = (total / count for total, count in groups for _ in range(count))
    for place, offset, shift in zip(row, offsets, shifts, strict=True):
        x[place] = offset + shift


def _shelve(
    loose: list[int], room: list[float], width: float, first: int, x: list[float], layer: list[int]
) -> None:
    """Nodes without arcs fill rows below the rest."""
    width = max(width, 8 * sum(room[node] for node in loose) ** 0.5, 240)
    left = 0.0
    for node in loose:
        if left and left + room[node] > width:
            first, left = first + 1, 0.0
        x[node], layer[node] = left + room[node] / 2, first
        left += room[node]
