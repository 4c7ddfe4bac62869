"""Calls of the objective: their cache, their limits, and the best solution so far."""

import math
import os
import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import Any

import numpy as np

from pyeda.eda.goal import Goal
from pyeda.eda.objective import lowest_success

CACHE_BYTES = 2**30
_ENTRY_BYTES = 130  # what a dictionary needs for an entry, beside the solution itself


class Stop(Exception):
    """Ends the search from wherever it is. Its argument is the reason."""


class ObjectiveError(ValueError):
    """The objective raised or returned no finite number. `run` holds what was found before."""

    run: Any = None


@dataclass
class Ledger:
    """What has been paid for. Values are as maximised; solutions are packed into keys."""

    evaluations: int = 0
    best: bytes | None = None
    trace: list[tuple[int, float]] = field(default_factory=list)
    known: dict[bytes, float] = field(default_factory=dict)
    # Evaluations since the point that a resumed run goes back to; None without a checkpoint.
    recent: list[tuple[bytes, float]] | None = None
    batch_begun: bool = False

    @property
    def value(self) -> float:
        return self.trace[-1][1] if self.trace else -math.inf


class Evaluator:
    """Maps solutions to values that are to be maximised, and raises Stop at a limit.

    With `whole_batches`, as in the paper, a batch is evaluated in full or not begun.
    """

    def __init__(
        self,
        goal: Goal,
        budget: float,
        deadline: float,
        cache: bool,
        whole_batches: bool,
        executor: Executor | None = None,
    ) -> None:
        self.goal, self.budget, self.deadline = goal, budget, deadline
        self.whole_batches, self.executor = whole_batches, executor
        self.binary = bool(goal.arities.max() <= 2)
        self.key_bytes = -(-goal.n // 8) if self.binary else goal.n
        self.capacity = CACHE_BYTES // (self.key_bytes + _ENTRY_BYTES) if cache else 0
        self.success = lowest_success(None if goal.target is None else goal.sign * goal.target)
        self.ledger = Ledger()
        self.watchers: list[Callable[[], None]] = []  # called after each evaluation
        self._prepaid: dict[bytes, list[float]] = {}

    def resume(self, ledger: Ledger) -> None:
        self.ledger = ledger
        for key, value in reversed(ledger.recent or []):
            if key not in ledger.known:
                self._prepaid.setdefault(key, []).append(value)

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        keys = self.keys(codes)
        lookups = map(self.ledger.known.get, keys, repeat(math.nan))
        values = np.fromiter(lookups, float, len(keys))
        rows = np.isnan(values).nonzero()[0].tolist()
        if self._prepaid:
            for row in rows:
                if paid := self._prepaid.get(keys[row]):
                    values[row] = paid.pop()
            rows = np.isnan(values).nonzero()[0].tolist()
        if not rows:
            self.check_time()
            return values
        self._prepaid = {}

        wanted = [keys[row] for row in rows]
        if self.capacity and len(set(wanted)) < len(wanted):
            row_of = dict(zip(wanted, rows, strict=True))
            found = self._pay(codes[list(row_of.values())], list(row_of))
            value_of = dict(zip(row_of, found, strict=True))
            values[rows] = [value_of[key] for key in wanted]
        else:
            values[rows] = self._pay(codes[rows], wanted)
        return values

    def keys(self, codes: np.ndarray) -> list[bytes]:
        packed = np.packbits(codes, axis=1) if self.binary else codes
        return np.ascontiguousarray(packed).view(f"V{self.key_bytes}").ravel().tolist()

    def codes(self, key: bytes) -> np.ndarray:
        packed = np.frombuffer(key, np.uint8)
        return np.unpackbits(packed, count=self.goal.n) if self.binary else packed

    @property
    def reached(self) -> bool:
        return self.ledger.value >= self.success

    def check_time(self) -> None:
        if self.ledger.evaluations and time.monotonic() >= self.deadline:
            raise Stop("time")

    def _pay(self, codes: np.ndarray, keys: list[bytes]) -> list[float]:
        if self.reached and not (self.whole_batches and self.ledger.batch_begun):
            raise Stop("target")
        room = int(min(len(keys), self.budget - self.ledger.evaluations))
        if room <= 0 or (self.whole_batches and room < len(keys)):
            raise Stop("evaluations")
        self.check_time()
        values: list[float] = []
        self.ledger.batch_begun = True
        with closing(self.compute(codes[:room])) as parts:
            for part in parts:
                self._record(keys[len(values) : len(values) + len(part)], part)
                values += part
                if self.reached and not self.whole_batches:
                    raise Stop("target")
                if len(values) < room:
                    self.check_time()
        self.ledger.batch_begun = False
        if room < len(keys):
            raise Stop("evaluations")
        return values

    def compute(self, codes: np.ndarray) -> Generator[list[float], None, None]:
        """Yields the values in order, a list for each call of the objective."""
        goal, solutions = self.goal, self.goal.decode(codes)
        if not goal.vectorized:
            tasks: Any = solutions
        elif self.executor is None:
            tasks = [solutions]
        else:
            tasks = np.array_split(solutions, min(len(solutions), os.cpu_count() or 1))
        results = self._results(tasks)
        with closing(results):
            for task, result in zip(tasks, results, strict=True):
                yield _numbers(result, len(task) if goal.vectorized else None, goal.sign)

    def _results(self, tasks: Any) -> Generator[Any, None, None]:
        try:
            if self.executor is not None:
                yield from self.executor.map(self.goal.function, tasks)
            else:
                for task in tasks:
                    yield self.goal.function(task)
        except Exception as error:
            raise ObjectiveError(f"the objective raised {error!r}") from error

    def _record(self, keys: list[bytes], values: list[float]) -> None:
        if not all(map(math.isfinite, values)):
            good = [math.isfinite(value) for value in values]
            if any(good):
                self._record([*compress(keys, good)], [*compress(values, good)])
            bad = good.index(False)
            solution = self.goal.decode(self.codes(keys[bad])[None])[0].tolist()
            raise ObjectiveError(
                f"the objective returned {self.goal.sign * values[bad]} for {solution}; "
                "it must return a finite number"
            )
        before = (self.ledger.evaluations, len(self.ledger.recent or ()))
        try:
            self._enter(keys, values, *before)
        except KeyboardInterrupt:
            self._enter(keys, values, *before)  # half an entry would spoil the checkpoint
            raise
        for watcher in self.watchers:
            watcher()

    def _enter(self, keys: list[bytes], values: list[float], count: int, recent: int) -> None:
        """Doing this twice is the same as doing it once."""
        ledger = self.ledger
        if max(values) > (best := ledger.value):
            for number, (key, value) in enumerate(zip(keys, values, strict=True), count + 1):
                if value > best:
                    ledger.best, best = key, value
                    ledger.trace.append((number, value))
        ledger.evaluations = count + len(values)
        if len(ledger.known) < self.capacity:
            ledger.known.update(zip(keys, values, strict=True))
        if ledger.recent is not None:
            ledger.recent[recent:] = zip(keys, values, strict=True)


def _numbers(result: Any, count: int | None, sign: float) -> list[float]:
    """`count` is None where one number is expected."""
    if count is None and isinstance(result, float | int | np.integer):
        return [sign * float(result)]
    try:
        array = np.asarray(result)
        if array.dtype.kind not in "biufO" or result is None:
            raise TypeError
        array = sign * array.astype(np.float64)
    except (TypeError, ValueError):
        raise ObjectiveError(f"the objective returned {result!r:.80}, not numbers") from None
    if count is None and array.size != 1:
        raise ObjectiveError(
            f"the objective returned the shape {array.shape} for one solution, not a number "
            "(if it takes many solutions at once, pass vectorized=True)"
        )
    if count is not None and array.shape not in ((count,), (count, 1)):
        raise ObjectiveError(
            f"the objective returned the shape {array.shape} for {count} solutions, not ({count},)"
        )
    return array.ravel().tolist()
