"""Seeds that depend on what a run is, never on its place in a job."""

import hashlib
import json
import operator


def seed_for(*identity: object) -> int:
    """A 63-bit seed from strings, numbers, lists and dicts: the config's seed, then the rest."""
    text = json.dumps(identity, sort_keys=True, default=operator.index)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big") >> 1
