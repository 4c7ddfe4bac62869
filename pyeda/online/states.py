"""A learner's state as a JSON file. Python writes floats so that they read back bit for bit."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from pyeda.files import write_text
from pyeda.network.formats.json import from_document, to_document
from pyeda.online.learner import Learner
from pyeda.online.registry import RULES

FORMAT, VERSION = "pyeda-learner", 1


def write_state(learner: Learner, path: str | os.PathLike[str]) -> None:
    content = {
        "rule": type(learner).__name__,
        "settings": learner.settings,
        "cases": learner.cases,
        "start": to_document(learner.start),
        "start_probabilities": learner.start.probabilities,
        "state": learner.saved_state(),
    }
    content = json.loads(json.dumps(content, default=_plain))
    document = {"format": FORMAT, "version": VERSION, "sha256": _checksum(content), **content}
    write_text(path, json.dumps(document) + "\n")


def read_state(path: str | os.PathLike[str], rule: type[Learner] | None) -> Learner:
    content = Path(path).read_bytes()
    try:
        return _learner(_checked_document(json.loads(content)), rule)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{path} cannot be resumed as a learner's state: {error}") from None


def _plain(value: Any) -> Any:
    if not isinstance(value, np.ndarray | np.generic):
        raise ValueError(f"a learner's settings and state cannot hold a {type(value).__name__}")
    return value.tolist()


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _checked_document(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise ValueError("it is another kind of file")
    if (version := document.pop("version")) != VERSION:
        raise ValueError(f"it has version {version}, and this pyeda reads version {VERSION}")
    if document.pop("sha256") != _checksum(document):
        raise ValueError("it is damaged, as its checksum shows")
    return document


def _learner(document: dict[str, Any], rule: type[Learner] | None) -> Learner:
    name = document["rule"]
    rule = rule or {known.__name__: known for known in RULES.values()}.get(name)
    if rule is None:
        raise ValueError(f"{name} is not a built-in rule, so its class must be given")
    if rule.__name__ != name:
        raise ValueError(f"it was saved by {name}, not {rule.__name__}")
    # Reading a network may rescale its rows, and resuming needs the very same bits.
    start = from_document(document["start"]).with_probabilities(document["start_probabilities"])
    learner = rule(start, **document["settings"])
    learner.restore({key: np.array(values) for key, values in document["state"].items()})
    learner.cases = int(document["cases"])
    return learner
