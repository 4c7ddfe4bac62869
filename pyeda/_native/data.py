"""From text and arrays to small numbers and back, as csrc/data/api.h describes it."""

from typing import Any, NamedTuple

import numpy as np

from pyeda._native.control import kernel_code
from pyeda._native.library import ffi, lib, pointer

ROW_OK: int = lib.PYEDA_ROW_OK
ROW_RAGGED: int = lib.PYEDA_ROW_RAGGED
ROW_OPEN_QUOTE: int = lib.PYEDA_ROW_OPEN_QUOTE
_BYTES = ffi.typeof("uint8_t[]")


class Shapes(NamedTuple):
    """One element for each row that is not empty. Lines count from 0 at the start of the text."""

    starts: list[int]
    ends: list[int]
    lines: list[int]
    next_lines: list[int]
    widths: list[int]  # cells; 0 if the quotes are wrong
    used: list[int]  # cells up to the last that is not empty
    filled: list[int]  # cells that are not empty


class Tokens(NamedTuple):
    status: int  # of the row at `stop`
    stop: int
    stop_line: int
    ids: np.ndarray  # [column, row]
    lines: np.ndarray
    value_counts: list[int]
    values: bytes  # column by column, each closed by a NUL


class Text(NamedTuple):
    """`data[start:end]` ends with a line end and holds no NUL."""

    data: bytes
    start: int
    end: int
    separator: str
    comments: bool = False

    def _struct(self) -> tuple[Any, Any]:
        data = ffi.from_buffer(_BYTES, self.data)
        fields = (data, self.start, self.end, ord(self.separator), self.comments)
        return ffi.new("pyeda_text *", fields), data

    def measure_rows(self, limit: int) -> Shapes:
        shapes = np.empty((lib.PYEDA_SHAPE_FIELDS, limit), np.int32)
        text, _keep = self._struct()
        rows = lib.pyeda_measure_rows(text, limit, pointer(shapes))
        return Shapes(*shapes[:, :rows].tolist())

    def tokenize(self, columns: int, padded: int) -> Tokens:
        text, _keep = self._struct()
        # An odd number of cache lines, so that the columns do not compete for one cache set.
        capacity = ((self.end - self.start) // columns // 64 + 1 | 1) * 64
        lines, counts = np.empty(capacity, np.int32), ffi.new("int32_t[]", columns)
        for id_type in (np.int8, np.int32):
            ids = np.empty((columns, capacity), id_type)
            fields = (columns, padded, capacity, ids.itemsize, ffi.from_buffer(ids), pointer(lines))
            found = ffi.new("pyeda_tokens *", (*fields, counts))
            status = lib.pyeda_tokenize(text, found)
            if status != lib.PYEDA_ROW_TOO_VARIED:
                break
        if status == lib.PYEDA_ROW_NO_MEMORY:
            raise MemoryError
        try:
            values = ffi.unpack(found.values, found.values_size)
        finally:
            lib.pyeda_free_tokens(found)
        taken = ids[:, : found.rows], lines[: found.rows]
        return Tokens(status, found.stop, found.stop_line, *taken, list(counts), values)


def number_patterns(column: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """An id for each item and the first row of each id, or None if the items are too varied.

    Items are told apart by their bits, and so objects by their identity.
    """
    if column.itemsize not in (1, 2, 4, 8):
        return None
    ids = np.empty(len(column), np.int16)
    first_rows = np.empty(lib.PYEDA_MAX_PATTERNS, np.int64)
    count = lib.pyeda_number_patterns(
        kernel_code(),
        column.ctypes.data,
        column.itemsize,
        column.strides[0],
        len(column),
        ffi.from_buffer("int16_t[]", ids),
        pointer(first_rows),
    )
    if count < 0:
        return None
    return ids.astype(np.int8) if count < 128 else ids, first_rows[:count]


def recode(ids: np.ndarray, lookup: bytes, codes: np.ndarray) -> int:
    """`codes[:] = lookup[ids]`, for contiguous arrays. Returns the largest code."""
    source, target = ffi.from_buffer(ids), ffi.from_buffer(_BYTES, codes)
    return lib.pyeda_recode(source, ids.itemsize, len(codes), lookup, len(lookup), target)


def rank_columns(values: np.ndarray) -> tuple[np.ndarray, bytes]:
    """Each uint8 value's rank in its column; and for each column, 256 flags of the values seen."""
    rows, columns = values.shape
    by_column = values.flags.f_contiguous
    ranks, seen = np.empty((columns, rows), np.uint8), ffi.new(_BYTES, 256 * columns)
    source = pointer(values.T if by_column else np.ascontiguousarray(values))
    lib.pyeda_rank_columns(source, rows, columns, by_column, pointer(ranks), seen)
    return ranks.T, ffi.buffer(seen)[:]


class CellJoiner:
    """Turns codes into text. `cells[column]` has the bytes for each of the 256 codes."""

    def __init__(self, cells: list[list[bytes]]) -> None:
        flat = [cell for column in cells for cell in column]
        self._cells = b"".join(flat) + bytes(lib.PYEDA_JOIN_SLACK)
        self._starts = np.cumsum([0, *map(len, flat)], dtype=np.int64)
        self.longest_row = sum(max(map(len, column)) for column in cells)

    def join(self, codes: np.ndarray) -> memoryview:
        output = np.empty(len(codes) * self.longest_row + lib.PYEDA_JOIN_SLACK, np.uint8)
        source, starts = pointer(np.ascontiguousarray(codes.T)), pointer(self._starts)
        size = lib.pyeda_join_cells(source, *codes.shape, self._cells, starts, pointer(output))
        return output[:size].data
