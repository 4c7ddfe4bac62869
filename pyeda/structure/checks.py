"""Checks of the numbers and words in a request."""

import math
import numbers
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_UNITS = {"": 0, "k": 10, "m": 20, "g": 30, "t": 40}


def whole_number(value: Any, name: str, lowest: int = 0) -> int:
    is_whole = type(value) is int or (isinstance(value, numbers.Integral) and value is not True)
    if not is_whole or value is False or value < lowest:
        raise ValueError(f"{name} must be a whole number, {lowest} or more, not {value!r}")
    return int(value)


def one_of(value: Any, name: str, choices: Sequence[str]) -> str:
    word = value.lower() if isinstance(value, str) else None
    if word is None or word not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return word


def seconds(value: Any) -> float:
    if not isinstance(value, numbers.Real) or not float(value) >= 0:
        raise ValueError(f"the time limit must be a number of seconds, 0 or more, not {value!r}")
    return float(value)


def size_in_bytes(size: Any) -> int:
    """From a number of bytes, or a text such as "256M" or "1.5 GB". K is 1024."""
    amount = math.nan
    if isinstance(size, numbers.Real):
        amount = float(size)
    elif match := re.fullmatch(r"(\d+\.?\d*|\.\d+) *(?:([kmgt])i?)?b?", str(size).strip().lower()):
        amount = float(match[1]) * 2 ** _UNITS[match[2] or ""]
    if not 1 <= amount < 2**62:
        raise ValueError(f"memory must be a size such as 256M or 2G, or bytes, not {size!r}")
    return int(amount)


def check_cache(cache: object) -> None:
    if cache is not None and (not isinstance(cache, str | os.PathLike) or Path(cache).is_file()):
        raise ValueError(f"the cache must be the path of a folder, and {cache} is not")
