"""Confidence in arcs: how often they come back when the cases are drawn again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyeda.data import Data, Table
from pyeda.network import undecided_arcs
from pyeda.structure.budget import Progress
from pyeda.structure.checks import whole_number
from pyeda.structure.constraints import allowed_matrix, irreversible_matrix, required_matrix
from pyeda.structure.learn import learn_structure
from pyeda.structure.request import open_problem

if TYPE_CHECKING:
    import pandas as pd

_READ_ONCE = (
    "weights",
    "missing",
    "bins",
    "ignore",
    "required",
    "forbidden",
    "tiers",
    "max_parents",
)


def arc_confidence(
    data: Data,
    resamples: int = 100,
    *,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Learn from resampled tables with the `options` of `learn_structure`, and count the arcs.

    There is a row for each pair of variables that some resample joins, surest first. `strength` is
    the share of resamples that join them. It is the sum of the shares with an arc from `parent` to
    `child` (`forward`), with the opposite arc (`backward`), and with an arc whose direction the
    equivalence class leaves open (`undecided`). `attrs["proved"]` counts the optimal networks.
    """
    resamples = whole_number(resamples, "the number of resamples", 1)
    streams = np.random.SeedSequence(whole_number(seed, "the seed"))
    once = {key: options.pop(key) for key in _READ_ONCE if key in options}
    table, _, _, constraints = open_problem(data, "the bootstrap", **once)
    size = len(table.names)
    options |= {"max_parents": constraints.max_parents, "seed": seed, "on_interrupt": "raise"}
    if constraints.required is not None or constraints.allowed is not None:
        options["required"] = required_matrix(constraints, size)
        options["forbidden"] = ~allowed_matrix(constraints, size)
    decided, undecided = np.zeros((2, size, size), np.int32)
    fixed, proved = irreversible_matrix(constraints, size), 0
    for number in range(resamples):
        if progress is not None:
            state = Progress("resampling", number / resamples, None, None)
            progress(state)
            options["progress"] = lambda _, state=state: progress(state)
        resample = _resample(table, np.random.default_rng(*streams.spawn(1)))
        result = learn_structure(resample, **options)
        is_open = undecided_arcs(result.parent_matrix, fixed)
        decided += result.parent_matrix & ~is_open
        undecided += is_open | is_open.T
        proved += result.optimal
    frame = _tabulate(table, decided, undecided, resamples)
    frame.attrs["proved"] = proved
    return frame


def _resample(table: Table, rng: np.random.Generator) -> Table:
    """A row of weight w stands for w cases, so as many cases are drawn as the weights add up to."""
    if table.weights is None:
        return table.take(rng.integers(table.rows, size=table.rows))
    total = table.weights.sum()
    counts = rng.multinomial(max(round(total), 1), table.weights / total)
    return replace(table, weights=counts.astype(np.float64)).take(counts > 0)


def _tabulate(
    table: Table, decided: np.ndarray, undecided: np.ndarray, resamples: int
) -> pd.DataFrame:
    import pandas as pd

    joined = decided + decided.T + undecided
    leads = (decided > decided.T) | np.tril(decided == decided.T)
    child, parent = np.nonzero(leads & (joined > 0))
    counts = {"strength": joined, "forward": decided, "backward": decided.T, "undecided": undecided}
    frame = pd.DataFrame(
        {
            "parent": [table.names[variable] for variable in parent],
            "child": [table.names[variable] for variable in child],
            **{column: count[child, parent] / resamples for column, count in counts.items()},
        }
    )
    return frame.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
