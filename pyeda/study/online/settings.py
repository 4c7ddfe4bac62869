"""The mistakes in the config that its schema cannot see."""

from typing import Any

from pyeda.network import Network
from pyeda.online.registry import parse_rule


def mistakes(settings: dict[str, Any]) -> list[str]:
    found = []
    network = Network.from_tables({"A": (0, 1)})
    for name, own in settings.items():
        if own.get("sizes", []) != sorted(own.get("sizes", [])):
            found.append(f"online.{name}.sizes: must rise")
        for rule in own.get("rules", []):
            try:
                parse_rule(rule)(network)
            except ValueError as error:
                found.append(f"online.{name}.rules: {error}")
    return found
