"""Cases with each state replaced by its number."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pyeda._native.table import MISSING, NativeTable
from pyeda.data.labels import Label

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["MAX_STATES", "MISSING", "Data", "Table"]

MAX_STATES = 255
Data: TypeAlias = "Table | pd.DataFrame | np.ndarray | str | os.PathLike[str]"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`codes[row, variable]` is a position in `states[variable]`, or MISSING."""

    names: tuple[Label, ...]
    states: tuple[tuple[Label, ...], ...]
    codes: np.ndarray
    arities: np.ndarray
    weights: np.ndarray | None = None
    absent: tuple[Label, ...] = ()  # declared variables for which the data had no column

    @classmethod
    def from_codes(
        cls, codes: np.ndarray, arities: np.ndarray, weights: np.ndarray | None = None
    ) -> Table:
        """Variables and states are named by their numbers. `codes` is uint8, and is not checked."""
        arities = np.asarray(arities, np.int32)
        return cls(*_numbered(arities.tobytes()), codes, arities, weights)

    @property
    def rows(self) -> int:
        return len(self.codes)

    @property
    def complete(self) -> bool:
        return bool(self.codes.max(initial=0) != MISSING)

    @functools.cached_property
    def native(self) -> NativeTable:
        return NativeTable(self.codes, self.arities, self.weights)

    def take(self, rows: slice | np.ndarray) -> Table:
        """The rows that a slice, a mask or an array of positions picks, with the same states."""
        codes = self.codes[rows] if isinstance(rows, slice) else self.codes.T[:, rows].T
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, codes=codes, weights=weights)

    def signed_codes(self, variable: int) -> np.ndarray:
        """A copy of a column with -1 for MISSING, as pandas has it."""
        codes = self.codes[:, variable]
        if self.arities[variable] < 128:
            return codes.astype(np.int8)
        return np.where(codes == MISSING, np.int16(-1), codes)

    def to_frame(self) -> pd.DataFrame:
        """A DataFrame of categorical columns."""
        import pandas as pd

        dtypes = {}
        columns = []
        for variable, states in enumerate(self.states):
            key = repr(states)  # (0, 1) equals (False, True)
            if key not in dtypes:
                dtypes[key] = pd.CategoricalDtype(pd.Index(states, tupleize_cols=False))
            signed = self.signed_codes(variable)
            columns.append(pd.Categorical.from_codes(signed, dtype=dtypes[key], validate=False))
        return pd.DataFrame(dict(zip(self.names, columns, strict=True)), copy=False)

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"<Table of {self.rows} rows and {len(self.names)} variables>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "native"}


@functools.lru_cache(maxsize=64)
def _numbered(arities: bytes) -> tuple[tuple[int, ...], tuple[tuple[int, ...], ...]]:
    sizes = np.frombuffer(arities, np.int32).tolist()
    return tuple(range(len(sizes))), tuple(tuple(range(size)) for size in sizes)
