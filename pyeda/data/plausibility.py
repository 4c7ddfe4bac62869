"""Signs that a file's rows are not what they were taken for: a header, then only cases."""

import math
import string
import warnings

import numpy as np

from pyeda.data.column import Column
from pyeda.data.header import Header
from pyeda.data.labels import as_number, is_missing, listing, quoted

_TOTALS = frozenset({"total", "totals", "grand total", "sum"})
_SURE, _SUSPECT = 0.005, 0.05  # chances that a case would be so unlike the others


def check_rows(columns: list[Column], header: Header, first_line: int, last_line: int) -> None:
    _check_header(columns, header)
    _check_first_row(columns, header, first_line)
    _check_last_row(columns, last_line)


def _check_header(columns: list[Column], header: Header) -> None:
    """A name that is also a value of its column suggests that the header is a case."""
    echoed = [
        column.name
        for column in columns
        # A column that holds its own name or nothing is a tick box.
        if column.name in column.values and sum(not is_missing(v) for v in column.values) > 1
    ]
    if header.doubt:
        rows = len(columns[0].ids)
        repeating = sum(2 * len(column.values) <= rows for column in columns)
        if echoed or 2 * repeating < len(columns):
            raise ValueError(header.doubt)
    if not echoed or _are_numbered(header.names):
        return
    if header.titled or 2 * len(echoed) >= len(columns):
        message = (
            f"the names on line {header.line} ({listing(echoed)}) are also values in their "
            "columns: the header seems to be missing, or repeated further down"
        )
        # The chance that a case would have a value of its own in each of the other columns.
        others = [column for column in columns if column.name not in column.values]
        chance = math.prod((_single_values(column) + 1) / len(column.ids) for column in others)
        if (len(echoed) > 1 and chance >= _SUSPECT) or header.titled:
            raise ValueError(message)
        warnings.warn(message, stacklevel=1)


def _are_numbered(names: list[str]) -> bool:
    """Like 0, 1, ..., as pandas writes them; or from 1 or A, for longer than a case would be."""
    size = len(names)
    if names == list(map(str, range(size))):
        return True
    series = (list(map(str, range(1, size + 1))), list(string.ascii_uppercase[:size]))
    return size > 3 and [name.upper() for name in names] in series


def _check_first_row(columns: list[Column], header: Header, line: int) -> None:
    """Words that occur in the first row alone, in every column, are units or the real header."""
    if any(np.count_nonzero(column.ids == column.ids[0]) > 1 for column in columns):
        return
    firsts = [column.values[column.ids[0]] for column in columns]
    chance = math.prod(_single_values(column) / len(column.ids) for column in columns)
    numbers = list(map(as_number, firsts))
    others = [len(column.values) - 1 for column in columns]
    if header.separator == " " and chance < _SUSPECT and numbers == others:
        raise ValueError(
            f"line {line} holds numbers of states, as GOBNILP's do; name the file .dat"
        )
    if all(map(is_missing, firsts)) or any(number is not None for number in numbers):
        return
    message = (
        f"line {line} ({listing(firsts)}) shares no value with any other row, like a header below "
        "a title, or a row of units; keep one header, with only cases below it"
    )
    set_apart = line > header.line + 1
    sure = chance < (_SUSPECT if any(map(_one_word_among_numbers, columns)) else _SURE)
    if (sure and len(columns) > 1) or (set_apart and chance < 1):
        raise ValueError(message)
    if chance < _SUSPECT:
        warnings.warn(message, stacklevel=1)


def _single_values(column: Column) -> int:
    return int((column.counts() == 1).sum())


def _one_word_among_numbers(column: Column) -> bool:
    return len(column.values) > 1 == sum(as_number(value) is None for value in column.values)


def _check_last_row(columns: list[Column], line: int) -> None:
    """A row that begins with a value of its own may hold totals or a footnote."""
    first, *others = columns
    if not _last_is_unique(first):
        return
    value = str(first.values[first.ids[-1]])
    empty = [column.values[column.ids[-1]] == "" for column in others]
    unique = list(map(_last_is_unique, others))
    if value.casefold().rstrip(":") in _TOTALS and (any(unique) or all(empty)):
        raise ValueError(
            f"line {line} begins with {quoted(value)}, like a row of totals; remove it"
        )
    # Where the first column repeats no value, as with IDs, a case may well look like this.
    if others and all(empty) and 2 * len(first.values) <= len(first.ids):
        raise ValueError(
            f"line {line} holds only {quoted(value)}, like a footnote; remove it, or if it is a "
            "case, write NA in its empty cells"
        )


def _last_is_unique(column: Column) -> bool:
    return bool(np.count_nonzero(column.ids == column.ids[-1]) == 1)
