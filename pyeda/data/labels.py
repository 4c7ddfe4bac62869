"""Names of variables and states, and when two of them mean the same."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeAlias

import numpy as np

Label: TypeAlias = Hashable
MISSING_MARKERS = frozenset({"", "?", "NA", "N/A", "NaN"})
_LISTED = 8


def label_text(label: Label) -> str:
    """How a label is written in a file. One missing value makes pandas turn 1 into 1.0."""
    if isinstance(label, float | np.floating) and float(label).is_integer() and abs(label) < 1e15:
        return str(int(label))
    return str(label)


def quoted(label: Label) -> str:
    text = label_text(label)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(labels: Iterable[Label]) -> str:
    return shortened([quoted(label) for label in labels])


def shortened(items: Sequence[str]) -> str:
    rest = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + rest


class LabelIndex:
    """Finds a label by its text, so that 1 in a DataFrame is the "1" of a network file."""

    def __init__(self, labels: Sequence[Label], kind: str = "name") -> None:
        self.labels = labels
        self._positions: dict[str, int] = {}
        for position, label in enumerate(labels):
            if self._positions.setdefault(label_text(label), position) != position:
                raise ValueError(f"the {kind} {quoted(label)} occurs twice")

    def find(self, label: Label) -> int | None:
        position = self._positions.get(label if type(label) is str else label_text(label))
        return self._find_parsed(label) if position is None else position

    def _find_parsed(self, label: Label) -> int | None:
        """pandas reads TRUE as True and 01 as 1. Such a value names a label if only one fits."""
        if isinstance(label, bool | np.bool_):
            spellings = (str(label).lower(), str(int(label)))
            fits = [at for text, at in self._positions.items() if text.lower() in spellings]
        elif isinstance(label, int | float | np.number):
            fits = [at for text, at in self._positions.items() if as_number(text) == label]
        else:
            return None
        return fits[0] if len(fits) == 1 else None


def as_number(label: Label) -> float | None:
    """The finite number that a label spells, if any."""
    try:
        number = float(label)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number - number == 0 and "_" not in str(label) else None
