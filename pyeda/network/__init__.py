"""The network, inference, sampling and file formats."""

from pyeda.network.equivalence import structural_hamming_distance, undecided_arcs
from pyeda.network.formats import read_network
from pyeda.network.generation import random_network
from pyeda.network.layout import Layout
from pyeda.network.network import Network
from pyeda.network.picture import PICTURE_SUFFIXES, draw_graph, write_picture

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
