"""Checkpoints: a NumPy .npz archive of plain arrays and one JSON header. Reading runs no code.

A checkpoint holds what has been paid for and the last point from which the search can be made
again. A resumed run starts there and is given the stored values until it has caught up.
"""

import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pyeda.eda.evaluation import Ledger
from pyeda.eda.result import Generation
from pyeda.files import atomic_path

FORMAT = "pyeda checkpoint"
VERSION = 1


@dataclass(frozen=True)
class Snapshot:
    """The search after `generations` rows of history; a `state` without "rng" starts anew."""

    restart: int = 0
    generations: int = 0
    state: dict[str, Any] = field(default_factory=dict)  # arrays, and what JSON can hold


@dataclass(frozen=True)
class Checkpoint:
    settings: dict[str, Any]  # what must be the same for the run to go on
    ledger: Ledger
    history: list[Generation]
    snapshot: Snapshot


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    ledger, snapshot = checkpoint.ledger, checkpoint.snapshot
    recent = ledger.recent or []
    arrays = {key: own for key, own in snapshot.state.items() if isinstance(own, np.ndarray)}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": checkpoint.settings,
        "evaluations": ledger.evaluations,
        "batch_begun": ledger.batch_begun,
        "best": (ledger.best or b"").hex(),
        "trace": ledger.trace,
        "history": checkpoint.history,
        "restart": snapshot.restart,
        "generations": snapshot.generations,
        "arrays": list(arrays),
        "state": {key: own for key, own in snapshot.state.items() if key not in arrays},
    }
    content: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "known_keys": np.frombuffer(b"".join(ledger.known), np.uint8),
        "known_values": np.fromiter(ledger.known.values(), float, len(ledger.known)),
        "recent_keys": np.frombuffer(b"".join(key for key, _ in recent), np.uint8),
        "recent_values": np.array([value for _, value in recent], float),
        **{f"state_{key}": array for key, array in arrays.items()},
    }
    with atomic_path(path) as draft, draft.open("wb") as file:
        np.savez(file, **content)


def read_checkpoint(path: Path) -> Checkpoint:
    content = io.BytesIO(path.read_bytes())
    try:
        with np.lib.npyio.NpzFile(content, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != FORMAT:
                raise KeyError("format")
            if header["version"] == VERSION:
                return _contents(header, archive)
    except Exception as error:  # zip, NumPy and JSON each have several ways to refuse
        raise ValueError(f"{path} is not a checkpoint, or is damaged ({error})") from None
    raise ValueError(
        f"{path} is a checkpoint of version {header['version']}; this pyeda reads version {VERSION}"
    )


def _contents(header: dict[str, Any], archive: Any) -> Checkpoint:
    best = bytes.fromhex(header["best"])

    def pairs(name: str) -> Any:
        keys = archive[f"{name}_keys"].view(f"V{len(best) or 1}").tolist()
        return zip(keys, archive[f"{name}_values"].tolist(), strict=True)

    ledger = Ledger(
        header["evaluations"],
        best or None,
        [(count, value) for count, value in header["trace"]],
        dict(pairs("known")),
        list(pairs("recent")),
        header["batch_begun"],
    )
    arrays = {key: archive[f"state_{key}"] for key in header["arrays"]}
    snapshot = Snapshot(header["restart"], header["generations"], header["state"] | arrays)
    history = [Generation(*row) for row in header["history"]]
    return Checkpoint(dict(header["settings"]), ledger, history, snapshot)


def state_of(algorithm: Any, rng: np.random.Generator) -> dict[str, Any]:
    """Between generations, a built-in algorithm's state is its public arrays and counters."""
    state: dict[str, Any] = {
        name: own.copy() if isinstance(own, np.ndarray) else own
        for name, own in vars(algorithm).items()
        if isinstance(own, np.ndarray | int) and not name.startswith("_")
    }
    return state | {"rng": [own.bit_generator.state for own in (algorithm.rng, rng)]}


def restore(algorithm: Any, rng: np.random.Generator, state: dict[str, Any]) -> None:
    for name in state_of(algorithm, rng).keys() - {"rng"}:
        own = state[name]
        setattr(algorithm, name, own.copy() if isinstance(own, np.ndarray) else own)
    algorithm.rng.bit_generator.state, rng.bit_generator.state = state["rng"]
