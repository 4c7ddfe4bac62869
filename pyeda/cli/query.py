"""Compute the exact distribution of one variable, given evidence on others."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from pyeda.cli.options import DATA_HELP, NETWORK_HELP
from pyeda.cli.output import add_json_option, print_json

if TYPE_CHECKING:
    from pyeda.data import Label
    from pyeda.network import Network


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NETWORK", help=NETWORK_HELP)
    parser.add_argument("target", metavar="TARGET", help="the variable to ask about")
    evidence = parser.add_mutually_exclusive_group()
    evidence.add_argument(
        "--given",
        action="extend",
        nargs="+",
        default=[],
        metavar="A=a",
        help="an observed variable and its state",
    )
    evidence.add_argument(
        "--data",
        metavar="DATA",
        help=f"classify each row, and print the labels and posteriors as CSV; {DATA_HELP}",
    )
    parser.add_argument(
        "--memory", metavar="SIZE", help="for the junction tree, as in 2G (default: half of all)"
    )
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from pyeda.network import read_network
    from pyeda.network.inference.queries import distribution
    from pyeda.structure.checks import size_in_bytes

    network = read_network(arguments.network)
    target = network.layout.index(arguments.target)
    memory = None if arguments.memory is None else size_in_bytes(arguments.memory)
    if arguments.data is not None:
        _classify(network, arguments, memory)
        return
    evidence = _evidence(network, arguments.given)
    states = [str(state) for state in network.layout.states[target]]
    posterior = dict(zip(states, distribution(network, target, evidence, memory), strict=True))
    if arguments.json:
        print_json({"target": arguments.target, "evidence": evidence, "posterior": posterior})
        return
    for state, probability in posterior.items():
        print(f"{state:<{max(map(len, states))}}  {probability:.6g}")


def _evidence(network: Network, items: list[str]) -> dict[Label, Label]:
    """Names may hold `=` too, as the state `>=7.5` does: cut where a variable's name ends."""
    names = set(map(str, network.variables))
    evidence: dict[Label, Label] = {}
    for item in items:
        cuts = [at for at, character in enumerate(item) if character == "="]
        if not cuts:
            raise ValueError(f"--given takes VARIABLE=STATE, not {item!r}")
        cut = max((at for at in cuts if item[:at] in names), default=cuts[0])
        if evidence.setdefault(item[:cut], item[cut + 1 :]) != item[cut + 1 :]:
            raise ValueError(f"{item[:cut]!r} is given two different states")
    return evidence


def _classify(network: Network, arguments: argparse.Namespace, memory: int | None) -> None:
    from pyeda.online import Classifier

    posteriors = Classifier(network, arguments.target, memory).posteriors(arguments.data)
    labels = posteriors.idxmax(axis="columns")
    if arguments.json:
        states, rows = list(posteriors.columns), posteriors.to_numpy()
        print_json(
            {"target": arguments.target, "states": states, "labels": labels, "posteriors": rows}
        )
        return
    table = posteriors.rename(columns=lambda state: f"P({state})")
    table.insert(0, arguments.target, labels, allow_duplicates=True)
    table.to_csv(sys.stdout, index=False, float_format="%.6g", lineterminator="\n")
