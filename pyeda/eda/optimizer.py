"""`optimize`: its arguments, its checkpoint file, its progress bar and how it ends."""

import math
import os
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pyeda.eda.checkpoint import Checkpoint, read_checkpoint, write_checkpoint
from pyeda.eda.checks import Arities, seconds_of, whole_number
from pyeda.eda.evaluation import Evaluator, Stop
from pyeda.eda.goal import make_goal
from pyeda.eda.result import Run
from pyeda.eda.search import Search
from pyeda.eda.strategy import (
    LOCAL_SEARCHES,
    Strategy,
    default_algorithm,
    default_budget,
    default_local_search,
)

_SECONDS_BETWEEN_CHECKPOINTS = 1.0
_WORK_PER_CHECKPOINT = 20  # times what writing the last one took


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `optimize`. `run` holds what was found before."""

    run: Run


def optimize(
    objective: Any,
    n: int | None = None,
    *,
    arities: Arities | None = None,
    domains: Sequence[Iterable[Any]] | None = None,
    vectorized: bool = False,
    minimize: bool | None = None,
    target: float | None = None,
    max_evaluations: int | None = None,
    max_generations: int | None = None,
    time_limit: float | None = None,
    algorithm: Any = None,
    population: int | None = None,
    local_search: bool | str | None = None,
    cache: bool | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
    callback: Callable[[Run], Any] | None = None,
    progress: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Run:
    """Maximise a function of n discrete variables, a `pyeda.problem` or a problem of `ioh`.

    Variables are binary, or have `arities` states numbered from 0, or take their values from
    `domains`. The function gets one solution as an array; if `vectorized`, one a row.

    Without `population` the search is network mixing: it restarts with growing populations and
    evaluates no solution twice. With it, it is the paper's plain EBNA: M + g(M − 1) evaluations.
    Further options, such as `learner`, go to the algorithm. docs/optimising.md lists everything.

    Whatever is raised once the search has begun, Ctrl-C included, has the run so far as `.run`.

    >>> optimize(lambda x: -abs(x.sum() - 7), n=20, target=0, seed=1).value
    0.0
    """
    maximize = None if minimize is None else not minimize
    goal = make_goal(objective, n, arities, domains, vectorized, maximize, target)
    path = None if checkpoint is None else Path(checkpoint)
    saved = read_checkpoint(path) if path and path.exists() and path.stat().st_size else None
    if seed is None:
        seed = saved.settings.get("seed") if saved else secrets.randbits(32)

    plain = population is not None
    population = None if population is None else whole_number("population", population, 2)
    if algorithm is None:
        algorithm = default_algorithm(population, options)
    if local_search is None:
        local_search = default_local_search(algorithm, population)
    if local_search not in LOCAL_SEARCHES:
        raise ValueError(f"local_search must be one of {LOCAL_SEARCHES}, not {local_search!r}")
    seed = whole_number("seed", seed, 0)
    strategy = Strategy(goal, algorithm, population, local_search, seed, options)

    budget = _limit("max_evaluations", max_evaluations, population or 1)
    if max_evaluations is None and max_generations is None and time_limit is None:
        budget = max(default_budget(goal.n), 50 * (population or 0))
    cached = not plain if cache is None else cache
    seconds = math.inf if time_limit is None else seconds_of("time_limit", time_limit)
    evaluate = Evaluator(goal, budget, time.monotonic() + seconds, cached, plain, executor)
    search = Search(strategy, evaluate, _limit("max_generations", max_generations, 0), callback)
    if saved is not None:
        _check_same_settings(path, saved, search)
        if cache is not False:
            _check_same_objective(path, saved, evaluate)
        search.resume(saved)
    return _finish(search, path, progress)


def _limit(name: str, value: int | None, least: int) -> float:
    return math.inf if value is None else whole_number(name, value, least)


def _check_same_settings(path: Path | None, saved: Checkpoint, search: Search) -> None:
    settings = search.checkpoint().settings
    for name in {**settings, **saved.settings}:
        if (then := saved.settings.get(name)) != (now := settings.get(name)):
            raise ValueError(
                f"{path} is from a run with {name}={then!s:.60}, not {now!s:.60}: "
                "use the same settings, or another file"
            )


def _check_same_objective(path: Path | None, saved: Checkpoint, evaluate: Evaluator) -> None:
    """Costs one evaluation, which is not counted: another function's values would go unnoticed."""
    if saved.ledger.best is None:
        return
    [[value]] = evaluate.compute(evaluate.codes(saved.ledger.best)[None])
    if not math.isclose(value, saved.ledger.value, rel_tol=1e-9):
        sign = evaluate.goal.sign
        raise ValueError(
            f"{path} is from another objective: its best solution was worth "
            f"{sign * saved.ledger.value}, and now {sign * value}. Use another file "
            "(a noisy objective needs cache=False)"
        )


def _finish(search: Search, path: Path | None, progress: bool) -> Run:
    try:
        with ExitStack() as cleanup:
            watchers = [] if path is None else [_saver(search, path, cleanup)]
            if progress:
                watchers.append(_progress_bar(search.evaluate, cleanup))
            search.evaluate.watchers = watchers
            search.run()
    except Stop as stop:
        return search.result("target" if search.evaluate.reached else stop.args[0])
    except KeyboardInterrupt as error:
        run = search.result("interrupt")
        interrupted = Interrupted(_so_far(run))
        interrupted.run = run
        raise interrupted.with_traceback(error.__traceback__) from None
    except Exception as error:
        run = error.run = search.result("error")  # type: ignore[attr-defined]
        if run.best is not None:
            error.add_note(_so_far(run))
        raise


def _so_far(run: Run) -> str:
    return (
        f"The best value after {run.evaluations} evaluations is {run.value}; its solution is "
        "in this exception's `run.best` (at a prompt: `sys.last_value.run.best`)."
    )


def _saver(search: Search, path: Path, cleanup: ExitStack) -> Callable[[], None]:
    """Saves now, so that a bad path fails early; then when it is due; and at the end."""
    due = 0.0

    def save() -> None:
        nonlocal due
        start = time.monotonic()
        write_checkpoint(path, search.checkpoint())
        end = time.monotonic()
        due = end + max(_SECONDS_BETWEEN_CHECKPOINTS, _WORK_PER_CHECKPOINT * (end - start))

    ledger = search.evaluate.ledger
    ledger.recent = ledger.recent or []
    save()
    cleanup.callback(save)
    return lambda: save() if time.monotonic() >= due else None


def _progress_bar(evaluate: Evaluator, cleanup: ExitStack) -> Callable[[], None]:
    from tqdm import tqdm

    ledger, total = evaluate.ledger, evaluate.budget if evaluate.budget < math.inf else None
    bar = tqdm(total=total, initial=ledger.evaluations, unit=" evaluations", leave=False)
    cleanup.enter_context(bar)

    def show() -> None:
        bar.postfix = f"best {evaluate.goal.sign * ledger.value:g}"
        bar.update(ledger.evaluations - bar.n)

    return show
