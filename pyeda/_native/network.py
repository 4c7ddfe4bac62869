"""Networks as the library sees them: flat arrays, laid out as csrc/network/api.h says."""

import numpy as np

from pyeda._native.library import ffi, lib, pointer

MAX_CELLS: int = lib.PYEDA_MAX_CELLS


def place_tables(
    arities: np.ndarray, parent_start: np.ndarray, parent_index: np.ndarray
) -> tuple[np.ndarray, int]:
    """Where each table starts; and the variable at which they pass MAX_CELLS, or -1."""
    table_start = np.empty(len(arities) + 1, np.int64)
    arrays = (arities, parent_start, parent_index, table_start)
    return table_start, lib.pyeda_place_tables(len(arities), *map(pointer, arrays))


def order_variables(parent_start: np.ndarray, parent_index: np.ndarray) -> np.ndarray | None:
    """Parents before their children, or None if there is a cycle."""
    variables = len(parent_start) - 1
    order = np.empty(3 * variables, np.int32)
    arrays = (parent_start, parent_index, order)
    acyclic = lib.pyeda_order_variables(variables, *map(pointer, arrays))
    return order[:variables] if acyclic else None


def normalize_tables(
    arities: np.ndarray, table_start: np.ndarray, cells: np.ndarray, prior: float = 0.0
) -> np.ndarray:
    """Turn counts into probabilities, in place."""
    lib.pyeda_normalize_tables(
        len(arities), pointer(arities), pointer(table_start), prior, pointer(cells)
    )
    return cells


def weighted_log_sum(counts: np.ndarray, probabilities: np.ndarray) -> float:
    return lib.pyeda_weighted_log_sum(len(counts), pointer(counts), pointer(probabilities))


class NativeNetwork:
    """`struct` is a `pyeda_network *` over the arrays, which come in the order of its fields."""

    def __init__(self, *arrays: np.ndarray) -> None:
        self._arrays = tuple(map(pointer, arrays))
        self._variables, self._cells = len(arrays[0]), len(arrays[-1])
        self.struct = ffi.new("pyeda_network *", (self._variables, *self._arrays))

    def sample(self, seed: int, first_row: int, rows: int) -> np.ndarray:
        codes = np.empty((self._variables, rows), np.uint8)
        scratch = np.empty(self._cells, np.uint64)
        lib.pyeda_sample(self.struct, seed, first_row, rows, pointer(scratch), pointer(codes))
        return codes.T
