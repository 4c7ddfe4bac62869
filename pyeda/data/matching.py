"""Columns against variables and states that are declared elsewhere, as by a network."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyeda._native.data import recode
from pyeda.data.column import Column
from pyeda.data.labels import Label, LabelIndex, as_number, label_key, listing, quoted
from pyeda.data.states import declared_meaning
from pyeda.data.table import MISSING, Table

Domains: TypeAlias = Mapping[Any, Sequence[Label]]


class UnknownStateError(ValueError):
    """`row` counts from 0, and is the first that holds a value which is no declared state."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class UnknownState(NamedTuple):
    row: int  # from 0
    description: str


def loose_name(name: Label) -> str:
    return label_key(name).strip().casefold()


def match_names(names: Sequence[Label], declared: Domains) -> list[int | None]:
    """Each variable's column. Case and spaces round a name count only where they must."""
    if list(names) == list(declared):
        return list(range(len(names)))
    index = LabelIndex(names, "column")
    places = [index.find_exactly(name) for name in declared]
    if None in places:
        taken = set(places)
        spare: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            if place not in taken:
                spare.setdefault(loose_name(name), []).append(place)
        wanted = [loose_name(name) for name in declared]
        rivals = Counter(wanted)
        for variable, name in enumerate(wanted):
            if places[variable] is None and len(spare.get(name, ())) == 1 == rivals[name]:
                places[variable] = spare[name][0]
    if all(place is None for place in places):
        raise ValueError(
            f"none of the columns ({listing(names)}) is a variable of the network "
            f"({listing(declared)})"
        )
    return places


def name_by_position(columns: list[Column], declared: Domains) -> list[Column]:
    """An array has no names. Where states are not numbers, its integers count them from 0."""
    if len(columns) != len(declared):
        raise ValueError(
            f"the array has {len(columns)} columns, but there are {len(declared)} variables; "
            "a DataFrame is matched by name"
        )
    named = []
    for column, (name, states) in zip(columns, declared.items(), strict=True):
        values = column.values
        if all(as_number(state) is None for state in states):
            numbered = dict(enumerate(states))
            values = tuple(numbered.get(at, at) if type(at) is int else at for at in values)
        named.append(Column(name, values, column.ids))
    return named


def match_states(
    columns: Sequence[Column | None], declared: Domains, rows: int
) -> tuple[Table, UnknownState | None]:
    """`columns` has one for each variable. The table is right above the first unknown state."""
    codes = np.empty((len(columns), rows), np.uint8)
    absent, unknown = [], []
    for own, column, (name, states) in zip(codes, columns, declared.items(), strict=True):
        if column is None:
            own.fill(MISSING)
            absent.append(name)
            continue
        meaning = declared_meaning(column, states)
        recode(column.ids, meaning.lookup, own)
        if meaning.unknown and (bad := np.isin(column.ids, meaning.unknown)).any():
            row = int(bad.argmax())
            value = quoted(column.values[column.ids[row]])
            description = f"column {quoted(name)}: {value} is none of the states {listing(states)}"
            unknown.append(UnknownState(row, description))
    all_states = tuple(map(tuple, declared.values()))
    arities = np.array([len(states) for states in all_states], np.int32)
    table = Table(tuple(declared), all_states, codes.T, arities, absent=tuple(absent))
    return table, min(unknown, default=None)
