"""Inference and the built-in update rules, over the cases of a table."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pyeda._native.control import kernel_code
from pyeda._native.library import ffi, lib, pointer
from pyeda._native.machine import default_memory
from pyeda._native.network import NativeNetwork


class CaseError(ValueError):
    """A case that cannot be used. `row` counts from 0; the message counts from 1."""

    def __init__(self, reason: str, row: int = 0) -> None:
        super().__init__(reason, row)
        self.reason, self.row = reason, row

    def moved(self, rows_before: int, place: str) -> "CaseError":
        """The same error, for a table that is part of a longer one."""
        return type(self)(f"{self.reason} ({place})", rows_before + self.row)

    def __str__(self) -> str:
        return f"row {self.row + 1}: {self.reason}"


class TooWideError(CaseError):
    """The cliques that a case needs pass the memory limit."""


class OneCase:
    """A table of one row, which is cheaper to make than a NativeTable."""

    def __init__(self, arities: np.ndarray, codes: bytearray) -> None:
        self.codes = codes
        self._arrays = (pointer(arities), ffi.from_buffer("uint8_t[]", codes))
        self.struct = ffi.new("pyeda_table *", (len(codes), 1, *self._arrays, 1, 1, ffi.NULL))


class NativeRule:
    """`fields` are the numbers and arrays of `pyeda_rule` in csrc/online/api.h."""

    def __init__(self, kind: str, fields: Mapping[str, Any]) -> None:
        self._fields = {
            name: pointer(value) if isinstance(value, np.ndarray) else value
            for name, value in fields.items()
        }
        self.struct = ffi.new("pyeda_rule *", self._fields)
        self.struct.kind = getattr(lib, f"PYEDA_RULE_{kind.upper()}")
        self.struct.kernel = kernel_code()


class NativeModel:
    """A network and its junction tree. `cases` is always a `pyeda_table *`."""

    def __init__(
        self, network: NativeNetwork, elimination: np.ndarray | None, memory: int | None = None
    ) -> None:
        self._network, self._elimination = network, pointer(elimination)
        self._cells = network.struct.table_start[network.struct.variables]
        self._memory = memory or default_memory()
        self._struct = ffi.new("pyeda_model *", (network.struct, self._elimination, self._memory))

    def posteriors(self, cases: Any, target: int) -> np.ndarray:
        result = np.empty((cases.rows, cases.arities[target]))
        self._run(lib.pyeda_posteriors, cases, new_cursor(), target, pointer(result))
        return result

    def log_evidence(self, cases: Any) -> np.ndarray:
        result = np.empty(cases.rows)
        self._run(lib.pyeda_log_evidence, cases, new_cursor(), pointer(result))
        return result

    def expected_counts(self, cases: Any, cursor: Any = None) -> np.ndarray:
        counts = np.zeros(self._cells)
        self._run(lib.pyeda_expected_counts, cases, cursor or new_cursor(), pointer(counts))
        return counts

    def expected_counts_of(self, cases: Any, row: int) -> np.ndarray:
        cursor, up_to_row = new_cursor(), ffi.new("pyeda_table *")
        up_to_row[0], up_to_row.rows, cursor[0] = cases[0], row + 1, row
        return self.expected_counts(up_to_row, cursor)

    def add_bound_counts(self, cases: Any, cursor: Any, counts: np.ndarray) -> None:
        self._run(lib.pyeda_bound_counts, cases, cursor, pointer(counts))

    def learn(self, cases: Any, cursor: Any, rule: NativeRule) -> None:
        self._run(lib.pyeda_learn, cases, cursor, rule.struct)

    def _run(self, function: Callable[..., int], cases: Any, cursor: Any, *rest: Any) -> None:
        while (status := function(self._struct, cases, cursor, *rest)) == lib.PYEDA_CASES_PAUSED:
            pass
        if status == lib.PYEDA_CASE_IMPOSSIBLE:
            raise CaseError("the evidence has probability zero in this network", cursor[0])
        if status == lib.PYEDA_CASE_TOO_WIDE:
            raise TooWideError(
                "the network is too wide for exact inference on this evidence: its junction tree "
                f"passes the memory limit of {self._memory:,} bytes or the limit of 2^31 "
                "cells in a clique",
                cursor[0],
            )


def new_cursor() -> Any:
    """`cursor[0]` is the number of cases done. It is right even after Ctrl-C."""
    return ffi.new("int64_t *")
