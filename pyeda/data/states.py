"""Which state each of a column's values stands for."""

import functools
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from pyeda.data.column import Column
from pyeda.data.labels import Label, LabelIndex, as_number, is_missing, label_key, quoted
from pyeda.data.table import MAX_STATES, MISSING

FEW_STATES = 12  # so few are never taken for measurements or identifiers
_LIKE_MISSING = frozenset(
    {"na", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#ref!"}
)


class Meaning(NamedTuple):
    states: tuple[Label, ...]
    lookup: bytes  # the code of each value, and last that of the id -1
    unknown: tuple[int, ...] = ()  # ids of the values that are neither a state nor missing
    doubt: str = ""  # what may be a slip of the hand


def own_meaning(column: Column) -> Meaning | None:
    """The states are those that the column declares or shows. None if they are too many."""
    values = column.values
    if len(values) > 2 * MAX_STATES:
        if len({label_key(value) for value in values if not is_missing(value)}) > MAX_STATES:
            return None
        return _own_meaning.__wrapped__(column.declared, *values)
    return _own_meaning(column.declared, *values)


def declared_meaning(column: Column, states: Sequence[Label]) -> Meaning:
    find = _declared_meaning if len(column.values) <= MAX_STATES else _declared_meaning.__wrapped__
    return find(len(states), *states, *column.values)


# Most columns repeat another's values, as do the blocks of a stream. The labels are passed one by
# one so that the cache tells 1 from True.
@functools.lru_cache(maxsize=1024, typed=True)
def _own_meaning(declared: bool, *values: Label) -> Meaning | None:
    keys = [None if not declared and is_missing(value) else label_key(value) for value in values]
    spelling: dict[str, Label] = {}
    for key, value in zip(keys, values, strict=True):
        if key is not None and (key not in spelling or value == key):
            spelling[key] = value
    if len(spelling) > MAX_STATES:
        return None
    order = list(spelling) if declared else sorted(spelling, key=_natural_order)
    codes: dict[str | None, int] = {key: code for code, key in enumerate(order)}
    lookup = bytes([codes.get(key, MISSING) for key in (*keys, None)])
    states = tuple(spelling[key] for key in order)
    return Meaning(states, lookup, doubt="" if declared else _doubt(order))


@functools.lru_cache(maxsize=4096, typed=True)
def _declared_meaning(arity: int, *labels: Label) -> Meaning:
    states, values = labels[:arity], labels[arity:]
    if not 1 <= arity <= MAX_STATES:
        raise ValueError(f"a variable has 1 to {MAX_STATES} states, not {arity}")
    index = LabelIndex(states, "state")
    codes = [None if value is None else index.find(value) for value in values]
    unknown = [at for at, code in enumerate(codes) if code is None and not is_missing(values[at])]
    lookup = bytes([MISSING if code is None else code for code in (*codes, None)])
    return Meaning(states, lookup, tuple(unknown))


def _natural_order(text: str) -> tuple[bool, float, str]:
    number = as_number(text)
    return number is None, number or 0.0, text


def _doubt(texts: Sequence[str]) -> str:
    seen: dict[str | float, str] = {}
    for text in texts:
        plain = unicodedata.normalize("NFKC", text).strip().rstrip(".").casefold()
        if plain in _LIKE_MISSING:
            return f"{quoted(text)} is taken as a state, not as a missing value"
        number = as_number(plain)
        if (other := seen.setdefault(plain if number is None else number, text)) != text:
            return f"{quoted(other)} and {quoted(text)} are taken as different states"
    return ""


def looks_measured(states: Sequence[Label], observed_rows: int) -> bool:
    """Nearly every value is different; or, of numbers with fractions, most are."""
    if len(states) <= FEW_STATES or len(states) <= 0.5 * observed_rows:
        return False
    numbers = (as_number(label_key(state).replace(",", ".")) for state in states)
    return len(states) > 0.9 * observed_rows or any(number and number % 1 for number in numbers)
