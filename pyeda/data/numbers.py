"""Columns of numbers: weights, and measurements that are cut into intervals."""

import itertools
import re
import warnings
from typing import Any

import numpy as np

from pyeda.data.column import Column, renumber
from pyeda.data.labels import Label, as_number, is_missing, label_text, quoted
from pyeda.data.table import MAX_STATES

_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def _numbers(column: Column) -> tuple[np.ndarray, list[Label]]:
    """The number that each value spells, or NaN; and the values that are there but spell none."""
    values = column.values
    numbers = np.array(list(map(as_number, values)), np.float64)
    others = [at for at in np.flatnonzero(np.isnan(numbers)).tolist() if not is_missing(values[at])]
    texts = [label_text(values[at]) for at in others]
    if texts and all(map(_DECIMAL_COMMA.fullmatch, texts)):
        if all(map(_THOUSANDS.fullmatch, texts)) or any("." in str(value) for value in values):
            raise ValueError(
                f"column {quoted(column.name)}: the comma in {quoted(texts[0])} may mark decimals "
                "or thousands; write the numbers with a decimal point and no grouping"
            )
        numbers[others] = [float(text.replace(",", ".")) for text in texts]
        others = []
    return numbers, [values[at] for at in others]


def check_bins(bins: int) -> None:
    if not isinstance(bins, int | np.integer) or not 2 <= bins <= MAX_STATES:
        raise ValueError(f"the number of bins must be from 2 to {MAX_STATES}, not {bins!r}")


def binned(column: Column, bins: int) -> Column:
    """A column of more than `bins` different numbers, cut into intervals about equally full."""
    if len(column.values) <= bins:
        return column
    numbers, others = _numbers(column)
    counts = column.counts()
    known = ~np.isnan(numbers) & (counts > 0)
    distinct, places = np.unique(numbers[known], return_inverse=True)
    if len(distinct) <= bins:
        return column
    if others:
        warnings.warn(
            f"column {quoted(column.name)} is not cut into bins: {quoted(others[0])} is no number",
            stacklevel=2,
        )
        return column
    edges = distinct[_cuts(np.bincount(places, counts[known]).cumsum(), bins)]
    texts = ["-inf", *map(label_text, edges.tolist())]
    states = (*(f"({a}, {b}]" for a, b in itertools.pairwise(texts)), f"({texts[-1]}, inf)")
    new_ids = np.where(known, edges.searchsorted(numbers), -1)
    return Column(column.name, states, renumber(column.ids, new_ids.tolist()), declared=True)


def _cuts(rows_up_to: np.ndarray, bins: int) -> list[int]:
    """The last value of each bin but the last. Each takes its share of the rows that are left, so
    that a value that fills most rows does not swallow the other bins."""
    cuts: list[int] = []
    for left in range(bins, 1, -1):
        first, done = (cuts[-1] + 1, rows_up_to[cuts[-1]]) if cuts else (0, 0)
        choices = rows_up_to[first : len(rows_up_to) - left + 1]
        cuts.append(first + int(abs(choices - done - (rows_up_to[-1] - done) / left).argmin()))
    return cuts


def column_weights(column: Column) -> np.ndarray:
    numbers, others = _numbers(column)
    if others:
        raise ValueError(f"the weight {quoted(others[0])} in {quoted(column.name)} is no number")
    return np.append(numbers, np.nan)[column.ids]


def checked_weights(weights: Any, rows: int) -> np.ndarray:
    try:
        checked = np.array(weights, np.float64)
    except (TypeError, ValueError):
        raise ValueError("the weights must be numbers, or the name of a column") from None
    if checked.shape != (rows,):
        raise ValueError(f"there are {rows} rows, but the weights have the shape {checked.shape}")
    bad = ~(np.isfinite(checked) & (checked >= 0))
    if bad.any():
        row = int(bad.argmax())
        raise ValueError(
            f"row {row + 1} has the weight {checked[row]}; weights must be finite and not negative"
        )
    if rows and not checked.any():
        raise ValueError("all weights are zero")
    return checked
