"""A discrete Bayesian network."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pyeda._native.network import NativeNetwork, normalize_tables, weighted_log_sum
from pyeda.data import Data, Label, Table, encode
from pyeda.data.labels import listing, quoted
from pyeda.network.layout import ROUNDING, Layout

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from pyeda.data.source import FilePath

Seed: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"
Arc: TypeAlias = tuple[Label, Label]


class Network:
    """Variables, arcs and a table of probabilities for each variable. It never changes.

    `probabilities` holds all tables in one array, at the places that `layout` gives.
    """

    def __init__(self, layout: Layout, probabilities: np.ndarray) -> None:
        probabilities.setflags(write=False)
        self.layout = layout
        self.probabilities = probabilities

    @classmethod
    def from_tables(
        cls,
        states: Mapping[Any, Iterable[Label]],
        arcs: Iterable[Arc] = (),
        tables: Mapping[Any, ArrayLike] | None = None,
    ) -> Network:
        """Build a network by hand. A variable without a table gets a uniform one.

        A table has an axis for each parent, in the order of `arcs`, then one for the variable; or
        one row for each configuration of the parents, the first parent slowest.
        """
        layout = Layout.from_arcs(states, arcs)
        cells = layout.uniform_cells()
        for name, table in (tables or {}).items():
            variable = layout.index(name)
            cells[layout.cells(variable)] = layout.checked_rows(variable, table).ravel()
        return cls(layout, cells)

    @classmethod
    def fit(
        cls, data: Data, structure: np.ndarray | Iterable[Arc] | Network, prior: float = 1.0
    ) -> Network:
        """Estimate the tables by counting, with `prior` added to each cell (1 is Laplace's rule).

        `structure` is a list of arcs, a network, or a boolean matrix indexed [child, parent]. A row
        counts for each family that it observes in full.
        """
        if not 0 <= prior < math.inf:
            raise ValueError(f"the prior must be zero or more, not {prior}")
        if isinstance(structure, Network):
            table, layout = structure.encode(data), structure.layout
        elif isinstance(structure, np.ndarray):
            table = data if isinstance(data, Table) else encode(data)
            layout = Layout.from_matrix(table, structure)
        else:
            table = encode(data)
            layout = Layout.from_arcs(dict(zip(table.names, table.states, strict=True)), structure)
        counts = layout.count(table)
        return cls(layout, normalize_tables(layout.arities, layout.table_start, counts, prior))

    def with_probabilities(self, probabilities: ArrayLike) -> Network:
        """The same structure with a copy of other tables, laid out like `self.probabilities`."""
        cells = np.array(probabilities, np.float64)
        if cells.shape != self.probabilities.shape:
            raise ValueError(f"expected {len(self.probabilities)} probabilities in one flat array")
        if not (cells.min() >= 0 and cells.max() <= 1 + ROUNDING):
            raise ValueError("the array holds a value that is no probability")
        return Network(self.layout, cells)

    def uniform(self) -> Network:
        """The same structure with every row uniform."""
        return Network(self.layout, self.layout.uniform_cells())

    @property
    def variables(self) -> list[Label]:
        return list(self.layout.names)

    @property
    def arcs(self) -> list[Arc]:
        """(parent, child) pairs."""
        names = self.layout.names
        families = zip(names, self.layout.parent_lists, strict=True)
        return [(names[parent], child) for child, parents in families for parent in parents]

    @property
    def parent_matrix(self) -> np.ndarray:
        """True at [child, parent] for each arc."""
        size = len(self.layout.names)
        matrix = np.zeros((size, size), bool)
        children = np.arange(size).repeat(np.diff(self.layout.parent_start))
        matrix[children, self.layout.parent_index] = True
        return matrix

    @property
    def undecided_arcs(self) -> list[Arc]:
        """The arcs that some equivalent network reverses: data cannot decide their direction."""
        from pyeda.network.equivalence import undecided_arcs

        names = self.layout.names
        children, parents = undecided_arcs(self).nonzero()
        return [
            (names[parent], names[child]) for child, parent in zip(children, parents, strict=True)
        ]

    @property
    def free_parameters(self) -> int:
        cells = np.diff(self.layout.table_start)
        return int((cells - cells // self.layout.arities).sum())

    def states(self, name: Label) -> list[Label]:
        return list(self.layout.states[self.layout.index(name)])

    def parents(self, name: Label) -> list[Label]:
        layout = self.layout
        return [layout.names[parent] for parent in layout.parent_lists[layout.index(name)]]

    def table(self, name: Label) -> np.ndarray:
        """A read-only array with an axis for each parent, then one for the variable."""
        variable = self.layout.index(name)
        return self.probabilities[self.layout.cells(variable)].reshape(self.layout.shape(variable))

    def probability(
        self, name: Label, state: Label, given: Mapping[Any, Label] | None = None
    ) -> float:
        """One cell of a table. `given` holds a state for each parent; for more, see `query`."""
        layout = self.layout
        variable = layout.index(name)
        pairs = () if given is None else given.items()
        chosen = {layout.index(parent): value for parent, value in pairs}
        if chosen.keys() != set(layout.parent_lists[variable]):
            raise ValueError(
                f"`given` must name exactly the parents of {quoted(name)} "
                f"({listing(self.parents(name)) or 'it has none'}); `query` takes any evidence"
            )
        cell = 0
        for member in (*layout.parent_lists[variable], variable):
            cell *= len(layout.states[member])
            cell += layout.state_index(member, chosen.get(member, state))
        return float(self.probabilities[layout.table_start[variable] + cell])

    def query(self, target: Label, evidence: Mapping[Any, Label] | None = None) -> pd.Series:
        """The exact distribution of `target` given the evidence, indexed by state."""
        from pyeda.network.inference import query

        return query(self, target, evidence)

    def encode(self, data: Data) -> Table:
        """The data with this network's variables and states, matched by name."""
        return encode(data, self.layout.domains)

    def log_likelihood(self, data: Data) -> float:
        """The natural logarithm of the probability of all rows, unobserved values summed out."""
        table = self.encode(data)
        if table.complete:
            return weighted_log_sum(self.layout.count(table), self.probabilities)
        from pyeda.network.inference import log_likelihood

        return log_likelihood(self, table)

    def sample(self, rows: int, seed: Seed = None) -> pd.DataFrame:
        """Independent cases, in categorical columns."""
        return self.sample_table(rows, seed).to_frame()

    def sample_table(self, rows: int, seed: Seed = None, first_row: int = 0) -> Table:
        """Like `sample`. A seed names an endless sample, of which this is any part."""
        if not isinstance(rows, int | np.integer) or rows < 0:
            raise ValueError(f"the number of rows must be a whole number, 0 or more, not {rows!r}")
        layout = self.layout
        codes = self.sample_codes(rows, np.random.default_rng(seed), first_row)
        return Table(layout.names, layout.states, codes, layout.arities)

    def sample_codes(self, rows: int, rng: np.random.Generator, first_row: int = 0) -> np.ndarray:
        """State numbers as uint8, rows by variables, stored column by column."""
        return self.native.sample(rng.bit_generator.random_raw(), first_row, rows)

    def write(self, path: FilePath) -> None:
        """Save as .bif, .xml, .xmlbif, .net or .json, or as a picture: .dot, .png, .svg or .pdf."""
        from pyeda.network.formats import write_network

        write_network(self, path)

    def draw(
        self, ax: Axes | None = None, positions: Mapping[Any, tuple[float, float]] | None = None
    ) -> Axes:
        """Draw the structure with Matplotlib, in layers unless `positions` are given."""
        from pyeda.network.picture import draw_graph

        return draw_graph(self.variables, self.arcs, ax, positions, self.undecided_arcs)

    def to_networkx(self) -> nx.DiGraph[Label]:
        """Nodes have `states`, `parents` and `table`; an arc has `undecided`."""
        import networkx as nx

        graph: nx.DiGraph[Label] = nx.DiGraph()
        for name in self.layout.names:
            graph.add_node(
                name, states=self.states(name), parents=self.parents(name), table=self.table(name)
            )
        graph.add_edges_from(self.arcs, undecided=False)
        graph.add_edges_from(self.undecided_arcs, undecided=True)
        return graph

    @functools.cached_property
    def native(self) -> NativeNetwork:
        layout = self.layout
        return NativeNetwork(
            layout.arities,
            layout.parent_start,
            layout.parent_index,
            layout.table_start,
            layout.order,
            self.probabilities,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.layout, self.probabilities)

    def __repr__(self) -> str:
        layout = self.layout
        return f"<Network of {len(layout.names)} variables and {len(layout.parent_index)} arcs>"
