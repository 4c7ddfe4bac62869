"""From whatever holds a user's cases to a Table."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyeda.data.labels import MISSING_MARKERS, Label, LabelIndex, listing, quoted
from pyeda.data.reading import read_data
from pyeda.data.table import MISSING, Data, Table


def encode(
    data: Data,
    declared: Mapping[Label, Sequence[Label]] | None = None,
    *,
    missing: str = "keep",
    bins: int | None = None,
    weights: Any = None,
    ignore: Sequence[Label] = (),
) -> Table:
    if isinstance(data, Table):
        if declared is None or (data.names, data.states) == (
            tuple(declared),
            tuple(declared.values()),
        ):
            return data
        data = data.to_frame()
    if isinstance(data, str | os.PathLike):
        data = read_data(data)
    found: dict[Any, Any] = {}
    if isinstance(data, np.ndarray):
        for name, column in enumerate(data.T):
            values, inverse = np.unique(column, return_inverse=True)
            found[name] = values.tolist(), inverse
    else:
        for name, series in data.items():
            inverse, values = series.factorize(sort=True)
            known = getattr(series.dtype, "categories", None)
            found[name] = (values.tolist(), inverse)
            if known is not None:
                found[name] = (known.tolist(), series.cat.codes.to_numpy())
    if declared is None:
        declared = {
            name: [value for value in values if value not in MISSING_MARKERS]
            for name, (values, _) in found.items()
        }
    codes = np.full((len(data), len(declared)), MISSING, np.uint8, order="F")
    columns = LabelIndex(list(found))
    absent = []
    for variable, (name, states) in enumerate(declared.items()):
        if (at := columns.find(name)) is None:
            absent.append(name)
            continue
        values, inverse = found[columns.labels[at]]
        places = list(map(LabelIndex(states).find, values))
        for value, place in zip(values, places, strict=True):
            if place is None and value not in MISSING_MARKERS:
                raise ValueError(f"{quoted(name)}: {quoted(value)} is not in {listing(states)}")
        lookup = [MISSING if place is None else place for place in [*places, None]]
        codes[:, variable] = np.array(lookup, np.uint8)[inverse]
    if missing != "keep" and (codes == MISSING).any():
        raise ValueError("the table has missing values")
    all_states = tuple(map(tuple, declared.values()))
    arities = np.array(list(map(len, all_states)), np.int32)
    weights = None if weights is None else np.asarray(weights, np.float64)
    return Table(tuple(declared), all_states, codes, arities, weights, tuple(absent))
