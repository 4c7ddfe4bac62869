"""Tables in, encoded columns out."""

from pyeda.data.encoding import Chunk, encode, read_chunks
from pyeda.data.labels import Label
from pyeda.data.matching import UnknownStateError
from pyeda.data.reading import read_data
from pyeda.data.table import MAX_STATES, MISSING, Data, Table
from pyeda.data.writing import write_data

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
