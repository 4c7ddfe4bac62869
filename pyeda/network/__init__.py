"""The network, inference, sampling and file formats."""

from typing import TYPE_CHECKING

from pyeda.lazy import lazy_names
from pyeda.network.layout import Layout
from pyeda.network.network import Network

if TYPE_CHECKING:
    from pyeda.network.equivalence import structural_hamming_distance, undecided_arcs
    from pyeda.network.formats import read_network
    from pyeda.network.generation import random_network
    from pyeda.network.picture import PICTURE_SUFFIXES, draw_graph, write_picture
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "equivalence": ["structural_hamming_distance", "undecided_arcs"],
            "formats": ["read_network"],
            "generation": ["random_network"],
            "picture": ["PICTURE_SUFFIXES", "draw_graph", "write_picture"],
        },
    )

__all__ = [
    "PICTURE_SUFFIXES",
    "Layout",
    "Network",
    "draw_graph",
    "random_network",
    "read_network",
    "structural_hamming_distance",
    "undecided_arcs",
    "write_picture",
]
