"""Tables in, encoded columns out."""

from typing import TYPE_CHECKING

from pyeda.data.encoding import encode
from pyeda.data.labels import Label
from pyeda.data.matching import UnknownStateError
from pyeda.data.table import MAX_STATES, MISSING, Data, Table
from pyeda.lazy import lazy_names

if TYPE_CHECKING:
    from pyeda.data.chunks import Chunk, read_chunks
    from pyeda.data.reading import read_data
    from pyeda.data.writing import write_data
else:
    __getattr__ = lazy_names(
        __name__,
        {"chunks": ["Chunk", "read_chunks"], "reading": ["read_data"], "writing": ["write_data"]},
    )

__all__ = [
    "MAX_STATES",
    "MISSING",
    "Chunk",
    "Data",
    "Label",
    "Table",
    "UnknownStateError",
    "encode",
    "read_chunks",
    "read_data",
    "write_data",
]
