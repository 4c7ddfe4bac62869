"""Algorithm B and tabu search. Scores are in the fixed point of their source."""

from typing import Any, NamedTuple

import numpy as np

from pyeda._native.control import Control, check
from pyeda._native.library import ffi, lib, pointer
from pyeda._native.scoring import Constraints, ParentSets, Scorer


class Found(NamedTuple):
    """A network, as a packed set of parents for each variable, and its score."""

    sets: np.ndarray
    score: int


class Tabu(NamedTuple):
    """A `pyeda_tabu_options`."""

    patience: int
    restarts: int
    seed: int


def local_search(
    source: Scorer | ParentSets,
    constraints: Constraints,
    control: Control,
    start: np.ndarray | Found,
    tabu: Tabu | None = None,
) -> tuple[Found, bool]:
    """Algorithm B, or else tabu search: the best network, and whether the search ran to its end."""
    score, known = ffi.new("int64_t *"), ffi.NULL
    if isinstance(start, Found):
        known = ffi.new("int64_t *", start.score)
        start = start.sets
    sets = start.copy()
    fields: tuple[Any, ...]
    if isinstance(source, Scorer):
        fields = (source.handle, ffi.NULL, constraints.struct(), known)
    else:
        fields = (ffi.NULL, source.struct(), constraints.struct())
    problem = ffi.new("pyeda_local_problem *", fields)
    if tabu is None:
        status = lib.pyeda_algorithm_b(problem, control.struct(), pointer(sets), score)
    else:
        options = ffi.new("pyeda_tabu_options *", tabu)
        status = lib.pyeda_tabu_search(problem, options, control.struct(), pointer(sets), score)
    if status != lib.PYEDA_OVER_MEMORY:
        check(status)
    return Found(sets, score[0]), status == lib.PYEDA_OK
