"""Tables in, encoded columns out."""

from pyeda.data.encoding import encode
from pyeda.data.labels import Label
from pyeda.data.reading import read_data
from pyeda.data.table import MAX_STATES, MISSING, Data, Table

__all__ = ["MAX_STATES", "MISSING", "Data", "Label", "Table", "encode", "read_data"]
