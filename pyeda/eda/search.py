"""The loop of `optimize`: populations one after another, each generation by generation."""

import itertools
import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from pyeda.eda.algorithms.base import Algorithm
from pyeda.eda.checkpoint import Checkpoint, Snapshot, restore, state_of
from pyeda.eda.checks import solution_array
from pyeda.eda.climbing import climb_all, climb_one
from pyeda.eda.evaluation import Evaluator, Stop
from pyeda.eda.plain import ask_some
from pyeda.eda.result import Generation, Run
from pyeda.eda.strategy import Strategy

_IDLE_GENERATIONS = 200
_ENUMERATION_BATCH = 4096


class Search:
    def __init__(
        self,
        strategy: Strategy,
        evaluate: Evaluator,
        max_generations: float,
        callback: Callable[[Run], Any] | None,
    ) -> None:
        self.strategy, self.evaluate = strategy, evaluate
        self.max_generations, self.callback = max_generations, callback
        self.history: list[Generation] = []
        self.snapshot = Snapshot()
        self.algorithm: Any = None
        self._restart = 0
        # A first population that has climbed was dear, so it becomes half of the next one.
        self._founders: dict[str, np.ndarray] = {}
        self._done = 0  # generations; fewer than the history has while a resumed run catches up

    def run(self) -> NoReturn:
        """Ends only by raising: Stop, unless something went wrong."""
        self._restart, self._done = self.snapshot.restart, self.snapshot.generations
        while True:
            self._run_population()
            self._restart += 1
            self._mark({})

    def _run_population(self) -> None:
        self.algorithm, rng = self.strategy.start(self._restart)
        state = self.snapshot.state
        self._founders = {name: own for name, own in state.items() if name.startswith("founder")}
        if "rng" in state:
            restore(self.algorithm, rng, state)
        elif self._founders:
            half = self.algorithm.population // 2
            self.algorithm.tell(state["founders"][:half], state["founder_values"][:half])
        if hasattr(getattr(self.algorithm, "learner", None), "deadline"):
            self.algorithm.learner.deadline = self.evaluate.deadline
        rows = [row for row in self.history[: self._done] if row.restart == self._restart]

        while not self.strategy.gives_up(rows):
            if caught_up := self._done == len(self.history):
                self._check_limits()
            if self.strategy.enumerates(self._restart):
                self._enumerate()
            row = self._generation(rng, rows)
            if caught_up:
                self.history.append(row)
            rows.append(self.history[self._done])
            self._done += 1
            if self.evaluate.ledger.recent is not None and self.strategy.has_plain_state:
                self._mark(state_of(self.algorithm, rng))
            if caught_up and self.callback is not None and self.callback(self.result(None)):
                raise Stop("callback")

    def _generation(self, rng: np.random.Generator, rows: list[Generation]) -> Generation:
        """`rows` is this population's history. Some algorithms ask many times a generation."""
        algorithm, strategy, arities = self.algorithm, self.strategy, self.strategy.goal.arities
        before = getattr(algorithm, "generation", None)
        while True:
            solutions = solution_array(ask_some(algorithm), arities)
            values = self.evaluate(solutions)
            if strategy.local_search and not self._done:
                self._polish(solutions, values, rng)  # settles an easy problem at once
            if strategy.climbs_all(len(rows)):
                solutions, values = climb_all(solutions, values, arities, self.evaluate, rng)
            algorithm.tell(solutions.astype(np.int64), values.copy())
            if before is None or algorithm.generation > before:
                break
        if isinstance(algorithm, Algorithm):
            solutions, values = algorithm.solutions, algorithm.values
            if not rows and strategy.climbs_all(0):
                self._founders = {"founders": solutions.copy(), "founder_values": values.copy()}
        figures = float(values.max()), float(values.mean())
        if strategy.local_search == "best" and strategy.gives_up([*rows, self._row(*figures)]):
            self._polish(solutions, values, rng)
        return self._row(*figures)

    def _polish(self, solutions: np.ndarray, values: np.ndarray, rng: np.random.Generator) -> None:
        """Climb from the best. The result stays out of the population, which it would take over."""
        best, arities = values.argmax(), self.strategy.goal.arities
        climb_one(solutions[best], values[best], arities, self.evaluate, rng)

    def _check_limits(self) -> None:
        evaluate, history = self.evaluate, self.history
        ledger = evaluate.ledger
        if not (evaluate.whole_batches and self._cut_short()):
            if evaluate.reached:
                raise Stop("target")
            if ledger.evaluations >= evaluate.budget and not self._cut_short():
                raise Stop("evaluations")
        if len(history) > self.max_generations:
            raise Stop("generations")
        idle = len(history) > _IDLE_GENERATIONS and self.strategy.population is not None
        if idle and history[-_IDLE_GENERATIONS].evaluations == ledger.evaluations:
            raise Stop("converged")

    def _enumerate(self) -> None:
        everything = itertools.product(*map(range, self.strategy.goal.arities))
        while batch := list(itertools.islice(everything, _ENUMERATION_BATCH)):
            self.evaluate(np.array(batch, np.uint8))
        raise Stop("exhausted")

    def _row(self, best: float, mean: float) -> Generation:
        ledger, size = self.evaluate.ledger, self.strategy.size(self._restart)
        return Generation(self._restart, size, ledger.evaluations, ledger.value, best, mean)

    def _evaluations_after(self, generations: int) -> int:
        return self.history[generations - 1].evaluations if generations else 0

    def _cut_short(self) -> bool:
        """Whether there are evaluations that no finished generation accounts for."""
        return self.evaluate.ledger.evaluations > self._evaluations_after(len(self.history))

    def _mark(self, state: dict[str, Any]) -> None:
        self.snapshot = Snapshot(self._restart, self._done, state | self._founders)
        self._forget_before_snapshot()

    def _forget_before_snapshot(self) -> None:
        ledger = self.evaluate.ledger
        if ledger.recent is not None:
            needed = ledger.evaluations - self._evaluations_after(self.snapshot.generations)
            del ledger.recent[: len(ledger.recent) - needed]

    def checkpoint(self) -> Checkpoint:
        self._forget_before_snapshot()  # Ctrl-C may have cut `_mark` in two
        settings = self.strategy.describe() | {"cache": bool(self.evaluate.capacity)}
        return Checkpoint(settings, self.evaluate.ledger, self.history, self.snapshot)

    def resume(self, checkpoint: Checkpoint) -> None:
        self.history, self.snapshot = checkpoint.history, checkpoint.snapshot
        self.evaluate.resume(checkpoint.ledger)

    def result(self, stopped: str | None) -> Run:
        ledger, goal, rows = self.evaluate.ledger, self.strategy.goal, self.history
        if self._cut_short():
            rows = [*rows, self._row(math.nan, math.nan)]
        found = ledger.best
        return Run(
            best=None if found is None else goal.decode(self.evaluate.codes(found)[None])[0],
            value=math.nan if found is None else goal.sign * ledger.value,
            generations=max(len(rows) - 1, 0),
            evaluations=ledger.evaluations,
            stopped=stopped,
            seed=self.strategy.seed,
            problem=goal.name,
            maximize=goal.maximize,
            trace=[(count, goal.sign * value) for count, value in ledger.trace],
            algorithm=self.algorithm,
            _rows=rows,
        )
