"""The network, inference, sampling and file formats."""

from pyeda.network.layout import Layout
from pyeda.network.network import Network

__all__ = ["Layout", "Network"]
