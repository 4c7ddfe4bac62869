"""The study's tables, drawn from random networks and from the user's."""

from typing import Any

from pyeda.data import write_data
from pyeda.network import random_network, read_network
from pyeda.study.flow.job import Job
from pyeda.study.seeds import seed_for


def draw_table(job: Job, seed: int, case: dict[str, Any], shape: dict[str, Any] | None) -> None:
    """A repeat has the same network at every number of rows, and its tables are nested."""
    identity = (seed, "structure", case["source"], case["variables"], case["repeat"])
    if shape is None:
        network = read_network(job.input[0])
    else:
        network = random_network(
            case["variables"],
            states=tuple(shape["states"]),
            mean_parents=shape["mean_parents"],
            max_parents=shape["max_parents"],
            seed=seed_for(*identity, "network"),
        )
    network.write(job.output.network)
    write_data(network.sample_table(case["rows"], seed_for(*identity, "cases")), job.output.data)
