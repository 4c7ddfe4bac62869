"""The score file: a line with the version, a line of JSON, arrays, and the SHA-256 of all that.

The arrays are little-endian 64-bit integers: `first`, `scores` and `sets` of the lists, then the
required and the allowed parents where the header says that there are any.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from pyeda._native.scoring import MOST_VARIABLES, SCORES, Constraints, ParentSets, pack_sets
from pyeda.data.labels import LabelIndex, label_text
from pyeda.files import atomic_path
from pyeda.structure.scores import MOST_SHARDS, LocalScores

VERSION = 1
SUFFIX = ".scores"
_MAGIC = b"pyeda local scores, version "
_DIGEST_BYTES = hashlib.sha256().digest_size
_PLAIN_FIELDS = ("shift", "score", "ess", "rows", "key", "shard", "shards")


def recognises(path: str | os.PathLike[str]) -> bool:
    file = Path(path)
    if file.suffix.lower() == SUFFIX:
        return True
    if not file.is_file():  # a pipe can be read only once
        return False
    with file.open("rb") as stream:
        return stream.read(len(_MAGIC)) == _MAGIC


def write(scores: LocalScores, path: str | os.PathLike[str]) -> None:
    lists, constraints = scores.lists, scores.constraints
    header = {
        "names": [name if type(name) is int else label_text(name) for name in scores.names],
        "entries": len(scores),
        "max_parents": constraints.max_parents,
        "required": constraints.required is not None,
        "allowed": constraints.allowed is not None,
        **{field: getattr(scores, field) for field in _PLAIN_FIELDS},
    }
    text = b"%s%d\n%s" % (_MAGIC, VERSION, json.dumps(header).encode())
    arrays = (lists.first, lists.scores, lists.sets, constraints.required, constraints.allowed)
    blocks: list[Any] = [text + b" " * (-(len(text) + 1) % 8) + b"\n"]  # aligns the arrays
    blocks += [np.ascontiguousarray(array).data for array in arrays if array is not None]
    digest = hashlib.sha256()
    with atomic_path(path) as draft, draft.open("wb") as stream:
        for block in blocks:
            digest.update(block)
            stream.write(block)
        stream.write(digest.digest())


def read(path: str | os.PathLike[str]) -> LocalScores:
    content = Path(path).read_bytes()
    if not content.startswith(_MAGIC):
        raise ValueError(f"{path} is not a score file, or is damaged")
    body = memoryview(content)[:-_DIGEST_BYTES]
    if hashlib.sha256(body).digest() != content[-_DIGEST_BYTES:]:
        raise ValueError(f"{path} is damaged: its checksum does not match")
    header_start = content.find(b"\n") + 1
    header_end = content.find(b"\n", header_start) + 1
    if content[len(_MAGIC) : header_start] != b"%d\n" % VERSION:
        raise ValueError(f"{path} is a score file of another version; this pyeda reads {VERSION}")
    try:
        header = json.loads(content[header_start:header_end])
        return _unpack(header, np.frombuffer(body[header_end:], "<i8"))
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        raise ValueError(f"{path} is not a valid score file: {error}") from None


def _unpack(header: dict[str, Any], numbers: np.ndarray) -> LocalScores:
    names, entries = tuple(header["names"]), header["entries"]
    LabelIndex(names, "variable")
    size, words = len(names), (len(names) + 63) // 64
    lengths = [size + 1, entries, entries * words]
    lengths += [size * words * bool(header[field]) for field in ("required", "allowed")]
    if not 1 <= size <= MOST_VARIABLES or min(lengths) < 0 or sum(lengths) != len(numbers):
        raise ValueError("its length does not match its header")
    first, values, *packed = np.split(np.require(numbers, None, "A"), np.cumsum(lengths[:-1]))
    sets, required, allowed = (
        array.view(np.uint64).reshape(-1, words) if array.size else None for array in packed
    )
    if sets is None:
        raise ValueError("it has no parent sets")
    lists = ParentSets(first, values, sets)
    _check_lists(lists)
    _check_header(header)
    return LocalScores(
        names,
        lists,
        constraints=Constraints(required, allowed, header["max_parents"]),
        **{field: header[field] for field in _PLAIN_FIELDS},
    )


def _check_header(header: dict[str, Any]) -> None:
    counts = [header["shard"], header["shards"], header["rows"] or 0, header["max_parents"] or 0]
    if not (
        all(type(count) is int and count >= 0 for count in counts)
        and header["shard"] < header["shards"] <= MOST_SHARDS
        and type(header["shift"]) is int
        and abs(header["shift"]) < 512
        and header["score"] in (None, *SCORES)
        and isinstance(header["ess"], float | None)
    ):
        raise ValueError("its header holds an impossible value")


def _check_lists(lists: ParentSets) -> None:
    """The C library trusts its lists, and a checksum does not show who wrote them."""
    first, scores, size = lists.first, lists.scores, lists.variables
    if first[0] != 0 or first[-1] != len(scores) or (first[1:] <= first[:-1]).any():
        raise ValueError("a variable has no parent set")
    others = pack_sets(~np.eye(size, dtype=bool))
    if (np.bitwise_or.reduceat(lists.sets, first[:-1]) & ~others).any():
        raise ValueError("a parent set names no other variable")
    rises = scores[1:] > scores[:-1]
    rises[first[1:-1] - 1] = False
    if rises.any():
        raise ValueError("its parent sets are out of order")
    ends = zip(scores[first[:-1]].tolist(), scores[first[1:] - 1].tolist(), strict=True)
    if sum(max(abs(best), abs(worst)) for best, worst in ends) > 2**60:
        raise ValueError("its scores are out of range")
