"""Reading a table from a file, a block of rows at a time."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyeda._native.data import ROW_OK, ROW_OPEN_QUOTE, ROW_RAGGED, Text, Tokens
from pyeda.data import solvers
from pyeda.data.column import Column, ColumnBuilder
from pyeda.data.formulas import unguarded
from pyeda.data.header import (
    SAMPLE_ROWS,
    Header,
    Sample,
    cells_text,
    find_header,
    find_named_header,
)
from pyeda.data.labels import as_number, label_key, quoted
from pyeda.data.matching import Domains, loose_name
from pyeda.data.plausibility import check_rows
from pyeda.data.source import FilePath, decode_names, format_suffix, read_table_text, shown_name

if TYPE_CHECKING:
    import pandas as pd

MAX_ROW_BYTES = 16 << 20
_SAMPLE_BYTES = 1 << 16


class Block(NamedTuple):
    columns: list[Column]
    lines: np.ndarray  # each row's line in the file


def read_data(path: FilePath) -> pd.DataFrame:
    """Read a table: delimited text, .xlsx, GOBNILP's .dat or bene's .idt, perhaps with .gz.

    Every cell keeps its text, and an empty one is None. Markers such as NA stay too, since only a
    network can say whether they are states. Columns are categorical where the file declares states.
    """
    import pandas as pd

    columns = read_columns(path)
    names = [column.name for column in columns]
    if columns[0].declared:
        arrays = [pd.Categorical.from_codes(c.ids, pd.Index(c.values)) for c in columns]
        return pd.DataFrame(dict(zip(names, arrays, strict=True)))
    cells = np.empty((len(columns), len(columns[0].ids)), object)
    for own, column in zip(cells, columns, strict=True):
        values = np.array([value or None for value in column.values], np.object_)
        values.take(column.ids, out=own, mode="wrap")
    return pd.DataFrame(cells.T, columns=names, dtype=object, copy=False)


def read_columns(path: FilePath, declared: Domains | None = None) -> list[Column]:
    """A whole file. Knowing the variables helps to find the header."""
    try:
        reader = _Reader(path, declared)
        header = reader.header
        columns, first_line, last_line = _joined(reader.blocks())
        if declared is not None:
            return [column for column in columns if column.name != ""]
        if header.states is not None:
            return list(map(solvers.with_states, columns, header.states))
        if header.arities is not None:
            return list(map(solvers.with_arity, columns, header.arities))
        if "" in header.names:
            columns = _named(columns, header)
        check_rows(columns, header, first_line, last_line)
    except ValueError as error:
        raise ValueError(f"{shown_name(path)}: {error}") from None
    return columns


def read_blocks(path: FilePath, declared: Domains) -> Iterator[Block]:
    """The rows as they arrive. Those above a bad one are delivered before the error."""
    try:
        for columns, lines in _Reader(path, declared).blocks():
            yield Block([column for column in columns if column.name != ""], lines)
    except ValueError as error:
        raise ValueError(f"{shown_name(path)}: {error}") from None


def _joined(blocks: Iterator[Block]) -> tuple[list[Column], int, int]:
    """The whole columns, and the lines of the first row and of the last."""
    first = last = next(blocks)
    columns = first.columns
    if (second := next(blocks, None)) is not None:
        builders = [ColumnBuilder() for _ in columns]
        for last in itertools.chain([first, second], blocks):
            for builder, column in zip(builders, last.columns, strict=True):
                builder.add(column)
        columns = [builder.finish(c.name) for builder, c in zip(builders, columns, strict=True)]
    return columns, first.lines[0], last.lines[-1]


def _named(columns: list[Column], header: Header) -> list[Column]:
    """A column needs no name if it is empty, or holds the row labels that pandas and R write."""
    for place, column in enumerate(columns):
        row_labels = place == 0 and len(column.values) == len(column.ids)
        if column.name == "" and column.values != ("",) and not row_labels:
            raise ValueError(f"column {place + 1} has no name on line {header.line}")
    return [column for column in columns if column.name != ""]


class _Reader:
    """`data[start:end]` holds whole lines that have not been taken; `line` lines precede them."""

    def __init__(self, path: FilePath, declared: Domains | None) -> None:
        suffix = format_suffix(path)
        bene = suffix in (".idt", ".vd")
        self.pieces = read_table_text(solvers.bene_file(path, ".idt") if bene else path)
        self.data, self.start, self.end, self.line = b"", 0, 0, 0
        self.rows, self.exhausted, self.binary_line = 0, False, 0
        header = solvers.bene_header(path) if bene else self._find_header(suffix, declared)
        self.header = header._replace(names=list(map(unguarded, header.names)))
        self.start, self.line = header.start, header.line
        self._check_names()

    def _read_more(self) -> None:
        if self.binary_line:
            raise ValueError(f"line {self.binary_line} holds a NUL byte, so this is not plain text")
        if len(self.data) - self.start > MAX_ROW_BYTES:
            raise ValueError(
                f"the row on line {self.line + 1} passes the limit of 16 MB; is a quote left open?"
            )
        piece = next(self.pieces, None)
        self.data, self.start = self.data[self.start :], 0
        if piece is None:
            self.exhausted = True
            piece = b"\n" if self.data else b""
        data = self.data = self.data + piece
        limit = nul if (nul := data.find(0)) >= 0 else len(data)
        # A final carriage return may be the first half of a line end.
        self.end = data.rfind(b"\n", 0, limit) + 1
        self.end = max(self.end, data.rfind(b"\r", self.end, max(limit - 1, 0)) + 1)
        if nul >= 0:
            self.binary_line = self.line + len(data[: nul + 1].splitlines())

    def _has_sample(self) -> bool:
        if self.exhausted or self.end > MAX_ROW_BYTES // 2:
            return True
        return (
            self.end > _SAMPLE_BYTES
            and Sample(Text(self.data, 0, self.end, ",")).rows == SAMPLE_ROWS
        )

    def _find_header(self, suffix: str, declared: Domains | None) -> Header:
        variables = {loose_name(name) for name in declared or ()}
        header = None
        while header is None:
            self._read_more()
            data, end = self.data, self.end
            if self._has_sample():
                header = solvers.gobnilp_header(data, end) if suffix == ".dat" else None
                header = header or find_named_header(data, end, variables)
                header = header or find_header(data, end, suffix)
            elif suffix != ".dat" and (early := find_named_header(data, end, variables)):
                # A stream need not wait for more than a header that is plainly one, and a row.
                named = variables.intersection(map(loose_name, early.names))
                if len(named) >= min(2, len(variables)) and data[early.start : end].strip():
                    header = early
        return header

    def _check_names(self) -> None:
        names = self.header.names
        if len(set(map(label_key, names))) == len(names):
            return
        name, count = Counter(label_key(name) for name in names if name).most_common(1)[0]
        if count > 1:
            hint = "" if as_number(name) is None else "; is the header missing?"
            raise ValueError(f"the column name {quoted(name)} occurs {count} times{hint}")

    def blocks(self) -> Iterator[Block]:
        header = self.header
        while True:
            if self.start < self.end:
                text = Text(self.data, self.start, self.end, header.separator, header.comments)
                tokens = text.tokenize(len(header.names), header.padded)
                if len(tokens.lines):
                    yield self._block(tokens)
                self.rows += len(tokens.lines)
                self.start, self.line = tokens.stop, self.line + tokens.stop_line
                if tokens.status != ROW_OK and (tokens.status != ROW_OPEN_QUOTE or self.exhausted):
                    raise ValueError(self._describe(tokens.status, text._replace(start=self.start)))
            if self.exhausted:
                break
            self._read_more()
        if not self.rows:
            raise ValueError(header.doubt or "the table has no rows")

    def _block(self, tokens: Tokens) -> Block:
        text = decode_names(tokens.values)
        values = tuple(map(unguarded, text.split("\0")) if "'" in text else text.split("\0"))
        bounds = itertools.pairwise(itertools.accumulate(tokens.value_counts, initial=0))
        columns = [
            Column(name, values[start:end], ids)
            for name, (start, end), ids in zip(self.header.names, bounds, tokens.ids, strict=True)
        ]
        if self.header.states is not None:
            columns = list(map(solvers.with_named_states, columns, self.header.states))
        return Block(columns, np.add(tokens.lines, self.line + 1, dtype=np.int64))

    def _describe(self, status: int, text: Text) -> str:
        place = f"row {self.rows + 1} (line {self.line + 1})"
        if status == ROW_OPEN_QUOTE:
            return f"{place} opens a quote that is never closed"
        if status != ROW_RAGGED:
            return f'{place} has text after a closing quote; inside quotes, write " as ""'
        width, columns = text.measure_rows(1).widths[0], len(self.header.names)
        return f"{place} has {cells_text(width)}, but the header has {columns}"
