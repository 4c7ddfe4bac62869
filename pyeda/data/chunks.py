"""Cases as a stream."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyeda.data.matching import Domains, UnknownStateError, match_names, match_states
from pyeda.data.reading import read_blocks
from pyeda.data.source import FilePath, shown_name
from pyeda.data.table import Table


class Chunk(NamedTuple):
    table: Table
    first_row: int  # among the cases, from 1
    lines: np.ndarray  # each row's line in the file


def read_chunks(path: FilePath, declared: Domains) -> Iterator[Chunk]:
    """The cases of a file, or of standard input for "-", as they come and in constant memory.

    All rows above a bad one are delivered before the ValueError that describes it.
    """
    first_row, places = 1, None
    for columns, lines in read_blocks(path, declared):
        places = places or match_names([column.name for column in columns], declared)
        matched = [None if place is None else columns[place] for place in places]
        table, unknown = match_states(matched, declared, len(lines))
        if unknown is not None:
            row = unknown.row
            if row:
                yield Chunk(table.take(slice(row)), first_row, lines[:row])
            place = f"row {first_row + row} (line {lines[row]})"
            message = f"{shown_name(path)}: {place}, {unknown.description}"
            raise UnknownStateError(message, first_row - 1 + row)
        yield Chunk(table, first_row, lines)
        first_row += len(lines)
